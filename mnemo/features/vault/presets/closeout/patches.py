"""Validating and applying a patch proposal."""

import os

from mnemo.core.engine.gate import Gate
from mnemo.core.model.errors import RefusedError
from mnemo.core.model.findings import Outcome
from mnemo.features.vault.presets.closeout import CLOSEOUT, proposals
from mnemo.features.vault.presets.closeout.arguments import find_note, require_type
from mnemo.features.vault.presets.closeout.operations import (
    OPERATIONS,
    UPDATE_FIELD,
    proposed_change,
)
from mnemo.features.vault.scope import secrets_in
from mnemo.features.vault.upkeep.locate import vault_gate
from mnemo.features.vault.upkeep.plan import Plan, planning

_APPLIED = "applied"


def validate_patch(gate: Gate, written: str) -> Outcome:
    """Check that the proposal at the path `written` could be applied, and show no changes."""
    return apply_patch(gate, written, apply=False)._replace(changes=(), diff=())


def apply_patch(gate: Gate, written: str, *, apply: bool) -> Outcome:
    """Make the change that the proposal at the path `written` asks for, and mark it applied.

    Without `apply`, the edits are only planned and checked.
    """
    with vault_gate(gate, CLOSEOUT) as vault, planning(vault) as plan:
        path = find_note(vault, plan.workspace, written, "file")
        require_type(plan.workspace, path, proposals.PATCH)
        shown = plan.show(path)
        if plan.workspace.front_matter(path).text("status") == _APPLIED:
            return Outcome(f"{shown} is already applied.")
        target = plan_patch(plan, path)
        verdict = "is applied to" if apply else "is valid for"
        summary = f"{shown} {verdict} {plan.show(target)}."
        return plan.finish(summary, apply, {"target": plan.show(target)})


def plan_patch(plan: Plan, path: str) -> str:
    """Plan to make a proposal's change and mark it applied. Return the note that it edits."""
    front = plan.workspace.front_matter(path)
    _require_applicable(plan, path)
    target = _unchanged_target(plan, path)
    _require_inside_vault(plan, front.text("target_note"), target)

    proposal, note = plan.open(path), plan.open(target)
    assert proposal and note
    operation = front.text("operation")
    OPERATIONS[operation](note, proposal, proposed_change(proposal))
    if operation == UPDATE_FIELD and front.text("field") == "updated":
        # Today's date must not replace the one that was proposed.
        plan.save(target, note)
    else:
        plan.save(target, note, plan.today)
    proposal.set("status", _APPLIED)
    plan.save(path, proposal, plan.today)
    return target


def _require_applicable(plan: Plan, proposal: str) -> None:
    """Raise unless the patch proposal is still open and names a known operation.

    Its text is copied into a lasting note, so it must also hold no secret and no chat transcript.
    """
    workspace = plan.workspace
    shown = plan.show(proposal)
    if not proposals.is_open_patch(workspace, proposal):
        raise RefusedError(f"{shown}: `status` is not `{proposals.PROPOSED}`")
    if workspace.front_matter(proposal).text("operation") not in OPERATIONS:
        raise RefusedError(f"{shown}: `operation` must be one of: {', '.join(OPERATIONS)}")
    if secrets_in(workspace, proposal):
        raise RefusedError(f"{shown} holds a secret")
    if workspace.note(proposal).is_transcript:
        raise RefusedError(f"{shown} holds a transcript")


def _unchanged_target(plan: Plan, proposal: str) -> str:
    """Return the note that a proposal is to edit. Raise if it is gone, or has changed since."""
    workspace = plan.workspace
    target = proposals.patch_target(workspace, proposal)
    stale = proposals.staleness(workspace, proposal)
    if stale is None:
        return target
    hint = ""
    if target:
        current_hash = proposals.content_hash(workspace.text(target))
        hint = f"review the change against the note, whose hash is now {current_hash}"
    raise RefusedError(f"{plan.show(proposal)}: `{stale.field}`: {stale.cause}", hint=hint)


def _require_inside_vault(plan: Plan, written: str, target: str) -> None:
    """Raise if the proposal's `target_note`, `written`, is an absolute path outside this vault.

    `target` was matched by the path's ending alone, so `/other/vault/Kiln.md` would otherwise patch
    this vault's `Kiln.md`. A leading `/` may also mean the vault's root.
    """
    if not proposals.is_absolute(written):
        return
    top = plan.draft.gate.top
    name = written.removesuffix(".md")
    on_disk = os.path.expanduser(name)
    from_vault_root = os.path.join(top, plan.folder, name.lstrip("/"))
    possible_locations = (
        os.path.realpath(f"{on_disk}.md"),
        os.path.realpath(f"{from_vault_root}.md"),
    )
    if os.path.realpath(os.path.join(top, target)) not in possible_locations:
        raise RefusedError(f"`target_note`: {written} is not in this vault")
