"""The typed store: loading it strictly, and its facts."""

import json
import marshal
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from mnemo.extract.facts import (
    ACTIVE,
    REMOVED,
    SUPERSEDED,
    Binding,
    Entry,
    Impact,
    Ledger,
    Refs,
    Store,
    StoreSection,
    Syntax,
)
from mnemo.extract.formats.locator import Locator
from mnemo.extract.formats.publishable import COPY, ENTRY_LISTS, SUMMARY, published
from mnemo.extract.passage import text_passage
from mnemo.extract.scanners.references import entry_id, natural_order, scan
from mnemo.model.errors import UnreadableError
from mnemo.model.refs import BINDING, IMPACT, NEAR, SECTION, Ref
from mnemo.model.text import ByteOffsets, nfc, normalise
from mnemo.model.wording import shorten

SECTIONS, ENTRIES, INVENTORY = "sections", "changelog_entries", "inventory_entries"
PARENT, SECTION_REF = "parent_section", "section_ref"
# From this schema version on, `implementations` is called `bindings`.
BINDINGS_VERSION = 5
STATES = (ACTIVE, SUPERSEDED, REMOVED)
_ENTRY_TEXTS = (SUMMARY, COPY + SUMMARY)
_ENTRY_LISTS = (*ENTRY_LISTS, *(COPY + field for field in ENTRY_LISTS))
SECTION_LISTS = (
    "rationale_bullets",
    "inputs_bullets",
    "outputs_bullets",
    "caveats_bullets",
    "impact_scope",
    "former_ids",
)
_PROSE = ("intent", "alternatives_rejected")
_SECTION_TEXTS = ("title", "intent", "decision_status", "superseded_by", PARENT)
# The lists of objects, each with its required key and its other keys.
_SECTION_OBJECTS = {
    "alternatives_rejected": ("alternative", "reason"),
    "examples": ("code", "language"),
    "implementations": ("file", "symbol"),
    "bindings": ("file", "symbol"),
}
# Past this, what each Python version can read, hash and write differs.
_MAX_DEPTH = 100

Json = dict[str, Any]


class _ShapeError(Exception):
    def __init__(self, pointer: tuple[str, ...], expected: str) -> None:
        super().__init__(f"`{' > '.join(map(shorten, pointer))}` must be {expected}")
        self.pointer = pointer


def load_store(data: bytes) -> Json:
    """The store as plain JSON. A corrupt one is never taken for an empty one."""
    utf8 = normalise(data)
    if utf8 is None:
        raise UnreadableError("it is a binary file or a Git LFS pointer, not JSON")
    text = utf8.decode()
    try:
        store = json.loads(text, object_pairs_hook=_without_repeats)
        if not isinstance(store, dict):
            raise UnreadableError("the top level must be a JSON object")
        _check_shape(store)
    except json.JSONDecodeError as error:
        conflict = re.search(r"(?m)^<{7} ", text)
        cause = "it has merge conflict markers" if conflict else f"invalid JSON: {error.msg}"
        raise UnreadableError(cause, ByteOffsets(text)(error.pos)) from None
    except RecursionError:
        raise UnreadableError("the JSON is nested too deeply") from None
    except ValueError:
        raise UnreadableError("the JSON holds a number with too many digits") from None
    except _ShapeError as error:
        raise UnreadableError(str(error), Locator(utf8).span(error.pointer)[0]) from None
    return store


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    record = dict(pairs)
    if len(record) != len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise UnreadableError(f"the key `{key}` is repeated")
            seen.add(key)
    return record


