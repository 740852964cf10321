"""What is cached about the store's rendering and the page on file."""

from hashlib import sha256

from mnemo.core.model.text import normalise
from mnemo.features.store.facts import Rendering
from mnemo.features.store.loading import SECTIONS, Json, cached_store
from mnemo.features.store.page import legacy
from mnemo.features.store.page.layout import shown
from mnemo.features.store.page.parse import PageError, parse_page
from mnemo.features.store.page.render import render_page, render_shown

# A store that is about to be written is checked next, so its rendering is kept for that.
_drafted: dict[bytes, tuple[Json, str]] = {}


def _digest(utf8: bytes) -> str:
    """Hash a page, whatever number of line breaks it ends in."""
    return sha256(utf8.rstrip(b"\n")).hexdigest()


def _render(data: bytes) -> tuple[Json, str]:
    """Render the store in `data`. Return its records as the page shows them, and the page."""
    tables = shown(cached_store(data))
    return tables, render_shown(tables)


def draft_page(data: bytes) -> str:
    """Return the Markdown page for the store with these bytes.

    It is remembered, so that `read_rendering` need not render it again when the write is checked.
    """
    _drafted.clear()
    tables, page = _render(data)
    _drafted[data] = (tables, page)
    return page


def read_rendering(data: bytes, _options: None = None) -> Rendering:
    """Render a store. Return the page's digest, and any record that does not read back from it."""
    drafted = _drafted.pop(data, None)
    tables, page = drafted or _render(data)
    return Rendering(_digest(page.encode()), _first_lost_record(tables, page))


def _first_lost_record(tables: Json, page: str) -> tuple[str, ...]:
    """Check that `page` parses back to the `tables` that it was rendered from.

    Return () if it does, and otherwise the table and key of the first record that differs.
    """
    try:
        parsed = parse_page(page)
    except PageError:
        parsed = {table: {} for table in tables}
    if parsed == tables:
        return ()
    for table, records in tables.items():
        for key, record in records.items():
            if parsed[table].get(key) != record:
                return table, key
    # The page shows a record too many, so there is none to point at.
    return (SECTIONS,)


def read_page(data: bytes, _options: None = None) -> Rendering:
    """Return the digest of the page on file, to compare with that of the store's rendering."""
    return Rendering(_digest(normalise(data) or b""))


def first_difference(page: bytes, store: Json) -> int | None:
    """Return the offset of the page's first line that differs from the store's rendering.

    None means that the page is up to date.
    """
    # A page that Rust Mnemosyne rendered has another layout, so it is only judged as a whole.
    if page.startswith(legacy.HEADER.encode()):
        if legacy.agrees(page.decode(), store):
            return None
        return 0
    expected = render_page(store).encode()
    if _digest(page) == _digest(expected):
        return None
    offset = 0
    for line, expected_line in zip(page.split(b"\n"), expected.split(b"\n"), strict=False):
        if line != expected_line:
            break
        offset += len(line) + 1
    return min(offset, len(page))
