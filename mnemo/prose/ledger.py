"""The frozen text of a doc: changelog entries, releases and frozen lists."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from mnemo.core.model.facts import Entry, LedgerOptions, Unprotected
from mnemo.core.model.text import nfc
from mnemo.formats.markdown.blocks import (
    CODE,
    HEADING,
    HTML,
    PARAGRAPH,
    ROW,
    Block,
    is_heading,
    section_of,
)
from mnemo.prose.dates import possible_days
from mnemo.prose.entries import (
    DATED,
    LIST,
    RELEASE,
    EntryBlocks,
    item_text,
    labels_above,
    with_text,
)
from mnemo.prose.entry_openings import group_into_entries, opening_id, with_entries_apart
from mnemo.prose.plain_releases import listed_releases, with_version_lines
from mnemo.prose.releases import UNRELEASED, Release, dated_releases, read_releases
from mnemo.prose.sections import split_number

LIST_MARKER = rb"<!--\s*mnemo:\s*frozen-list\s+(.*?)\s*-->"

# The `A. ` or `IV) ` before a heading's title, or the `{#anchor}` after it.
_HEADING_DECORATION = r"\A\s*(?:[A-Z]|[IVX]+)[.)]\s|\{:? ?#[^{}]*\}\s*\Z"
# How many of its first characters may hold the number of something meant as an entry.
_MAX_NUMBER_OFFSET = 20
# `1.2.3` anywhere, or `1.2` at the end.
_VERSION = r"[0-9]\.[0-9]+(?:\.[0-9]|\W*\Z)"


class LedgerLayout(NamedTuple):
    """A doc's frozen entries, and where they stand among its blocks."""

    entries: list[Entry]
    # The indexes of the blocks in changelog entries, releases and logs, which describe the past.
    history_blocks: set[int]
    # At most one block that looks like an entry and was not recognised, for a notice.
    unprotected: tuple[Unprotected, ...]


class _NearMiss(NamedTuple):
    """A block that looks like a changelog, an entry or a release, and is not frozen."""

    # "changelog", "entry", "release" or "log".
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
    doc_blocks, blocks = blocks, ledger_blocks(utf8, blocks, options)
    found: list[EntryBlocks] = []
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
        if not found:
            found += _release_entries(listed_releases(blocks))
        near_misses += [_NearMiss("release", block) for block in _missed_releases(blocks, found)]
    found += _read_logs(blocks, options, _blocks_in(found))
    if options.log and not found:
        near_misses += [_NearMiss("log", block) for block in _undated_entries(blocks)[:1]]
    labels = labels_above(blocks, found)
    entries = [with_text(utf8, blocks, entry, labels.get(entry.blocks[0], "")) for entry in found]
    if options.lists and b"frozen-list" in utf8:
        entries += _frozen_lists(utf8, blocks)
    unprotected = tuple(map(_unprotected, near_misses[-1:]))
    history_blocks = _blocks_in(found)
    if blocks is not doc_blocks:
        history_blocks = _overlapping(doc_blocks, [blocks[index] for index in history_blocks])
    return LedgerLayout(entries, history_blocks, unprotected)


def ledger_blocks(utf8: bytes, blocks: Sequence[Block], options: LedgerOptions) -> Sequence[Block]:
    """Return a doc's blocks as its ledger is read, which is `blocks` itself for most docs.

    In release notes, a line that opens with a version becomes a heading. In a changelog or a
    log, a paragraph with an entry on each line is split into them.
    """
    if options.releases:
        blocks = with_version_lines(utf8, blocks)
    blocks = with_entries_apart(blocks, _log_bodies(blocks, options), prefix="")
    if not options.prefix:
        return blocks
    bodies = [body for _, body in titled_sections(blocks, options.titles)]
    return with_entries_apart(blocks, bodies, options.prefix)


def _overlapping(blocks: Sequence[Block], others: list[Block]) -> set[int]:
    """Return the indexes of the `blocks` in which one of the `others` ends."""
    starts = [block.start for block in blocks]
    return {bisect_right(starts, other.end - 1) - 1 for other in others}


def _release_entries(releases: Iterable[Release]) -> Iterator[EntryBlocks]:
    for version, package, indexes in releases:
        yield EntryBlocks(RELEASE, version, indexes, package)


