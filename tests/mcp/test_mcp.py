"""The MCP server, driven over stdio by the official client."""

import asyncio
import json
import os
import re

import pytest
from mcp import Client, StdioServerParameters, types

from harness import MNEMO, SELVEDGE, STORE, Repo
from mnemo.core.model import catalog
from vaults import CHUNK, DAY, canonical, config, entity, manifest, proposal

ON_A = {"section_id": "§a"}
CALLS = {
    "add_section": {**ON_A, "title": "A"},
    "set_section_title": {**ON_A, "title": "B"},
    "set_section_intent": {**ON_A, "text": "Intent"},
    "set_section_rationale": {**ON_A, "bullets": ["Why"]},
    "set_section_inputs": {**ON_A, "bullets": ["In"]},
    "set_section_outputs": {**ON_A, "bullets": ["Out"]},
    "set_section_alternatives": {**ON_A, "bullets": ["b -- worse"]},
    "add_section_caveat": {**ON_A, "bullet": "Care"},
    "set_section_impact_scope": {**ON_A, "refs": ["§1"]},
    "add_section_example": {**ON_A, "language": "py", "code": "pass"},
    "add_section_implementation": {**ON_A, "file": "src/a.py"},
    "append_changelog_entry_v2": {
        "entry_id": "Round 8",
        "decision_summary": "D",
        "changes_bullets": [],
        "verification_bullets": ["V"],
        "impact_refs": ["a"],
    },
    "append_changelog_entry": {"entry_id": "Round 9", "decision_summary": "Ask Hollis"},
    "list_changelog": {"limit": 1},
    "query_changelog_entry": {"entry_id": "Round 9"},
    "query_term": {"pattern": "hollis", "case_insensitive": True, "fields": ["decision_summary"]},
    "redact_term": {"pattern": "Hollis", "replacement": "them", "reason": "Private"},
    "set_changelog_publishable_decision_summary": {"entry_id": "Round 9", "value": "Ask"},
    **{
        f"set_changelog_publishable_{field}": {"entry_id": "Round 9", "bullets": ["reed"]}
        for field in ("changes", "verification", "impact_refs", "carry_forward")
    },
    "emit_publishable_override_ledger_draft": {"entry_id": "Round 9", "reason": "Shorter"},
    "add_inventory_entry": {"inventory_id": "T_1", "status": "active", "section_ref": "a"},
    "set_inventory_status": {"inventory_id": "T_1", "status": "reserved"},
    "set_inventory_section_ref": {"inventory_id": "T_1", "clear": True},
    "list_inventory": {},
    "query_inventory": {"inventory_id": "T_1"},
    "remove_inventory_entry": {"inventory_id": "T_1", "reason": "Gone"},
    "set_section_parent_doc": {"section_id": "reed", "text": "spec"},
    "set_section_parent_section": {"section_id": "reed", "parent_section": "a"},
    "add_section_binding": {**ON_A, "file": "src/b.py", "kind": "implements"},
    "remove_section_binding": {**ON_A, "file": "src/b.py", "reason": "Gone"},
    "set_section_decision_status": {
        "section_id": "reed",
        "status": "superseded",
        "superseding": "a",
    },
    "rename_section": {"old": "a", "new": "b"},
    "generate_docs": {},
    "verify_generated": {},
    "list_sections": {},
    "query_section": {"section_id": "b", "include_related": True, "include_changelog": True},
    "style_check": {"doc": "SPEC.md", "severity": "t3"},
    "explain": {"rule": "frozen-ledger"},
    "graph": {"diff": "HEAD"},
    "query": {"name": "src/reed.rs"},
    "fix": {},
    "check": {},
    "validate_workspace": {},
}
VAULT_TOOLS = [
    f"vault_{name}"
    for name in ("status", "read", "patch", "refresh", "log", "compile", "sync", "gc", "transcript")
]
VAULT_TOOLS += ["vault_read_receipt", "vault_receipt_close", "vault_patch_new", "vault_eval"]
READ_ONLY = {
    "list_changelog",
    "query_changelog_entry",
    "query_term",
    "list_inventory",
    "query_inventory",
    "emit_publishable_override_ledger_draft",
    "verify_generated",
    "list_sections",
    "query_section",
    "query",
    "style_check",
    "explain",
    "graph",
    "vault_status",
    "vault_read",
    "vault_eval",
    "vault_transcript",
    "check",
    "validate_workspace",
}


