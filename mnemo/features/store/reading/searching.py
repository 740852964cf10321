"""Finding a text or a regular expression in the fields of sections, entries and the inventory."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import View
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.text import nfc
from mnemo.features.store.loading import INVENTORY, SECTIONS, Json
from mnemo.features.store.publishable import ENTRY_FIELDS
from mnemo.features.store.reading.ledger import SUB_BULLETS, all_entries
from mnemo.features.store.reading.source import readable_store
from mnemo.features.store.records import texts_in

SearchScope = Literal["all", "sections", "changelog", "changelog-entries", "inventory"]


class _Table(NamedTuple):
    # A hit's `target_kind`.
    kind: str
    # What a hit in a record's key gives as its field.
    id_field: str
    fields: tuple[str, ...]


_SECTIONS = _Table(
    "section",
    "section_id",
    (
        "title",
        "intent",
        "rationale_bullets",
        "inputs_bullets",
        "outputs_bullets",
        "caveats_bullets",
        "impact_scope",
        "alternatives_rejected",
        "examples",
        "implementations",
        "bindings",
    ),
)
_ENTRIES = _Table("changelog_entry", "entry_id", (*ENTRY_FIELDS, SUB_BULLETS))
_INVENTORY = _Table("inventory", "inventory_id", ("source", "reason"))
_TABLES_BY_SCOPE = {
    "all": (_SECTIONS, _ENTRIES, _INVENTORY),
    "sections": (_SECTIONS,),
    "changelog": (_ENTRIES,),
    "changelog-entries": (_ENTRIES,),
    "inventory": (_INVENTORY,),
}
# These say what a binding or an example is, and are no text of it.
_LABELS = (".kind", ".language")


def compiled(pattern: str, *, regex: bool, case_insensitive: bool) -> re.Pattern[str]:
    """Compile a user's pattern, which is plain text unless `regex` is set."""
    if not pattern.strip():
        raise MnemoError("`pattern` is empty")
    source = nfc(pattern) if regex else re.escape(nfc(pattern))
    try:
        return re.compile(source, re.IGNORECASE if case_insensitive else 0)
    except (re.error, OverflowError, RecursionError) as error:
        raise MnemoError(f"`pattern` is no regular expression: {error}") from None


def search(
    workspace: Workspace,
    pattern: re.Pattern[str],
    scope: SearchScope = "all",
    fields: Sequence[str] = (),
) -> list[View]:
    """Describe each text in which the pattern occurs. Of an entry, only what may be shown counts.

    `fields` narrows the search to those fields. Entries come in order, so the newest hit is last.
    """
    tables = _TABLES_BY_SCOPE[scope]
    _require_known(fields, tables)
    hits = []
    for table in tables:
        for key, record in _records(workspace, table):
            for field_path, text in _texts(table, key, record, fields):
                if pattern.search(nfc(text)):
                    hit = {"target_kind": table.kind, "target_id": key, "field_path": field_path}
                    hits.append(hit | {"line_context": text})
    return hits


def _require_known(fields: Sequence[str], tables: Sequence[_Table]) -> None:
    """Raise for a field that none of the tables has, since it would quietly find nothing."""
    known = [field for table in tables for field in (table.id_field, *table.fields)]
    for field in fields:
        if field not in known:
            hint = f"this scope has {', '.join(known)}"
            raise MnemoError(f"`fields` names `{field}`, which is not searched", hint)


def _records(workspace: Workspace, table: _Table) -> Iterable[tuple[str, Json]]:
    if table is _ENTRIES:
        return [(entry.key, entry.fields) for entry in all_entries(workspace)]
    name = SECTIONS if table is _SECTIONS else INVENTORY
    return sorted(readable_store(workspace).get(name, {}).items())


def _texts(table: _Table, key: str, record: Json, only: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield a record's searched texts, each with a path such as `examples[0].code`."""
    for field in (table.id_field, *table.fields):
        if only and field not in only:
            continue
        value = key if field == table.id_field else record.get(field)
        for field_path, text in texts_in(value, field):
            if not field_path.endswith(_LABELS):
                yield field_path, text