def _check_shape(store: Json) -> None:
    if not store.keys() & {SECTIONS, ENTRIES, "schema_version"}:
        raise UnreadableError(f"it has no `{SECTIONS}`, `{ENTRIES}` or `schema_version`")
    if type(store.get("schema_version", 1)) is not int:
        raise _ShapeError(("schema_version",), "a whole number")
    for name, value in store.items():
        if name not in (SECTIONS, ENTRIES):
            _check_depth((name,), value)
    for key, record in _records(store, ENTRIES):
        _check_fields((ENTRIES, key), record, _ENTRY_TEXTS, _ENTRY_LISTS)
    for key, record in _records(store, INVENTORY):
        _check_fields((INVENTORY, key), record, (SECTION_REF,), ())
    for key, record in _records(store, SECTIONS):
        if key.count("/") >= _MAX_DEPTH:
            raise _ShapeError((SECTIONS, key), f"an id of at most {_MAX_DEPTH} segments")
        _check_fields((SECTIONS, key), record, _SECTION_TEXTS, SECTION_LISTS)
        if (record.get("decision_status") or ACTIVE).lower() not in STATES:
            raise _ShapeError((SECTIONS, key, "decision_status"), "one of " + ", ".join(STATES))
        for field, keys in _SECTION_OBJECTS.items():
            items = record.get(field) or []
            if not isinstance(items, list) or not all(_is_object(item, keys) for item in items):
                raise _ShapeError((SECTIONS, key, field), f"a list of objects with `{keys[0]}`")


def _records(store: Json, table: str) -> Iterator[tuple[str, Json]]:
    records = store.get(table, {})
    if not isinstance(records, dict):
        raise _ShapeError((table,), "an object")
    for key, record in records.items():
        if not isinstance(record, dict):
            raise _ShapeError((table, key), "an object")
        yield key, record


def _check_fields(
    pointer: tuple[str, ...], record: Json, texts: Sequence[str], lists: Sequence[str]
) -> None:
    for field, value in record.items():
        if value is None:
            continue
        if field in lists:
            if type(value) is not list or not {str}.issuperset(map(type, value)):
                raise _ShapeError((*pointer, field), "a list of strings")
        elif type(value) is not str:
            if field in texts:
                raise _ShapeError((*pointer, field), "a string")
            _check_depth((*pointer, field), value)


def _check_depth(pointer: tuple[str, ...], value: object) -> None:
    level = [value]
    for _ in range(_MAX_DEPTH + 1):
        lists = [item for each in level if type(each) is list for item in each]
        level = lists + [item for each in level if type(each) is dict for item in each.values()]
        if not level:
            return
    raise _ShapeError(pointer, f"nested at most {_MAX_DEPTH} deep")


def _is_object(item: object, keys: tuple[str, str]) -> bool:
    required, optional = keys
    return (
        isinstance(item, dict)
        and isinstance(item.get(required), str)
        and isinstance(item.get(optional), str | None)
    )


def bindings_field(store: Json) -> str:
    return "bindings" if store.get("schema_version", 1) >= BINDINGS_VERSION else "implementations"


def in_natural_order(keys: Iterable[str]) -> list[str]:
    ordered = sorted(keys)
    # Keys that differ only in a final number, as most ledgers' do, need no costly sort key.
    stem = re.escape(ordered[0].rstrip("0123456789")) if ordered else ""
    is_counted = re.compile(rf"{stem}[1-9][0-9]*").fullmatch
    return sorted(ordered, key=len if all(map(is_counted, ordered)) else natural_order)


def bare_id(written: str) -> str:
    return nfc(written.strip().removeprefix("§"))


@lru_cache(maxsize=2)
def shared_store(data: bytes) -> Json:
    """For readers that change nothing in it."""
    return load_store(data)


def read_store(data: bytes, syntax: Syntax) -> Store:
    store, prefix = shared_store(data), syntax.entry_prefix
    entries = store.get(ENTRIES, {})
    ids = tuple(entry_id(key, prefix) for key in entries)
    numbered = in_natural_order(name for name in ids if name.startswith(prefix))
    field = bindings_field(store)
    return Store(
        tuple(_section(key, record, field) for key, record in store.get(SECTIONS, {}).items()),
        tuple(entries),
        ids,
        tuple(
            blake2b(marshal.dumps(record, 2), digest_size=12).hexdigest()
            for record in entries.values()
        ),
        numbered[-1] if numbered else "",
        _impacts(store),
        field,
    )


