"""Each repair as a whole: plan it on a draft, render the store's page, and check the result."""

from mnemo.edit import decisions, fixes, moving, superseding
from mnemo.edit.transaction import Draft
from mnemo.engine.ranges import since_fork
from mnemo.store.storefile import refresh_page


def fix(draft: Draft, base: str | None = None) -> fixes.Repairs:
    gate = draft.gate
    parents = gate.parents if base is None else [since_fork(gate.git, base).base]
    repairs = fixes.repair(draft, lambda snapshot: gate.question(snapshot, parents))
    refresh_page(draft)
    draft.verify(repairs.was_hidden)
    return repairs


def move(draft: Draft, old: str, new: str) -> fixes.Repairs:
    repairs = moving.plan_move(draft, old, new)
    refresh_page(draft)
    draft.verify(lambda judged: judged.problem.rule == "stale-path", left=repairs.left)
    return repairs


def renumber(draft: Draft, path: str, number: str) -> tuple[str, fixes.Repairs]:
    """Gives the decision's new path too."""
    new_path, rewriter = decisions.renumber_decision(draft, path, number)
    left = list(rewriter.left.values())
    draft.verify(left=left)
    return new_path, fixes.Repairs(rewriter.count, left)


def supersede(draft: Draft, old: str, new: str, *, annotate: bool) -> superseding.Superseded:
    done = superseding.supersede(draft, old, new, annotate=annotate)
    draft.verify(lambda judged: judged.problem.rule == "citation-superseded")
    return done
