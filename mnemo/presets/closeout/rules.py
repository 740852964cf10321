"""Closeout's loose ends: stale proposals, and receipts that nothing closes."""

from collections.abc import Iterator

from mnemo.index.registry import each_file, field_place
from mnemo.index.workspace import Workspace
from mnemo.model.findings import Problem
from mnemo.presets.closeout import CLOSEOUT, proposals, receipts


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
    if not receipts.is_closed(workspace, path):
        yield Problem(
            "receipt-unclosed",
            field_place(workspace, path, "type"),
            "receipt",
            "nothing closes this read receipt",
            "link the note that it led to in `closeout`, or give a `no_durable_memory` reason",
        )