def converse(folder, conversation, **options):
    async def run():
        arguments = [*MNEMO[1:], "mcp", "--workspace", str(folder)]
        async with Client(
            StdioServerParameters(command=MNEMO[0], args=arguments, env=dict(os.environ)), **options
        ) as client:
            return await conversation(client)

    return asyncio.run(run())


@pytest.mark.slow
def test_every_tool_and_resource(code):
    async def conversation(client):
        tools = (await client.list_tools()).tools
        results = {
            name: await client.call_tool(name, arguments) for name, arguments in CALLS.items()
        }
        resources = (await client.list_resources()).resources
        return (
            tools,
            results,
            {str(r.uri): (await client.read_resource(r.uri)).contents[0].text for r in resources},
        )

    tools, results, pages = converse(code.root, conversation)
    assert {tool.name for tool in tools} == {
        *CALLS,
        "move",
        "renumber_decision",
        "supersede",
        "remove_section_implementation",
        "set_section_binding_kind",
        "set_section_coverage_expectation",
    } and all(tool.description for tool in tools)
    assert {tool.name for tool in tools if tool.annotations.read_only_hint} == READ_ONLY - {
        *VAULT_TOOLS
    }
    schema = next(tool.input_schema for tool in tools if tool.name == "set_section_inputs")
    assert (schema["required"], schema["properties"]["bullets"]["type"]) == (
        ["section_id", "bullets"],
        "array",
    )
    assert {name: result.content for name, result in results.items() if result.is_error} == {}
    data = {name: result.structured_content for name, result in results.items()}
    assert data["set_section_decision_status"]["citations"] == [{"file": "src/reed.rs", "line": 1}]
    assert (
        "Intent" in data["query_section"]["section"]["body"]
        and len(json.loads(code.read(STORE))["sections"]["b"]) == 11
    )
    assert (data["check"]["passed"], data["validate_workspace"]["passed"]) == (None, False)
    names = "overview atomic-store frozen-ledger tier-rules anti-patterns schema-guide workflow"
    assert set(pages) == {f"mnemosyne://concepts/{name}" for name in names.split()}
    assert all(text.startswith("# ") for text in pages.values())


def test_refusals_are_tool_errors_and_nothing_outside_is_reached(repo, docs):
    docs.write({"sub/mnemosyne.toml": '[workspace]\ndocs = ["**/*.md"]\n', "sub/a.md": "## 1. A\n"})
    os.symlink("../SPEC.md", docs.root / "sub/link.md")
    outside = ["../SPEC.md", str(docs.root / "SPEC.md"), "link.md"]
    calls = [
        ("set_section_impact_scope", {"section_id": "1", "refs": ["gone"]}),
        ("set_section_inputs", {"section_id": "1", "bullets": 7}),
    ]
    for path in outside:
        calls += [
            ("add_section", {"doc": path, "title": "X"}),
            ("style_check", {"doc": path}),
            ("query_section", {"section_id": path}),
        ]
        calls += [("rename_section", {"old": "1", "new": "9", "doc": path})]

    async def conversation(client):
        return [await client.call_tool(*call) for call in calls]

    before = docs.files()
    results = converse(docs.root / "sub", conversation)
    assert all(result.is_error for result in results) and docs.files() == before
    assert "orphan-ref" in results[0].content[0].text


