"""Store records' ids: choosing one, and following a section's rename."""

import re

from mnemo.edit.rewriter import Rewriter
from mnemo.edit.sections import NewIds, follow_sections, rename_heading
from mnemo.edit.transaction import Draft
from mnemo.extract.formats.store import SECTIONS, Json, bare_id
from mnemo.index import names
from mnemo.index.names import CitedSection
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.errors import RefusedError
from mnemo.model.refs import Target
from mnemo.model.text import nfc
from mnemo.refs.section_ids import all_sections
from mnemo.store.storefile import open_store, save_store, set_field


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


def rename_section(draft: Draft, target: CitedSection, new: str) -> Rewriter:
    workspace, store = draft.workspace, draft.workspace.inputs.store
    # A record that has the id of one doc's heading annotates it, and follows it.
    headings = [each for each in all_sections(workspace, target.id) if each.path != store]
    if target.path == store and len(headings) == 1 and headings[0].id == target.id:
        target = headings[0]
    rename = _record_moves if target.path == store else rename_heading
    moves = rename(draft, target, bare_id(new))
    if workspace.scope.has_store:
        moves |= _move_records(draft, moves)
    return follow_sections(draft, moves)


def _record_moves(draft: Draft, target: CitedSection, new: str) -> NewIds:
    """A record moves with those below it."""
    workspace, store = draft.workspace, open_store(draft)
    if not any(key == target.id for _, key in workspace.holders(names.FORMER_IDS, new)):
        checked_id(workspace, store, new)
    family = [key for key in map(nfc, store[SECTIONS]) if paths.is_within(key, target.id)]
    return {Target(target.path, key): new + key[len(target.id) :] for key in (target.id, *family)}


def _move_records(draft: Draft, moves: NewIds) -> NewIds:
    """Gives the records that moved. An id that another doc has too may mean that one."""
    workspace, path = draft.workspace, draft.workspace.inputs.store

    def is_only(holder: str, name: str) -> bool:
        return {each.path for each in all_sections(workspace, name)} <= {holder, path}

    keys = {nfc(section.id): section.id for section in workspace.store().sections}
    # Entries are frozen, so they keep the old id, and `former_ids` resolves it.
    frozen = {bare_id(each.id) for each in workspace.store().impacts if each.entries}
    renames, formers = dict[str, str](), {}
    for (holder, old), new in moves.items():
        if old != new and is_only(holder, old):
            spellings = {old, paths.name(old)} - {paths.name(new)}
            listed = sorted(name for name in spellings & frozen if is_only(holder, name))
            formers[new] = [old] * (holder == path) + listed
            renames |= {old: new} if old in keys else {}
    if not renames and not any(formers.values()):
        return {}
    store = open_store(draft)
    records = store[SECTIONS]
    moved = {new: records.pop(keys[old]) for old, new in renames.items()}
    if taken := sorted(moved.keys() & records.keys()):
        raise RefusedError(f"the store already has §{taken[0]}")
    records |= moved
    for new, former in formers.items():
        if former:
            record = records.setdefault(new, {})
            kept = dict.fromkeys((*(record.get("former_ids") or ()), *former))
            set_field(record, "former_ids", [name for name in kept if name != new])
    save_store(draft, store, regenerate=False)
    return {Target(path, old): new for old, new in renames.items()}
