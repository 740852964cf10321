"""The HTML report, in a real browser."""

import pytest
from playwright.sync_api import expect

from harness import TOML
from vaults import config


@pytest.mark.slow
def test_findings_sections_and_timeline(code, opened, tab):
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
    sections = tab("matrix")
    row = sections.locator("details", has_text="§reed")
    row.locator("summary").press("Enter")
    expect(row.get_by_text("is bound to it and cites it")).to_be_visible()
    expect(sections.locator("details", has_text="§2")).to_contain_text("src/more.rs cites it")
    expect(tab("timeline").locator("summary b")).to_have_text(["Round 7", "Round 2", "Round 1"])


def test_text_stays_text(repo, opened, tab):
    attack = "</script><img src=x onerror=alert(1)>$data"
    files = {
        "<b>x.md": f"[[{attack}]]\n\n> [!contradiction] `{attack}`\n\n## Changelog\n\n- Round 1 `{attack}`\n"
    }
    page = opened(repo.commit(config() | files))
    for name in ("findings", "signals", "timeline", "graph"):
        expect(tab(name)).to_contain_text(attack)
    assert page.locator("img, main b:text-is('x.md')").count() == 0


def test_an_empty_workspace(repo, opened, tab):
    opened(repo.commit({TOML: ""}))
    for name in ("graph", "signals", "matrix", "timeline", "findings"):
        expect(tab(name)).not_to_be_empty()


@pytest.mark.slow
def test_a_graph_of_5000_notes_can_be_searched_and_followed(repo, opened, tab):
    notes = {f"t{n % 30}/N{n}.md": f"[[N{n // 2}]] [[N{n * 7 % 5000}]]" for n in range(5000)}
    page = opened(repo.write(config() | notes))
    panel = tab("graph").locator("aside")
    assert panel.locator("a").count() < 50
    panel.locator("input").fill("N4999")
    panel.get_by_text("t19/N4999.md").click()
    expect(panel.locator("h2")).to_have_text(["t19/N4999.md", "Links to (2)", "Linked from (1)"])
    page.evaluate("new Promise(requestAnimationFrame)")
    spot = page.evaluate("built.get('graph').drawing.spots.map(({node, x, y}) => [node.id, x, y])")[
        0
    ]
    page.locator("canvas").click(position={"x": spot[1], "y": spot[2]})
    expect(panel.locator("h2").first).to_have_text(spot[0])
    page.go_back()
    expect(panel.locator("h2").first).to_have_text("t19/N4999.md")


def test_a_decisions_status_is_shown_and_found(project, opened, tab):
    opened(project)
    statuses = tab("matrix").locator(".status")
    expect(statuses).to_have_text(["superseded by ADR-0011", "accepted"])
    panel = tab("graph").locator("aside")
    panel.locator("input").fill("ADR-0010")
    panel.locator("input").press("Enter")
    expect(panel.locator("h2").first).to_have_text("adr/0010-wood.md")
    expect(panel.locator(".status")).to_have_text("superseded by ADR-0011")


def test_the_timeline_keeps_labels_dates_and_every_word(project, opened, tab):
    opened(project)
    timeline = tab("timeline")
    expect(timeline.locator("summary b")).to_have_text(["1.10.0", "1.9.0", "1.9.0-rc.1"])
    release = timeline.locator("details", has_text="2020-03-04")
    release.locator("summary").press("Enter")
    expect(release.locator("h3")).to_have_text(["Added", "Removed"])
    expect(release.get_by_text("to the end.")).to_be_visible()


def test_each_tab_keeps_its_own_place_and_any_address_opens(project, opened, tab):
    page = opened(project)
    page.evaluate("document.querySelector('main').scrollTop = 900")
    tab("timeline")
    assert page.evaluate("document.querySelector('main').scrollTop") == 0
    tab("findings")
    assert page.evaluate("document.querySelector('main').scrollTop") == 900
    page.evaluate("location.hash = 'graph/100%.md'")
    expect(page.locator("aside h2").first).to_have_text("100%.md")


def test_everything_fits_a_phone(project, opened, tab):
    page = opened(project)
    page.set_viewport_size({"width": 390, "height": 800})
    for name in ("findings", "signals", "matrix", "timeline", "graph"):
        expect(page.locator(f'nav a[href="#{name}"]')).to_be_in_viewport(ratio=1)
        tab(name)
        assert page.evaluate("document.querySelector('main').scrollWidth") <= 390
    # The graph has a scale only once it is painted.
    page.evaluate(
        "new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame))"
    )
    scale = page.evaluate("built.get('graph').drawing.scale")
    page.get_by_label("Zoom out").press("Enter")
    assert page.evaluate("built.get('graph').drawing.scale") < scale
    page.evaluate("location.hash = 'graph/adr/0011-gas.md'")
    expect(page.locator("aside h2").first).to_have_text("adr/0011-gas.md")
    page.evaluate("new Promise(requestAnimationFrame)")
    labels = page.evaluate(
        "built.get('graph').drawing.labels.map(({left, right}) => ({left, right}))"
    )
    assert len(labels) > 3
    assert all(0 <= label["left"] < label["right"] <= 390 for label in labels)
