"""An editor for the language server's tests, on pytest-lsp's client."""

import asyncio
import re
from contextlib import asynccontextmanager

from lsprotocol import types
from pygls.uris import to_fs_path
from pytest_lsp import client_capabilities, make_test_lsp_client

from harness import MNEMO

LINE_BREAK = r"\r\n|\r|\n"


def end_of(text):
    """The position after `text`, in UTF-16 units."""
    *above, line = re.split(LINE_BREAK, text)
    return types.Position(len(above), len(line.encode("utf-16-le")) // 2)


def with_edits(text, edits):
    """Makes the edits, whose positions must all be in the text."""
    for edit in reversed(edits):
        prefixes = [end_of(text[:index]) for index in range(len(text) + 1)]
        # The place between CR and LF has the position of the next line's start, so the last counts.
        indexes = {(each.line, each.character): index for index, each in enumerate(prefixes)}
        start, end = (
            indexes[each.line, each.character] for each in (edit.range.start, edit.range.end)
        )
        text = text[:start] + edit.new_text + text[end:]
    return text


class Editor:
    def __init__(self, client, repo):
        self.client, self.repo, self.texts, self.version = client, repo, {}, 0

    def uri(self, path):
        return (self.repo.root / path).as_uri()

    def text(self, path):
        return self.texts[path] if path in self.texts else self.repo.read(path)

    async def type(self, path, text=None):
        """Opens the file or replaces its text, and waits for the diagnostics of that version."""
        uri, self.version, is_open = self.uri(path), self.version + 1, path in self.texts
        self.texts[path] = text = self.text(path) if text is None else text
        self.client.diagnostics.pop(uri, None)
        if is_open:
            document = types.VersionedTextDocumentIdentifier(self.version, uri)
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(
                types.DidChangeTextDocumentParams(document, [change])
            )
        else:
            item = types.TextDocumentItem(uri, "markdown", self.version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        await self.until(lambda: uri in self.client.diagnostics)

    async def until(self, condition):
        async with asyncio.timeout(30):
            while not condition():
                await asyncio.sleep(0.01)

    def found(self, path):
        return [
            (each.code, each.severity) for each in self.client.diagnostics.get(self.uri(path), ())
        ]

    def at(self, path, words):
        """The end of the first place that has these words."""
        before = self.text(path)[: self.text(path).index(words) + len(words)]
        return {
            "text_document": types.TextDocumentIdentifier(self.uri(path)),
            "position": end_of(before),
        }

    def lines(self, locations):
        return sorted(
            f"{each.uri.removeprefix(self.uri(''))[1:]}:{each.range.start.line + 1}"
            for each in locations
        )

    def edited(self, edit):
        """The text of each file once the edit is made. A file that moves gives its new path."""
        texts, changes = {}, edit.document_changes or ()
        listed = edit.changes or {
            c.text_document.uri: c.edits for c in changes if hasattr(c, "edits")
        }
        for uri, edits in listed.items():
            path = to_fs_path(uri).removeprefix(f"{self.repo.root}/")
            texts[path] = with_edits(self.text(path), edits)
        moves = (each for each in changes if isinstance(each, types.RenameFile))
        return texts | dict(
            zip(["moved"], (each.new_uri.rpartition("/")[2] for each in moves), strict=False)
        )

    async def rename(self, path, words, name):
        params = types.RenameParams(**self.at(path, words), new_name=name)
        return self.edited(await self.client.text_document_rename_async(params))

    async def complete(self, path, typed):
        await self.type(path, typed)
        params = types.CompletionParams(**self.at(path, typed))
        return (await self.client.text_document_completion_async(params)).items

    async def labels(self, path, typed):
        return [item.label for item in await self.complete(path, typed)]


@asynccontextmanager
async def editing(repo, encoding="utf-16", workspace_edit=None):
    client, capabilities = make_test_lsp_client(), client_capabilities("visual-studio-code")
    capabilities.general.position_encodings = [encoding]
    if workspace_edit is not None:
        capabilities.workspace.workspace_edit = workspace_edit
    client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda _params: None)
    await client.start_io(*MNEMO, "lsp")
    before = repo.git("status", "--porcelain")
    await client.initialize_session(
        types.InitializeParams(capabilities, root_uri=repo.root.as_uri())
    )
    try:
        yield Editor(client, repo)
        assert client.messages == []
        assert repo.git("status", "--porcelain") in (before, "")
    finally:
        await client.shutdown_session()
        await client.stop()
