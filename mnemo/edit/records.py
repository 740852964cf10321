"""Store records' ids: choosing one, and following a section's rename."""

import re

from mnemo.edit.storefile import open_store, save_store, set_field
from mnemo.edit.transaction import Draft
from mnemo.extract.store import SECTIONS, Json, bare_id
from mnemo.index import names
from mnemo.index.names import Target
from mnemo.index.sections import all_sections
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.errors import RefusedError
from mnemo.model.text import nfc

# For each renamed section, by its file and old id: the new id.
Moves = dict[tuple[str, str], str]


def checked_id(workspace: Workspace, store: Json, written: str) -> str:
    """An id for a new record, which references can spell and nothing else has had."""
    section_id = bare_id(written)
    is_placeholder = re.match(r"[A-Z](?:[./-]|\Z)", section_id)
    if is_placeholder or not re.fullmatch(r"[^\W_]\w*(?:[./-]+\w+)*", section_id):
        hint = "write one such as auth/token-expiry"
        raise RefusedError(f"`{written}` cannot be cited as a section id", hint=hint)
    if section_id in store[SECTIONS]:
        raise RefusedError(f"the store already has §{section_id}")
    if workspace.is_defined(names.FORMER_IDS, section_id):
        raise RefusedError(f"§{section_id} is the former id of another section")
    return section_id


def record_moves(draft: Draft, target: Target, new: str) -> Moves:
    """A record moves with those below it."""
    workspace, store = draft.workspace, open_store(draft)
    back = any(key == target.id for _, key in workspace.holders(names.FORMER_IDS, bare_id(new)))
    new = bare_id(new) if back else checked_id(workspace, store, new)
    family = [key for key in map(nfc, store[SECTIONS]) if paths.is_within(key, target.id)]
    return {(target.path, key): new + key[len(target.id) :] for key in (target.id, *family)}


def follow_in_store(draft: Draft, moves: Moves) -> Moves:
    """Rekey the records and rewrite their lists. Gives the records that moved."""
    workspace, path = draft.workspace, draft.workspace.inputs.store
    facts, spellings = workspace.store(), _spellings(workspace, moves)
    keys = {nfc(section.id): section.id for section in facts.sections}
    listed = {bare_id(each.id) for each in facts.impacts} | {s.successor for s in facts.sections}
    if spellings.keys().isdisjoint(listed.union(keys)):
        return {}
    store = open_store(draft)
    records = store[SECTIONS]
    renames = {old: new for (_, old), new in moves.items() if old in spellings}
    moved = {new: records.pop(keys[old]) for old, new in renames.items() if old in keys}
    if taken := sorted(moved.keys() & records.keys()):
        raise RefusedError(f"the store already has §{taken[0]}")
    records |= moved
    # Entries are frozen, so they keep the old id, and `former_ids` resolves it.
    frozen = {bare_id(each.id) for each in facts.impacts if each.entries} & spellings.keys()
    for old, new in renames.items():
        former = [old] * ((path, old) in moves) + sorted({old, paths.name(old)} & frozen)
        if former:
            record = records.setdefault(new, {})
            kept = dict.fromkeys((*(record.get("former_ids") or ()), *former))
            set_field(record, "former_ids", [name for name in kept if name != new])
    for record in records.values():
        if scope := record.get("impact_scope"):
            record["impact_scope"] = [spellings.get(bare_id(name), name) for name in scope]
        if successor := record.get("superseded_by"):
            record["superseded_by"] = spellings.get(bare_id(successor), successor)
    save_store(draft, store)
    return {(path, old): new for old, new in renames.items() if old in keys}


def _spellings(workspace: Workspace, moves: Moves) -> dict[str, str]:
    """The full and short ids to replace. One that another doc has too may mean that one."""
    return {
        was: now
        for (holder, old), new in moves.items()
        for was, now in ((old, new), (paths.name(old), paths.name(new)))
        if was != now
        and {each.path for each in all_sections(workspace, was)} <= {holder, workspace.inputs.store}
    }
