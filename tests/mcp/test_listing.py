"""Which tools the server lists where."""

import asyncio
import json
import re

import pytest
from mcp import Client

from harness import CONFIG, STORE, TOML, store
from mnemo.mcp.server import build_server

pytestmark = pytest.mark.usefixtures("home")

EVERYWHERE = {
    *("check", "validate_workspace", "style_check", "explain", "query", "graph"),
    *("fix", "move", "rename_section", "renumber_decision", "supersede"),
}
# One tool from each set that is listed only where it is of use.
STORES, SECTIONS, VAULTS, MENTIONS = "add_section", "query_section", "vault_status", "affected"


def listed(server):
    return {tool.name for tool in asyncio.run(server.list_tools())}


def test_the_list_follows_the_workspace(repo):
    server = build_server(str(repo.root))
    assert listed(server) == EVERYWHERE
    for config, expected in (
        ("", set()),
        ("[vault", set()),
        ("[atomic]\n", {STORES, SECTIONS}),
        (CONFIG, {STORES, SECTIONS}),
        ('[workspace]\ndefault_doc = "SPEC.md"\n', {SECTIONS}),
        ("[mentions]\n", {MENTIONS}),
        ("[vault]\n[mentions]\n", {VAULTS, MENTIONS}),
    ):
        repo.write({TOML: config})
        assert listed(server) & {STORES, SECTIONS, VAULTS, MENTIONS} == expected, config
    repo.write({STORE: store()})
    assert listed(server) == listed(build_server(str(repo.root), all_tools=True))
    assert not (repo.root / ".git/mnemo").exists()


def test_a_vault_that_is_named_from_outside(repo, home, monkeypatch):
    server = build_server(str(repo.root))
    repo.write({"memory-mason.json": json.dumps({"vaultPath": str(home.root)})})
    assert VAULTS in listed(server)
    repo.write({"memory-mason.json": None})
    assert VAULTS not in listed(server)
    monkeypatch.setenv("OBSIDIAN_VAULT_PATH", str(home.root))
    assert VAULTS in listed(server)


def test_an_unlisted_tool_can_be_called(repo):
    async def call():
        async with Client(build_server(str(repo.root))) as client:
            assert STORES not in [tool.name for tool in (await client.list_tools()).tools]
            return await client.call_tool(STORES, {"section_id": "warp", "title": "Warp"})

    repo.commit({TOML: ""})
    assert not asyncio.run(call()).is_error
    assert "warp" in json.loads(repo.read(STORE))["sections"]


def test_a_text_that_names_an_optional_tool_says_that_it_may_not_be_listed(repo):
    server = build_server(str(repo.root), all_tools=True)
    optional = listed(server) - EVERYWHERE
    assert optional.isdisjoint(re.findall(r"\w+", server.instructions))
    for resource in asyncio.run(server.list_resources()):
        (page,) = asyncio.run(server.read_resource(resource.uri))
        if not optional.isdisjoint(re.findall(r"\w+", page.content)):
            assert "are listed" in page.content, resource.name
