"""What `query` and the report say of the ledger entries and releases in docs."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence

from mnemo.core.index.frozen import Located, frozen_in
from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Event, Finder, Lookup, Meaning, View
from mnemo.core.model.roles import Role
from mnemo.core.model.secrets import without_secrets
from mnemo.features.ledger.querying import EntryFinder
from mnemo.formats.markdown.blocks import HEADING, Block
from mnemo.prose.document import blocks_of
from mnemo.prose.entries import DATED, NUMBERED, RELEASE
from mnemo.prose.ledger import ledger_blocks


class LedgerLookup(Lookup):
    def finders(self) -> Mapping[Meaning, Finder]:
        return {Meaning.ENTRY: EntryFinder().find}

    def entries_citing(self, workspace: Workspace, section_ids: set[str]) -> Iterator[View]:
        """Describe each changelog entry in the docs that cites one of these sections."""
        finder = EntryFinder()
        for path in workspace.files_with(Role.LINKS):
            for located in _entries_in(workspace, path, NUMBERED, DATED):
                if section_ids.intersection(finder.cited_sections(located.entry)):
                    yield finder.entry_view(workspace, located)

    def events(self, workspace: Workspace) -> Iterator[Event]:
        """Yield every entry and release in the docs, for the report's history."""
        for path in workspace.files_with(Role.LEDGER, Role.RELEASES, Role.LOG):
            yield from _events_in(workspace, path)


def _entries_in(workspace: Workspace, path: str, *kinds: str) -> list[Located]:
    """Return a doc's frozen entries of these kinds."""
    entries = frozen_in(workspace, path, with_drafts=False)
    return [located for located in entries if located.entry.kind in kinds]


def _events_in(workspace: Workspace, path: str) -> Iterator[Event]:
    """Yield a doc's entries and releases, each with the text of its blocks, less any secrets."""
    entries = _entries_in(workspace, path, NUMBERED, RELEASE, DATED)
    if not entries:
        return
    text, _ = without_secrets(workspace.text(path))
    options = workspace.scope.doc_options(path)
    blocks = ledger_blocks(text, blocks_of(text, options), options.ledger)
    starts = [block.start for block in blocks]
    for located in entries:
        # The block in which the entry starts is its headline, and those after it are its body.
        body_start = bisect_right(starts, located.entry.start)
        body_end = bisect_right(starts, located.entry.until - 1)
        headline = " ".join(blocks[body_start - 1].text.split())
        yield Event(located, headline, _labelled_items(blocks[body_start:body_end]))


def _labelled_items(blocks: Sequence[Block]) -> list[tuple[str, str]]:
    """Pair the text of each visible block with the heading above it, such as "Added"."""
    label = ""
    items = []
    for block in blocks:
        if block.kind == HEADING:
            label = block.text
        elif block.text.strip() and not block.hidden:
            items.append((label, block.text.strip()))
    return items
