"""The lists and tables in which an index has its rows."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.text import Lines
from mnemo.features.vault import links
from mnemo.features.vault.upkeep.notefile import NoteFile, NoteSection
from mnemo.features.vault.wiki.rows import (
    cells_of,
    is_only_a_link,
    is_table_row,
    list_item,
    starts_table,
)


class Row(NamedTuple):
    """A list's item that opens with a link to a page, or a table's row with a cell that is one."""

    page: str
    # Counted from 0.
    line: int


class Group(NamedTuple):
    """The rows of one table, or of the lists under one heading, in the index at `path`."""

    path: str
    section: NoteSection | None
    is_table: bool
    rows: list[Row]


def groups_in(workspace: Workspace, path: str, pages: Container[str]) -> Iterator[Group]:
    """Yield the groups that list `pages`. A heading ends a list's, and any text a table's."""
    note = NoteFile(path, workspace.text(path).decode())
    linked = _first_linked_files(workspace, path)
    sections = {section.heading: section for section in note.sections()}
    group = Group(path, None, False, [])
    lines = note.lines
    for number, line in enumerate(lines):
        is_header = starts_table(lines, number)
        # Rows below a stray blank line still have the table's columns.
        is_table = is_header or (group.is_table and (is_table_row(line) or not line.strip()))
        if number in sections or is_header or is_table != group.is_table:
            if group.rows:
                yield group
            group = Group(path, sections.get(number, group.section), is_table, [])
        page = linked.get(number, "")
        # A table that only mentions pages, as examples or in its prose, is about something else.
        is_row = any(map(is_only_a_link, cells_of(line))) if is_table else list_item(line)
        if page in pages and is_row:
            group.rows.append(Row(page, number))
    if group.rows:
        yield group


def _first_linked_files(workspace: Workspace, path: str) -> dict[int, str]:
    """Map each line with a link to the file that its first link reaches, or to ""."""
    lines = Lines(workspace.text(path))
    files: dict[int, str] = {}
    for link in sorted(links.links_in(workspace, path), key=lambda link: link.start):
        line, _column = lines.position(link.start)
        files.setdefault(line - 1, links.target_of(workspace, path, link))
    return files
