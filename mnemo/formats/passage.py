"""A stretch of prose, with the way back from each character to the file."""

import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from mnemo.core.model.text import ByteOffsets, character_start


class LinkedText(NamedTuple):
    """The characters of a passage that are a link."""

    start: int
    end: int
    destination: str


class Passage:
    """Rendered text, built piece by piece, that knows which bytes each piece came from."""

    def __init__(self, utf8: bytes = b"") -> None:
        """Start an empty stretch of rendered text, such as a paragraph, from the file `utf8`.

        The text is added in pieces, each of which remembers its bytes in the file: `a *b*` gives
        the pieces `a ` and `b`. A reference found in the text can so be located in the file.
        """
        self._utf8 = utf8
        self._length = 0
        # Parallel lists, with each piece's text, its index in the whole text, its span of bytes in
        # the file, and whether it is literal: code, say, and not prose.
        self._pieces: list[str] = []
        self._starts: list[int] = []
        self._spans: list[tuple[int, int]] = []
        self._literal: list[bool] = []
        # By piece number, a converter from its character indexes to the file's byte offsets.
        self._offsets: dict[int, ByteOffsets] = {}
        # The joined pieces, kept until another is added.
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

    def add_from(self, other: "Passage", first: int, stop: int) -> None:
        """Append the characters of `other` from `first` to `stop`, with the links among them."""
        shift = len(self) - first
        first_piece = bisect_right(other._starts, first) - 1
        for piece in range(first_piece, bisect_left(other._starts, stop)):
            start = max(first, other._starts[piece])
            end = min(stop, other._starts[piece] + len(other._pieces[piece]))
            self.add(other.text[start:end], *other.span(start, end), literal=other._literal[piece])
        first_link = bisect_left(other.links, first, key=lambda link: link.start)
        stop_link = bisect_left(other.links, stop, key=lambda link: link.start)
        for link in other.links[first_link:stop_link]:
            self.links.append(link._replace(start=link.start + shift, end=link.end + shift))

    @property
    def text(self) -> str:
        if self._text is None:
            self._text = "".join(self._pieces)
        return self._text

    @property
    def prose(self) -> str:
        """Return `text` with a NUL for each character of code or other literal text."""
        pieces = []
        for piece, is_literal in zip(self._pieces, self._literal, strict=True):
            if is_literal:
                pieces.append("\0" * len(piece))
            else:
                pieces.append(piece)
        return "".join(pieces)

    def link_at(self, index: int) -> LinkedText | None:
        """Return the link that the character at `index` is part of, if any."""
        nearest = bisect_right(self.links, index, key=lambda link: link.start) - 1
        if nearest >= 0 and index < self.links[nearest].end:
            return self.links[nearest]
        return None

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Return the bytes of the file that the characters from `start` to `end` came from."""
        first_piece = bisect_right(self._starts, start) - 1
        last_piece = bisect_right(self._starts, end - 1) - 1
        return self._offset(first_piece, start), self._offset(last_piece, end)

    def _offset(self, piece: int, index: int) -> int:
        """Convert `index`, a character index in the passage's text, to a byte offset in the file.

        `piece` is the number of the piece of text, as given to `add`, that the character is in.
        """
        text = self._pieces[piece]
        start, end = self._spans[piece]
        index -= self._starts[piece]
        if index == len(text):
            return end
        if piece not in self._offsets:
            self._offsets[piece] = ByteOffsets(text, start)
        # A code span's text lacks its backticks, so the offset can land inside a character.
        return character_start(self._utf8, min(self._offsets[piece](index), end))


def text_passage(text: str) -> Passage:
    """Wrap a plain string, such as a field of the store, as a passage that can be scanned.

    What stands in backticks is marked literal, so that it is not read as prose.
    """
    utf8 = text.encode(errors="replace")
    passage, start = Passage(utf8), 0
    for index, piece in enumerate(re.split(rb"(`[^`]*`)", utf8)):
        # `split` gives prose and code spans in turn.
        is_code = index % 2 == 1
        passage.add(piece.decode(), start, start + len(piece), literal=is_code)
        start += len(piece)
    return passage
