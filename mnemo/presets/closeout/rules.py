"""Closeout's loose ends: stale proposals, and receipts that nothing closes."""

from collections.abc import Iterator
from itertools import chain

from mnemo.index.registry import each_file, field_place
from mnemo.index.scope import Role
from mnemo.index.vault import links
from mnemo.index.workspace import Workspace
from mnemo.model.findings import Problem
from mnemo.presets.closeout import CLOSEOUT, proposals


@each_file(CLOSEOUT)
def patch_stale(workspace: Workspace, path: str) -> Iterator[Problem]:
    if proposals.is_open_patch(workspace, path) and (stale := proposals.staleness(workspace, path)):
        field, cause = stale
        yield Problem(
            "patch-stale",
            field_place(workspace, path, field),
            field,
            f"this proposal is open, but {cause}",
            f"review it against the note and correct `{field}`, or set `status: closed`",
        )


@each_file(CLOSEOUT)
def receipt_unclosed(workspace: Workspace, path: str) -> Iterator[Problem]:
    front = workspace.front(path)
    reason = front.text("no_durable_memory").lower()
    if front.text("type") != proposals.RECEIPT or reason not in ("", "true", "false"):
        return
    related = chain(links.linked_files(workspace, path), links.linkers(workspace, path))
    if not any(_is_closeout(workspace, other) for other in related):
        yield Problem(
            "receipt-unclosed",
            field_place(workspace, path, "type"),
            "receipt",
            "nothing closes this read receipt",
            "link it with the note that the work led to, or give a `no_durable_memory` reason",
        )


def _is_closeout(workspace: Workspace, path: str) -> bool:
    if Role.CURATED not in workspace.roles(path):
        return False
    types = workspace.scope.vault.types_of(path, workspace.front(path))
    return any(kind.name != proposals.RECEIPT for kind in types)
