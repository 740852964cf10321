"""What `query` says of the ledger entries in docs."""

from collections.abc import Iterator, Mapping

from mnemo.core.index.frozen import Located, frozen_in
from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Finder, Lookup, Meaning, View
from mnemo.core.model.roles import Role
from mnemo.features.ledger.querying import EntryFinder
from mnemo.prose.entries import DATED, NUMBERED


class LedgerLookup(Lookup):
    def finders(self) -> Mapping[Meaning, Finder]:
        return {Meaning.ENTRY: EntryFinder().find}

    def entries_citing(self, workspace: Workspace, section_ids: set[str]) -> Iterator[View]:
        """Describe each changelog entry in the docs that cites one of these sections."""
        finder = EntryFinder()
        for path in workspace.files_with(Role.LINKS):
            for located in _entries_in(workspace, path):
                if section_ids.intersection(finder.cited_sections(located.entry)):
                    yield finder.entry_view(workspace, located)


def _entries_in(workspace: Workspace, path: str) -> list[Located]:
    """Return a doc's frozen changelog entries."""
    entries = frozen_in(workspace, path, with_drafts=False)
    return [located for located in entries if located.entry.kind in (NUMBERED, DATED)]
