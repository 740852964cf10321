"""The graph's canvas, and the page at a phone's width."""

import pytest
from playwright.sync_api import expect

from harness import TOML

# Keeps the middle of each text of the canvas's last frame.
WATCH_TEXT = """
const pen = CanvasRenderingContext2D.prototype;
const { fillText, scale } = pen;
pen.scale = function (...factors) {
  window.drawn = {};
  scale.apply(this, factors);
};
pen.fillText = function (text, x, y) {
  window.drawn[text] = { x: x + this.measureText(text).width / 2, y };
  fillText.call(this, text, x, y);
};
"""


@pytest.fixture
def hub(repo, page, opened):
    page.add_init_script(WATCH_TEXT)
    spokes = {f"docs/spoke-number-{n:02}.md": "[hub](the-hub.md)\n" for n in range(64)}
    links = "".join(f"[a]({path.removeprefix('docs/')})\n" for path in list(spokes)[:40])
    return opened(repo.commit({TOML: "", "docs/the-hub.md": links, **spokes}))


def drawn(page):
    """Give the texts on the canvas, once it has fitted itself to its size and been painted."""
    for _ in range(3):
        page.evaluate("new Promise(requestAnimationFrame)")
    return page.evaluate("window.drawn")


def select(page, path):
    page.evaluate("path => { location.hash = `graph/${path}`; }", path)
    expect(page.locator("aside h2").first).to_have_text(path)


def test_clicking_a_name_is_clicking_its_node(hub, tab):
    canvas, title = tab("graph").locator("canvas"), hub.locator("aside h2").first
    canvas.click(position=drawn(hub)["the-hub"])
    expect(title).to_have_text("docs/the-hub.md")
    for text in ("the-hub", next(text for text in drawn(hub) if text.startswith("Linked from"))):
        canvas.click(position=drawn(hub)[text])
        assert hub.evaluate("location.hash") == "#graph/docs%2Fthe-hub.md"
    canvas.click(position=drawn(hub)["spoke-number-03"])
    expect(title).to_have_text("docs/spoke-number-03.md")
    canvas.click(position={"x": 5, "y": 5})
    expect(title).to_contain_text("Most linked")


def test_leaving_the_graph_throws_nothing_and_keeps_its_zoom(hub, tab):
    errors = []
    hub.on("pageerror", lambda error: errors.append(error))
    tab("graph")
    fitted = drawn(hub)
    hub.get_by_label("Zoom out").click()
    zoomed = drawn(hub)
    tab("findings")
    drawn(hub)
    assert errors == []
    tab("graph")
    assert drawn(hub) == zoomed != fitted
    hub.set_viewport_size({"width": 390, "height": 200})
    drawn(hub)
    assert errors == []


@pytest.mark.parametrize("width", [320, 390])
def test_the_headings_of_a_nodes_links_are_whole_on_a_phone(hub, width):
    hub.set_viewport_size({"width": width, "height": 700})
    select(hub, "docs/the-hub.md")
    texts = " ".join(drawn(hub))
    for words in ("Linked from", "of 64", "Links to", "of 40", "the-hub"):
        assert words in texts


def test_a_wrapped_path_has_a_bullet_on_its_first_line(project, opened, tab):
    page = opened(project.commit({"adr/0012-" + "long-name-" * 8 + ".md": "# Coal\n"}))
    page.set_viewport_size({"width": 390, "height": 800})
    tab("matrix").get_by_text("Coal").click()
    for name in ("matrix", "signals", "graph"):
        link = tab(name).locator("li .link:visible", has_text="long-name").first
        expect(link.locator("..")).to_have_css("list-style-type", "disc")
        # A bullet stands by the first line box, so the link must not be one box of several lines.
        assert link.evaluate("link => link.getClientRects().length") > 1
