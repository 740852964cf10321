"""The frozen text of a doc: changelog entries, releases and frozen lists."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from mnemo.extract.facts import Entry, LedgerOptions, Unprotected
from mnemo.extract.formats.markdown.blocks import (
    CODE,
    HEADING,
    HTML,
    PARAGRAPH,
    RULE,
    Block,
    is_heading,
    section_of,
)
from mnemo.extract.scanners.dates import DATE, WEEKDAY
from mnemo.extract.scanners.references import ENTRY_NUMBER
from mnemo.extract.scanners.releases import UNRELEASED, dated_releases, read_releases
from mnemo.extract.scanners.sections import split_number
from mnemo.model.text import nfc

NUMBERED, DATED, RECORD, RELEASE, FROZEN_DECISION, LIST = (
    "numbered",
    "dated",
    "record",
    "release",
    "decision",
    "list",
)
LIST_MARKER = rb"<!--\s*mnemo:\s*frozen-list\s+(.*?)\s*-->"
# Opens the item of a code block, which is compared exactly.
CODE_ITEM = "```\n"


class LedgerLayout(NamedTuple):
    entries: list[Entry]
    # The indexes of the blocks that describe the past.
    past: set[int]
    unprotected: tuple[Unprotected, ...]


class _Draft(NamedTuple):
    kind: str
    id: str
    blocks: list[int]
    package: str = ""


@lru_cache(maxsize=64)
def _folded(text: str) -> str:
    return re.sub(r"^\W+|\b\W+$", "", " ".join(nfc(text).casefold().split()))


def is_changelog_title(heading: str, titles: Sequence[str]) -> bool:
    words = nfc(heading).casefold()
    if not any("".join(_folded(each).split()[:1]) in words for each in titles):
        return False
    title = re.sub(r"\A\s*(?:[A-Z]|[IVX]+)[.)]\s|\{:? ?#[^{}]*\}\s*\Z", "", heading)
    return _folded(split_number(title)[1]) in map(_folded, titles)


def read_ledger(utf8: bytes, blocks: Sequence[Block], options: LedgerOptions) -> LedgerLayout:
    releases = read_releases(blocks) if options.releases else ()
    drafts = [_Draft(RELEASE, each.version, each.blocks, each.package) for each in releases]
    released = {index for draft in drafts for index in draft.blocks}
    missed: list[tuple[str, Block]] = []
    for title, body in _changelogs(blocks, options.titles if options.prefix else ()):
        found = _entries(blocks, [index for index in body if index not in released], options.prefix)
        drafts += found
        beside = blocks[body.stop : body.stop + 1]
        misplaced = any(_opened(block, options.prefix, "") for block in beside)
        # A section that only points to the changelog has nothing to protect.
        lists = any(blocks[index].opens_item or is_heading(blocks[index]) for index in body)
        if not found and (lists or misplaced) and not options.releases:
            missed.append(("changelog", title))
        missed += (("entry", block) for block in _near_misses(blocks, found, body, released))
    if options.releases:
        drafts = drafts or [_Draft(RELEASE, e.version, e.blocks) for e in dated_releases(blocks)]
        missed += (("release", block) for block in _missed_releases(blocks, drafts))
    logs = [body for _, body in _changelogs(blocks, options.log_titles)]
    taken = {index for draft in drafts for index in draft.blocks}
    for body in [range(len(blocks))] if options.log else logs:
        drafts += _entries(blocks, [index for index in body if index not in taken], "")
    entries = [_entry(blocks, draft) for draft in drafts]
    if options.lists and b"frozen-list" in utf8:
        entries += _frozen_lists(utf8, blocks)
    unprotected = tuple(
        Unprotected(kind, " ".join(block.text.split()[:3]), *block.span(0, len(block)))
        for kind, block in missed[-1:]
    )
    past = {index for draft in drafts for index in draft.blocks}
    return LedgerLayout(entries, past, unprotected)


def _near_misses(
    blocks: Sequence[Block], entries: list[_Draft], body: range, released: set[int]
) -> Iterator[Block]:
    """The bullets and headings that stand beside entries, and open with a number of some kind."""
    owned = released.union(*(each.blocks for each in entries))
    places = {(blocks[each.blocks[0]].level, blocks[each.blocks[0]].lists) for each in entries}
    for block in (blocks[index] for index in body if index not in owned):
        is_beside = (block.opens_item or is_heading(block)) and (block.level, block.lists) in places
        if is_beside and re.search("[0-9]", block.text[:20]):
            yield block


def _missed_releases(blocks: Sequence[Block], releases: list[_Draft]) -> Iterator[Block]:
    """With no release, any heading but the title. Otherwise one beside them, with a version."""
    owned = {index for each in releases for index in each.blocks}
    levels, covered = {blocks[each.blocks[0]].level for each in releases}, 0
    for index, block in enumerate(blocks):
        if is_heading(block) and index not in owned and index >= covered and block.text.strip():
            below = section_of(blocks, index)
            if re.match(UNRELEASED, block.text) or "unreleased" in block.text.lower():
                covered = below.stop
            elif releases:
                has_version = re.search(r"[0-9]\.[0-9]+(?:\.[0-9]|\W*\Z)", block.text)
                is_topic = re.search("(?i)migrat|upgrad", block.text)
                if (
                    block.level in levels
                    and has_version
                    and not is_topic
                    and owned.isdisjoint(below)
                ):
                    yield block
            elif index and any(blocks[each].opens_item for each in below):
                yield block
                return


def frozen_decision(blocks: Sequence[Block], left_out: Sequence[Block]) -> Entry:
    """A whole decision as one entry, less its status and number. Its id is in the file's name."""
    omitted = set(left_out)
    kept = [
        index
        for index, block in enumerate(blocks)
        if block not in omitted and not re.fullmatch(r"(?i)\W*status\W*", block.text)
    ]
    entry = _entry(blocks, _Draft(FROZEN_DECISION, "", kept))._replace(footer=0)
    if kept and blocks[kept[0]].kind == HEADING and entry.items:
        title = re.sub(r"^(?:[A-Za-z]+[ -]?)?[0-9]+[a-z]?\b\W*", "", entry.items[0])
        entry = entry._replace(items=(title, *entry.items[1:]))
    rest = [(line, block.start) for block in left_out for line in _beside_status(block)]
    return entry._replace(
        items=entry.items + tuple(line for line, _ in rest),
        offsets=entry.offsets + tuple(start for _, start in rest),
    )


