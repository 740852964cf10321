"""Old faults whose text a change has only copied or moved, and is not to blame for."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.unedited import Wording, wordings
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import catalog, paths
from mnemo.core.model.findings import NOTICE, Problem
from mnemo.core.model.foreign import is_template

# The rules of these families find fault with a piece of text, wherever it stands.
_FAMILIES = ("references", "code", "style")
# A copy of such damage is damage of its own.
_NEVER_COPIED = (NOTICE, "conflict-marker", "unclosed-block", "unreadable")
# A file that has this share of another's lines is a copy of it.
_COPIED_SHARE = 0.5
# A file is compared with no more others than this.
_MAX_COMPARED = 50

# What a copy has in common with a fault, besides the words around it.
_Name = tuple[str, ...]


class _Twins(NamedTuple):
    """The old faults that have one name and one wording."""

    # As an ordered set.
    files: dict[str, None]
    targets: set[str]
    # Those of their files that no longer have that text.
    left_files: set[str]
    files_by_name: dict[str, list[str]]


def split_copies(
    change: Change, earlier: Sequence[Problem], problems: Sequence[Problem]
) -> tuple[list[Problem], list[Problem]]:
    """Split `problems` into the new ones, and those whose text had the same fault before."""
    originals = _Originals(change, earlier)
    new, copies = [], []
    for problem in problems:
        may_be_copy = problem.place.path in change.touched and _can_be_copied(problem)
        if may_be_copy and originals.include_one_of(problem):
            copies.append(problem)
        else:
            new.append(problem)
    return new, copies


class _Originals:
    """The faults from before a change, to be looked up by a copy."""

    def __init__(self, change: Change, earlier: Sequence[Problem]) -> None:
        self._change = change
        self._by_name: dict[_Name, list[Problem]] = defaultdict(list)
        for problem in filter(_can_be_copied, earlier):
            # A template's links are meant to be filled in.
            if not is_template(change.before.show(problem.place.path)):
                for name in _names(problem):
                    self._by_name[name].append(problem)
        self._by_wording = cache(self._index_by_wording)
        self._old_wordings = cache(lambda path: _wordings_of_refs(change.before, path))
        self._new_wordings = cache(lambda path: _wordings_of_refs(change.after, path))
        self._old_lines = cache(lambda path: _lines(change.before, path))
        self._new_lines = cache(lambda path: _lines(change.after, path))

    def include_one_of(self, problem: Problem) -> bool:
        """Tell whether a problem is a copy of an old fault."""
        for wording in _wordings(self._change.after, problem):
            for name in _names(problem):
                twins = self._by_wording(name).get(wording)
                if twins and self._has_come_from(twins, problem, wording):
                    return True
        return False

    def _index_by_wording(self, name: _Name) -> dict[Wording, _Twins]:
        change = self._change
        by_wording: dict[Wording, _Twins] = defaultdict(lambda: _Twins({}, set(), set(), {}))
        for problem in self._by_name.get(name, ()):
            source = problem.place.path
            for wording in _wordings(change.before, problem):
                twins = by_wording[wording]
                twins.files[source] = None
                twins.targets.add(problem.target)
                twins.files_by_name.setdefault(paths.name(source), []).append(source)
                new_path = change.new_path(source)
                if source in change.touched and wording not in self._new_wordings(new_path):
                    twins.left_files.add(source)
        return by_wording

    def _has_come_from(self, twins: _Twins, problem: Problem, wording: Wording) -> bool:
        """Tell whether a fault is one of those with the same words, and no match by chance."""
        path = problem.place.path
        old_path = self._change.old_path(path)
        if old_path not in twins.files and wording in self._old_wordings(old_path):
            # The text stood here already, and was sound.
            return False
        if problem.target in twins.targets or twins.left_files:
            return True
        # Many docs have a line such as `[Licence](LICENSE)`, and each means its own file.
        likely = twins.files_by_name.get(paths.name(path)) or twins.files
        return any(self._is_copy_of(path, source) for source in islice(likely, _MAX_COMPARED))

    def _is_copy_of(self, path: str, source: str) -> bool:
        lines = self._old_lines(source)
        return len(lines & self._new_lines(path)) > _COPIED_SHARE * len(lines)


def _lines(workspace: Workspace, path: str) -> set[bytes]:
    return set(workspace.text(path).split(b"\n")) - {b""}


def _can_be_copied(problem: Problem) -> bool:
    if problem.duplicate_group or problem.place.end <= problem.place.start:
        return False
    return problem.rule not in _NEVER_COPIED and catalog.rule(problem.rule).family in _FAMILIES


def _names(problem: Problem) -> list[_Name]:
    """Give what a copy has in common with a fault: its subject, or the target that it misses.

    A reference may dangle in one place and be unverified in another, so its rule is left out.
    """
    if problem.ref is None:
        return [(problem.rule, problem.subject)]
    names: list[_Name] = [(problem.ref.kind, problem.subject)]
    if problem.target and problem.within is not None:
        names.append((problem.ref.kind, problem.target, problem.within))
    return names


def _wordings(workspace: Workspace, problem: Problem) -> set[Wording]:
    place = problem.place
    return wordings(workspace.text(place.path), place.start, place.end)


def _wordings_of_refs(workspace: Workspace, path: str) -> set[Wording]:
    text = workspace.text(path)
    return set[Wording]().union(
        *(wordings(text, ref.start, ref.end) for ref in workspace.refs(path))
    )
