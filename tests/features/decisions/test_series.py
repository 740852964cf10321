"""Series of ids, specs that change without their code, and superseding a decision."""

import json
import tomllib

import pytest

from harness import CODE, TOML

SERIES = '[[series]]\nprefix = "REQ"\npaths = ["specs/"]\n'
FORMS = {
    "heading": "## {} {}\n\nMore.\n\n",
    "item": "- **{}**: {}\n",
    "row": "| {} | {} |\n",
}


def spec(form, *members):
    return "| Id | Need |\n|--|--|\n" * (form == "row") + "".join(
        FORMS[form].format(*each) for each in members
    )


WARP, WEFT = "The warp holds 40 kg.", "The weft must never snag."


@pytest.fixture(params=FORMS)
def form(request, repo):
    text = spec(request.param, ("REQ-001", WARP), ("REQ-002", WEFT))
    repo.commit(
        {TOML: SERIES + CODE, "specs/a.md": text, "src/a.py": "# REQ-001\n", "b.md": "See REQ-2.\n"}
    ).audit().is_clean()
    return request.param


def test_an_id_must_exist(repo, form):
    repo.write(
        {"src/b.py": "# REQ-9, `REQ-8`, NREQ-7, REQ-1a\n", "c.md": "REQ-9\n"}
    ).check().rejects("citation-missing", "orphan-ref")


def test_removing_one_that_is_cited(repo, form):
    repo.write({"specs/a.md": spec(form, ("REQ-001", WARP))}).check().rejects("orphan-ref b.md")


def test_a_second_claim_but_not_a_trace(repo, form):
    repo.write({"specs/trace.md": spec("row", ("REQ-001", "test_a"))}).check().is_clean()
    repo.append("specs/a.md", FORMS[form].format("REQ-002", "Other.")).check().rejects(
        "duplicate-id specs/a.md"
    )


def test_renumbering_is_followed(repo, form):
    repo.write(
        {"specs/a.md": spec(form, ("REQ-001", "New."), ("REQ-002", WARP), ("REQ-003", WEFT))}
    )
    repo.check().rejects("retargeted-ref src/a.py", "retargeted-ref b.md").warns()
    repo.ok("fix", "--apply")
    assert (repo.read("src/a.py"), repo.read("b.md")) == ("# REQ-002\n", "See REQ-003.\n")


@pytest.mark.parametrize(
    ("old", "new", "warned"),
    [
        ("40", "60", True),
        ("holds", "never holds", True),
        ("holds", "hodls", False),
        ("The warp", "A *warp*", False),
    ],
)
def test_a_requirement_changes_without_its_code(repo, form, old, new, warned):
    report = (
        repo.edit("specs/a.md", old, new)
        .check()
        .passes()
        .warns(*["spec-changed specs/a.md"] * warned)
    )
    assert not warned or report.only["related"][0]["path"] == "src/a.py"
    repo.append("src/a.py", "LOAD = 60\n").check().is_clean()


def test_init_and_query(repo, form):
    repo.commit({TOML: None}).ok("init")
    assert [row["prefix"] for row in tomllib.loads(repo.read(TOML))["series"]] == ["REQ"]
    assert json.loads(repo.ok("query", "REQ-1", "--json").out)["citations"] == [
        {"file": "src/a.py", "line": 1}
    ]


def test_init_takes_no_ticket_numbers_for_a_series(repo):
    repo.commit(
        {"todo.md": "- MILL-41: Warp\n- MILL-57: Weft\n", "a.py": "# MILL-41, MILL-57\n"}
    ).ok("init")
    assert "series" not in repo.read(TOML)


def test_numbering_by_folder(repo):
    files = {
        "specs/a/spec.md": spec("item", ("REQ-1", WARP)),
        "specs/b/spec.md": spec("item", ("REQ-1", WEFT), ("REQ-2", WARP)),
    }
    repo.commit(
        files | {TOML: SERIES + 'scope = "folder"\n' + CODE, "src/a.py": "# REQ-1, REQ-2\n"}
    ).audit().is_clean()
    repo.write({"specs/a/plan.md": "Do REQ-1 and REQ-2.\n"}).check().rejects(
        "orphan-ref specs/a/plan.md"
    )


def test_a_superseded_requirement(repo):
    repo.commit({TOML: SERIES + CODE, "specs/REQ-1-a.md": "# A\n", "src/a.py": "# REQ-1\n"})
    repo.append("specs/REQ-1-a.md", "\nStatus: Superseded by REQ-2\n").check().rejects(
        "citation-superseded", "supersede-missing-ref"
    )
    repo.write(
        {"specs/REQ-2-b.md": "# B\n", "src/a.py": "# REQ-1, then REQ-2\n"}
    ).check().is_clean()


