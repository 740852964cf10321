"""The text of an open file, and positions in it, as the protocol counts them.

pygls keeps such texts too, but it also ends a line at a form feed, U+2028 and the like.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from lsprotocol import types
from pygls.workspace import PositionCodec

LINE_BREAK = re.compile(r"\r\n|\r|\n")


class OpenText(NamedTuple):
    text: str
    version: int


def with_changes(
    text: str, changes: Iterable[types.TextDocumentContentChangeEvent], codec: PositionCodec
) -> str:
    """Return `text` after an editor's changes, each of which counts in the result of the last.

    The server asks for the whole text, but some editors send a range all the same.
    """
    for change in changes:
        if isinstance(change, types.TextDocumentContentChangePartial):
            start = _index_of(text, change.range.start, codec)
            end = _index_of(text, change.range.end, codec)
            text = text[:start] + change.text + text[end:]
        else:
            text = change.text
    return text


def _index_of(text: str, position: types.Position, codec: PositionCodec) -> int:
    """Return the index of a position in `text`. One past the last line means the text's end."""
    starts = [0, *(line_break.end() for line_break in LINE_BREAK.finditer(text))]
    if position.line >= len(starts):
        return len(text)
    line = LINE_BREAK.split(text)[position.line]
    return starts[position.line] + len(before_column(line, position.character, codec))


def before_column(line: str, column: int, codec: PositionCodec) -> str:
    """Return the part of a line before a column in the editor's units, such as those of UTF-16.

    A column past the end of the line means its end.
    """
    units = 0
    for index, character in enumerate(line):
        units += codec.client_num_units(character)
        if units > column:
            return line[:index]
    return line
