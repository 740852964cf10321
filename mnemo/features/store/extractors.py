"""The cached facts about the store and its page."""

from mnemo.core.index.extraction import Extractor
from mnemo.core.index.scope import Scope
from mnemo.core.model.facts import Ledger, Refs, Syntax
from mnemo.features.store import loading
from mnemo.features.store.facts import Rendering, Store


def _syntax(scope: Scope, _path: str) -> Syntax:
    """Return the option that the store is read with: how this workspace writes citations."""
    return scope.code_syntax


def _read_rendering(data: bytes, options: None) -> Rendering:
    """Call `read_rendering`, importing the renderer only now so that start-up stays fast."""
    from mnemo.features.store.page.facts import read_rendering

    return read_rendering(data, options)


def _read_page(data: bytes, options: None) -> Rendering:
    """Call `read_page`, importing its module only now so that start-up stays fast."""
    from mnemo.features.store.page.facts import read_page

    return read_page(data, options)


STORE = Extractor("store", loading.read_store, Store, _syntax)
STORE_REFS = Extractor("store refs", loading.read_store_refs, Refs, _syntax)
# These two take the keys of the entries to read as their options.
SHOWN_RECORDS = Extractor("shown records", loading.read_records, Ledger, quotes=True)
FROZEN_RECORDS = Extractor("frozen records", loading.read_frozen_records, Ledger, quotes=True)
# What the store renders to, and what the page on file says.
RENDERING = Extractor("rendering", _read_rendering, Rendering)
PAGE = Extractor("page", _read_page, Rendering)
