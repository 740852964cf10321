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
    old = _frozen_entries(change, change.before, change.after, with_drafts=False)
    new = _frozen_entries(change, change.after, change.before, with_drafts=True)
    return old, new


def _frozen_entries(
    change: Change, workspace: Workspace, opposite: Workspace, *, with_drafts: bool
) -> list[Located]:
    """Return the frozen entries of the changed files in `workspace`, one end of the change.

    Both the old and the new configuration are applied, so that a change cannot unfreeze text by
    editing the settings. `opposite` is the other end, and lets a JSON store skip its unchanged
    records. `with_drafts` adds what is not frozen yet, such as a proposed decision.
    """
    scopes = {scope.key: scope for scope in (change.before.scope, change.after.scope)}
    distinct: dict[tuple[object, ...], Located] = {}
    for scope in scopes.values():
        for located in _read_under(scope, change, workspace, opposite, with_drafts):
            path, entry = located
            distinct.setdefault((path, entry.kind, entry.start, entry.key), located)
    return list(distinct.values())


def _read_under(
    scope: Scope, change: Change, workspace: Workspace, opposite: Workspace, with_drafts: bool
) -> Iterator[Located]:
    """Yield the frozen entries of the changed files in `workspace`, as `scope` configures them.

    `scope` may be that of `opposite`, the other end of the change, so that editing the settings
    unfreezes nothing. A JSON store skips the records that are the same in `opposite`. `with_drafts`
    adds what is not frozen yet, such as a proposed decision.
    """
    rescoped = workspace.with_scope(scope)
    for path in change.paths:
        # A page that is generated from a store only repeats the store's entries. Whether it was
        # generated is a fact of its own snapshot, so `scope` has no say in that.
        if path in scope.record_stores or Role.PAGE not in workspace.roles(path):
            contents = contents_of(rescoped, path)
            yield from contents.entries_to_compare(
                opposite.with_scope(scope), with_drafts=with_drafts
            )
