"""Sections, steps and titles that are cited in words, with no `§`."""

import json
import re

import pytest

from harness import CODE, TOML

SETTINGS = "[workspace]\n" + CODE
GUIDE = """# Guide

## 1. Clay

Wedge it until no air is left.

## 2. Glazing

Dip each pot once and let it drip.

### 2.1 Wax

Brush the foot ring first.

## Retry policy

Fire a pot again at most twice.
"""
RENUMBERED = GUIDE.replace(
    "## 2. Glazing", "## 2. Drying\n\nWait a week.\n\n## 3. Glazing"
).replace("2.1 Wax", "3.1 Wax")
RETITLED = GUIDE.replace("Retry policy", "Second firings")
TITLES = ("Sweep the floor", "Load the shelves", "Light the pilot", "Open the door")


def steps(form, titles=TITLES):
    """Number the titles, each in a `form` such as `## Step {n}: {title}`."""
    return "".join(form.format(n=n, title=title) for n, title in enumerate(titles, start=1))


HEADINGS = "## Step {n}: {title}\n\nNow {title}, and take your time.\n\n"
SECTION_CITATIONS = [
    ("guide.md section 2", "guide.md section 3"),
    ("See `docs/guide.md`, Section 2.1.", "See `docs/guide.md`, Section 3.1."),
    ("As section 2 of guide.md says", "As section 3 of guide.md says"),
    ("Section 2 in the guide has it", "Section 3 in the guide has it"),
    ("See GUIDE section 2.", "See GUIDE section 3."),
    ("guide.md's section 2", "guide.md's section 3"),
    ("guide.md (section 2)", "guide.md (section 3)"),
    ("guide.md sections 1 and 2", "guide.md sections 1 and 3"),
    ("guide.md, Sec. 2", "guide.md, Sec. 3"),
    ("guide.md §2", "guide.md §3"),
    ("In guide.md, read section 2.", "In guide.md, read section 3."),
]
TITLE_CITATIONS = [
    'the "Retry policy" section of guide.md',
    "the “Retry policy” section in `docs/guide.md`",
    'see guide.md, "Retry policy"',
    "see guide.md ('Retry policy')",
    'see "Retry policy" in guide.md',
    'guide.md section "Retry policy"',
    'guide.md — "Retry policy"',
    'guide.md\'s "Retry policy" section',
    'the GUIDE\'s "Retry policy" section',
    'in guide.md under "Retry policy"',
    'under "Retry policy" in the guide.md file',
    "the Retry policy section of guide.md",
    "guide.md > Retry policy",
    "guide.md → Retry policy",
]


@pytest.fixture
def kiln(repo):
    return repo.commit({TOML: SETTINGS, "docs/guide.md": GUIDE})


def is_followed(repo, change, path, repaired):
    """The change gets a warning at `path`, and `fix` writes the text that clears it."""
    report = repo.write(change).check().passes()
    assert {(each["rule"], each["path"]) for each in report.all} == {("stale-section", path)}
    repo.ok("fix", "--apply")
    assert repo.read(path) == repaired
    repo.check().is_clean()


@pytest.mark.parametrize("path, form", [("notes.md", "{}\n"), ("src/a.py", "# {}\n")])
@pytest.mark.parametrize("old, new", SECTION_CITATIONS)
def test_a_number_beside_a_docs_name(kiln, path, form, old, new):
    kiln.commit({path: form.format(old)})
    is_followed(kiln, {"docs/guide.md": RENUMBERED}, path, form.format(new))


@pytest.mark.parametrize("path, form", [("notes.md", "{}\n"), ("src/a.py", "# {}\n")])
@pytest.mark.parametrize("old", TITLE_CITATIONS)
def test_a_title_beside_a_docs_name(kiln, path, form, old):
    kiln.commit({path: form.format(old)})
    new = old.replace("Retry policy", "Second firings")
    is_followed(kiln, {"docs/guide.md": RETITLED}, path, form.format(new))


@pytest.mark.parametrize(
    "old",
    [
        "See section 2 of [the guide](docs/guide.md).",
        "See [the guide](docs/guide.md), section 2.",
        "See [section 2](docs/guide.md).",
        "Do [step 2](docs/guide.md).",
        "Do [Step 2: Glazing](docs/guide.md).",
        "See **Section 2** of\n`guide.md`.",
        "| Glaze | guide.md section 2 |\n|---|---|",
    ],
)
def test_a_number_among_markup(kiln, old):
    kiln.commit({"notes.md": old})
    is_followed(kiln, {"docs/guide.md": RENUMBERED}, "notes.md", old.replace("2", "3"))


