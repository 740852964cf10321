"""Repairing the references that a change broke."""

from collections.abc import Collection
from typing import NamedTuple

from mnemo.edit.moved_inputs import follow_moves
from mnemo.edit.rewriter import Rewriter
from mnemo.edit.transaction import Draft
from mnemo.engine.judge import Question, Verdict


class Repairs(NamedTuple):
    rewritten: int
    # A line for each reference that was not.
    left: list[str]


def fix_since(draft: Draft, parents: list[str | None]) -> Repairs:
    """The configuration is repaired first, since it decides which references there are."""
    gate = draft.gate
    question = gate.question(draft.base.snapshot, parents)
    moved = gate.with_verdict(question, lambda verdict: follow_moves(draft, verdict.change))
    rewriter = plan_fixes(draft, gate.question(draft.snapshot(), parents) if moved else question)
    rest = Rewriter(draft)
    for problem, _, _ in gate.with_verdict(
        gate.question(draft.snapshot(), parents), lambda v: v.listed
    ):
        if problem.ref or problem.within is not None:
            rest.leave(problem.place, f"{problem.message}; no single repair is certain")
    left = rest.left | rewriter.left
    return Repairs(moved + rewriter.count, [left[place] for place in sorted(left)])


def plan_fixes(draft: Draft, question: Question, files: Collection[str] | None = None) -> Rewriter:
    """With `files`, only those are repaired."""
    rewriter = Rewriter(draft)

    def follow_all(verdict: Verdict) -> None:
        for change in verdict.changes:
            rewriter.follow(change, files)

    draft.gate.with_verdict(question, follow_all)
    rewriter.flush()
    # The right style does not depend on the change, so old links get it too.
    restyler = Rewriter(draft)
    for problem in draft.gate.states.of(
        restyler.workspace.snapshot, restyler.workspace.scope
    ).all_problems():
        path, is_on = (
            problem.place.path,
            problem.repair and draft.base.config.severity(problem.rule) != "off",
        )
        if problem.ref and is_on and not problem.waived and (files is None or path in files):
            restyler.readdress(path, problem.ref, problem.repair)
    restyler.flush()
    rewriter.count += restyler.count
    return rewriter
