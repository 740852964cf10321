"""The frozen text of a doc: changelog entries, releases and frozen lists."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from mnemo.core.model.facts import Entry, LedgerOptions, Unprotected
from mnemo.core.model.text import nfc
from mnemo.formats.markdown.blocks import (
    CODE,
    HEADING,
    HTML,
    PARAGRAPH,
    RULE,
    Block,
    is_heading,
    section_of,
)
from mnemo.prose.dates import DATE, WEEKDAY
from mnemo.prose.references import ENTRY_NUMBER
from mnemo.prose.releases import UNRELEASED, Release, dated_releases, read_releases
from mnemo.prose.sections import split_number

# The kinds of entry. A record is an entry of the store.
NUMBERED = "numbered"
DATED = "dated"
RECORD = "record"
RELEASE = "release"
FROZEN_DECISION = "decision"
LIST = "list"
LIST_MARKER = rb"<!--\s*mnemo:\s*frozen-list\s+(.*?)\s*-->"
# Opens the item of a code block, which is compared exactly.
CODE_ITEM = "```\n"

# The `A. ` or `IV) ` before a heading's title, or the `{#anchor}` after it.
_HEADING_DECORATION = r"\A\s*(?:[A-Z]|[IVX]+)[.)]\s|\{:? ?#[^{}]*\}\s*\Z"
# An emoji or a bracket before an entry's id. Struck-out text, tags and images are not skipped.
_ENTRY_DECORATION = r"^[^\w~<!]+"
_ENTRY_DATE = f"(?:Date: )?{WEEKDAY}?({DATE})"
# How many of its first characters may hold the number of something meant as an entry.
_MAX_NUMBER_OFFSET = 20
# `1.2.3` anywhere, or `1.2` at the end.
_VERSION = r"[0-9]\.[0-9]+(?:\.[0-9]|\W*\Z)"
# The `ADR-0007: ` or `7. ` that a decision's title opens with.
_DECISION_NUMBER = r"^(?:[A-Za-z]+[ -]?)?[0-9]+[a-z]?\b\W*"
_BEFORE_LABEL = r"\n(?=\w[\w -]{1,20}:)"
_STATUS_FIELD = r"(?i)\W*(?:status|super[sc]ede|amend)"
# No sentence ends with one of these.
_OPEN_ENDING = r"(?:\b(?:by|and|the|of|on|in|at|to|for|with)|,|[sc]eded)\s*\Z"


class LedgerLayout(NamedTuple):
    """A doc's frozen entries, and where they stand among its blocks."""

    entries: list[Entry]
    # The indexes of the blocks in changelog entries, releases and logs, which describe the past.
    history_blocks: set[int]
    # At most one block that looks like an entry and was not recognised, for a notice.
    unprotected: tuple[Unprotected, ...]


class _EntryBlocks(NamedTuple):
    """An entry whose text is not read yet. `blocks` has the indexes of its blocks."""

    kind: str
    id: str
    blocks: list[int]
    # For a release, the package that its heading names, if any.
    package: str = ""


class _NearMiss(NamedTuple):
    """A block that looks like a changelog, an entry or a release, and is not frozen."""

    # "changelog", "entry" or "release".
    kind: str
    block: Block


@lru_cache(maxsize=64)
def _folded(title: str) -> str:
    """Return a title without its case, its extra spaces and the punctuation around it."""
    words = nfc(title).casefold().split()
    return re.sub(r"^\W+|\b\W+$", "", " ".join(words))


def is_changelog_title(heading: str, titles: Sequence[str]) -> bool:
    """Say whether a heading is one of `titles`, apart from its case, numbering and anchor."""
    # Most headings lack every title's first word, which is quick to see.
    folded_heading = nfc(heading).casefold()
    if not any(_folded(title).partition(" ")[0] in folded_heading for title in titles):
        return False
    _, bare_heading = split_number(re.sub(_HEADING_DECORATION, "", heading))
    return _folded(bare_heading) in map(_folded, titles)


