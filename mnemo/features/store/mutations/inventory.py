"""Mutations of the inventory: ids from outside, such as test cases', that comments may cite."""

from typing import Annotated, Literal

from mnemo.core.model.errors import RefusedError
from mnemo.core.model.similarity import closest
from mnemo.core.model.text import nfc
from mnemo.features.citations.inventory import DEPRECATED
from mnemo.features.store.loading import INVENTORY, SECTION_REF, Json
from mnemo.features.store.mutations.context import Edit, one_line
from mnemo.features.store.mutations.registry import SWITCH, Flag, Reason, Subject, mutation
from mnemo.features.store.storefile import set_in_order

INVENTORY_ENTRY = "inventory_entry"
_ORDER = ("status", SECTION_REF, "source", "reason")

InventoryId = Annotated[str, Flag("--id", "Such as `ARP_07`.")]
Status = Annotated[
    Literal["active", "deprecated", "reserved"],
    Flag("--status", "Code may not cite a deprecated one."),
]
SectionRef = Annotated[str | None, Flag("--section", "The section that it belongs to.")]
StoredReason = Annotated[str | None, Flag("--reason", "Why it has this status.")]


def _record(edit: Edit, inventory_id: str) -> Json:
    """Return an id's record in the inventory, to edit. Refuse an id that is not there."""
    records: dict[str, Json] = edit.store.get(INVENTORY, {})
    if inventory_id in records:
        return records[inventory_id]
    hint = "`add-inventory-entry` adds one"
    if guess := closest(inventory_id, list(records)):
        hint = f"did you mean `{guess}`? {hint}"
    raise RefusedError(f"the inventory has no `{inventory_id}`", hint=hint)


@mutation(tool=True)
def add_inventory_entry(
    edit: Edit,
    inventory_id: InventoryId,
    status: Status,
    section_ref: SectionRef = None,
    source: Annotated[str | None, Flag("--source", "Where the id comes from.")] = None,
    reason: StoredReason = None,
) -> Subject:
    """Add an id to the inventory, so that comments may cite it."""
    key = nfc(one_line(inventory_id, "the inventory id"))
    records = edit.store.get(INVENTORY, {})
    if key in records:
        raise RefusedError(
            f"the inventory already has `{key}`", hint="`set-inventory-status` changes its status"
        )
    values = (status, section_ref and edit.key(section_ref), source, reason)
    record = {}
    for field, value in zip(_ORDER, values, strict=True):
        if value and value.strip():
            record[field] = value
    set_in_order(edit.store, INVENTORY, records | {key: record}, (INVENTORY, "schema_version"))
    return Subject(INVENTORY_ENTRY, key)


@mutation(tool=True)
def set_inventory_status(
    edit: Edit, inventory_id: InventoryId, status: Status, reason: StoredReason = None
) -> Subject:
    """Change the status of an id in the inventory. If deprecated, list the code that cites it."""
    record = _record(edit, inventory_id)
    set_in_order(record, "status", status, _ORDER)
    if reason is not None:
        set_in_order(record, "reason", reason.strip(), _ORDER)
    return Subject(INVENTORY_ENTRY, inventory_id, retired=status == DEPRECATED)


@mutation(tool=True)
def set_inventory_section_ref(
    edit: Edit,
    inventory_id: InventoryId,
    section_ref: SectionRef = None,
    clear: Annotated[bool, Flag("--clear", "It belongs to none.", SWITCH)] = False,
) -> Subject:
    """Say which section an id in the inventory belongs to."""
    if bool(section_ref) == clear:
        raise RefusedError("give either `section_ref` (--section) or `clear` (--clear)")
    key = edit.key(section_ref) if section_ref else ""
    set_in_order(_record(edit, inventory_id), SECTION_REF, key, _ORDER)
    return Subject(INVENTORY_ENTRY, inventory_id)


@mutation(tool=True)
def remove_inventory_entry(edit: Edit, inventory_id: InventoryId, reason: Reason) -> Subject:
    """Delete an id from the inventory. To keep it as history, mark it deprecated instead."""
    one_line(reason, "the reason")
    _record(edit, inventory_id)
    del edit.store[INVENTORY][inventory_id]
    return Subject(INVENTORY_ENTRY, inventory_id, retired=True)
