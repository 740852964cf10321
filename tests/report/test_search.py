"""What the search boxes find."""

from playwright.sync_api import expect

from harness import TOML

FILES = {
    TOML: '[decisions]\npaths = ["adr/"]\n',
    "adr/0001-oak.md": "# Oak\n",
    "adr/0010-wood.md": "# Wood\n",
    "adr/0100-menu.md": "# Café in der Straße\n",
    "docs/Café.md": "[a](Crème.md)\n",
    "docs/naive.md": "Nothing.\n",
}


def test_padding_accents_and_case_do_not_count(repo, opened, tab):
    opened(repo.commit(FILES))
    decisions = tab("matrix")
    for query, names in (
        ("ADR-10", ["ADR-0010"]),
        ("adr-000010", ["ADR-0010"]),
        ("ADR-1", ["ADR-0001"]),
        ("ADR-00", ["ADR-0001", "ADR-0010"]),
        ("cafe strasse", ["ADR-0100"]),
        ("(ADR-1", []),
    ):
        decisions.locator("input").fill(query)
        expect(decisions.locator("summary b")).to_have_text(names)
    findings = tab("findings")
    findings.locator("input").fill("creme")
    expect(findings.locator(".finding")).to_have_count(1)


def test_enter_opens_the_file_that_is_named(repo, opened, tab):
    opened(repo.commit(FILES))
    panel = tab("graph").locator("aside")
    for query, path in (
        ("ADR-10", "adr/0010-wood.md"),
        ("cafe", "docs/Café.md"),
        ("naïve", "docs/naive.md"),
        ("naive", "docs/naive.md"),
    ):
        panel.locator("input").fill(query)
        panel.locator("input").press("Enter")
        expect(panel.locator("h2").first).to_have_text(path)
    # The file that is open already can be chosen from the matches too.
    panel.locator("input").fill("naive")
    panel.get_by_role("link").click()
    expect(panel.locator("h2").first).to_have_text("docs/naive.md")
