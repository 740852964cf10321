"""The typed store: loading it strictly, and its facts."""

import json
import marshal
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from mnemo.core.index.cache import digest
from mnemo.core.model.errors import UnreadableError
from mnemo.core.model.facts import ACTIVE, REMOVED, SUPERSEDED, Binding, Entry, Ledger, Refs, Syntax
from mnemo.core.model.locator import Locator, string_at
from mnemo.core.model.ordering import natural_order
from mnemo.core.model.refs import BINDING, IMPACT, NEAR, SECTION, Ref
from mnemo.core.model.text import ByteOffsets, normalise
from mnemo.core.model.wording import shorten
from mnemo.features.sections.names import bare_id
from mnemo.features.store.facts import Divergence, Impact, Store, StoreSection
from mnemo.features.store.publishable import (
    COPY,
    ENTRY_LISTS,
    SUMMARY,
    diverged_fields,
    half_hash,
    published,
)
from mnemo.formats.passage import text_passage
from mnemo.prose.references import entry_id, scan

SECTIONS, ENTRIES, INVENTORY = "sections", "changelog_entries", "inventory_entries"
PARENT, SECTION_REF = "parent_section", "section_ref"
# From this schema version on, `implementations` is called `bindings`, and each has a kind.
BINDINGS_VERSION = 5
IMPLEMENTS, VERIFIES = "implements", "verifies"
# An open section poses a question. It may be cited, and needs no code.
OPEN = "open"
STATES = (ACTIVE, OPEN, SUPERSEDED, REMOVED)
# The default `coverage_expectation`. A section with another needs no code.
NORMATIVE = "normative"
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
# The fields of a section that hold ids of other sections, and those that hold prose, beside lists
# of bullets.
_ID_FIELDS = ("impact_scope", "superseded_by", "resolved_by", PARENT)
_PROSE_FIELDS = ("intent", "alternatives_rejected")
_SECTION_TEXTS = ("title", "intent", "decision_status", "superseded_by", "resolved_by", PARENT)
_INVENTORY_TEXTS = ("status", SECTION_REF, "source", "reason")
# The lists of objects, each with its required key and its other keys.
_SECTION_OBJECTS = {
    "alternatives_rejected": ("alternative", "reason"),
    "examples": ("code", "language"),
    "implementations": ("file", "symbol"),
    "bindings": ("file", "symbol"),
}
# Past this, what each Python version can read, hash and write differs.
_MAX_DEPTH = 100
# How far below its table a string may be: as in `id > bindings > item > file` and `id > field`.
_SECTION_DEPTH, _INVENTORY_DEPTH = 4, 2
# Later versions mark the objects that are shared, so equal records could give different bytes.
_MARSHAL_VERSION = 2

Json = dict[str, Any]


class _ShapeError(Exception):
    """The value at the key path `pointer` is not what the store's schema expects."""

    def __init__(self, pointer: tuple[str, ...], expected: str) -> None:
        super().__init__(f"`{' > '.join(map(shorten, pointer))}` must be {expected}")
        self.pointer = pointer


def load_store(data: bytes) -> Json:
    """Return the store as plain JSON, or raise `UnreadableError` with the cause and the place.

    A corrupt store is never taken for an empty one.
    """
    utf8 = normalise(data, strict=True)
    if utf8 is None:
        raise UnreadableError("it is a binary file or a Git LFS pointer, not JSON")
    text = utf8.decode()
    try:
        store = json.loads(text, object_pairs_hook=_object_with_unique_keys)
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


def _object_with_unique_keys(pairs: list[tuple[str, Any]]) -> Json:
    """Build a JSON object. A repeated key is refused, since it would silently lose a record."""
    record = dict(pairs)
    if len(record) != len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise UnreadableError(f"the key `{key}` is repeated")
            seen.add(key)
    return record


def _check_shape(store: Json) -> None:
    """Raise an error at the first part of a store that does not have its schema's type."""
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
        _check_fields((INVENTORY, key), record, _INVENTORY_TEXTS, ())
    for key, record in _records(store, SECTIONS):
        _check_section(key, record)