@pytest.mark.parametrize(
    "old",
    [
        "See **Retry policy** in [the guide](docs/guide.md).",
        "See the *Retry policy* section of guide.md.",
        "See the `Retry policy` section of guide.md.",
        'See the "Retry policy"\nsection of\nguide.md.',
    ],
)
def test_a_title_among_markup(kiln, old):
    kiln.commit({"notes.md": old})
    new = old.replace("Retry policy", "Second firings")
    is_followed(kiln, {"docs/guide.md": RETITLED}, "notes.md", new)


def test_a_comment_may_wrap(kiln):
    text = "// The reason is in section 2\n// of guide.md.\nfn main() {}\n"
    kiln.commit({"src/a.rs": text})
    is_followed(kiln, {"docs/guide.md": RENUMBERED}, "src/a.rs", text.replace("2", "3"))


def test_a_string_is_no_citation(kiln):
    kiln.commit({"src/a.py": 'HELP = "guide.md section 2"\n'})
    kiln.write({"docs/guide.md": RENUMBERED}).check().is_clean()


def test_a_docs_own_section(kiln):
    kiln.append("docs/guide.md", "\nWax it, as Section 2.1 says.\n").commit()
    stale = RENUMBERED + "\nWax it, as Section 2.1 says.\n"
    repaired = stale.replace("Section 2.1", "Section 3.1")
    is_followed(kiln, {"docs/guide.md": stale}, "docs/guide.md", repaired)


def test_a_docs_own_title(kiln):
    citation = '\n## End\n\nSee "Retry policy" above.\n'
    kiln.append("docs/guide.md", citation).commit()
    repaired = RETITLED + citation.replace("Retry policy", "Second firings")
    is_followed(kiln, {"docs/guide.md": RETITLED + citation}, "docs/guide.md", repaired)


def test_a_bare_section_in_a_comment_is_of_the_default_doc(kiln):
    settings = '[workspace]\ndefault_doc = "docs/guide.md"\n' + CODE
    kiln.commit({TOML: settings, "src/a.py": "# Required by Section 2.1.\n"})
    is_followed(kiln, {"docs/guide.md": RENUMBERED}, "src/a.py", "# Required by Section 3.1.\n")


@pytest.mark.parametrize(
    "form, label",
    [
        (HEADINGS, "Step"),
        ("### Phase {n} — {title}\n\n", "Phase"),
        ("## Firing {n}. {title}\n\n", "firing"),
        ("## Schritt {n}: {title}\n\n", "Schritt"),
        ("## {n}. {title}\n\n", "step"),
        ("## Step {n}\n\n{title}.\n\n", "Step"),
        ("**Rule {n}: {title}.** Mind it.\n\n", "Rule"),
        ("- **Gate {n}**: {title}\n", "Gate"),
        ("{n}. {title}\n", "step"),
        ("1. {title}\n", "item"),
    ],
)
def test_any_label_that_the_doc_uses(repo, form, label):
    opening = "# Fire\n\nIf it is loaded, skip to " + label + " {}.\n\n"
    repo.commit({TOML: SETTINGS, "fire.md": opening.format(3) + steps(form)})
    shorter = steps(form, TITLES[1:])
    is_followed(
        repo, {"fire.md": opening.format(3) + shorter}, "fire.md", opening.format(2) + shorter
    )


def test_items_go_by_the_word_in_their_heading(repo):
    doc = "# Shop\n\n## Invariants\n\n"
    repo.commit({TOML: SETTINGS, "shop.md": doc + steps("{n}. {title}\n")})
    repo.commit({"src/a.py": "# shop.md invariant 3\n# shop.md needs 3\n"})
    change = {"shop.md": doc + steps("{n}. {title}\n", TITLES[1:])}
    is_followed(repo, change, "src/a.py", "# shop.md invariant 2\n# shop.md needs 3\n")


