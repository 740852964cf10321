"""The language server, driven by pytest-lsp's client and by Neovim."""

import json
import shutil

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from editor import editing
from harness import CODE, CONFIG, GUIDE, LOG, MNEMO, SELVEDGE, SPEC, TOML

pytestmark = pytest.mark.asyncio
HINT, ERROR = types.DiagnosticSeverity.Hint, types.DiagnosticSeverity.Error


@pytest.fixture
def loom(docs):
    return docs.commit(
        {
            TOML: CONFIG + CODE + '[decisions]\npaths = ["adr"]\n[mentions]\n',
            "docs/guide.md": GUIDE
            + "\nSee [the weft](../SPEC.md#2-weft), [all](../SPEC.md) and `src/a.py`.\n",
            "adr/0001-linen.md": "# Use *linen*\n\nStatus: Superseded by ADR-0002\n",
            "adr/0002-wool.md": "# Use wool\n\nStatus: Accepted\n",
            "src/a.py": "# §2.1, ADR-0002 in place of ADR-0001, and Round 2.\n",
        }
    )


@pytest.mark.slow
@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 8), ("utf-16", 5), ("utf-32", 4)])
async def test_positions_follow_the_encoding(docs, encoding, column):
    async with editing(docs, encoding) as editor:
        await editor.type("docs/guide.md", "🧵 é §42 §3\r\n")
        (found,) = editor.client.diagnostics[editor.uri("docs/guide.md")]
        assert found.range.start == types.Position(0, column)
        at = types.Position(0, found.range.end.character + 1)
        params = types.DefinitionParams(
            types.TextDocumentIdentifier(editor.uri("docs/guide.md")), at
        )
        assert editor.lines(await editor.client.text_document_definition_async(params)) == [
            "SPEC.md:15"
        ]


async def test_an_edit_is_blamed_in_other_files_and_old_faults_are_hints(docs):
    async with editing(docs.commit({"SPEC.md": SPEC + "\n§41\n"})) as editor:
        await editor.type("SPEC.md")
        assert editor.found("SPEC.md") == [("orphan-ref", HINT)]
        await editor.type("SPEC.md", SPEC.replace("## 3. Finishing\n", ""))
        assert (editor.found("SPEC.md"), editor.found("docs/guide.md")) == (
            [],
            [("orphan-ref", ERROR)],
        )
        closed = types.DidCloseTextDocumentParams(
            types.TextDocumentIdentifier(editor.uri("SPEC.md"))
        )
        editor.client.text_document_did_close(closed)
        await editor.until(lambda: not editor.found("docs/guide.md"))


async def test_frozen_text_as_it_is_typed_and_after_a_commit(docs):
    async with editing(docs.edit("LOG.md", SELVEDGE, "")) as editor:
        for path, text, is_lost in [
            ("SPEC.md", None, True),
            ("LOG.md", None, True),
            ("LOG.md", LOG, False),
            ("LOG.md", LOG.replace("Wool", "Silk"), True),
            ("SPEC.md", SPEC + "\n", True),
        ]:
            await editor.type(path, text)
            assert editor.found("LOG.md") == [("frozen-ledger", ERROR)] * is_lost
        docs.commit({"LOG.md": editor.text("LOG.md")})
        await editor.type("SPEC.md")
        assert editor.found("LOG.md") == []


async def test_a_file_that_changes_on_disk(docs):
    async with editing(docs) as editor:
        await editor.type("docs/guide.md")
        event = types.FileEvent(editor.uri("SPEC.md"), types.FileChangeType.Changed)
        for text, count in (("# Loom\n", 1), (SPEC, 0)):
            docs.write({"SPEC.md": text})
            editor.client.workspace_did_change_watched_files(
                types.DidChangeWatchedFilesParams([event])
            )
            await editor.until(lambda count=count: len(editor.found("docs/guide.md")) == count)


async def test_a_configuration_that_is_being_typed(docs):
    async with editing(docs) as editor:
        await editor.type(TOML, CONFIG + "[rul")
        await editor.type("docs/guide.md", "§42\n")
        assert (editor.found(TOML), editor.found("docs/guide.md")) == (
            [(None, ERROR)],
            [("orphan-ref", ERROR)],
        )
        await editor.type(TOML, CONFIG + '[rules]\norphan-ref = "off"\n')
        assert (editor.found(TOML)[0][0], editor.found("docs/guide.md")) == ("policy-weakened", [])


async def test_definitions_references_and_hover(loom):
    async with editing(loom) as editor:
        client = editor.client
        for path, words, place in [
            ("src/a.py", "§2", "SPEC.md:11"),
            ("src/a.py", "ADR-0", "adr/0002-wool.md:1"),
            ("src/a.py", "Round", "LOG.md:8"),
            ("docs/guide.md", "[the w", "SPEC.md:7"),
            ("docs/guide.md", "`src/", "src/a.py:1"),
        ]:
            found = await client.text_document_definition_async(
                types.DefinitionParams(**editor.at(path, words))
            )
            assert editor.lines(found) == [place]
        for path, words, places in [
            ("SPEC.md", "2.1 Sh", ["src/a.py:1"]),
            ("SPEC.md", "2. We", ["docs/guide.md:7"]),
            ("adr/0002-wool.md", "# Use", ["adr/0001-linen.md:3", "src/a.py:1"]),
            ("LOG.md", "Round 2", ["src/a.py:1"]),
            ("docs/guide.md", "§", ["docs/guide.md:5"]),
        ]:
            params = types.ReferenceParams(types.ReferenceContext(False), **editor.at(path, words))
            assert editor.lines(await client.text_document_references_async(params)) == places
        shown = await client.text_document_hover_async(
            types.HoverParams(**editor.at("src/a.py", "of ADR"))
        )
        assert "**Use linen**\n\nStatus: superseded by ADR-0002" in shown.contents.value


