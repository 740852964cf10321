"""The HTML report, in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from harness import TOML
from vaults import config

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    offline = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=offline)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a repository's report. The page may log no error and fetch nothing."""
    page, events = browser.new_page(), []
    page.on("pageerror", events.append)
    page.on("console", events.append)
    page.on("request", lambda request: request.is_navigation_request() or events.append(request))

    def open_report(repo):
        repo.ok("report", "--output", tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert events == []


def tab(page, name):
    page.click(f'nav a[href="#{name}"]')
    section = page.locator(f"[data-tab={name}]")
    expect(section).to_be_visible()
    return section


@pytest.mark.slow
def test_findings_sections_and_timeline(code, opened):
    page = opened(
        code.append("docs/guide.md", "[a](gone.md) [b][label] §9\n").write(
            {"src/more.rs": "// §2\n"}
        )
    )
    findings = page.locator(".finding")
    expect(findings).to_have_count(3)
    page.select_option("[name=severity]", "reject")
    expect(findings).to_have_count(2)
    page.fill("[data-tab=findings] input", "broken-link gone")
    expect(findings).to_contain_text(["broken-link"])
    expect(findings).to_have_count(1)
    page.fill("[data-tab=findings] input", "docs/guide.md:6")
    expect(findings).to_have_count(2)
    sections = tab(page, "matrix")
    row = sections.locator("details", has_text="§reed")
    row.locator("summary").press("Enter")
    expect(row.get_by_text("is bound to it and cites it")).to_be_visible()
    expect(sections.locator("details", has_text="§2")).to_contain_text("src/more.rs cites it")
    expect(tab(page, "timeline").locator("summary b")).to_have_text(
        ["Round 7", "Round 2", "Round 1"]
    )


def test_text_stays_text(repo, opened):
    attack = "</script><img src=x onerror=alert(1)>$data"
    files = {
        "<b>x.md": f"[[{attack}]]\n\n> [!contradiction] `{attack}`\n\n## Changelog\n\n- Round 1 `{attack}`\n"
    }
    page = opened(repo.commit(config() | files))
    for name in ("findings", "signals", "timeline", "graph"):
        expect(tab(page, name)).to_contain_text(attack)
    assert page.locator("img, main b:text-is('x.md')").count() == 0


def test_an_empty_workspace(repo, opened):
    page = opened(repo.commit({TOML: ""}))
    for name in ("graph", "signals", "matrix", "timeline", "findings"):
        expect(tab(page, name)).not_to_be_empty()


@pytest.mark.slow
def test_a_graph_of_5000_notes_can_be_searched_and_followed(repo, opened):
    notes = {f"t{n % 30}/N{n}.md": f"[[N{n // 2}]] [[N{n * 7 % 5000}]]" for n in range(5000)}
    page = opened(repo.write(config() | notes))
    panel = tab(page, "graph").locator("aside")
    assert panel.locator("button").count() < 50
    panel.locator("input").fill("N4999")
    panel.get_by_text("t19/N4999.md").click()
    expect(panel.locator("h2")).to_have_text(["t19/N4999.md", "Links to (2)", "Linked from (1)"])
    page.evaluate("new Promise(requestAnimationFrame)")
    spot = page.evaluate("built.get('graph').spots.map(({node, x, y}) => [node.id, x, y])")[0]
    page.locator("canvas").click(position={"x": spot[1], "y": spot[2]})
    expect(panel.locator("h2").first).to_have_text(spot[0])
    page.go_back()
    expect(panel.locator("h2").first).to_have_text("t19/N4999.md")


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


def test_a_decisions_status_is_shown_and_found(project, opened):
    page = opened(project)
    statuses = tab(page, "matrix").locator(".status")
    expect(statuses).to_have_text(["superseded by ADR-0011", "accepted"])
    panel = tab(page, "graph").locator("aside")
    panel.locator("input").fill("ADR-0010")
    panel.locator("input").press("Enter")
    expect(panel.locator("h2").first).to_have_text("adr/0010-wood.md")
    expect(panel.locator(".status")).to_have_text("superseded by ADR-0011")


def test_the_timeline_keeps_labels_dates_and_every_word(project, opened):
    timeline = tab(opened(project), "timeline")
    expect(timeline.locator("summary b")).to_have_text(["1.10.0", "1.9.0", "1.9.0-rc.1"])
    release = timeline.locator("details", has_text="2020-03-04")
    release.locator("summary").press("Enter")
    expect(release.locator("h3")).to_have_text(["Added", "Removed"])
    expect(release.get_by_text("to the end.")).to_be_visible()


def test_each_tab_keeps_its_own_place_and_any_address_opens(project, opened):
    page = opened(project)
    page.evaluate("document.querySelector('main').scrollTop = 900")
    tab(page, "timeline")
    assert page.evaluate("document.querySelector('main').scrollTop") == 0
    tab(page, "findings")
    assert page.evaluate("document.querySelector('main').scrollTop") == 900
    page.evaluate("location.hash = 'graph/100%.md'")
    expect(page.locator("aside h2").first).to_have_text("100%.md")


def test_everything_fits_a_phone(project, opened):
    page = opened(project)
    page.set_viewport_size({"width": 390, "height": 800})
    for name in ("findings", "signals", "matrix", "timeline", "graph"):
        expect(page.locator(f'nav a[href="#{name}"]')).to_be_in_viewport(ratio=1)
        tab(page, name)
        assert page.evaluate("document.querySelector('main').scrollWidth") <= 390
    # The graph fits itself to its canvas in the next frame, which would undo an earlier zoom.
    page.evaluate(
        "new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame))"
    )
    scale = page.evaluate("built.get('graph').scale")
    page.get_by_label("Zoom out").press("Enter")
    assert page.evaluate("built.get('graph').scale") < scale
    page.evaluate("location.hash = 'graph/adr/0011-gas.md'")
    expect(page.locator("aside h2").first).to_have_text("adr/0011-gas.md")
    page.evaluate("new Promise(requestAnimationFrame)")
    labels = page.evaluate("built.get('graph').labels")
    assert len(labels) > 3
    assert all(0 <= left < right <= 390 for left, right, _ in labels)