def _check_section(key: str, record: Json) -> None:
    """Raise `_ShapeError` if a section's id, status or any of its fields is malformed."""
    if key.count("/") >= _MAX_DEPTH:
        raise _ShapeError((SECTIONS, key), f"an id of at most {_MAX_DEPTH} segments")
    _check_fields((SECTIONS, key), record, _SECTION_TEXTS, SECTION_LISTS)
    if status_of(record) not in STATES:
        raise _ShapeError((SECTIONS, key, "decision_status"), "one of " + ", ".join(STATES))
    for field, (required, optional) in _SECTION_OBJECTS.items():
        items = record.get(field)
        if items and not _is_list_of_objects(items, required, optional):
            raise _ShapeError((SECTIONS, key, field), f"a list of objects with `{required}`")


def status_of(record: Json, field: str = "decision_status") -> str:
    """Return a record's status in lower case. One that has none is active."""
    status: str = record.get(field) or ACTIVE
    return status.lower()


def _records(store: Json, table: str) -> Iterator[tuple[str, Json]]:
    """Yield each key and record of one of the store's tables, checking that they are objects."""
    records = store.get(table, {})
    if not isinstance(records, dict):
        raise _ShapeError((table,), "an object")
    for key, record in records.items():
        if not isinstance(record, dict):
            raise _ShapeError((table, key), "an object")
        yield key, record


def _check_fields(
    pointer: tuple[str, ...], record: Json, string_fields: Sequence[str], list_fields: Sequence[str]
) -> None:
    """Raise `_ShapeError` unless a record's fields are strings or lists of strings, as named.

    Any field may be null, and other fields may hold anything that is not nested too deeply.
    `pointer` is the keys that lead to the record, for the error.
    """
    for field, value in record.items():
        if value is None:
            continue
        if field in list_fields:
            if type(value) is not list or not {str}.issuperset(map(type, value)):
                raise _ShapeError((*pointer, field), "a list of strings")
        elif type(value) is not str:
            if field in string_fields:
                raise _ShapeError((*pointer, field), "a string")
            _check_depth((*pointer, field), value)


def _check_depth(pointer: tuple[str, ...], value: object) -> None:
    """Raise `_ShapeError` if a JSON value is nested too deeply. It goes level by level."""
    level = [value]
    for _ in range(_MAX_DEPTH + 1):
        next_level: list[object] = []
        for member in level:
            if type(member) is list:
                next_level += member
            elif type(member) is dict:
                next_level += member.values()
        if not next_level:
            return
        level = next_level
    raise _ShapeError(pointer, f"nested at most {_MAX_DEPTH} deep")


def _is_list_of_objects(items: object, required: str, optional: str) -> bool:
    """Tell whether `items` is a list of objects that each have a string at the key `required`.

    The key `optional` may be missing or null, but must otherwise hold a string too.
    """
    if not isinstance(items, list):
        return False
    for item in items:
        if not isinstance(item, dict) or not isinstance(item.get(required), str):
            return False
        if not isinstance(item.get(optional), str | None):
            return False
    return True


def version_of(store: Json) -> int:
    version: int = store.get("schema_version", 1)
    return version


def bindings_field(store: Json) -> str:
    """Return the key under which this store's sections list the files that implement them."""
    if version_of(store) >= BINDINGS_VERSION:
        return "bindings"
    return "implementations"


def in_natural_order(keys: Iterable[str]) -> list[str]:
    """Return the keys sorted with their numbers by value: `Round 9` before `Round 10`."""
    ordered = sorted(keys)
    if not ordered:
        return ordered
    # Keys that differ only in a final number, as most ledgers' do, need no costly sort key.
    stem = re.escape(ordered[0].rstrip("0123456789"))
    stem_and_number = re.compile(rf"{stem}[1-9][0-9]*")
    if all(map(stem_and_number.fullmatch, ordered)):
        # A shorter number is smaller, and the stable sort keeps those of one length in order.
        return sorted(ordered, key=len)
    return sorted(ordered, key=natural_order)


