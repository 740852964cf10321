"""An entry of a ledger, and the items by which it is compared between commits."""

from collections.abc import Sequence
from typing import NamedTuple

from mnemo.core.model.facts import Entry
from mnemo.formats.markdown.blocks import CODE, HEADING, ROW, RULE, Block, is_heading

# The kinds of entry. A record is an entry of the store.
NUMBERED = "numbered"
DATED = "dated"
RECORD = "record"
RELEASE = "release"
FROZEN_DECISION = "decision"
LIST = "list"
# Opens the item of a code block, which is compared exactly.
CODE_ITEM = "```\n"
_FINGERPRINT_DIGITS = 24


class EntryBlocks(NamedTuple):
    """An entry whose text is not read yet. `blocks` has the indexes of its blocks."""

    kind: str
    id: str
    blocks: list[int]
    # For a release, the package that its heading names, if any.
    package: str = ""


def with_text(utf8: bytes, blocks: Sequence[Block], found: EntryBlocks, under: str = "") -> Entry:
    """Build the `Entry` that is compared between commits, from the indexes of its blocks.

    Its items are the texts that may not change: one for each block, and one for each footnote that
    those cite, wherever in the doc it is defined.
    """
    own_blocks = [blocks[index] for index in found.blocks]
    if not own_blocks:
        return Entry(found.kind, found.id, start=0, end=0, items=())
    opening = own_blocks[0]
    span = opening.span(0, len(opening)) if len(opening) else (opening.start, opening.start)
    item_blocks = []
    for block in own_blocks:
        # A release's heading may be reworded, and its `### Fixed` headings only group the items.
        may_change = found.kind == RELEASE and block.kind == HEADING
        if not may_change and not block.footnote and item_text(block):
            item_blocks.append(block)
    footer_length = 0
    # An entry that runs to the end of the doc may have taken in the doc's footer.
    if found.blocks[-1] == len(blocks) - 1:
        footer_length = _count_after_last_rule(own_blocks, item_blocks)
    # Footnotes go before the footer, which must stay last to be known by its length.
    footer_start = len(item_blocks) - footer_length
    item_blocks[footer_start:footer_start] = _cited_footnotes(blocks, item_blocks)
    return Entry(
        found.kind,
        found.id,
        *span,
        items=tuple(map(item_text, item_blocks)),
        offsets=tuple(block.start for block in item_blocks),
        key=found.package,
        footer_length=footer_length,
        until=own_blocks[-1].end,
        linked=_with_wikilink_brackets(item_blocks),
        is_brief=opening.kind != HEADING and not opening.opens_item,
        fingerprint=_fingerprint(utf8, own_blocks, item_blocks),
        under=under,
    )


def labels_above(blocks: Sequence[Block], found: list[EntryBlocks]) -> dict[int, str]:
    """Map the index of the block that opens each entry to its `Entry.under`, if it has one."""
    openings = {entry.blocks[0]: entry.kind for entry in found if entry.blocks}
    labels = {}
    headings: list[Block] = []
    header = ""
    for index, block in enumerate(blocks[: max(openings, default=-1) + 1]):
        if block.kind == ROW:
            if block.opens_table:
                header = item_text(block)
            elif index in openings:
                labels[index] = header
        elif is_heading(block):
            headings = [above for above in headings if above.level < block.level]
            if index not in openings:
                headings.append(block)
            elif headings and openings[index] == RELEASE:
                labels[index] = item_text(headings[-1])
    return labels


def _fingerprint(utf8: bytes, blocks: list[Block], item_blocks: list[Block]) -> str:
    """Hash an entry's source, and its addresses and footnotes, which may be defined elsewhere."""
    import hashlib

    digest = hashlib.sha256(utf8[blocks[0].start : blocks[-1].end].rstrip())
    for block in blocks:
        if block.addresses:
            digest.update(" ".join(block.addresses).encode())
    digest.update("".join(block.footnote for block in item_blocks).encode())
    return digest.hexdigest()[:_FINGERPRINT_DIGITS]


def _count_after_last_rule(own_blocks: list[Block], item_blocks: list[Block]) -> int:
    """Count the items after an entry's last `---`, which may be the file's footer."""
    for block in reversed(own_blocks):
        if block.kind == RULE and not block.enclosing_items:
            return len([item for item in item_blocks if item.start > block.start])
    return 0


def _cited_footnotes(blocks: Sequence[Block], citing: list[Block]) -> list[Block]:
    """Return the blocks that define the footnotes, such as `[^1]`, that the `citing` blocks use.

    They are frozen along with the entry that cites them. A block that is empty or hidden, as in an
    HTML comment, has no `item_text` to compare between commits, and is left out.
    """
    labels: set[str] = set()
    for block in citing:
        labels.update(block.cited_footnotes)
    if not labels:
        return []
    return [block for block in blocks if block.footnote in labels and item_text(block)]


def _with_wikilink_brackets(item_blocks: list[Block]) -> tuple[str, ...]:
    """Return the texts of a changelog or log entry's blocks with their `[[wikilinks]]` intact.

    A committed entry may not change, and is compared without brackets. This copy shows which words
    were links, so that `[[Old]]` may become `[[New]]` when that note is renamed. It is `()` if the
    entry has no wikilink.
    """
    if not any("[[" in block.text for block in item_blocks):
        return ()
    return tuple(" ".join(block.text.split()) for block in item_blocks)


def item_text(block: Block) -> str:
    """Return the text by which a frozen block is compared between commits, or "" if it is hidden.

    Code keeps its lines and indentation. Prose has its whitespace collapsed, so it may be
    rewrapped.
    """
    if block.hidden:
        return ""
    if block.kind == CODE:
        return CODE_ITEM + "\n".join(line.rstrip() for line in block.text.rstrip().split("\n"))
    text = block.text
    if "[" in text:
        # Drop the brackets outside code: `[a][b]` renders with them only while `b` is undefined,
        # and defining it is no edit of this block. `prose` is `text` with its code blanked.
        characters = zip(text, block.prose, strict=True)
        text = "".join(shown for shown, in_prose in characters if in_prose not in "[]")
    # The text of a table row ends in a cell separator.
    return " ".join(text.split()).removesuffix(" |")
