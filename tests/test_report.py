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


def test_findings_matrix_and_timeline(code, opened):
    page = opened(
        code.append("docs/guide.md", "[a](gone.md) [b][label] §9\n").write(
            {"src/more.rs": "// §2\n"}
        )
    )
    findings = page.locator(".finding")
    expect(findings).to_have_count(3)
    page.select_option("[name=severity]", "reject")
    expect(findings).to_have_count(2)
    page.fill("[data-tab=findings] input", "gone")
    expect(findings).to_contain_text(["broken-link"])
    matrix = tab(page, "matrix")
    expect(matrix.locator("tbody th b")).to_have_text(["§2", "§reed"])
    assert [cell.get_attribute("class") for cell in matrix.locator("td i").all()] == [
        "cell c1",
        "cell c3",
    ]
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
