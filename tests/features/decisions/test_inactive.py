"""Records that end in other ways than by their status line, and the comments that cite them."""

import pytest

LINEN, SILK, CITER = "adr/0001-linen.md", "adr/0003-silk.md", "src/dye.py"


def record(status):
    return f"# 3. Use silk\n\nStatus: {status}\n\nSilk takes the dye evenly.\n"


@pytest.mark.parametrize(
    "banner",
    [
        "Note: This decision has been superseded by ADR-2.",
        "> **Superseded by ADR-0002.**",
        "> [!WARNING]\n> Superseded by [ADR-2](0002-wool.md)",
    ],
)
def test_a_banner_retires_a_record(adrs, banner):
    adrs.edit(LINEN, "## Status", f"{banner}\n\n## Status")
    adrs.check().rejects("citation-superseded src/yarn.py:1")


@pytest.mark.parametrize(
    "banner", ["Superseded by ADR-2 for the weft only.", "Partly superseded by ADR-2."]
)
def test_a_banner_about_a_part_does_not(adrs, banner):
    adrs.edit(LINEN, "## Status", f"{banner}\n\n## Status").check().is_clean()


def test_the_text_ends_what_the_front_matter_accepts(adrs):
    adrs.commit({LINEN: "---\nstatus: accepted\n---\n" + adrs.read(LINEN)})
    adrs.edit(LINEN, "\nAccepted", "\nProposed").check().is_clean()
    adrs.edit(LINEN, "Proposed", "Superseded by ADR-2").check().rejects("citation-superseded")


@pytest.mark.parametrize(
    ("status", "is_retired"),
    [
        ("Overridden by ADR-2", True),
        ("Now overridden by ADR-2", True),
        ("Superseded by ADR-2 for D2 only", False),
    ],
)
def test_other_words_for_superseding(adrs, status, is_retired):
    assert adrs.edit(LINEN, "Accepted", status).check().status == int(is_retired)


def test_superseding_one_point_leaves_the_record_in_force(adrs):
    adrs.write({SILK: record("Accepted") + "\nSupersedes ADR-1 D2.\n"}).check().is_clean()


def test_a_successor_that_was_never_in_force(adrs):
    adrs.commit({SILK: record("Rejected"), "src/yarn.py": ""})
    adrs.edit(LINEN, "Accepted", "Superseded by ADR-3")
    adrs.check().passes().warns(f"supersede-missing-ref {LINEN}")


@pytest.mark.parametrize(
    ("status", "words"),
    [
        ("Rejected", "reads as rejected"),
        ("On hold", "reads as undecided"),
        ("No longer valid, see ADR-2", "a status that is not known"),
    ],
)
def test_an_accepted_record_reads_as_if_it_never_was(adrs, status, words):
    report = adrs.commit({SILK: record("Accepted")}).write({SILK: record(status)}).check()
    assert words in report.passes().warns(f"status-reverted {SILK}").text


@pytest.mark.parametrize(
    ("status", "comment", "warnings"),
    [
        ("Rejected", "Other yarn is rejected, as ADR-3 requires.", 1),
        ("Rejected", "Per ADR-3, other yarn is rejected.", 1),
        ("Rejected", "Per ADR-3 (since rejected), this was silk.", 0),
        ("Rejected", "Silk was rejected, see ADR-3.", 0),
        ("Superseded by ADR-2", "See [silk](adr/0003-silk.md).", 1),
        ("Superseded by ADR-2", "See [silk](adr/0003-silk.md) and ADR-2.", 0),
        ("Superseded by ADR-2", "Silk, by ADR-3.\n#\n# The plies are in ADR-2.", 1),
        ("Superseded by ADR-2", "Silk, by ADR-3.\n# That is ADR-2 today.", 0),
    ],
)
def test_a_new_citation(adrs, status, comment, warnings):
    adrs.commit({SILK: record(status)}).write({CITER: f"# {comment}\n"})
    adrs.check().passes().warns(*[f"citation-inactive {CITER}:1"] * warnings)


@pytest.mark.parametrize(
    "text",
    [
        "**Superseded by:** none\n**Date:** 2024-01-05",
        "Superseded by: none, as of 2024",
        "- [x] Accepted\n- [ ] Superseded by ADR-0002",
        "~~Superseded by ADR-0002~~",
        "## Options\n\n### Silk\n\nStatus: Withdrawn",
    ],
)
def test_what_does_not_end_a_record_that_its_front_matter_accepts(adrs, text):
    adrs.write({SILK: f"---\nstatus: accepted\n---\n# 3. Use silk\n\n{text}\n\nSilk.\n"})
    adrs.write({CITER: "# ADR-3\n"}).check().is_clean()


def test_only_the_title_says_that_a_record_is_superseded(adrs):
    adrs.edit(LINEN, "\n\n## Status\n\nAccepted", " (SUPERSEDED by ADR-0002)")
    assert "by ADR-0002" in adrs.check().rejects("citation-superseded src/yarn.py:1").text
