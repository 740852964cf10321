"""What `query`, `graph`, the report and the editor say of the store's records."""

from collections.abc import Iterable, Iterator, Mapping

from mnemo.core.index.contents import CitedSection, contents_of
from mnemo.core.index.frozen import Located
from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Caption, Event, Finder, Lookup, Meaning, Node, Renamer, View
from mnemo.core.model import paths
from mnemo.core.model.findings import Place
from mnemo.core.model.ordering import natural_order
from mnemo.core.model.refs import SECTION, Target
from mnemo.core.model.roles import Role
from mnemo.features.store.loading import ENTRIES
from mnemo.features.store.names import store_in
from mnemo.features.store.page.layout import FIELDS
from mnemo.features.store.publishable import SUMMARY
from mnemo.features.store.querying import (
    StoreEntryFinder,
    StoreSectionFinder,
    fields_of,
    impacts_on,
)
from mnemo.features.store.reading.inventory import find_in_inventory
from mnemo.features.store.reading.page_headings import page_section_ids
from mnemo.features.store.scope import has_store, store_files


class StoreLookup(Lookup):
    def finders(self) -> Mapping[Meaning, Finder]:
        """Return the functions by which `mnemo query` finds a record by its id."""
        return {
            Meaning.SECTION: StoreSectionFinder().find,
            Meaning.ENTRY: StoreEntryFinder().find,
            Meaning.SERIES_MEMBER: find_in_inventory,
        }

    def more_section_ids(self, workspace: Workspace) -> Iterable[str]:
        return page_section_ids(workspace)

    def entries_citing(self, workspace: Workspace, section_ids: set[str]) -> Iterator[View]:
        """Yield, for `mnemo query`, each changelog entry whose `impact_refs` has any of the ids."""
        keys: set[str] = set()
        for impact in impacts_on(workspace, section_ids):
            keys.update(impact.entries)
        finder = StoreEntryFinder()
        for located in _entries(workspace, sorted(keys, key=natural_order)):
            yield finder.entry_view(workspace, located)

    def adjust_node(self, workspace: Workspace, path: str, node: Node) -> Node:
        """Give the store's file the kind "store" in `mnemo graph`. Other nodes stay as they are."""
        if Role.STORE in workspace.roles(path):
            return node._replace(kind="store")
        return node

    def events(self, workspace: Workspace) -> Iterable[Event]:
        """Return each of the store's changelog entries as an event of the report's timeline."""
        return map(_event, _entries(workspace, store_in(workspace).entry_keys))

    def caption(self, workspace: Workspace, place: Place) -> Caption | None:
        """Return the editor's hover text for the record at `place`, or None if it is no record.

        A section shows its title and status. Any other record shows only its key.
        """
        # A pointer's first step is a table, and its second a record's key.
        if Role.STORE not in workspace.roles(place.path) or len(place.pointer) < 2:
            return None
        key = place.pointer[1]
        for section in store_in(workspace).sections:
            if section.id == key:
                status = f"Status: {section.state}"
                if section.successor:
                    status += f" by §{section.successor}"
                return Caption(section.title or section.id, status)
        return Caption(key)

    def renamer(self, workspace: Workspace, kind: str, target: Target) -> Renamer | None:
        """Return the editor's rename action for a section, or None for any other target.

        It also handles a doc's sections, since records that name one must be updated too.
        """
        if kind != SECTION or not target.name:
            return None
        from mnemo.features.store.records import rename_section

        section = CitedSection(target.path, target.name)
        short_id = paths.name(target.name)
        return Renamer(short_id, lambda draft, new: rename_section(draft, section, new))


def _entries(workspace: Workspace, keys: Iterable[str]) -> Iterable[Located]:
    """Return the changelog entries with these keys, less redacted text. No store gives none."""
    if not has_store(workspace.scope):
        return ()
    return contents_of(workspace, store_files(workspace.scope).store).shown_entries(keys)


def _event(located: Located) -> Event:
    """Convert a changelog entry to an event of the HTML report's timeline.

    The headline is its key and summary. Each other item gets its field's label, such as "Changes".
    """
    labels = {field.name: field.label for field in FIELDS[ENTRIES]}
    headline = located.entry.key
    items = []
    for name, text in fields_of(located.entry):
        if name == SUMMARY:
            headline += f" {text}"
        else:
            items.append((labels.get(name, name), text))
    return Event(located, headline, items)
