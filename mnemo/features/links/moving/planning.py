"""Moving files and folders, together with the references to them and from them."""

import os
from collections.abc import Sequence

from mnemo.core.edit.transaction import Draft
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.features.links.moving.fixes import Repairs, repair


def destinations(draft: Draft, sources: Sequence[str], to: str, *, slashed: bool) -> dict[str, str]:
    """Where each source goes, as `git mv` would have it. `slashed` says that `to` ended so."""
    first, place = draft.location(sources[0]), draft.location(to)
    is_into = len(sources) > 1 or (slashed and not os.path.isdir(first))
    is_into |= os.path.isdir(place) and not _is_same_entry(first, place)
    return {old: paths.child(to, paths.name(old)) if is_into else to for old in sources}


def plan_moves(draft: Draft, moves: dict[str, str]) -> Repairs:
    _require_tracked_and_apart(draft, moves)
    for old, new in moves.items():
        _require_movable(draft, old, new)
        draft.relocate(old, new)
    follow_ups = [feature.on_move(draft, moves) for feature in draft.base.scope.features]
    repairs = repair(draft, draft.question)
    for list_stale in filter(None, follow_ups):
        repairs.left.update(list_stale())
    return repairs


def _require_tracked_and_apart(draft: Draft, moves: dict[str, str]) -> None:
    tracked, show = draft.gate.git.git.tracked_with_folders(moves), draft.base.scope.show
    origins: dict[str, str] = {}
    for old, new in moves.items():
        if old not in tracked:
            hint = "check the name, or `git add` it first"
            raise MnemoError(f"git does not track {show(old)}", hint)
        moving_above = (folder for folder in paths.ancestors(old) if folder in moves)
        rival = next(moving_above, origins.get(new))
        if rival is not None:
            raise MnemoError(f"cannot move both {show(rival)} and {show(old)} there")
        origins[new] = old


def _require_movable(draft: Draft, old: str, new: str) -> None:
    show = draft.base.scope.show
    source, place = draft.location(old), draft.location(new)
    if not os.path.lexists(source):
        hint = "if you have moved it already, `mnemo fix --apply` repairs the references"
        raise MnemoError(f"{show(old)} is not on disk", hint)
    if paths.is_within(new, old):
        raise MnemoError(f"cannot move {show(old)} into itself")
    if os.path.lexists(place) and not _is_same_entry(source, place):
        raise MnemoError(f"{show(new)} already exists", "remove it, or choose another name")
    if os.path.realpath(os.path.dirname(place)) != os.path.dirname(place):
        raise MnemoError(f"cannot move {show(old)} through a symlink")


def _is_same_entry(one: str, other: str) -> bool:
    """As two names are that differ in case, on Windows and macOS."""
    is_alike = one.lower() == other.lower() and os.path.lexists(one)
    return is_alike and os.path.samestat(os.lstat(one), os.lstat(other))


def relocate(draft: Draft, moves: dict[str, str]) -> Repairs:
    for old, new in moves.items():
        draft.relocate(old, new)
    return repair(draft, draft.question)


def apply_and_stage(draft: Draft) -> list[str]:
    """What goes with a `git mv` is staged too. Gives the files that are not, for other edits."""
    if not draft.relocations:
        draft.apply()
        return []
    unstaged = sorted(path for path in draft.writes if draft.origin(path) in draft.unstaged)
    # What git ignores is on disk, but not in the snapshot.
    seen = draft.base.snapshot
    known = (p for p in draft.writes if seen.node(draft.origin(p)) or draft.original(p) is None)
    draft.apply(to_stage=[path for path in known if path not in unstaged])
    return unstaged
