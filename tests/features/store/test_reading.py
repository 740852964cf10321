"""Listing, reading and searching the ledger."""

import asyncio
import json

import pytest

from harness import STORE, TOML, store
from mnemo.mcp.server import build_server

LISTED = '[workspace]\ndocs = ["docs/GENERATED.md"]\n'
ENTRIES = {
    "Round 10": {"decision_summary": "Oil the reed", "changes_bullets": ["A", "Linseed oil"]},
    "Round 9 — warp": {"decision_summary": "Weave wool\nand no silk", "impact_refs": ["loom"]},
    "Round 9a": {
        "decision_summary": "Drop Hollis",
        "publishable_decision_summary": "Drop [a client]",
    },
}
SECTIONS = {"loom": {"title": "Loom", "examples": [{"language": "oil", "code": "oil()"}]}}


@pytest.fixture
def ledger(repo):
    inventory = {"T_1": {"status": "reserved", "source": "The oil manual"}}
    text = store(SECTIONS, ENTRIES, inventory_entries=inventory, schema_version=4)
    return repo.commit({TOML: "[workspace]\n", STORE: text})


def rows(repo, *arguments):
    return [line.split("\t") for line in repo.ok("query", *arguments).out.splitlines()]


def data(repo, *arguments):
    return json.loads(repo.ok("query", *arguments, "--json").out)


def test_entries_are_listed_by_number_one_a_line(ledger):
    assert [key for key, _ in rows(ledger, "--list-changelog")] == [
        "Round 9 — warp",
        "Round 9a",
        "Round 10",
    ]


@pytest.mark.parametrize(("limit", "count"), [(0, 0), (1, 1), (4, 3)])
def test_a_limit_keeps_the_newest(ledger, limit, count):
    view = data(ledger, "--list-changelog", "--limit", str(limit))
    assert (view["total"], len(view["entries"])) == (3, count)
    assert not count or view["entries"][-1]["atomic_changes_bullets"] == ["A", "Linseed oil"]


@pytest.mark.parametrize("cited", ["Round 9", "Round 9 — warp"])
def test_an_entry_is_found_by_its_id_or_its_key(ledger, cited):
    assert data(ledger, "--changelog-entry", cited)["entry_id"] == "Round 9 — warp"


@pytest.mark.parametrize("cited", ["Round 1", "Round 9b", "Round 9a-c", "loom", ""])
def test_an_unknown_entry_gives_status_1(ledger, cited):
    assert "no ledger has an entry" in ledger.fails(1, "query", "--changelog-entry", cited)


def test_an_id_that_several_entries_have_is_not_guessed(repo):
    entries = {key: {"decision_summary": "D"} for key in ("Round 7a-b", "Round 7a-c")}
    repo.commit({TOML: "", STORE: store(entries=entries)})
    assert "`Round 7a-c`" in repo.fails(1, "query", "--changelog-entry", "Round 7a")
    assert data(repo, "--changelog-entry", "Round 7a-c")["entry_id"] == "Round 7a-c"


def test_the_entries_of_a_doc_count_too_but_not_its_releases(repo):
    log = "# Log\n\n## Changelog\n\n- Round 1: we bought the loom\n  - It is oak\n"
    notes = "# Changes\n\n## [1.0.0] - 2020-01-01\n\n- An oak frame\n"
    repo.commit({TOML: '[ledger]\nreleases = ["NEWS.md"]\n', "LOG.md": log, "NEWS.md": notes})
    assert [key for key, _ in rows(repo, "--list-changelog")] == ["Round 1"]
    assert data(repo, "--changelog-entry", "Round 1")["parent_doc"] == "LOG.md"
    assert rows(repo, "--term", "oak") == [["entry", "Round 1", "sub_bullets[0]", "It is oak"]]


@pytest.mark.parametrize(
    ("arguments", "places"),
    [
        ("oil", ["examples[0].code", "changes_bullets[1]", "source"]),
        ("oil -i --scope changelog", ["decision_summary", "changes_bullets[1]"]),
        ("oil --field source,examples", ["examples[0].code", "source"]),
        ("oil()", ["examples[0].code"]),
        ("^O.l --regex", ["decision_summary"]),
        ("warp", ["entry_id"]),
        ("Hollis", []),
    ],
)
def test_searching(ledger, arguments, places):
    assert [hit["field_path"] for hit in data(ledger, "--term", *arguments.split())] == places


@pytest.mark.parametrize("question", [["--list-changelog"], ["--changelog-entry", "Round 9a"]])
def test_only_the_copy_of_an_entry_is_shown(ledger, question):
    for form in ([], ["--json"]):
        said = ledger.ok("query", *question, *form).out
        assert "[a client]" in said and "Hollis" not in said


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("--term ( --regex", "`pattern`"),
        ("--term a --field intent --scope changelog", "`intent`"),
        ("--limit 0", "--list-changelog"),
        ("loom --regex", "--term"),
        ("loom --list-changelog", "either"),
        ("--term a --list-inventory", "only one"),
    ],
)
def test_a_bad_question_is_named(ledger, arguments, named):
    assert named in ledger.fails(2, "query", *arguments.split())


@pytest.mark.parametrize("question", ["--list-changelog", "--changelog-entry=Round 9", "--term=a"])
def test_a_corrupt_store_is_not_taken_for_an_empty_one(ledger, question):
    assert "cannot read" in ledger.write({STORE: "{"}).fails(2, "query", question)


def test_a_listed_page_has_a_section_for_each_entry(ledger):
    assert data(ledger, "--list-sections") == ["loom"]
    ledger.write({TOML: LISTED}).ok("generate-docs")
    ids = [name for name in data(ledger, "--list-sections") if "/round-" in name]
    assert [name.rpartition("/")[2] for name in ids] == [
        "round-9--warp--weave-wool",
        "round-9a--drop-a-client",
        "round-10--oil-the-reed",
    ]
    section = data(ledger, f"§{ids[1]}")
    assert section["decision_status"] == "active" and "Hollis" not in str(section)
    related = data(ledger, "round-9--warp--weave-wool", "--include-related")
    assert [ref["to_target"] for ref in related["outbound_refs"]] == ["loom"]
    ledger.fails(2, "query", "round-8--weave-wool")


def test_the_tools_for_records_wait_for_a_store(repo):
    def listed():
        return {tool.name for tool in asyncio.run(build_server(str(repo.root)).list_tools())}

    for_records = {"redact_term", "list_inventory", "add_section_binding"}
    repo.commit({TOML: '[workspace]\ndocs = ["*.md"]\n'})
    assert "query_changelog_entry" in listed() and listed().isdisjoint(for_records)
    repo.write({STORE: store()})
    assert listed() >= for_records
