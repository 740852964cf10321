"""Two workspaces, and what became of the files, names and references of the first."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, TypeVar

from mnemo.core.config.schema import Config
from mnemo.core.index import names
from mnemo.core.index.differences import differences, local_changes
from mnemo.core.index.lookalikes import is_lookalike
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import Ref, Target
from mnemo.core.model.roles import DOC_ROLES
from mnemo.core.snapshot.merges import Merge
from mnemo.core.snapshot.renames import Renames, find_renames
from mnemo.core.snapshot.tree import FOLDER, changed_paths

T = TypeVar("T")


class Change:
    def __init__(
        self,
        before: Workspace,
        after: Workspace,
        old: Config,
        new: Config,
        moves: Mapping[str, str] | None = None,
        section_ids: Mapping[Target, str] | None = None,
    ) -> None:
        """Pair the workspaces before and after a change, with their configurations.

        A mnemo command that plans the change passes `moves`, old path to new, and `section_ids`,
        each renamed section's new id. Otherwise both are inferred from the two snapshots.
        """
        self.before = before
        self.after = after
        self.old_config = old
        self.new_config = new
        # In a planned change, no reference is edited yet, and no heading has changed its place.
        self.is_planned = section_ids is not None
        self.planned_section_ids = section_ids or {}
        # The merges that it consists of, or has on its way. The engine fills them in.
        self.merges: Sequence[Merge] = ()
        # For a branch that was brought up to date, gives what that did to the branch's files: the
        # change from the branch as it was first written to `after`. The engine fills it in.
        self.catching_up: Callable[[], Change] | None = None
        self.moved_to = cache(self._moved_to)
        self._planned_moves = moves
        self._derived: dict[tuple[object, str], Any] = {}

    def once(self, build: Callable[["Change", str], T], path: str) -> T:
        """Give `build(self, path)`, which is worked out once."""
        if (build, path) not in self._derived:
            self._derived[build, path] = build(self, path)
        value: T = self._derived[build, path]
        return value

    @cached_property
    def paths(self) -> list[str]:
        """The files that are added, removed or edited."""
        return changed_paths(self.before.snapshot, self.after.snapshot)

    @cached_property
    def touched(self) -> frozenset[str]:
        return frozenset(self.paths)

    @cached_property
    def renames(self) -> Renames:
        """The files that moved: as the command planned it, or else as detected by similarity."""
        if self._planned_moves:
            return Renames(moves=dict(self._planned_moves), rivals={})
        return find_renames(self.before.snapshot, self.after.snapshot, self.paths)

    @cached_property
    def _old_path_by_new(self) -> dict[str, str]:
        return {new: old for old, new in self.renames.moves.items()}

    def new_path(self, old: str) -> str:
        """Give where a file most likely is after the change, which may be where it was."""
        # Asking the snapshot reads a tree, and most files that are asked about are untouched.
        is_untouched = old not in self.touched and not self._planned_moves
        if is_untouched or self.after.snapshot.node(old):
            return old
        return self.renames.moves.get(old, old)

    def old_path(self, new: str) -> str:
        """Give where a file most likely was before the change."""
        if self.before.snapshot.node(new):
            return new
        return self._old_path_by_new.get(new, new)

    def is_edited(self, path: str) -> bool:
        """Tell whether a file's content is new. One that has only moved is not edited."""
        return self.before.snapshot.node(self.old_path(path)) != self.after.snapshot.node(path)

    def _moved_to(self, path: str) -> str | None:
        """Give the new path of a file or folder that the change moved, if that is certain.

        Give None if it is still there, never was, was deleted, or has several possible new paths.
        """
        was = self.before.find(path)
        if was is None or self.after.find(path) or was.path in self.renames.rivals:
            return None
        if was.kind == FOLDER:
            return self._folder_moved_to(was.path)
        new = self.renames.moves.get(was.path)
        is_guessed = not self._planned_moves
        if new and is_guessed and is_lookalike(self.before, was.path, self.after, new):
            # The new file is another doc that was made from the same template.
            return None
        return new

    def _folder_moved_to(self, folder: str) -> str | None:
        """Give the folder that `folder` was renamed to, or None if its files do not agree.

        Every file that moved must have gone there and kept its relative path. Deleted ones are
        ignored.
        """
        destinations = set()
        for old in self.before.snapshot.walk(folder):
            new = self.renames.moves.get(old)
            if new is None:
                continue
            inner_path = old[len(folder) :]
            if not new.endswith(inner_path):
                return None
            destinations.add(new.removesuffix(inner_path))
        return destinations.pop() if len(destinations) == 1 else None

    @cached_property
    def folder_moves(self) -> dict[str, str]:
        """Map each folder that was renamed to its new path, unless that existed already."""
        folders: set[str] = set()
        for path in self.renames.moves:
            folders.update(paths.ancestors(path))
        moves = {}
        for folder in sorted(folders):
            new = self.moved_to(folder)
            if new and not self.before.find(new):
                moves[folder] = new
        return moves

    def path_after_move(self, old: str) -> str:
        """Give the path that `old` has after the change, even if it is not in the snapshot.

        A missing or ignored file goes with its folder: if `a/` became `b/`, `a/x` gives `b/x`.
        """
        if self.before.find(old):
            return self.new_path(old)
        return paths.moved(old, self.folder_moves)

    def ref_before(self, path: str, ref: Ref) -> Ref | None:
        """Give the reference as it was before, or None if the change wrote or edited it."""
        if self.is_planned or path not in self.touched:
            return ref
        return self.after.kind_of(ref).unedited(self, path).get(ref)

    @cached_property
    def affected(self) -> list[str]:
        """The files in which an unedited reference may mean something else after the change.

        Those are the changed docs, the moved files, and the files whose checks looked up something
        that changed. Each is given by its new path.
        """
        before, after = self.before, self.after
        old_files = before.files_that_looked_up(local_changes(before, after, self.paths))
        for path in self.paths:
            old_files |= before.files_that_looked_up(self._changed_names(path))
            # No lookup of a file's own names is recorded.
            if before.roles(path) & DOC_ROLES or not after.snapshot.node(path):
                old_files.add(path)
        new_files = set(map(self.new_path, old_files))
        return sorted(path for path in new_files if after.roles(path))

    def _changed_names(self, path: str) -> Iterator[str]:
        """Yield the index keys of the names in a file that the change added, removed or altered.

        That includes a name that now means another part of the file, as `§2` may after renumbering.
        """
        before, after = self.before, self.after
        yield from differences(names.definitions(before, path), names.definitions(after, path))
        if before.roles(path) & DOC_ROLES:
            for feature in before.scope.features:
                yield from feature.shifted_names(self, path)
