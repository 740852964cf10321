"""`query`, `list-docs` and `validate`."""

import json

from harness import STORE


def query(repo, *arguments):
    return json.loads(repo.ok("query", *arguments, "--json").out)


def test_a_heading(code):
    code.append("LOG.md", "- Round 3: rewrote §2\n").write(
        {"src/a.py": "\n# §2\n", "docs/a.md": "# A\n\nSPEC.md §2\n"}
    )
    section = {
        "section_id": "2",
        "parent_doc": "SPEC.md",
        "parent_section": "loom",
        "title": "Weft",
        "decision_status": "active",
        "body": "Beat each pick after §1.",
        "line_anchor": 7,
    }
    assert query(code, "§2") == section
    view = query(code, "2", "--include-related", "--include-changelog")
    assert view["section"] == section and [ref["to_target"] for ref in view["outbound_refs"]] == [
        "1"
    ]
    assert view["inbound_refs"] == [
        {"from_doc": "docs/a.md", "from_section": "a", "to_target": "2", "ref_kind": "cross_doc"}
    ]
    assert [each["entry_id"] for each in view["related_changelog_entries"]] == ["Round 3"]
    assert view["citations"] == [{"file": "src/a.py", "line": 2}]
    assert code.ok("query", "2", "--include-related").out.endswith(
        "Cites:\n  1\n\nCited by:\n  docs/a.md §a\n\nCited in code:\n  src/a.py:2\n"
    )


def test_a_record_an_entry_and_a_file(code):
    code.ok(
        "append-changelog-entry", "--entry-id", "Round 8", "--decision", "Oil", "--impact", "reed"
    )
    view = query(code, "reed", "--include-changelog")
    assert view["section"]["parent_doc"] == STORE and "- src/reed.rs" in view["section"]["body"]
    assert view["related_changelog_entries"][0]["decision_summary"] == "Oil"
    assert query(code, "Round 8")["outbound_refs"][0]["to_target"] == "reed"
    assert query(code, "Round 7")["citations"] == [{"file": "src/reed.rs", "line": 1}]
    view = query(code, "src/reed.rs")
    assert [ref["to_target"] for ref in view["outbound_refs"]] == ["reed", "Round 7"]
    assert [ref["from_section"] for ref in view["inbound_refs"]] == ["reed"]


def test_a_decision(adrs):
    adrs.edit("adr/0001-linen.md", "Accepted", "Superseded by ADR-2").write(
        {"a.md": "[x](adr/0001-linen.md)", "b.md": "ADR-1"}
    )
    view = query(adrs, "ADR 1")
    assert (view["decision"]["decision_status"], view["decision"]["successors"]) == (
        "superseded",
        ["ADR-0002"],
    )
    assert ({ref["from_doc"] for ref in view["inbound_refs"]}, len(view["citations"])) == (
        {"a.md", "b.md"},
        1,
    )


def test_listings_and_a_typo(code):
    assert {"2/2.1", "guide/start", "reed"} < set(code.ok("query", "--list-sections").out.split())
    assert code.ok("list-docs").out.split() == ["LOG.md", "SPEC.md", "docs/guide.md"]
    assert "`reed`" in code.fails(2, "query", "§red")


def test_validate_one_file(docs):
    docs.write({"docs/a.md": "§42", "other.md": "§3 §43"})
    docs.report("validate", "SPEC.md").is_clean()
    docs.report("validate", "a.md", cwd="docs").rejects("orphan-ref docs/a.md")
    docs.report("validate", "other.md").rejects("orphan-ref other.md")
    assert "not a file" in docs.fails(2, "validate", "gone.md")
