"""The frozen text of a doc: changelog entries, releases and frozen lists."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mnemo.extract.facts import Entry, LedgerOptions, Mark
from mnemo.extract.formats.markdown.blocks import CODE, HEADING, HTML, PARAGRAPH, RULE, Block
from mnemo.extract.scanners.references import entry_pattern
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

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DATE = (
    r"[0-9]{4}([-/.])[0-9]{1,2}\1[0-9]{1,2}(?![0-9])"
    rf"|{_MONTH} [0-9]{{1,2}},? [0-9]{{4}}|[0-9]{{1,2}} {_MONTH},? [0-9]{{4}}"
)
_VERSION = (
    r"\[?(?:[Vv]ersion\s+|[Vv]|(?=[0-9]+\.[0-9]|(?<=\[)[0-9]{1,3}\]|[0-9]{1,3} \([0-9]{4}-))"
    r"((?>[0-9]+(?:\.[0-9]+)*(?:(?:[-+]|\.?[A-Za-z])(?:[\w.+-]*\w)?)?))(?!\w)"
    r"(?!.*\b(?i:migration|upgrad(?:e|ing)) (?i:guide|notes)\Z)"
)


class LedgerLayout(NamedTuple):
    entries: list[Entry]
    # The indexes of the blocks that describe the past.
    past: set[int]
    empty_changelog: Mark | None


class _Draft(NamedTuple):
    kind: str
    id: str
    blocks: list[int]


def is_changelog_title(heading: str, titles: Sequence[str]) -> bool:
    def folded(text: str) -> str:
        return re.sub(r"^\W+|\b\W+$", "", " ".join(nfc(text).casefold().split()))

    title = re.sub(r"\A\s*(?:[A-Z]|[IVX]+)[.)]\s|\{:? ?#[^{}]*\}\s*\Z", "", heading)
    return folded(split_number(title)[1]) in map(folded, titles)


def read_ledger(utf8: bytes, blocks: Sequence[Block], options: LedgerOptions) -> LedgerLayout:
    drafts = list(_releases(blocks)) if options.releases else []
    released = {index for draft in drafts for index in draft.blocks}
    empty = None
    for title, body in _changelogs(blocks, options.titles if options.prefix else ()):
        found = _entries(blocks, [index for index in body if index not in released], options.prefix)
        drafts += found
        beside = blocks[body.stop : body.stop + 1]
        misplaced = any(_opened(block, options.prefix, "") for block in beside)
        if not found and (body or misplaced) and not options.releases:
            empty = empty or Mark(title.text.strip(), *title.span(0, len(title)))
    logs = [body for _, body in _changelogs(blocks, options.log_titles)]
    taken = {index for draft in drafts for index in draft.blocks}
    for body in [range(len(blocks))] if options.log else logs:
        drafts += _entries(blocks, [index for index in body if index not in taken], "")
    entries = [_entry(blocks, draft) for draft in drafts]
    if options.lists:
        entries += _frozen_lists(utf8, blocks)
    return LedgerLayout(entries, {index for draft in drafts for index in draft.blocks}, empty)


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


def _is_heading(block: Block) -> bool:
    return block.kind == HEADING and not block.items and not block.quoted


def _extent(blocks: Sequence[Block], heading: int) -> range:
    """The blocks under a heading."""
    end = heading + 1
    while end < len(blocks):
        if _is_heading(blocks[end]) and blocks[end].level <= blocks[heading].level:
            break
        end += 1
    return range(heading + 1, end)


def _changelogs(blocks: Sequence[Block], titles: Sequence[str]) -> Iterator[tuple[Block, range]]:
    covered = 0
    for index, block in enumerate(blocks if titles else ()):
        if index >= covered and _is_heading(block) and is_changelog_title(block.text, titles):
            body = _extent(blocks, index)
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
        if _is_heading(block):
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
    if block.hidden or block.footnote or not (is_bullet or _is_heading(block)):
        return None
    if is_bullet and within == NUMBERED:
        return None
    text = nfc(block.text).lstrip()
    bare = re.sub(r"^[^\w~<!]+", "", text)
    if prefix and (match := entry_pattern(prefix).match(text) or entry_pattern(prefix).match(bare)):
        return _Draft(NUMBERED, prefix + match[1], [])
    if (match := re.match(_DATE, bare)) and not within:
        return _Draft(DATED, match[0], [])
    return None


def _releases(blocks: Sequence[Block]) -> Iterator[_Draft]:
    current: _Draft | None = None
    for index, block in enumerate(blocks):
        if _is_heading(block):
            version = None if block.hidden else re.match(_VERSION, block.text.strip())
            if version:
                current = _Draft(RELEASE, version[1], [])
                yield current
            elif current and _ends_release(block, blocks[current.blocks[0]]):
                current = None
        if current:
            current.blocks.append(index)


def _ends_release(heading: Block, release: Block) -> bool:
    # Some generators put a patch release and its `Bug Fixes` at the same level.
    category = r"(?i)\W*(?:⚠\W*)?(?:bug ?fixes|features|performance|reverts|breaking changes)"
    if heading.level == release.level > 2 and re.match(category, heading.text):
        return False
    return heading.level <= release.level or bool(re.match(r"(?i)\W*unreleased", heading.text))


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
    return Entry(draft.kind, draft.id, *span, items, offsets, "", footer, own[-1].end, linked)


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