def read_ledger(utf8: bytes, blocks: Sequence[Block], options: LedgerOptions) -> LedgerLayout:
    """Find the text of a doc that may not change once committed, and return it as entries.

    An entry is a release, a changelog entry such as `Round 7`, a dated log entry or a marked list.
    The last block that looks like one but was not recognised is returned too, for a notice.
    """
    found: list[_EntryBlocks] = []
    near_misses: list[_NearMiss] = []
    if options.releases:
        found += _release_entries(read_releases(blocks))
    # `prefix` is the word before an entry's number. If it is empty, changelogs are not read.
    if options.prefix:
        in_changelogs, near_misses = _read_changelogs(blocks, options, _blocks_in(found))
        found += in_changelogs
    if options.releases:
        # Release notes without version numbers may have dates for headings.
        if not found:
            found += _release_entries(dated_releases(blocks))
        near_misses += [_NearMiss("release", block) for block in _missed_releases(blocks, found)]
    found += _read_logs(blocks, options, _blocks_in(found))
    entries = [_with_text(blocks, entry) for entry in found]
    if options.lists and b"frozen-list" in utf8:
        entries += _frozen_lists(utf8, blocks)
    unprotected = tuple(map(_unprotected, near_misses[-1:]))
    return LedgerLayout(entries, _blocks_in(found), unprotected)


def _release_entries(releases: Iterable[Release]) -> Iterator[_EntryBlocks]:
    for version, package, indexes in releases:
        yield _EntryBlocks(RELEASE, version, indexes, package)


def _blocks_in(entries: list[_EntryBlocks]) -> set[int]:
    """Return the indexes of all the blocks that belong to any of the entries."""
    indexes: set[int] = set()
    for entry in entries:
        indexes.update(entry.blocks)
    return indexes


def _unprotected(miss: _NearMiss) -> Unprotected:
    """Describe a block that was not recognised as frozen text, by its first words and its span.

    The user gets a notice there, since edits to it will not be caught.
    """
    kind, block = miss
    first_words = " ".join(block.text.split()[:3])
    return Unprotected(kind, first_words, *block.span(0, len(block)))


def _read_changelogs(
    blocks: Sequence[Block], options: LedgerOptions, in_releases: set[int]
) -> tuple[list[_EntryBlocks], list[_NearMiss]]:
    """Return the entries under headings such as "Changelog", and the near misses for a notice.

    A near miss is a changelog in which no entry was recognised, or a block that looks like an entry
    and is not one. The blocks at the indexes `in_releases` already belong to a release.
    """
    all_entries: list[_EntryBlocks] = []
    near_misses: list[_NearMiss] = []
    for heading, body in _titled_sections(blocks, options.titles):
        outside_releases = [index for index in body if index not in in_releases]
        entries = _group_into_entries(blocks, outside_releases, options.prefix)
        all_entries += entries
        # `options.releases` means that the doc is release notes. There a changelog holds versions
        # such as `1.2.0` and needs no entries, and missed versions get a notice of their own.
        if not entries and not options.releases and _should_have_entries(blocks, body, options):
            near_misses.append(_NearMiss("changelog", heading))
        near_misses += [
            _NearMiss("entry", block)
            for block in _missed_entries(blocks, entries, outside_releases)
        ]
    return all_entries, near_misses


def _should_have_entries(blocks: Sequence[Block], body: range, options: LedgerOptions) -> bool:
    """Say whether a changelog section in which no entry was recognised deserves a notice.

    It does if its `body` has bullets or subheadings, or the heading just after it is an entry at
    the wrong level. A section that only points to another file has nothing to protect.
    """
    if any(blocks[index].opens_item or is_heading(blocks[index]) for index in body):
        return True
    if body.stop == len(blocks):
        return False
    return _entry_opened_by(blocks[body.stop], options.prefix, enclosing_kind="") is not None


def _read_logs(
    blocks: Sequence[Block], options: LedgerOptions, taken: set[int]
) -> list[_EntryBlocks]:
    """Return the entries of a vault's log: the headings and bullets that open with a date.

    The log is the whole doc if `options.log` is set, and otherwise the sections with one of
    `options.log_titles`. The blocks at the indexes `taken` already belong to other entries.
    """
    if options.log:
        bodies = [range(len(blocks))]
    else:
        bodies = [body for _, body in _titled_sections(blocks, options.log_titles)]
    entries: list[_EntryBlocks] = []
    for body in bodies:
        available = [index for index in body if index not in taken]
        # A log has no numbered entries, so it has no prefix for them.
        entries += _group_into_entries(blocks, available, prefix="")
    return entries


