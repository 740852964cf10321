"""The report on paper."""

import re

from playwright.sync_api import expect

from harness import TOML


def printed(page, selector):
    """Print the page. Give its number of sheets, and the text of what `selector` found on them."""
    # This listener comes after the page's own, so it sees what the printer does.
    page.evaluate(
        """selector => addEventListener("beforeprint", () => {
            const shown = [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
            window.printed = shown.map((each) => each.textContent);
        }, { once: true })""",
        selector,
    )
    sheets = len(re.findall(rb"/Type /Page\b", page.pdf()))
    return sheets, page.evaluate("window.printed")


def test_printing_holds_every_finding_of_the_filter(repo, opened):
    links = "".join(f"[a][label-{n}]\n" for n in range(230))
    page = opened(repo.commit({TOML: "", "kept.md": links, "other.md": "[a](lost.md)\n"}))
    page.get_by_label("Filter findings").fill("kept.md")
    sheets, findings = printed(page, ".finding")
    assert len(findings) == 230 and all("kept.md" in finding for finding in findings)
    assert sheets > 230 / 15
    expect(page.locator(".finding")).to_have_count(100)
    page.get_by_text("Show more (130 left)").click()
    assert len(printed(page, ".finding")[1]) == 230


def test_printing_opens_closed_entries(project, opened, tab):
    page = opened(project)
    timeline = tab("timeline")
    timeline.locator("summary").first.click()
    assert "The flue." in printed(page, ".entry li")[1]
    expect(timeline.locator("details[open]")).to_have_count(1)
