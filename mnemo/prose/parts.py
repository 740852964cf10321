"""The parts of a doc that words can cite: headings, labelled leads and numbered items."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mnemo.core.model.spans import Span
from mnemo.core.model.text import nfc
from mnemo.formats.markdown.blocks import CODE, HEADING, PARAGRAPH, ROW, Block

# The forms of a part. A lead opens a paragraph, as `**Step 2: Load.**` does.
TITLED, LEAD, ITEM = "heading", "lead", "item"
NO_PARENT = -1

# `3`, `2.1`, `4a`, `B`, `A.2` or `IV`, but not the start of `3rd`, `50%`, `3-way` or `1,000`.
NUMBER = (
    r"(?:[0-9]{1,3}+(?:\.[0-9]{1,3})*+[a-z]?|[IVX]{2,4}|[A-Z](?:\.[0-9]{1,3})*+)"
    r"(?![A-Za-z0-9_%]|[.,][0-9]{3}|\.\w|-[a-z])"
)
LABEL = r"[^\W\d_]{3,}+"
# `Step 3: `, `2.1. ` or `§4 `, after any ornament or ticked box.
_OPENING = (
    rf"(?:\[x\]|[^\w§])*+(?:(?P<label>{LABEL})\s#?|§\s?|(?=[0-9]))(?P<number>{NUMBER})"
    r"(?P<stop>\s*[:.)|–—]|\s+-|\s*\Z)?[\s:.)|–—-]*"
)
# These count parts even where a doc has only one of them, or none that is the first.
COMMON_LABELS = ("section", "chapter", "appendix", "step", "phase")
_ITEM_NUMBER = rb"\s*\(?([0-9]{1,3}|#)[.)]\s"
# The title of a table's first column, if that counts its rows.
_COUNTING_COLUMN = r"(?i)(?:step|#|no\.?) \| "
_NUMBERED_ROW = r"([0-9]{1,3})\.? \| ([^|]*)"
_MAX_TITLE = 100


class Part(NamedTuple):
    form: str
    # In lower case, as the `step` of `Step 3`. It is empty for `3. Light`, and without a number.
    label: str
    number: str
    # Without the label and the number.
    title: str
    start: int
    # Where its own text ends. That of a heading ends at the next heading.
    until: int
    # The index of the heading that it is under.
    parent: int
    # Where its number needs no more words to mean it: its parent's section, or its list.
    home: Span
    # Unique in the doc, such as `step 3`, or `step 3 (2)` for the second with that number.
    name: str = ""


def read_parts(utf8: bytes, blocks: Sequence[Block]) -> list[Part]:
    """Return the parts of the doc `utf8`, in order."""
    items = dict(_numbered_items(utf8, blocks)) | dict(_numbered_rows(blocks))
    parts: list[Part] = []
    # The level and the index of each heading above the block.
    enclosing: list[tuple[int, int]] = []
    sections = _section_spans(blocks, len(utf8))
    homes = {NO_PARENT: (0, len(utf8))}
    for block in blocks:
        is_heading = block.kind == HEADING
        while is_heading and enclosing and enclosing[-1][0] >= block.level:
            enclosing.pop()
        parent = enclosing[-1][1] if enclosing else NO_PARENT
        if is_heading:
            whole, own_end = sections[block.start]
            label, number, title = split_opening(block.text)
            homes[len(parts)] = whole
            enclosing.append((block.level, len(parts)))
            parts.append(
                Part(TITLED, label, number, title, block.start, own_end, parent, homes[parent])
            )
        elif block in items:
            parts.append(items[block]._replace(parent=parent))
        elif lead := _lead(block, parent, homes[parent]):
            parts.append(lead)
    return _with_names(parts)


def split_opening(text: str) -> tuple[str, str, str]:
    """Return a title's label, number and other words: `step`, `3`, `Light` for `Step 3: Light`."""
    text = " ".join(nfc(re.sub(r"\{:? ?#[^{}]*\}", "", text)).split())
    match = re.match(_OPENING, text)
    if match is None:
        return "", "", text[:_MAX_TITLE]
    label = (match["label"] or "").lower()
    # The `I` of `What I learned` is a word.
    if match["number"].isalpha() and match["stop"] is None and label not in COMMON_LABELS:
        return "", "", text[:_MAX_TITLE]
    return label, match["number"], text[match.end() :][:_MAX_TITLE]


def headings_first(parts: list[Part]) -> list[Part]:
    """Return the headings among these parts or, if there are none, all of them."""
    return [part for part in parts if part.form == TITLED] or parts


def says_section(words: str) -> bool:
    """Tell whether a citation opens with `section`, `sections` or `Sec.`."""
    return bool(re.match(r"(?i)sec(?:tion|t?\.)", words))


def short_title(title: str) -> str:
    """Return a title without a remark that ends it, such as `(optional)` or `: the details`."""
    return re.split(r" [(–—-]|: ", title)[0]


