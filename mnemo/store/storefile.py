"""Reading the store for a change, and writing it with its page."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from mnemo.edit.textfile import rewritten
from mnemo.edit.transaction import Draft
from mnemo.extract.formats.store import BINDINGS_VERSION, ENTRIES, SECTIONS, Json, load_store
from mnemo.model.errors import MnemoError, RefusedError, UnreadableError
from mnemo.model.jsontext import indented
from mnemo.model.text import normalise
from mnemo.store.page import layout, legacy
from mnemo.store.page.facts import draft_page
from mnemo.store.page_edits import refuse_to_drop_edits, remember_rendering

# A field that is added takes its place in this order, so that two branches agree on it.
_SECTION_ORDER = (
    "title",
    "intent",
    "rationale_bullets",
    "inputs_bullets",
    "outputs_bullets",
    "caveats_bullets",
    "alternatives_rejected",
    "impact_scope",
    "examples",
    "implementations",
    "decision_status",
    "superseded_by",
    "former_ids",
)


def parse_store(data: bytes, shown: str) -> Json:
    with _reading(shown):
        return load_store(data)


@contextmanager
def _reading(shown: str) -> Iterator[None]:
    try:
        yield
    except UnreadableError as error:
        raise MnemoError(
            f"cannot read {shown}: {error}", "repair it, or restore it from git"
        ) from None


def open_store(draft: Draft) -> Json:
    """A copy to change. A store that is not there yet is an empty one."""
    scope = draft.base.scope
    if not scope.inputs.configured:
        raise MnemoError("the store needs a mnemosyne.toml", "run `mnemo init` first")
    data = draft.read(scope.inputs.store)
    if data is None:
        return {SECTIONS: {}, ENTRIES: {}, "schema_version": 1}
    store = parse_store(data, scope.show(scope.inputs.store))
    if (version := store.get("schema_version", 1)) >= BINDINGS_VERSION:
        raise RefusedError(
            f"the store has schema version {version}, which mnemo checks but does not write",
            hint=f"from version {BINDINGS_VERSION} on, records follow other rules",
        )
    store.setdefault(SECTIONS, {})
    return store


def set_field(record: Json, name: str, value: object) -> None:
    """An empty field is left out, and the others keep their order."""
    if not value:
        record.pop(name, None)
    elif name in record:
        record[name] = value
    else:
        later = [key for key in record if key in _SECTION_ORDER[_SECTION_ORDER.index(name) :]]
        record[name] = value
        record.update({key: record.pop(key) for key in later})


def save_store(draft: Draft, store: Json, *, regenerate: bool = True) -> None:
    path = draft.base.scope.inputs.store
    data = rewritten(draft.read(path), dump_store(store), path)
    if regenerate:
        _update_page(draft, data)
    draft.write(path, data)


def save_page(draft: Draft, store: bytes) -> None:
    scope = draft.base.scope
    path = scope.inputs.page
    existing = draft.read(path)
    is_own_page = scope.has_store and "page" not in draft.gate.overrides
    if not is_own_page and not is_replaceable(existing):
        raise RefusedError(
            f"{scope.show(path)} holds text that was not rendered from the store",
            hint="move it away, or set `atomic.output_path`",
        )
    with _reading(scope.show(scope.inputs.store)):
        page = draft_page(store)
    draft.write(path, rewritten(existing, page, path))
    remember_rendering(draft, page)


def _update_page(draft: Draft, store: bytes) -> None:
    save_page(draft, store)
    if draft.base.scope.inputs.page in draft.writes:
        refuse_to_drop_edits(draft)


def refresh_page(draft: Draft) -> None:
    """Call it after references were rewritten, since some may be the store's."""
    write = draft.writes.get(draft.base.scope.inputs.store)
    if write and write.content:
        _update_page(draft, write.content)


def is_replaceable(page: bytes | None) -> bool:
    text = (normalise(page) or b"?") if page else b""
    return not text.strip() or text.startswith((layout.HEADER.encode(), legacy.HEADER.encode()))


def dump_store(store: Json) -> str:
    tables = {
        table: dict(sorted(store[table].items())) for table in (SECTIONS, ENTRIES) if table in store
    }
    text = indented(store | tables) + "\n"
    try:
        text.encode()
    except UnicodeEncodeError:
        return re.sub("[\ud800-\udfff]", lambda half: f"\\u{ord(half[0]):04x}", text)
    return text
