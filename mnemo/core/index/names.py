"""The names that each file defines for others to look up. The features say which those are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from mnemo.core.index.keys import key
from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model.roles import DOC_ROLES

# Under its own path, a file that references lead into and that cannot be read.
UNREADABLE = NameKind("unreadable", bool)


def definitions(workspace: Workspace, path: str) -> dict[str, object]:
    """Give the workspace-wide names that a file defines, by key, with what it says of each."""
    if path in workspace.scope.record_stores:
        # Such a file may define many thousands.
        return workspace.once_per_file(_definitions, path)
    return _definitions(workspace, path)


def _definitions(workspace: Workspace, path: str) -> dict[str, object]:
    defined: dict[str, object] = {}
    if can_define(workspace, path) and workspace.failure(path):
        defined[key(UNREADABLE.name, path)] = True
    for definer in workspace.scope.definers:
        for kind, name, payload in definer(workspace, path):
            defined[key(kind.name, name)] = payload
    return defined


def can_define(workspace: Workspace, path: str) -> bool:
    """Tell whether a file is read for its sections and entries."""
    return bool(workspace.roles(path) & DOC_ROLES) or path in workspace.scope.record_stores


def local_definitions(workspace: Workspace, path: str) -> dict[str, object]:
    """Give the names that are looked up inside a doc, such as its anchors, by key."""
    defined: dict[str, object] = {}
    if workspace.roles(path) & DOC_ROLES:
        for kind in workspace.scope.local_kinds:
            for name, payload in workspace.names_in_doc(kind, path).items():
                defined[kind.key(path, name)] = payload
    return defined


def grouped(kind: NameKind[Any], pairs: Iterable[tuple[str, object]]) -> Iterator[Definition]:
    """Give one definition for each name in `pairs`, holding all the values of that name."""
    groups = defaultdict(list)
    for name, value in pairs:
        groups[name].append(value)
    for name, values in groups.items():
        yield kind, name, tuple(values)
