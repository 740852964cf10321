"""Closeout's loose ends: stale proposals, and receipts that nothing closes."""

from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Problem
from mnemo.core.rules import each_file, field_place
from mnemo.features.vault.presets.closeout import CLOSEOUT, proposals, receipts


@each_file(CLOSEOUT)
def patch_stale(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report an open patch proposal whose target is gone, or has changed since it was written."""
    if not proposals.is_open_patch(workspace, path):
        return
    if stale := proposals.staleness(workspace, path):
        yield Problem(
            "patch-stale",
            field_place(workspace, path, stale.field),
            stale.field,
            f"this proposal is open, but {stale.cause}",
            f"review it against the note and correct `{stale.field}`, or set `status: closed`",
        )


@each_file(CLOSEOUT)
def receipt_unclosed(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report a read receipt, an agent's record of the notes it read, that led to no lasting note.

    A receipt may instead say why there was nothing to keep, in `no_durable_memory`.
    """
    if receipts.is_open(workspace, path):
        yield Problem(
            "receipt-unclosed",
            field_place(workspace, path, "type"),
            "receipt",
            "nothing closes this read receipt",
            "run `mnemo vault receipt close` on it, `--with NOTE` or `--no-durable-memory REASON`",
        )
