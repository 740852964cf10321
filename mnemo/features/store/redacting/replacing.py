"""Replacing a term in the publishable copies of the store's entries, all or nothing."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mnemo.core.edit.transaction import Draft, transaction
from mnemo.core.engine.gate import Gate
from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import View
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.text import nfc
from mnemo.core.model.wording import first_and_others
from mnemo.features.store.loading import ENTRIES, Json, in_natural_order
from mnemo.features.store.mutations.context import is_text
from mnemo.features.store.publishable import (
    COPY,
    ENTRY_FIELDS,
    diverged_fields,
    published,
    set_copy,
)
from mnemo.features.store.reading.searching import search
from mnemo.features.store.redacting.rows import Grounds, add_rows, as_toml, checked, row_for
from mnemo.features.store.scope import has_store
from mnemo.features.store.storefile import open_store, save_store

# Rust Mnemosyne takes a field by its own name, or by that of its copy.
SCOPES = ("all", *ENTRY_FIELDS, *(COPY + field for field in ENTRY_FIELDS))
# In a replacement for a regular expression: `$1`, `${name}`, or `$$` for a dollar sign.
_GROUP = re.compile(r"\$(?:\$|(\w+)|\{(\w+)\})")


class Redaction(NamedTuple):
    pattern: re.Pattern[str]
    replacement: str
    # The replacement may name the pattern's groups.
    is_regex: bool
    # One of `SCOPES`.
    scope: str
    grounds: Grounds


def redact(gate: Gate, redaction: Redaction, *, dry_run: bool) -> View:
    """Replace a term in the entries' copies, and add an override row for each entry that changes.

    Return the new texts, the rows, and notices of where the term stays. Only a dry run also gives
    the old texts, since they are not yet hidden then.
    """
    fields = _fields_in(redaction.scope)
    replace = _replacer(redaction)
    with transaction(gate) as draft:
        workspace = draft.workspace
        if not has_store(workspace.scope):
            raise MnemoError("there is no store", "`mnemo amend` edits an entry of a doc")
        grounds = checked(workspace, redaction.grounds)
        store = open_store(draft)
        entries = store.get(ENTRIES, {})
        hits: list[View] = []
        rows = []
        for key in in_natural_order(entries):
            entry_hits = list(_replace_in_entry(key, entries[key], fields, replace))
            hits += entry_hits
            # A replacement may also bring the frozen text back, which needs no row.
            if entry_hits and diverged_fields(entries[key]):
                rows.append(row_for(key, entries[key], grounds))
        if hits:
            _plan_writes(draft, store, rows)
        notices = _remaining(draft.planned_workspace(), redaction.pattern)
        if not dry_run:
            draft.apply()
            for hit in hits:
                del hit["original"]
    return {
        "primitive": "redact_term",
        "dry_run": dry_run,
        "hits": hits,
        "ledger_drafts": [as_toml([row]) for row in rows],
        "written": [] if dry_run else sorted(map(workspace.show, draft.writes)),
        "notices": notices,
    }


def _fields_in(scope: str) -> Sequence[str]:
    if scope not in SCOPES:
        raise MnemoError(f"`scope` cannot be `{scope}`", f"give all, {', '.join(ENTRY_FIELDS)}")
    if scope == "all":
        return ENTRY_FIELDS
    return [scope.removeprefix(COPY)]


def _replacer(redaction: Redaction) -> Callable[[str], str]:
    """Return the function that redacts a text. Raise if the replacement names an unknown group."""
    pattern, replacement = redaction.pattern, redaction.replacement
    if not is_text(replacement):
        raise MnemoError("`replacement` is not UTF-8")
    if redaction.is_regex:
        _require_groups(pattern, replacement)

    def text_for(match: re.Match[str]) -> str:
        # A pattern such as `x*` also matches between any two letters.
        if not match[0]:
            return ""
        if not redaction.is_regex:
            return replacement
        return _GROUP.sub(lambda named: _group_text(match, named), replacement)

    def replace(text: str) -> str:
        replaced = pattern.sub(text_for, nfc(text))
        return text if replaced == nfc(text) else replaced

    return replace


def _require_groups(pattern: re.Pattern[str], replacement: str) -> None:
    known = {*map(str, range(pattern.groups + 1)), *pattern.groupindex}
    for named in _GROUP.finditer(replacement):
        name = named[1] or named[2]
        if name and name not in known:
            raise MnemoError(
                f"`replacement` names the group `{name}`, which the pattern lacks",
                "write `${1}` before a letter, and `$$` for a dollar sign",
            )


def _group_text(match: re.Match[str], named: re.Match[str]) -> str:
    """Return the text of the group in `match` that `named`, such as `$1`, stands for."""
    name = named[1] or named[2]
    if not name:
        return "$"
    return match[int(name) if name.isdigit() else name] or ""


def _replace_in_entry(
    key: str, entry: Json, fields: Sequence[str], replace: Callable[[str], str]
) -> Iterator[View]:
    """Redact these fields of an entry's copies, and yield a hit for each text that changes."""
    for field in fields:
        value = published(entry).get(field) or []
        is_list = isinstance(value, list)
        old_texts = value if isinstance(value, list) else [value]
        new_texts = [replace(text) for text in old_texts]
        if new_texts == old_texts:
            continue
        # A bullet that is redacted whole is dropped.
        kept = [text for text in new_texts if text.strip()]
        set_copy(entry, field, kept if is_list else "".join(kept))
        for index, (old, new) in enumerate(zip(old_texts, new_texts, strict=True)):
            if old != new:
                place = {
                    "entry_id": key,
                    "field": COPY + field,
                    "index": index if is_list else None,
                }
                yield place | {"original": old, "redacted": new}


def _plan_writes(draft: Draft, store: Json, rows: list[Json]) -> None:
    """Add the store, its page and the rows to the draft. Refuse a result that breaks a rule."""
    save_store(draft, store)
    if rows:
        add_rows(draft, rows)
    draft.verify()


def _remaining(workspace: Workspace, pattern: re.Pattern[str]) -> list[str]:
    """Give a notice if readers can still find the term, as in an entry's id or in a section."""
    places = [
        f"`{hit['field_path']}` of `{hit['target_id']}`" for hit in search(workspace, pattern)
    ]
    if not places:
        return []
    where = first_and_others(places, "place")
    return [f"the pattern still matches {where}; `mnemo query --term` lists them"]
