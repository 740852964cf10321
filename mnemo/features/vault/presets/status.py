"""What waits to be processed. Nothing is written."""

import os
from collections.abc import Iterator

from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.gate import Gate
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Outcome
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import first_and_others
from mnemo.features.digests.filing import is_draft_digest
from mnemo.features.vault.presets.closeout import proposals, receipts
from mnemo.features.vault.presets.mason import MEMORY_MASON
from mnemo.features.vault.presets.mason.days import waiting_days
from mnemo.features.vault.presets.sync import VAULT_SYNC
from mnemo.features.vault.presets.sync.steplines import held_items
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.upkeep.locate import vault_gate
from mnemo.features.vault.upkeep.plan import Plan
from mnemo.features.vault.wiki.catalogue import catalogue_of
from mnemo.features.vault.wiki.sources import waiting_sources


def vault_status(gate: Gate) -> Outcome:
    """Count and list what waits in the vault: captures, drafts, proposals, clips and the like."""
    with vault_gate(gate) as vault:
        pending = _pending_by_kind(vault)
        remarks = vault.read(_folders_left_out)
    count = sum(map(len, pending.values()))
    lines = []
    for kind, items in pending.items():
        lines.append("\n  ".join([f"{kind}: {len(items)}", *items]))
    data = {"pending_count": count, **pending}
    return Outcome(f"pending_count: {count}", tuple(lines), data, remarks=remarks)


def _folders_left_out(workspace: Workspace) -> tuple[str, ...]:
    """Return a remark that names the folders whose notes are not taken for a wiki's pages."""
    catalogue = catalogue_of(workspace)
    if catalogue is None:
        return ()
    folders = [path for path in sorted(catalogue.left_out) if paths.is_within(path, catalogue.home)]
    if not folders:
        return ()
    named = first_and_others([workspace.show(folder) for folder in folders], "folder")
    return (f"The index lists little or none of {named}, so those notes are not counted.",)


def _pending_by_kind(gate: Gate) -> dict[str, list[str]]:
    """Return what waits to be processed in the vault, listed by kind, such as `drafts`."""
    draft = Draft(gate)
    plan = Plan(draft, vault_of(draft.base.scope).root)
    # Days of raw notes to compile. The output has this key for every preset.
    pending: dict[str, list[str]] = {"captures": []}
    if plan.layout.preset == MEMORY_MASON:
        pending["captures"] = waiting_days(plan)
    pending.update(gate.retry_without_cache(lambda: _waiting_notes(draft.workspace)))
    pending.update(gate.retry_without_cache(lambda: _waiting_in_wiki(gate, draft.workspace)))
    pending["clips"] = sorted(map(plan.show, _clips(plan)))
    return pending


def _waiting_notes(workspace: Workspace) -> dict[str, list[str]]:
    """List the drafts, the open proposals and receipts and, for `vault-sync`, the held items."""
    waiting: dict[str, list[str]] = {"drafts": [], "proposals": [], "receipts": []}
    notes = workspace.files_with(Role.CURATED)
    workspace.preload(notes)
    for path in notes:
        front_matter = workspace.front_matter(path)
        status = front_matter.text("status")
        is_open_proposal = front_matter.text("type") == "proposal" and status in ("draft", "active")
        if is_open_proposal or proposals.is_open_patch(workspace, path):
            waiting["proposals"].append(workspace.show(path))
        elif receipts.is_open(workspace, path):
            waiting["receipts"].append(workspace.show(path))
        elif status == "draft" or is_draft_digest(workspace, path):
            waiting["drafts"].append(workspace.show(path))
    if vault_of(workspace.scope).preset == VAULT_SYNC:
        waiting["held"] = held_items(workspace)
    return waiting


def _waiting_in_wiki(gate: Gate, workspace: Workspace) -> dict[str, list[str]]:
    """List the sources that no page names and, if there is an index, the pages that it lacks."""
    waiting = {"sources": waiting_sources(gate, workspace)}
    if catalogue := catalogue_of(workspace):
        waiting["unindexed"] = catalogue.missing_pages()
    return {kind: list(map(workspace.show, files)) for kind, files in waiting.items()}


def _clips(plan: Plan) -> Iterator[str]:
    """Yield the files that the vault's settings forbid committing, such as raw web clippings.

    They wait to be turned into notes. They are listed from the disk, since git is meant to ignore
    them, and hidden files are skipped.
    """
    if not plan.layout.settings.forbidden:
        return
    gate = plan.draft.gate
    for location, subfolders, names in os.walk(os.path.join(gate.top, plan.folder)):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        folder = gate.path_from_top(location) or ""
        for name in names:
            path = paths.child(folder, name)
            if not name.startswith(".") and plan.layout.is_forbidden(path):
                yield path