def title_key(title: str) -> str:
    """Return the form in which titles are compared, which has no case, signs or pictures."""
    return " ".join(re.findall(r"[^\W_]+", title.casefold()))


def _section_spans(blocks: Sequence[Block], doc_end: int) -> dict[int, tuple[Span, int]]:
    """Map each heading's start to its span with its subsections, and to the end of its own text."""
    spans = {}
    next_start_by_level = dict.fromkeys(range(1, 7), doc_end)
    for block in reversed(blocks):
        if block.kind != HEADING:
            continue
        level = min(block.level, 6)
        spans[block.start] = (block.start, next_start_by_level[level]), next_start_by_level[6]
        for same_or_deeper in range(level, 7):
            next_start_by_level[same_or_deeper] = block.start
    return spans


def _lead(block: Block, parent: int, home: Span) -> Part | None:
    """Return the part that a paragraph opens with bold words or with `Step 3:`, if it does."""
    if block.kind != PARAGRAPH or block.link_at(0):
        return None
    opening = re.match(_OPENING, block.prose.replace("\0", " "))
    if block.bold_lead_length:
        words = block.text[: block.bold_lead_length]
    elif opening and opening["label"] and opening["stop"]:
        words, _, _ = block.text.partition("\n")
    else:
        return None
    label, number, title = split_opening(words)
    return Part(LEAD, label, number, title.rstrip(":."), block.start, block.end, parent, home)


def _numbered_items(utf8: bytes, blocks: Sequence[Block]) -> Iterator[tuple[Block, Part]]:
    """Yield the first block of each item of a numbered list, with its part, which has no parent."""
    item_ends = {}
    for block in blocks:
        item_ends.update(dict.fromkeys(block.enclosing_items, block.end))
    for items in _numbered_lists(utf8, blocks):
        (first, _), (last, _) = items[0], items[-1]
        home = (first.enclosing_items[-1], item_ends[last.enclosing_items[-1]])
        # A list that says `1.` throughout leaves the counting to its renderer.
        is_counted = len({number for _, number in items}) == 1
        for position, (block, number) in enumerate(items):
            shown = str(number + position if is_counted else number)
            words = block.text[: block.bold_lead_length or _MAX_TITLE]
            title = " ".join(words.split()).rstrip(":.")[:_MAX_TITLE]
            until = item_ends[block.enclosing_items[-1]]
            yield block, Part(ITEM, "", shown, title, block.start, until, NO_PARENT, home)


def _numbered_rows(blocks: Sequence[Block]) -> Iterator[tuple[Block, Part]]:
    """Yield each row of a table of steps, with its part, which is like an item of a list."""
    tables: list[list[Block]] = []
    for block in blocks:
        if block.opens_table:
            tables.append([block])
        elif block.kind == ROW and tables:
            tables[-1].append(block)
    for header, *rows in tables:
        if not re.match(_COUNTING_COLUMN, header.text):
            continue
        for row in rows:
            if cells := re.match(_NUMBERED_ROW, row.text):
                home, title = (header.start, rows[-1].end), cells[2].strip()[:_MAX_TITLE]
                yield row, Part(ITEM, "", cells[1], title, row.start, row.end, NO_PARENT, home)


def _numbered_lists(utf8: bytes, blocks: Sequence[Block]) -> list[list[tuple[Block, int]]]:
    """Return, for each numbered list, its items' first blocks and written numbers.

    A list whose numbers go on from those of the one before it is the rest of that one.
    """
    lists: list[list[tuple[Block, int]]] = []
    # The index in `lists` of each list by its offset, and of the last at each depth of nesting.
    by_start: dict[int, int] = {}
    latest_by_depth: dict[int, int] = {}
    for block in blocks:
        if not block.opens_item or not block.enclosing_lists or block.kind == CODE:
            continue
        marker = re.compile(_ITEM_NUMBER).match(utf8, block.enclosing_items[-1])
        if marker is None:
            continue
        # reStructuredText counts the items that open with `#.`.
        number = 1 if marker[1] == b"#" else int(marker[1])
        start, depth = block.enclosing_lists[-1], len(block.enclosing_lists)
        if start not in by_start:
            latest = latest_by_depth.get(depth)
            if latest is None or lists[latest][-1][1] != number - 1:
                latest_by_depth[depth] = len(lists)
                lists.append([])
            by_start[start] = latest_by_depth[depth]
        lists[by_start[start]].append((block, number))
    return lists


def _with_names(parts: Sequence[Part]) -> list[Part]:
    """Return the parts, each with a name that no other has."""
    named = []
    uses = Counter[str]()
    for part in parts:
        name = title_key(part.title)
        if part.number:
            name = f"{part.label or part.form} {part.number}"
        uses[name] += 1
        if uses[name] > 1 or not name:
            name += f" ({uses[name]})"
        named.append(part._replace(name=name))
    return named
