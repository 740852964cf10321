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
from mnemo.features.store.scope import has_store, store_files


class StoreLookup(Lookup):
    def finders(self) -> Mapping[Meaning, Finder]:
        return {Meaning.SECTION: StoreSectionFinder().find, Meaning.ENTRY: StoreEntryFinder().find}

    def entries_citing(self, workspace: Workspace, section_ids: set[str]) -> Iterator[View]:
        keys: set[str] = set()
        for impact in impacts_on(workspace, section_ids):
            keys.update(impact.entries)
        finder = StoreEntryFinder()
        for located in _entries(workspace, sorted(keys, key=natural_order)):
            yield finder.entry_view(workspace, located)

    def adjust_node(self, workspace: Workspace, path: str, node: Node) -> Node:
        if Role.STORE in workspace.roles(path):
            return node._replace(kind="store")
        return node

    def events(self, workspace: Workspace) -> Iterable[Event]:
        return map(_event, _entries(workspace, store_in(workspace).entry_keys))

    def caption(self, workspace: Workspace, place: Place) -> Caption | None:
        """Describe the record that a place is in. Only a section has a title and a status."""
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
        """Say how to rename any section, since records may list or annotate a doc's too."""
        if kind != SECTION or not target.name:
            return None
        from mnemo.features.store.records import rename_section

        section = CitedSection(target.path, target.name)
        short_id = paths.name(target.name)
        return Renamer(short_id, lambda draft, new: rename_section(draft, section, new))


def _entries(workspace: Workspace, keys: Iterable[str]) -> Iterable[Located]:
    """Return the store's entries with these keys, as they may be shown."""
    if not has_store(workspace.scope):
        return ()
    return contents_of(workspace, store_files(workspace.scope).store).shown_entries(keys)


def _event(located: Located) -> Event:
    """Return an entry for the timeline: its key and summary, and its other fields by label."""
    labels = {field.name: field.label for field in FIELDS[ENTRIES]}
    headline = located.entry.key
    items = []
    for name, text in fields_of(located.entry):
        if name == SUMMARY:
            headline += f" {text}"
        else:
            items.append((labels.get(name, name), text))
    return Event(located, headline, items)
