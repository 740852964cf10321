"""A stretch of prose, with the way back from each character to the file."""

import re
from bisect import bisect_right
from typing import NamedTuple

from mnemo.model.text import ByteOffsets, character_start


class LinkedText(NamedTuple):
    """The characters of a passage that are a link."""

    start: int
    end: int
    destination: str


class Passage:
    def __init__(self, utf8: bytes = b"") -> None:
        self._utf8 = utf8
        self._pieces: list[str] = []
        self._length = 0
        self._starts: list[int] = []
        self._spans: list[tuple[int, int]] = []
        self._literal: list[bool] = []
        self._offsets: dict[int, ByteOffsets] = {}
        self._text: str | None = None
        self.links: list[LinkedText] = []

    def __len__(self) -> int:
        return self._length

    def add(self, text: str, start: int, end: int, *, literal: bool = False) -> None:
        """Append what the bytes from `start` to `end` render as. Literal text is not prose."""
        if text:
            self._pieces.append(text)
            self._starts.append(self._length)
            self._spans.append((start, end))
            self._literal.append(literal)
            self._length += len(text)
            self._text = None

    @property
    def text(self) -> str:
        if self._text is None:
            self._text = "".join(self._pieces)
        return self._text

    @property
    def prose(self) -> str:
        """`text` with its literal parts blotted out."""
        pairs = zip(self._pieces, self._literal, strict=True)
        return "".join("\0" * len(piece) if literal else piece for piece, literal in pairs)

    def link_at(self, index: int) -> LinkedText | None:
        found = bisect_right(self.links, index, key=lambda link: link.start) - 1
        return self.links[found] if found >= 0 and index < self.links[found].end else None

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The bytes that the characters from `start` to `end` came from."""
        first = bisect_right(self._starts, start) - 1
        last = bisect_right(self._starts, end - 1) - 1
        return self._offset(first, start), self._offset(last, end)

    def _offset(self, piece: int, index: int) -> int:
        text, (start, end) = self._pieces[piece], self._spans[piece]
        index -= self._starts[piece]
        if index == len(text):
            return end
        if piece not in self._offsets:
            self._offsets[piece] = ByteOffsets(text, start)
        # A code span's text lacks its marks, so an offset into it can land inside a character.
        return character_start(self._utf8, min(self._offsets[piece](index), end))


def text_passage(text: str) -> Passage:
    """A store field, in which backticks mark code."""
    utf8 = text.encode(errors="replace")
    passage, start = Passage(utf8), 0
    for index, piece in enumerate(re.split(rb"(`[^`]*`)", utf8)):
        passage.add(piece.decode(), start, start + len(piece), literal=index % 2 == 1)
        start += len(piece)
    return passage
