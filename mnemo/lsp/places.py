"""Between mnemo's paths and byte offsets, and the editor's URIs and positions."""

import codecs
import os
import re
from collections.abc import Iterator
from itertools import accumulate

from lsprotocol import types
from pygls.uris import from_fs_path
from pygls.workspace import PositionCodec

from mnemo.core.edit.textfile import shared_ends, text_of
from mnemo.core.edit.transaction import Draft
from mnemo.core.model.findings import Place
from mnemo.core.model.locator import Locator
from mnemo.core.model.refs import Splice
from mnemo.core.model.similarity import lined_up
from mnemo.core.model.text import Lines, decode
from mnemo.lsp.session import Session
from mnemo.lsp.texts import LINE_BREAK, before_column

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
        line = position.line + 1
        column = position.character - self._units_of_mark(path, line)
        before = before_column(lines.line(line), column, self._codec)
        return lines.start_of(line) + len(before.encode())

    def position(self, path: str, line: int, column: int) -> types.Position:
        """Convert a 1-based line and character column to the editor's 0-based position.

        The editor may count columns in UTF-16 units.
        """
        lines = self.lines(path)
        before = lines.line(line)[: column - 1] if line <= lines.count else ""
        units = self._units_of_mark(path, line) + self._codec.client_num_units(before)
        return types.Position(line - 1, units)

    def _units_of_mark(self, path: str, line: int) -> int:
        """Return the width of a byte order mark that starts this line in the editor, or 0.

        mnemo's own offsets leave the mark out.
        """
        if line > 1 or not self.session.texts.get(path, b"").startswith(codecs.BOM_UTF8):
            return 0
        units: int = self._codec.client_num_units("\ufeff")
        return units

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
                by_path[old] = self._edits_into(old, write.content)
        return {path: edits for path, edits in by_path.items() if edits}

    def _edits_into(self, path: str, content: bytes) -> list[types.TextEdit]:
        """Return the edits that give the file at `path` this content, with its own line ends."""
        first_break = LINE_BREAK.search(decode(content))
        line_break = first_break[0] if first_break else "\n"
        old, new = self.lines(path).utf8.decode(), text_of(content, path).decode()
        edits = []
        for splice in _differences(old, new):
            span = self.range(Place(path, splice.start, splice.end))
            edits.append(types.TextEdit(span, splice.text.replace("\n", line_break)))
        return edits


def _differences(old_text: str, new_text: str) -> Iterator[Splice]:
    """Yield small edits that turn one text into another.

    If the number of lines stays the same, each edit is inside one line. Otherwise each replaces
    a run of whole lines.
    """
    old_lines, new_lines = re.findall(_LINE, old_text), re.findall(_LINE, new_text)
    starts = [0, *accumulate(len(line.encode()) for line in old_lines)]
    if len(old_lines) == len(new_lines):
        for start, old, new in zip(starts, old_lines, new_lines, strict=False):
            if old != new:
                yield _edit_within_line(start, old, new)
        return
    runs = lined_up(old_lines, new_lines, skip_common_items=True)
    for is_same, old_start, old_end, new_start, new_end in runs:
        if not is_same:
            yield Splice(starts[old_start], starts[old_end], "".join(new_lines[new_start:new_end]))


def _edit_within_line(line_start: int, old: str, new: str) -> Splice:
    """Return the smallest single edit that turns the line at this offset from `old` to `new`."""
    head, tail = shared_ends(old, new)
    start = line_start + len(old[:head].encode())
    end = line_start + len(old[: len(old) - tail].encode())
    return Splice(start, end, new[head : len(new) - tail])
