"""The half of a store's entry that may be shown.

From version 4, each frozen field of an entry has an editable `publishable_` copy, from which
words can be redacted.
"""

import hashlib
import json
from typing import Any

SUMMARY = "decision_summary"
ENTRY_LISTS = ("changes_bullets", "verification_bullets", "impact_refs", "carry_forward_bullets")
ENTRY_FIELDS = (SUMMARY, *ENTRY_LISTS)
COPY = "publishable_"
COPIES_VERSION = 4
_COPIED = frozenset(COPY + field for field in ENTRY_FIELDS)


def published(entry: dict[str, Any]) -> dict[str, Any]:
    """Return a changelog entry as it may be shown: its redactable `publishable_` fields, if any.

    They are returned under the original fields' names. An empty field is left out of the file, so
    in an entry that has any such copy, a field with no copy has been redacted whole.
    """
    if _COPIED.isdisjoint(entry):
        return entry
    return {field: entry[COPY + field] for field in ENTRY_FIELDS if entry.get(COPY + field)}


def with_copies(entry: dict[str, Any]) -> dict[str, Any]:
    """Return a new entry with a `publishable_` copy of each field, which can be redacted later."""
    return entry | {COPY + field: value for field, value in entry.items()}


def set_copy(entry: dict[str, Any], field: str, value: str | list[str]) -> None:
    """Set the publishable copy of one field. The other fields go on showing what they did."""
    copies = {name: published(entry).get(name) for name in ENTRY_FIELDS}
    copies[field] = value
    # The copies are written anew, so that they stand in the order of the fields.
    for name, copy in copies.items():
        entry.pop(COPY + name, None)
        if copy:
            entry[COPY + name] = copy
    # An entry with no copy at all would show its frozen text again.
    if _COPIED.isdisjoint(entry):
        entry[COPY + SUMMARY] = ""


def diverged_fields(entry: dict[str, Any]) -> list[str]:
    """List the fields of an entry that are shown otherwise than they are frozen."""
    shown = published(entry)
    if shown is entry:
        return []
    return [name for name in ENTRY_FIELDS if (entry.get(name) or None) != shown.get(name)]


def half_hash(entry: dict[str, Any], prefix: str = "") -> str:
    """Hash an entry's frozen half or, with the prefix `COPY`, its publishable half.

    It must equal Rust Mnemosyne's hash, since both programs read the same override rows.
    """
    half = {prefix + SUMMARY: entry.get(prefix + SUMMARY)}
    for name in ENTRY_LISTS:
        half[prefix + name] = entry.get(prefix + name) or []
    text = json.dumps(half, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
