"""Turning Markdown's relatives into CommonMark, with every offset of their text kept."""

import re
from collections.abc import Callable, Iterator

from mnemo.extract.formats.markdown.frontmatter import front_matter_span
from mnemo.extract.spans import Spans

_FENCE = re.compile(rb"(?m)^(?:[ \t>]|[-*+] |[0-9]{1,9}[.)] )*+(`{3,}+(?![^\n]*`)|~{3,}+)([^\n]*)")
_CODE_SPAN = re.compile(
    rb"(?<![`\\])(`++)(?:[^`\n]++|\n(?![ \t]*\n)|(?!\1(?!`))`++){1,200}+\1(?!`)"
)


def body_start(utf8: bytes) -> int:
    return header.body if (header := front_matter_span(utf8)) else 0


def fences(utf8: bytes, start: int, end: int) -> Iterator[tuple[re.Match[bytes], int, int]]:
    """Each fenced block at any indentation: its opening, where its content ends, and its end."""
    opening = None
    for line in _FENCE.finditer(utf8, start, end):
        if opening is None:
            opening = line
        elif line[1].startswith(opening[1]) and not line[2].strip():
            yield opening, line.start(), line.end()
            opening = None
    if opening:
        yield opening, end, end


def code_in(utf8: bytes) -> Spans:
    """The front matter, the fenced blocks and the code spans."""
    position = body_start(utf8)
    found = [(0, position)]
    for opening, _, end in fences(utf8, position, len(utf8)):
        found += (span.span() for span in _CODE_SPAN.finditer(utf8, position, opening.start()))
        found.append((opening.start(1), position := end))
    return Spans(found + [span.span() for span in _CODE_SPAN.finditer(utf8, position)])


def outside(pattern: bytes, utf8: bytes, code: Spans) -> Iterator[re.Match[bytes]]:
    search, position = re.compile(pattern).search, 0
    while match := search(utf8, position):
        # What only starts in code may hide a match that starts after it.
        is_code = match.start() in code
        position = match.start() + 1 if is_code else max(match.end(), match.start() + 1)
        if not is_code:
            yield match


def dedented(utf8: bytes, width: Callable[[int, bytes], int]) -> bytes:
    """`width` is given each line of the body and its offset, and says how much to take off.

    What is taken off goes to the end of the line above, so no other character moves.
    """
    position = body_start(utf8)
    first, *lines = utf8[position:].split(b"\n")
    width(position, first)
    pieces = [utf8[:position], first]
    position += len(first) + 1
    for line in lines:
        cut = width(position, line)
        pieces += [b" " * cut, b"\n", line[cut:]]
        position += len(line) + 1
    return b"".join(pieces)


def indent_of(line: bytes) -> int:
    return len(line) - len(line.lstrip(b" \t"))