@pytest.mark.parametrize(
    "words",
    [
        "As in Section 2.1 of RFC 9110.",
        "As in RFC 9110, Section 2.1.",
        "As in RFC 9110 (section 2).",
        "See section 2 of the licence.",
        "See GPL section 2.",
        "See the maker's section 2.",
        "See Section 2 in the Potter's Handbook.",
        "See [section 2](https://example.com/spec).",
        "Read https://example.com/spec first. Section 2 has the limits.",
        "See other.md section 2.",
        "Type `section 2`.",
        "This was formerly section 2.",
        "It needs cone 2.",
        'A reviewer may say "section 2 is weak".',
        "Write [the gist of section 2] here.",
        "The paper has an outline, Section 2: Methods.",
        "See section 9.",
        "See section 2. <!-- mnemo: ignore stale-section -->",
    ],
)
def test_words_that_cite_something_else_are_left_alone(kiln, words):
    kiln.append("docs/guide.md", f"\n{words}\n").commit()
    kiln.write({"docs/guide.md": f"{RENUMBERED}\n{words}\n"}).check().is_clean()
    assert kiln.ok("fix").out == ""


def test_a_section_that_is_gone_is_reported_and_not_rewritten(kiln):
    kiln.commit({"notes.md": "See guide.md section 2.1.\n"})
    kiln.edit("docs/guide.md", "### 2.1 Wax\n\nBrush the foot ring first.\n\n", "")
    finding = kiln.check().passes().only
    assert finding["message"] == '`section 2.1` meant "2.1. Wax" in docs/guide.md, which is gone'
    assert "notes.md:1:14" in kiln.ok("fix", "--apply").err
    assert kiln.read("notes.md") == "See guide.md section 2.1.\n"
    kiln.commit().append("docs/guide.md", "\n## More\n").check().is_clean()


def test_a_deleted_doc(kiln):
    kiln.commit({"notes.md": "See guide.md section 2.\n"})
    kiln.write({"docs/guide.md": None}).check().passes().warns("stale-section notes.md:1")


@pytest.mark.parametrize(
    "old, new",
    [
        ("## 2. Glazing", "## 2. Putting on the glaze"),
        ("Dip each pot once and let it drip.", "Spray."),
        ("## 2. Glazing\n\nDip each pot once and let it drip.", "## 2. Coats\n\nSpray."),
        ("## Retry policy", "### Retry Policy (for cracks)"),
        ("## Retry policy", "## 3. Retry policy"),
    ],
)
def test_a_part_that_is_edited_in_place_is_still_the_same(kiln, old, new):
    kiln.commit({"notes.md": 'See guide.md section 2, and "Retry policy" in guide.md.\n'})
    kiln.edit("docs/guide.md", old, new).check().is_clean()


def test_a_number_that_passes_to_another_topic(kiln):
    kiln.commit({"notes.md": "See guide.md section 1.\n"})
    kiln.edit(
        "docs/guide.md", "Clay\n\nWedge it until no air is left.", "Prices\n\nCharge by weight."
    )
    assert kiln.check().only["message"].endswith('is gone; it now leads to "1. Prices"')


def test_a_second_doc_of_that_name_breaks_nothing(kiln):
    kiln.commit({"notes.md": "See guide.md section 1.\n"})
    kiln.write({"copy/guide.md": GUIDE}).check().is_clean()


def test_a_bare_name_does_not_reach_into_a_plan(repo):
    repo.commit({TOML: SETTINGS, "plans/guide.md": GUIDE, "a.md": "Fill in guide.md section 2.\n"})
    repo.write({"plans/guide.md": RENUMBERED}).check().is_clean()


@pytest.mark.parametrize(
    "doc",
    [
        "## 1. Load\n\nAs in Step 2.\n\n## 2. Fire\n\n## Notes\n\n**Step 1**: Look.\n\n**Step 2**: Ask.\n",
        "# Kiln\n\n## Fire\n\n1. Look.\n2. Ask.\n\n## Wiring\n\nSolder point 2.\n",
    ],
)
def test_a_far_item_that_is_not_likely_to_be_meant(repo, doc):
    repo.commit({TOML: SETTINGS, "a.md": doc})
    repo.write({"a.md": re.sub(r".*Ask\.\n", "", doc)}).check().is_clean()


def test_a_citation_that_the_change_writes_or_updates_is_trusted(kiln):
    kiln.commit({"notes.md": "Glaze: guide.md section 2.\n"})
    notes = "Glaze: guide.md section 3.\n\nDry as guide.md section 2 says.\n"
    kiln.write({"docs/guide.md": RENUMBERED, "notes.md": notes}).check().is_clean()


def test_a_checked_sign_is_reported_once(kiln):
    kiln.commit({TOML: '[workspace]\ndocs = ["**/*.md"]\n', "notes.md": "See guide.md §2.\n"})
    assert kiln.write({"docs/guide.md": RENUMBERED}).check().only["rule"] == "retargeted-ref"