def _impacts(store: Json) -> tuple[Impact, ...]:
    holders: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for key, record in store.get(SECTIONS, {}).items():
        for target in record.get("impact_scope") or ():
            holders[target]["sections"].append(key)
        if parent := record.get(PARENT):
            holders[parent]["children"].append(key)
    for key, record in store.get(ENTRIES, {}).items():
        for target in published(record).get("impact_refs") or ():
            holders[target]["entries"].append(key)
    for key, record in store.get(INVENTORY, {}).items():
        if target := record.get(SECTION_REF):
            holders[target]["inventory"].append(key)
    return tuple(
        Impact(target, **{name: tuple(keys) for name, keys in held.items()})
        for target, held in holders.items()
    )


def _section(key: str, record: Json, field: str) -> StoreSection:
    bindings = record.get(field) or ()
    return StoreSection(
        key,
        record.get("title") or "",
        (record.get("decision_status") or ACTIVE).lower(),
        bare_id(record.get("superseded_by") or ""),
        tuple(map(bare_id, record.get("former_ids") or ())),
        tuple(Binding(item["file"], item.get("symbol") or "") for item in bindings),
        alias_only=record.keys() == {"former_ids"} and (key[:1].isdigit() or "/" in key),
        intent=record.get("intent") or "",
    )


def read_records(data: bytes, keys: Sequence[str]) -> Ledger:
    """Some of the store's entries, as they may be shown."""
    records = shared_store(data).get(ENTRIES, {})
    return Ledger(tuple(_entry(key, published(records[key])) for key in keys))


def read_frozen_records(data: bytes, keys: Sequence[str]) -> Ledger:
    """The same entries as they were recorded, which is only for comparing."""
    records = shared_store(data).get(ENTRIES, {})
    return Ledger(tuple(_entry(key, records[key]) for key in keys))


def _entry(key: str, record: Json) -> Entry:
    """An item names its field, so moving it to another is a change."""
    items = [f"{field}: {text}" for field in ENTRY_LISTS for text in record.get(field) or ()]
    if summary := record.get(SUMMARY):
        items.insert(0, f"{SUMMARY}: {summary}")
    return Entry("record", key, 0, 0, tuple(items), (), key)


def read_store_refs(data: bytes, syntax: Syntax) -> Refs:
    """Those of the sections and the inventory. Entries are frozen, so theirs never change."""
    field, utf8 = bindings_field(shared_store(data)), normalise(data) or b""
    found: list[Ref] = []
    locator = Locator(utf8)
    for (key, name, *inner), start, end in locator.strings(SECTIONS, 4):
        written = json.loads(utf8[start - 1 : end + 1])
        if name == field and inner[-1] == "file":
            symbol = inner[0].get("symbol") or ""
            found.append(Ref(BINDING, written, start, end, symbol, context=key))
        elif name in ("impact_scope", "superseded_by", PARENT) and written:
            found.append(Ref(IMPACT, bare_id(written), start, end, context=key))
        elif "§" in written and (name in _PROSE or name.endswith("_bullets")):
            found += (
                Ref(IMPACT, ref.text, start + ref.start, start + ref.end, tie=NEAR, context=key)
                for ref in scan(text_passage(_unescaped(utf8[start:end])), syntax, comment=True)
                if ref.kind == SECTION
            )
    rows = locator.strings(INVENTORY, 2) if shared_store(data).get(INVENTORY) else ()
    for (_, name), start, end in rows:
        if name == SECTION_REF and start < end:
            found.append(Ref(IMPACT, bare_id(json.loads(utf8[start - 1 : end + 1])), start, end))
    return Refs(tuple(found))


def _unescaped(written: bytes) -> str:
    """A JSON string as prose, with every offset kept."""
    return re.sub(r"\\[nt]", "  ", written.decode().replace("\\u00a7", "    §"))