def test_a_closeout_cycle(repo):
    repo.commit(
        config("closeout") | {"Kiln.md": canonical("Kiln", "\n## Notes\n\nIt burns gas.\n")}
    )

    async def conversation(client):
        async def call(name, **arguments):
            result = await client.call_tool(f"vault_{name}", arguments)
            assert not result.is_error, result.content
            return result.structured_content

        cases = [{"query": "damper", "expect": ["Kiln"]}]
        assert (await call("eval", cases=cases))["passed"] is False
        read = await call("read_receipt", query="gas", apply=True)
        assert read["hits"][0]["path"] == "Kiln.md"
        new = await call("patch_new", target="Kiln", section="Notes", text="A damper.", apply=True)
        assert (await call("status"))["pending_count"] == 2
        assert "valid" in (await call("patch", file=new["proposal"]))["message"]
        await call("patch", file=new["proposal"], apply=True)
        refused = await client.call_tool("vault_receipt_close", {"file": read["receipt"]})
        assert refused.is_error and "`no_durable_memory`" in refused.content[0].text
        await call("receipt_close", file=read["receipt"], with_note="Kiln", apply=True)
        assert (await call("status"))["pending_count"] == 0
        assert (await call("eval", cases=cases))["passed"] is True

    converse(repo.root, conversation)
    repo.git("add", "-A")
    repo.check().passes().warns()


def test_every_vault_tool(repo):
    note = canonical("Kiln", "\n## Notes\n")
    files = {
        CHUNK: "Gas.",
        "Kiln.md": note,
        "P.md": proposal("Kiln.md", note, "Damper."),
        "R.md": "---\ntype: read-receipt\nno_durable_memory: Only looked\n---\n",
        "memory/MEMORY.md": "",
        "memory/m.md": "x",
        "t.jsonl": '{"type": "user", "message": {"content": "Fire it"}}\n',
    }
    repo.commit(config("memory-mason") | files)
    extraction = {"concepts": [{"title": "Gas", "summary": "It heats."}]}
    calls = {
        "vault_status": {},
        "vault_compile": {"day": DAY, "extraction": extraction, "apply": True},
        "vault_read": {"query": "gas"},
        "vault_refresh": {},
        "vault_log": {"operation": "lint", "text": "Clean"},
        "vault_transcript": {"file": "t.jsonl"},
        "vault_patch": {"file": "P.md", "apply": True},
        "vault_patch_new": {"target": "Kiln", "section": "Notes", "text": "Flue."},
        "vault_read_receipt": {"query": "gas"},
        "vault_receipt_close": {"file": "R.md", "with_note": "Kiln"},
        "vault_eval": {"cases": [{"query": "gas", "expect": ["gas"]}]},
        "vault_gc": {"action": "archive", "names": ["m"], "apply": True},
    }
    outside = [
        ("vault_gc", {"action": "report", "memory_dir": ".."}),
        ("vault_patch", {"file": "../P.md"}),
        ("vault_transcript", {"file": "../t.jsonl"}),
        ("graph", {"topic": ".."}),
    ]
    (repo.root.parent / "MEMORY.md").touch()
    (repo.root.parent / "t.jsonl").write_text(files["t.jsonl"])

    async def conversation(client):
        schemas = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
        results = {
            name: await client.call_tool(name, arguments) for name, arguments in calls.items()
        }
        repo.commit(config("vault-sync"))
        arguments = {"manifest": manifest(entity("Buy clay", confidence=0.5)), "apply": True}
        arguments |= {"accept": ["Buy clay"], "commit": True}
        results["vault_sync"] = await client.call_tool("vault_sync", arguments)
        return schemas, results, [await client.call_tool(*call) for call in outside]

    schemas, results, refused = converse(repo.root, conversation)
    assert {name: result.content for name, result in results.items() if result.is_error} == {}
    data = {name: result.structured_content for name, result in results.items()}
    assert set(data) == set(VAULT_TOOLS) and all(result.is_error for result in refused)
    assert (data["vault_status"]["pending_count"], data["vault_read"]["hits"][0]["path"]) == (
        2,
        "concepts/gas.md",
    )
    assert (
        data["vault_sync"]["commit"] == repo.git("rev-parse", "HEAD")
        and "memory/archive/m.md" in repo.files()
    )
    assert "confidence" in schemas["vault_sync"]["$defs"]["Entity"]["required"]
    assert json.loads(repo.ok("vault", "schema", "extraction").out)["required"] == ["concepts"]


