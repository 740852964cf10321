"""Records keep their status, their text and their number, and an empty one backs nothing."""

import pytest

from harness import CODE, TOML

LINEN, WOOL, SILK = "adr/0001-linen.md", "adr/0002-wool.md", "adr/0003-silk.md"
SERIES = '[[series]]\nprefix = "REQ"\npaths = ["reqs/"]\n' + CODE
REASONS = (
    "Silk takes the dye evenly, and it is strong enough for a warp of forty ends to the inch.\n"
    "The guild buys it in bulk, so the price is no longer a reason against it.\n"
)
TEXT = f"# 3. Use silk\n\nStatus: Accepted\n\n{REASONS}"
OTHER_REASONS = "Oil each treadle weekly, since dry hinges squeak through every single lesson.\n"


@pytest.fixture
def silk(adrs):
    return adrs.commit({SILK: TEXT})


@pytest.fixture
def retired(silk):
    return silk.edit(SILK, "Accepted", "Superseded by ADR-2").commit()


class TestStatuses:
    @pytest.mark.parametrize(
        ("was", "now"),
        [
            ("Superseded by ADR-2", "Accepted"),
            ("Superseded by ADR-2", "Superseded in part by ADR-2"),
            ("Superseded by ADR-2", "<!-- Superseded by ADR-2 -->"),
            ("Withdrawn", "Deprecated"),
            ("Rejected", "Accepted"),
            ("Accepted", "Draft"),
            ("Superseded by ADR-2", "Superseded by ADR-2 and ADR-1"),
        ],
    )
    def test_taken_back(self, silk, was, now):
        silk.edit(SILK, "Accepted", was).commit().edit(SILK, was, now)
        silk.check().passes().warns(f"status-reverted {SILK}")

    @pytest.mark.parametrize(
        ("was", "now"),
        [
            ("Proposed", "Accepted"),
            ("Accepted", "Deprecated"),
            ("Deprecated", "Superseded by ADR-2"),
            ("Superseded", "Superseded by ADR-2"),
            ("Superseded by ADR-2", "Retired"),
            ("Superseded in part by ADR-2", "Superseded in part by ADR-2 and ADR-1"),
        ],
    )
    def test_moved_on(self, silk, was, now):
        silk.edit(SILK, "Accepted", was).commit().edit(SILK, was, now).check().is_clean()

    def test_a_further_successor_that_knows_of_the_record(self, retired):
        retired.edit(SILK, "ADR-2", "ADR-1").append(LINEN, "\nIt replaces [silk](0003-silk.md).\n")
        retired.check().is_clean()

    def test_the_successor_of_its_successor(self, retired):
        retired.write({"src/yarn.py": ""}).edit(WOOL, "Accepted", "Superseded by ADR-1")
        retired.edit(SILK, "ADR-2", "ADR-1").check().is_clean()

    def test_its_successor_is_renumbered(self, retired):
        retired.ok("renumber-decision", WOOL, "8")
        retired.check().is_clean()

    def test_a_translation_in_force(self, retired):
        retired.write({"adr/0003-silk.en.md": TEXT}).check().warns("status-reverted")

    def test_renumbered_and_rewritten(self, retired):
        retired.write({SILK: None, "adr/0007-silk.md": f"# 7. Use silk\n\n{OTHER_REASONS}"})
        retired.check().warns("status-reverted adr/0007-silk.md")

    def test_a_number_that_was_left_free(self, retired):
        retired.ok("renumber-decision", SILK, "7")
        retired.write({"adr/0003-oil.md": f"# 3. Oil\n\n{OTHER_REASONS}"}).check().is_clean()

    def test_records_of_one_day(self, adrs):
        adrs.commit({"adr/20260131-jute.md": "# Jute\n\nStatus: Retired\n"})
        adrs.write({"adr/20260131-oil.md": f"# Oil\n\n{OTHER_REASONS}"}).check().is_clean()

    def test_an_id_of_a_series(self, repo):
        reqs = "## REQ-1 Reed\n\nStatus: Removed\n\n## Index\n\n- REQ-1: reed\n"
        repo.commit({TOML: SERIES, "reqs/a.md": reqs, "src/a.py": ""})
        repo.edit("reqs/a.md", "Status: Removed", "").check().warns("status-reverted reqs/a.md:1")
        repo.write({"reqs/a.md": reqs, "reqs/b.md": "## REQ-1 Reed\n"})
        repo.check().warns("status-reverted reqs/b.md:1")
        repo.write({"reqs/a.md": "- REQ-1: reed\n", "reqs/b.md": None}).check().is_clean()


