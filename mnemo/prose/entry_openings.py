"""Where the entries of a changelog begin: at a heading, a bullet, a paragraph or a row."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise

from mnemo.core.model.text import nfc
from mnemo.formats.markdown.blocks import HEADING, PARAGRAPH, ROW, Block, is_heading
from mnemo.prose.dates import DATE, WEEKDAY
from mnemo.prose.entries import DATED, NUMBERED, EntryBlocks
from mnemo.prose.references import ENTRY_NUMBER

# An emoji or a bracket before an entry's id. Struck-out text, tags and images are not skipped.
_ENTRY_DECORATION = r"^[^\w~<!]+"
_ENTRY_DATE = f"(?:Date: )?{WEEKDAY}?({DATE})"
# What sets an id off from a paragraph's words, unlike the subject of "Round 7 was hard".
_AFTER_ID = r"[ \t]*(?:[:(\u2013\u2014]|-\s|\n|\Z)"


def group_into_entries(
    blocks: Sequence[Block], body: Sequence[int], prefix: str
) -> list[EntryBlocks]:
    """Group the blocks at the indexes `body` into the changelog entries that they belong to.

    An entry opens with a date, or with `prefix` and a number (`Round 7` for the prefix `Round `).
    With an empty `prefix`, as in a vault's log, only dates count.
    Entries may nest, and a block belongs to the innermost.
    """
    entries: list[EntryBlocks] = []
    open_headings: list[EntryBlocks] = []
    # The entry that a bullet, a paragraph or a row has opened.
    inner: EntryBlocks | None = None
    header: Block | None = None
    for index in body:
        block = blocks[index]
        if block.opens_table or block.kind != ROW:
            header = block if block.opens_table else None
        if is_heading(block):
            # A heading ends the entries that headings of its own or a deeper level opened.
            while open_headings and blocks[open_headings[-1].blocks[0]].level >= block.level:
                open_headings.pop()
        if inner and not _goes_on_with(blocks[inner.blocks[0]], block):
            inner = None
        opened = _entry_opened_by(block, prefix, open_headings[-1].kind if open_headings else "")
        if not opened and not open_headings:
            opened = _brief_entry_opened_by(block, prefix, header)
        # `#### Round 1 verification` is part of `### Round 1`.
        if opened and not any(opened.id == above.id for above in open_headings):
            if inner and inner.id == opened.id and opened.kind == NUMBERED and not block.opens_item:
                # Rows in a run may share their id.
                opened = inner
            else:
                entries.append(opened)
            if block.kind == HEADING:
                open_headings.append(opened)
            else:
                inner = opened
        if inner:
            inner.blocks.append(index)
        elif open_headings:
            open_headings[-1].blocks.append(index)
    return entries


def _goes_on_with(opening: Block, block: Block) -> bool:
    """Say whether an entry that is no heading's still includes a later block.

    A bullet has what is indented under it, a row the rows after it, and a paragraph all that
    follows it up to a heading.
    """
    if opening.opens_item:
        return block.enclosing_items[:1] == opening.enclosing_items
    if opening.kind == ROW:
        return block.kind == ROW and not block.opens_table
    return not is_heading(block)


def _entry_opened_by(block: Block, prefix: str, enclosing_kind: str) -> EntryBlocks | None:
    """Return a new entry with no blocks yet, if this heading or top-level bullet opens one.

    `enclosing_kind` is the kind of the entry whose heading the block is under, or empty.
    """
    is_bullet = block.kind == PARAGRAPH and block.opens_item and len(block.enclosing_items) == 1
    if block.hidden or block.footnote or not (is_bullet or is_heading(block)):
        return None
    # The bullets under `### Round 7` are its items, even one that starts with `Round 6`.
    if is_bullet and enclosing_kind == NUMBERED:
        return None
    opened = opening_id(block.text, prefix)
    # Within another entry, a date is only part of that entry's text.
    if opened and opened.kind == DATED and enclosing_kind:
        return None
    return opened


def _brief_entry_opened_by(block: Block, prefix: str, header: Block | None) -> EntryBlocks | None:
    """Return a new entry with no blocks yet, if this row or paragraph opens one.

    `header` is the first row of the table that the block is in.
    """
    if block.hidden or block.footnote or block.quoted or block.enclosing_items:
        return None
    if header is not None:
        # Under a column that is headed `Round`, `7` is `Round 7`.
        column, _, _ = header.text.partition(" | ")
        return opening_id(block.text, prefix) or opening_id(f"{column} {block.text}", prefix)
    if block.kind == PARAGRAPH:
        return opening_id(block.text, prefix, _after_id(prefix, 0 in block.bold_starts))
    return None


def _after_id(prefix: str, is_bold: bool) -> str:
    """Return a regex for what must follow the id that opens a paragraph or one of its lines.

    Nothing need follow a bold id, or a date in a log, where there is little else than entries.
    """
    if is_bold or not prefix:
        return ""
    return _AFTER_ID


def opening_id(text: str, prefix: str, followed_by: str = "") -> EntryBlocks | None:
    """Return an entry with no blocks yet, if a text opens with `prefix` and a number, or a date.

    `followed_by` is a regex for what must come next.
    """
    text = nfc(text).lstrip()
    undecorated = re.sub(_ENTRY_DECORATION, "", text)
    if prefix:
        pattern = _numbered_opening(prefix, followed_by)
        if match := pattern.match(text) or pattern.match(undecorated):
            return EntryBlocks(NUMBERED, prefix + match[1], blocks=[])
    if match := re.match(_ENTRY_DATE + followed_by, undecorated):
        return EntryBlocks(DATED, match[1], blocks=[])
    return None


@cache
def _numbered_opening(prefix: str, followed_by: str) -> re.Pattern[str]:
    """Return a pattern for an entry's prefix and number, the number being group 1.

    It is looser than a citation, since under a changelog's title `round #2` can mean nothing else.
    """
    words = r"\s+".join(map(re.escape, prefix.rstrip(" -#").split(" ")))
    separator = r"(?:[\s#:._\u2010-\u2014-]|(?i:no\b))*"
    return re.compile(rf"(?i:{words}){separator}({ENTRY_NUMBER}){followed_by}")


def with_entries_apart(
    blocks: Sequence[Block], bodies: Iterable[range], prefix: str
) -> Sequence[Block]:
    """Return the blocks, with each paragraph in `bodies` split if it has an entry on each line.

    To add a line to such a paragraph is then no edit of the entries above. If there is nothing to
    split, `blocks` itself is returned.
    """
    parts_by_index = {}
    for body in bodies:
        for index in body:
            block = blocks[index]
            if block.kind != PARAGRAPH or block.enclosing_items or "\n" not in block.text:
                continue
            if _brief_entry_opened_by(block, prefix, header=None):
                starts = [0, *_later_openings(block, prefix), len(block)]
                if len(starts) > 2:
                    parts_by_index[index] = [block.part(*span) for span in pairwise(starts)]
    if not parts_by_index:
        return blocks
    apart = []
    for index, block in enumerate(blocks):
        apart += parts_by_index.get(index, [block])
    return apart


def _later_openings(paragraph: Block, prefix: str) -> list[int]:
    """List the indexes in a paragraph's text at which a line after the first opens an entry."""
    bold_starts = set(paragraph.bold_starts)
    starts = []
    for line in re.finditer(r"(?<=\n).+", paragraph.text):
        if opening_id(line[0], prefix, _after_id(prefix, line.start() in bold_starts)):
            starts.append(line.start())
    return starts
