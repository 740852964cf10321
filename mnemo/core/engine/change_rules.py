"""Running the rules that compare two snapshots, once for each parent of a change."""

from collections.abc import Iterator, Mapping, Sequence

from mnemo.core.engine.known_states import KnownStates
from mnemo.core.engine.question import Judged, Question
from mnemo.core.engine.sides import ConfiguredSnapshot, with_config
from mnemo.core.index.change import Change
from mnemo.core.model import catalog
from mnemo.core.model.findings import NOTICE, Problem, Severity, milder, stricter
from mnemo.core.rules import rules_for
from mnemo.core.snapshot.merges import Merge
from mnemo.core.snapshot.tree import Overlay


def change_between(
    states: KnownStates,
    before: ConfiguredSnapshot,
    after: ConfiguredSnapshot,
    moves: Mapping[str, str] | None = None,
) -> Change:
    """Index two snapshots, and pair them as the `Change` that comparing rules are given.

    `moves` maps old paths to new ones where they are known. Otherwise renames are detected.
    """
    old = states.of(before.snapshot, before.scope).workspace
    new = states.of(after.snapshot, after.scope).workspace
    return Change(old, new, before.config, after.config, moves)


def catching_up(states: KnownStates, question: Question, change: Change) -> Change:
    """Return the change that a rebase made to a branch, as a merge would have shown it.

    It leads from the branch's files, laid over the commit that they were first written on, to what
    is being checked. `change` is the branch's own.
    """
    assert question.branch_start is not None
    after = question.after
    own_files = {path: after.snapshot.node(path) for path in change.paths}
    as_written = Overlay(question.branch_start, own_files)
    return change_between(states, with_config(change.after.loader, as_written, after.config), after)


def run_change_rules(states: KnownStates, question: Question) -> list[Judged]:
    """Run only the rules that compare a snapshot with its parents, such as `frozen-ledger`.

    A snapshot with no parent, as outside git, has no history to be held to. It stands in as its own
    parent, so that the rules see no file as added, edited or removed.
    """
    parents = question.parents or [question.after]
    changes = [change_between(states, parent, question.after) for parent in parents]
    return list(judge_changes(states, question, changes))


def judge_changes(
    states: KnownStates, question: Question, changes: Sequence[Change]
) -> Iterator[Judged]:
    """Run the rules that compare two snapshots, and yield each problem with its severity.

    `changes` has one change for each of `question.parents`. A merge is not blamed for what its
    other parents brought in, and a problem found against several parents is yielded once.
    """
    merges = list(question.merges)
    # A range that has taken in the default branch has two parents too, and is no merge itself.
    if question.fork and not question.since:
        parents = tuple(parent.snapshot for parent in question.parents)
        merges.append(Merge(question.fork.snapshot, parents, question.after.snapshot))
    reported: set[tuple[str, str, str]] = set()
    for index, change in enumerate(changes):
        change.merges = merges
        problems = _problems_of(change)
        for other_parent in (*question.parents[:index], *question.parents[index + 1 :]):
            if problems:
                problems = _without_excused(states, problems, change, question.fork, other_parent)
        for problem in problems:
            severity = severity_of(problem, change)
            if severity != "off" and _identity(problem) not in reported:
                yield Judged(problem, severity, change)
        reported.update(map(_identity, problems))


def _identity(problem: Problem) -> tuple[str, str, str]:
    """Return the key by which the same problem is recognised against another parent."""
    return problem.rule, problem.place.path, problem.subject


def _problems_of(change: Change) -> list[Problem]:
    """Run each rule that compares two snapshots, of the features on before or after `change`."""
    problems: list[Problem] = []
    for rule in rules_for(change.before.scope, change.after.scope).on_change:
        problems += rule.check(change)
    return problems


def _without_excused(
    states: KnownStates,
    problems: list[Problem],
    change: Change,
    fork: ConfiguredSnapshot | None,
    other: ConfiguredSnapshot,
) -> list[Problem]:
    """Drop the problems of a merge that came with its `other` parent, and are not its doing.

    `fork` is the merge base. What the other branch broke since then is that branch's doing.
    """
    theirs = states.of(other.snapshot, other.scope).workspace
    for feature in theirs.scope.features:
        problems = [problem for problem in problems if not feature.is_excused_by(problem, theirs)]
    if fork is None:
        return problems

    # The other branch may be older than the configuration, so it is read under each.
    excuses = _problems_of(change_between(states, fork, other))
    for config in (change.old_config, change.new_config):
        if config.inputs != other.config.inputs:
            start = with_config(theirs.loader, fork.snapshot, config)
            end = with_config(theirs.loader, other.snapshot, config)
            excuses += _problems_of(change_between(states, start, end))
    return [problem for problem in problems if not _is_covered(problem, excuses)]


def _is_covered(problem: Problem, excuses: Sequence[Problem]) -> bool:
    """Tell whether `excuses`, the problems that a merged branch had, include all of `problem`.

    They must have its rule and subject, and between them each frozen item in its `parts`.
    """
    is_matched = False
    excused_parts: set[str] = set()
    for excuse in excuses:
        if excuse.rule == problem.rule and excuse.subject == problem.subject:
            is_matched = True
            excused_parts.update(excuse.parts)
    return is_matched and excused_parts.issuperset(problem.parts)


def severity_of(problem: Problem, change: Change) -> Severity:
    """Return a problem's configured severity, within the bounds that the problem itself sets.

    A rule that guards history takes the stricter of the old and the new configuration, so that a
    commit cannot turn off the rule that it breaks.
    """
    if problem.rule == NOTICE:
        return "info"
    severity = change.new_config.severity_for(problem)
    if catalog.rule(problem.rule).family == catalog.HISTORY_FAMILY:
        earlier = change.old_config.severity(problem.rule, change.old_path(problem.place.path))
        severity = stricter(severity, earlier, problem.at_least)
    return milder(severity, problem.at_most)
