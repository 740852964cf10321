"""What a wiki's index shows: which folders hold the wiki's pages, and which pages it lacks.

A repository also holds prompts, drafts, reports and the like, which no list of names could tell
from pages. The index is the keeper's own word on that.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.roles import Role
from mnemo.core.model.similarity import RESPELT_PAGE_NAME, most_alike
from mnemo.features.vault import links
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.upkeep.notefile import NoteFile, NoteSection
from mnemo.features.vault.wiki.listed_sources import loose_name, trimmed_names
from mnemo.features.vault.wiki.pages import is_page, names_of
from mnemo.prose.living import is_agent_file, is_dated_record

_ByFolder = defaultdict[str, list[str]]
# A folder that holds this share of the listed pages holds the wiki.
_MOST = 0.9
# A page with at least so many links, and one for every other line, only lists other pages.
_MIN_LINKS_OF_A_LISTING = 20
_LINES_PER_LINK = 2
_GENERATED_NOTE = rb"(?i)auto-?generated|automatically generated|do not edit|```(?:dataview|base)"
_OPENING_BYTES = 600
_SAMPLE_SIZE = 50
# An index is thorough if it lists this share of some folder, and at least so many of its pages.
_THOROUGH = 0.75
_MIN_THOROUGH = 5
# It then leaves out on purpose a folder that it lists less of than this, if more pages are
# unlisted there than anybody would overlook.
_SPARSE = 0.25
_MAX_OVERLOOKED = 20


class Catalogue:
    """The page that `vault.index` names, with the further listings that it links to."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._layout = vault_of(workspace.scope)
        self.path = links.as_stored(workspace, self._layout.path(self._layout.settings.index))
        self.listings = [self.path]
        # By listing, the pages that it links to.
        self._pages_of: dict[str, list[str]] = {}
        # The loop also visits the listings that it appends.
        for listing in self.listings:
            self._read(listing)
        self.pages = {page for pages in self._pages_of.values() for page in pages}

    def _read(self, listing: str) -> None:
        pages = self._pages_of[listing] = []
        for path in dict.fromkeys(self._files_meant_by(listing)):
            if Role.CURATED not in self.workspace.roles(path) or path in self.listings:
                continue
            if self._layout.is_log(path) or is_agent_file(path):
                continue
            if self._is_listing(path):
                self.listings.append(path)
            elif not self._layout.is_entry_point(path):
                pages.append(path)

    def _files_meant_by(self, listing: str) -> Iterator[str]:
        """Yield the files that a listing links to. An ambiguous link may mean any that it fits."""
        for link in links.links_in(self.workspace, listing):
            address, _ = links.split_target(link)
            if match := links.resolve(self.workspace, listing, address):
                yield from match.ambiguous_paths or [match.path]

    def _is_listing(self, path: str) -> bool:
        """Tell whether a note is a folder's own index, or is by the index and is mostly links."""
        is_beside_index = paths.parent(path) == paths.parent(self.path)
        if not is_beside_index and self._is_index_of_folder(path):
            return True
        if not is_beside_index and "index" not in path.lower():
            return False
        count = len(self.workspace.refs(path))
        if count < _MIN_LINKS_OF_A_LISTING:
            return False
        text = self.workspace.text(path)
        return count * _LINES_PER_LINK >= len(re.findall(rb"(?m)^.*\S", text)) and (
            len(re.findall(rb"(?m)^\s*[-*+|0-9].*\[", text)) >= _MIN_LINKS_OF_A_LISTING
        )

    def _is_index_of_folder(self, path: str) -> bool:
        """Tell `people/index.md` and `index/people.md` from the topic `consumer-price-index.md`."""
        return (
            self._layout.is_entry_point(path) or paths.name(paths.parent(path)).lower() == "index"
        )

    @cached_property
    def indexes(self) -> list[str]:
        """The listings that are kept by hand, and so may be given rows."""
        indexes = []
        for path in self.listings:
            is_generated = re.search(_GENERATED_NOTE, self.workspace.text(path)[:_OPENING_BYTES])
            if not is_generated and (path == self.path or self._is_index_of_folder(path)):
                indexes.append(path)
        return indexes

    @cached_property
    def home(self) -> str:
        """The folder of the wiki: the deepest with nearly all listed pages, but not one kind's."""
        sizes = Counter(folder for page in self.pages for folder in paths.ancestors(page))
        holding = [folder for folder, size in sizes.items() if size >= _MOST * len(self.pages)]
        home = max(holding, key=len, default=paths.parent(self.path))
        has_subfolders = any(folder and paths.parent(folder) == home for folder in sizes)
        if has_subfolders or paths.is_within(self.path, home) or "wiki" in paths.name(home).lower():
            return home
        return paths.parent(home)

    @cached_property
    def _listed_by_folder(self) -> Counter[str]:
        return Counter(map(paths.parent, self.pages))

    @cached_property
    def folders(self) -> set[str]:
        """The folders whose notes are the wiki's pages."""
        listed = self._listed_by_folder
        unlisted, _ = self._unlisted
        folders = set(listed) | self._linked_folders
        if not self._has_linking_pages():
            folders.update(unlisted)
        else:
            folders = self._with_neighbours(folders)
        # Where the pages are in subfolders, the few notes above them are about the wiki itself.
        if listed[self.home] < (1 - _MOST) * len(self.pages):
            folders.discard(self.home)
        folders -= self.left_out
        return {folder for folder in folders if paths.is_within(folder, self.home)}

    @cached_property
    def left_out(self) -> set[str]:
        """The folders that the index seems to leave out on purpose, since it is thorough elsewhere.

        They are those that it lists little of though they are large, and unlisted ones such as
        `_schema`.
        """
        listed = self._listed_by_folder
        unlisted, _ = self._unlisted
        shares = {
            folder: listed[folder] / (listed[folder] + len(unlisted.get(folder, ())))
            for folder in (*listed, *unlisted)
        }
        if not any(
            listed[folder] >= _MIN_THOROUGH and shares[folder] >= _THOROUGH for folder in listed
        ):
            return set()
        # A folder's subfolders count with it, so that many small ones are one large one.
        sparse = [folder for folder in unlisted if shares[folder] < _SPARSE]
        sizes = Counter[str]()
        for folder in sparse:
            sizes[self._kind_of(folder)] += len(unlisted[folder])
        left_out = set()
        for folder in sparse:
            is_set_apart = not listed[folder] and self._kind_of(folder).startswith("_")
            if is_set_apart or sizes[self._kind_of(folder)] > _MAX_OVERLOOKED:
                left_out.add(folder)
        return left_out - self._linked_folders

    def _kind_of(self, folder: str) -> str:
        """Return the first folder below the wiki's own on the way to this one."""
        return paths.relative(folder, self.home).partition("/")[0]

    def holds(self, path: str) -> bool:
        """Tell whether a file is one of the wiki's pages, or would be if it were a note."""
        return paths.parent(path) in self.folders and path not in self.listings

    def _has_linking_pages(self) -> bool:
        """Tell whether most listed pages have links. Only then is a note without any a stranger."""
        sample = sorted(self.pages)[:_SAMPLE_SIZE]
        return sum(bool(links.links_in(self.workspace, page)) for page in sample) > len(sample) / 2

    def _with_neighbours(self, known: set[str]) -> set[str]:
        """Add the folders with a sign of being the wiki's: a heading, or a link to or from one."""
        unlisted, _ = self._unlisted
        neighbours = defaultdict(set)
        folders = set(known)
        for folder in unlisted.keys() - known:
            if self.heading_for(folder):
                folders.add(folder)
            for page in unlisted[folder]:
                linkers = links.files_linking_to(self.workspace, page)
                for other in (*links.linked_files(self.workspace, page), *linkers):
                    if other in self.pages or is_page(self.workspace, other):
                        neighbours[paths.parent(other)].add(folder)
        to_visit = list(folders)
        for folder in to_visit:
            to_visit += neighbours[folder] - folders
            folders |= neighbours[folder]
        return folders

    @cached_property
    def _linked_folders(self) -> set[str]:
        """The folders that the index links to as a whole."""
        folders = set()
        for link in links.links_in(self.workspace, self.path):
            if link.text.endswith("/"):
                address, _ = links.split_target(link)
                folders.add(paths.join(paths.parent(self.path), address.strip("/")) or "")
        return folders

    @cached_property
    def _unlisted(self) -> tuple[_ByFolder, _ByFolder]:
        """The pages that no listing links to, and then the dated records."""
        workspace, layout = self.workspace, self._layout
        pages: _ByFolder = defaultdict(list)
        records: _ByFolder = defaultdict(list)
        for path in workspace.files_with(Role.CURATED):
            if path in self.pages or path in self.listings:
                continue
            if is_page(workspace, path):
                pages[paths.parent(path)].append(path)
            elif is_dated_record(layout.relative(path)) and not layout.is_archived(path):
                records[paths.parent(path)].append(path)
        return pages, records

    def missing_pages(self) -> list[str]:
        """Return the pages that belong in the index, and that it does not name.

        A folder's dated records belong only if they would not be most of its rows.
        """
        workspace = self.workspace
        if failure := workspace.failure(self.path):
            raise MnemoError(f"cannot read the index, {workspace.show(self.path)}: {failure.cause}")
        pages, records = self._unlisted
        missing: list[str] = []
        for folder in self._folders_with_rows():
            missing += pages.get(folder, ())
            others = self._listed_by_folder[folder] + len(pages.get(folder, ()))
            if len(records.get(folder, ())) <= others:
                missing += records.get(folder, ())
        missing = [
            path for path in missing if workspace.front_matter(path).text("status") != "draft"
        ]
        if not missing:
            return []
        unlinked = self._names_in_code() | self._misspelt_among(set(map(loose_name, missing)))
        return sorted(path for path in missing if unlinked.isdisjoint(names_of(workspace, path)))

    def _misspelt_among(self, names: set[str]) -> set[str]:
        """Return the loose names that the index's broken links seem to mean."""
        meant = set()
        candidates = sorted(names)
        for link in links.links_in(self.workspace, self.path):
            address, _ = links.split_target(link)
            if links.resolve(self.workspace, self.path, address) is None:
                meant |= {loose_name(address), *trimmed_names(address)}
                meant.update(
                    most_alike(loose_name(address), candidates, RESPELT_PAGE_NAME, limit=1)
                )
        return meant

    def _folders_with_rows(self) -> set[str]:
        """Return the wiki's folders, less those that a program or a single link lists."""
        by_hand: set[str] = set()
        otherwise = {
            folder
            for folder in self.folders
            if not self._linked_folders.isdisjoint((folder, *paths.ancestors(folder)))
        }
        for listing, pages in self._pages_of.items():
            (by_hand if listing in self.indexes else otherwise).update(map(paths.parent, pages))
        if self.path not in self.indexes:
            return self.folders & by_hand
        return self.folders - (otherwise - by_hand)

    def _names_in_code(self) -> set[str]:
        """Return the pages that the index lists with no link, in rows such as "- `a/b.md`"."""
        text = self.workspace.text(self.path).decode()
        return set(map(loose_name, re.findall(r"(?m)^\W*`([^`\n]+\.md)`", text)))

    @cached_property
    def sections(self) -> list[NoteSection]:
        """The sections of the main index."""
        return NoteFile(self.path, self.workspace.text(self.path).decode()).sections()

    def heading_for(self, folder: str) -> NoteSection | None:
        """Return the main index's section that is named for a folder: `Analyses (2)`, say."""
        name = loose_name(folder)
        for section in self.sections:
            words = re.findall(r"[\w-]+", section.title)
            words += [first + second for first, second in pairwise(words)]
            if name and section.level > 1 and name in map(loose_name, words):
                return section
        return None


def catalogue_of(workspace: Workspace) -> Catalogue | None:
    """Return the workspace's catalogue, which is read only once, or None if it has no index."""
    return workspace.once_per_file(_read_catalogue, "")


def _read_catalogue(workspace: Workspace, _path: str) -> Catalogue | None:
    return Catalogue(workspace) if vault_of(workspace.scope).settings.index else None


def is_in_wiki(workspace: Workspace, path: str) -> bool:
    """Tell whether a file is among the wiki's pages. With no index to say so, every file is."""
    catalogue = catalogue_of(workspace)
    return catalogue is None or catalogue.holds(path)
