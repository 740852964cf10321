"""A real browser for the HTML report."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from harness import TOML

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)


# Playwright holds the thread's event loop, so it must stop before another module's tests.
@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("needs Chromium on PATH")
    offline = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=offline)


@pytest.fixture
def page(browser):
    """Gives a page that may log no error and fetch nothing."""
    page, events = browser.new_page(), []
    page.on("pageerror", events.append)
    page.on("console", events.append)
    page.on("request", lambda request: request.is_navigation_request() or events.append(request))
    yield page
    page.close()
    assert events == []


@pytest.fixture
def opened(page, tmp_path):
    """Opens a repository's report."""

    def open_report(repo):
        repo.ok("report", "--output", tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    return open_report


@pytest.fixture
def tab(page):
    """Goes to a tab, and gives its section."""

    def go_to(name):
        page.click(f'nav a[href="#{name}"]')
        section = page.locator(f"[data-tab={name}]")
        expect(section).to_be_visible()
        return section

    return go_to


@pytest.fixture
def project(repo):
    releases = (
        "# Changes\n\n## [1.9.0] - 2020-03-04\n\n### Added\n\n- A damper"
        + " that is long" * 60
        + " to the end.\n\n### Removed\n\n- The flue.\n\n## 1.9.0-rc.1\n\n- Try.\n\n## 1.10.0\n\n- More.\n"
    )
    return repo.commit(
        {
            TOML: '[decisions]\npaths = ["adr/"]\n[ledger]\nreleases = ["CHANGELOG.md"]\n',
            "CHANGELOG.md": releases,
            "adr/0010-wood.md": "# Wood\n\nStatus: Superseded by ADR-0011\n",
            "adr/0011-gas.md": "# Gas\n\nStatus: Accepted\n\nSupersedes ADR-0010.\n",
            "100%.md": "".join(f"[a](gone-{n}.md)\n" for n in range(60)),
            f"docs/{'long-name-' * 8}.md": "[gas](../adr/0011-gas.md)\n",
        }
    )
