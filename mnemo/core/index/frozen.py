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
        """Give where the entry stands or, given an item's index, where that does."""
        entry = self.entry
        if entry.pointer and item is None:
            return Place(self.path, pointer=entry.pointer)
        if item is None:
            return Place(self.path, entry.start, entry.end)
        if entry.pointer:
            return Place(self.path, pointer=(*entry.pointer, *entry.items[item].split(": ", 1)))
        return Place(self.path, entry.offsets[item], entry.offsets[item])


def frozen_in(workspace: Workspace, path: str, *, committed: bool) -> Iterator[Located]:
    """Give the frozen text of a doc.

    With `committed`, give only what is frozen as the doc stands. Without it, give also the text
    that would be, such as that of a decision which is not accepted, to compare it with the past.
    """
    for feature in reversed(workspace.scope.features):
        yield from feature.frozen_text(workspace, path, committed=committed)
