"""Old faults whose text a change has only copied or moved, and is not to blame for."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from mnemo.core.index.change import Change
from mnemo.core.index.unedited import Wording, wordings
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import catalog
from mnemo.core.model.findings import NOTICE, Problem
from mnemo.core.model.foreign import is_template

# The rules of these families find fault with a piece of text, wherever it stands.
_FAMILIES = ("references", "code", "style")
# A copy of such damage is damage of its own.
_NEVER_COPIED = (NOTICE, "conflict-marker", "unclosed-block", "unreadable")
# A file that has this share of another's lines is a copy of it.
_COPIED_SHARE = 0.5

# What a copy has in common with a fault, besides the words around it.
_Name = tuple[str, ...]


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
            if not is_template(problem.place.path):
                for name in _names(problem):
                    self._by_name[name].append(problem)
        self._by_wording = cache(self._index_by_wording)
        self._old_wordings = cache(lambda path: _wordings_of_refs(change.before, path))
        self._new_wordings = cache(lambda path: _wordings_of_refs(change.after, path))
        self._is_copy_of = cache(self._has_most_lines_of)

    def include_one_of(self, problem: Problem) -> bool:
        """Tell whether a problem is a copy of an old fault."""
        for wording in _wordings(self._change.after, problem):
            for name in _names(problem):
                for original in self._by_wording(name).get(wording, ()):
                    if self._has_come_from(original, problem, wording):
                        return True
        return False

    def _index_by_wording(self, name: _Name) -> dict[Wording, list[Problem]]:
        by_wording = defaultdict(list)
        for problem in self._by_name.get(name, ()):
            for wording in _wordings(self._change.before, problem):
                by_wording[wording].append(problem)
        return by_wording

    def _has_come_from(self, original: Problem, problem: Problem, wording: Wording) -> bool:
        """Tell whether two faults with the same words are one, and do not match by chance."""
        source, path = original.place.path, problem.place.path
        old_path = self._change.old_path(path)
        if source != old_path and wording in self._old_wordings(old_path):
            # The text stood here already, and was sound.
            return False
        if original.target == problem.target:
            return True
        # Many docs have a line such as `[Licence](LICENSE)`, and each means its own file.
        has_moved = wording not in self._new_wordings(self._change.new_path(source))
        return has_moved or self._is_copy_of(path, source)

    def _has_most_lines_of(self, path: str, source: str) -> bool:
        lines = set(self._change.before.text(source).split(b"\n")) - {b""}
        shared = lines.intersection(self._change.after.text(path).split(b"\n"))
        return len(shared) > _COPIED_SHARE * len(lines)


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
