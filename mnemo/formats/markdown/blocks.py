"""A doc as a flat list of blocks, each with its rendered text and its place in the lists."""

from collections.abc import Sequence
from typing import Any

from mnemo.formats.markdown import html, parser
from mnemo.formats.passage import LinkedText, Passage

HEADING, PARAGRAPH, CODE, ROW, HTML, RULE = "heading", "paragraph", "code", "row", "html", "rule"
_CODE_TAGS = frozenset(("code", "pre", "kbd", "samp", "tt", "script", "style"))
_VOID_TAGS = frozenset(("br", "hr", "img", "input", "source", "wbr"))
# Any other tag in a paragraph is taken for text, as in `Vec<String>`.
_INLINE_TAGS = (
    "a abbr b del details div em i ins mark p s small span strike strong sub summary sup u"
)
_MARKUP_TAGS = _CODE_TAGS | _VOID_TAGS | frozenset(_INLINE_TAGS.split())
# The parser's tags that open a block and need nothing more, and the kinds of those blocks.
_LEAVES = {"Paragraph": PARAGRAPH, "TableHead": ROW, "TableRow": ROW, "CodeBlock": CODE}


class Block(Passage):
    """A heading, paragraph, code block, table row, piece of raw HTML or rule."""

    def __init__(self, kind: str, start: int, end: int, utf8: bytes = b"") -> None:
        super().__init__(utf8)
        self.kind = kind
        self.start = start
        self.end = end
        # For a heading, 1 to 6.
        self.level = 0
        # Where each list and list item around it starts, outermost first.
        self.enclosing_lists: tuple[int, ...] = ()
        self.enclosing_items: tuple[int, ...] = ()
        # It is the first block of a list item.
        self.opens_item = False
        # It is the row of a table's column titles.
        self.opens_table = False
        self.quoted = False
        # The kind of alert that it is in, such as `Caution` for `> [!CAUTION]`.
        self.callout = ""
        # The label of the footnote that it defines, and those that it refers to.
        self.footnote = ""
        self.cited_footnotes: list[str] = []
        # Inside raw HTML that keeps it from the reader.
        self.hidden = False
        # How many of its first characters are bold.
        self.bold_lead_length = 0
        # The index in `text` at which each bold run starts.
        self.bold_starts: list[int] = []
        # Where its links and images lead, those in raw HTML too.
        self.addresses: list[str] = []

    def part(self, first: int, stop: int) -> "Block":
        """Return the characters from `first` to `stop` as a block of their own."""
        part = Block(self.kind, *self.span(first, stop), self._utf8)
        part.add_from(self, first, stop)
        part.addresses = [link.destination for link in part.links]
        part.bold_starts = [start - first for start in self.bold_starts if first <= start < stop]
        part.hidden, part.quoted = self.hidden, self.quoted
        return part


def read_blocks(utf8: bytes) -> list[Block]:
    """Return the blocks of a Markdown doc, in order."""
    reader = _Reader(utf8)
    for event, span in parser.parse(utf8):
        # An event is a bare name such as `SoftBreak`, or a one-key dict such as `{"Text": "a"}`.
        if type(event) is str:
            reader.feed(event, None, span["start"], span["end"])
        else:
            ((kind, value),) = event.items()
            reader.feed(kind, value, span["start"], span["end"])
    return reader.blocks


def is_heading(block: Block) -> bool:
    """Tell whether a block is a heading that starts a section: not one in a list or a quote."""
    return block.kind == HEADING and not block.enclosing_items and not block.quoted


def section_of(blocks: Sequence[Block], heading: int) -> range:
    """Return the indexes of the blocks under a heading, with those of its subsections."""
    end = heading + 1
    while end < len(blocks):
        if is_heading(blocks[end]) and blocks[end].level <= blocks[heading].level:
            break
        end += 1
    return range(heading + 1, end)


def _name_and_detail(tag: Any) -> tuple[str, Any]:
    """Split one of the parser's tags, which is a bare name or `{name: detail}`."""
    if type(tag) is str:
        return tag, None
    ((name, detail),) = tag.items()
    return name, detail


