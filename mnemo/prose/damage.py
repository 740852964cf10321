"""What a slip leaves in a doc: a block that is never closed, or the markers of a conflict."""

import re
from collections.abc import Iterator

from mnemo.core.model.facts import Mark, Outline
from mnemo.core.model.spans import Spans
from mnemo.core.model.text import line_end, line_start
from mnemo.formats.markdown.frontmatter import front_matter_span, parse_front_matter

_FENCE = rb"`{3,}|~{3,}"
_FENCE_LINE = rb"\n[ \t]*(?:```|~~~)"
# The raw HTML and the comments that go on over blank lines, each with what ends it.
_CLOSERS = {
    b"<!--": b"-->",
    b"{/*": b"*/",
    b"<pre": b"</pre>",
    b"<script": b"</script>",
    b"<style": b"</style>",
    b"<textarea": b"</textarea>",
    b"<?": b"?>",
    b"<![cdata[": b"]]>",
}
# The first line of a paragraph. In YAML, only a quoted value can have one.
_PROSE_LINE = rb"\n\n[A-Za-z][^:=\n]*\n"
_MARKER_LINE = rb"(?m)^(?:<{7}|\|{7}|={7}|>{7})(?: [^\n]*)?$"
_OPENS_CONFLICT, _ENDS_CONFLICT = b"<" * 7, b">" * 7


def unclosed_blocks(utf8: bytes, outline: Outline) -> Iterator[Mark]:
    """Yield the opening of each block, such as a fence or a comment, that swallows later text."""
    if _is_front_matter_open(utf8):
        yield Mark("front matter", 0, line_end(utf8, 0))
    paired_until = _first_fence_in_html(utf8, outline) if outline.fences else 0
    for start, end in outline.fences:
        if start < paired_until and _is_open_fence(utf8, start, end):
            yield Mark("fence", start, line_end(utf8, start))
    if not outline.html:
        return
    start, end = max(outline.html)
    markup = utf8[start:end].strip().lower()
    if b"\n" in markup and not utf8[end:].strip():
        for opener, closer in _CLOSERS.items():
            # `<prerequisites>` is no `<pre>`.
            is_longer_tag = opener[1:].isalpha() and re.match(opener + rb"[\w-]", markup)
            if markup.startswith(opener) and not is_longer_tag and closer not in markup:
                yield Mark(opener.decode(), start, line_end(utf8, start))


def _is_front_matter_open(utf8: bytes) -> bool:
    """Tell whether front matter has run on through some prose to a rule further down."""
    span = front_matter_span(utf8)
    if span is None or not re.compile(_PROSE_LINE).search(utf8, span.start, span.end):
        return False
    front = parse_front_matter(utf8)
    return front is not None and front.error is not None


def _first_fence_in_html(utf8: bytes, outline: Outline) -> int:
    """Give the offset from which the fences no longer pair up as their author paired them.

    Prompts for agents put a fence right below a tag such as `<action>`. That makes it raw HTML,
    and the fence that was to close it opens a block.
    """
    for start, end in sorted(outline.html):
        if len(re.compile(_FENCE_LINE).findall(utf8, start, end)) % 2:
            return start
    return len(utf8)


def _is_open_fence(utf8: bytes, start: int, end: int) -> bool:
    """Tell whether a block of code runs to the doc's end, or takes in the next block's opening."""
    fence = re.compile(_FENCE).match(utf8, start)
    if fence is None:
        return False
    indent = start - line_start(utf8, start)
    content = utf8[line_end(utf8, start) : end]
    # A fence with a language closes nothing, so it was meant to open a block of its own.
    next_opening = b"\n" + b" " * indent + fence[0]
    if content.count(next_opening) > 1:
        return True
    return not content.rstrip().endswith(fence[0]) and not utf8[end:].strip()


def conflicts(utf8: bytes, outline: Outline) -> Iterator[Mark]:
    """Yield the first marker of each conflict, except in code, where it is an example."""
    if not has_conflict(utf8):
        return
    examples = Spans([*outline.fences, *outline.html])
    is_inside = False
    for marker in conflict_markers(utf8):
        if marker.start() in examples:
            continue
        if not is_inside:
            yield Mark(marker[0].decode(), *marker.span())
        is_inside = not marker[0].startswith(_ENDS_CONFLICT)


def has_conflict(utf8: bytes) -> bool:
    return _OPENS_CONFLICT + b" " in utf8 or _ENDS_CONFLICT + b" " in utf8


def conflict_markers(utf8: bytes) -> Iterator[re.Match[bytes]]:
    """Yield the lines that git writes around the sides of a conflict.

    A row of equals signs is one only inside a conflict. Elsewhere it underlines a heading.
    """
    is_inside = False
    for line in re.finditer(_MARKER_LINE, utf8):
        is_outer = line[0].startswith((_OPENS_CONFLICT + b" ", _ENDS_CONFLICT + b" "))
        if is_outer or is_inside:
            yield line
        if is_outer:
            is_inside = line[0].startswith(_OPENS_CONFLICT)


def without_conflict_markers(utf8: bytes) -> bytes:
    """Return a doc with blank lines for the markers of its conflicts, and every offset kept."""
    if not has_conflict(utf8):
        return utf8
    blanked = bytearray(utf8)
    for marker in conflict_markers(utf8):
        blanked[marker.start() : marker.end()] = b" " * len(marker[0])
    return bytes(blanked)
