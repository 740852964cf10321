"""Reading the frozen entries of the files that a change touches."""

from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.contents import contents_of
from mnemo.core.index.frozen import Located
from mnemo.core.index.scope import Scope
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.roles import Role


def entries_before_and_after(change: Change) -> tuple[list[Located], list[Located]]:
    """Return the frozen entries that the changed files held, and those that they hold now."""
    old = _frozen_entries(change, change.before, change.after, committed=True)
    new = _frozen_entries(change, change.after, change.before, committed=False)
    return old, new


def _frozen_entries(
    change: Change, workspace: Workspace, opposite: Workspace, *, committed: bool
) -> list[Located]:
    """Return the frozen entries of the changed files, either before or after the change.

    `workspace` is the one to read, and `opposite` the other. Both the old and the new configuration
    are applied, so that a change cannot unfreeze text by editing the settings.
    """
    scopes = {scope.key: scope for scope in (change.before.scope, change.after.scope)}
    distinct: dict[tuple[object, ...], Located] = {}
    for scope in scopes.values():
        for located in _read_under(scope, change, workspace, opposite, committed):
            path, entry = located
            distinct.setdefault((path, entry.kind, entry.start, entry.key), located)
    return list(distinct.values())


def _read_under(
    scope: Scope, change: Change, workspace: Workspace, opposite: Workspace, committed: bool
) -> Iterator[Located]:
    """Yield the frozen entries of the changed files in `workspace`, as `scope` configures them.

    `opposite` is the workspace at the other end of the change. A store skips the records that are
    the same there.
    """
    rescoped = workspace.with_scope(scope)
    for path in change.paths:
        # A page that is generated from a store only repeats the store's entries.
        if path in scope.record_stores or Role.PAGE not in workspace.roles(path):
            contents = contents_of(rescoped, path)
            yield from contents.entries_to_compare(opposite.with_scope(scope), committed=committed)
