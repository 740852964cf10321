"""The problems of one snapshot, worked out from those of another.

A unit is a file, or a name that has rules of its own. Advancing reruns the units that changed and
those that looked up something that changed. A full run is an advance from the empty snapshot.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mnemo.core.index import names
from mnemo.core.index.differences import differences, local_changes
from mnemo.core.index.scope import DOC_ROLES, Role
from mnemo.core.index.workspace import Workspace, users_key
from mnemo.core.model import catalog
from mnemo.core.model.facts import Waiver
from mnemo.core.model.findings import NOTICE, Problem
from mnemo.core.rules import FILE_RULES, NAME_RULES, StateRule
from mnemo.core.snapshot.tree import Snapshot, changed_paths


class State(NamedTuple):
    workspace: Workspace
    # By unit; units without problems are left out.
    problems: dict[str, tuple[Problem, ...]]
    # How many files have each role.
    census: Counter[str]

    def all_problems(self) -> Iterator[Problem]:
        return (problem for unit in sorted(self.problems) for problem in self.problems[unit])


def advance(base: State, snapshot: Snapshot) -> State:
    old = base.workspace
    new = Workspace(snapshot, old.scope, old.loader, old.table.fork())
    changed = changed_paths(old.snapshot, snapshot)
    _preload((old, new), changed)
    keys = _redefine(old, new, changed)
    units = {path for path in changed if old.scope.roles(path)}
    units.update(key for key in keys if key.split("\0", 2)[1] in NAME_RULES)
    if old.snapshot.children(""):
        for key in keys.union(local_changes(old, new, changed)):
            if users := new.table.get(users_key(key)):
                # Those that still use it will say so again when they rerun.
                units.update(users)
                new.table.clear(users_key(key))
    problems = dict(base.problems)
    for unit in new.loader.progress(sorted(units), "Checking", len(units)):
        problems.pop(unit, None)
        if found := _run(new, unit):
            problems[unit] = found
    census = base.census.copy()
    if census:
        census.subtract(role for path in changed for role in _counted_roles(old, path))
    census.update(role for path in changed for role in _counted_roles(new, path))
    return State(new, problems, census)


def with_names(empty: Workspace, snapshot: Snapshot) -> Workspace:
    """Enough to resolve references. No rule runs, so it cannot tell what cites a name."""
    new, files = Workspace(snapshot, empty.scope, empty.loader, empty.table), list(snapshot.walk())
    _preload((new,), files)
    _redefine(empty, new, files)
    return new


def _counted_roles(workspace: Workspace, path: str) -> Iterator[str]:
    """A note does not count as a doc too."""
    roles = workspace.roles(path)
    return (str(role) for role in roles if role != Role.LINKS or Role.NOTE not in roles)


def _preload(workspaces: Sequence[Workspace], changed: Sequence[str]) -> None:
    jobs = (
        workspace.job(extractor, path)
        for workspace in workspaces
        if workspace.snapshot.children("")
        for path in changed
        if (extractor := workspace.main_extractor(path))
    )
    workspaces[0].loader.preload(job for job in jobs if job)


def _redefine(old: Workspace, new: Workspace, changed: Sequence[str]) -> set[str]:
    keys, had_files = set(), old.snapshot.children("")
    for path in changed:
        was = names.definitions(old, path) if had_files else {}
        now = names.definitions(new, path)
        for key in differences(was, now):
            keys.add(key)
            if key in now:
                new.table.put(key, path, now[key])
            else:
                new.table.remove(key, path)
    return keys


def _run(workspace: Workspace, unit: str) -> tuple[Problem, ...]:
    rules: Iterable[tuple[str, StateRule]]
    if unit.startswith("\0"):
        _, kind, argument = unit.split("\0", 2)
        rules, used = NAME_RULES[kind], workspace.record_lookups("")
    else:
        roles = workspace.roles(unit)
        rules = ((role, rule) for role, rule in FILE_RULES if role in roles)
        argument, used = unit, workspace.record_lookups(unit)
    problems = tuple(
        problem._replace(role=str(problem.role or role), waived=is_waived(workspace, problem))
        for role, rule in rules
        for problem in rule(workspace, argument)
    )
    for key in used:
        if unit not in workspace.table.get(users_key(key)):
            workspace.table.put(users_key(key), unit, 0)
    return problems


def is_waived(workspace: Workspace, problem: Problem) -> bool:
    rule, path, start = problem.rule, problem.place.path, problem.place.start
    roles = workspace.roles(path)
    waivers: Sequence[Waiver] = ()
    if Role.CODE in roles:
        waivers = workspace.source(path).waivers
    elif roles & DOC_ROLES:
        waivers = workspace.doc(path).waivers
    first = bisect_left(waivers, start, key=lambda waiver: waiver.end)
    last = bisect_right(waivers, start, key=lambda waiver: waiver.start)
    return (
        any(waivers[index].rule == rule for index in range(first, last))
        and rule not in ("unreadable", NOTICE)
        and catalog.rule(rule).family != catalog.HISTORY_FAMILY
    )