def _missed_entries(
    blocks: Sequence[Block], entries: list[_EntryBlocks], body: Sequence[int]
) -> Iterator[Block]:
    """Yield the blocks in a changelog's `body` that look like entries but were not recognised.

    Such a block is a bullet or heading at the same depth as a real entry, with a digit near its
    start, such as the misspelt `Rund 8` after `Round 7`.
    """
    in_entries = _blocks_in(entries)
    entry_depths = set()
    for entry in entries:
        opening = blocks[entry.blocks[0]]
        entry_depths.add((opening.level, opening.enclosing_lists))
    for index in body:
        block = blocks[index]
        if index in in_entries or not (block.opens_item or is_heading(block)):
            continue
        is_beside_entry = (block.level, block.enclosing_lists) in entry_depths
        if is_beside_entry and re.search("[0-9]", block.text[:_MAX_NUMBER_OFFSET]):
            yield block


def _missed_releases(blocks: Sequence[Block], releases: list[_EntryBlocks]) -> Iterator[Block]:
    """Yield the headings that look like releases but were not recognised, for a notice.

    Such a heading holds a version and has the level of the real `releases`. If there are none, it
    is the first heading with a list below it, other than the doc's title.
    """
    in_releases = _blocks_in(releases)
    release_levels = {blocks[release.blocks[0]].level for release in releases}
    unreleased_end = 0
    for index, block in enumerate(blocks):
        if index in in_releases or index < unreleased_end:
            continue
        if not is_heading(block) or not block.text.strip():
            continue
        body = section_of(blocks, index)
        # Unreleased changes are meant to be edited, so that whole section is skipped.
        if re.match(UNRELEASED, block.text) or "unreleased" in block.text.lower():
            unreleased_end = body.stop
        elif releases:
            is_beside_releases = block.level in release_levels and in_releases.isdisjoint(body)
            is_guide = re.search("(?i)migrat|upgrad", block.text)
            if is_beside_releases and re.search(_VERSION, block.text) and not is_guide:
                yield block
        elif index > 0 and any(blocks[below].opens_item for below in body):
            yield block
            return


def whole_file_entry(blocks: Sequence[Block], left_out: Sequence[Block]) -> Entry:
    """Return a decision record as one frozen entry, so that later edits to it can be reported.

    Its status and the number in its title may change, and are dropped. `left_out` has the blocks
    that state the status. The entry's id is empty, because the file's name gives it.
    """
    status_blocks = set(left_out)
    kept = []
    for index, block in enumerate(blocks):
        if block not in status_blocks and not re.fullmatch(r"(?i)\W*status\W*", block.text):
            kept.append(index)
    entry = _with_text(blocks, _EntryBlocks(FROZEN_DECISION, id="", blocks=kept))
    items, offsets = list(entry.items), list(entry.offsets)
    if items and blocks[kept[0]].kind == HEADING:
        items[0] = re.sub(_DECISION_NUMBER, "", items[0])
    # Other fields that share a block with the status, such as `Date:`, do stay frozen.
    for block in left_out:
        for field in _fields_beside_status(block):
            items.append(field)
            offsets.append(block.start)
    return entry._replace(items=tuple(items), offsets=tuple(offsets), footer_length=0)


def _fields_beside_status(block: Block) -> Iterator[str]:
    """Yield the text in a decision's status block that is not the status, and so stays frozen.

    For a paragraph with the lines `Status: accepted` and `Date: 2024-03-01`, that is the second.
    """
    fields = re.split(_BEFORE_LABEL, block.text)
    for field in fields:
        # A block with no further label opens with the status, whether or not it says `Status:`.
        if len(fields) == 1 or re.match(_STATUS_FIELD, field):
            field = _text_after_status(field)
        if field.strip():
            yield " ".join(field.split())


