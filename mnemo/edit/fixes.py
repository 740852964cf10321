"""Repairing the references that a change broke."""

from collections.abc import Container

from mnemo.edit.moved_bindings import repair_bindings
from mnemo.edit.moved_inputs import follow_moves
from mnemo.edit.rewriter import Rewriter
from mnemo.edit.transaction import Draft
from mnemo.edit.unchecked import repair_unchecked
from mnemo.engine.judge import Question, Verdict
from mnemo.engine.repairs import repair
from mnemo.extract.facts import SECTION

_REPAIRABLE = (
    "broken-link",
    "broken-anchor",
    "orphan-ref",
    "retargeted-ref",
    "citation-missing",
    "link-style",
    "missing-input",
)


def fix_uncommitted(draft: Draft) -> Rewriter:
    """The configuration is repaired first, since it decides which references there are."""
    gate = draft.gate
    parents = [gate.git.head, *gate.git.merge_heads()]
    moved = gate.with_verdict(
        gate.question(draft.base.snapshot, parents),
        lambda verdict: follow_moves(draft, verdict.change),
    )
    planned = draft.snapshot() if moved else draft.base.snapshot
    rewriter = plan_fixes(draft, gate.question(planned, parents))
    rewriter.count += moved
    return rewriter


def plan_fixes(draft: Draft, question: Question, files: Container[str] | None = None) -> Rewriter:
    """With `files`, only those are repaired."""
    rewriter = Rewriter(draft)
    wants_style = draft.base.config.severity("link-style") != "off"

    def collect(verdict: Verdict) -> None:
        found_now = [(judged.problem, judged.change) for judged in verdict.listed]
        # The right spelling does not depend on the change, so old links get it too.
        listed = {problem for problem, _ in found_now}
        found_now += (
            (problem, verdict.change)
            for problem in verdict.state.all_problems()
            if problem.rule == "link-style"
            and wants_style
            and not problem.waived
            and problem not in listed
        )
        for problem, change in sorted(found_now, key=lambda each: each[0].place):
            if problem.rule not in _REPAIRABLE or (
                files is not None and problem.place.path not in files
            ):
                continue
            found = repair(change, problem)
            if found is None:
                rewriter.leave(problem.place, f"{problem.message}; no single repair is certain")
            elif problem.kind == SECTION:
                rewriter.replace_id(problem.place, *found)
            else:
                rewriter.replace_link(problem.place, *found)
        if files is None:
            repair_unchecked(rewriter, verdict.change)
            unbacked = [each for each in found_now if each[0].rule == "implementation-unbacked"]
            repair_bindings(rewriter, unbacked)

    draft.gate.with_verdict(question, collect)
    rewriter.flush()
    return rewriter
