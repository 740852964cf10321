"""Moving a file or folder, together with the references to it and from it."""

import os

from mnemo.edit import note_names
from mnemo.edit.fixes import Repairs, repair
from mnemo.edit.transaction import Draft
from mnemo.engine.judge import Question
from mnemo.model import paths
from mnemo.model.errors import MnemoError


def plan_move(draft: Draft, old: str, new: str) -> Repairs:
    git, show = draft.gate.git.git, draft.base.scope.show
    if not git.records("--literal-pathspecs", "ls-files", "-z", "--", old or "."):
        raise MnemoError(f"git does not track {show(old)}", "check the name, or `git add` it first")
    if os.path.lexists(place := os.path.join(git.folder, new)) and old.lower() != new.lower():
        raise MnemoError(f"{show(new)} already exists")
    if paths.is_within(new, old) or os.path.realpath(place) != os.path.normpath(place):
        raise MnemoError(f"cannot move {show(old)} into itself, or through a symlink")
    draft.relocate(old, new)
    name = note_names.retitle(draft, old, new) if draft.base.scope.layout else ""
    repairs = _repaired(draft)
    prose = note_names.uses_of(draft, name, new) if name else []
    return repairs._replace(left=repairs.left + prose)


def relocate(draft: Draft, moves: dict[str, str]) -> Repairs:
    for old, new in moves.items():
        draft.relocate(old, new)
    return _repaired(draft)


def _repaired(draft: Draft) -> Repairs:
    return repair(draft, lambda to: Question(draft.gate.side(to), [draft.base], moves=draft.moves))


def apply_and_stage(draft: Draft) -> list[str]:
    """Gives the rewritten files that stay unstaged, since they hold other edits too."""
    git = draft.gate.git.git
    edited = git.records("ls-files", "-z", "--modified", "--others", "--exclude-standard")
    unstaged = sorted(draft.writes.keys() & {draft.moves.get(path, path) for path in edited})
    draft.apply(to_stage=[path for path in draft.writes if path not in unstaged])
    return unstaged
