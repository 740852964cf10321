"""The files and folders that a change moved, and what went with them."""

import os

from mnemo.core.edit.transaction import Draft
from mnemo.core.index.change import Change
from mnemo.core.model import paths


class Moves:
    """The moves that a repair follows: those that a draft plans, or else those of a change."""

    def __init__(self, draft: Draft, change: Change) -> None:
        """Take the moves that `draft` plans (`mnemo mv`), or infer them from `change` (`fix`)."""
        self._draft = draft
        self.before = change.before
        # mnemo is making these moves itself. Otherwise the two snapshots only suggest them.
        self.is_planned_by_mnemo = bool(draft.git_moves)
        # Old path to new, for each file and for each folder that moved whole.
        self.all = dict(draft.git_moves) if self.is_planned_by_mnemo else _inferred_moves(change)
        self._origins = {new: old for old, new in self.all.items()}

    @property
    def outermost(self) -> dict[str, str]:
        """Old path to new, less the moves that a parent folder's move implies.

        If `docs` moved, it is listed and `docs/a.md` is not.
        """
        outermost = {}
        for old, new in self.all.items():
            if self.all.keys().isdisjoint(paths.ancestors(old)):
                outermost[old] = new
        return outermost

    def path_after_move(self, path: str) -> str:
        """Give where a path is after the moves, even one that git does not track.

        An untracked file moves with its folder, unless the user made the move and the file is
        still on disk at its old path.
        """
        # Moves that mnemo itself plans have not reached the disk yet, so it is not consulted.
        is_still_there = not self.is_planned_by_mnemo and os.path.lexists(
            self._draft.location(path)
        )
        if is_still_there and not self.before.find(path):
            return path
        return paths.moved(path, self.all)

    def path_before_move(self, path: str) -> str:
        """Give where a path was before the moves."""
        return paths.moved(path, self._origins)


def _inferred_moves(change: Change) -> dict[str, str]:
    """Map old paths to new, for the files and folders that a change has certainly moved."""
    moves = {}
    for old in change.renames.moves:
        # None if the file may just as well have become another one.
        if new := change.moved_to(old):
            moves[old] = new
    return moves | change.folder_moves
