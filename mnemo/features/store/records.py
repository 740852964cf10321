"""Store records' ids: choosing one, and following a section's rename."""

import re
from collections.abc import Iterator

from mnemo.core.edit.transaction import Draft
from mnemo.core.index.contents import CitedSection
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import RefusedError
from mnemo.core.model.refs import Target
from mnemo.core.model.text import nfc
from mnemo.features.sections.ids import all_sections
from mnemo.features.sections.names import bare_id
from mnemo.features.sections.renaming import NewIds, follow_sections, rename_heading
from mnemo.features.store.loading import ENTRIES, INVENTORY, SECTIONS, Json
from mnemo.features.store.names import FORMER_IDS, store_in
from mnemo.features.store.scope import has_store, store_files
from mnemo.features.store.storefile import open_store, save_store, set_field
from mnemo.rewriting.rewriter import Rewriter

# `N` or `X.1`, which prose uses to mean any section.
_PLACEHOLDER_ID = r"[A-Z](?:[./-]|\Z)"
# Words joined by `.`, `/` or `-`, such as `auth/token-expiry` or `2.1`.
_CITABLE_ID = r"[^\W_]\w*(?:[./-]+\w+)*"


def checked_id(workspace: Workspace, store: Json, written: str) -> str:
    """Return the id for a new record. Refuse one that cannot be cited, or that is or was in use."""
    section_id = bare_id(written)
    if re.match(_PLACEHOLDER_ID, section_id) or not re.fullmatch(_CITABLE_ID, section_id):
        hint = "write one such as auth/token-expiry"
        raise RefusedError(f"`{written}` cannot be cited as a section id", hint=hint)
    if section_id in store[SECTIONS]:
        raise RefusedError(f"the store already has §{section_id}")
    if workspace.is_defined(FORMER_IDS, section_id):
        raise RefusedError(f"§{section_id} is the former id of another section")
    return section_id


def refuse_if_named_elsewhere(store: Json, keys: set[str]) -> None:
    """Refuse to take away a section's id if a table that mnemo does not check holds it.

    Rust Mnemosyne's narrative and confirmation records name sections, and would be left dangling.
    """
    for table, records in store.items():
        if table in (SECTIONS, ENTRIES, INVENTORY):
            continue
        if named := keys.intersection(text for _, text in texts_in(records)):
            raise RefusedError(
                f"the store's `{table}` names §{min(named)}, and mnemo does not edit that table",
                hint="change those records first",
            )