@lru_cache(maxsize=2)
def cached_store(data: bytes) -> Json:
    """Return the store as plain JSON, loaded once for all callers. None of them may change it."""
    return load_store(data)


def read_store(data: bytes, syntax: Syntax) -> Store:
    """Parse the store's file into the summary that is cached for the rules.

    It has the sections, each changelog entry's id and hash, and which records name which section.
    """
    store = cached_store(data)
    field = bindings_field(store)
    sections = [_section(key, record, field) for key, record in store.get(SECTIONS, {}).items()]
    entries = store.get(ENTRIES, {})
    prefix = syntax.entry_prefix
    entry_ids = tuple(entry_id(key, prefix) for key in entries)
    numbered_ids = in_natural_order(name for name in entry_ids if name.startswith(prefix))
    last_entry = numbered_ids[-1] if numbered_ids else ""
    inventory = store.get(INVENTORY, {})
    return Store(
        sections=tuple(sections),
        entry_keys=tuple(entries),
        entry_ids=entry_ids,
        entry_hashes=tuple(map(_record_hash, entries.values())),
        last_entry=last_entry,
        impacts=_impacts(store),
        bindings_field=field,
        version=version_of(store),
        inventory=tuple((key, status_of(record, "status")) for key, record in inventory.items()),
        divergences=tuple(_divergences(entries)),
    )


def _divergences(entries: Json) -> Iterator[Divergence]:
    for key, record in entries.items():
        if fields := diverged_fields(record):
            yield Divergence(key, fields[0], half_hash(record, COPY))


def _record_hash(record: Json) -> str:
    """Hash an entry's record, so that two snapshots can be compared without reading it again."""
    return digest(marshal.dumps(record, _MARSHAL_VERSION))


def _impacts(store: Json) -> tuple[Impact, ...]:
    """Build the reverse index from each section id to the keys of the records that refer to it.

    It is used to report references to missing sections, and to list what cites a section.
    """
    # By the id that is named, then by the field of `Impact` that the keys belong in.
    referrers: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for key, record in store.get(SECTIONS, {}).items():
        for target in record.get("impact_scope") or ():
            referrers[target]["sections"].append(key)
        if parent := record.get(PARENT):
            referrers[parent]["children"].append(key)
    for key, record in store.get(ENTRIES, {}).items():
        for target in published(record).get("impact_refs") or ():
            referrers[target]["entries"].append(key)
    for key, record in store.get(INVENTORY, {}).items():
        if target := record.get(SECTION_REF):
            referrers[target]["inventory"].append(key)
    impacts = []
    for target, keys_by_field in referrers.items():
        fields = {field: tuple(keys) for field, keys in keys_by_field.items()}
        impacts.append(Impact(target, **fields))
    return tuple(impacts)


def _section(key: str, record: Json, bindings_key: str) -> StoreSection:
    """Convert a section's JSON record to the `StoreSection` that is cached for the rules."""
    listed = record.get(bindings_key) or ()
    # A test that verifies a section is listed for reports, and does not cite it.
    bindings = [item for item in listed if item.get("kind") != VERIFIES]
    state = status_of(record)
    is_normative = (record.get("coverage_expectation") or NORMATIVE) == NORMATIVE
    # An id such as `2.1` or `guide/setup` may be that of a doc's heading. Renaming a heading can
    # leave a record that has only `former_ids`, and such a record is not a section itself.
    has_markdown_id = key[:1].isdigit() or "/" in key
    return StoreSection(
        id=key,
        title=record.get("title") or "",
        state=state,
        successor=bare_id(record.get("superseded_by") or ""),
        former_ids=tuple(map(bare_id, record.get("former_ids") or ())),
        bindings=tuple(Binding(item["file"], item.get("symbol") or "") for item in bindings),
        alias_only=has_markdown_id and record.keys() == {"former_ids"},
        intent=record.get("intent") or "",
        needs_code=state == ACTIVE and is_normative,
        has_code=any((item.get("kind") or IMPLEMENTS) == IMPLEMENTS for item in listed),
    )


