"""Reading the store for a change, and writing it with its page."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from mnemo.core.edit.textfile import rewritten
from mnemo.core.edit.transaction import Draft
from mnemo.core.model.errors import MnemoError, RefusedError, UnreadableError
from mnemo.core.model.jsontext import indented
from mnemo.core.model.text import normalise
from mnemo.features.store.loading import (
    BINDINGS_VERSION,
    ENTRIES,
    INVENTORY,
    SECTIONS,
    Json,
    load_store,
    version_of,
)
from mnemo.features.store.names import is_page_listed, store_in
from mnemo.features.store.page import layout, legacy
from mnemo.features.store.page.facts import draft_page
from mnemo.features.store.page_edits import refuse_to_drop_edits, remember_rendering
from mnemo.features.store.scope import has_store, store_files
from mnemo.features.store.settings import StoreFiles

# Rust Mnemosyne's later versions may hold records to rules that mnemo does not know.
_LAST_WRITTEN_VERSION = 23

# A field that is added takes its place in these orders, which are Rust Mnemosyne's.
_HEAD = ("title", "parent_doc", "parent_section")
_BODY = (
    "intent",
    "rationale_bullets",
    "inputs_bullets",
    "outputs_bullets",
    "caveats_bullets",
    "alternatives_rejected",
    "impact_scope",
)
_EARLY_SECTION_ORDER = (
    *_HEAD,
    *_BODY,
    "examples",
    "implementations",
    "decision_status",
    "superseded_by",
    "normative_excerpt",
    "former_ids",
)
_LATER_SECTION_ORDER = (
    *_HEAD,
    "decision_status",
    *_BODY,
    "superseded_by",
    "resolved_by",
    "examples",
    "bindings",
    "coverage_expectation",
    "verification_expectation",
    "normative_excerpt",
    "epub_locator",
    "former_ids",
)


def parse_store(data: bytes, shown_path: str) -> Json:
    """Parse the store's bytes, or raise an error for the user that names `shown_path`."""
    with _reporting_unreadable(shown_path):
        return load_store(data)


@contextmanager
def _reporting_unreadable(shown: str) -> Iterator[None]:
    """Turn an `UnreadableError` in the block into an error for the user, which names the file."""
    try:
        yield
    except UnreadableError as error:
        raise MnemoError(
            f"cannot read {shown}: {error}", "repair it, or restore it from git"
        ) from None


def open_store(draft: Draft) -> Json:
    """Return a copy of the store to change. One that is not there yet is an empty one."""
    scope = draft.base.scope
    if not scope.inputs.configured:
        raise MnemoError("the store needs a mnemosyne.toml", "run `mnemo init` first")
    data = draft.read(store_files(scope).store)
    if data is None:
        return {SECTIONS: {}, ENTRIES: {}, "schema_version": 1}
    store = parse_store(data, scope.show(store_files(scope).store))
    version = version_of(store)
    if version > _LAST_WRITTEN_VERSION:
        raise RefusedError(
            f"the store has schema version {version}, which mnemo checks but does not write",
            hint=f"it knows the form of versions up to {_LAST_WRITTEN_VERSION}",
        )
    store.setdefault(SECTIONS, {})
    return store


def set_field(store: Json, key: str, name: str, value: object) -> None:
    """Set a field of the section `key`, or remove it if `value` is empty."""
    is_later = version_of(store) >= BINDINGS_VERSION
    order = _LATER_SECTION_ORDER if is_later else _EARLY_SECTION_ORDER
    set_in_order(store[SECTIONS].setdefault(key, {}), name, value, order)


def set_in_order(record: Json, name: str, value: object, order: Sequence[str]) -> None:
    """Set a field of a record, or remove it if `value` is empty.

    A new field is inserted at its place in `order`, so that two branches agree on it.
    """
    if not value:
        record.pop(name, None)
    elif name in record:
        record[name] = value
    else:
        later_fields = order[order.index(name) :]
        to_move = [key for key in record if key in later_fields]
        record[name] = value
        for key in to_move:
            # Inserting a key again puts it last.
            record[key] = record.pop(key)


def save_store(draft: Draft, store: Json, *, regenerate: bool = True) -> None:
    """Add the store to the draft's writes, and with `regenerate` its page too."""
    path = store_files(draft.base.scope).store
    data = rewritten(draft.read(path), dump_store(store), path)
    if regenerate:
        _update_page(draft, data)
    draft.write(path, data)


def save_page(draft: Draft, store: bytes) -> None:
    """Add the rendering of `store` to the draft's writes. Refuse to replace an unrelated file."""
    scope = draft.base.scope
    path = store_files(scope).page
    existing = draft.read(path)
    # The configured page of an existing store is mnemo's to overwrite, whatever it holds. Not so
    # a file that `--output` names, or one that was there before the store.
    is_own_page = has_store(scope) and "page" not in draft.gate.overrides.get(StoreFiles, {})
    if not is_own_page and not is_replaceable(existing):
        raise RefusedError(
            f"{scope.show(path)} holds text that was not rendered from the store",
            hint="move it away, or set `atomic.output_path`",
        )
    with _reporting_unreadable(scope.show(store_files(scope).store)):
        page = draft_page(store)
    draft.write(path, rewritten(existing, page, path))
    remember_rendering(draft, page)


def _update_page(draft: Draft, store: bytes) -> None:
    """Add the rendering of `store` to the draft, but refuse to overwrite uncommitted edits."""
    if _goes_without_page(draft):
        return
    save_page(draft, store)
    if store_files(draft.base.scope).page in draft.writes:
        refuse_to_drop_edits(draft)


def _goes_without_page(draft: Draft) -> bool:
    """Tell whether a write starts no page: a later store has none, unless the user asks for one."""
    base = draft.base
    is_asked_for = (
        base.config.has_setting(StoreFiles.page)
        or "page" in draft.gate.overrides.get(StoreFiles, {})
        or is_page_listed(draft.workspace)
    )
    if is_asked_for or draft.read(store_files(base.scope).page) is not None:
        return False
    return store_in(draft.workspace).version >= BINDINGS_VERSION


def refresh_page(draft: Draft) -> None:
    """Render the page again if the draft changes the store, as rewriting references may."""
    write = draft.writes.get(store_files(draft.base.scope).store)
    if write and write.content:
        _update_page(draft, write.content)


def is_replaceable(page: bytes | None) -> bool:
    """Tell whether a file may be overwritten: it is missing, blank, or a rendered page."""
    try:
        text = normalise(page or b"")
    except UnreadableError:
        return False
    if text is None:
        return False
    return not text.strip() or text.startswith((layout.HEADER.encode(), legacy.HEADER.encode()))


def dump_store(store: Json) -> str:
    """Return the text of the store's file, with the records of each table sorted by key."""
    ordered = dict(store)
    for table in (SECTIONS, ENTRIES, INVENTORY):
        if table in store:
            ordered[table] = dict(sorted(store[table].items()))
    text = indented(ordered) + "\n"
    # Half a surrogate pair is valid JSON but not UTF-8, so it is written as `\ud800`.
    return text.encode(errors="backslashreplace").decode()