def test_a_broken_link_is_reported_once(kiln):
    kiln.commit({"notes.md": "See [section 2](docs/guide.md#2-glazing).\n"})
    assert kiln.write({"docs/guide.md": RENUMBERED}).check().only["rule"] == "broken-anchor"
    kiln.ok("fix", "--apply")
    assert kiln.read("notes.md") == "See [section 3](docs/guide.md#3-glazing).\n"


@pytest.mark.parametrize(
    "path, text",
    [
        ("CHANGELOG.md", "# Changelog\n\n## 1.0.0\n\n- Add guide.md section 2.\n"),
        ("plans/2024-03-01-glaze.md", "Write guide.md section 2.\n"),
        ("notes.md", "# Notes\n\n## History\n\nWe wrote guide.md section 2.\n"),
        ("src/migrations/0001_glaze.py", "# guide.md section 2\n"),
        ("notes.md", "See guide.md section 2 (Clay).\n"),
        ("notes.md", "See [section 2](docs/guide.md#1-clay).\n"),
    ],
)
def test_records_of_the_past_and_citations_that_were_wrong_are_left_alone(kiln, path, text):
    kiln.commit({path: text}).write({"docs/guide.md": RENUMBERED}).check().is_clean()
    assert kiln.ok("fix").out == ""


def test_a_step_is_of_the_list_that_it_stands_in(repo):
    def doc(first, second):
        return f"## Fire\n\n{first}5. If it is cold, repeat step 3.\n\n## Cool\n\n{second}"

    items, shorter = steps("{n}. {title}\n"), steps("{n}. {title} again\n", TITLES[1:])
    repo.commit({TOML: SETTINGS, "a.md": doc(items, steps("{n}. {title} again\n"))})
    repo.write({"a.md": doc(items, shorter)}).check().is_clean()
    swapped = steps("{n}. {title}\n", TITLES[::-1])
    repo.write({"a.md": doc(swapped, shorter)}).check().warns("stale-section a.md:7")


@pytest.mark.parametrize(
    "heading, is_reported, is_rewritten",
    [("Steps", True, True), ("Firing", True, False), ("Principles", False, False)],
)
def test_a_list_under_another_heading(repo, heading, is_reported, is_rewritten):
    def doc(titles):
        items = steps("{n}. {title}\n", titles)
        return f"# Kiln\n\n## {heading}\n\n{items}\n## Trouble\n\nRepeat step 3.\n"

    repo.commit({TOML: SETTINGS, "a.md": doc(TITLES)})
    assert bool(repo.write({"a.md": doc(TITLES[1:])}).check().all) == is_reported
    repo.ok("fix", "--apply")
    assert repo.read("a.md").endswith("step 2.\n") == is_rewritten


def test_a_word_of_one_letter_is_no_number(repo):
    doc = "Here is what I saw.\n\n## What I saw\n\n## What A kiln does\n"
    repo.commit({TOML: SETTINGS, "a.md": doc})
    repo.edit("a.md", "## What I saw\n\n", "").check().is_clean()


def test_versions_are_no_series(repo):
    doc = "# Ports\n\nWe test on Python 2.\n\n## Python 2\n\nOld.\n\n## Python 3\n\nNew.\n"
    repo.commit({TOML: SETTINGS, "a.md": doc})
    repo.edit("a.md", "## Python 2\n\nOld.\n\n", "").check().is_clean()


def test_going_on_to_the_next_step_holds_when_one_is_put_in(repo):
    def doc(titles):
        return steps(HEADINGS, titles).replace("time.", "time. Then continue to Step 2.", 1)

    repo.commit({TOML: SETTINGS, "a.md": doc(TITLES)})
    repo.write({"a.md": doc((TITLES[0], "Wash the walls", *TITLES[1:]))}).check().is_clean()


def test_a_title_after_the_number_shows_that_it_is_right_now(repo):
    def doc(titles):
        return contents(titles) + steps(HEADINGS, titles)

    def contents(titles):
        return steps("- [Step {n}: {title}](a.md)\n", titles) + "\n"

    repo.commit({TOML: SETTINGS, "a.md": doc(TITLES)})
    repo.write({"a.md": doc(TITLES[1:])}).check().is_clean()


def test_a_list_that_a_paragraph_interrupts_is_one_list(repo):
    inner = "   1. Wet it.\n   2. Dry it after step 2.\n"
    doc = "1. Sweep.\n2. Load.\n\nWait.\n\n3. Light.\n\n" + inner
    repo.commit({TOML: SETTINGS, "a.md": doc})
    repo.edit("a.md", "   1. Wet it.\n   2.", "   1.").check().is_clean()


