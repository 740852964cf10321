"""Citations of a record's points, such as `ADR-3 D2`."""

import json

import pytest

from harness import TOML

REEDS, LOGS, CITER = "adr/0003-reeds.md", "adr/0004-logs.md", "src/a.py"
ONE = "### D1. One reed a loom\n\nSharing bends the wires.\n\n"
TWO = "### D2. Clean it monthly\n\nLint slows the beater.\n\n"
NEW = "### D2. Label the frames\n\nVisitors mix them up.\n\n"
LIST = "1. Record each warp.\n2. Keep the books a year.\n"
CONTEXT = "## Context\n\n1. Threads snap.\n2. Nobody recalls why.\n3. Yarn is dear.\n\n"


@pytest.fixture
def points(adrs):
    return adrs.commit(
        {
            REEDS: f"# 3. Reeds\n\nStatus: Accepted\n\n## Decision\n\n{ONE}{TWO}",
            LOGS: f"# 4. Logs\n\nStatus: Accepted\n\n{CONTEXT}## Decision\n\n{LIST}",
        }
    )


@pytest.fixture
def cited(points):
    return points.commit({CITER: "# Monthly (ADR-3 D2).\nA = 1\n# A year: ADR-4 decision 2.\n"})


@pytest.mark.parametrize(
    "words",
    [
        "ADR-3 D5",
        "adr-0003 d5",
        "ADR-3's D5",
        "ADR-3 (D5)",
        "ADR-3#D5",
        "ADR-3 §D5",
        "ADR-3\n# D5",
        "[ADR-3](../adr/0003-reeds.md) D5",
        "D5 of ADR-3",
        "ADR-3 D1, D2 and D5",
        "ADR-3 D1–5",
        "ADR-3 decisions 1 and 5",
        "ADR-3 D5.1",
        "ADR-4 decision 3",
        "ADR-4 §3",
        "ADR-4, point 3",
    ],
)
def test_a_point_that_the_record_lacks(points, words):
    points.write({CITER: f"# See {words}.\n"}).check().passes().warns(f"stale-point {CITER}")


@pytest.mark.parametrize(
    "words",
    [
        "ADR-3 D1/D2",
        "ADR-3 decision 2",
        "ADR-3 D2.4",
        "ADR-3 D2b",
        "ADR-3 D1, 5 times",
        "ADR-3, ADR-4",
        "ADR-3 phase 5",
        "ADR-3 §5",
        "ADR-3 D5 was removed",
        "ADR-4 D2",
        "ADR-4 D5",
        "ADR-4, §9 of the lease",
        "ADR-4 points 9 threads out",
        "ADR-2 D5",
    ],
)
def test_a_point_that_exists_or_words_that_are_none(points, words):
    points.write({CITER: f"# See {words}.\n"}).check().is_clean()


@pytest.mark.parametrize(
    ("text", "there", "missing"),
    [
        ("- **D1** Oil it.\n- **D2** Dust it.\n", "D2", "D3"),
        ("**D7 — Oil it.**\n\n**D8 — Dust it.**\n", "D8", "D1"),
        ("| Id | What |\n|---|---|\n| R-1 | Oil it |\n", "R-1", "R-2"),
        ("## Phase 1: oil\n\n## Phase 2: dust\n", "phase 2", "Phase 3"),
        ("## 1. Oil\n\n### 1.1 Weekly\n", "§1.1", "§1.2"),
        ("Decisions:\n\n1. Oil it.\n1. Dust it.\n", "decision 2", "decision 3"),
        ("## Decision drivers\n\n1. a\n2. b\n\n## Decision outcome\n\n1. c\n", "§1", "§2"),
        ("## D1. Oil\n\nThen dust it (D2), unlike ADR-3 D3.\n", "D2", "D3"),
        ("## D1a. Oil\n\n## D1b. Dust\n\n## D2. Wax\n", "D1", "D1c"),
    ],
)
def test_ways_to_label_points(points, text, there, missing):
    points.write({"adr/0005-oil.md": f"# 5. Oil\n\nA loom needs care.\n\n{text}"})
    points.write({CITER: f"# ADR-5 {there}\nA = 1\n# ADR-5 {missing}\n"})
    assert f"stale-point {CITER}:3" in (warnings := points.check().listed("warn"))
    assert f"stale-point {CITER}:1" not in warnings


