"""The ledger's entries in order."""

import re
from typing import Any

from mnemo.extract.scanners.ledger import DATED, NUMBERED, RECORD, RELEASE
from mnemo.extract.scanners.references import natural_order
from mnemo.index.frozen import frozen_in, records_in
from mnemo.index.scope import Role
from mnemo.index.workspace import Workspace
from mnemo.model.wording import shorten


def timeline(workspace: Workspace) -> list[dict[str, Any]]:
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
