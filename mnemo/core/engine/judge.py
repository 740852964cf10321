"""The one question: what does the change from these snapshots to that one break?"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mnemo.core.engine import blame
from mnemo.core.engine.known_states import KnownStates
from mnemo.core.engine.sides import Side, side_with
from mnemo.core.engine.state import State, is_waived
from mnemo.core.engine.triage import citable_kinds, triage
from mnemo.core.index import names
from mnemo.core.index.change import Change
from mnemo.core.index.scope import Role
from mnemo.core.model import catalog
from mnemo.core.model.findings import NOTICE, SEVERITIES, Problem, Severity, stricter
from mnemo.core.model.refs import ENTRY, MEMBER
from mnemo.core.rules import AUDIT_RULES, CHANGE_RULES, UNVERIFIED
from mnemo.core.snapshot.repository import Repository
from mnemo.features.policy.weakening_rules import AMENDMENT
from mnemo.formats.source.migrations import is_migration

_RECOGNITION: dict[str, tuple[str, ...]] = {
    ENTRY: ("entry_prefix",),
    MEMBER: ("series",),
    Role.LEDGER: ("entry_prefix", "changelog_titles"),
    Role.SECTIONS: ("external_prefixes",),
    Role.LINKS: ("slugs", "slug_paths", "sites"),
    Role.STYLE: ("style",),
    **dict.fromkeys((Role.VAULT, Role.NOTE, Role.CURATED, Role.LOG), ("vault",)),
}


class Judged(NamedTuple):
    problem: Problem
    severity: Severity
    # The change from the parent against which it was found.
    change: Change


class Verdict(NamedTuple):
    listed: list[Judged]
    notices: list[Problem]
    inherited: int
    waived: int
    state: State
    # From each parent.
    changes: Sequence[Change]
    since: str
    # The problems that it counts as inherited.
    old: Sequence[Problem] = ()

    @property
    def change(self) -> Change:
        return self.changes[0]


class Question(NamedTuple):
    after: Side
    # One, or several for a merge. With none, `after` has no history to be held to.
    parents: Sequence[Side] = ()
    # For a merge, the commit that its parents forked from.
    fork: Side | None = None
    # List the inherited problems too.
    everything: bool = False
    # Where the change starts, if it is committed already; and whether it is only the index.
    since: str = ""
    is_staged: bool = False
    # The files that moved, where that is known.
    moves: Mapping[str, str] | None = None
    # For the rules that read git's history.
    repository: Repository | None = None
    # What the rules that compare two snapshots find, if the caller has worked that out.
    history: Sequence[Judged] | None = None


def judge(states: KnownStates, question: Question) -> Verdict:
    after, parents = question.after, question.parents or [question.after]
    # Going by way of the first parent lets the cache record it.
    states.of(parents[0].snapshot, after.scope)
    state = states.of(after.snapshot, after.scope)
    changes = [_change(states, parent, after, question.moves) for parent in parents]
    sides = [(change.before, change.old_config) for change in changes]
    citable = citable_kinds([*sides, (state.workspace, after.config)])
    problems, waived = triage(state, after.config, citable)
    inherited: Counter[blame.Identity] = Counter()
    if problems and not question.everything:
        for parent, change in zip(parents, changes, strict=True):
            earlier = _earlier(states, parent, after, change, citable)
            inherited |= blame.tally(earlier, change, problems)
    new, old = blame.split(problems, inherited, changes[0])
    old += (problem for problem in new if _is_in_past_migration(problem, changes[0]))
    new = [problem for problem in new if not _is_in_past_migration(problem, changes[0])]
    reconfigured = changes[0].old_config.source != after.config.source
    notices = [
        problem
        for problem in problems
        if problem.rule == NOTICE
        and (question.everything or reconfigured or problem.place.path in changes[0].touched)
    ]
    shown = (problem for problem in new if problem.rule != NOTICE)
    listed = [Judged(p, after.config.severity(p.rule), changes[0]) for p in shown]
    known = question.history
    for judged in _history(states, question, changes) if known is None else known:
        if judged.problem.rule == NOTICE:
            notices.append(judged.problem)
        elif _is_in_past_migration(judged.problem, changes[0]):
            continue
        elif is_waived(state.workspace, judged.problem):
            waived += 1
        else:
            listed.append(judged)
    if question.repository:
        for problem in (
            each for rule in AUDIT_RULES for each in rule(changes[0], question.repository)
        ):
            if problem.rule == NOTICE:
                notices.append(problem)
            elif (severity := _severity(problem, changes[0])) != "off":
                listed.append(Judged(problem, severity, changes[0]))
    old = [problem for problem in old if problem.rule != NOTICE]
    listed = _without_echoes(listed)
    return Verdict(listed, notices, len(old), waived, state, changes, question.since, old)


def _is_in_past_migration(problem: Problem, change: Change) -> bool:
    """No edit can answer such a finding, since the migration's checksum covers its comments."""
    path = problem.place.path
    if problem.ref is None and Role.CODE not in change.after.roles(path):
        return False
    if not is_migration(path):
        return False
    return change.before.snapshot.node(change.old_path(path)) == change.after.snapshot.node(path)


