"""The points of a record: its headings, items, paragraphs and rows that open with a label."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mnemo.core.model.facts import DocOptions
from mnemo.core.model.text import line_start
from mnemo.features.decisions.points.labels import NUMBER, WORD, Label, label_of, word_of
from mnemo.features.decisions.points.points import Form, Point, Points
from mnemo.formats.markdown.blocks import CODE, HEADING, ROW, Block, is_heading, section_of
from mnemo.prose.document import blocks_of, readable_text

_OPENING_LABEL = rf"(?:\[[ x]\] )?[(\[]?(?:§(?=[A-Z]))?(?P<word>{WORD})?(?P<number>{NUMBER})"
# What sets a label off from its title, so that `3 shelves` and `D1 is a database` have none.
_AFTER_LABEL = r"\s*\Z|[.:)\]](?:\s|\Z)|\s*[|：—–]|\s+[-(]"
_ITEM_MARKER = rb"[ \t>]*([0-9]{1,3})[.)]\s"
_MENTION = rf"(?<![\w§-])(?P<word>{WORD})(?P<number>{NUMBER})"
# A label after another record's number is that record's.
_AFTER_ANOTHER_ID = r"[A-Z][ -]?[0-9]+(?:['’]s)?[ ,(]*\Z"
# A longer paragraph before a list is prose, and not the list's caption.
_MAX_CAPTION_WORDS = 12


class _Opening(NamedTuple):
    """The label with which a block opens."""

    word: str
    number: str
    form: int
    title: str


def read_points(data: bytes, options: DocOptions) -> Points:
    """Return a record's points, and the labels that its text only mentions."""
    utf8, _ = readable_text(data, options.secrets)
    if utf8 is None:
        return Points()
    blocks = [block for block in blocks_of(utf8, options) if not block.hidden]
    item_numbers, captions = _item_numbers(utf8, blocks), _captions(blocks)
    points: list[Point] = []
    headings: list[Block] = []
    namesakes: Counter[Label] = Counter()
    for index, block in enumerate(blocks):
        # The title's number is the record's own.
        if index == 0 and block.level == 1:
            continue
        if is_heading(block):
            headings = [above for above in headings if above.level < block.level]
        for opening in _openings(block, item_numbers.get(block)):
            label = label_of(opening.word, opening.number)
            point = Point(
                name=f"{label.word} {label.number} {namesakes[label]}",
                word=label.word,
                number=label.number,
                form=opening.form,
                topics=_topics(headings, captions.get(block.enclosing_lists, "")),
                depth=len(headings) + len(block.enclosing_items),
                title=opening.title,
                start=block.start,
                until=blocks[_last_block(blocks, index)].end,
            )
            points.append(point)
            namesakes[label] += 1
        if is_heading(block):
            headings.append(block)
    return Points(tuple(points), tuple(sorted(set(_mentions(blocks)))))


def _openings(block: Block, item_number: int | None) -> Iterator[_Opening]:
    """Yield the labels of a block: that in its words, and its number in an ordered list."""
    if block.kind == CODE:
        return
    title = block.text[: block.bold_lead_length or None].partition("\n")[0]
    label = re.match(_OPENING_LABEL, block.text)
    if label and _is_set_off(block, label):
        title = title[label.end() :]
        yield _Opening(label["word"] or "", label["number"], _form_of(block), title)
    if item_number is not None:
        yield _Opening("", str(item_number), Form.ITEM, title)


def _is_set_off(block: Block, label: re.Match[str]) -> bool:
    """Tell whether the words that open a block are a label, and no part of a sentence."""
    if re.compile(_AFTER_LABEL).match(block.text, label.end()):
        return True
    stands_out = block.kind == HEADING or block.bold_lead_length >= label.end()
    return stands_out and bool(label["word"] or "." in label["number"])


def _form_of(block: Block) -> Form:
    if block.kind == HEADING:
        return Form.HEADING
    return Form.ROW if block.kind == ROW else Form.ITEM


def _item_numbers(utf8: bytes, blocks: Sequence[Block]) -> dict[Block, int]:
    """Map each block that opens an item of an ordered list to the number that a reader sees."""
    numbers = {}
    last_by_list: dict[tuple[int, ...], int] = {}
    for block in blocks:
        if not block.opens_item:
            continue
        lists = block.enclosing_lists
        # Markdown counts on from the first item's number, whatever the others say.
        if lists in last_by_list:
            numbers[block] = last_by_list[lists] = last_by_list[lists] + 1
        elif marker := re.compile(_ITEM_MARKER).match(utf8, line_start(utf8, block.start)):
            numbers[block] = last_by_list[lists] = int(marker[1])
    return numbers


def _captions(blocks: Sequence[Block]) -> dict[tuple[int, ...], str]:
    """Map each outermost list to the short line that introduces it, such as `Decision:`."""
    captions = {}
    for above, block in pairwise(blocks):
        opens_list = block.enclosing_lists and not above.enclosing_lists
        if opens_list and above.kind != HEADING and len(above.text.split()) <= _MAX_CAPTION_WORDS:
            captions[block.enclosing_lists] = above.text
    return captions


def _topics(headings: Sequence[Block], caption: str) -> tuple[str, ...]:
    """Return the words by which a plain number may be cited: `question` under `Open questions`."""
    topics: list[str] = []
    for text in (*(heading.text for heading in headings), caption):
        # The last word is the subject: `Decision drivers` lists drivers, and no decisions.
        name = re.split(r"[(:—–]| - ", text)[0]
        words = re.findall(r"[^\W\d_]{4,}", re.sub(r"(?i)(?<=decision) outcome", "", name))
        topics += map(word_of, words[-1:])
    return tuple(topics)


def _last_block(blocks: Sequence[Block], index: int) -> int:
    """Return the index of the last block of the point that opens at `index`."""
    block = blocks[index]
    if block.kind == HEADING:
        return section_of(blocks, index).stop - 1
    if block.opens_item:
        item = block.enclosing_items[-1]
        while index + 1 < len(blocks) and item in blocks[index + 1].enclosing_items:
            index += 1
    return index


def _mentions(blocks: Sequence[Block]) -> Iterator[str]:
    """Yield each label in a record's text, as `decision 5`. One may name a point in passing."""
    for block in blocks:
        text = block.text
        for match in re.finditer(_MENTION, text):
            if not re.search(_AFTER_ANOTHER_ID, text[max(0, match.start() - 20) : match.start()]):
                yield " ".join(label_of(match["word"], match["number"]))