def test_a_heading_that_goes_to_another_doc(repo):
    last = HEADINGS.format(n=4, title=TITLES[3])
    files = {"a.md": "Stop after Step 4.\n\n" + steps(HEADINGS), "b.md": "See a.md step 4.\n"}
    repo.commit({TOML: SETTINGS, "c.md": "See [the steps](a.md), step 4.\n"} | files)
    repo.edit("a.md", last, "").write({"end.md": last})
    report = repo.check().warns("stale-section b.md:1", "stale-section c.md:1")
    assert all(each["message"].endswith("which is now in end.md") for each in report.all)
    assert "c.md:1" in repo.ok("fix", "--apply").err
    assert repo.read("b.md") == "See end.md step 4.\n"


def test_a_step_that_leaves_a_stub_behind(repo):
    last = HEADINGS.format(n=4, title=TITLES[3])
    repo.commit({TOML: SETTINGS, "a.md": steps(HEADINGS), "b.md": "See a.md step 4.\n"})
    repo.edit("a.md", last, "## Step 4: Finish\n\nRead what follows elsewhere.\n")
    repo.write({"end.md": last}).check().is_clean()


def test_a_name_that_several_citations_share(kiln):
    text = "See docs/guide.md sections 1 and 2.1.\n"
    wax = "### 2.1 Wax\n\nBrush the foot ring first.\n\n"
    kiln.commit({"notes.md": text}).edit("docs/guide.md", wax, "").write({"docs/wax.md": wax})
    assert "notes.md:1" in kiln.ok("fix", "--apply").err
    assert kiln.read("notes.md") == text
    kiln.commit({"docs/guide.md": GUIDE}).ok("mv", "docs/guide.md", "docs/book.md")
    assert kiln.read("notes.md") == text.replace("guide", "book")


@pytest.mark.parametrize("doc", ["CLAUDE.md", "CONTRIBUTING.md"])
@pytest.mark.parametrize("words, is_checked", [("# {} §2", True), ("S = '{} §2'", False)])
def test_init_takes_a_comment_that_names_its_doc_for_evidence(repo, doc, words, is_checked):
    repo.commit({doc: GUIDE, "src/a.py": words.format(doc) + "\n"}).ok("init")
    assert ("\ndocs = " in repo.read(TOML)) == is_checked
    assert "default_doc" not in repo.read(TOML)


def test_a_name_that_the_change_writes_again_is_still_in_use(repo):
    opening = "Kilns of Grade 2 run hot.\n\n"
    repo.commit({TOML: SETTINGS, "a.md": opening + steps("## Grade {n}: {title}\n\n")})
    repo.write({"a.md": opening}).check().warns("stale-section a.md:1")
    repo.write({"a.md": opening + "The maker sets Grade 2.\n"}).check().is_clean()


@pytest.mark.parametrize(
    "text", ["See Section 2 of this charter.\n", "1. Vote.\n2. Count.\n\nSee Section 2.\n"]
)
def test_a_docs_own_section_is_not_sought_in_the_default_doc(kiln, text):
    kiln.commit({TOML: '[workspace]\ndefault_doc = "docs/guide.md"\n', "charter.md": text})
    kiln.write({"docs/guide.md": RENUMBERED}).check().is_clean()


def test_a_plan_cites_itself_and_the_docs_beside_it(repo):
    citation = "See spec.md step 3.\n"
    files = {"plans/a/spec.md": steps(HEADINGS), "plans/a/b.md": citation, "plans/c.md": citation}
    repo.commit({TOML: SETTINGS} | files).write({"plans/a/spec.md": steps(HEADINGS, TITLES[1:])})
    repo.check().warns("stale-section plans/a/b.md:1")


@pytest.mark.parametrize(
    "words", ["guides.md §9", "gudie.md section 2", "docs/Guide.md §2", '"Clay" in guyde.md']
)
@pytest.mark.parametrize("listed", ["", 'docs = ["."]\n'])
def test_a_mistyped_doc(kiln, words, listed):
    kiln.edit(TOML, "[workspace]\n", f"[workspace]\n{listed}").commit()
    finding = kiln.write({"notes.md": f"See {words}.\n"}).check().passes().only
    assert (finding["rule"], finding["hint"][-10:]) == ("mistyped-doc", "guide.md`?")
    kiln.commit().append("notes.md", "\nMore.\n").check().is_clean()


