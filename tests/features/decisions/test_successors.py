"""Which successors a status names, and records that are superseded only in part."""

import json

import pytest

from harness import CODE, CONFIG, TOML

OLD = "adr/0001-linen.md"
SERIES = '[[series]]\nprefix = "REQ"\npaths = ["reqs/"]\n' + CODE


@pytest.fixture
def four(adrs):
    return adrs.commit(
        {
            "adr/0003-silk.md": "# 3. Silk\n\nStatus: Accepted\n\nSilk.\n",
            "adr/0004-hemp.md": "# 4. Hemp\n\nStatus: Accepted\n\nHemp.\n",
        }
    )


def queried(repo, name):
    return next(iter(json.loads(repo.ok("query", name, "--json").out).values()))


def successors(repo):
    return [int(name[-1]) for name in queried(repo, "ADR-1")["successors"]]


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("by ADR-3 (decision 2 stands)", [3]),
        ("by ADR-3 [ADR-2 stands]", [3]),
        ("by [ADR-3](0003-silk.md) — unlike [wool](0002-wool.md)", [3]),
        ("by ADR-3 - and ADR-2 too, maybe", [3]),
        ("by ADR-3; ADR-2, ADR-4 stand", [3]),
        ("by ADR-3: silk and ADR-2", [3]),
        ("by ADR-3. Read ADR-4 and ADR-2", [3]),
        ("by ADR-3, keeping ADR-4 and ADR-2", [3]),
        ("by ADR-3 which builds on ADR-4 and ADR-2", [3]),
        ("by ADR-3 decisions 4 and 2", [3]),
        ("by ADR-3, and ADR-2 still holds", [3]),
        ("by ADR-3, 02 May 2026", [3]),
        ("by ADR-3 on 04/02/2026", [3]),
        ("by ADR-3 by 4 votes", [3]),
        ("(ADR-2 stands) by ADR-3", [3]),
        ("(decision 2 stands), see ADR-3", [3]),
        ("by ADR-3 and ADR-4", [3, 4]),
        ("by ADRs 3 and 4", [3, 4]),
        ("by 0002, 0003, and 0004.", [2, 3, 4]),
        ("by ADR-3 (the warp; not ADR-2) and ADR-4 (the weft)", [3, 4]),
        ("by ADR-3 for the warp and ADR-4 for the weft", [3, 4]),
        ("by [silk](0003-silk.md), [hemp](0004-hemp.md)", [3, 4]),
    ],
)
def test_a_remark_names_no_successor(four, rest, expected):
    assert successors(four.edit(OLD, "Accepted", f"Superseded {rest}")) == expected


def test_a_remark_does_not_stand_in_for_a_missing_successor(four):
    four.write({"src/yarn.py": ""})
    four.edit(OLD, "Accepted", "Superseded by ADR-9 ([why](https://example.org/5), ADR-2)")
    four.check().rejects("supersede-missing-ref")
    four.edit(OLD, "org/5", "org/0009-jute").check().passes()


def test_renumbering_follows_the_ids_in_a_remark_and_not_its_points(four):
    four.edit(OLD, "Accepted", "Superseded by 0003 (decision 3 stands, as ADR-4 says)").commit()
    four.ok("renumber-decision", "adr/0003-silk.md", "7")
    four.ok("renumber-decision", "adr/0004-hemp.md", "8")
    assert "by 0007 (decision 3 stands, as ADR-8 says)" in four.read(OLD)


def test_the_remarks_of_sections_and_of_a_series(repo):
    spec = "# Loom\n\n## 1. A\n\nStatus: Superseded by §2 (§3 stands)\n\n## 2. B\n\n## 3. C\n"
    reqs = "## REQ-1 A\n\nStatus: Superseded by REQ-2; REQ-3 stands\n\n## REQ-2 B\n\n## REQ-3 C\n"
    repo.commit({TOML: CONFIG + SERIES, "SPEC.md": spec, "reqs/all.md": reqs})
    repo.write({"src/a.py": "# §1, §3\n", "src/b.py": "# REQ-1, REQ-3\n"})
    repo.check().rejects("citation-superseded src/a.py", "citation-superseded src/b.py")


