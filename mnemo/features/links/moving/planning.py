"""Moving files and folders, together with the references to them and from them."""

import os
from collections.abc import Sequence

from mnemo.core.edit.transaction import Draft
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.features.links.moving.fixes import Repairs, repair


def destinations(
    draft: Draft, sources: Sequence[str], to: str, *, ends_in_slash: bool
) -> dict[str, str]:
    """Return the new path of each source, as `git mv SOURCES TO` would choose it.

    `ends_in_slash` says that the user wrote `to` with a slash at its end.
    """
    if len(sources) > 1 or _goes_into_folder(draft, sources[0], to, ends_in_slash):
        return {old: paths.child(to, paths.name(old)) for old in sources}
    return {sources[0]: to}


def _goes_into_folder(draft: Draft, old: str, to: str, ends_in_slash: bool) -> bool:
    """Return whether `to` is a folder to put `old` in, and not the new name of `old`."""
    source, destination = draft.location(old), draft.location(to)
    # `mv a.md new/` puts the file in a folder, while `mv old new/` may rename a folder.
    if ends_in_slash and not os.path.isdir(source):
        return True
    # On a file system that ignores case, `mv docs Docs` is a rename too.
    return os.path.isdir(destination) and not _is_same_entry(source, destination)


def plan_moves(draft: Draft, moves: dict[str, str]) -> Repairs:
    """Record the moves, old path to new, in the draft, and repair the references there.

    Nothing is written to disk yet. Raise an error if any of the moves is impossible.
    """
    _require_tracked_without_conflicts(draft, moves)
    for old, new in moves.items():
        _require_movable(draft, old, new)
        draft.relocate(old, new)
    # A feature may edit the moved files first, and return a function that lists what stays stale.
    follow_ups = [feature.on_move(draft, moves) for feature in draft.base.scope.features]
    repairs = repair(draft, draft.question)
    for list_stale_places in follow_ups:
        if list_stale_places is not None:
            repairs.unrepaired.update(list_stale_places())
    return repairs


def _require_tracked_without_conflicts(draft: Draft, moves: dict[str, str]) -> None:
    """Raise an error unless git tracks every source and no two of the moves conflict.

    `moves` maps old paths to new. Two conflict if one source is inside the other, as with `docs`
    and `docs/a.md`, or if both have the same destination.
    """
    tracked = draft.gate.repo.git.tracked_with_folders(moves)
    show = draft.base.scope.show
    source_by_destination: dict[str, str] = {}
    for old, new in moves.items():
        if old not in tracked:
            hint = "check the name, or `git add` it first"
            raise MnemoError(f"git does not track {show(old)}", hint)
        conflicts = [folder for folder in paths.ancestors(old) if folder in moves]
        if new in source_by_destination:
            conflicts.append(source_by_destination[new])
        if conflicts:
            raise MnemoError(f"cannot move both {show(conflicts[0])} and {show(old)} there")
        source_by_destination[new] = old


def _require_movable(draft: Draft, old: str, new: str) -> None:
    """Refuse a move that cannot be made on the disk as it is, or that would overwrite a file."""
    show = draft.base.scope.show
    source, destination = draft.location(old), draft.location(new)
    if not os.path.lexists(source):
        hint = "if you have moved it already, `mnemo fix --apply` repairs the references"
        raise MnemoError(f"{show(old)} is not on disk", hint)
    if paths.is_within(new, old):
        raise MnemoError(f"cannot move {show(old)} into itself")
    if os.path.lexists(destination) and not _is_same_entry(source, destination):
        raise MnemoError(f"{show(new)} already exists", "remove it, or choose another name")
    folder = os.path.dirname(destination)
    real_folder = os.path.realpath(folder)
    if os.path.normcase(real_folder) != os.path.normcase(folder):
        raise MnemoError(f"cannot move {show(old)} through a symlink")
    # Windows would put it in the folder that exists, and the rewritten links would miss it.
    if real_folder != folder:
        spelled = show(draft.gate.path_from_top(real_folder) or "")
        raise MnemoError(f"the folder of {show(new)} is spelled `{spelled}` on disk")


def _is_same_entry(source: str, destination: str) -> bool:
    """Return whether two paths name one file, as `a.md` and `A.md` do on Windows and macOS."""
    if source.lower() != destination.lower() or not os.path.lexists(source):
        return False
    return os.path.samestat(os.lstat(source), os.lstat(destination))


def relocate(draft: Draft, moves: dict[str, str]) -> Repairs:
    """Make the moves in the draft without asking git or the disk, and repair the references."""
    for old, new in moves.items():
        draft.relocate(old, new)
    return repair(draft, draft.question)


def apply_and_stage(draft: Draft) -> list[str]:
    """Write the draft and, if it moves files, stage it as `git mv` would.

    Return the rewritten files that were left unstaged because they have other unstaged edits.
    """
    if not draft.git_moves:
        draft.apply()
        return []
    unstaged = []
    to_stage = []
    for path in draft.writes:
        if draft.path_before_move(path) in draft.unstaged:
            unstaged.append(path)
        elif not _is_ignored(draft, path):
            to_stage.append(path)
    draft.apply(to_stage=to_stage)
    return sorted(unstaged)


def _is_ignored(draft: Draft, path: str) -> bool:
    """Return whether git ignores a rewritten file: it is on disk, but not in the snapshot."""
    if draft.base.snapshot.node(draft.path_before_move(path)):
        return False
    return draft.original(path) is not None