def _beside_status(block: Block) -> Iterator[str]:
    """`Status:` often shares its paragraph with the date, the deciders or the decision."""
    parts = re.split(r"\n(?=\w[\w -]{1,20}:)", block.text)
    for part in parts:
        if len(parts) == 1 or re.match(r"(?i)\W*(?:status|super[sc]ede|amend)", part):
            lines = part.split("\n")
            ends = (i for i in range(1, len(lines)) if not _runs_on(lines[i - 1], lines[i]))
            part = "\n".join(lines[next(ends, len(lines)) :])
        if part.strip():
            yield " ".join(part.split())


def _runs_on(line: str, following: str) -> bool:
    """Whether a sentence was wrapped between the two."""
    is_open = re.search(r"(?:\b(?:by|and|the|of|on|in|at|to|for|with)|,|[sc]eded)\s*\Z", line)
    return bool(is_open or re.match(r"[a-z0-9(]", following))


def _changelogs(blocks: Sequence[Block], titles: Sequence[str]) -> Iterator[tuple[Block, range]]:
    covered = 0
    for index, block in enumerate(blocks if titles else ()):
        if index >= covered and is_heading(block) and is_changelog_title(block.text, titles):
            body = section_of(blocks, index)
            covered = body.stop
            yield block, body


def _entries(blocks: Sequence[Block], body: Sequence[int], prefix: str) -> list[_Draft]:
    drafts: list[_Draft] = []
    headings: list[_Draft] = []
    bullet: _Draft | None = None
    for index in body:
        block = blocks[index]
        if bullet and block.items[:1] != blocks[bullet.blocks[0]].items:
            bullet = None
        if is_heading(block):
            while headings and blocks[headings[-1].blocks[0]].level >= block.level:
                headings.pop()
        draft = _opened(block, prefix, headings[-1].kind if headings else "")
        # `#### Round 1 verification` is part of `### Round 1`.
        if draft and not any(draft.id == above.id for above in headings):
            drafts.append(draft)
            if block.kind == HEADING:
                headings.append(draft)
            else:
                bullet = draft
        if owner := bullet or (headings[-1] if headings else None):
            owner.blocks.append(index)
    return drafts


