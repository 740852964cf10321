"""What gives an entry its meaning from outside: its table's columns, or its package's heading."""

import re
from collections.abc import Iterator, Sequence

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import Located
from mnemo.core.model.findings import Problem
from mnemo.core.model.wording import REVIEW, shorten
from mnemo.features.ledger.comparison import unmatched_items
from mnemo.prose.entries import RELEASE

_CELL_SEPARATOR = r" \|(?: |\Z)"


def with_added_cells(old: Located, new: Located) -> Located:
    """Return `old` with the cells that its rows have gained, since a table may gain a column."""
    added = [new.entry.items[index] for index in unmatched_items(new.entry, old.entry)]
    rows_by_first_cell: dict[str, list[str]] = {}
    for row in added:
        if len(_cells(row)) > 1:
            rows_by_first_cell.setdefault(_cells(row)[0], []).append(row)
    if not rows_by_first_cell:
        return old
    items = list(old.entry.items)
    for index in unmatched_items(old.entry, new.entry):
        cells = _cells(items[index])
        rows = rows_by_first_cell.get(cells[0], [])
        if len(cells) > 1 and rows and _are_among(cells, _cells(rows[0])):
            items[index] = rows.pop(0)
    return old._replace(entry=old.entry._replace(items=tuple(items)))


def _cells(row: str) -> list[str]:
    return re.split(_CELL_SEPARATOR, row)


def _are_among(cells: Sequence[str], others: Sequence[str]) -> bool:
    """Tell whether all the cells are among the others, in their order."""
    rest = iter(others)
    return all(cell in rest for cell in cells)


def framing_problems(change: Change, old: Located, new: Located) -> Iterator[Problem]:
    """Report an entry whose columns get other titles, or that goes to another package's heading."""
    was, now = old.entry.under, new.entry.under
    if not was or not now or _are_among(_cells(was.casefold()), _cells(now.casefold())):
        return
    if len(_cells(was)) == 1:
        # A heading that is only retitled, or a new one such as `Older releases`, says no more. One
        # that recurs, as `Added` does, names no package.
        old_titles = [heading.title for heading in change.before.headings(old.path)]
        new_titles = [heading.title for heading in change.after.headings(new.path)]
        if new_titles.count(was) != 1 or old_titles.count(now) != 1:
            return
    rule = "release-amended" if old.entry.kind == RELEASE else "frozen-ledger"
    message = f"`{new.entry.id}` stood under `{shorten(was)}`, and now under `{shorten(now)}`"
    yield Problem(rule, new.place(), new.entry.id, message, REVIEW, at_most="warn")
