"""The problems of one snapshot, worked out from those of another.

A unit is a file, or a name that has rules of its own. Advancing reruns the units that changed and
those that looked up something that changed. A full run is an advance from the empty snapshot.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from mnemo.core.index import names
from mnemo.core.index.differences import differences, local_changes
from mnemo.core.index.keys import is_key, parse_key, users_key
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import catalog
from mnemo.core.model.facts import Waiver
from mnemo.core.model.findings import NOTICE, Problem
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.core.rules import FileRule, NameRule, Rules, rules_for
from mnemo.core.snapshot.tree import Snapshot, changed_paths


class State(NamedTuple):
    workspace: Workspace
    # By unit; units without problems are left out.
    problems: dict[str, tuple[Problem, ...]]
    # How many files have each role.
    census: Counter[str]

    def all_problems(self) -> Iterator[Problem]:
        """Yield the problems of every file and name, in a stable order."""
        for unit in sorted(self.problems):
            yield from self.problems[unit]


def advance(base: State, snapshot: Snapshot) -> State:
    """Give the index and problems of `snapshot`, by updating those of another one, `base`.

    Rules are rerun only for the affected units, a unit being a file or a defined name: those that
    changed, and those whose checks looked up something that changed.
    """
    old = base.workspace
    new = Workspace(snapshot, old.scope, old.loader, old.table.fork())
    rules = rules_for(old.scope)
    changed = changed_paths(old.snapshot, snapshot)
    _preload((old, new), changed)
    redefined = _update_names(old, new, changed)

    units = {path for path in changed if old.scope.roles(path)}
    units.update(key for key in redefined if parse_key(key).kind in rules.each_name)
    if not _is_empty(old):
        units.update(_pop_dependents(new, redefined.union(local_changes(old, new, changed))))

    problems = dict(base.problems)
    for unit in new.loader.progress(sorted(units), "Checking", len(units)):
        problems.pop(unit, None)
        if unit_problems := _run_rules(new, rules, unit):
            problems[unit] = unit_problems

    # Update the number of files in each role, for a summary such as `4 docs and 2 notes`. If `base`
    # counted none, as in a full run, there is nothing to subtract.
    census = base.census.copy()
    if census:
        census.subtract(_counted_roles(old, changed))
    census.update(_counted_roles(new, changed))
    return State(new, problems, census)


def index_names_only(empty: Workspace, snapshot: Snapshot) -> Workspace:
    """Index the names that the files of `snapshot` define, so that references can be resolved.

    `empty` is a workspace with no files, whose configuration and index are used. No rule runs, so
    the result cannot tell which files refer to a name.
    """
    workspace = Workspace(snapshot, empty.scope, empty.loader, empty.table)
    files = list(snapshot.walk())
    _preload((workspace,), files)
    _update_names(empty, workspace, files)
    return workspace


def _is_empty(workspace: Workspace) -> bool:
    return not workspace.snapshot.children("")


def _pop_dependents(workspace: Workspace, keys: Iterable[str]) -> Iterator[str]:
    """Yield the files and names whose checks looked up these index keys, and clear that record.

    The caller reruns their checks, which records again the lookups that they still make.
    """
    for key in keys:
        if users := workspace.table.get(users_key(key)):
            yield from users
            workspace.table.clear(users_key(key))


def _counted_roles(workspace: Workspace, files: Iterable[str]) -> Iterator[str]:
    """Yield each role of each file, to count them for a summary such as `4 docs and 2 notes`."""
    for path in files:
        roles = workspace.roles(path)
        if Role.NOTE in roles:
            # LINKS is counted as `doc`, and a note must not count as a doc too.
            roles -= {Role.LINKS}
        yield from map(str, roles)


def _preload(workspaces: Sequence[Workspace], files: Sequence[str]) -> None:
    """Load the facts of these files in all the workspaces in one batch, which is faster."""
    jobs = [workspace.jobs(files) for workspace in workspaces if not _is_empty(workspace)]
    workspaces[0].loader.preload(chain(*jobs))


def _update_names(old: Workspace, new: Workspace, changed: Sequence[str]) -> set[str]:
    """Update the index of `new` with the names that the `changed` files define.

    Return the keys of the names that were added, removed or altered since `old`.
    """
    keys = set()
    was_empty = _is_empty(old)
    for path in changed:
        was = {} if was_empty else names.definitions(old, path)
        now = names.definitions(new, path)
        for key in differences(was, now):
            keys.add(key)
            if key in now:
                new.table.put(key, path, now[key])
            else:
                new.table.remove(key, path)
    return keys


def _run_rules(workspace: Workspace, rules: Rules, unit: str) -> tuple[Problem, ...]:
    """Run the rules for `unit`, a file's path or a name's index key, and return its problems.

    The index records all that the rules look up, so that a change to any of it reruns them.
    """
    applicable: Sequence[FileRule | NameRule]
    if is_key(unit):
        kind, argument = parse_key(unit)
        applicable = rules.each_name[kind]
        used = workspace.record_lookups(path="")
    else:
        argument = unit
        roles = workspace.roles(unit)
        applicable = [rule for rule in rules.each_file if rule.role in roles]
        used = workspace.record_lookups(unit)

    problems = []
    for rule in applicable:
        for problem in rule.check(workspace, argument):
            role = str(problem.role or rule.role)
            problems.append(problem._replace(role=role, waived=is_waived(workspace, problem)))

    for key in used:
        if unit not in workspace.table.get(users_key(key)):
            # Only the unit's presence matters. The 0 is a placeholder.
            workspace.table.put(users_key(key), unit, 0)
    return tuple(problems)


def is_waived(workspace: Workspace, problem: Problem) -> bool:
    """Tell whether a `mnemo: ignore` comment covers the problem, and is allowed to.

    No comment can waive a notice, an unreadable file, or a rule that guards history.
    """
    waivers = _waivers_in(workspace, problem.place.path)
    # The waivers are in order, so `first:last` are those whose span holds the problem's start.
    first = bisect_left(waivers, problem.place.start, key=lambda waiver: waiver.end)
    last = bisect_right(waivers, problem.place.start, key=lambda waiver: waiver.start)
    if not any(waiver.rule == problem.rule for waiver in waivers[first:last]):
        return False
    if problem.rule in ("unreadable", NOTICE):
        return False
    return catalog.rule(problem.rule).family != catalog.HISTORY_FAMILY


def _waivers_in(workspace: Workspace, path: str) -> Sequence[Waiver]:
    """Return the `mnemo: ignore` comments of a source file or a doc. Other files have none."""
    roles = workspace.roles(path)
    if Role.CODE in roles:
        return workspace.source(path).waivers
    if roles & DOC_ROLES:
        return workspace.doc(path).waivers
    return ()
