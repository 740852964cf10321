"""Keeping reStructuredText's tables and titles in shape, since their widths are syntax."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mnemo import formats
from mnemo.core.model.refs import Splice
from mnemo.core.model.spans import Spans
from mnemo.core.model.text import display_width, line_end, line_start

# A border such as `+----+----+`, and the lines below it that start and end with `|` or `+`.
_GRID_TABLE = rb"(?m)^[ \t]*\+[-=][-=+]*\+[ \t]*\n(?:[ \t]*[|+].*[|+][ \t]*(?:\n|\Z))+"
# A line such as `=====  =====`.
_SIMPLE_RULE = rb"[ \t]*=+(?: +=+)+[ \t]*"
# A simple table starts with a rule, and ends at the first rule that has a blank line after it.
_SIMPLE_TABLE = rb"(?m)^%s\n(?:.*\n)+?%s(?=\n[ \t]*\n|\s*\Z)" % (_SIMPLE_RULE, _SIMPLE_RULE)
# The line below a title, and perhaps above it, such as `=======`.
_ADORNMENT = rb"([=~^\"'`*+#:._-])\1+"
# In Python, a line of these ends a string, is a comment, or is a fence in a docstring.
_NO_ADORNMENT_IN_PYTHON = (b'"', b"'", b"#", b"`")
# MyST's `{eval-rst}`, and what stands from there to its closing fence.
_EVAL_RST = (
    rb"(?ms)^[ \t]*+(`{3,}+|~{3,}+|:{3,}+)[ \t]*\{eval-rst\}(?P<content>.*?)(?:^[ \t]*\1|\Z)"
)

# For one line: the offset of the character that starts in each display column, and of its end.
_OffsetByColumn = dict[int, int]


class _Cell(NamedTuple):
    """One line of a cell, up to the next border."""

    # Display columns, and then byte offsets.
    first_column: int
    last_column: int
    start: int
    end: int
    # The spaces that must stay at its end.
    margin: int


def layout_edits(text: bytes, syntax: str, splices: Sequence[Splice]) -> list[Splice]:
    """Return the extra edits that `splices` call for, in the reStructuredText that a file holds.

    In a MyST page or a Python file, what looks like an underline may be that file's own syntax.
    """
    if syntax == formats.RST:
        return _refitted(text, splices)
    if syntax == formats.MYST:
        blocks = Spans(block.span("content") for block in re.finditer(_EVAL_RST, text))
        return [edit for edit in _refitted(text, splices) if edit.start in blocks]
    if syntax == "python":
        return [edit for edit in _refitted(text, splices) if not _is_python_syntax(text, edit)]
    return []


def _is_python_syntax(text: bytes, edit: Splice) -> bool:
    return text.startswith(_NO_ADORNMENT_IN_PYTHON, edit.start, edit.end)


def _refitted(text: bytes, splices: Sequence[Splice]) -> list[Splice]:
    """Return the extra edits that keep reStructuredText valid once `splices` change its widths.

    They resize the underlines of titles, and realign the borders of tables.
    """
    one_line_splices = sorted(splice for splice in splices if "\n" not in splice.text)
    further: list[Splice] = []
    for splice in one_line_splices:
        further += _refit_title(text, splice.start, one_line_splices)
    for pattern, find_cells in ((_GRID_TABLE, _grid_cells), (_SIMPLE_TABLE, _simple_cells)):
        for table in re.finditer(pattern, text):
            if _splices_within(one_line_splices, table.start(), table.end()):
                cells = list(find_cells(text, table.start(), table.end()))
                further += _refit_table(text, cells, one_line_splices)
    return further


def _splices_within(splices: Sequence[Splice], start: int, end: int) -> Sequence[Splice]:
    """Return those of the sorted splices that start at or after `start`, and before `end`."""
    first = bisect_left(splices, start, key=lambda splice: splice.start)
    last = bisect_left(splices, end, key=lambda splice: splice.start)
    return splices[first:last]


def _growth(text: bytes, start: int, end: int, splices: Sequence[Splice]) -> int:
    """Return how many display columns wider the sorted splices make `text[start:end]`."""
    removed = added = ""
    for splice in _splices_within(splices, start, end):
        removed += text[splice.start : splice.end].decode()
        added += splice.text
    return display_width(added) - display_width(removed)


def _refit_title(text: bytes, offset: int, splices: Sequence[Splice]) -> Iterator[Splice]:
    """If the line at `offset` is a title, yield edits that resize its underline and overline.

    reStructuredText needs them at least as long as the title, whose width `splices` change.
    Ones that matched the title exactly will match the new title too.
    """
    start = line_start(text, offset)
    end = line_end(text, offset)
    underline = re.compile(_ADORNMENT).fullmatch(text, end + 1, line_end(text, end + 1))
    if underline is None:
        return
    length = len(underline[0])
    old_width = display_width(text[start:end].decode().rstrip())
    new_width = old_width + _growth(text, start, end, splices)
    if length < old_width:
        # The underline was too short, so this line was no title.
        return
    if length > old_width and length >= new_width:
        # The underline was longer than needed, and is still long enough.
        return

    adornment = underline[1].decode() * new_width
    yield Splice(underline.start(), underline.end(), adornment)
    overline_end = start - 1
    overline_start = overline_end - length
    if overline_start < 0:
        return
    if text[line_start(text, overline_start) : overline_end] == underline[0]:
        yield Splice(overline_start, overline_end, adornment)


def _column_offsets(text: bytes, start: int, end: int) -> Iterator[_OffsetByColumn]:
    """Yield, for each line of `text[start:end]`, the byte offset at each of its display columns."""
    for line in re.compile(rb"[^\n]+").finditer(text, start, end):
        offsets = {}
        column = 0
        offset = line.start()
        for character in line[0].decode():
            offsets[column] = offset
            column += display_width(character)
            offset += len(character.encode())
        offsets[column] = offset
        yield offsets


def _grid_cells(text: bytes, start: int, end: int) -> Iterator[_Cell]:
    """Yield each stretch between two vertical borders, on each line of an RST grid table.

    The table is `text[start:end]`. Lines such as `+---+---+` count, as they are resized too.
    """
    lines = list(_column_offsets(text, start, end))
    # A `|` in any other column is a cell's own text.
    corner_columns = set()
    for line in lines:
        for column, offset in line.items():
            if _is_corner(text, offset):
                corner_columns.add(column)

    for line in lines:
        borders = []
        for column, offset in line.items():
            if column in corner_columns and text.startswith((b"|", b"+"), offset):
                borders.append(column)
        for left, right in pairwise(borders):
            yield _Cell(left, right, line[left] + 1, line[right], margin=1)


def _is_corner(text: bytes, offset: int) -> bool:
    """Tell whether `offset` has a `+` with a `-` or `=` beside it, as in a grid's border."""
    if not text.startswith(b"+", offset):
        return False
    with_neighbours = text[max(offset - 1, 0) : offset + 2]
    return bool(re.search(rb"[-=]\+|\+[-=]", with_neighbours))


