"""The timeline shows entries as they are written."""

from playwright.sync_api import expect

from harness import STORE, TOML, store

RELEASES = '[ledger]\nreleases = ["{}"]\n'
# Each headline, with its title and its date.
HEADLINES = [
    ("Round 1: -1 is now the default", "-1 is now the default", ""),
    ("Round 2 - --force replaces --", "--force replaces --", ""),
    ("Round 3 -1 is allowed", "-1 is allowed", ""),
    ("Round 4: Drop rows before 2020-01-01", "Drop rows before 2020-01-01", ""),
    ("Round 5: 2020-01-01 is the epoch", "2020-01-01 is the epoch", ""),
    ("Round 6: Move the epoch (2020-01-01) back", "Move the epoch (2020-01-01) back", ""),
    ("Round 7: Keep 2020-01-01 (2024-05-06)", "Keep 2020-01-01", "2024-05-06"),
    ("Round 8 (2024-05-07): Tides", "Tides", "2024-05-07"),
    ("Round 9 — 8 May 2024 — ::before", "::before", "8 May 2024"),
    ("Round 10: Tides. - 2024-05-09", "Tides.", "2024-05-09"),
]
BODY = """\
# Changes

## 1.0.0

Run `kiln --fire`:

```sh
if hot; then
    cool  <slowly>
fi
```

- Outer
  - Inner

    More of it.
- Next

3. Third
4. Fourth

> Quoted

| Old | New |
|-----|-----|
| a   | b   |

<!-- Not for readers. -->

![logo](logo.png) <img src="logo.png"> [site](javascript:alert(1))
"""


def titles_and_dates(timeline):
    expect(timeline.locator(".entry").first).to_be_visible()
    return timeline.locator(".entry").evaluate_all(
        """entries => entries.reverse().map((entry) => [
            entry.querySelector(".title").textContent,
            entry.querySelector("summary .soft").textContent.match(/^(.*20\\d\\d.*?) · /)?.[1] ?? "",
        ])"""
    )


def test_a_headline_loses_only_its_id_and_its_own_date(repo, opened, tab):
    log = "## Changelog\n\n" + "".join(
        f"### {headline}\n\nText.\n\n" for headline, _, _ in HEADLINES
    )
    record = store(entries={"Round 11": {"decision_summary": "-2 since 2020-01-01"}})
    opened(repo.commit({TOML: "", "LOG.md": log, STORE: record}))
    expected = [[title, date] for _, title, date in HEADLINES]
    assert titles_and_dates(tab("timeline")) == [*expected, ["-2 since 2020-01-01", ""]]


def test_a_release_is_dated_by_its_heading_or_a_line_of_its_own(repo, opened, tab):
    notes = (
        "## 2024-04-01 - v1.4\n\n## kiln 1.3 (2024-03-01)\n\n## [1.2] - 2024-02-01 [YANKED]\n\n"
        "## 1.1\n\n- Expires on 2030-01-01.\n\n## 1.0\n\n*Released on 2024-01-01.*\n"
    )
    opened(repo.commit({TOML: RELEASES.format("NEWS.md"), "NEWS.md": notes}))
    assert titles_and_dates(tab("timeline")) == [
        ["", "2024-01-01"],
        ["", ""],
        ["[YANKED]", "2024-02-01"],
        ["kiln 1.3", "2024-03-01"],
        ["", "2024-04-01"],
    ]


def test_an_entry_keeps_its_code_and_its_lists(repo, opened, tab):
    opened(repo.commit({TOML: RELEASES.format("NEWS.md"), "NEWS.md": BODY}))
    entry = tab("timeline").locator(".entry")
    entry.locator("summary").click()
    assert entry.locator("pre").all_inner_texts() == [
        "if hot; then\n    cool  <slowly>\nfi",
        "| Old | New |\n|-----|-----|\n| a   | b   |",
    ]
    expect(entry.locator("p code")).to_have_text("kiln --fire")
    expect(entry.locator("ul > li > ul > li > p")).to_have_text(["Inner", "More of it."])
    expect(entry.locator("ol[start='3'] > li")).to_have_text(["Third", "Fourth"])
    expect(entry.locator("blockquote")).to_have_text("Quoted")
    expect(entry).not_to_contain_text("Not for readers")
    expect(entry.locator("img, a")).to_have_count(0)


def test_the_items_of_a_bulleted_entry_start_at_the_margin(docs, opened, tab):
    opened(docs)
    entry = tab("timeline").locator(".entry", has_text="Round 1")
    expect(entry.locator("li")).to_have_count(2)
    expect(entry.locator("li li")).to_have_count(0)


def test_restructuredtext_keeps_its_lists(repo, opened, tab):
    notes = (
        "1.0.0\n=====\n\n- Outer ``code``\n\n  #. Inner\n\n- Next::\n\n      if a:\n          b\n"
    )
    opened(repo.commit({TOML: RELEASES.format("NEWS.rst"), "NEWS.rst": notes}))
    entry = tab("timeline").locator(".entry")
    expect(entry.locator("ul > li > ol > li")).to_have_text("Inner")
    expect(entry.locator("p code")).to_have_text("code")
    assert entry.locator("li pre").text_content() == "if a:\n    b"
