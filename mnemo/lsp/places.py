"""Between mnemo's paths and byte offsets, and the editor's URIs and positions."""

import os
import re
from collections.abc import Iterator

from lsprotocol import types
from pygls.uris import from_fs_path
from pygls.workspace import PositionCodec

from mnemo.core.edit.textfile import shared_ends, text_of
from mnemo.core.edit.transaction import Draft
from mnemo.core.model.findings import Place
from mnemo.core.model.locator import Locator
from mnemo.core.model.similarity import lined_up
from mnemo.core.model.text import Lines
from mnemo.lsp.session import Session

# A line with its `\n`. `str.splitlines` would also split at form feeds and the like.
_LINE = r"[^\n]*\n|[^\n]+"


class PositionConverter:
    """Converts paths and byte offsets to and from the editor's URIs and positions.

    It is valid only until the session's next edit.
    """

    def __init__(self, session: Session, codec: PositionCodec, uris: dict[str, str]) -> None:
        """`uris` maps the absolute path of each opened file to the editor's URI for it."""
        self.session, self.workspace = session, session.workspace
        self._codec, self._uris = codec, uris
        self._lines: dict[str, Lines] = {}

    def uri(self, path: str) -> str:
        """Return a file's URI, spelled as the editor spells it if it has opened the file."""
        location = os.path.normpath(os.path.join(self.session.gate.top, path))
        if location in self._uris:
            return self._uris[location]
        return from_fs_path(location) or ""

    def lines(self, path: str) -> Lines:
        """Return a file's text indexed by line, which is built once."""
        if path not in self._lines:
            self._lines[path] = Lines(self.workspace.text(path))
        return self._lines[path]

    def offset(self, path: str, position: types.Position) -> int:
        """Return the byte offset of an editor's position, which may count in UTF-16 units."""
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

    def position(self, path: str, line: int, column: int) -> types.Position:
        """Convert a 1-based line and character column to the editor's 0-based position.

        The editor may count columns in UTF-16 units.
        """
        lines = self.lines(path)
        before = lines.line(line)[: column - 1] if line <= lines.count else ""
        return types.Position(line - 1, self._codec.client_num_units(before))

    def range(self, place: Place) -> types.Range:
        """Return the editor's range for a span of bytes, or for a key path into JSON."""
        lines = self.lines(place.path)
        start, end = place.start, place.end
        if place.pointer:
            start, end = Locator(lines.utf8).span(place.pointer)
        first = self.position(place.path, *lines.position(start))
        last = self.position(place.path, *lines.position(max(start, end)))
        return types.Range(first, last)

    def location(self, place: Place) -> types.Location:
        return types.Location(self.uri(place.path), self.range(place))

    def edits(self, draft: Draft) -> dict[str, list[types.TextEdit]]:
        """Convert a draft's planned writes to LSP text edits, by each file's path before any move.

        Files that the draft creates or deletes are left out.
        """
        origins = {new: old for old, new in draft.moves.items()}
        by_path = {}
        for path, write in draft.writes.items():
            old = origins.get(path, path)
            if write.content is not None and self.workspace.snapshot.is_file(old):
                by_path[old] = list(self._differences(old, text_of(write.content, path).decode()))
        return {path: edits for path, edits in by_path.items() if edits}

    def _differences(self, path: str, text: str) -> Iterator[types.TextEdit]:
        """Yield small LSP edits that turn the file at `path` into `text`.

        If the number of lines stays the same, each edit is inside one line. Otherwise each replaces
        a run of whole lines.
        """
        old_lines = re.findall(_LINE, self.lines(path).utf8.decode())
        new_lines = re.findall(_LINE, text)
        if len(old_lines) == len(new_lines):
            for number, (old, new) in enumerate(zip(old_lines, new_lines, strict=True), 1):
                if old != new:
                    yield self._edit_within_line(path, number, old, new)
            return
        runs = lined_up(old_lines, new_lines, skip_common_items=True)
        for is_same, old_start, old_end, new_start, new_end in runs:
            if not is_same:
                span = types.Range(types.Position(old_start, 0), types.Position(old_end, 0))
                yield types.TextEdit(span, "".join(new_lines[new_start:new_end]))

    def _edit_within_line(self, path: str, number: int, old: str, new: str) -> types.TextEdit:
        """Return the smallest single edit that turns line `number` from `old` to `new`."""
        head, tail = shared_ends(old, new)
        start = self.position(path, number, head + 1)
        end = self.position(path, number, len(old) - tail + 1)
        return types.TextEdit(types.Range(start, end), new[head : len(new) - tail])