def read_records(data: bytes, keys: Sequence[str]) -> Ledger:
    """Return the changelog entries with these keys, without redacted text: safe to quote."""
    records = cached_store(data).get(ENTRIES, {})
    return Ledger(tuple(_entry(key, published(records[key])) for key in keys))


def read_frozen_records(data: bytes, keys: Sequence[str]) -> Ledger:
    """Return the changelog entries with these keys, redacted text included: never to quote.

    They are compared between snapshots, to find edits of frozen entries.
    """
    records = cached_store(data).get(ENTRIES, {})
    return Ledger(tuple(_entry(key, records[key]) for key in keys))


def _entry(key: str, record: Json) -> Entry:
    """Convert a changelog record to the `Entry` that the check for edited entries compares.

    Each item reads `field: text`, so moving a bullet to another field counts as an edit. A record
    is located by its key, so the offsets are 0.
    """
    items = []
    if summary := record.get(SUMMARY):
        items.append(f"{SUMMARY}: {summary}")
    for field in ENTRY_LISTS:
        for text in record.get(field) or ():
            items.append(f"{field}: {text}")
    return Entry(kind="record", id=key, start=0, end=0, items=tuple(items), key=key)


def read_store_refs(data: bytes, syntax: Syntax) -> Refs:
    """Return the references in the store's sections and inventory.

    Entries are left out: they are frozen, so their references never change.
    """
    store = cached_store(data)
    utf8 = normalise(data) or b""
    locator = Locator(utf8)
    refs = list(_section_refs(utf8, locator, bindings_field(store), syntax))
    if store.get(INVENTORY):
        refs += _inventory_refs(utf8, locator)
    return Refs(tuple(refs))


def _section_refs(
    utf8: bytes, locator: Locator, bindings_key: str, syntax: Syntax
) -> Iterator[Ref]:
    """Yield the references in the store's sections, each with its byte span in the JSON.

    A BINDING is a source file that implements the section. An IMPACT is another section's id,
    either in a field such as `impact_scope` or cited with `§` in prose.
    """
    for (key, field, *inner_steps), start, end in locator.strings(SECTIONS, _SECTION_DEPTH):
        text = string_at(utf8, start, end)
        if field == bindings_key and inner_steps[-1] == "file":
            # For an item of a list, the locator gives the parsed item in place of its index.
            binding = inner_steps[0]
            yield Ref(BINDING, text, start, end, binding.get("symbol") or "", listed_in=key)
        elif field in _ID_FIELDS and text:
            yield Ref(IMPACT, bare_id(text), start, end, listed_in=key)
        elif "§" in text and (field in _PROSE_FIELDS or field.endswith("_bullets")):
            passage = text_passage(_as_prose(utf8[start:end]))
            # As in a comment, an id of a single word, such as `§auth`, counts as a citation.
            for ref in scan(passage, syntax, comment=True):
                if ref.kind == SECTION:
                    span = start + ref.start, start + ref.end
                    yield Ref(IMPACT, ref.text, *span, naming=NEAR, listed_in=key)


def _inventory_refs(utf8: bytes, locator: Locator) -> Iterator[Ref]:
    """Yield a reference for each `section_ref` in `inventory_entries` that is not empty."""
    for (_, field), start, end in locator.strings(INVENTORY, _INVENTORY_DEPTH):
        if field == SECTION_REF and start < end:
            yield Ref(IMPACT, bare_id(string_at(utf8, start, end)), start, end)


def _as_prose(written: bytes) -> str:
    """Make the raw inside of a JSON string scannable for `§` citations, at the same byte offsets.

    An escaped `§` becomes a real one, and an escaped line break or tab becomes spaces. Each is
    padded to the length of its escape.
    """
    return re.sub(r"\\[nt]", "  ", written.decode().replace("\\u00a7", "    §"))