async def test_completion(loom):
    async with editing(loom) as editor:
        assert {"1", "2.1"} <= set(await editor.labels("docs/new.md", "See §"))
        assert await editor.labels("src/a.py", "# ADR-") == ["ADR-0001", "ADR-0002"]
        assert await editor.labels("docs/new.md", "[x](guide.md#") == ["guide", "start"]
        assert await editor.labels("docs/new.md", "A plain well-") == []


async def test_wikilinks(repo):
    repo.commit(
        {TOML: "[vault]\n", "Warp.md": "# Warp\n\n## Winding\n", "Home.md": "[[Warp#Winding]]\n"}
    )
    async with editing(repo) as editor:
        assert await editor.rename("Home.md", "[[Wa", "Beaming") == {
            "Warp.md": "# Warp\n\n## Beaming\n",
            "Home.md": "[[Warp#Beaming]]\n",
        }
        assert await editor.labels("Home.md", "[[") == ["Home", "Warp"]
        assert await editor.labels("Home.md", "[[Warp#") == ["Warp", "Winding"]


async def test_renames(loom):
    async with editing(loom) as editor:
        await editor.type("docs/guide.md", "Unsaved.\n\n" + loom.read("docs/guide.md"))
        guide, client = editor.text("docs/guide.md"), editor.client
        prepared = await client.text_document_prepare_rename_async(
            types.PrepareRenameParams(**editor.at("SPEC.md", "2. We"))
        )
        assert prepared.placeholder == "2. Weft"
        assert await editor.rename("SPEC.md", "2. We", "2. Woof") == {
            "SPEC.md": SPEC.replace("Weft", "Woof"),
            "docs/guide.md": guide.replace("#2-weft", "#2-woof"),
        }
        assert await editor.rename("docs/guide.md", "§", "7") == {
            "SPEC.md": SPEC.replace("## 3", "## 7"),
            "docs/guide.md": guide.replace("§3", "§7"),
        }
        assert await editor.rename("docs/guide.md", "`src/", "b") == {
            "docs/guide.md": guide.replace("a.py", "b.py"),
            "moved": "b.py",
        }
        assert (await editor.rename("src/a.py", "ADR-", "9"))["moved"] == "0009-wool.md"
        with pytest.raises(JsonRpcException, match=r"would break|another section"):
            await editor.rename("docs/guide.md", "§", "1")
        move = types.FileRename(editor.uri("docs/guide.md"), editor.uri("docs/deep/guide.md"))
        edit = await client.workspace_will_rename_files_async(types.RenameFilesParams([move]))
        assert editor.edited(edit) == {"docs/guide.md": guide.replace("../", "../../")}


async def test_quick_fixes(loom):
    async with editing(loom) as editor:
        await editor.type("SPEC.md", SPEC.replace("2. Weft", "2. Woof"))
        (found,) = editor.client.diagnostics[editor.uri("docs/guide.md")]
        document = types.TextDocumentIdentifier(editor.uri("docs/guide.md"))
        params = types.CodeActionParams(document, found.range, types.CodeActionContext([found]))
        actions = await editor.client.text_document_code_action_async(params)
        repaired = {"docs/guide.md": loom.read("docs/guide.md").replace("#2-weft", "#2-woof")}
        assert [editor.edited(each.edit) for each in actions] == [repaired, repaired]


NEOVIM = """
vim.lsp.config("mnemo", { cmd = %s, filetypes = { "markdown" }, root_markers = { "mnemosyne.toml", ".git" } })
vim.lsp.enable("mnemo")
vim.cmd("filetype on | edit docs/guide.md")
vim.api.nvim_buf_set_lines(0, -1, -1, false, { "", "🧵 §42" })
vim.wait(30000, function() return #vim.diagnostic.get(0) > 0 end)
local found = vim.diagnostic.get(0)[1]
vim.api.nvim_win_set_cursor(0, { 5, 12 })
vim.lsp.buf.rename("7")
vim.wait(30000, function() return vim.fn.getline(5):find("7") ~= nil end)
vim.cmd("silent wall")
io.write(vim.json.encode({ found.code, found.lnum, found.col }))
"""


@pytest.mark.skipif(not shutil.which("nvim"), reason="needs Neovim 0.11 or later")
async def test_in_neovim(docs, tmp_path):
    (tmp_path / "drive.lua").write_text(
        NEOVIM % ("{" + json.dumps([*MNEMO, "lsp"])[1:-1] + "}"), "utf-8"
    )
    result = docs.process("nvim", "--clean", "--headless", "-l", tmp_path / "drive.lua", timeout=90)
    assert json.loads(result.out) == ["orphan-ref", 6, 5], result.err
    assert "§7" in docs.read("docs/guide.md") and "## 7. Finishing" in docs.read("SPEC.md")


async def test_a_branch_that_moves_with_no_reflog_is_noticed(docs):
    docs.edit("LOG.md", SELVEDGE, "").commit().git("config", "core.logAllRefUpdates", "false")
    docs.write({".git/logs/HEAD": None})
    async with editing(docs) as editor:
        await editor.type("LOG.md")
        assert editor.found("LOG.md") == []
        docs.git("update-ref", "refs/heads/main", "HEAD~")
        await editor.type("LOG.md")
        assert editor.found("LOG.md") == [("frozen-ledger", ERROR)]
        docs.commit()
