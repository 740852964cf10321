"""The files and folders that a change moved, and what went with them."""

import os

from mnemo.core.edit.transaction import Draft
from mnemo.core.index.change import Change
from mnemo.core.model import paths


class Moves:
    def __init__(self, draft: Draft, change: Change) -> None:
        self._draft, self.before = draft, change.before
        # mnemo is making these moves itself. Otherwise the two snapshots only suggest them.
        self.is_own = bool(draft.relocations)
        # Old path to new, for each file and for each folder that moved whole.
        self.all = dict(draft.relocations) if self.is_own else _inferred(change)
        self._origins = {new: old for old, new in self.all.items()}

    @property
    def outermost(self) -> dict[str, str]:
        """Without those that only went with their folder."""
        return {
            old: new
            for old, new in self.all.items()
            if not any(folder in self.all for folder in paths.ancestors(old))
        }

    def carry(self, path: str) -> str:
        """Where a path is now, even one that git does not hold."""
        is_left_behind = not self.is_own and os.path.lexists(self._draft.location(path))
        if is_left_behind and not self.before.find(path):
            return path
        return paths.moved(path, self.all)

    def origin(self, path: str) -> str:
        return paths.moved(path, self._origins)


def _inferred(change: Change) -> dict[str, str]:
    files = {old: new for old in change.renames.moves if (new := change.moved_to(old))}
    return files | change.folder_moves
