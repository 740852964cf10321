"""Which code cites which section, and the ledger's entries in order."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from mnemo.checks.frozen import frozen_in, records_in
from mnemo.extract.facts import DECISION, SECTION, Binding
from mnemo.extract.ledger import DATED, NUMBERED, RECORD, RELEASE
from mnemo.extract.references import natural_order
from mnemo.index import names
from mnemo.index.decisions import decision_name
from mnemo.index.scope import Role
from mnemo.index.sections import resolve_section
from mnemo.index.workspace import Workspace
from mnemo.model.text import nfc
from mnemo.model.wording import shorten

Row = dict[str, Any]
# A cell holds the sum of these.
CITES, IS_BOUND = 1, 2


def matrix(workspace: Workspace) -> list[Row]:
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
    for reference in workspace.source(path).references:
        if reference.kind == SECTION:
            targets = resolve_section(workspace, path, reference).targets[:1]
            yield from ((each.path, f"§{each.id}") for each in targets)
        elif reference.kind == DECISION:
            holders = workspace.holders(names.DECISIONS, reference.id)
            yield from ((holder, decision_name(workspace, reference.id)) for holder, _ in holders)


def _bindings(workspace: Workspace) -> Iterator[tuple[str, str, tuple[Binding, ...]]]:
    for path in workspace.files_with(Role.BINDINGS):
        if Role.STORE in workspace.roles(path):
            records = (each for each in workspace.store().sections if not each.alias_only)
            yield from ((path, each.id, each.bindings) for each in records)
        else:
            sections = workspace.doc(path).sections
            yield from ((path, each.id, each.bindings) for each in sections if each.bindings)


def timeline(workspace: Workspace) -> list[Row]:
    """Newest first, within each kind of id."""
    files = workspace.files_with(Role.LEDGER, Role.RELEASES, Role.LOG)
    found = [each for path in files for each in frozen_in(workspace, path, committed=True)]
    found += records_in(workspace, workspace.store().entry_keys)
    kinds = {RECORD: 3, NUMBERED: 3, RELEASE: 2, DATED: 1}
    entries = [each for each in found if each.entry.kind in kinds]
    entries.sort(
        key=lambda each: (
            kinds[each.entry.kind],
            natural_order(each.entry.id),
            each.entry.items[:1],
        ),
        reverse=True,
    )
    rows = []
    for path, entry in entries:
        items = [re.sub(r"^\w+: ", "", item) for item in entry.items] if entry.key else entry.items
        title, *rest = [shorten(item, 400) for item in items] or [""]
        if title.startswith((f"{entry.id} ", f"{entry.id}:")):
            title = title.removeprefix(entry.id).lstrip(" :—–-")
        rows.append({"id": entry.id, "doc": workspace.show(path), "title": title, "items": rest})
    return rows
