"""A column of an index that repeats the status of each page that it links to."""

import re
from collections import defaultdict
from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.wording import shorten
from mnemo.features.mentions.lists.candidates import RULE, docs_listing
from mnemo.features.mentions.lists.entries import Entry, entries_in
from mnemo.features.mentions.lists.rules import status_in

# The share of a column's cells that must agree with their pages, and the fewest that will do.
_AGREES = 0.8
_MIN_ROWS = 2
_MIN_ROWS_IN_AUDIT = 5


def after_new_status(change: Change, page: str) -> Iterator[Problem]:
    """Report the rows that gave a page's status before the change, and still give that one."""
    for doc in docs_listing(change.before, [change.old_path(page)]):
        columns = _status_columns(change.before, doc, _MIN_ROWS)
        was_right = all(
            _agrees(change.before, entry, column)
            for entry in entries_in(change.before, doc)
            for column in columns
            if entry.linked == change.old_path(page)
        )
        if was_right and change.after.roles(doc):
            rows = [entry for entry in entries_in(change.after, doc) if entry.linked == page]
            yield from _disagreements(change.after, doc, rows, columns)


def standing(change: Change, doc: str) -> Iterator[Problem]:
    """Report the rows of an index that disagree with their pages, where most of them agree."""
    rows = [entry for entry in entries_in(change.after, doc) if entry.linked not in change.touched]
    columns = _status_columns(change.after, doc, _MIN_ROWS_IN_AUDIT)
    return _disagreements(change.after, doc, rows, columns)


def _status(workspace: Workspace, page: str) -> re.Match[bytes] | None:
    return status_in(workspace.text(page)) if page else None


def _words(entry: Entry, column: int) -> list[str]:
    return re.findall(r"[a-z]+", entry.cells[column].lower()) if column < len(entry.cells) else []


def _agrees(workspace: Workspace, entry: Entry, column: int) -> bool:
    status = _status(workspace, entry.linked)
    return status is not None and status[1].decode().lower() in _words(entry, column)[:3]


def _status_columns(workspace: Workspace, doc: str, min_rows: int) -> list[int]:
    """List the columns whose cells nearly all give the status of the page that their row links."""
    verdicts = defaultdict(list)
    for entry in entries_in(workspace, doc):
        if _status(workspace, entry.linked):
            for column in range(len(entry.cells)):
                verdicts[column].append(_agrees(workspace, entry, column))
    columns = []
    for column, agreeing in verdicts.items():
        if sum(agreeing) >= max(min_rows, _AGREES * len(agreeing)):
            columns.append(column)
    return columns


def _disagreements(
    workspace: Workspace, doc: str, rows: list[Entry], columns: list[int]
) -> Iterator[Problem]:
    for row in rows:
        status = _status(workspace, row.linked)
        for column in columns[:1]:
            if status and _words(row, column) and not _agrees(workspace, row, column):
                page, word = workspace.show(row.linked), status[1].decode()
                cell = shorten(row.cells[column].strip(), 40)
                yield Problem(
                    RULE,
                    Place(doc, row.start, row.end),
                    page,
                    f"the status of `{page}` is {word}, but this row says {cell}",
                    "give the same status in both",
                    (Aside(Place(row.linked, *status.span(1)), "its status"),),
                )