def _text_after_status(text: str) -> str:
    """Drop the status that opens a decision's `text`, and return the rest, which may not change.

    The status is the first line, as `Status: superseded by`, and the lines that it wraps onto. A
    line continues the one above if that ends in mid-sentence (as with "by" or a comma), or if it
    starts with a small letter, a digit or a bracket.
    """
    lines = text.split("\n")
    for index in range(1, len(lines)):
        previous, line = lines[index - 1], lines[index]
        is_wrapped = re.search(_OPEN_ENDING, previous) or re.match("[a-z0-9(]", line)
        if not is_wrapped:
            return "\n".join(lines[index:])
    return ""


def _titled_sections(
    blocks: Sequence[Block], titles: Sequence[str]
) -> Iterator[tuple[Block, range]]:
    """Yield the heading and the body of each outermost section that has one of the titles."""
    if not titles:
        return
    section_end = 0
    for index, block in enumerate(blocks):
        if index >= section_end and is_heading(block) and is_changelog_title(block.text, titles):
            body = section_of(blocks, index)
            section_end = body.stop
            yield block, body


def _group_into_entries(
    blocks: Sequence[Block], body: Sequence[int], prefix: str
) -> list[_EntryBlocks]:
    """Group the blocks at the indexes `body` into the changelog entries that they belong to.

    A heading or top-level bullet opens an entry if it starts with a date, or with `prefix` and a
    number (`Round 7` for the prefix `Round `). With an empty `prefix`, only dates count. Entries
    may nest, and a block belongs to the innermost.
    """
    entries: list[_EntryBlocks] = []
    open_headings: list[_EntryBlocks] = []
    open_bullet: _EntryBlocks | None = None
    for index in body:
        block = blocks[index]
        if open_bullet and not _is_in_same_top_level_item(block, blocks[open_bullet.blocks[0]]):
            open_bullet = None
        if is_heading(block):
            # A heading ends the entries that headings of its own or a deeper level opened.
            while open_headings and blocks[open_headings[-1].blocks[0]].level >= block.level:
                open_headings.pop()
        enclosing_kind = open_headings[-1].kind if open_headings else ""
        opened = _entry_opened_by(block, prefix, enclosing_kind)
        # `#### Round 1 verification` is part of `### Round 1`.
        if opened and not any(opened.id == above.id for above in open_headings):
            entries.append(opened)
            if block.kind == HEADING:
                open_headings.append(opened)
            else:
                open_bullet = opened
        if open_bullet:
            open_bullet.blocks.append(index)
        elif open_headings:
            open_headings[-1].blocks.append(index)
    return entries


def _is_in_same_top_level_item(block: Block, bullet: Block) -> bool:
    """Say whether `block` is inside the top-level list item that `bullet` opens, at any depth."""
    # `enclosing_items` lists the items around a block, outermost first. `bullet` has just one.
    return block.enclosing_items[:1] == bullet.enclosing_items


def _entry_opened_by(block: Block, prefix: str, enclosing_kind: str) -> _EntryBlocks | None:
    """Return a new entry with no blocks yet, if this heading or top-level bullet opens one.

    It does if it starts with `prefix` and a number, as in `Round 7`, or with a date.
    `enclosing_kind` is the kind of the entry whose heading the block is under, or empty.
    """
    is_bullet = block.kind == PARAGRAPH and block.opens_item and len(block.enclosing_items) == 1
    if block.hidden or block.footnote or not (is_bullet or is_heading(block)):
        return None
    # The bullets under `### Round 7` are its items, even one that starts with `Round 6`.
    if is_bullet and enclosing_kind == NUMBERED:
        return None
    text = nfc(block.text).lstrip()
    undecorated = re.sub(_ENTRY_DECORATION, "", text)
    if prefix:
        pattern = _numbered_opening(prefix)
        if match := pattern.match(text) or pattern.match(undecorated):
            return _EntryBlocks(NUMBERED, prefix + match[1], blocks=[])
    # Within another entry, a date is only part of that entry's text.
    if enclosing_kind:
        return None
    if match := re.match(_ENTRY_DATE, undecorated):
        return _EntryBlocks(DATED, match[1], blocks=[])
    return None


