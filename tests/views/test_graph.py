"""The graph, its signals and its three formats."""

import json
import re

import pytest

from vaults import CHUNK, concept, config


def graph(repo, *options):
    return json.loads(repo.ok("graph", *options).out)


def edges(data):
    return {(each["from"], each["to"]): each["count"] for each in data}


@pytest.fixture
def notes(repo):
    files = {
        "Home.md": "[[Clay]] [[clay#Wet]] [[Gone]] [[gone]] ![[pot.png]] [[#x]]",
        "pot.png": b"\0",
    }
    return repo.commit(
        config()
        | files
        | {"a/Clay.md": "## Wet\n[[Slip]] [[Home]]", "a/Slip.md": "x", "Alone.md": "x"}
    )


def test_nodes_and_edges(notes):
    data = graph(notes)
    assert edges(data["edges"]) == {
        ("Home.md", "a/Clay.md"): 2,
        ("Home.md", "Gone"): 2,
        ("Home.md", "pot.png"): 1,
        ("a/Clay.md", "a/Slip.md"): 1,
        ("a/Clay.md", "Home.md"): 1,
    }
    assert [each["id"] for each in data["nodes"] if not each["exists"]] == ["Gone"]
    assert (data["orphans"], data["unresolvedLinks"], data["next_action"]) == (
        ["Alone.md"],
        2,
        None,
    )


def test_docs_decisions_and_citing_code(adrs):
    adrs.write(
        {"src/plain.py": "x = 1\n", "README.md": "See ADR 2 and [one](adr/0001-linen.md).\n"}
    )
    data = graph(adrs)
    assert {each["id"]: each["kind"] for each in data["nodes"]} == {
        "README.md": "doc",
        "adr/0001-linen.md": "decision",
        "adr/0002-wool.md": "decision",
        "src/yarn.py": "code",
    }
    assert len(data["edges"]) == 4


def test_topic(notes):
    data = graph(notes, "--topic", "a/")
    assert (list(edges(data["edges"])), data["orphans"]) == ([("a/Clay.md", "a/Slip.md")], [])
    for folder in ("nowhere", "..", "Home.md"):
        assert "not a folder" in notes.fails(2, "graph", "--topic", folder)


def test_diff(notes):
    notes.write({"a/Slip.md": None, "New.md": "[[Alone]]"})
    diff = graph(notes, "--diff", "HEAD")["diff"]
    assert [[each["id"] for each in diff[key]] for key in ("added_nodes", "removed_nodes")] == [
        ["New.md", "Slip"],
        ["a/Slip.md"],
    ]
    assert list(edges(diff["removed_edges"])) == [("a/Clay.md", "a/Slip.md")]
    assert "Home.md" not in notes.ok("graph", "--diff", "HEAD", "--format", "mermaid").out
    assert "unknown revision" in notes.fails(2, "graph", "--diff", "nope")


def test_staleness_goes_by_git_dates_so_a_clone_agrees(repo, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("GIT_AUTHOR_DATE", "2020-01-02T12:00:00Z")
        repo.commit(config() | {f"Old {n}.md": "x" for n in range(5)})
    data = graph(repo.commit({"Old 0.md": "[[Old 1]]"}))
    assert data["signals"]["stale_notes"] == [
        {"path": f"Old {n}.md", "last_changed": "2020-01-02"} for n in (2, 3, 4)
    ]
    assert data["next_action"] == "challenge" and graph(repo.clone(tmp_path / "clone")) == data
    assert "shallow" in graph(repo.clone(tmp_path / "shallow", "--depth=1"))["notices"][0]


@pytest.mark.parametrize(
    ("other", "kinds"),
    [
        ("The kiln doesn't use gas.", ["negation"]),
        ("Our plan. The kiln never uses gas!", ["negation"]),
        ("## Facts\n\n- The kiln does not use gas.", ["negation"]),
        ("> [!contradiction] Which fuel?", ["callout"]),
        ("The kiln uses gas, not wood.", []),
        ("The kiln does not use wood.", []),
        ("If the kiln does not use gas, stop.", []),
        ("The kiln uses gas No. 7.", []),
        ("Myths:\n\n- The kiln does not use gas.", []),
        ("## Never say\n\n- The kiln does not use gas.", []),
        ("---\nstatus: superseded\n---\nThe kiln does not use gas.", []),
    ],
)
def test_contradictions_are_listed_but_only_a_callout_calls_for_action(repo, other, kinds):
    data = graph(repo.commit(config() | {"A.md": "The kiln uses gas.", "B.md": other}))
    assert [signal["kind"] for signal in data["signals"]["contradictions"]] == kinds
    assert data["next_action"] == ("reconcile" if "callout" in kinds else None)


def test_thin_folders_and_orphans(repo):
    data = graph(
        repo.commit(config() | {f"big/{n}.md": "x" for n in range(8)} | {"thin/a.md": "x"})
    )
    assert (data["signals"]["thin_folders"], data["next_action"]) == (
        [{"folder": "thin", "notes": 1, "typical": 8}],
        None,
    )
    assert graph(repo.write({"big/8.md": "x"}))["next_action"] == "prune"


def test_dated_docs_and_agents_instructions_need_no_link(repo):
    docs = ("docs/a.md", "docs/plan-2026-05-04.md", "src/AGENTS.md")
    assert graph(repo.commit(dict.fromkeys(docs, "x")))["orphans"] == ["docs/a.md"]


def test_memory_mason_s_backlog(repo):
    assert graph(repo.commit(config("memory-mason") | {CHUNK: "x"}))["next_action"] == "compile"
    repo.write(
        {
            f"concepts/c{n}.md": concept(f"C{n}", sources=[f"_raw/2026-05-0{n}/001.md"])
            for n in (1, 2, 3)
        }
    )
    assert (graph(repo)["next_action"], graph(repo)["signals"]["synthesis_tags"]) == (
        "emerge",
        ["kiln"],
    )


def test_names_stay_text(notes):
    notes.write({'x"]; evil -> y\n<b>&`\x1b\\.md': '[[end" --> z %%]]'})
    quoted = r'"(?:[^"\\\n\x1b]|\\.)*"'
    for line in notes.ok("graph", "--format", "dot").out.splitlines()[2:-1]:
        assert re.fullmatch(rf"  n\d+( -> n\d+)?( \[\w+={quoted}(, \w+={quoted})*\])?;", line)
    for line in notes.ok("graph", "--format", "mermaid").out.splitlines()[1:]:
        assert re.fullmatch(
            r'  (n\d+\["([\w ./,-]|#\d+;)*"\](:::\w+)?|n\d+ -->(\|\d+\|)? n\d+|classDef .*)', line
        )