def texts_in(value: object, path: str = "") -> Iterator[tuple[str, str]]:
    """Yield each string in a JSON value with its path below `path`, such as `examples[0].code`."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from texts_in(item, f"{path}[{index}]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from texts_in(item, f"{path}.{key}")


def rename_section(draft: Draft, target: CitedSection, new: str) -> Rewriter:
    """Give a doc's heading or a store's record the id `new`, and repair the references to it.

    Return the `Rewriter` that made the repairs, which has their count and those it could not make.
    """
    workspace = draft.workspace
    # A record with the id of a doc's heading only adds fields to that heading. Rename the heading
    # then, and `_update_store` moves the record along.
    target = _heading_with_id_of_record(workspace, target) or target
    if target.path == store_files(workspace.scope).store:
        moves = _new_ids_of_records(draft, target, bare_id(new))
    else:
        moves = rename_heading(draft, target, bare_id(new))
    if has_store(workspace.scope):
        moves |= _update_store(draft, moves)
    return follow_sections(draft, moves)


def _heading_with_id_of_record(workspace: Workspace, target: CitedSection) -> CitedSection | None:
    """Return the doc's heading that the store's record `target` only adds fields to, or None.

    That is so if exactly one heading has the record's id. A rename must then start from the
    heading, and the record follows it.
    """
    store_path = store_files(workspace.scope).store
    sections = all_sections(workspace, target.id)
    headings = [section for section in sections if section.path != store_path]
    if target.path == store_path and len(headings) == 1 and headings[0].id == target.id:
        return headings[0]
    return None


def _new_ids_of_records(draft: Draft, target: CitedSection, new: str) -> NewIds:
    """Return the new ids of a record and those below it: `auth/token` moves with `auth`."""
    workspace = draft.workspace
    store = open_store(draft)
    formerly_called_new = [key for _, key in workspace.files_defining(FORMER_IDS, new)]
    # A former id is normally refused, but a record may take back one of its own.
    if target.id not in formerly_called_new:
        checked_id(workspace, store, new)
    moves = {Target(target.path, target.id): new}
    for key in map(nfc, store[SECTIONS]):
        if paths.is_within(key, target.id):
            moves[Target(target.path, key)] = new + key.removeprefix(target.id)
    return moves


def _update_store(draft: Draft, moves: NewIds) -> NewIds:
    """Update the store after sections were renamed: re-key their records and note `former_ids`.

    Former ids keep old citations resolving, such as those in changelog entries, which cannot be
    edited. `moves` has each renamed section's new id. Return the same mapping for the records that
    were re-keyed, so that references to those are repaired too.
    """
    workspace = draft.workspace
    store_path = store_files(workspace.scope).store
    stored_keys = {nfc(section.id): section.id for section in store_in(workspace).sections}
    cited_by_changelog = {
        bare_id(impact.id) for impact in store_in(workspace).impacts if impact.entries
    }
    renames: dict[str, str] = {}
    former_ids: dict[str, list[str]] = {}
    for section, new in moves.items():
        _, old = section
        # If another doc has the old id too, the store may mean that doc's section.
        if old == new or not _no_other_doc_has_id(workspace, section):
            continue
        former_ids[new] = _former_ids(workspace, section, new, cited_by_changelog)
        if old in stored_keys:
            renames[old] = new
    if not renames and not any(former_ids.values()):
        return {}
    store = open_store(draft)
    refuse_if_named_elsewhere(store, {stored_keys[old] for old in renames})
    _change_keys(store[SECTIONS], {stored_keys[old]: new for old, new in renames.items()})
    _add_former_ids(store, former_ids)
    # The store's Markdown page is rendered later, once references have been rewritten too.
    save_store(draft, store, regenerate=False)
    return {Target(store_path, old): new for old, new in renames.items()}


def _no_other_doc_has_id(workspace: Workspace, section: Target) -> bool:
    """Tell whether no other doc has this section's id. If one has, the store may mean that one."""
    path, section_id = section
    files_with_id = {match.path for match in all_sections(workspace, section_id)}
    return files_with_id <= {path, store_files(workspace.scope).store}


def _former_ids(
    workspace: Workspace, section: Target, new: str, cited_by_changelog: set[str]
) -> list[str]:
    """List the old ids that must still resolve once `section` is renamed to `new`.

    A section defined in the store always keeps its old id. Changelog entries cannot be edited, so
    any section keeps a spelling that they cite, in full (`auth/token`) or short (`token`), unless
    another doc has that id too and may be the one that they mean.
    """
    path, old = section
    former = []
    if path == store_files(workspace.scope).store:
        former.append(old)
    lost_spellings = {old, paths.name(old)} - {paths.name(new)}
    for spelling in sorted(lost_spellings & cited_by_changelog):
        if _no_other_doc_has_id(workspace, Target(path, spelling)):
            former.append(spelling)
    return former


def _change_keys(records: Json, new_keys: dict[str, str]) -> None:
    """Move records to new keys, all at once so that they may swap. Refuse a key that is taken."""
    moved = {new: records.pop(old) for old, new in new_keys.items()}
    if taken := moved.keys() & records.keys():
        raise RefusedError(f"the store already has §{min(taken)}")
    records.update(moved)


def _add_former_ids(store: Json, former_ids: dict[str, list[str]]) -> None:
    """Extend each record's `former_ids` by those under its key, creating the record if need be.

    Repeats are dropped, and so is the record's current id.
    """
    for key, added in former_ids.items():
        if not added:
            continue
        listed = store[SECTIONS].get(key, {}).get("former_ids") or []
        distinct = dict.fromkeys(listed + added)
        set_field(store, key, "former_ids", [name for name in distinct if name != key])
