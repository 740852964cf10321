"""A doc as a flat list of blocks, each with its rendered text and its place in the lists."""

from collections.abc import Sequence
from typing import Any

from mnemo.extract.formats.markdown import html, parser
from mnemo.extract.passage import LinkedText, Passage

HEADING, PARAGRAPH, CODE, ROW, HTML, RULE = "heading", "paragraph", "code", "row", "html", "rule"
_CODE_TAGS = frozenset(("code", "pre", "kbd", "samp", "tt", "script", "style"))
_VOID_TAGS = frozenset(("br", "hr", "img", "input", "source", "wbr"))
_INLINE_TAGS = (
    "a abbr b del details div em i ins mark p s small span strike strong sub summary sup u"
)
_MARKUP_TAGS = _CODE_TAGS | _VOID_TAGS | frozenset(_INLINE_TAGS.split())
_LEAVES = {"Paragraph": PARAGRAPH, "TableHead": ROW, "TableRow": ROW, "CodeBlock": CODE}


class Block(Passage):
    def __init__(self, kind: str, start: int, end: int, utf8: bytes = b"") -> None:
        super().__init__(utf8)
        self.kind = kind
        self.start = start
        self.end = end
        self.level = 0
        # Where each list and list item around it starts, outermost first.
        self.lists: tuple[int, ...] = ()
        self.items: tuple[int, ...] = ()
        self.opens_item = False
        self.quoted = False
        # The label of the footnote that it defines, and those that it refers to.
        self.footnote = ""
        self.cited_footnotes: list[str] = []
        # Inside raw HTML that keeps it from the reader.
        self.hidden = False
        # How many of its first characters are bold.
        self.bold = 0
        self.bold_starts: list[int] = []


def read_blocks(utf8: bytes) -> list[Block]:
    reader = _Reader(utf8)
    for event, span in parser.parse(utf8):
        if type(event) is str:
            reader.feed(event, None, span["start"], span["end"])
        else:
            ((kind, value),) = event.items()
            reader.feed(kind, value, span["start"], span["end"])
    return reader.blocks


def is_heading(block: Block) -> bool:
    return block.kind == HEADING and not block.items and not block.quoted


def section_of(blocks: Sequence[Block], heading: int) -> range:
    """The blocks under a heading."""
    end = heading + 1
    while end < len(blocks):
        if is_heading(blocks[end]) and blocks[end].level <= blocks[heading].level:
            break
        end += 1
    return range(heading + 1, end)


def _unwrap(value: Any) -> tuple[str, Any]:
    return (value, None) if type(value) is str else next(iter(value.items()))


