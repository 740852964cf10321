"""Telling the problems that a change introduces from those that it inherits."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import cycle
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.text import line_end, line_start
from mnemo.core.rules import UNVERIFIED


class Identity(NamedTuple):
    """What makes a problem the same one before and after a change. Its line is no part of it."""

    rule: str
    path: str
    subject: str
    duplicate_group: str


class _TargetKey(NamedTuple):
    """Identifies a broken reference by its target, since a move may change how it is written."""

    rule: str
    path: str
    target: str
    origin: str
    within: str


class _Novelty(IntEnum):
    """How likely it is that a change brought a problem, going by where the problem stands."""

    UNTOUCHED_FILE = 0
    OLD_LINE = 1
    NEW_LINE = 2


def _identity(problem: Problem, path: str) -> Identity:
    """Return the key that matches `problem` across a change, taking its file to be at `path`."""
    if problem.duplicate_group == "workspace":
        # An id that is defined twice is one fault, whichever files hold the definitions.
        path = ""
    return Identity(problem.rule, path, problem.subject, problem.duplicate_group)


def _target_key(problem: Problem) -> _TargetKey:
    """Return a key that identifies a broken reference by its target, and not by its spelling."""
    within = problem.within or ""
    return _TargetKey(problem.rule, problem.place.path, problem.target, problem.origin, within)


def _allowed_count(key: Identity) -> int:
    """Return how many of the problems with this identity are not faults.

    Every definition of a duplicated id yields a problem, but one definition is legitimate.
    """
    if key.duplicate_group:
        return 1
    return 0


def tally(
    problems: Iterable[Problem], change: Change, current: Sequence[Problem]
) -> Counter[Identity]:
    """Count the `problems` from before a change, under the identities that they have after it.

    The counts say how many of the `current` problems are inherited. A move may respell a link that
    was broken already, which then counts as the `current` problem with the same target.
    """
    present = set()
    by_target = defaultdict(list)
    for problem in current:
        key = _identity(problem, problem.place.path)
        present.add(key)
        if problem.target:
            by_target[_target_key(problem)].append(key)
    # One file may spell a target in several ways. The old problems are spread evenly over them.
    spellings = {target: cycle(keys) for target, keys in by_target.items()}

    counts: Counter[Identity] = Counter()
    for problem in problems:
        key = _identity(problem, change.new_path(problem.place.path))
        if key not in present and problem.target:
            old = _target_key(problem)
            moved = old._replace(
                path=change.path_after_move(old.path), target=change.path_after_move(old.target)
            )
            if moved != old and moved in spellings:
                key = next(spellings[moved])
        counts[key] += 1
    # Each definition of a duplicated id yields a problem, but one is legitimate: an id that was
    # defined three times passes on two faults.
    for key in counts:
        counts[key] -= _allowed_count(key)
    return counts


def split(
    problems: Sequence[Problem], inherited: Counter[Identity], change: Change
) -> tuple[list[Problem], list[Problem]]:
    """Split `problems` into those that the change introduced and those that it inherited.

    `inherited` counts the earlier problems by identity. Where there are now more of one identity,
    those on new lines are blamed first. A duplicated id's oldest definition is in neither list.
    """
    groups = defaultdict(list)
    for problem in problems:
        groups[_identity(problem, problem.place.path)].append(problem)
    lines = _OldLines(change)
    new, old = [], []
    for key, group in groups.items():
        first_old = _allowed_count(key)
        first_new = first_old + inherited[key]
        is_unreadable = key.rule == "unreadable" and group[0].kind != UNVERIFIED
        if is_unreadable and change.is_edited(key.path):
            # An edit to an unreadable file cannot be checked, so the problem counts as new.
            first_new = first_old
        if 0 < first_new < len(group):
            group.sort(key=lambda problem: (lines.novelty(problem.place), problem.place))
        old += group[first_old:first_new]
        new += group[first_new:]
    return new, old


def oldest_first(problems: Iterable[Problem], change: Change) -> list[Problem]:
    """Sort problems so that those which the change most likely brought come last."""
    lines = _OldLines(change)
    return sorted(problems, key=lambda problem: (lines.novelty(problem.place), problem.place))


class _OldLines:
    """Tells whether a place is on a line that its file had before a change."""

    def __init__(self, change: Change) -> None:
        self._change = change
        # One very long line may hold many problems, so files and lines are each looked at once.
        self._files: dict[str, tuple[bytes, set[bytes]]] = {}
        self._verdicts: dict[tuple[str, int], bool] = {}

    def novelty(self, place: Place) -> _Novelty:
        """Return whether `place` is in an untouched file, on an old line or on a new one.

        Among identical problems, this ranks which one the change most likely introduced.
        """
        if place.path not in self._change.touched:
            return _Novelty.UNTOUCHED_FILE
        text, old_lines = self._texts(place.path)
        if place.pointer:
            # The place is a JSON record, with its id as the second key. It is old if a string
            # in the old text ended with that id.
            quoted_id = place.pointer[1].encode() + b'"'
            is_old = any(quoted_id in line for line in old_lines)
        else:
            is_old = self._is_old_line(place.path, line_start(text, place.start))
        if is_old:
            return _Novelty.OLD_LINE
        return _Novelty.NEW_LINE

    def _texts(self, path: str) -> tuple[bytes, set[bytes]]:
        """Return a file's text after the change, and its lines before it."""
        if path not in self._files:
            old_text = self._change.before.text(self._change.old_path(path))
            old_lines = set(old_text.split(b"\n")) if old_text else set()
            self._files[path] = self._change.after.text(path), old_lines
        return self._files[path]

    def _is_old_line(self, path: str, start: int) -> bool:
        """Return whether the line at the offset `start` was in the file before the change."""
        if (path, start) not in self._verdicts:
            text, old_lines = self._texts(path)
            self._verdicts[path, start] = text[start : line_end(text, start)] in old_lines
        return self._verdicts[path, start]
