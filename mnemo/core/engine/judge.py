"""Answering the one question: what does the change from these snapshots to that one break?"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial

from mnemo.core.engine import blame
from mnemo.core.engine.change_rules import catching_up, change_between, judge_changes, severity_of
from mnemo.core.engine.known_states import KnownStates
from mnemo.core.engine.question import Judged, Question, Verdict
from mnemo.core.engine.sides import ConfiguredSnapshot
from mnemo.core.engine.state import is_waived
from mnemo.core.engine.triage import triage, uncited_kinds
from mnemo.core.index.change import Change
from mnemo.core.model.findings import NOTICE, Place, Problem, milder
from mnemo.core.model.roles import Role
from mnemo.core.rules import UNVERIFIED, rules_for
from mnemo.core.snapshot.repository import Repository


def judge(states: KnownStates, question: Question) -> Verdict:
    """Run all rules on `question.after`, and decide which problems the change is to blame for.

    The verdict lists those with their severities. It only counts the problems that are waived, and,
    unless `question.everything` is set, those that a parent already had.
    """
    after = question.after
    parents = question.parents or [after]
    # The cache records the first state that is worked out, so let that be the committed parent's.
    committed = states.of(parents[0].snapshot, after.scope)
    state = states.of(after.snapshot, after.scope)
    changes = [change_between(states, parent, after, question.moves) for parent in parents]
    change = changes[0]
    if question.branch_start and not question.everything:
        change.catching_up = cache(partial(catching_up, states, question, change))

    # The rules that read one snapshot: list what no parent had.
    earlier = [(parent.before, parent.old_config) for parent in changes]
    # The kinds of id that the workspace does not use. Comments are not taken to cite those: `//
    # Round 2 decimals` is harmless where there are no rounds.
    uncited = uncited_kinds([*earlier, (state.workspace, after.config)])
    problems, waived = triage(state, after.config, uncited)
    hidden = _hidden_faults(states, question, changes, waived, uncited)
    new, old = _new_and_inherited(states, question, changes, problems, uncited)
    notices = _relevant_notices(question, change, problems)

    # The rules that read git's history.
    audited = []
    for problem in _audit(change, question.repository):
        if problem.rule == NOTICE:
            notices.append(problem)
        elif problem.waived or is_waived(state.workspace, problem):
            waived.append(problem)
        else:
            audited.append(problem)

    standing = [*new, *audited]
    if _has_baseline(question):
        from mnemo.core.engine.old_debt import apply_baseline

        brought = _brought_by_commits(states, question, changes, problems, uncited)
        debt = apply_baseline(change, question.repository, (new, audited), brought)
        new, audited = debt.unlisted
        old += debt.listed
        notices += debt.notices

    for feature in after.scope.features:
        new = feature.weigh(changes, committed, new, question.everything)
    listed = []
    for problem in new:
        # The evidence may have put it under another rule, which may be off or waived.
        severity = milder(after.config.severity_for(problem), problem.at_most)
        if is_waived(state.workspace, problem):
            waived.append(problem)
            if not question.everything:
                hidden.append(Judged(problem._replace(waived=True), severity, change))
        elif severity != "off":
            listed.append(Judged(problem, severity, change))
    for problem in audited:
        listed.append(Judged(problem, severity_of(problem, change), change))

    # The rules that compare two snapshots: all that they find is new.
    history = question.history
    if history is None:
        history = list(judge_changes(states, question, changes))
    for judged in history:
        if judged.problem.rule == NOTICE:
            notices.append(judged.problem)
        elif _is_in_past_migration(judged.problem, changes):
            # An existing database migration is checksummed, so nobody may repair it.
            continue
        elif judged.problem.waived or is_waived(state.workspace, judged.problem):
            waived.append(judged.problem)
            hidden.append(judged._replace(problem=judged.problem._replace(waived=True)))
        else:
            listed.append(judged)
    if hidden:
        from mnemo.core.engine.hidden import shown_for_review

        listed += shown_for_review(hidden)

    listed = _without_redundant(listed)
    old = [problem for problem in old if after.config.severity_for(problem) != "off"]
    since = question.since
    return Verdict(listed, notices, len(old), len(waived), state, changes, since, old, standing)


def _has_baseline(question: Question) -> bool:
    """Tell whether this is an audit, of a workspace with a list of old faults to pass over."""
    if not question.everything or not question.heeds_baseline:
        return False
    return question.after.snapshot.node(question.after.config.inputs.baseline_path) is not None


def _brought_by_commits(
    states: KnownStates,
    question: Question,
    changes: Sequence[Change],
    problems: list[Problem],
    uncited: set[str],
) -> list[Problem]:
    """Give the problems that a staged change or a range brings, in a check that lists all.

    No baseline excuses those, so that `check --all` never asks less than `check` does.
    """
    if not question.since and not question.is_staged:
        return []
    of_change = question._replace(everything=False)
    new, _ = _new_and_inherited(states, of_change, changes, problems, uncited)
    return new


def _hidden_faults(
    states: KnownStates,
    question: Question,
    changes: Sequence[Change],
    waived: list[Problem],
    uncited: set[str],
) -> list[Judged]:
    """Give the faults that a waiver or a new setting keeps out of the report, if that is new."""
    is_rescoped = any(change.before.scope.key != change.after.scope.key for change in changes)
    if not question.parents or not (waived or is_rescoped):
        return []
    from mnemo.core.engine import hidden

    faults = hidden.newly_waived(states, question, changes, waived, uncited)
    return faults + hidden.unverified_by_settings(states, question, changes)


def _new_and_inherited(
    states: KnownStates,
    question: Question,
    changes: Sequence[Change],
    problems: list[Problem],
    uncited: set[str],
) -> tuple[list[Problem], list[Problem]]:
    """Split a snapshot's problems into those to report as new, and the inherited rest.

    A problem is inherited if it is in a database migration that cannot be edited, or if any parent
    had it, unless a full audit (`question.everything`) wants those reported too. Notices are in
    neither list. `uncited` has the kinds of id that are ignored in comments.
    """
    inherited: Counter[blame.Identity] = Counter()
    by_parent = []
    if problems and not question.everything:
        # A snapshot with no parents has one change, from itself, and so inherits every problem.
        for parent, change in zip(question.parents or [question.after], changes, strict=True):
            earlier = list(_parent_problems(states, parent, question.after, change, uncited))
            by_parent.append((change, earlier))
            inherited |= blame.tally(earlier, change, problems)
    # Among identical problems, those on lines that the first parent lacks are blamed first.
    unmatched, matched = blame.split(problems, inherited, changes[0])

    for change, earlier in by_parent:
        if unmatched and earlier and not question.is_draft:
            from mnemo.core.engine.copies import split_copies

            unmatched, copies = split_copies(change, earlier, unmatched)
            matched += copies

    new = []
    old = [problem for problem in matched if problem.rule != NOTICE]
    for problem in unmatched:
        if problem.rule == NOTICE:
            continue
        if _is_in_past_migration(problem, changes):
            old.append(problem)
        else:
            new.append(problem)
    return new, old


def _parent_problems(
    states: KnownStates,
    parent: ConfiguredSnapshot,
    after: ConfiguredSnapshot,
    change: Change,
    uncited: set[str],
) -> Iterator[Problem]:
    """Yield the problems that a parent already had, so that the change is not blamed for them.

    They include those that only the new configuration reveals in the parent's files: in a file that
    was not checked for them, or through a setting that changed. `uncited` has the kinds of id that
    are ignored in comments, here as after the change, so that both are filtered alike.
    """
    # A commit that turns a rule on is not to blame for what the rule finds in the parent.
    every_rule_on = parent.config.with_every_rule_on()
    yield from triage(states.of(parent.snapshot, parent.scope), every_rule_on, uncited).open
    if parent.scope.key == after.scope.key:
        return
    for problem in states.of(parent.snapshot, after.scope).all_problems():
        was_checked = problem.role in change.before.scope.roles(problem.place.path)
        if not problem.waived and (not was_checked or _is_revealed_by_settings(change, problem)):
            yield problem


def _is_revealed_by_settings(change: Change, problem: Problem) -> bool:
    """Tell whether the change altered a setting on which the detection of `problem` depends."""
    was, now = change.before.inputs, change.after.inputs
    for group in was.groups.keys() | now.groups.keys():
        if was.of(group).changes_detection_of(now.of(group), problem):
            return True
    return False


def _relevant_notices(question: Question, change: Change, problems: list[Problem]) -> list[Problem]:
    """Give the notices about files that the change touches, or all if the settings changed."""
    notices = [problem for problem in problems if problem.rule == NOTICE]
    if question.everything or change.old_config.source != change.new_config.source:
        return notices
    return [notice for notice in notices if notice.place.path in change.touched]


def _audit(change: Change, repository: Repository | None) -> Iterator[Problem]:
    """Run the rules that read git's history, and yield each problem whose rule is on.

    `repository` is None unless a full audit was asked for, and then nothing runs.
    """
    if repository is None:
        return
    for rule in rules_for(change.after.scope).on_audit:
        for problem in rule.check(change, repository):
            if severity_of(problem, change) != "off":
                yield problem


def _is_in_past_migration(problem: Problem, changes: Sequence[Change]) -> bool:
    """Tell whether a problem is in a database migration that some parent has as it stands.

    It is then not blamed: the migration's checksum covers its comments, so nobody may repair it.
    Only the problems of references and of source code are excused so.
    """
    path = problem.place.path
    after = changes[0].after
    is_migration = after.scope.readers.is_migration
    if not is_migration(path) or (problem.ref is None and Role.CODE not in after.roles(path)):
        return False
    # Moving a source file among the migrations does not make it a record of the past.
    return any(
        is_migration(change.old_path(path)) and not change.is_edited(path) for change in changes
    )


def _without_redundant(listed: list[Judged]) -> list[Judged]:
    """Drop the findings that add nothing to a reject.

    Those are what could not be checked in a file that is rejected as unreadable, any info about a
    reference that is rejected, and a warning about a whole file that the same rule rejects.
    """
    unreadable_files = set()
    rejected_refs = set()
    rejected_files = set()
    for problem, severity, _ in listed:
        if severity != "reject":
            continue
        if problem.rule == "unreadable" and problem.kind != UNVERIFIED:
            unreadable_files.add(problem.place.path)
        if problem.ref:
            rejected_refs.add(problem.place)
        rejected_files.add((problem.rule, Place(problem.place.path)))

    kept = []
    for judged in listed:
        problem = judged.problem
        if problem.kind == UNVERIFIED and problem.target in unreadable_files:
            continue
        if judged.severity == "info" and problem.place in rejected_refs:
            continue
        if judged.severity == "warn" and (problem.rule, problem.place) in rejected_files:
            continue
        kept.append(judged)
    return kept
