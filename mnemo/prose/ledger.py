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
_NUMBER_REACH = 20
# `1.2.3` anywhere, or `1.2` at the end.
_VERSION = r"[0-9]\.[0-9]+(?:\.[0-9]|\W*\Z)"
# The `ADR-0007: ` or `7. ` that a decision's title opens with.
_DECISION_NUMBER = r"^(?:[A-Za-z]+[ -]?)?[0-9]+[a-z]?\b\W*"
_BEFORE_LABEL = r"\n(?=\w[\w -]{1,20}:)"
_STATUS_FIELD = r"(?i)\W*(?:status|super[sc]ede|amend)"
# No sentence ends with one of these.
_OPEN_ENDING = r"(?:\b(?:by|and|the|of|on|in|at|to|for|with)|,|[sc]eded)\s*\Z"


class LedgerLayout(NamedTuple):
    entries: list[Entry]
    # The indexes of the blocks that describe the past.
    past: set[int]
    unprotected: tuple[Unprotected, ...]


class _Draft(NamedTuple):
    """An entry whose text is not read yet. `blocks` has the indexes of its blocks."""

    kind: str
    id: str
    blocks: list[int]
    package: str = ""


class _Miss(NamedTuple):
    """A block that looks like a changelog, an entry or a release, and is not frozen."""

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
    """Return a doc's frozen entries, and the last thing in it that only looks like one."""
    drafts: list[_Draft] = []
    misses: list[_Miss] = []
    if options.releases:
        drafts += _release_drafts(read_releases(blocks))
    if options.prefix:
        in_changelogs, misses = _read_changelogs(blocks, options, _blocks_in(drafts))
        drafts += in_changelogs
    if options.releases:
        if not drafts:
            drafts += _release_drafts(dated_releases(blocks))
        misses += [_Miss("release", block) for block in _missed_releases(blocks, drafts)]
    drafts += _read_logs(blocks, options, _blocks_in(drafts))
    entries = [_entry(blocks, draft) for draft in drafts]
    if options.lists and b"frozen-list" in utf8:
        entries += _frozen_lists(utf8, blocks)
    unprotected = tuple(map(_unprotected, misses[-1:]))
    return LedgerLayout(entries, _blocks_in(drafts), unprotected)


def _release_drafts(releases: Iterable[Release]) -> Iterator[_Draft]:
    for version, package, indexes in releases:
        yield _Draft(RELEASE, version, indexes, package)


def _blocks_in(drafts: list[_Draft]) -> set[int]:
    indexes: set[int] = set()
    for draft in drafts:
        indexes.update(draft.blocks)
    return indexes


def _unprotected(miss: _Miss) -> Unprotected:
    kind, block = miss
    first_words = " ".join(block.text.split()[:3])
    return Unprotected(kind, first_words, *block.span(0, len(block)))


def _read_changelogs(
    blocks: Sequence[Block], options: LedgerOptions, in_releases: set[int]
) -> tuple[list[_Draft], list[_Miss]]:
    """Return the entries under the changelog titles, and what was probably meant as one.

    The blocks whose indexes are in `in_releases` already belong to a release.
    """
    drafts: list[_Draft] = []
    misses: list[_Miss] = []
    for heading, body in _titled_sections(blocks, options.titles):
        free = [index for index in body if index not in in_releases]
        entries = _entries(blocks, free, options.prefix)
        drafts += entries
        if not entries and not options.releases and _should_have_entries(blocks, body, options):
            misses.append(_Miss("changelog", heading))
        misses += [_Miss("entry", block) for block in _missed_entries(blocks, entries, free)]
    return drafts, misses


def _should_have_entries(blocks: Sequence[Block], body: range, options: LedgerOptions) -> bool:
    """Say whether a changelog section lists things, or has an entry misplaced just after it.

    A section that only points to the changelog has nothing to protect.
    """
    if any(blocks[index].opens_item or is_heading(blocks[index]) for index in body):
        return True
    if body.stop == len(blocks):
        return False
    return _entry_opened_by(blocks[body.stop], options.prefix, "") is not None


def _read_logs(blocks: Sequence[Block], options: LedgerOptions, taken: set[int]) -> list[_Draft]:
    """Return the dated entries of a vault's log, among the blocks that are not `taken`."""
    if options.log:
        bodies = [range(len(blocks))]
    else:
        bodies = [body for _, body in _titled_sections(blocks, options.log_titles)]
    drafts: list[_Draft] = []
    for body in bodies:
        drafts += _entries(blocks, [index for index in body if index not in taken], prefix="")
    return drafts


