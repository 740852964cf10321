"""Faults that a change keeps out of its own report, with a waiver or with a new setting."""

from collections import Counter
from collections.abc import Iterator, Sequence

from mnemo.core.engine import blame
from mnemo.core.engine.change_rules import severity_of
from mnemo.core.engine.known_states import KnownStates
from mnemo.core.engine.question import Judged, Question
from mnemo.core.engine.sides import ConfiguredSnapshot
from mnemo.core.engine.triage import triage
from mnemo.core.index.change import Change
from mnemo.core.model.findings import Problem
from mnemo.core.model.refs import Reach
from mnemo.core.model.wording import REVIEW
from mnemo.core.refs.kind import resolve


def newly_waived(
    states: KnownStates,
    question: Question,
    changes: Sequence[Change],
    waived: list[Problem],
    uncited: set[str],
) -> list[Judged]:
    """Give those of the `waived` problems that no parent had under a waiver.

    Either the waiver is new or has moved, or the fault is new and stands under an old waiver.
    """
    if not waived:
        return []
    waived = _each_a_fault(waived)
    inherited: Counter[blame.Identity] = Counter()
    for parent, change in zip(question.parents, changes, strict=True):
        for earlier in _waived_in(states, parent, question.after, uncited):
            inherited |= blame.tally(_each_a_fault(earlier), change, waived)
    new, _ = blame.split(waived, inherited, changes[0])
    severity = question.after.config.severity_for
    return [Judged(problem, severity(problem), changes[0]) for problem in new]


def _each_a_fault(waived: list[Problem]) -> list[Problem]:
    """Have each waived definition of a duplicated id count. Blame would spare one of them."""
    return [problem._replace(duplicate_group="") for problem in waived]


def _waived_in(
    states: KnownStates, parent: ConfiguredSnapshot, after: ConfiguredSnapshot, uncited: set[str]
) -> Iterator[list[Problem]]:
    """Yield a parent's waived problems: under its own settings, and under those of `after`.

    A change that has more files checked is not to blame for the waivers that they had.
    """
    # The first configuration loosens nothing, whatever it carries.
    config = parent.config if parent.config.inputs.configured else after.config
    every_rule_on = config.with_every_rule_on()
    for scope in {parent.scope.key: parent.scope, after.scope.key: after.scope}.values():
        yield triage(states.of(parent.snapshot, scope), every_rule_on, uncited).waived


def unverified_by_settings(
    states: KnownStates, question: Question, changes: Sequence[Change]
) -> list[Judged]:
    """Give the references that a change breaks by its parent's settings, and its own let pass.

    Only those count that the new settings cannot verify. Settings that find one have repaired it.
    """
    change = changes[0]
    # A merge may bring both the settings and the references from its other parent.
    if any(each.before.scope.key == each.after.scope.key for each in changes):
        return []
    hidden = []
    for problem in states.of(question.after.snapshot, change.before.scope).all_problems():
        if _is_broken_by(change, problem) and _is_unverified_now(change, problem):
            hidden.append(Judged(problem, change.old_config.severity_for(problem), change))
    return hidden


def _is_broken_by(change: Change, problem: Problem) -> bool:
    """Tell whether a problem is a dangling reference that the change wrote, or that held before."""
    path, ref = problem.place.path, problem.ref
    if ref is None or problem.waived or problem.role not in change.after.roles(path):
        return False
    # A new site's pages are written for its settings, and the earlier ones say nothing of them.
    is_new_file = not change.before.snapshot.is_file(path)
    if is_new_file and change.old_config.source == change.new_config.source:
        return False
    ref_before = change.ref_before(path, ref)
    if ref_before is None:
        return True
    was = resolve(change.before, change.old_path(path), ref_before)
    if was.reach != Reach.FOUND:
        return False
    # The new settings may well serve a page that has only moved.
    return all(change.new_path(target.path) == target.path for target in was.found)


def _is_unverified_now(change: Change, problem: Problem) -> bool:
    path, ref = problem.place.path, problem.ref
    if ref is None or ref not in change.after.refs(path):
        return False
    return resolve(change.after, path, ref).reach in (Reach.UNKNOWN, Reach.FOREIGN)


def shown_for_review(hidden: list[Judged]) -> Iterator[Judged]:
    """Yield a `policy-weakened` problem for each hidden fault that is more than a remark."""
    for fault, severity, change in hidden:
        if severity not in ("reject", "warn"):
            continue
        cause = "a waiver hides" if fault.waived else "the new settings hide"
        message = f"{cause} this {fault.rule}: {fault.message}"
        problem = Problem("policy-weakened", fault.place, fault.rule, message, REVIEW)
        severity = severity_of(problem, change)
        if severity != "off":
            yield Judged(problem, severity, change)