@cache
def _numbered_opening(prefix: str) -> re.Pattern[str]:
    """Return a pattern for an entry's prefix and number, the number being group 1.

    It is looser than a citation, since under a changelog's title `round #2` can mean nothing else.
    """
    words = r"\s+".join(map(re.escape, prefix.rstrip(" -#").split(" ")))
    return re.compile(rf"(?i:{words})(?:[\s#:._\u2010-\u2014-]|(?i:no\b))*({ENTRY_NUMBER})")


def _with_text(blocks: Sequence[Block], found: _EntryBlocks) -> Entry:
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
        if not may_change and not block.footnote and _item_text(block):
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
        items=tuple(map(_item_text, item_blocks)),
        offsets=tuple(block.start for block in item_blocks),
        key=found.package,
        footer_length=footer_length,
        until=own_blocks[-1].end,
        linked=_with_wikilink_brackets(item_blocks),
    )


def _count_after_last_rule(own_blocks: list[Block], item_blocks: list[Block]) -> int:
    """Count the items after an entry's last `---`, which may be the file's footer."""
    for block in reversed(own_blocks):
        if block.kind == RULE and not block.enclosing_items:
            return len([item for item in item_blocks if item.start > block.start])
    return 0


def _cited_footnotes(blocks: Sequence[Block], citing: list[Block]) -> list[Block]:
    """Return the blocks that define the footnotes, such as `[^1]`, that the `citing` blocks use.

    They are frozen along with the entry that cites them. A block that is empty or hidden, as in an
    HTML comment, has no `_item_text` to compare between commits, and is left out.
    """
    labels: set[str] = set()
    for block in citing:
        labels.update(block.cited_footnotes)
    if not labels:
        return []
    return [block for block in blocks if block.footnote in labels and _item_text(block)]


def _with_wikilink_brackets(item_blocks: list[Block]) -> tuple[str, ...]:
    """Return the texts of a changelog or log entry's blocks with their `[[wikilinks]]` intact.

    A committed entry may not change, and is compared without brackets. This copy shows which words
    were links, so that `[[Old]]` may become `[[New]]` when that note is renamed. It is `()` if the
    entry has no wikilink.
    """
    if not any("[[" in block.text for block in item_blocks):
        return ()
    return tuple(" ".join(block.text.split()) for block in item_blocks)


def _item_text(block: Block) -> str:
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


def _frozen_lists(utf8: bytes, blocks: Sequence[Block]) -> Iterator[Entry]:
    """Yield an entry for each list that follows a `<!-- mnemo: frozen-list NAME -->` comment.

    The entry's id is NAME, and its items are the texts of the list, which may not change.
    """
    pattern = re.compile(LIST_MARKER)
    for index, block in enumerate(blocks):
        if block.kind == CODE:
            continue
        marker = pattern.search(utf8, block.start, block.end)
        # A real comment is not in a paragraph's rendered text. One that is there is in a code span.
        if marker is None or (block.kind != HTML and "frozen-list" in block.text):
            continue
        list_blocks = [item for item in _next_list(blocks, index) if _item_text(item)]
        items = tuple(map(_item_text, list_blocks))
        offsets = tuple(item.start for item in list_blocks)
        until = list_blocks[-1].end if list_blocks else marker.end()
        yield Entry(LIST, nfc(marker[1].decode()), *marker.span(), items, offsets, until=until)


def _next_list(blocks: Sequence[Block], marker_index: int) -> Iterator[Block]:
    """Yield the blocks of the first list after the block at `marker_index`.

    If that block is itself in a list, only a more deeply nested list counts. Nothing is yielded if
    a heading comes first.
    """
    depth = len(blocks[marker_index].enclosing_lists)
    first = marker_index + 1
    while first < len(blocks) and len(blocks[first].enclosing_lists) <= depth:
        if blocks[first].kind == HEADING:
            return
        first += 1
    for index in range(first, len(blocks)):
        block = blocks[index]
        # Changing from `-` to `*` starts a new list for the parser, though a reader sees one list.
        # So a block need only be in some list at this depth, within the same outer lists.
        if (
            len(block.enclosing_lists) <= depth
            or block.enclosing_lists[:depth] != blocks[first].enclosing_lists[:depth]
        ):
            return
        yield block
