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


class _Aim(NamedTuple):
    """What a link or a binding leads to, which holds when a move changes how it is written."""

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
    """Return the identity that `problem` has if its file is at `path`."""
    if problem.duplicate_group == "workspace":
        # Which file holds the spare claim to an id is no part of the fault.
        path = ""
    return Identity(problem.rule, path, problem.subject, problem.duplicate_group)


def _aim(problem: Problem) -> _Aim:
    within = problem.within or ""
    return _Aim(problem.rule, problem.place.path, problem.target, problem.origin, within)


def _rightful_claims(key: Identity) -> int:
    """Return how many problems of one identity are no fault: an id may be claimed once."""
    if key.duplicate_group:
        return 1
    return 0


def tally(
    problems: Iterable[Problem], change: Change, current: Sequence[Problem]
) -> Counter[Identity]:
    """Count the `problems` from before a change, under the identities that they have after it.

    A move may rewrite a broken link. That then counts as the `current` problem with the same aim.
    """
    present = set()
    by_aim = defaultdict(list)
    for problem in current:
        key = _identity(problem, problem.place.path)
        present.add(key)
        if problem.target:
            by_aim[_aim(problem)].append(key)
    # One file may spell an aim in several ways, which take turns.
    spellings = {aim: cycle(keys) for aim, keys in by_aim.items()}

    counts: Counter[Identity] = Counter()
    for problem in problems:
        key = _identity(problem, change.new_path(problem.place.path))
        if key not in present and problem.target:
            aim = _aim(problem)
            moved = aim._replace(path=change.carried(aim.path), target=change.carried(aim.target))
            if moved != aim and moved in spellings:
                key = next(spellings[moved])
        counts[key] += 1
    for key in counts:
        counts[key] -= _rightful_claims(key)
    return counts


def split(
    problems: Sequence[Problem], inherited: Counter[Identity], change: Change
) -> tuple[list[Problem], list[Problem]]:
    """Return the new problems and the inherited ones. Of several alike, the newest are blamed."""
    groups = defaultdict(list)
    for problem in problems:
        groups[_identity(problem, problem.place.path)].append(problem)
    lines = _OldLines(change)
    new, old = [], []
    for key, group in groups.items():
        first_old = _rightful_claims(key)
        first_new = first_old + inherited[key]
        is_unreadable = key.rule == "unreadable" and group[0].kind != UNVERIFIED
        if is_unreadable and change.is_edited(key.path):
            # What the edit did cannot be seen, so it cannot pass.
            first_new = first_old
        if 0 < first_new < len(group):
            group.sort(key=lambda problem: (lines.novelty(problem.place), problem.place))
        old += group[first_old:first_new]
        new += group[first_new:]
    return new, old


class _OldLines:
    """Tells whether a place is on a line that its file had before a change."""

    def __init__(self, change: Change) -> None:
        self._change = change
        # One very long line may hold many problems, so files and lines are each looked at once.
        self._files: dict[str, tuple[bytes, set[bytes]]] = {}
        self._verdicts: dict[tuple[str, int], bool] = {}

    def novelty(self, place: Place) -> _Novelty:
        """Return whether `place` is in an untouched file, on an old line or on a new one."""
        if place.path not in self._change.touched:
            return _Novelty.UNTOUCHED_FILE
        text, old_lines = self._texts(place.path)
        if place.pointer:
            # A record of the store is old if its id closed a JSON string in the old text.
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
