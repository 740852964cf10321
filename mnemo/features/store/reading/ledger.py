"""The entries of the store and of the docs' changelogs, as Rust Mnemosyne's queries give them."""

from collections.abc import Iterator
from typing import NamedTuple

from mnemo.core.index.contents import contents_of
from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import View
from mnemo.core.model.errors import RefusedError
from mnemo.core.model.ordering import natural_order
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.features.ledger.names import ENTRY_IDS
from mnemo.features.store.loading import ENTRIES, Json
from mnemo.features.store.publishable import ENTRY_FIELDS, SUMMARY, published
from mnemo.features.store.reading.source import UnknownIdError, readable_store
from mnemo.features.store.scope import store_files
from mnemo.prose.references import entry_id, sub_entry_suffix

# The field under which an entry of a doc has its bullets.
SUB_BULLETS = "sub_bullets"
# What Rust Mnemosyne's JSON puts before the name of each of the store's fields.
FIELD_PREFIX = "atomic_"


class LedgerEntry(NamedTuple):
    # What it is cited as, and its full name: `Round 7` and `Round 7 — a title`.
    id: str
    key: str
    path: str
    # What may be shown of it, by field.
    fields: Json


def all_entries(workspace: Workspace) -> list[LedgerEntry]:
    """Return the entries of every ledger, the oldest first."""
    entries = [*_in_store(workspace), *_in_docs(workspace)]
    return sorted(entries, key=lambda entry: (natural_order(entry.id), natural_order(entry.key)))


def _in_store(workspace: Workspace) -> Iterator[LedgerEntry]:
    prefix = workspace.scope.code_syntax.entry_prefix
    path = store_files(workspace.scope).store
    for key, record in readable_store(workspace).get(ENTRIES, {}).items():
        yield LedgerEntry(entry_id(key, prefix), key, path, published(record))


def _in_docs(workspace: Workspace) -> Iterator[LedgerEntry]:
    ledgers = workspace.files_with(Role.LEDGER)
    docs = [path for path in ledgers if path not in workspace.scope.record_stores]
    workspace.preload(docs)
    for path in docs:
        for _, entry in contents_of(workspace, path).shown_entries():
            # A release and a frozen list are frozen too, but are no entries of a changelog.
            if workspace.definition_in(ENTRY_IDS, entry.id, path) is not None:
                headline, *bullets = entry.items
                fields = {SUMMARY: headline, SUB_BULLETS: bullets}
                yield LedgerEntry(entry.id, entry.id, path, fields)


def list_changelog(workspace: Workspace, limit: int | None) -> View:
    """Describe the newest `limit` entries, or all, the oldest first. `total` counts them all."""
    entries = all_entries(workspace)
    first = 0 if limit is None else max(0, len(entries) - limit)
    views = [_view(workspace, entry) for entry in entries[first:]]
    return {"total": len(entries), "entries": views}


def changelog_entry(workspace: Workspace, cited: str) -> View:
    """Describe the entry that a citation or a key names. Raise `UnknownIdError` for none."""
    entries = _named(workspace, list(_in_store(workspace)), cited)
    entries = entries or _named(workspace, list(_in_docs(workspace)), cited)
    if not entries:
        hint = "do not cite it; `mnemo query --term TEXT` searches the entries"
        raise UnknownIdError(f"no ledger has an entry `{cited}`", hint)
    # The entries of a doc have no keys to tell them apart by.
    if len({entry.key for entry in entries}) > 1:
        raise UnknownIdError(*_ambiguity(cited, entries))
    return _view(workspace, entries[0])


def key_in_store(workspace: Workspace, cited: str) -> str:
    """Return the key of the store's entry that a citation or a key names, or refuse the write."""
    entries = _named(workspace, list(_in_store(workspace)), cited)
    if not entries:
        raise RefusedError(f"the store has no entry `{cited}`")
    if len(entries) > 1:
        message, hint = _ambiguity(cited, entries)
        raise RefusedError(message, hint=hint)
    return entries[0].key


def _named(workspace: Workspace, entries: list[LedgerEntry], cited: str) -> list[LedgerEntry]:
    """Return the entry whose key is `cited`, or else those that a comment would cite so."""
    cited = nfc(cited.strip())
    if exact := [entry for entry in entries if nfc(entry.key) == cited]:
        return exact
    prefix = workspace.scope.code_syntax.entry_prefix
    name, suffix = entry_id(cited, prefix), sub_entry_suffix(cited, prefix)
    with_id = [entry for entry in entries if entry.id == name]
    with_suffix = [entry for entry in with_id if sub_entry_suffix(entry.key, prefix) == suffix]
    if with_suffix or suffix:
        return with_suffix
    # `Round 7` also cites `Round 7-b`.
    return with_id


def _ambiguity(cited: str, entries: list[LedgerEntry]) -> tuple[str, str]:
    """Return the message and the hint for a citation that several entries answer to."""
    keys = ", ".join(f"`{entry.key}`" for entry in entries)
    return f"`{cited}` names {len(entries)} entries", f"give one of {keys}"


def _view(workspace: Workspace, entry: LedgerEntry) -> View:
    view = {
        "entry_id": entry.key,
        "parent_doc": workspace.show(entry.path),
        SUB_BULLETS: entry.fields.get(SUB_BULLETS, []),
    }
    for field in ENTRY_FIELDS:
        if value := entry.fields.get(field):
            view[FIELD_PREFIX + field] = value
    return view
