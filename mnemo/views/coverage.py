"""The decisions and sections, each with its status and the code that cites it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from mnemo.core.index.contents import bound_path
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import ACTIVE, Binding
from mnemo.core.model.ordering import natural_order
from mnemo.core.model.refs import DECISION, SECTION
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.core.refs.graph import outbound
from mnemo.features.decisions import succession
from mnemo.features.decisions.names import Decision
from mnemo.features.decisions.naming import decision_name
from mnemo.features.decisions.scope import decision_number
from mnemo.features.store.names import store_in
from mnemo.features.store.scope import store_files
from mnemo.prose.references import decision_id

# A file has the sum of these.
CITES, IS_BOUND = 1, 2
_FIELDS = ("title", "status", "successors")


def coverage(workspace: Workspace) -> list[dict[str, Any]]:
    """A row for each decision, and for each section that is stored, cited, bound or retired."""
    files: defaultdict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for path in workspace.files_with(Role.CODE):
        for target in _cited(workspace, path):
            files[target][nfc(workspace.show(path))] = CITES
    for holder, section, bindings in _bindings(workspace):
        row = files[holder, f"§{section}"]
        for file in {workspace.show(bound_path(workspace, each.file)) for each in bindings}:
            row[file] = row.get(file, 0) | IS_BOUND
    known = {(doc, name): rest for doc, name, *rest in _described(workspace)}
    wanted = {
        (doc, name)
        for (doc, name), (_, status, _) in known.items()
        if name[0] != "§" or status or doc == store_files(workspace.scope).store
    }
    order = sorted(wanted.union(files), key=lambda target: natural_order(" ".join(target)))
    return [
        {"name": name, "doc": workspace.show(doc), "files": files[doc, name]}
        | dict(zip(_FIELDS, known.get((doc, name), ("", "", [])), strict=True))
        for doc, name in order
    ]


def _described(workspace: Workspace) -> Iterator[tuple[str, str, str, str, list[str]]]:
    """Each decision and section: its doc and name, and then `_FIELDS`."""
    for path in workspace.files_with(Role.DECISION):
        number, status = decision_number(workspace.scope, path), workspace.doc(path).status
        title = next((heading.title for heading in workspace.headings(path)), "")
        name = decision_name(workspace, decision_id(number))
        stated = (status and status.phrase) or "no status"
        numbers = succession.successors(workspace, path, Decision.of(status)) if status else ()
        yield path, name, title, stated, [decision_name(workspace, each) for each in numbers]
    for record in store_in(workspace).sections:
        if not record.alias_only:
            state = "" if record.state == ACTIVE else record.state
            successors = [f"§{record.successor}"] * bool(record.successor)
            yield (
                store_files(workspace.scope).store,
                f"§{record.id}",
                record.title,
                state,
                successors,
            )
    for path in filter(workspace.scope.has_outline, workspace.files_with(Role.LINKS)):
        for section in workspace.doc(path).sections:
            status = section.status
            retired = status.state if status and status.state != ACTIVE else ""
            successors = [f"§{each}" for each in status.successors] if status else []
            yield path, f"§{section.id}", section.title, retired, successors


def _cited(workspace: Workspace, path: str) -> Iterator[tuple[str, str]]:
    for edge in outbound(workspace, path, SECTION):
        yield from ((doc, f"§{name}") for doc, name in edge.to.found[:1] if name)
    for edge in outbound(workspace, path, DECISION):
        yield from ((doc, decision_name(workspace, number)) for doc, number in edge.to.found)


def _bindings(workspace: Workspace) -> Iterator[tuple[str, str, tuple[Binding, ...]]]:
    for path in workspace.files_with(Role.BINDINGS):
        if Role.STORE in workspace.roles(path):
            records = (each for each in store_in(workspace).sections if not each.alias_only)
            yield from ((path, each.id, each.bindings) for each in records)
        else:
            sections = workspace.doc(path).sections
            yield from ((path, each.id, each.bindings) for each in sections if each.bindings)