def test_a_section_changes_without_its_code(code):
    code.commit({"src/a.py": "# §1\n"}).edit(
        "SPEC.md", "Wind it evenly", "Wind it\nevenly"
    ).check().is_clean()
    code.edit("SPEC.md", "evenly", "unevenly").check().passes().warns("spec-changed SPEC.md:3")


class TestStatuses:
    @pytest.mark.parametrize(
        ("status", "warned"),
        [
            ("Accepted. Supersedes [ADR-0001](0001-linen.md)", True),
            ("Accepted\n\nSupersedes: ADR 1", True),
            ("Proposed. Supersedes ADR-0001", False),
            ("Accepted. Supersedes ADR-0001 in part", False),
            ("Accepted. Supersedes ADR-0001's second rule", False),
            ("Accepted. Partially supersedes ADR-0001", False),
        ],
    )
    def test_one_sided(self, adrs, status, warned):
        adrs.write({"adr/0003-silk.md": f"# 3. Silk\n\nStatus: {status}\n"}).check().warns(
            *["supersede-one-sided"] * warned
        )

    def test_a_citation_of_a_deprecated_decision_warns_once(self, adrs):
        adrs.edit("adr/0001-linen.md", "Accepted", "Deprecated")
        adrs.check().passes().warns("citation-inactive src/yarn.py")
        adrs.commit().append("src/yarn.py", "A = 1\n").check().is_clean()
        adrs.commit().write({"src/b.py": "# ADR-0001\n", "src/c.py": "# The deprecated ADR-0001\n"})
        adrs.check().warns("citation-inactive src/b.py")


class TestSupersede:
    @pytest.mark.parametrize(
        ("record", "example", "old", "new"),
        [
            (
                "# T\n\n## Status\n\n{}\n\n## Why\n\nIt lasts.\n",
                "",
                "Superseded by [ADR-0002](0002-b.md)",
                "Accepted\n\nSupersedes [ADR-0001](0001-a.md)",
            ),
            (
                "# T\n\n- **Status:** {}\n- Date: May\n",
                "Superseded by ADR 4",
                "Superseded by ADR 2",
                "Accepted. Supersedes ADR 1",
            ),
            (
                "# T\n\n| | |\n|--|--|\n| Status | {} |\n",
                "superseded by [0004](0004-d.md)",
                "superseded by [0002](0002-b.md)",
                "Accepted. Supersedes [0001](0001-a.md)",
            ),
            (
                "---\nstatus: {}\n---\n# T\n",
                "",
                "superseded by ADR-0002",
                "Accepted\nsupersedes: ADR-0001",
            ),
            (
                "---\nstatus: {}\n---\n# T\n",
                "superseded\nsuperseded_by: ADR-0004",
                "superseded\nsuperseded_by: ADR-0002",
                "Accepted\nsupersedes: ADR-0001",
            ),
        ],
    )
    def test_both_records_are_written_in_the_style_of_the_others(
        self, repo, record, example, old, new
    ):
        statuses = {
            "1-a": "Accepted",
            "2-b": "Proposed",
            "3-c": example or "Accepted",
            "4-d": "Accepted",
        }
        repo.commit(
            {TOML: '[decisions]\npaths = ["adr/"]\nfreeze = true\n'}
            | {f"adr/000{n}.md": record.format(s) for n, s in statuses.items()}
        )
        repo.ok("supersede", "ADR-1", "2")
        assert (repo.read("adr/0001-a.md"), repo.read("adr/0002-b.md")) == (
            record.format(old),
            record.format(new),
        )
        repo.check().is_clean()

    def test_the_citing_code_is_listed_and_then_annotated(self, adrs):
        adrs.commit({"src/b.py": "# ADR-0001 §2 says so; ADR-0001 again.\n"})
        assert "src/yarn.py:1" in adrs.ok("supersede", "1", "adr/0002-wool.md").out
        adrs.check().rejects(*["citation-superseded"] * 3)
        adrs.ok("supersede", "1", "2", "--annotate")
        assert (
            adrs.read("src/b.py")
            == "# ADR-0001 §2 (superseded by ADR-0002) says so; ADR-0001 again.\n"
        )
        adrs.check().is_clean()

    @pytest.mark.parametrize("names", [("1", "1"), ("1", "9"), ("2", "1")])
    def test_what_is_refused(self, adrs, names):
        adrs.ok("supersede", "1", "2", "--annotate")
        adrs.fails(1, "supersede", *names)