class _Reader:
    """Builds blocks from the Markdown parser's events."""

    # Deeper lists than any real doc has are flattened, to keep the cost linear.
    _MAX_DEPTH = 32

    def __init__(self, utf8: bytes) -> None:
        self.utf8 = utf8
        self.blocks: list[Block] = []
        # The block that text is being added to.
        self._open: Block | None = None
        # Where each open list and list item starts.
        self._lists: list[int] = []
        self._items: list[int] = []
        self._next_block_opens_item = False
        # For each open quote, the kind of alert that it is, if any.
        self._quotes: list[str] = []
        self._footnote = ""
        # For each open link, its index in the block's text and its destination.
        self._links: list[tuple[int, str]] = []
        self._image_depth = 0
        self._bold_starts: list[int] = []
        self._code_tag_depth = 0
        self._hiding_tags: list[str] = []
        self._in_comment = False

    def feed(self, kind: str, value: Any, start: int, end: int) -> None:
        """Update the blocks with one event of the Markdown parser, covering bytes `start` to `end`.

        Text that is added as `literal` is kept, but is not scanned as prose.
        """
        if kind == "Start":
            tag, detail = _name_and_detail(value)
            self._start_tag(tag, detail, start, end)
        elif kind == "End" and value == "Paragraph":
            self._close_block()
        elif kind == "End":
            tag, _ = _name_and_detail(value)
            self._end_tag(tag, end)
        elif kind == "Text":
            # An HTML block was added whole at its start. Text in it would only repeat its indent.
            if self._open is None or self._open.kind != HTML:
                self._add_text(value, start, end)
        elif kind in ("Code", "InlineMath", "DisplayMath"):
            self._add_text(value, start, end, literal=True)
        elif kind in ("SoftBreak", "HardBreak"):
            self._add_text("\n", start, end)
        elif kind == "InlineHtml":
            self._add_html(start, end)
        elif kind == "TaskListMarker":
            checkbox = "[x] " if value else "[ ] "
            self._add_text(checkbox, start, end, literal=True)
        elif kind == "FootnoteReference":
            self._extend_block(start, end).cited_footnotes.append(value.casefold())
        elif kind == "Rule":
            self._begin_block(RULE, start, end)
            self._open = None

    def _start_tag(self, tag: str, detail: Any, start: int, end: int) -> None:
        """Handle the parser's start of a block, of inline markup, or of a container such as a list.

        Images and struck-out text keep their `![` and `~~`, so that they differ from plain text.
        """
        if tag in _LEAVES:
            self._begin_block(_LEAVES[tag], start, end).opens_table = tag == "TableHead"
        elif tag == "Heading":
            self._begin_block(HEADING, start, end).level = parser.heading_level(detail)
        elif tag == "HtmlBlock":
            self._begin_block(HTML, start, end)
            self._add_html(start, end)
        elif tag == "Link":
            self._links.append((len(self._extend_block(start, end)), detail["dest_url"]))
            self._extend_block(start, end).addresses.append(detail["dest_url"])
        elif tag == "Image":
            self._add_text("![", start, start + 2, literal=True)
            self._extend_block(start, start).addresses.append(detail["dest_url"])
            self._image_depth += 1
        elif tag == "Strong":
            self._bold_starts.append(len(self._extend_block(start, end)))
        elif tag == "Strikethrough":
            self._add_text("~~", start, start, literal=True)
        elif tag == "Emphasis":
            self._extend_block(start, end)
        elif tag != "TableCell":
            self._enter_container(tag, detail, start)

    def _end_tag(self, tag: str, end: int) -> None:
        """Handle the parser's end of inline markup, a table cell, a block or a container.

        Links and bold runs are recorded on the open block. Images, struck-out text and cells get a
        closing mark in its text.
        """
        if tag == "Link":
            block = self._extend_block(end, end)
            link_start, destination = self._links.pop()
            block.links.append(LinkedText(link_start, len(block), destination))
        elif tag == "Image":
            self._image_depth -= 1
            self._add_text("]", end, end, literal=True)
        elif tag == "Strong":
            block = self._extend_block(end, end)
            bold_start = self._bold_starts.pop()
            block.bold_starts.append(bold_start)
            if bold_start == 0:
                block.bold_lead_length = len(block)
        elif tag == "Strikethrough":
            self._add_text("~~", end, end, literal=True)
        elif tag == "TableCell":
            self._add_text(" | ", end, end, literal=True)
        elif tag != "Emphasis":
            self._leave_container(tag)

    def _enter_container(self, tag: str, detail: Any, start: int) -> None:
        """Close the open block, and note the list, item, quote or footnote that starts here."""
        self._close_block()
        if tag == "List":
            self._lists.append(start)
            self._next_block_opens_item = False
        elif tag == "Item":
            self._items.append(start)
            self._next_block_opens_item = True
        elif tag == "BlockQuote":
            self._quotes.append(detail or "")
        elif tag == "FootnoteDefinition":
            self._footnote = detail.casefold()

    def _leave_container(self, tag: str) -> None:
        """Close the open block, and the list, item, quote or footnote if one ends here."""
        self._close_block()
        if tag == "List":
            self._lists.pop()
            self._next_block_opens_item = False
        elif tag == "Item":
            self._items.pop()
            self._next_block_opens_item = False
        elif tag == "BlockQuote":
            self._quotes.pop()
        elif tag == "FootnoteDefinition":
            self._footnote = ""

    def _begin_block(self, kind: str, start: int, end: int) -> Block:
        """Open and return a new block, which knows the containers that are open around it."""
        block = Block(kind, start, end, self.utf8)
        block.enclosing_lists = tuple(self._lists[: self._MAX_DEPTH])
        block.enclosing_items = tuple(self._items[: self._MAX_DEPTH])
        block.opens_item = self._next_block_opens_item
        if self._quotes:
            block.quoted, block.callout = True, self._quotes[-1]
        block.footnote = self._footnote
        block.hidden = self._in_comment or bool(self._hiding_tags)
        self._next_block_opens_item = False
        self._open = block
        self.blocks.append(block)
        return block

    def _close_block(self) -> None:
        """End the open block, and with it any `<code>` that was left open."""
        self._open = None
        self._code_tag_depth = 0

    def _extend_block(self, start: int, end: int) -> Block:
        """Stretch the open block to `end` and return it. If none is open, begin a paragraph."""
        block = self._open
        if block is None:
            # A tight list item has text but no paragraph of its own.
            return self._begin_block(PARAGRAPH, start, end)
        if end > block.end:
            block.end = end
        return block

    def _add_text(self, text: str, start: int, end: int, *, literal: bool = False) -> None:
        """Add text to the open block. In code, or in an image's description, it is literal."""
        block = self._extend_block(start, end)
        if block.kind == CODE or self._code_tag_depth > 0 or self._image_depth > 0:
            literal = True
        block.add(text, start, end, literal=literal)

    def _add_html(self, start: int, end: int) -> None:
        """Add the text of raw HTML to the open block, and keep track of its tags and comments."""
        is_inline = self._extend_block(start, end).kind != HTML
        if self._in_comment and b"-->" in self.utf8[start:end]:
            self._in_comment = False
        position = start
        for tag in html.tags(self.utf8, start, end):
            self._add_source(position, tag.start)
            position = tag.end
            if tag.name:
                self._add_html_tag(tag, is_inline)
            elif not self.utf8.endswith(b">", 0, tag.end):
                # A comment that is not closed here goes on over the next blocks.
                self._in_comment = True
        self._add_source(position, end)

    def _add_html_tag(self, tag: html.Tag, is_inline: bool) -> None:
        """Track an opening or closing HTML tag, and add any text that it renders as to the block.

        `is_inline` says that the tag is within a paragraph, rather than in a block of raw HTML.
        """
        if tag.closing:
            self._close_element(tag.name)
        else:
            self._open_element(tag, is_inline)
        if is_inline and tag.name not in _MARKUP_TAGS and not tag.hides:
            # `Vec<String>` parses as a tag, but it was written as text.
            self._add_source(tag.start, tag.end, literal=True)
        if tag.name == "br":
            self._add_text("\n", tag.start, tag.end)

    def _open_element(self, tag: html.Tag, is_inline: bool) -> None:
        """Note an HTML element that makes code of its content, or hides it from the reader."""
        if address := tag.attributes.get("href") or tag.attributes.get("src"):
            self._extend_block(tag.start, tag.end).addresses.append(address.text)
        if tag.name in _CODE_TAGS:
            self._code_tag_depth += 1
        if tag.hides and tag.name not in _VOID_TAGS:
            # The tag goes into the text, so that hiding or striking out words counts as an edit.
            self._add_text(f"<{tag.name}>", tag.start, tag.end, literal=True)
            # Prose often holds a stray `<template>`; only a block can hide what follows.
            if not is_inline:
                self._hiding_tags.append(tag.name)

    def _close_element(self, name: str) -> None:
        """Note the end of an HTML element that made code of its content, or hid it."""
        if name in _CODE_TAGS and self._code_tag_depth > 0:
            self._code_tag_depth -= 1
        if self._hiding_tags and self._hiding_tags[-1] == name:
            self._hiding_tags.pop()

    def _add_source(self, start: int, end: int, *, literal: bool = False) -> None:
        """Add bytes of the file to the open block just as they are written."""
        self._add_text(self.utf8[start:end].decode(), start, end, literal=literal)