def _simple_cells(text: bytes, start: int, end: int) -> Iterator[_Cell]:
    """Yield each column's stretch on each line of an RST simple table, so that it can be resized.

    The table is `text[start:end]`, and its first line, such as `====  ====`, sets the columns.
    The last column is left out, since its text may run on past that line.
    """
    top_rule = text[start : line_end(text, start)]
    gaps = [gap.span() for gap in re.finditer(rb"(?<==) +(?==)", top_rule)]
    _, last_column_start = gaps[-1]
    for line in _column_offsets(text, start, end):
        left = 0
        for gap_start, gap_end in gaps:
            if gap_start not in line or gap_end not in line:
                continue
            # A cell that spans several columns has text in the gap.
            if text[line[gap_start] : line[gap_end]].isspace():
                yield _Cell(left, gap_end, line[left], line[gap_end], margin=gap_end - gap_start)
                left = gap_end
        # A `-----` under a cell that spans into the last column must grow with the columns too.
        end_of_line = max(line.values())
        if left < last_column_start and re.fullmatch(rb" *-+ *", text[line[left] : end_of_line]):
            yield _Cell(left, last_column_start, line[left], end_of_line, margin=0)


def _refit_table(text: bytes, cells: list[_Cell], splices: Sequence[Splice]) -> Iterator[Splice]:
    """Yield the edits that pad or trim a table's cells, so its borders line up after `splices`."""
    growth = {cell: _growth(text, cell.start, cell.end, splices) for cell in cells}
    shifts = _border_shifts(text, cells, growth)
    for cell in cells:
        widening = shifts[cell.last_column] - shifts.get(cell.first_column, 0)
        padding = widening - growth[cell]
        end = _start_of_padding(text, cell)
        if padding > 0:
            # A piece of a horizontal border is drawn longer, and any other cell gets spaces.
            rule = re.fullmatch(rb" *([-=])\1+", text[cell.start : end])
            filler = rule[1].decode() if rule else " "
            yield Splice(end, end, filler * padding)
        elif padding < 0:
            yield Splice(end, end + abs(padding), "")


def _border_shifts(text: bytes, cells: list[_Cell], growth: dict[_Cell, int]) -> dict[int, int]:
    """Return, by its column, how far right each border must move for the grown cells to fit.

    A cell takes from its own padding first. Only then does its column grow.
    """
    shifts: dict[int, int] = {}
    shift = 0
    for cell in sorted(cells, key=lambda cell: cell.last_column):
        spare = max(0, cell.end - _start_of_padding(text, cell) - cell.margin)
        needed = shifts.get(cell.first_column, 0) + growth[cell] - spare
        # A border moves at least as far as those to its left.
        shift = max(shift, needed)
        shifts[cell.last_column] = shift
    return shifts


def _start_of_padding(text: bytes, cell: _Cell) -> int:
    """Return the offset at which the spaces that pad a cell begin."""
    return cell.start + len(text[cell.start : cell.end].rstrip(b" "))
