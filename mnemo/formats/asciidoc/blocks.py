"""A doc's headings, paragraphs, list items and code, with the text that they show."""

import re
from collections.abc import Iterator

from mnemo.formats import CodeBlock
from mnemo.formats.asciidoc.inline import PASSTHROUGH
from mnemo.formats.asciidoc.pieces import Kind, Piece, read_pieces
from mnemo.formats.markdown.blocks import CODE, HEADING, PARAGRAPH, Block
from mnemo.formats.passage import LinkedText

_BLOCK_KINDS = {
    Kind.HEADING: HEADING,
    Kind.PARAGRAPH: PARAGRAPH,
    Kind.BLOCK_TITLE: PARAGRAPH,
    Kind.CODE: CODE,
    Kind.RAW: CODE,
}
# Deeper lists than any real doc has are flattened, to keep the cost linear.
_MAX_DEPTH = 32
_MARKUP = re.compile(
    rb"`(?P<code>[^`]++)`"
    rb"|(?:link:|xref:|(?=https?://))(?P<address>[^\s\[]{1,300}+)\[(?P<words>[^\[\]]*+)\]"
    rb"|<<(?P<target>[^\s,<>][^,<>]*+)(?:, *+(?P<label>[^<>]*+))?>>"
    rb"|(?<![\w*])\*\*?(?P<bold>[^\s*][^*]*+)\*\*?(?!\w)"
    rb"|(?P<anchor> ?\[\[[^\[\]]++\]\])"
    rb"|" + PASSTHROUGH
)


def read_blocks(utf8: bytes) -> list[Block]:
    """Return a doc's headings, paragraphs and code, each with its place in the lists."""
    blocks = []
    lists = _OpenLists()
    for piece in read_pieces(utf8):
        if piece.kind not in _BLOCK_KINDS:
            continue
        block = Block(_BLOCK_KINDS[piece.kind], piece.start, piece.end, utf8)
        block.level = piece.level
        if block.kind == CODE:
            block.add(utf8[piece.start : piece.end].decode(), piece.start, piece.end, literal=True)
        else:
            _add_text(block, utf8, piece.start, piece.end)
        lists.place(block, piece)
        blocks.append(block)
    return blocks


def read_code_blocks(utf8: bytes) -> Iterator[CodeBlock]:
    """Yield the content of each listing and literal block, with its language."""
    for piece in read_pieces(utf8):
        if piece.kind == Kind.CODE:
            yield CodeBlock(piece.language, piece.start, piece.end)


class _OpenLists:
    """The lists around a block. An item nests in the one above unless its marker is in use."""

    def __init__(self) -> None:
        self._markers: list[bytes] = []
        self._lists: list[int] = []
        self._items: list[int] = []

    def place(self, block: Block, piece: Piece) -> None:
        if piece.marker:
            self._open_item(piece)
        elif not piece.is_attached:
            self._markers, self._lists, self._items = [], [], []
        block.opens_item = bool(piece.marker)
        block.enclosing_lists, block.enclosing_items = tuple(self._lists), tuple(self._items)

    def _open_item(self, piece: Piece) -> None:
        if piece.marker in self._markers:
            depth = self._markers.index(piece.marker)
        else:
            depth = min(len(self._markers), _MAX_DEPTH)
            self._lists[depth:] = [piece.start]
        del self._lists[depth + 1 :]
        self._markers[depth:] = [piece.marker]
        self._items[depth:] = [piece.start]


def _add_text(block: Block, utf8: bytes, start: int, end: int) -> None:
    """Add a span to a block without its markup. Code and passthroughs are literal."""
    position = start
    for markup in _MARKUP.finditer(utf8, start, end):
        block.add(utf8[position : markup.start()].decode(), position, markup.start())
        position = markup.end()
        if markup["address"]:
            _add_link(block, utf8, markup, "address", "words")
        elif markup["target"]:
            _add_link(block, utf8, markup, "target", "label")
        elif markup["bold"]:
            _add_bold(block, utf8, *markup.span("bold"))
        elif not markup["anchor"]:
            group = "code" if markup["code"] else 0
            block.add(markup[group].decode(), *markup.span(group), literal=True)
    block.add(utf8[position:end].decode(), position, end)


def _add_bold(block: Block, utf8: bytes, start: int, end: int) -> None:
    first = len(block)
    block.bold_starts.append(first)
    _add_text(block, utf8, start, end)
    if first == 0:
        block.bold_lead_length = len(block)


def _add_link(block: Block, utf8: bytes, link: re.Match[bytes], address: str, words: str) -> None:
    """Add a link by the names of its groups. One without words shows its address."""
    first = len(block)
    destination = link[address].decode()
    if link[words]:
        _add_text(block, utf8, *link.span(words))
    else:
        block.add(destination, *link.span(address), literal=True)
    if not re.search("[#./]", destination):
        destination = f"#{destination}"
    # A link in the words of another is part of that one.
    while block.links and block.links[-1].start >= first:
        block.links.pop()
    block.links.append(LinkedText(first, len(block), destination))
    block.addresses.append(destination)
