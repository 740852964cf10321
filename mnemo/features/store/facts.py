"""What is cached about the store and its page."""

from typing import NamedTuple

from mnemo.core.model.facts import Binding


class StoreSection(NamedTuple):
    id: str
    title: str
    # "active", "superseded" or "removed".
    state: str
    # The id in `superseded_by`, or "".
    successor: str
    former_ids: tuple[str, ...]
    # The source files, and symbols in them, that implement it.
    bindings: tuple[Binding, ...]
    # The record only keeps the former ids of a Markdown section, and defines none itself.
    alias_only: bool = False
    intent: str = ""


class Impact(NamedTuple):
    """A section id, and the keys of the store's records that name it."""

    id: str
    # In `impact_scope`, `impact_refs`, `parent_section` and `section_ref`.
    sections: tuple[str, ...] = ()
    entries: tuple[str, ...] = ()
    children: tuple[str, ...] = ()
    inventory: tuple[str, ...] = ()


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


class Rendering(NamedTuple):
    # A hash of the page's text.
    digest: str
    # The table and key of a record that does not read back equal.
    mismatch: tuple[str, ...] = ()