def _blocks_in(entries: list[EntryBlocks]) -> set[int]:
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
) -> tuple[list[EntryBlocks], list[_NearMiss]]:
    """Return the entries under headings such as "Changelog", and the near misses for a notice.

    A near miss is a changelog in which no entry was recognised, or a block that looks like an entry
    and is not one. The blocks at the indexes `in_releases` already belong to a release.
    """
    all_entries: list[EntryBlocks] = []
    near_misses: list[_NearMiss] = []
    for heading, body in titled_sections(blocks, options.titles):
        outside_releases = [index for index in body if index not in in_releases]
        entries = group_into_entries(blocks, outside_releases, options.prefix)
        entries = _without_datelines(blocks, entries, body)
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


def _without_datelines(
    blocks: Sequence[Block], entries: list[EntryBlocks], body: range
) -> list[EntryBlocks]:
    """Leave out the paragraphs that open with a date, in a changelog that versions divide."""
    others = []
    for entry in entries:
        opening = blocks[entry.blocks[0]]
        if entry.kind != DATED or opening.kind != PARAGRAPH or opening.opens_item:
            others.append(entry)
    if len(others) < len(entries) and any(read_releases(blocks[body.start : body.stop])):
        return others
    return entries


def _should_have_entries(blocks: Sequence[Block], body: range, options: LedgerOptions) -> bool:
    """Say whether a changelog section in which no entry was recognised deserves a notice.

    It does if its `body` has bullets, rows or subheadings, or the heading just after it is an
    entry at the wrong level. A section that only points to another file has nothing to protect.
    """
    for index in body:
        if blocks[index].opens_item or blocks[index].kind in (HEADING, ROW):
            return True
        if looks_numbered(blocks[index].text):
            return True
    if body.stop == len(blocks):
        return False
    return bool(opening_id(blocks[body.stop].text, options.prefix))


def _log_bodies(blocks: Sequence[Block], options: LedgerOptions) -> list[range]:
    """Return where a vault's log is: the whole doc, or the sections with one of `log_titles`."""
    if options.log:
        return [range(len(blocks))]
    return [body for _, body in titled_sections(blocks, options.log_titles)]


def _read_logs(
    blocks: Sequence[Block], options: LedgerOptions, taken: set[int]
) -> list[EntryBlocks]:
    """Return the entries of a vault's log: the headings, bullets, rows and lines that are dated.

    The blocks at the indexes `taken` already belong to other entries.
    """
    entries: list[EntryBlocks] = []
    for body in _log_bodies(blocks, options):
        available = [index for index in body if index not in taken]
        # A log has no numbered entries, so it has no prefix for them.
        entries += group_into_entries(blocks, available, prefix="")
    return entries


def _undated_entries(blocks: Sequence[Block]) -> list[Block]:
    """Return the blocks of a log that hold a date, though none opens with one."""
    return [block for block in blocks if block.kind != CODE and possible_days(block.text)]


def _missed_entries(
    blocks: Sequence[Block], entries: list[EntryBlocks], body: Sequence[int]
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
        if is_beside_entry and looks_numbered(block.text):
            yield block


def looks_numbered(text: str) -> bool:
    """Tell whether a text has a digit near its start, as one that is meant as an entry has."""
    return bool(re.search("[0-9]", text[:_MAX_NUMBER_OFFSET]))


def _missed_releases(blocks: Sequence[Block], releases: list[EntryBlocks]) -> Iterator[Block]:
    """Yield the headings that look like releases but were not recognised, for a notice.

    Such a heading holds a version and has the level of the real `releases`. If there are none, it
    is the first heading with a list below it, other than the doc's title, or else the first list or
    table outside the unreleased changes.
    """
    in_releases = _blocks_in(releases)
    release_levels = {blocks[release.blocks[0]].level for release in releases}
    unreleased_end = 0
    for index, block in enumerate(blocks):
        if index in in_releases or index < unreleased_end:
            continue
        if not releases and (block.opens_item or block.kind == ROW) and block.text.strip():
            yield block
            return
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


def titled_sections(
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
        list_blocks = [item for item in _next_list(blocks, index) if item_text(item)]
        items = tuple(map(item_text, list_blocks))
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
