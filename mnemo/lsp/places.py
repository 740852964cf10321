"""Between mnemo's paths and byte offsets, and the editor's URIs and positions."""

import os
import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from lsprotocol import types
from pygls.uris import from_fs_path
from pygls.workspace import PositionCodec

from mnemo.edit.textfile import shared_ends, text_of
from mnemo.edit.transaction import Draft
from mnemo.extract.formats.locator import Locator
from mnemo.lsp.session import Session
from mnemo.model.findings import Place
from mnemo.model.text import Lines


class Places:
    """For one state of a session."""

    def __init__(self, session: Session, codec: PositionCodec, uris: dict[str, str]) -> None:
        """`uris` has the editor's own spelling for each file that it has opened."""
        self.session, self.workspace = session, session.workspace
        self._codec, self._uris = codec, uris
        self._lines: dict[str, Lines] = {}

    def uri(self, path: str) -> str:
        location = os.path.normpath(os.path.join(self.session.gate.top, path))
        return self._uris.get(location) or from_fs_path(location) or ""

    def lines(self, path: str) -> Lines:
        if path not in self._lines:
            self._lines[path] = Lines(self.workspace.text(path))
        return self._lines[path]

    def offset(self, path: str, position: types.Position) -> int:
        lines = self.lines(path)
        if position.line >= lines.count:
            return len(lines.utf8)
        units, offset = 0, lines.start_of(position.line + 1)
        for character in lines.line(position.line + 1):
            units += self._codec.client_num_units(character)
            if units > position.character:
                break
            offset += len(character.encode())
        return offset

    def at(self, path: str, line: int, column: int) -> types.Position:
        """From a line and a column in characters, which count from 1."""
        lines = self.lines(path)
        before = lines.line(line)[: column - 1] if line <= lines.count else ""
        return types.Position(line - 1, self._codec.client_num_units(before))

    def range(self, place: Place) -> types.Range:
        lines, span = self.lines(place.path), (place.start, place.end)
        if place.pointer:
            span = Locator(lines.utf8).span(place.pointer)
        start, end = (self.at(place.path, *lines.position(at)) for at in (span[0], max(span)))
        return types.Range(start, end)

    def location(self, place: Place) -> types.Location:
        return types.Location(self.uri(place.path), self.range(place))

    def edits(self, draft: Draft) -> dict[str, list[types.TextEdit]]:
        """What a draft would write, by the paths that the files have now."""
        origins = {new: old for old, new in draft.moves.items()}
        found = {}
        for path, write in draft.writes.items():
            old = origins.get(path, path)
            if write.content is not None and self.workspace.snapshot.is_file(old):
                found[old] = list(self._differences(old, text_of(write.content, path).decode()))
        return {path: edits for path, edits in found.items() if edits}

    def _differences(self, path: str, text: str) -> Iterator[types.TextEdit]:
        was, now = (
            re.findall(r"[^\n]*\n|[^\n]+", t) for t in (self.lines(path).utf8.decode(), text)
        )
        if len(was) == len(now):
            for number, (old, new) in enumerate(zip(was, now, strict=True), 1):
                if old != new:
                    head, tail = shared_ends(old, new)
                    ends = (self.at(path, number, at + 1) for at in (head, len(old) - tail))
                    yield types.TextEdit(types.Range(*ends), new[head : len(new) - tail])
            return
        for tag, a, a_end, b, b_end in SequenceMatcher(None, was, now).get_opcodes():
            if tag != "equal":
                span = types.Range(types.Position(a, 0), types.Position(a_end, 0))
                yield types.TextEdit(span, "".join(now[b:b_end]))