@pytest.mark.parametrize(
    "words",
    [
        "manual.md §2",
        "guide2.md §2",
        "plan-b.md §2",
        "abi.md §2",
        "other/guides.md §2",
        "guided.md §2",
        "guides.md lists 3 clays",
    ],
)
def test_another_doc_is_no_slip(kiln, words):
    kiln.commit({"plan-a.md": GUIDE, "api.md": GUIDE, ".gitignore": "guided.md\n"})
    kiln.write({"notes.md": f"See {words}.\n"}).check().is_clean()


def test_a_range_is_not_turned_round(repo):
    opening = "# Fire\n\nRepeat steps 1 to 2.\n\n"
    repo.commit({TOML: SETTINGS, "a.md": opening + steps(HEADINGS)})
    swapped = opening + steps(HEADINGS, TITLES[::-1])
    assert "turn round" in repo.write({"a.md": swapped}).ok("fix", "--apply").err
    assert repo.read("a.md") == swapped


def test_a_title_that_would_not_read_back_is_not_written(kiln):
    text = 'See "Retry policy" in guide.md.\n'
    kiln.commit({"notes.md": text}).edit("docs/guide.md", "Retry policy", 'The "again" rule')
    assert "notes.md:1" in kiln.ok("fix", "--apply").err
    assert kiln.read("notes.md") == text


@pytest.mark.parametrize("docs", ["", 'docs = ["**/*.md"]\n'])
def test_rename_section_follows_words(kiln, docs):
    text = '# guide.md section 2.1, and "Retry policy" in guide.md\n'
    kiln.append("docs/guide.md", "\nSee Section 2.\n")
    kiln.commit({TOML: f"[workspace]\n{docs}{CODE}", "src/a.py": text})
    kiln.ok("rename-section", "2", "7")
    kiln.commit().ok("rename-section", "retry-policy", "Second firings")
    assert kiln.read("src/a.py") == '# guide.md section 7.1, and "Second firings" in guide.md\n'
    assert kiln.read("docs/guide.md").endswith("See Section 7.\n")
    kiln.check().is_clean()


def test_rename_section_renumbers_a_step(repo):
    repo.commit({TOML: SETTINGS, "a.md": "Skip to Step 4.\n\n" + steps(HEADINGS)})
    repo.ok("rename-section", "Step 4", "5")
    assert repo.read("a.md").startswith("Skip to Step 5.")
    assert "## Step 5: Open the door\n" in repo.read("a.md")
    assert "already has" in repo.fails(1, "rename-section", "Step 5", "1")


def test_query_lists_the_words_that_cite_a_section(kiln):
    kiln.append("docs/guide.md", "\nSee Section 2.\n")
    kiln.write({"notes.md": "guide.md section 2\n", "other.md": "guide.md section 1\n"})
    kiln.commit(
        {TOML: f'[workspace]\ndocs = ["**/*.md"]\n{CODE}', "src/a.py": "# guide.md step 2\n"}
    )
    view = json.loads(kiln.ok("query", "2", "--include-related", "--json").out)
    assert [ref["from_doc"] for ref in view["inbound_refs"]] == ["docs/guide.md", "notes.md"]
    assert view["citations"] == [{"file": "src/a.py", "line": 1}]


def test_steps_without_titles_are_pushed_along_by_a_new_first_one(repo):
    def doc(*texts):
        steps = "".join(f"## Step {n}\n\n{text}\n\n" for n, text in enumerate(texts, start=1))
        return {"a.md": f"# Firing\n\nIf it cracks, go back to step 2.\n\n{steps}"}

    old = ("Load the shelves with care.", "Light the pilot and wait.")
    repo.commit({TOML: SETTINGS} | doc(*old)).write(doc("Sweep all of the floor.", *old))
    repo.check().passes().warns("stale-section a.md:3")


@pytest.mark.parametrize(
    "words",
    [
        'See GUIDE\'s "Retry policy" section.',
        'See "Retry policy" in GUIDE.',
        'See "Retry policy" in [the guide].\n\n[the guide]: docs/guide.md',
        "See Retry policy in [the guide](docs/guide.md).",
    ],
)
def test_a_doc_with_no_other_sign_of_a_citation_is_read(kiln, words):
    kiln.commit({"notes.md": f"{words}\n"}).write({"docs/guide.md": RETITLED})
    kiln.check().passes().warns("stale-section notes.md:1")