def history_of(states: KnownStates, question: Question) -> list[Judged]:
    """Only what the rules that compare two snapshots find."""
    parents = question.parents or [question.after]
    return list(_history(states, question, [_change(states, p, question.after) for p in parents]))


def _change(
    states: KnownStates, before: Side, after: Side, moves: Mapping[str, str] | None = None
) -> Change:
    old, new = (states.of(side.snapshot, side.scope).workspace for side in (before, after))
    return Change(old, new, before.config, after.config, moves)


def _earlier(
    states: KnownStates, parent: Side, after: Side, change: Change, citable: frozenset[str]
) -> Iterator[Problem]:
    """The parent's problems, with those that lay unseen until the change turned a check on."""
    every_rule_on = parent.config._replace(rules={}, groups={}, preset_rules={})
    yield from triage(states.of(parent.snapshot, parent.scope), every_rule_on, citable).open
    if parent.scope.key != after.scope.key:
        for problem in states.of(parent.snapshot, after.scope).all_problems():
            was_on = problem.role in change.before.scope.roles(problem.place.path)
            if not problem.waived and (not was_on or _reads_differently(change, problem)):
                yield problem


def _reads_differently(change: Change, problem: Problem) -> bool:
    """Whether a setting that says what to look for has changed, as against where to look it up."""
    was, now = change.before.inputs, change.after.inputs
    if (
        problem.role == Role.CODE
        and was.code
        and now.code
        and was.code.comment_only != now.code.comment_only
    ):
        return True
    if now.vault and problem.role == now.vault.preset:
        return was.vault != now.vault
    settings = _RECOGNITION.get(
        problem.kind if problem.kind in (ENTRY, MEMBER) else problem.role, ()
    )
    return any(getattr(was, name) != getattr(now, name) for name in settings)


def _history(
    states: KnownStates, question: Question, changes: Sequence[Change]
) -> Iterator[Judged]:
    reported: set[tuple[str, str, str]] = set()
    for index, change in enumerate(changes):
        others = [parent for i, parent in enumerate(question.parents) if i != index]
        found = [problem for rule in CHANGE_RULES for problem in rule(change)]
        for other in others:
            found = found and _without_excused(states, found, change, question.fork, other)
        for problem in found:
            severity = _severity(problem, change)
            if (
                severity != "off"
                and (problem.rule, problem.place.path, problem.subject) not in reported
            ):
                yield Judged(problem, severity, change)
        reported.update((problem.rule, problem.place.path, problem.subject) for problem in found)


def _without_excused(
    states: KnownStates, found: list[Problem], change: Change, fork: Side | None, other: Side
) -> list[Problem]:
    """The other branch may be older than the configuration, so it is read under each."""
    theirs = states.of(other.snapshot, other.scope).workspace
    found = [
        each
        for each in found
        if each.rule != "ledger-order" or not theirs.is_defined(names.ENTRIES, each.subject)
    ]
    if fork is None:
        return found
    sides = [(fork, other)]
    for config in (change.old_config, change.new_config):
        if config.inputs != other.config.inputs:
            sides.append(
                (
                    side_with(theirs.loader, fork.snapshot, config),
                    side_with(theirs.loader, other.snapshot, config),
                )
            )
    theirs_since = [_change(states, old, new) for old, new in sides]
    excuses = [each for since in theirs_since for rule in CHANGE_RULES for each in rule(since)]
    return [each for each in found if not _is_excused(each, excuses)]


def _is_excused(problem: Problem, excuses: Sequence[Problem]) -> bool:
    """What one branch had already done since the fork is not the merge's doing."""
    alike = [
        each for each in excuses if (each.rule, each.subject) == (problem.rule, problem.subject)
    ]
    return bool(alike) and set(problem.parts) <= {part for each in alike for part in each.parts}


def _severity(problem: Problem, change: Change) -> Severity:
    if problem.rule == NOTICE:
        return "info"
    severity = change.new_config.severity(problem.rule)
    if catalog.rule(problem.rule).family != catalog.HISTORY_FAMILY:
        return max(severity, problem.at_most, key=SEVERITIES.index)
    floor: Severity = "warn" if problem.kind == AMENDMENT else "off"
    return stricter(severity, change.old_config.severity(problem.rule), floor)


def _without_echoes(listed: list[Judged]) -> list[Judged]:
    """Where a file is rejected as unreadable, what could not be checked in it adds nothing.

    Nor does a remark on a reference that is rejected.
    """
    rejected = {
        problem.place.path
        for problem, severity, _ in listed
        if problem.rule == "unreadable" and problem.kind != UNVERIFIED and severity == "reject"
    }
    lost = {j.problem.place for j in listed if j.problem.ref and j.severity == "reject"}
    return [
        j
        for j in listed
        if (j.problem.kind != UNVERIFIED or j.problem.target not in rejected)
        and (j.severity != "info" or j.problem.place not in lost)
    ]
