"""Store records' ids: choosing one, and following a section's rename."""

import re
from typing import Any

from mnemo.edit.transaction import Draft
from mnemo.extract.facts import SECTION
from mnemo.extract.formats.store import SECTION_LISTS, SECTIONS, Json, bare_id
from mnemo.extract.passage import text_passage
from mnemo.extract.scanners.references import scan
from mnemo.index import names
from mnemo.index.names import Target
from mnemo.index.sections import all_sections
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.errors import RefusedError
from mnemo.model.text import nfc
from mnemo.store.storefile import open_store, save_store, set_field

# For each renamed section, by its file and old id: the new id.
Moves = dict[tuple[str, str], str]
_BULLETS = [field for field in SECTION_LISTS if field.endswith("_bullets")]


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


def follow_in_store(draft: Draft, moves: Moves) -> tuple[Moves, int]:
    """Gives the records that moved, and how many references in records were rewritten."""
    workspace, path = draft.workspace, draft.workspace.inputs.store
    facts, spellings = workspace.store(), _spellings(workspace, moves)
    keys = {nfc(section.id): section.id for section in facts.sections}
    listed = {bare_id(each.id) for each in facts.impacts} | {s.successor for s in facts.sections}
    text = workspace.text(path)
    is_mentioned = "§".encode() in text or b"\\u00a7" in text
    if not is_mentioned and spellings.keys().isdisjoint(listed.union(keys)):
        return {}, 0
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
    count = sum(_respell(record, spellings, workspace) for record in records.values())
    if count or moved or frozen:
        save_store(draft, store)
    return {(path, old): new for old, new in renames.items() if old in keys}, count


def _respell(record: Json, spellings: dict[str, str], workspace: Workspace) -> int:
    """Rewrite a section's lists of ids, and the references in its prose. Gives their number."""
    ids = [(record, "superseded_by"), *_items(record, "impact_scope")]
    stale = [(each, key) for each, key in ids if bare_id(_text(each, key)) in spellings]
    for holder, key in stale:
        holder[key] = spellings[bare_id(holder[key])]
    count = len(stale)
    texts = [(record, "intent"), *(each for field in _BULLETS for each in _items(record, field))]
    for alternative in record.get("alternatives_rejected") or ():
        texts += ((alternative, key) for key in ("alternative", "reason"))
    for holder, key in (each for each in texts if "§" in _text(*each)):
        utf8 = holder[key].encode(errors="surrogatepass")
        found = scan(text_passage(holder[key]), workspace.scope.code_syntax, comment=True)
        for each in sorted(found, key=lambda each: -each.start):
            if (
                each.kind == SECTION
                and each.id in spellings
                and utf8.endswith(each.id.encode(), 0, each.end)
            ):
                start = each.end - len(each.id.encode())
                utf8 = utf8[:start] + spellings[each.id].encode() + utf8[each.end :]
                count += 1
        holder[key] = utf8.decode(errors="surrogatepass")
    return count


def _items(record: Json, field: str) -> list[tuple[Any, Any]]:
    return [(record[field], index) for index in range(len(record.get(field) or ()))]


def _text(holder: Any, key: str | int) -> str:
    return (holder.get(key) if isinstance(holder, dict) else holder[key]) or ""


def _spellings(workspace: Workspace, moves: Moves) -> dict[str, str]:
    """The full and short ids to replace. One that another doc has too may mean that one."""
    return {
        was: now
        for (holder, old), new in moves.items()
        for was, now in ((old, new), (paths.name(old), paths.name(new)))
        if was != now
        and {each.path for each in all_sections(workspace, was)} <= {holder, workspace.inputs.store}
    }
