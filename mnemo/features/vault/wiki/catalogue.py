"""Reading a wiki's index: which pages it lists, in which lists and tables, and which it lacks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.roles import Role
from mnemo.core.model.text import Lines
from mnemo.features.vault import links
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.upkeep.notefile import NoteFile, NoteSection
from mnemo.features.vault.wiki.listed_sources import loose_name
from mnemo.features.vault.wiki.pages import is_in_wiki, is_topic_page, pages_folder
from mnemo.features.vault.wiki.rows import ITEM, is_table_row
from mnemo.prose.living import is_agent_file, is_dated

_ByFolder = defaultdict[str, list[str]]


class Row(NamedTuple):
    """A list's item that opens with a link to a page, or a table's row that has one."""

    page: str
    # Counted from 0.
    line: int


class Group(NamedTuple):
    """The rows of one table, or of the lists under one heading, in the index at `path`."""

    path: str
    is_table: bool
    rows: list[Row]


class Catalogue:
    """The page that `vault.index` names, with the indexes of single folders that it links to."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        layout = vault_of(workspace.scope)
        self.path = links.as_stored(workspace, layout.path(layout.settings.index))
        if failure := workspace.failure(self.path):
            raise MnemoError(f"cannot read the index, {workspace.show(self.path)}: {failure.cause}")
        self.indexes = [self.path]
        self.listed: set[str] = set()
        # The loop also visits the indexes that it appends.
        for index in self.indexes:
            linked = [
                page for page in links.linked_files(workspace, index) if page not in self.listed
            ]
            self.listed.update(linked)
            self.indexes += [page for page in linked if self._is_inner_index(page)]

    def _is_inner_index(self, page: str) -> bool:
        """Tell whether a page is the entry point of a subfolder, as `people/index.md` is."""
        workspace = self.workspace
        if paths.parent(page) in (paths.parent(self.path), pages_folder(workspace)):
            return False
        is_note = Role.CURATED in workspace.roles(page) and is_in_wiki(workspace, page)
        return (
            is_note and vault_of(workspace.scope).is_entry_point(page) and not is_agent_file(page)
        )

    def missing_pages(self) -> list[str]:
        """Return the pages that belong in the index, and that it has no link to.

        A folder's dated records belong only if they would not be most of its rows.
        """
        pages, records = self._unlisted_by_folder()
        listed = Counter(map(paths.parent, self._listed_pages()))
        missing = []
        for folder in self._folders_of_the_wiki(set(listed), pages):
            missing += pages[folder]
            if len(records[folder]) <= listed[folder] + len(pages[folder]):
                missing += records[folder]
        return sorted(missing)

    def _listed_pages(self) -> list[str]:
        notes = [path for path in self.listed if Role.CURATED in self.workspace.roles(path)]
        layout = vault_of(self.workspace.scope)
        return [path for path in notes if not layout.is_entry_point(path)]

    def _unlisted_by_folder(self) -> tuple[_ByFolder, _ByFolder]:
        """Return the topic pages that no index links to, and then the dated records."""
        workspace = self.workspace
        layout = vault_of(workspace.scope)
        pages: _ByFolder = defaultdict(list)
        records: _ByFolder = defaultdict(list)
        for path in workspace.files_with(Role.CURATED):
            if path in self.listed or workspace.front_matter(path).text("status") == "draft":
                continue
            if is_topic_page(workspace, path):
                pages[paths.parent(path)].append(path)
            elif is_dated(layout.relative(path)) and not layout.is_archived(path):
                records[paths.parent(path)].append(path)
        return pages, records

    def _folders_of_the_wiki(self, listed: set[str], unlisted: _ByFolder) -> set[str]:
        """Return the folders whose pages the index should list, of which it has some in `listed`.

        Any other needs a sign that it is part of the wiki: a heading, or a link to or from one.
        """
        if not listed:
            return set(unlisted)
        neighbours = defaultdict(set)
        folders = set(listed)
        for folder in unlisted.keys() - listed:
            if self.heading_for(folder):
                folders.add(folder)
            for page in unlisted[folder]:
                linkers = links.files_linking_to(self.workspace, page)
                for other in (*links.linked_files(self.workspace, page), *linkers):
                    if other in self.listed or is_topic_page(self.workspace, other):
                        neighbours[paths.parent(other)].add(folder)
        to_visit = list(folders)
        for folder in to_visit:
            to_visit += neighbours[folder] - folders
            folders |= neighbours[folder]
        return folders

    @cached_property
    def notes(self) -> dict[str, NoteFile]:
        """The text of each index, by its path."""
        workspace = self.workspace
        return {
            path: NoteFile(workspace.show(path), workspace.text(path).decode())
            for path in self.indexes
        }

    @cached_property
    def sections(self) -> list[NoteSection]:
        """The sections of the main index."""
        return self.notes[self.path].sections()

    def heading_for(self, folder: str) -> NoteSection | None:
        """Return the main index's section that is named for a folder: `Analyses (2)`, say."""
        name = loose_name(folder)
        for section in self.sections:
            words = re.findall(r"[\w-]+", section.title)
            words += [first + second for first, second in pairwise(words)]
            if name and section.level > 1 and name in map(loose_name, words):
                return section
        return None

    @cached_property
    def groups(self) -> list[Group]:
        return [group for path in self.indexes for group in self._groups_in(path)]

    @cached_property
    def groups_by_folder(self) -> dict[str, list[Group]]:
        """By folder, the groups that list its pages, each with only the rows of those pages."""
        by_folder = defaultdict(list)
        for group in self.groups:
            rows_by_folder = defaultdict(list)
            for row in group.rows:
                rows_by_folder[paths.parent(row.page)].append(row)
            for folder, rows in rows_by_folder.items():
                by_folder[folder].append(group._replace(rows=rows))
        return dict(by_folder)

    def _groups_in(self, path: str) -> Iterator[Group]:
        """Yield the groups of one index. A heading ends a list's group, and any text a table's."""
        lines = self.notes[path].lines
        pages = self._first_linked_pages(path)
        headings = {section.heading for section in self.notes[path].sections()}
        group = Group(path, False, [])
        for number, line in enumerate(lines):
            if number in headings or is_table_row(line) != group.is_table:
                if group.rows:
                    yield group
                group = Group(path, is_table_row(line), [])
            page = pages.get(number, "")
            if page and (group.is_table or re.match(ITEM, line)):
                group.rows.append(Row(page, number))
        if group.rows:
            yield group

    def _first_linked_pages(self, path: str) -> dict[int, str]:
        """Map each line with a link to the page that its first link reaches, or to ""."""
        workspace = self.workspace
        lines = Lines(workspace.text(path))
        pages: dict[int, str] = {}
        for link in sorted(links.links_in(workspace, path), key=lambda link: link.start):
            page = links.target_of(workspace, path, link)
            is_page = Role.CURATED in workspace.roles(page) and page not in self.indexes
            line, _column = lines.position(link.start)
            pages.setdefault(line - 1, page if is_page else "")
        return pages
