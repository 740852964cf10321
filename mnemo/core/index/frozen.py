"""Frozen text: what may not change once it is committed. Features supply it, and consult it."""

from collections.abc import Iterator
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import Entry
from mnemo.core.model.findings import Place


class Located(NamedTuple):
    """A frozen entry, and the file that holds it."""

    path: str
    entry: Entry

    def place(self, item: int | None = None) -> Place:
        """Give the place of the entry or, given an index, of that item of it.

        An entry in a JSON file is placed by its path of keys, and one in a doc by offsets.
        """
        entry = self.entry
        if entry.pointer and item is None:
            return Place(self.path, pointer=entry.pointer)
        if item is None:
            return Place(self.path, entry.start, entry.end)
        if entry.pointer:
            # A JSON record's item reads `field: text`, which gives two more steps of the path.
            return Place(self.path, pointer=(*entry.pointer, *entry.items[item].split(": ", 1)))
        return Place(self.path, entry.offsets[item], entry.offsets[item])


def frozen_in(workspace: Workspace, path: str, *, with_drafts: bool) -> Iterator[Located]:
    """Yield a doc's entries that may not be edited, such as shipped releases, from every feature.

    `with_drafts` adds those that are not frozen yet, such as a decision that is only proposed.
    After a change they count too, since it may have set an accepted decision back to proposed.
    """
    # In this order, a doc's changelog entries come before its whole text as a decision.
    for feature in reversed(workspace.scope.features):
        yield from feature.frozen_text(workspace, path, with_drafts=with_drafts)
