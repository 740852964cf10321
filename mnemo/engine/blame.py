"""Telling the problems that a change introduces from those that it inherits."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import cycle
from typing import NamedTuple

from mnemo.index.change import Change
from mnemo.index.registry import UNVERIFIED
from mnemo.model.findings import Problem
from mnemo.model.text import line_end, line_start


class Identity(NamedTuple):
    rule: str
    path: str
    subject: str
    duplicate_group: str


def identity(problem: Problem, path: str) -> Identity:
    # Which file holds the spare claim to an id is no part of the fault.
    anywhere = problem.duplicate_group == "workspace"
    return Identity(
        problem.rule, "" if anywhere else path, problem.subject, problem.duplicate_group
    )


def tally(
    problems: Iterable[Problem], change: Change, current: Sequence[Problem]
) -> Counter[Identity]:
    """The faults that the snapshot before the change had, under the names that they have now."""
    present = {identity(each, each.place.path) for each in current}
    aims = defaultdict(list)
    for each in current:
        aims[_aim(each, str)].append(identity(each, each.place.path))
    # One file may spell an aim in several ways.
    spellings = {aim: cycle(found) for aim, found in aims.items()}

    def now(problem: Problem) -> Identity:
        own = identity(problem, change.new_path(problem.place.path))
        aim = _aim(problem, change.carried) if own not in present else ()
        is_moved = aim and aim != _aim(problem, str)
        return next(spellings[aim]) if is_moved and aim in spellings else own

    counts = Counter(map(now, problems))
    return Counter({key: count - bool(key.duplicate_group) for key, count in counts.items()})


def _aim(problem: Problem, renamed: Callable[[str], str]) -> tuple[str, ...]:
    """What a link or a binding leads to, which holds when a move changes how it is written."""
    if not problem.target:
        return ()
    files = map(renamed, (problem.place.path, problem.target))
    return problem.rule, *files, problem.origin, problem.within or ""


def split(
    problems: Sequence[Problem], inherited: Counter[Identity], change: Change
) -> tuple[list[Problem], list[Problem]]:
    """The new problems and the inherited ones. Of several alike, the newest are blamed."""
    groups = defaultdict(list)
    for problem in problems:
        groups[identity(problem, problem.place.path)].append(problem)
    novelty = _novelty(change)
    new, old = [], []
    for key, group in groups.items():
        spared, known = bool(key.duplicate_group), inherited[key]
        if (
            key.rule == "unreadable"
            and group[0].kind != UNVERIFIED
            and _is_edited(change, key.path)
        ):
            # What the edit did cannot be seen, so it cannot pass.
            known = 0
        if 0 < spared + known < len(group):
            group.sort(key=lambda problem: (novelty(problem), problem.place))
        old += group[spared : spared + known]
        new += group[spared + known :]
    return new, old


def _is_edited(change: Change, path: str) -> bool:
    return change.before.snapshot.node(change.old_path(path)) != change.after.snapshot.node(path)


def _novelty(change: Change) -> Callable[[Problem], int]:
    @cache
    def texts(path: str) -> tuple[bytes, set[bytes]]:
        old = change.before.text(change.old_path(path))
        return change.after.text(path), set(old.split(b"\n")) if old else set()

    @cache
    def is_old(path: str, start: int) -> bool:
        text, old_lines = texts(path)
        return text[start : line_end(text, start)] in old_lines

    def novelty(problem: Problem) -> int:
        path, start, _, pointer = problem.place
        if path not in change.touched:
            return 0
        text, old_lines = texts(path)
        if pointer:
            return 1 if any(pointer[1].encode() + b'"' in line for line in old_lines) else 2
        return 1 if is_old(path, line_start(text, start)) else 2

    return novelty
