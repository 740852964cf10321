"""What the protocol asks of any server: exit statuses, lines, columns and capabilities."""

import json
import subprocess

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.workspace import PositionCodec

from editor import editing, end_of, with_edits
from harness import MNEMO, TOML
from mnemo.lsp.places import PositionConverter
from mnemo.lsp.session import Session
from mnemo.lsp.texts import with_changes

# `str.splitlines` ends a line at each of these.
NO_LINE_ENDS = "\f\v\x1c\x1d\x1e\x85\u2028\u2029"


def ranged(start, end, text):
    span = types.Range(types.Position(*start), types.Position(*end))
    return types.TextDocumentContentChangePartial(span, text)


def framed(message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


@pytest.mark.parametrize(("last", "status"), [([{"id": 2, "method": "shutdown"}], 0), ([], 1)])
def test_the_exit_status(docs, last, status):
    first = {"id": 1, "method": "initialize", "params": {"processId": None, "capabilities": {}}}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*MNEMO, "lsp"], cwd=docs.root, **pipes) as server:
        # The input stays open, so that it is the message which ends the server.
        server.stdin.write(b"".join(map(framed, [first, *last, {"method": "exit"}])))
        server.stdin.flush()
        assert (server.wait(60), server.stderr.read()) == (status, b"")
        assert b'"change":1' in server.stdout.read().replace(b" ", b"")


@pytest.mark.parametrize(
    ("text", "changes", "expected"),
    [
        (f"a{NO_LINE_ENDS}b\ncd", [ranged((1, 0), (1, 1), "X")], f"a{NO_LINE_ENDS}b\nXd"),
        ("a\rb\r\nc\nd", [ranged((1, 1), (3, 0), "X")], "a\rbXd"),
        ("🧵é!", [ranged((0, 2), (0, 3), "X")], "🧵X!"),
        ("ab\r\nc", [ranged((0, 1), (0, 99), "X")], "aX\r\nc"),
        ("ab", [ranged((0, 1), (7, 0), "X")], "aX"),
        ("", [ranged((0, 0), (0, 0), "a\n"), ranged((1, 0), (1, 0), "b")], "a\nb"),
        (
            "a",
            [types.TextDocumentContentChangeWholeDocument("bc"), ranged((0, 0), (0, 1), "")],
            "c",
        ),
    ],
)
def test_ranged_changes(text, changes, expected):
    assert with_changes(text, changes, PositionCodec()) == expected


@pytest.mark.asyncio
async def test_a_ranged_change_is_checked_and_stamped_with_its_version(repo):
    path = "my notes.md"
    repo.commit({TOML: "", path: "One\u2028two\f.\n\n🧵 [it](b.md)\n", "b.md": ""})
    async with editing(repo) as editor:
        await editor.type(path)
        document = types.VersionedTextDocumentIdentifier(9, editor.uri(path))
        change = types.DidChangeTextDocumentParams(document, [ranged((2, 8), (2, 9), "gone")])
        editor.client.text_document_did_change(change)
        sent = await editor.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        (found,) = sent.diagnostics
        assert (sent.version, found.range.start) == (9, types.Position(2, 3))
        assert "`gone.md` does not exist" in found.message


@pytest.mark.asyncio
@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
async def test_positions_go_in_and_out_alike(repo, mark, line_end):
    noise = "🧵\f\x85\u2028\u2029é"
    citer = f"{mark}{noise} [a](b.md#wet-clay){line_end * 2}{noise} [b](b.md#wet-clay) [c](c.md)"
    cited = f"{noise}{line_end * 2}# Wet clay{line_end}"
    repo.commit({TOML: "", "a.md": citer, "b.md": cited})
    async with editing(repo) as editor:
        await editor.type("a.md")
        (found,) = editor.client.diagnostics[editor.uri("a.md")]
        assert found.range == types.Range(end_of(citer.removesuffix("[c](c.md)")), end_of(citer))
        for words in ("[a](b.md#wet-clay)", "[b"):
            params = types.DefinitionParams(**editor.at("a.md", words))
            (place,) = await editor.client.text_document_definition_async(params)
            assert place.range.start == types.Position(2, 0)
        assert await editor.rename("b.md", "# We", "Dry clay") == {
            "a.md": citer.replace("wet", "dry"),
            "b.md": cited.replace("Wet", "Dry"),
        }


@pytest.mark.parametrize(
    ("old", "new"),
    [("a\r\nb\r\n", "a\r\nx\r\ny\r\nb\r\n"), ("a\fb\nc", "a\fb\nd\ne"), ("a\n", "a")],
)
def test_edits_of_whole_lines_keep_the_line_ends_and_stay_in_the_text(repo, old, new):
    session = Session(str(repo.commit({"a.md": old}).root))
    with session.gate:
        draft = session.draft()
        draft.write("a.md", new.encode())
        edits = PositionConverter(session, PositionCodec(), {}).edits(draft)
    assert with_edits(old, edits["a.md"]) == new


@pytest.mark.asyncio
@pytest.mark.parametrize(
    "able",
    [
        {"resource_operations": [types.ResourceOperationKind.Rename]},
        {"document_changes": True},
        {"document_changes": True, "resource_operations": [types.ResourceOperationKind.Create]},
    ],
)
async def test_no_file_is_renamed_for_an_editor_that_cannot(adrs, able):
    adrs.commit({"a.md": "# A\n\n[b](b.md) [a](#a)\n", "b.md": ""})
    async with editing(
        adrs, workspace_edit=types.WorkspaceEditClientCapabilities(**able)
    ) as editor:
        for path, words, name in (("a.md", "[b", "c"), ("src/yarn.py", "ADR-", "9")):
            with pytest.raises(JsonRpcException, match=r"would rename a file.*`mnemo mv`"):
                await editor.rename(path, words, name)
        assert await editor.rename("a.md", "[a", "Z") == {"a.md": "# Z\n\n[b](b.md) [a](#z)\n"}