class _Reader:
    # Deeper lists than any real doc has are flattened, to keep the cost linear.
    _MAX_DEPTH = 32

    def __init__(self, utf8: bytes) -> None:
        self.utf8 = utf8
        self.blocks: list[Block] = []
        self._open: Block | None = None
        self._lists: list[int] = []
        self._items: list[int] = []
        self._item_is_fresh = False
        self._quotes = 0
        self._footnote = ""
        self._links: list[tuple[int, str]] = []
        self._images = 0
        self._bold_starts: list[int] = []
        self._code_tags = 0
        self._hiding_tags: list[str] = []
        self._in_comment = False

    def feed(self, kind: str, value: Any, start: int, end: int) -> None:
        if kind == "Start":
            self._start(*_unwrap(value), start, end)
        elif value == "Paragraph" and kind == "End":
            self._open, self._code_tags = None, 0
        elif kind == "End":
            self._end(_unwrap(value)[0], end)
        elif kind == "Text":
            # An HTML block was read whole; this would be its indentation, out of order.
            if self._open is None or self._open.kind != HTML:
                self._add(value, start, end)
        elif kind in ("Code", "InlineMath", "DisplayMath"):
            self._add(value, start, end, literal=True)
        elif kind in ("SoftBreak", "HardBreak"):
            self._add("\n", start, end)
        elif kind == "InlineHtml":
            self._html(start, end)
        elif kind == "TaskListMarker":
            self._add("[x] " if value else "[ ] ", start, end, literal=True)
        elif kind == "FootnoteReference":
            self._block(start, end).cited_footnotes.append(value.casefold())
        elif kind == "Rule":
            self._begin(RULE, start, end)
            self._open = None

    def _start(self, tag: str, detail: Any, start: int, end: int) -> None:
        if tag in _LEAVES:
            self._begin(_LEAVES[tag], start, end)
        elif tag == "Heading":
            self._begin(HEADING, start, end).level = int(detail["level"][1])
        elif tag == "HtmlBlock":
            self._begin(HTML, start, end)
            self._html(start, end)
        elif tag == "Link":
            self._links.append((len(self._block(start, end)), detail["dest_url"]))
        elif tag == "Image":
            self._add("![", start, start + 2, literal=True)
            self._images += 1
        elif tag == "Strong":
            self._bold_starts.append(len(self._block(start, end)))
        elif tag == "Strikethrough":
            self._add("~~", start, start, literal=True)
        elif tag == "Emphasis":
            self._block(start, end)
        else:
            self._footnote = detail.casefold() if tag == "FootnoteDefinition" else self._footnote
            self._container(tag, start)

    def _end(self, tag: str, end: int) -> None:
        if tag == "Link":
            block, (first, destination) = self._block(end, end), self._links.pop()
            block.links.append(LinkedText(first, len(block), destination))
        elif tag == "Image":
            self._images -= 1
            self._add("]", end, end, literal=True)
        elif tag == "Strong":
            block = self._block(end, end)
            block.bold_starts.append(self._bold_starts.pop())
            block.bold = len(block) if block.bold_starts[-1] == 0 else block.bold
        elif tag == "Strikethrough":
            self._add("~~", end, end, literal=True)
        elif tag == "TableCell":
            self._add(" | ", end, end, literal=True)
        elif tag != "Emphasis":
            self._container(tag, None)

    def _container(self, tag: str, start: int | None) -> None:
        """Enter a container at `start`, or with None leave it."""
        if tag == "TableCell":
            return
        self._open, self._code_tags = None, 0
        step = -1 if start is None else 1
        if tag in ("List", "Item"):
            stack = self._lists if tag == "List" else self._items
            if start is None:
                stack.pop()
            else:
                stack.append(start)
            self._item_is_fresh = tag == "Item" and start is not None
        elif tag == "BlockQuote":
            self._quotes += step
        elif tag == "FootnoteDefinition" and start is None:
            self._footnote = ""

    def _begin(self, kind: str, start: int, end: int) -> Block:
        block = self._open = Block(kind, start, end, self.utf8)
        block.lists = tuple(self._lists[: self._MAX_DEPTH])
        block.items = tuple(self._items[: self._MAX_DEPTH])
        block.opens_item, self._item_is_fresh = self._item_is_fresh, False
        block.quoted, block.footnote = self._quotes > 0, self._footnote
        block.hidden = self._in_comment or bool(self._hiding_tags)
        self.blocks.append(block)
        return block

    def _block(self, start: int, end: int) -> Block:
        # A tight list item has text but no paragraph of its own.
        block = self._open if self._open is not None else self._begin(PARAGRAPH, start, end)
        block.end = max(block.end, end)
        return block

    def _add(self, text: str, start: int, end: int, *, literal: bool = False) -> None:
        block = self._open if self._open is not None else self._begin(PARAGRAPH, start, end)
        block.end = max(block.end, end)
        literal = literal or block.kind == CODE or self._code_tags > 0 or self._images > 0
        block.add(text, start, end, literal=literal)

    def _html(self, start: int, end: int) -> None:
        block = self._block(start, end)
        if self._in_comment and b"-->" in self.utf8[start:end]:
            self._in_comment = False
        position = start
        for tag in html.tags(self.utf8, start, end):
            self._html_text(position, tag.start)
            position = tag.end
            if not tag.name:
                self._in_comment |= not self.utf8.endswith(b">", 0, tag.end)
            elif tag.closing:
                self._code_tags = max(0, self._code_tags - (tag.name in _CODE_TAGS))
                if self._hiding_tags[-1:] == [tag.name]:
                    self._hiding_tags.pop()
            else:
                self._code_tags += tag.name in _CODE_TAGS
                if tag.hides and tag.name not in _VOID_TAGS:
                    self._add(f"<{tag.name}>", tag.start, tag.end, literal=True)
                    # Prose often holds a stray `<template>`; only a block can hide what follows.
                    self._hiding_tags += [tag.name] if block.kind == HTML else []
            if tag.name and tag.name not in _MARKUP_TAGS and block.kind != HTML and not tag.hides:
                # `Vec<String>` parses as a tag, but it was written as text.
                self._add(self.utf8[tag.start : tag.end].decode(), tag.start, tag.end, literal=True)
            if tag.name == "br":
                self._add("\n", tag.start, tag.end)
        self._html_text(position, end)

    def _html_text(self, start: int, end: int) -> None:
        self._add(self.utf8[start:end].decode(), start, end)
