"""Repairing the references that the uncommitted change broke."""

from mnemo.edit.rewriter import Rewriter
from mnemo.edit.transaction import Draft
from mnemo.engine.judge import Verdict
from mnemo.engine.repairs import repair
from mnemo.extract.facts import SECTION

_REPAIRABLE = ("broken-link", "broken-anchor", "orphan-ref", "retargeted-ref", "citation-missing")


def plan_fixes(draft: Draft) -> Rewriter:
    gate, rewriter = draft.gate, Rewriter(draft)
    question = gate.question(draft.base.snapshot, [gate.git.head, *gate.git.merge_heads()])

    def collect(verdict: Verdict) -> None:
        for problem, _, change in sorted(verdict.listed, key=lambda judged: judged.problem.place):
            if problem.rule not in _REPAIRABLE:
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
