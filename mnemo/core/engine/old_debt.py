"""Applying the baseline to an audit."""

from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

from mnemo.core.engine import baseline, blame
from mnemo.core.index.change import Change
from mnemo.core.model.findings import NOTICE, Place, Problem
from mnemo.core.model.wording import plural
from mnemo.core.snapshot.repository import Repository


class Debt(NamedTuple):
    # The problems that the baseline lists.
    listed: list[Problem]
    # Each group of problems that was given, without those.
    unlisted: list[list[Problem]]
    notices: list[Problem]


def apply_baseline(
    change: Change,
    repository: Repository | None,
    groups: Sequence[list[Problem]],
    brought: Sequence[Problem],
) -> Debt:
    """Set apart the problems that the baseline lists, and say what it holds back.

    `repository` is None if the rules that read git's history did not run. The problems that the
    change has `brought` stay, whatever the baseline says.
    """
    workspace = change.after
    problems = blame.oldest_first(chain.from_iterable(groups), change)
    never_excused = set(map(id, brought))
    rows_by_problem = [baseline.rows_of(workspace, problem) for problem in problems]
    rows = list(chain.from_iterable(rows_by_problem))
    comparison = baseline.compare(rows, baseline.rows_in(workspace))
    verdicts = iter(comparison.is_known)
    listed = []
    held_back = 0
    for problem, own_rows in zip(problems, rows_by_problem, strict=True):
        own_verdicts = list(islice(verdicts, len(own_rows)))
        if all(own_verdicts) and id(problem) not in never_excused:
            listed.append(problem)
            held_back += len(own_rows)
    known = set(map(id, listed))
    unlisted = [[problem for problem in group if id(problem) not in known] for group in groups]

    place = Place(workspace.inputs.baseline_path)
    notices = []
    if listed:
        message = f"holds back {plural(held_back, 'old finding')}"
        if unread := {problem.place.path for problem in listed if problem.rule == "unreadable"}:
            message += f", and {plural(len(unread), 'file')} cannot be checked in full"
        notices.append(Problem(NOTICE, place, "", message, "`--no-baseline` lists them"))
    # Without all of git's history, some rows are not looked for.
    if comparison.unused and repository and not repository.is_shallow:
        message = f"lists {plural(comparison.unused, 'repaired fault')}"
        notices.append(Problem(NOTICE, place, "", message, "run `mnemo baseline --prune`"))
    return Debt(listed, unlisted, notices)
