"""The configuration's override rows, each of which allows one wording of an entry's copies."""

from typing import NamedTuple

import tomlkit

from mnemo.core.edit.textfile import rewritten, text_of
from mnemo.core.edit.transaction import Draft
from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import View
from mnemo.features.store.loading import ENTRIES, Json
from mnemo.features.store.mutations.context import one_line
from mnemo.features.store.names import store_in
from mnemo.features.store.publishable import COPY, diverged_fields, half_hash
from mnemo.features.store.reading.ledger import key_in_store
from mnemo.features.store.reading.source import readable_store
from mnemo.features.store.settings import OVERRIDE_TABLE

DEFAULT_KIND = "redaction"


class Grounds(NamedTuple):
    """What a row tells a reviewer."""

    reason: str
    # The entry or the commit that it comes with.
    applied_in: str | None = None
    kind: str | None = None


def checked(workspace: Workspace, grounds: Grounds) -> Grounds:
    """Return the grounds with their defaults. Refuse a blank one, as Rust Mnemosyne would."""
    applied_in = grounds.applied_in
    if applied_in is None:
        applied_in = f"after {store_in(workspace).last_entry or 'the last entry'}"
    return Grounds(
        one_line(grounds.reason, "`reason`"),
        one_line(applied_in, "`applied_in`"),
        one_line(grounds.kind or DEFAULT_KIND, "`kind`"),
    )


def row_for(key: str, entry: Json, grounds: Grounds) -> Json:
    """Return the row that allows an entry's copies as they now are."""
    return {
        "kind": grounds.kind,
        "target_id": key,
        "fields": sorted(COPY + field for field in diverged_fields(entry)),
        "reason": grounds.reason,
        "applied_in": grounds.applied_in,
        "content_hash_before": half_hash(entry),
        "content_hash_after": half_hash(entry, COPY),
    }


def as_toml(rows: list[Json]) -> str:
    return tomlkit.dumps({OVERRIDE_TABLE: rows})


def draft_row(workspace: Workspace, cited: str, grounds: Grounds) -> View:
    """Describe the row that an entry needs. `ledger_draft` is its TOML, or else None."""
    key = key_in_store(workspace, cited)
    entry = readable_store(workspace)[ENTRIES][key]
    row = row_for(key, entry, checked(workspace, grounds))
    if not row["fields"]:
        return {"entry_id": key, "in_sync": True, "ledger_draft": None}
    return {"entry_id": key, "in_sync": False, "ledger_draft": as_toml([row])}


def add_rows(draft: Draft, rows: list[Json]) -> None:
    """Add the rows to the configuration in the draft."""
    path = draft.base.config.path
    data = draft.read(path)
    text = text_of(data, path, strict=True).decode()
    draft.write(path, rewritten(data, _with_rows(text, rows), path))


def retarget_rows(draft: Draft, old_key: str, new_key: str, moved: Json, kept: Json) -> None:
    """Make the rows of the entry `moved` name its new key. Those of `kept` go on naming the old."""
    path = draft.base.config.path
    data = draft.read(path)
    document = tomlkit.parse(text_of(data, path, strict=True).decode())
    rows = []
    for row in document.get(OVERRIDE_TABLE, ()):
        if row["target_id"] == old_key and _hashes_of(moved, row) > _hashes_of(kept, row):
            rows.append(row)
    for row in rows:
        row["target_id"] = new_key
    if rows:
        draft.write(path, rewritten(data, tomlkit.dumps(document), path))


def _hashes_of(entry: Json, row: Json) -> int:
    """Count those of a row's two hashes that are this entry's."""
    recorded = {row.get("content_hash_before"), row.get("content_hash_after")}
    return len(recorded & {half_hash(entry), half_hash(entry, COPY)})


def _with_rows(text: str, rows: list[Json]) -> str:
    document = tomlkit.parse(text)
    existing_rows = document.get(OVERRIDE_TABLE)
    if isinstance(existing_rows, tomlkit.items.Array):
        # The user wrote the rows as `[{...}]`, which TOML lets no `[[table]]` extend.
        for row in rows:
            inline_row = tomlkit.inline_table()
            inline_row.update(row)
            existing_rows.append(inline_row)
        return tomlkit.dumps(document)
    # They go at the very end, after a blank line, where no table or comment of the user's is split.
    while text and not text.endswith("\n\n"):
        text += "\n"
    return text + as_toml(rows)
