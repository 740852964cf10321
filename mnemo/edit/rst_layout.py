"""Keeping reStructuredText's tables and titles in shape, since their widths are syntax."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mnemo.model.refs import Splice
from mnemo.model.text import display_width, line_end, line_start

_GRID_TABLE = rb"(?m)^[ \t]*\+[-=][-=+]*\+[ \t]*\n(?:[ \t]*[|+].*[|+][ \t]*(?:\n|\Z))+"
_SIMPLE_RULE = rb"[ \t]*=+(?: +=+)+[ \t]*"
# It ends at the first rule that has a blank line after it.
_SIMPLE_TABLE = rb"(?m)^%s\n(?:.*\n)+?%s(?=\n[ \t]*\n|\s*\Z)" % (_SIMPLE_RULE, _SIMPLE_RULE)
_ADORNMENT = rb"([=~^\"'`*+#:._-])\1+"


class _Cell(NamedTuple):
    """One line of a cell, up to the next border."""

    first_column: int
    last_column: int
    start: int
    end: int
    # The spaces that must stay at its end.
    margin: int


def refitted(text: bytes, splices: Sequence[Splice]) -> list[Splice]:
    """The further splices that `splices` call for."""
    ordered = sorted(each for each in splices if "\n" not in each.text)
    found = [each for splice in ordered for each in _longer_adornments(text, ordered, splice)]
    for pattern, cells_of in ((_GRID_TABLE, _grid_cells), (_SIMPLE_TABLE, _simple_cells)):
        for table in re.finditer(pattern, text):
            if _within(ordered, *table.span()):
                found += _resized(text, list(cells_of(text, *table.span())), ordered)
    return found


def _within(splices: Sequence[Splice], start: int, end: int) -> Sequence[Splice]:
    first, last = (bisect_left(splices, at, key=lambda each: each.start) for at in (start, end))
    return splices[first:last]


def _growth(text: bytes, splices: Sequence[Splice]) -> int:
    old = "".join(text[each.start : each.end].decode() for each in splices)
    return display_width("".join(each.text for each in splices)) - display_width(old)


def _longer_adornments(text: bytes, splices: Sequence[Splice], splice: Splice) -> Iterator[Splice]:
    """A title's lines are at least as long as it is. Those that fitted exactly still do."""
    start, end = line_start(text, splice.start), line_end(text, splice.start)
    below = re.compile(_ADORNMENT).fullmatch(text, end + 1, line_end(text, end + 1))
    if below is None:
        return
    width = display_width(text[start:end].decode().rstrip())
    wanted = width + _growth(text, _within(splices, start, end))
    if len(below[0]) < width or len(below[0]) > max(width, wanted - 1):
        return
    yield Splice(*below.span(), below[1].decode() * wanted)
    above = start - 1 - len(below[0])
    if above >= 0 and text[line_start(text, above) : start - 1] == below[0]:
        yield Splice(above, start - 1, below[1].decode() * wanted)


def _lines(text: bytes, start: int, end: int) -> Iterator[dict[int, int]]:
    """For each line, the offset of what starts in each column, and of the line's end."""
    for line in re.compile(rb"[^\n]+").finditer(text, start, end):
        offsets, column, offset = {}, 0, line.start()
        for character in line[0].decode():
            offsets[column] = offset
            column += display_width(character)
            offset += len(character.encode())
        yield offsets | {column: offset}


def _grid_cells(text: bytes, start: int, end: int) -> Iterator[_Cell]:
    lines = list(_lines(text, start, end))
    corners = {
        column
        for line in lines
        for column, at in line.items()
        if re.search(rb"[-=]\+|\+[-=]", text[max(at - 1, 0) : at + 2]) and text[at] == ord("+")
    }
    for line in lines:
        bars = (column for column, at in line.items() if text[at : at + 1] in (b"|", b"+"))
        borders = [column for column in bars if column in corners]
        for left, right in pairwise(borders):
            yield _Cell(left, right, line[left] + 1, line[right], margin=1)


def _simple_cells(text: bytes, start: int, end: int) -> Iterator[_Cell]:
    """All but the last column, which may run on."""
    rule = text[start : line_end(text, start)]
    gaps = [gap.span() for gap in re.finditer(rb"(?<==) +(?==)", rule)]
    for line in _lines(text, start, end):
        left = 0
        for gap_start, right in gaps:
            is_border = {gap_start, right} <= line.keys()
            if is_border and text[line[gap_start] : line[right]].isspace():
                yield _Cell(left, right, line[left], line[right], right - gap_start)
                left = right
        # The line below a cell that spans to the last column.
        end_of_line = max(line.values())
        if left < gaps[-1][1] and re.fullmatch(rb" *-+ *", text[line[left] : end_of_line]):
            yield _Cell(left, gaps[-1][1], line[left], end_of_line, margin=0)


def _resized(text: bytes, cells: list[_Cell], splices: Sequence[Splice]) -> Iterator[Splice]:
    """A cell takes from its own padding first. Only then does its column grow."""
    growth = {cell: _growth(text, _within(splices, cell.start, cell.end)) for cell in cells}
    shifts, shift = dict[int, int](), 0
    for cell in sorted(cells, key=lambda each: each.last_column):
        spare = max(0, cell.end - _end_of_words(text, cell) - cell.margin)
        shift = max(shift, shifts.get(cell.first_column, 0) + growth[cell] - spare)
        shifts[cell.last_column] = shift
    for cell in cells:
        padding = shifts[cell.last_column] - shifts.get(cell.first_column, 0) - growth[cell]
        end = _end_of_words(text, cell)
        rule = re.fullmatch(rb" *([-=])\1+", text[cell.start : end])
        if padding > 0:
            yield Splice(end, end, (rule[1].decode() if rule else " ") * padding)
        elif padding < 0:
            yield Splice(end, end - padding, "")


def _end_of_words(text: bytes, cell: _Cell) -> int:
    return cell.start + len(text[cell.start : cell.end].rstrip(b" "))
