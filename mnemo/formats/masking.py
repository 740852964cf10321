"""Turning Markdown's relatives into CommonMark, with every offset of their text kept."""

import re
from collections.abc import Callable, Iterator

from mnemo.core.model.spans import Spans
from mnemo.formats.markdown.frontmatter import front_matter_span

# A fence and what follows it on its line, at any depth of quotes and lists.
_FENCE = re.compile(rb"(?m)^(?:[ \t>]|[-*+] |[0-9]{1,9}[.)] )*+(`{3,}+(?![^\n]*`)|~{3,}+)([^\n]*)")
# From a run of backticks to the next run of that length, within one paragraph.
_CODE_SPAN = re.compile(
    rb"(?<![`\\])(`++)(?:[^`\n]++|\n(?![ \t]*\n)|(?!\1(?!`))`++){1,200}+\1(?!`)"
)


def body_start(utf8: bytes) -> int:
    """Return the offset after the front matter, which is 0 if there is none."""
    header = front_matter_span(utf8)
    return header.body if header else 0


def fences(utf8: bytes, start: int, end: int) -> Iterator[tuple[re.Match[bytes], int, int]]:
    """Yield `(opening line, content end, block end)` for each fenced code block in a span.

    The opening line is a match whose groups are the fence and the info string after it. A block
    that is never closed runs to `end`.
    """
    opening = None
    for line in _FENCE.finditer(utf8, start, end):
        if opening is None:
            opening = line
        # A closing fence is at least as long as the opening one, and has nothing after it.
        elif line[1].startswith(opening[1]) and not line[2].strip():
            yield opening, line.start(), line.end()
            opening = None
    if opening:
        yield opening, end, end


def code_in(utf8: bytes) -> Spans:
    """Return where a doc is not prose: its front matter, fenced blocks and code spans."""
    position = body_start(utf8)
    spans = [(0, position)]
    for opening, _, end in fences(utf8, position, len(utf8)):
        spans += (code.span() for code in _CODE_SPAN.finditer(utf8, position, opening.start()))
        spans.append((opening.start(1), end))
        position = end
    spans += (code.span() for code in _CODE_SPAN.finditer(utf8, position))
    return Spans(spans)


def matches_outside(pattern: bytes, utf8: bytes, code: Spans) -> Iterator[re.Match[bytes]]:
    """Yield the matches of a pattern that do not start in `code`."""
    search = re.compile(pattern).search
    position = 0
    while match := search(utf8, position):
        if match.start() in code:
            # This match may reach past the code and overlap a real one, so do not skip to its end.
            position = match.start() + 1
        else:
            position = max(match.end(), match.start() + 1)
            yield match


def dedented(utf8: bytes, excess_indent: Callable[[int, bytes], int]) -> bytes:
    """Remove `excess_indent(offset, line)` bytes of indentation from each line of a doc's body.

    As many spaces are added to the end of the line above, so the text keeps its byte offsets.
    """
    position = body_start(utf8)
    first, *lines = utf8[position:].split(b"\n")
    # The first line has none above it and stays, but the callback may keep track of every line.
    excess_indent(position, first)
    pieces = [utf8[:position], first]
    position += len(first) + 1
    for line in lines:
        cut = excess_indent(position, line)
        pieces += [b" " * cut, b"\n", line[cut:]]
        position += len(line) + 1
    return b"".join(pieces)


def indent_of(line: bytes) -> int:
    return len(line) - len(line.lstrip(b" \t"))
