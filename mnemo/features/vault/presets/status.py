"""What waits to be processed. Nothing is written."""

import os
from collections.abc import Iterator

from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.gate import Gate
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Outcome
from mnemo.core.model.roles import Role
from mnemo.features.digests.filing import is_draft_digest
from mnemo.features.vault.presets.closeout import proposals
from mnemo.features.vault.presets.mason import MEMORY_MASON
from mnemo.features.vault.presets.mason.days import waiting_days
from mnemo.features.vault.presets.sync import VAULT_SYNC
from mnemo.features.vault.presets.sync.steplines import held_items
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.upkeep.locate import vault_gate
from mnemo.features.vault.upkeep.plan import Plan


def vault_status(gate: Gate) -> Outcome:
    with vault_gate(gate) as vault:
        return _status(vault)


def _status(gate: Gate) -> Outcome:
    draft = Draft(gate)
    plan = Plan(draft, vault_of(draft.base.scope).root)
    pending = {
        "captures": waiting_days(plan) if plan.layout.preset == MEMORY_MASON else [],
        **gate.retry_without_cache(lambda: _waiting_notes(draft.workspace)),
        "clips": sorted(map(plan.show, _clips(plan))),
    }
    count = sum(map(len, pending.values()))
    lines = [
        f"{kind}: {len(items)}" + "".join(f"\n  {each}" for each in items)
        for kind, items in pending.items()
    ]
    return Outcome(f"pending_count: {count}", tuple(lines), {"pending_count": count, **pending})


def _waiting_notes(workspace: Workspace) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {"drafts": [], "proposals": []}
    notes = workspace.files_with(Role.CURATED)
    workspace.preload(notes)
    for path in notes:
        front = workspace.front(path)
        is_open = front.text("type") == "proposal" and front.text("status") in ("draft", "active")
        if is_open or proposals.is_open_patch(workspace, path):
            found["proposals"].append(workspace.show(path))
        elif front.text("status") == "draft" or is_draft_digest(workspace, path):
            found["drafts"].append(workspace.show(path))
    if vault_of(workspace.scope).preset == VAULT_SYNC:
        found["held"] = held_items(workspace)
    return found


def _clips(plan: Plan) -> Iterator[str]:
    """From the disk, since git is meant to ignore them."""
    top = plan.draft.gate.top
    for folder, subfolders, names in os.walk(os.path.join(top, plan.folder)):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        inside = paths.join("", paths.from_folder(folder, top).replace(os.sep, "/")) or ""
        files = (paths.child(inside, name) for name in names if not name.startswith("."))
        yield from filter(plan.layout.is_forbidden, files)