def _missed_entries(
    blocks: Sequence[Block], entries: list[_Draft], body: Sequence[int]
) -> Iterator[Block]:
    """Yield the bullets and headings that stand beside entries, and open with some number."""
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
        if is_beside_entry and re.search("[0-9]", block.text[:_NUMBER_REACH]):
            yield block


def _missed_releases(blocks: Sequence[Block], releases: list[_Draft]) -> Iterator[Block]:
    """Yield the headings that were probably meant as releases, and are not read as such.

    Those stand on a level with the releases and hold a version. In a doc with no release, it is
    the first heading with a list below it, other than the title.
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
    """Return a whole decision as one entry, less its status and number, which may change.

    `left_out` has the blocks that state the status. The id is empty: it is in the file's name.
    """
    status_blocks = set(left_out)
    kept = []
    for index, block in enumerate(blocks):
        if block not in status_blocks and not re.fullmatch(r"(?i)\W*status\W*", block.text):
            kept.append(index)
    entry = _entry(blocks, _Draft(FROZEN_DECISION, "", kept))
    items, offsets = list(entry.items), list(entry.offsets)
    if items and blocks[kept[0]].kind == HEADING:
        items[0] = re.sub(_DECISION_NUMBER, "", items[0])
    for block in left_out:
        for field in _fields_beside_status(block):
            items.append(field)
            offsets.append(block.start)
    return entry._replace(items=tuple(items), offsets=tuple(offsets), footer_length=0)


def _fields_beside_status(block: Block) -> Iterator[str]:
    """Yield the parts of a status block that are not the status, and so stay frozen.

    `Status:` often shares its paragraph with the date, the deciders or the decision.
    """
    fields = re.split(_BEFORE_LABEL, block.text)
    for field in fields:
        if len(fields) == 1 or re.match(_STATUS_FIELD, field):
            field = _without_first_statement(field)
        if field.strip():
            yield " ".join(field.split())


def _without_first_statement(text: str) -> str:
    """Return the text without its first line, and the lines onto which that one is wrapped."""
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


def _entries(blocks: Sequence[Block], body: Sequence[int], prefix: str) -> list[_Draft]:
    """Group the blocks at the indexes `body` into entries, each opened by a heading or a bullet.

    Entries may nest, and a block belongs to the innermost. With no `prefix`, only a date opens one.
    """
    drafts: list[_Draft] = []
    open_headings: list[_Draft] = []
    open_bullet: _Draft | None = None
    for index in body:
        block = blocks[index]
        if (
            open_bullet
            and block.enclosing_items[:1] != blocks[open_bullet.blocks[0]].enclosing_items
        ):
            open_bullet = None
        if is_heading(block):
            while open_headings and blocks[open_headings[-1].blocks[0]].level >= block.level:
                open_headings.pop()
        enclosing_kind = open_headings[-1].kind if open_headings else ""
        draft = _entry_opened_by(block, prefix, enclosing_kind)
        # `#### Round 1 verification` is part of `### Round 1`.
        if draft and not any(draft.id == above.id for above in open_headings):
            drafts.append(draft)
            if block.kind == HEADING:
                open_headings.append(draft)
            else:
                open_bullet = draft
        if open_bullet:
            open_bullet.blocks.append(index)
        elif open_headings:
            open_headings[-1].blocks.append(index)
    return drafts


def _entry_opened_by(block: Block, prefix: str, enclosing_kind: str) -> _Draft | None:
    """Return the entry that a heading or top-level bullet opens with `Round 7` or with a date.

    `enclosing_kind` is the kind of the entry that the block stands within, or empty.
    """
    is_bullet = block.kind == PARAGRAPH and block.opens_item and len(block.enclosing_items) == 1
    if block.hidden or block.footnote or not (is_bullet or is_heading(block)):
        return None
    if is_bullet and enclosing_kind == NUMBERED:
        return None
    text = nfc(block.text).lstrip()
    undecorated = re.sub(_ENTRY_DECORATION, "", text)
    if prefix:
        pattern = _numbered_opening(prefix)
        if match := pattern.match(text) or pattern.match(undecorated):
            return _Draft(NUMBERED, prefix + match[1], [])
    if enclosing_kind:
        return None
    if match := re.match(_ENTRY_DATE, undecorated):
        return _Draft(DATED, match[1], [])
    return None


@cache
def _numbered_opening(prefix: str) -> re.Pattern[str]:
    """Return a pattern for an entry's prefix and number, the number being group 1.

    It is looser than a citation, since under a changelog's title `round #2` can mean nothing else.
    """
    words = r"\s+".join(map(re.escape, prefix.rstrip(" -#").split(" ")))
    return re.compile(rf"(?i:{words})(?:[\s#:._\u2010-\u2014-]|(?i:no\b))*({ENTRY_NUMBER})")


def _entry(blocks: Sequence[Block], draft: _Draft) -> Entry:
    """Return the entry for a draft, with an item for each of its blocks and cited footnotes."""
    own_blocks = [blocks[index] for index in draft.blocks]
    if not own_blocks:
        return Entry(draft.kind, draft.id, 0, 0, ())
    opening = own_blocks[0]
    span = opening.span(0, len(opening)) if len(opening) else (opening.start, opening.start)
    item_blocks = []
    for block in own_blocks:
        # A release's headline is free, and its `### Fixed` headings only sort the items.
        is_free = draft.kind == RELEASE and block.kind == HEADING
        if not is_free and not block.footnote and _item_text(block):
            item_blocks.append(block)
    footer = 0
    if draft.blocks[-1] == len(blocks) - 1:
        footer = _count_after_last_rule(own_blocks, item_blocks)
    footer_start = len(item_blocks) - footer
    item_blocks[footer_start:footer_start] = _cited_footnotes(blocks, item_blocks)
    return Entry(
        draft.kind,
        draft.id,
        *span,
        items=tuple(map(_item_text, item_blocks)),
        offsets=tuple(block.start for block in item_blocks),
        key=draft.package,
        footer_length=footer,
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
    """Return the blocks that define the footnotes to which the `citing` blocks refer."""
    labels: set[str] = set()
    for block in citing:
        labels.update(block.cited_footnotes)
    if not labels:
        return []
    return [block for block in blocks if block.footnote in labels and _item_text(block)]


def _with_wikilink_brackets(item_blocks: list[Block]) -> tuple[str, ...]:
    """Return the text of every item with its brackets, or nothing if none has a wikilink."""
    if not any("[[" in block.text for block in item_blocks):
        return ()
    return tuple(" ".join(block.text.split()) for block in item_blocks)


def _item_text(block: Block) -> str:
    """Return the text by which a block is compared: code exactly, and prose however it wraps."""
    if block.hidden:
        return ""
    if block.kind == CODE:
        return CODE_ITEM + "\n".join(line.rstrip() for line in block.text.rstrip().split("\n"))
    text = block.text
    if "[" in text:
        # Whether brackets show depends on a definition elsewhere, which may be repaired.
        characters = zip(text, block.prose, strict=True)
        text = "".join(shown for shown, in_prose in characters if in_prose not in "[]")
    return " ".join(text.split()).removesuffix(" |")


def _frozen_lists(utf8: bytes, blocks: Sequence[Block]) -> Iterator[Entry]:
    """Yield an entry for each `frozen-list` marker, with the items of the list that follows it."""
    pattern = re.compile(LIST_MARKER)
    for index, block in enumerate(blocks):
        if block.kind == CODE:
            continue
        marker = pattern.search(utf8, block.start, block.end)
        # In a paragraph, the marker counts unless it is shown as code.
        if marker is None or (block.kind != HTML and "frozen-list" in block.text):
            continue
        members = [member for member in _next_list(blocks, index) if _item_text(member)]
        items = tuple(map(_item_text, members))
        offsets = tuple(member.start for member in members)
        until = members[-1].end if members else marker.end()
        yield Entry(LIST, nfc(marker[1].decode()), *marker.span(), items, offsets, until=until)


def _next_list(blocks: Sequence[Block], marker: int) -> Iterator[Block]:
    """Yield the blocks of the first list after the block at `marker`, unless a heading is first."""
    depth = len(blocks[marker].enclosing_lists)
    position = marker + 1
    while position < len(blocks) and len(blocks[position].enclosing_lists) <= depth:
        if blocks[position].kind == HEADING:
            return
        position += 1
    for index in range(position, len(blocks)):
        block = blocks[index]
        # Another bullet marker starts another list, but a reader sees one. So only the lists
        # around it are compared.
        if (
            len(block.enclosing_lists) <= depth
            or block.enclosing_lists[:depth] != blocks[position].enclosing_lists[:depth]
        ):
            return
        yield block
