"""What the browser's Back button returns to."""

import pytest
from playwright.sync_api import expect

from harness import TOML


@pytest.fixture
def notes(repo):
    spokes = {f"docs/n{n:02}.md": "[hub](hub.md) [a][label]\n" for n in range(30)}
    return repo.commit({TOML: "", "docs/hub.md": "# Hub\n\n[a](gone.md)\n", **spokes})


def leave_and_come_back(page):
    page.goto("about:blank")
    page.go_back()


def test_a_filter_is_applied_after_leaving_the_page(notes, opened):
    page = opened(notes)
    page.select_option("[name=severity]", "warn")
    page.get_by_label("Filter findings").fill("n07")
    for come_back in (leave_and_come_back, lambda page: page.reload()):
        come_back(page)
        expect(page.locator("[name=severity]")).to_have_value("warn")
        expect(page.get_by_label("Filter findings")).to_have_value("n07")
        expect(page.locator(".finding")).to_have_count(1)


def test_every_tab_keeps_its_filter_after_leaving_the_page(notes, opened, tab):
    page = opened(notes)
    page.select_option("[name=severity]", "reject")
    tab("graph").locator("input").fill("n07")
    # A click on the open tab must not wipe what is stored.
    tab("graph")
    leave_and_come_back(page)
    expect(page.locator("aside h2")).to_have_text(["Matches (1)"])
    page.go_back()
    expect(page.locator("[name=severity]")).to_have_value("reject")
    expect(page.locator(".finding")).to_have_count(1)


def test_back_returns_the_focus_to_the_link_of_a_finding(notes, opened):
    page = opened(notes)
    link = page.locator(".finding").get_by_text("docs/n25.md:1")
    link.press("Enter")
    expect(page.locator("aside h2").first).to_have_text("docs/n25.md")
    expect(page.locator("aside:focus-within")).to_be_visible()
    page.go_back()
    expect(link).to_be_focused()
    expect(link).to_be_in_viewport()


def test_back_returns_the_focus_to_a_link_beside_the_graph(notes, opened, tab):
    page = opened(notes)
    panel = tab("graph").locator("aside")
    panel.locator("input").fill("hub")
    match = panel.get_by_text("docs/hub.md")
    match.press("Enter")
    panel.get_by_text("Show more").press("Enter")
    spoke = panel.get_by_text("docs/n29.md")
    spoke.press("Enter")
    expect(panel.locator("h2").first).to_have_text("docs/n29.md")
    page.go_back()
    expect(spoke).to_be_focused()
    expect(spoke).to_be_in_viewport()
    page.go_back()
    expect(panel.locator("input")).to_have_value("hub")
    expect(match).to_be_focused()