def _opened(block: Block, prefix: str, within: str) -> _Draft | None:
    """The entry that `block` starts, given the kind of entry that it stands within."""
    is_bullet = block.kind == PARAGRAPH and block.opens_item and len(block.items) == 1
    if block.hidden or block.footnote or not (is_bullet or is_heading(block)):
        return None
    if is_bullet and within == NUMBERED:
        return None
    text = nfc(block.text).lstrip()
    bare = re.sub(r"^[^\w~<!]+", "", text)
    if prefix and (match := _opening(prefix).match(text) or _opening(prefix).match(bare)):
        return _Draft(NUMBERED, prefix + match[1], [])
    if not within and (match := re.match(f"(?:Date: )?{WEEKDAY}?({DATE})", bare)):
        return _Draft(DATED, match[1], [])
    return None


@cache
def _opening(prefix: str) -> re.Pattern[str]:
    """Looser than a citation, since under a changelog's title `round #2` can mean nothing else."""
    words = r"\s+".join(map(re.escape, prefix.rstrip(" -#").split(" ")))
    return re.compile(rf"(?i:{words})(?:[\s#:._\u2010-\u2014-]|(?i:no\b))*({ENTRY_NUMBER})")


def _entry(blocks: Sequence[Block], draft: _Draft) -> Entry:
    own = [blocks[index] for index in draft.blocks]
    if not own:
        return Entry(draft.kind, draft.id, 0, 0, ())
    span = own[0].span(0, len(own[0])) if len(own[0]) else (own[0].start, own[0].start)
    # A release's headline is free, and its `### Fixed` headings only sort the items.
    counted = [b for b in own if b.kind != HEADING] if draft.kind == RELEASE else own
    counted = [block for block in counted if _item(block) and not block.footnote]
    rules = [block.start for block in own if block.kind == RULE and not block.items]
    is_last = bool(rules) and draft.blocks[-1] == len(blocks) - 1
    footer = sum(block.start > rules[-1] for block in counted) if is_last else 0
    if labels := {label for block in counted for label in block.cited_footnotes}:
        at = len(counted) - footer
        counted[at:at] = (block for block in blocks if block.footnote in labels and _item(block))
    items, offsets = tuple(map(_item, counted)), tuple(block.start for block in counted)
    linked = tuple(" ".join(block.text.split()) for block in counted)
    linked = linked if any("[[" in item for item in linked) else ()
    return Entry(
        draft.kind, draft.id, *span, items, offsets, draft.package, footer, own[-1].end, linked
    )


def _item(block: Block) -> str:
    if block.hidden:
        return ""
    if block.kind == CODE:
        return CODE_ITEM + "\n".join(line.rstrip() for line in block.text.rstrip().split("\n"))
    text = block.text
    if "[" in text:
        # Whether brackets show depends on a definition elsewhere, which may be repaired.
        text = "".join(
            shown for shown, prose in zip(text, block.prose, strict=True) if prose not in "[]"
        )
    return " ".join(text.split()).removesuffix(" |")


def _frozen_lists(utf8: bytes, blocks: Sequence[Block]) -> Iterator[Entry]:
    pattern = re.compile(LIST_MARKER)
    for index, block in enumerate(blocks):
        marker = pattern.search(utf8, block.start, block.end) if block.kind != CODE else None
        # In a paragraph, the marker counts unless it is shown as code.
        if marker is None or (block.kind != HTML and "frozen-list" in block.text):
            continue
        members = [member for member in _next_list(blocks, index) if _item(member)]
        items, offsets = tuple(map(_item, members)), tuple(member.start for member in members)
        until = members[-1].end if members else marker.end()
        yield Entry(LIST, nfc(marker[1].decode()), *marker.span(), items, offsets, until=until)


def _next_list(blocks: Sequence[Block], marker: int) -> Iterator[Block]:
    depth, wanted = len(blocks[marker].lists), None
    for position in range(marker + 1, len(blocks)):
        block = blocks[position]
        if wanted is None and len(block.lists) > depth:
            wanted = block.lists[: depth + 1]
        if wanted is None:
            if block.kind == HEADING:
                return
        elif len(block.lists) > depth and block.lists[:depth] == wanted[:depth]:
            # Another bullet marker starts another list, but a reader sees one.
            yield block
        else:
            return
