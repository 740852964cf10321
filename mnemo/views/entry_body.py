"""The body of a ledger entry as a tree of elements, for the report's page to build.

Tags come only from here, and a doc's words are only ever text, so a doc cannot add to the page.
"""

import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import NotRequired, TypedDict

from mnemo.core.model.text import line_start
from mnemo.formats.markdown.blocks import CODE, HEADING, ROW, Block

# The start of a numbered item: `3.` or `3)`, reStructuredText's `#.`, or AsciiDoc's `.`.
_NUMBERING = re.compile(rb"\s*(?:\(?([0-9]{1,9})[.)]|#\.|\.+)\s")


class Element(TypedDict):
    tag: str
    children: list["Element | str"]
    # The number of an ordered list's first item.
    start: NotRequired[int]


def body_of_blocks(utf8: bytes, blocks: Sequence[Block], depth: int) -> Element:
    """Return the blocks of the doc `utf8` as they are nested there, less what is hidden.

    `depth` is the number of lists around the entry itself, which are left out.
    """
    body = _element("div")
    # The lists and the list items that have been made, by where each starts in the doc.
    lists: dict[int, Element] = {}
    items: dict[int, Element] = {}
    for run in _with_rows_together(blocks):
        block = run[0]
        parent = body
        enclosing = list(zip(block.enclosing_lists, block.enclosing_items, strict=False))
        for list_start, item_start in enclosing[depth:]:
            if list_start not in lists:
                lists[list_start] = _append(parent, _list_at(utf8, item_start))
            if item_start not in items:
                items[item_start] = _append(lists[list_start], _element("li"))
            parent = items[item_start]
        if block.quoted:
            parent = _append(parent, _element("blockquote"))
        _append(parent, _leaf(utf8, run))
    return body


def body_of_fields(fields: Iterable[tuple[str, str]]) -> Element:
    """Return the texts of a record as lists, each under its label, such as "Changes"."""
    body = _element("div")
    lists: dict[str, Element] = {}
    for label, text in fields:
        if label not in lists:
            _append(body, _element("h3", label))
            lists[label] = _append(body, _element("ul"))
        _append(lists[label], _element("li", _element("p", text)))
    return body


def _element(tag: str, *children: Element | str) -> Element:
    return Element(tag=tag, children=list(children))


def _append(parent: Element, child: Element) -> Element:
    parent["children"].append(child)
    return child


def _with_rows_together(blocks: Sequence[Block]) -> list[list[Block]]:
    """Return each visible block in a list of its own, but the rows of one table in the same."""
    runs: list[list[Block]] = []
    for block in blocks:
        if block.hidden or not block.text.strip():
            continue
        if runs and block.kind == runs[-1][0].kind == ROW and not block.opens_table:
            runs[-1].append(block)
        else:
            runs.append([block])
    return runs


def _list_at(utf8: bytes, item_start: int) -> Element:
    """Return an empty list, numbered if the item at this offset is."""
    numbering = _NUMBERING.match(utf8, item_start)
    if numbering is None:
        return _element("ul")
    return Element(tag="ol", children=[], start=int(numbering[1] or 1))


def _leaf(utf8: bytes, run: list[Block]) -> Element:
    """Return a heading, a paragraph, a code block or a table. A table is shown by its source."""
    block = run[0]
    if block.kind == ROW:
        return _preformatted(utf8[line_start(utf8, block.start) : run[-1].end].decode())
    if block.kind == CODE:
        return _preformatted(_indent_before(utf8, block) + block.text)
    tag = "h3" if block.kind == HEADING else "p"
    return _element(tag, *_words_and_code(utf8, block))


def _preformatted(text: str) -> Element:
    return _element("pre", textwrap.dedent(text).strip("\n"))


def _indent_before(utf8: bytes, block: Block) -> str:
    """Return the indent that a code block's first line lacks, if its other lines have kept theirs.

    They have if the block's text is its source, as in reStructuredText.
    """
    if not utf8.startswith(block.text.encode(), block.start):
        return ""
    return " " * (block.start - line_start(utf8, block.start))


def _words_and_code(utf8: bytes, block: Block) -> list[Element | str]:
    """Split a block's text into plain words and the code that stands in backticks."""
    parts: list[Element | str] = []
    position = 0
    for literal in re.finditer("\0+", block.prose):
        offset, _ = block.span(*literal.span())
        # A checkbox or an image's description is literal too.
        if utf8.startswith(b"`", offset):
            parts.append(block.text[position : literal.start()])
            parts.append(_element("code", block.text[literal.start() : literal.end()]))
            position = literal.end()
    parts.append(block.text[position:])
    return parts