def test_labels_that_do_not_count_up_are_no_points(points):
    points.append(REEDS, "- PR 12: reeds\n- PR 40: wires\n").write({CITER: "# ADR-3, PR 7\n"})
    points.check().is_clean()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (TWO, "", "has no D2"),
        (TWO, NEW, "something else"),
        ("### D", "### Part ", "is gone"),
        (TWO, NEW + TWO.replace("D2", "D3"), "is now ADR-0003 D3"),
    ],
)
def test_a_cited_point_is_lost(cited, old, new, words):
    report = cited.edit(REEDS, old, new).check().passes().warns(f"stale-point {CITER}:1")
    assert words in report.only["message"]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (REEDS, "Clean it monthly", "Brush it"),
        (REEDS, "monthly\n\nLint slows", "weekly\n\nDust slows"),
        (REEDS, ONE + TWO, TWO + ONE),
        (REEDS, TWO, f"{TWO}## Summary\n\n- D2: clean it monthly\n"),
        (REEDS, ONE + TWO, "1. One reed a loom.\n2. Clean it monthly. Lint slows the beater.\n"),
        (LOGS, "a year", "two years"),
        (LOGS, "## Decision", "## Decisions"),
        (LOGS, "1. Threads snap.\n", ""),
    ],
)
def test_a_cited_point_is_kept(cited, path, old, new):
    cited.edit(path, old, new).check().is_clean()


def test_an_item_that_repeats_a_headings_number_does_not_take_its_place(points):
    points.append(LOGS, "\n## 7. Shelves\n\nLabel them.\n").commit({CITER: "# ADR-4 §7\n"})
    points.append(LOGS, "\n## Later\n\n- **§7 needs paint** too.\n").check().is_clean()


def test_fix_follows_renumbered_points(cited):
    cited.commit({"notes.md": "By ADR-3 D1/D2.4.\n"})
    cited.edit(REEDS, TWO, NEW + TWO.replace("D2", "D3")).edit(LOGS, "2. Keep", "1. Sign.\n1. Keep")
    cited.ok("fix", "--apply")
    assert cited.read(CITER) == "# Monthly (ADR-3 D3).\nA = 1\n# A year: ADR-4 decision 3.\n"
    assert cited.read("notes.md") == "By ADR-3 D1/D3.4.\n"
    cited.check().is_clean()
    cited.ok("fix", "--apply")
    assert "ADR-3 D3" in cited.read(CITER)


def test_fix_leaves_a_sentence_about_the_past(points):
    points.commit({CITER: "# Formerly ADR-3 D2.\n"}).edit(REEDS, "D2", "D4").mnemo("fix", "--apply")
    assert "D2" in points.read(CITER)


def test_fix_does_not_guess(cited):
    before = cited.read(CITER)
    cited.edit(REEDS, TWO, NEW).mnemo("fix", "--apply")
    assert cited.read(CITER) == before


def test_fix_follows_a_record_and_its_point_at_once(cited):
    cited.edit(REEDS, "D2", "D4").edit(REEDS, "# 3", "# 7").move(REEDS, "adr/0007-reeds.md")
    cited.ok("fix", "--apply")
    assert "(ADR-7 D4)" in cited.read(CITER)
    cited.check().is_clean()


def test_renumbering_a_record_keeps_its_points(cited):
    cited.append(CITER, "B = 2\n# ADR-3 D9\n").commit()
    assert "D2" not in cited.ok("renumber-decision", REEDS, "7").err
    assert "(ADR-7 D2)" in cited.read(CITER)
    cited.check().is_clean()


def test_rename_section_follows_a_point(cited):
    cited.append(TOML, '[workspace]\ndocs = ["adr/*.md"]\n').commit()
    cited.ok("rename-section", "d2-clean-it-monthly", "D6. Clean it monthly")
    assert "(ADR-3 D6)" in cited.read(CITER)


def test_a_committed_migration_keeps_its_point(points):
    migration = "src/migrations/0001_reed.py"
    points.commit({migration: "# ADR-3 D2\n"}).edit(REEDS, TWO, NEW + TWO.replace("D2", "D3"))
    points.mnemo("fix", "--apply")
    assert points.read(migration) == "# ADR-3 D2\n"
    points.check().is_clean()


def test_annotating_keeps_a_point_beside_its_record(cited):
    cited.ok("supersede", "3", "2", "--annotate")
    assert "(ADR-3 D2 (superseded by ADR-0002))" in cited.read(CITER)


def test_query_names_the_point(cited):
    view = json.loads(cited.ok("query", CITER, "--json").out)
    assert "ADR-0003 D2" in [ref["to_target"] for ref in view["outbound_refs"]]


def test_a_point_is_struck_out(points):
    points.commit({CITER: "# ADR-4 decision 2\n"})
    points.edit(LOGS, "books a year", "books ~~a year~~ for ever").check().is_clean()
    points.commit().edit(
        LOGS, "Keep the books ~~a year~~ for ever.", "~~Keep the books for ever.~~"
    )
    points.check().passes().warns(f"stale-point {CITER}")