class TestDeletion:
    @pytest.mark.parametrize(
        "text",
        [
            None,
            "",
            "# 3. Use silk\n\nStatus: Accepted\n",
            "# 3. Use silk\n\nStatus: Accepted\n\nGone now.\n",
            TEXT.replace("Silk takes", "<!-- Silk takes") + "-->\n",
            f"# 3. Use oil\n\nStatus: Accepted\n\n{OTHER_REASONS * 3}",
        ],
    )
    def test_lost(self, silk, text):
        silk.write({SILK: text}).check().passes().warns(f"decision-deleted {SILK}")

    @pytest.mark.parametrize(
        ("name", "text", "is_kept"),
        [
            ("0003-silk.md", TEXT.replace("Status: Accepted", ""), True),
            ("0003-silk.md", TEXT.replace("Accepted", "Retired"), True),
            ("0000-silk.md", TEXT, True),
            ("0003-silk.md", TEXT.replace("Accepted", "Proposed"), False),
            ("0003-silk.md", TEXT.replace("Accepted", "Rejected"), False),
            ("0003-silk.md", "# 3. Use silk\n", False),
            ("0000-template.md", TEXT, False),
            ("0002-wool.ko.md", "# 2. 양모\n\n양모를 씁니다.\n", False),
        ],
    )
    def test_which_records_are_kept(self, adrs, name, text, is_kept):
        report = adrs.commit({f"adr/{name}": text}).write({f"adr/{name}": None}).check()
        assert report.listed("warn") == [f"decision-deleted adr/{name}:1"] * is_kept

    @pytest.mark.parametrize(
        "files",
        [
            {"adr/old/0003-silk.md": TEXT},
            {"adr/0008-thread.md": TEXT.replace("3. Use silk", "8. Thread")},
            {"adr/0008-silk.md": f"# 8. Use silk\n\n{OTHER_REASONS}"},
            {"adr/0003-spun-silk.md": f"# 3. Spun silk\n\n{OTHER_REASONS}"},
            {WOOL: f"# 2. Use wool\n\nStatus: Accepted\n\nWool.\n\n{REASONS}"},
            {SILK: "# 3. Use silk\n\nSee yarns.\n", "yarns.md": OTHER_REASONS * 9 + REASONS},
            {SILK: TEXT.replace("Use silk", "Warp")},
            {SILK: f"# 3. Silk only\n\nStatus: Accepted\n\n{OTHER_REASONS}"},
        ],
    )
    def test_it_lives_on(self, silk, files):
        silk.write({SILK: None} | files).check().is_clean()

    def test_another_record_takes_its_number(self, silk):
        silk.write({SILK: None, "adr/0003-oil.md": f"# 3. Oil\n\n{OTHER_REASONS}"})
        silk.check().warns(f"decision-deleted {SILK}")

    def test_a_frozen_record_gets_one_finding(self, silk):
        silk.edit(TOML, "[decisions]\n", "[decisions]\nfreeze = true\n").commit()
        silk.write({SILK: None}).check().rejects("frozen-ledger").warns()


class TestEmptyRecords:
    @pytest.mark.parametrize("text", ["", " \n\n", "<!-- later -->\n", "---\n---\n"])
    def test_no_words(self, adrs, text):
        adrs.write({SILK: text, "src/a.py": "# ADR-3\n", "notes.md": "By ADR-3.\n"})
        adrs.check().rejects("citation-missing src/a.py").warns("citation-empty notes.md")

    @pytest.mark.parametrize(
        "text",
        [
            "# 3. Silk\n",
            "# 3. Silk\n\nDate: 2026-01-31\n",
            "Status: Accepted\n",
            "# 3. Silk\n\nStatus: Accepted\n\nTODO: write this.\n",
            "# 3. Silk\n\n## Status\n\nAccepted\n\n## Context\n\n...\n\n## Decision\n",
        ],
    )
    def test_no_decision(self, adrs, text):
        adrs.write({SILK: text, "src/a.py": "# ADR-3\n"}).check().warns("citation-empty src/a.py")

    @pytest.mark.parametrize(
        "text",
        [
            "Silk.\n",
            "# 3. Silk\n\nDate: 2026-01-31\n\n## Status\n\nAccepted\n",
            "---\ntitle: Silk\nstatus: accepted\n---\n",
            "---\ndecision: We weave the warp from silk.\n---\n",
            "Status: Accepted\nWe use silk.\n",
            "# 3. Silk\n\nNone of the other yarns would do.\n",
        ],
    )
    def test_a_short_decision(self, adrs, text):
        adrs.write({SILK: text, "src/a.py": "# ADR-3\n"}).check().is_clean()

    def test_an_index_may_announce_one(self, adrs):
        adrs.write({SILK: "# ADR-3: Silk\n", "adr/README.md": "- ADR-3\n"}).check().is_clean()

    def test_an_id_of_a_series(self, repo):
        repo.commit({TOML: SERIES, "reqs/REQ-1.md": "Reed.\n"})
        repo.write({"reqs/REQ-2.md": "\n", "src/a.py": "# REQ-1\n# REQ-2\n"})
        repo.check().rejects("citation-missing src/a.py:2")


@pytest.mark.parametrize(
    ("opening", "is_wrong"),
    [
        ("# ADR-0002: Silk", True),
        ("## ADR 2 Silk", True),
        ("# 2. Silk", True),
        ("# 0002 — Silk", True),
        ("# Architecture Decision Record 2: Silk", True),
        ("---\nid: ADR-0002\n---", True),
        ("---\ntitle: 2. Silk\n---", True),
        ("# ADR 3: Silk, unlike ADR-2", False),
        ("# ADR-2 revisited", False),
        ("# 2 plies of silk", False),
        ("# 2.0 silk", False),
        ("# 2026: the year of silk", False),
        ("# 1. Context\n\n# 2. Decision", False),
        ("## 1. Context", False),
        ("---\nid: 17\ntitle: Silk\n---\n# 1. Context", False),
    ],
)
def test_the_number_in_a_title(adrs, opening, is_wrong):
    report = adrs.write({SILK: f"{opening}\n\n{REASONS}"}).check().passes()
    report.warns(*["decision-misnumbered"] * is_wrong)


@pytest.mark.parametrize("name", ["0000-template.md", "0002a-silk.md", "20260131-silk.md"])
def test_files_whose_titles_may_have_another_number(adrs, name):
    adrs.write({f"adr/{name}": f"# 2. Silk\n\n{REASONS}"}).check().is_clean()