def test_an_unknown_argument_is_refused(docs):
    result = converse(docs.root, lambda client: client.call_tool("check", {"bas": "main"}))
    assert result.is_error and "takes no `bas`" in result.content[0].text


def test_a_missing_extra_names_its_install_command(repo, monkeypatch):
    monkeypatch.setattr("mnemo.cli.serving.find_spec", lambda _: None)
    assert "pip install '.[mcp]'" in repo.fails(2, "mcp")


def test_an_agent_checks_and_repairs_its_own_edits(adrs):
    adrs.commit({"README.md": "[a](adr/0001-linen.md) [b](b.md)\n", "b.md": "# B\n"}).move(
        "b.md", "c.md"
    )

    async def conversation(client):
        async def call(name, **arguments):
            return (await client.call_tool(name, arguments)).structured_content

        assert "`worktree`" in (await call("check"))["notices"][0]
        assert not (await call("check", worktree=True))["passed"]
        assert "+[a](adr/0001-linen.md) [b](c.md)" in (await call("fix"))["diff"]
        assert (await call("fix", apply=True))["files"] == ["README.md"]
        assert (await call("move", old="README.md", new="docs/"))["path"] == "docs/README.md"
        assert (await client.call_tool("move", {"old": "adr", "new": "../out"})).is_error
        assert (await call("renumber_decision", path="adr/0002-wool.md", number="5"))[
            "rewritten"
        ] == 1
        assert (await call("supersede", old="1", new="5", annotate=True))["citations"]
        return await call("check", worktree=True)

    assert converse(adrs.root, conversation)["findings"] == []


def test_repairs_tell_an_agent_what_they_tell_a_person(adrs):
    adrs.edit("adr/0001-linen.md", "Accepted", "Accepted, since flax is cheap")
    adrs.write({"notes.md": "[wool](adr/0002-wool.md)\n"})

    async def conversation(client):
        async def call(name, **arguments):
            return (await client.call_tool(name, arguments)).structured_content

        renumbered = await call("renumber_decision", path="adr/0002-wool.md", number="5")
        return renumbered, await call("supersede", old="1", new="5")

    renumbered, superseded = converse(adrs.root, conversation)
    assert renumbered["unstaged"] == ["notes.md"]
    assert "since flax is cheap" in superseded["replaced"][0]


@pytest.mark.slow
def test_long_answers_come_in_pages(docs):
    docs.commit(
        {
            f"docs/{n}.md": f"## {n}. É\n\n[a][b] [x](no-{n}.md){' [y](0.md)' * 4}\n\n{'Wörd. ' * 20_000 * (n == 77)}"
            for n in range(200)
        }
    )

    async def conversation(client):
        async def pages(name, **arguments):
            found = []
            while not found or "more" in found[-1].get("page", ()):
                result = await client.call_tool(name, arguments | {"page": len(found) + 1})
                assert len(result.content[0].text) < 40_000
                found.append(result.structured_content)
            return found, (await client.call_tool(name, arguments | {"page": 0})).structured_content

        found, whole = await pages("validate_workspace")
        assert [f for page in found for f in page["findings"]] == whole["findings"]
        assert {each["severity"] for each in found[0]["findings"]} == {"reject"}
        assert found[0]["rules"] == {"broken-link": 200, "undefined-label": 200}
        (only,), _ = await pages("validate_workspace", path="docs/7.md", rule="undefined-label")
        assert (len(only["findings"]), only["passed"]) == (1, False)
        found, whole = await pages("graph")
        assert [e for page in found for e in page["edges"]] == whole["edges"] and found[1:]
        found, whole = await pages("query_section", section_id="77")
        assert "".join(page["body"] for page in found) == whole["body"] and found[1:]

    converse(docs.root, conversation)


