"""What is cached about the store and its page."""

from typing import NamedTuple

from mnemo.core.model.facts import Binding


class StoreSection(NamedTuple):
    id: str
    title: str
    # "active", "open", "superseded" or "removed".
    state: str
    # The id in `superseded_by`, or "".
    successor: str
    former_ids: tuple[str, ...]
    # The source files, and symbols in them, that must cite it.
    bindings: tuple[Binding, ...]
    # The record only keeps the former ids of a Markdown section, and defines none itself.
    alias_only: bool = False
    intent: str = ""
    # Some file has to implement it, and some file is listed as doing so.
    needs_code: bool = True
    has_code: bool = False


class Impact(NamedTuple):
    """A section id, and the keys of the store's records that name it."""

    id: str
    # In `impact_scope`, `impact_refs`, `parent_section` and `section_ref`.
    sections: tuple[str, ...] = ()
    entries: tuple[str, ...] = ()
    children: tuple[str, ...] = ()
    inventory: tuple[str, ...] = ()


class Divergence(NamedTuple):
    """An entry whose publishable half does not say what its frozen half does."""

    key: str
    # The first field whose copy differs.
    field: str
    # The hash of the publishable half, as an override row records it.
    content_hash: str


class Store(NamedTuple):
    sections: tuple[StoreSection, ...] = ()
    # Parallel tuples: each entry's key, the id that it is cited by, and a hash of its record.
    entry_keys: tuple[str, ...] = ()
    entry_ids: tuple[str, ...] = ()
    entry_hashes: tuple[str, ...] = ()
    # The highest entry id, such as `Round 12`.
    last_entry: str = ""
    impacts: tuple[Impact, ...] = ()
    # The key under which this version of the schema lists a section's bindings.
    bindings_field: str = "implementations"
    version: int = 1
    # Each id of the inventory, with its status.
    inventory: tuple[tuple[str, str], ...] = ()
    divergences: tuple[Divergence, ...] = ()


class Rendering(NamedTuple):
    # A hash of the page's text.
    digest: str
    # The table and key of a record that does not read back equal.
    mismatch: tuple[str, ...] = ()
