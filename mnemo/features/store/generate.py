"""Rendering the page on request, and telling whether it is current."""

import os

from mnemo.core.edit.textfile import text_of
from mnemo.core.edit.transaction import Draft, transaction
from mnemo.core.engine.gate import Gate
from mnemo.core.model.errors import MnemoError, RefusedError
from mnemo.core.model.text import Lines
from mnemo.features.store.loading import Json
from mnemo.features.store.page.facts import first_difference
from mnemo.features.store.page.render import render_page
from mnemo.features.store.scope import has_store, store_files
from mnemo.features.store.storefile import is_replaceable, parse_store, save_page


def _store_bytes(draft: Draft) -> bytes:
    """Return the content of the store's file, or raise an error that says why there is none."""
    scope = draft.base.scope
    shown = scope.show(store_files(scope).store)
    if not has_store(scope):
        raise MnemoError(f"there is no store at {shown}", "`mnemo add-section` starts one")
    try:
        return draft.base.snapshot.read(store_files(scope).store)
    except OSError as error:
        raise MnemoError(f"cannot read {shown}: {error.strerror}") from None


def _parsed_store(draft: Draft) -> Json:
    scope = draft.base.scope
    return parse_store(_store_bytes(draft), scope.show(store_files(scope).store))


def _read_if_exists(location: str) -> bytes | None:
    try:
        with open(location, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise MnemoError(f"cannot read {location}: {error.strerror}") from None


def generate_docs(gate: Gate) -> str:
    """Render the store as its Markdown page, write that, and return its path for a message."""
    with transaction(gate) as draft:
        save_page(draft, _store_bytes(draft))
        draft.verify()
        draft.apply()
        return draft.base.scope.show(store_files(draft.base.scope).page)


def rendering_for(gate: Gate, output: str) -> str:
    """Return the store's Markdown page, for the caller to write to the file `output`.

    Refuse if that would overwrite a file that is neither blank nor a rendered page.
    """
    if not is_replaceable(_read_if_exists(output)):
        raise RefusedError(f"{output} holds text that was not rendered from the store")
    return render_page(_parsed_store(Draft(gate)))


def staleness(gate: Gate, output: str | None = None) -> str | None:
    """Say why the page on disk, or its copy at `output`, is out of date. None means it is not."""
    draft = Draft(gate)
    scope = draft.base.scope
    shown = output or scope.show(store_files(scope).page)
    page = _read_if_exists(output or os.path.join(gate.top, store_files(scope).page))
    if page is None:
        if has_store(scope):
            return f"{shown} is missing"
        # With neither a store nor a page, there is nothing to be stale.
        return None
    text = text_of(page, shown)
    offset = first_difference(text, _parsed_store(draft))
    if offset is None:
        return None
    line, _ = Lines(text).position(offset)
    return f"{shown}:{line} differs from the store"