@pytest.mark.slow
@pytest.mark.parametrize("way", ["folder", "roots"])
def test_the_agent_s_worktree_is_judged_and_written(repo, tmp_path, way):
    main = repo.commit(
        {"loom/mnemosyne.toml": "", "loom/a.md": "[b](b.md)\n", "loom/b.md": ""}
    ).files()
    repo.git("worktree", "add", "-qb", "side", tmp_path / "my tree")
    other = Repo(tmp_path / "my tree").write({"loom/c.md": "[x](x.md)\n"})
    given = {"folder": str(other.root)} if way == "folder" else {}
    open_folders = [tmp_path, other.root] if way == "roots" else [repo.root]

    async def roots(_context):
        return types.ListRootsResult(roots=[types.Root(uri=p.as_uri()) for p in open_folders])

    async def conversation(client):
        checked = await client.call_tool("check", {"worktree": True, **given})
        await client.call_tool("move", {"old": ["b.md"], "new": "d.md", **given})
        outside = await client.call_tool("check", {"folder": str(Repo(tmp_path / "x", "-q").root)})
        open_folders[:] = [repo.root, other.root]
        return checked.structured_content, outside, await client.call_tool("check", {})

    checked, outside, both = converse(repo.root / "loom", conversation, list_roots_callback=roots)
    assert (checked["passed"], checked["folder"]) == (False, str(other.root / "loom"))
    assert other.read("loom/a.md") == "[b](d.md)\n" and repo.files() == main
    assert "none of this repository's worktrees" in outside.content[0].text
    assert "several worktrees" in both.content[0].text


@pytest.mark.slow
def test_no_answer_points_the_agent_to_amend(docs):
    docs.edit("LOG.md", SELVEDGE, "").git("add", "-A")
    calls = [("check", {}), ("check", {"worktree": True}), ("validate_workspace", {})]
    calls += [("explain", {"rule": rule}) for rule in catalog.rule_ids()]

    async def conversation(client):
        texts = [str((await client.call_tool(*call)).structured_content) for call in calls]
        for resource in (await client.list_resources()).resources:
            texts.append((await client.read_resource(resource.uri)).contents[0].text)
        return texts

    texts = converse(docs.root, conversation)
    assert all("only the user may amend" in text for text in texts[:3])
    assert [text for text in texts if re.search(r"mnemo(\s|\\n)+amend", text)] == []


@pytest.mark.slow
def test_edits_that_were_not_judged_never_pass(docs):
    async def conversation(client):
        async def passed(**arguments):
            return (await client.call_tool("check", arguments)).structured_content["passed"]

        docs.append("SPEC.md", "\nMore.\n").git("add", "-A")
        verdicts = [await passed()]
        docs.write({"docs/new.md": "§42\n"})
        return [*verdicts, await passed(), await passed(base="HEAD"), await passed(worktree=True)]

    assert converse(docs.root, conversation) == [True, None, None, False]


@pytest.mark.slow
def test_only_the_tools_that_add_are_marked_harmless(code):
    tools = converse(code.root, lambda client: client.list_tools()).tools
    harmless = {tool.name for tool in tools if tool.annotations.destructive_hint is False}
    assert {"add_section", "append_changelog_entry_v2"} <= harmless
    assert harmless.isdisjoint({"move", "fix", "set_section_intent"})


@pytest.mark.slow
@pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="counts the open files in /proc")
@pytest.mark.parametrize("backend", ["plumbing", "pygit2"])
def test_a_hundred_checks_leave_no_file_open(docs, monkeypatch, backend):
    monkeypatch.setenv("MNEMO_GIT_BACKEND", backend)
    docs.append("docs/guide.md", "\n§42\n").git("gc", "-q")

    async def conversation(client):
        counts = []
        for checks in (3, 100):
            for _ in range(checks):
                await client.call_tool("check", {"worktree": True})
            server = docs.process("pgrep", "-f", f"mcp --workspace {docs.root}$").out.strip()
            counts.append(len(os.listdir(f"/proc/{server}/fd")))
        return counts

    at_first, at_last = converse(docs.root, conversation)
    assert at_last == at_first
