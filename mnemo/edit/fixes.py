"""Repairing the references that a change broke."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from mnemo.edit.moved_inputs import follow_moves
from mnemo.edit.rewriter import Rewriter
from mnemo.edit.transaction import Draft
from mnemo.engine.judge import Judged, Question, Verdict
from mnemo.snapshot.tree import Snapshot


class Repairs(NamedTuple):
    rewritten: int
    # A line for each reference that was not.
    left: list[str]
    # Whether a finding was there all along, hidden by a reference that now resolves again.
    was_hidden: Callable[[Judged], bool] = lambda _: False


def repair(draft: Draft, ask: Callable[[Snapshot], Question]) -> Repairs:
    """The configuration is repaired first, since it decides which references there are."""
    gate, question = draft.gate, ask(draft.snapshot())
    count = gate.with_verdict(question, lambda verdict: follow_moves(draft, verdict.change))
    question, written = ask(draft.snapshot()) if count else question, set[tuple[str, str]]()
    # One repair may make another possible, as when a book's summary decides what is built.
    for _round in range(2):
        rewriter = plan_fixes(draft, question)
        count, written = count + rewriter.count, written | rewriter.written
        question = ask(draft.snapshot())
        listed = gate.with_verdict(question, lambda verdict: verdict.listed)
        if not (rewriter.count and any(each.problem.ref for each in listed)):
            break
    rest = Rewriter(draft)
    for problem, _, _ in listed:
        if problem.ref or problem.within is not None:
            rest.leave(problem.place, f"{problem.message}; no single repair is certain")
    left, introduced = rest.left | rewriter.left, {judged.problem for judged in listed}

    def was_hidden(judged: Judged) -> bool:
        ref, path = judged.problem.ref, judged.problem.place.path
        return judged.problem not in introduced or bool(ref and (path, ref.text) in written)

    return Repairs(count, [left[place] for place in sorted(left)], was_hidden)


def plan_fixes(draft: Draft, question: Question, files: Collection[str] | None = None) -> Rewriter:
    """With `files`, only those are repaired."""
    rewriter = Rewriter(draft)

    def follow_all(verdict: Verdict) -> None:
        for change in verdict.changes:
            rewriter.follow(change, files)

    draft.gate.with_verdict(question, follow_all)
    rewriter.flush()
    # The right style does not depend on the change, so old links get it too.
    restyler, config = Rewriter(draft), draft.base.config
    state = draft.gate.states.of(restyler.workspace.snapshot, restyler.workspace.scope)
    for problem in state.all_problems():
        path = problem.place.path
        is_wanted = problem.repair and config.severity(problem.rule) != "off" and not problem.waived
        if problem.ref and is_wanted and (files is None or path in files):
            restyler.readdress(path, problem.ref, problem.repair)
    restyler.flush()
    rewriter.count += restyler.count
    return rewriter
