"""Which code cites which section."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from mnemo.extract.facts import Binding
from mnemo.extract.scanners.references import natural_order
from mnemo.index import names
from mnemo.index.decisions import decision_name
from mnemo.index.scope import Role
from mnemo.index.workspace import Workspace
from mnemo.model.refs import DECISION, SECTION
from mnemo.model.text import nfc
from mnemo.refs.graph import outbound

# A cell holds the sum of these.
CITES, IS_BOUND = 1, 2


def matrix(workspace: Workspace) -> list[dict[str, Any]]:
    """A row for each section or decision that code cites or is bound to."""
    cells: defaultdict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for path in workspace.files_with(Role.CODE):
        for target in _cited(workspace, path):
            cells[target][nfc(workspace.show(path))] = CITES
    for holder, section, bindings in _bindings(workspace):
        row = cells[holder, f"§{section}"]
        for file in {workspace.show(names.bound_path(workspace, each.file)) for each in bindings}:
            row[file] = row.get(file, 0) | IS_BOUND
    order = sorted(cells, key=lambda target: (target[0], natural_order(target[1])))
    return [
        {"name": name, "doc": workspace.show(doc), "files": cells[doc, name]} for doc, name in order
    ]


def _cited(workspace: Workspace, path: str) -> Iterator[tuple[str, str]]:
    for edge in outbound(workspace, path, SECTION):
        yield from ((doc, f"§{name}") for doc, name in edge.to.found[:1] if name)
    for edge in outbound(workspace, path, DECISION):
        yield from ((doc, decision_name(workspace, number)) for doc, number in edge.to.found)


def _bindings(workspace: Workspace) -> Iterator[tuple[str, str, tuple[Binding, ...]]]:
    for path in workspace.files_with(Role.BINDINGS):
        if Role.STORE in workspace.roles(path):
            records = (each for each in workspace.store().sections if not each.alias_only)
            yield from ((path, each.id, each.bindings) for each in records)
        else:
            sections = workspace.doc(path).sections
            yield from ((path, each.id, each.bindings) for each in sections if each.bindings)
