"""Repairing the references that the uncommitted change broke."""

from collections.abc import Container

from mnemo.edit.rewriter import Rewriter
from mnemo.edit.transaction import Draft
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
)


def plan_fixes(
    draft: Draft, question: Question | None = None, files: Container[str] | None = None
) -> Rewriter:
    """By default, the change is the working tree's since HEAD, and any file may be repaired."""
    gate, rewriter = draft.gate, Rewriter(draft)
    question = question or gate.question(
        draft.base.snapshot, [gate.git.head, *gate.git.merge_heads()]
    )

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

    gate.with_verdict(question, collect)
    rewriter.flush()
    return rewriter
