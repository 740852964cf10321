"""The names that each file defines for others to look up. The features say which those are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from mnemo.core.index.keys import key
from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model.roles import DOC_ROLES

# Under its own path, a file that references lead into and that cannot be read.
UNREADABLE = NameKind("unreadable", bool)
# The store defines these, each with its status.
INVENTORY_IDS = NameKind("inventory id", str)


def definitions(workspace: Workspace, path: str) -> dict[str, object]:
    """Map the index key of each workspace-wide name that a file defines to the name's data.

    Such a name is a ledger entry's id, for example, or a decision's number.
    """
    if path in workspace.scope.record_stores:
        # A record store may define many thousands, so its result is kept.
        return workspace.once_per_file(_collect_definitions, path)
    return _collect_definitions(workspace, path)


def _collect_definitions(workspace: Workspace, path: str) -> dict[str, object]:
    """Ask the features which names a file defines, and map each one's index key to its data."""
    defined: dict[str, object] = {}
    if can_define(workspace, path) and workspace.failure(path):
        # This lets a reference be reported as unverifiable, and not as broken.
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
    """Turn `(name, value)` pairs into one index entry per name, with a tuple of its values."""
    groups = defaultdict(list)
    for name, value in pairs:
        groups[name].append(value)
    for name, values in groups.items():
        yield kind, name, tuple(values)
