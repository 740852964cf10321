"""What is cached about the store's rendering and the page on file."""

from hashlib import sha256

from mnemo.extract.facts import Rendering
from mnemo.extract.formats.store import Json, shared_store
from mnemo.model.text import normalise
from mnemo.store.page import legacy
from mnemo.store.page.layout import shown
from mnemo.store.page.parse import PageError, parse_page
from mnemo.store.page.render import render_page, render_shown

# A store that is about to be written is checked next, so its rendering is kept for that.
_drafted: dict[bytes, tuple[Json, str]] = {}


def _digest(utf8: bytes) -> str:
    return sha256(utf8.rstrip(b"\n")).hexdigest()


def _render(data: bytes) -> tuple[Json, str]:
    tables = shown(shared_store(data))
    return tables, render_shown(tables)


def draft_page(data: bytes) -> str:
    """The page for the store with these bytes."""
    _drafted.clear()
    _drafted[data] = rendered = _render(data)
    return rendered[1]


def read_rendering(data: bytes, _options: None = None) -> Rendering:
    drafted = _drafted.pop(data, None)
    tables, page = drafted or _render(data)
    try:
        back = parse_page(page)
    except PageError:
        back = {table: {} for table in tables}
    lost = (
        (t, key) for t in tables for key, record in tables[t].items() if back[t].get(key) != record
    )
    return Rendering(_digest(page.encode()), () if back == tables else next(lost, ("sections",)))


def read_page(data: bytes, _options: None = None) -> Rendering:
    return Rendering(_digest(normalise(data) or b""))


def first_difference(page: bytes, store: Json) -> int | None:
    """Where the normalised page stops being the store's rendering, or None if it is current."""
    if page.startswith(legacy.HEADER.encode()):
        return None if legacy.agrees(page.decode(), store) else 0
    expected = render_page(store).encode()
    if _digest(page) == _digest(expected):
        return None
    offset = 0
    for found, wanted in zip(page.split(b"\n"), expected.split(b"\n"), strict=False):
        if found != wanted:
            break
        offset += len(found) + 1
    return min(offset, len(page))
