"""Old faults whose text a change has only copied or moved, and is not to blame for."""

from collections import defaultdict
from collections.abc import Sequence

from mnemo.core.index.change import Change
from mnemo.core.index.unedited import without_targets
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import catalog
from mnemo.core.model.findings import NOTICE, Problem
from mnemo.core.model.text import line_end, line_start

# The rules of these families find fault with a piece of text, wherever it stands.
_FAMILIES = ("references", "code", "style")
# A copy of such damage is damage of its own.
_NEVER_COPIED = (NOTICE, "conflict-marker", "unclosed-block", "unreadable")
_CONTEXT_BYTES = 200


def split_copies(
    change: Change, earlier: Sequence[Problem], problems: Sequence[Problem]
) -> tuple[list[Problem], list[Problem]]:
    """Split `problems` into the new ones, and those whose line had the same fault before."""
    by_name = defaultdict(list)
    for problem in filter(_can_be_copied, earlier):
        for name in _names(problem):
            by_name[name].append(problem)

    lines_by_name: dict[tuple[str, ...], set[bytes]] = {}

    def lines_with(name: tuple[str, ...]) -> set[bytes]:
        if name not in lines_by_name:
            lines_by_name[name] = {_line(change.before, old) for old in by_name.get(name, ())}
        return lines_by_name[name]

    new, copies = [], []
    for problem in problems:
        may_be_copy = problem.place.path in change.touched and _can_be_copied(problem)
        names = _names(problem) if may_be_copy else []
        if any(_line(change.after, problem) in lines_with(name) for name in names):
            copies.append(problem)
        else:
            new.append(problem)
    return new, copies


def _can_be_copied(problem: Problem) -> bool:
    if problem.duplicate_group or problem.place.end <= problem.place.start:
        return False
    return problem.rule not in _NEVER_COPIED and catalog.rule(problem.rule).family in _FAMILIES


def _names(problem: Problem) -> list[tuple[str, ...]]:
    """Give what a copy has in common with a fault: its subject, or the target that it misses.

    A reference may dangle in one place and be unverified in another, so its rule is left out.
    """
    if problem.ref is None:
        return [(problem.rule, problem.subject)]
    names: list[tuple[str, ...]] = [(problem.ref.kind, problem.subject)]
    if problem.target and problem.within is not None:
        names.append((problem.ref.kind, problem.target, problem.within))
    return names


def _line(workspace: Workspace, problem: Problem) -> bytes:
    """Give the words of a problem's line, without the addresses that a move may respell."""
    text, place = workspace.text(problem.place.path), problem.place
    start = max(line_start(text, place.start), place.start - _CONTEXT_BYTES)
    end = min(line_end(text, place.end), place.end + _CONTEXT_BYTES)
    return b" ".join(without_targets(text[start:end]).split())