@pytest.mark.parametrize(
    "text",
    [
        "Status: Superseded in part by ADR-3\n",
        "Status: Partially superseded by [ADR-3](0003-silk.md) (decision 2)\n",
        "Status: Partly replaced by 0003\n",
        "---\nstatus: amended-in-part by [0003](0003-silk.md)\n---\n",
        "Status: Superseded (partially) by ADR-3\n",
        "Status: Superseded by ADR-3 (in part)\n",
        "Status: Accepted; superseded in part by ADR-3\n",
        "## Status\n\nAccepted\n\nPartially superseded by ADR-3\n",
        "## Status\n\nAccepted\n\nSuperseded by ADR-3, in part.\n",
        "Superseded by ADR-3 in part\n",
        "---\nstatus: superseded-in-part by [0003](0003-silk.md)\n---\n",
        "---\nstatus: superseded by [0003](0003-silk.md) (partly)\n---\n",
        "---\nstatus: partially superseded\nsuperseded_by: 3\n---\n",
    ],
)
def test_superseded_in_part_is_in_force_and_names_its_successor(four, text):
    four.write({OLD: f"{text}\n## Decision\n\nLinen.\n"}).check().is_clean()
    view = queried(four, "ADR-1")
    assert (view["decision_status"], view["status"]) == ("active", "superseded in part")
    assert view["successors"] == ["ADR-0003"]
    four.commit().write({"adr/0003-silk.md": None})
    assert any(f" {OLD}:" in each for each in four.check().listed("reject"))


@pytest.mark.parametrize(
    "status",
    [
        "Superseded by ADR-3, partly because it tore",
        "Superseded by ADR-3 (which ADR-4 replaces in part)",
        "Accepted\n\nSuperseded in part by ADR-4\n\nSuperseded by ADR-3",
    ],
)
def test_superseded_whole(four, status):
    four.edit(OLD, "Accepted", status).check().rejects("citation-superseded")


def test_several_records_each_replace_a_part(four):
    four.edit(OLD, "Accepted", "Partly superseded by ADR-3\n\nPartly superseded by ADR-4")
    assert successors(four) == [3, 4]


@pytest.mark.parametrize(
    ("name", "rule"), [("ADR-9", "orphan-ref"), ("9", "supersede-missing-ref")]
)
def test_a_missing_partial_successor_is_one_finding(four, name, rule):
    four.edit(OLD, "Accepted", f"Superseded in part by {name}").check().rejects(rule)


@pytest.mark.parametrize(
    "status", ["Partly superseded by 0003", "Accepted; partly superseded by ADR-3"]
)
def test_commands_on_a_record_that_is_superseded_in_part(four, status):
    four.edit(OLD, "Accepted", status).commit().ok("renumber-decision", "adr/0003-silk.md", "7")
    assert successors(four) == [7]
    four.commit().ok("supersede", "1", "4", "--annotate")
    assert successors(four) == [4]
    four.check().passes()


def test_the_report_shows_a_partial_successor(four, tmp_path):
    four.edit(OLD, "Accepted", "Partially superseded by ADR-3")
    four.ok("report", "--output", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert '"status":"superseded in part","successors":["ADR-0003"]' in page


def test_a_member_of_a_series_is_superseded_in_part(repo):
    reqs = "## REQ-1 A\n\nStatus: Partly superseded by REQ-2\n\n## REQ-2 B\n"
    repo.commit({TOML: SERIES, "reqs/all.md": reqs, "src/a.py": "# REQ-1\n"}).audit().is_clean()
    assert queried(repo, "REQ-1")["successors"] == ["REQ-2"]


def test_two_records_cannot_excuse_each_other(four):
    four.edit(OLD, "Accepted", "Superseded by ADR-3").write({"src/yarn.py": "# ADR-1, ADR-3\n"})
    four.commit().edit("adr/0003-silk.md", "Accepted", "Superseded by ADR-1")
    four.check().rejects("supersede-missing-ref", "supersede-missing-ref")
