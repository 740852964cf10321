"""`fix` and `mv` as a whole: plan it on a draft, and check the result."""

from collections.abc import Sequence
from typing import NamedTuple

from mnemo.core.edit.transaction import Draft, in_order
from mnemo.core.engine.question import Judged
from mnemo.core.engine.ranges import since_fork
from mnemo.core.model.errors import RefusedError
from mnemo.features.links.moving import fixes, planning
from mnemo.features.links.moving.leftovers import Leftovers
from mnemo.features.links.moving.moved_ignored import (
    exposed_files,
    ignored_files,
    repair_ignored_docs,
)
from mnemo.features.links.moving.published import readdressed
from mnemo.features.links.moving.unread_paths import stale_relative_paths
from mnemo.rewriting.rewriter import Rewriter

_FORCE = "`--force` moves it all the same, and lists what is left to mend"


class Repaired(NamedTuple):
    rewritten: int
    # A line for each place that is stale, or may be, and was not rewritten.
    left: list[str]
    # The old and the new route of each page that has no redirect. The new one may be empty.
    unredirected: Sequence[tuple[str, str]] = ()


def fix(draft: Draft, base: str | None = None) -> Repaired:
    gate = draft.gate
    parents = gate.parents if base is None else [since_fork(gate.git, base).base]
    repairs = fixes.repair(draft, lambda: gate.question(draft.snapshot(), parents))
    _update_derived_files(draft)
    draft.verify(repairs.was_hidden)
    return _with_leftovers(draft, repairs)


def move(draft: Draft, moves: dict[str, str], *, force: bool = False) -> Repaired:
    repairs = planning.plan_moves(draft, moves)
    _update_derived_files(draft)
    ignored = ignored_files(draft)
    exposed = [draft.base.scope.show(path) for path in exposed_files(draft, ignored)]
    if exposed and not force:
        hint = f"add a pattern for the new place to .gitignore first; {_FORCE}"
        raise RefusedError(f"git would no longer ignore {', '.join(exposed)}", hint=hint)
    if not force:
        draft.verify(is_in_words, left=list(repairs.left.values()), way_forward=_FORCE)
    done = _with_leftovers(draft, repairs)
    done.left.extend(f"{path}: git no longer ignores it" for path in exposed)
    return done._replace(rewritten=done.rewritten + repair_ignored_docs(draft, ignored))


def is_in_words(judged: Judged) -> bool:
    """A mention or a comment that was left breaks no page. It is listed, and the hook insists."""
    ref = judged.problem.ref
    return ref is not None and (judged.change.after.kind_of(ref).is_in_words or ref.comment >= 0)


def _with_leftovers(draft: Draft, repairs: fixes.Repairs) -> Repaired:
    finder = Rewriter(draft)
    routes = list(readdressed(repairs.moves, finder.workspace))
    old_names = Leftovers(repairs.moves, finder.workspace, routes).find()
    for place, reason in (*old_names, *stale_relative_paths(repairs.moves, finder.workspace)):
        finder.leave(place, reason)
    # One entry for a line is enough, and the repair's own says more.
    left = dict(repairs.left)
    listed = {(path, line) for path, line, _ in left}
    for (path, line, column), text in sorted(finder.left.items()):
        if (path, line) not in listed:
            left[path, line, column] = text
            listed.add((path, line))
    unredirected = [(each.old, each.new) for each in routes if each.is_lost]
    return Repaired(repairs.rewritten, in_order(left), unredirected)


def _update_derived_files(draft: Draft) -> None:
    for feature in draft.planned().scope.features:
        feature.after_repair(draft)
