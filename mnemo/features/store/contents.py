"""The store as a source of sections and entries."""

import re
from collections.abc import Iterable, Iterator, Sequence

from mnemo.core.index.contents import (
    CitedSection,
    Clause,
    Contents,
    WrittenSection,
)
from mnemo.core.index.extraction import Extractor
from mnemo.core.index.frozen import Located
from mnemo.core.index.keys import key
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import ACTIVE, Binding, Ledger
from mnemo.core.model.findings import Place
from mnemo.features.ledger.names import ENTRY_IDS
from mnemo.features.store.extractors import FROZEN_RECORDS, SHOWN_RECORDS
from mnemo.features.store.facts import Store
from mnemo.features.store.loading import ENTRIES, OPEN, SECTIONS
from mnemo.features.store.names import (
    FORMER_IDS,
    PAGE_ENTRIES,
    PAGE_SECTIONS,
    STORE_SECTIONS,
    has_page_headings,
    store_in,
)
from mnemo.prose.references import entry_id
from mnemo.prose.sections import section_slug


class StoreContents(Contents):
    @property
    def name(self) -> str:
        return "the store"

    @property
    def _store(self) -> Store:
        return store_in(self.workspace)

    def _place(self, *pointer: str) -> Place:
        """Return the place in the store's JSON that these keys lead to, for a finding."""
        return Place(self.path, pointer=pointer)

    def sections(self) -> Iterator[WrittenSection]:
        """Yield the store's sections in the form that rules also get a doc's sections in."""
        for record in self._store.sections:
            # A record that only keeps the former ids of a doc's heading defines no section.
            if not record.alias_only:
                yield WrittenSection(
                    id=record.id,
                    label=record.id,
                    title=record.title,
                    place=self._place(SECTIONS, record.id),
                    state=record.state,
                    successors=(record.successor,) if record.successor else (),
                    bindings=record.bindings if record.bindings or record.needs_code else None,
                    is_in_force=record.state in (ACTIVE, OPEN),
                )

    def sections_named(self, section_id: str) -> tuple[CitedSection, ...]:
        """Return the store's sections that have this id, in full or as its last segment."""
        return self.workspace.definition_in(STORE_SECTIONS, section_id, self.path) or ()

    def keys_of_section(self, section_id: str) -> list[str]:
        """Return the index keys by which citers look a section up, so they can be rechecked.

        `auth/token` is looked up both in full and as `token`.
        """
        return [key(STORE_SECTIONS.name, alias) for alias in (section_id, paths.name(section_id))]

    def has_section_id(self, section_id: str) -> bool:
        """Tell whether the id names a section of the store, or a heading of its legacy page."""
        is_defined = self.workspace.is_defined(STORE_SECTIONS, section_id)
        return is_defined or self._is_legacy_page_heading(section_id)

    def _is_legacy_page_heading(self, section_id: str) -> bool:
        """Tell whether the id names a record's heading on the page that Rust Mnemosyne rendered.

        Frozen entries still cite such ids. The last segment is the heading's slug, which starts
        with a section's id, or with an entry's as in `round-7-a-title`.
        """
        parent_id, _, slug = section_id.rpartition("/")
        if parent_id not in (PAGE_SECTIONS, PAGE_ENTRIES) or not has_page_headings(self.workspace):
            return False
        if parent_id == PAGE_SECTIONS:
            record_slugs = (section_slug(record.id) for record in self._store.sections)
            return any(f"{slug}-".startswith(f"{record_slug}-") for record_slug in record_slugs)
        prefix = self.workspace.scope.code_syntax.entry_prefix
        number = re.match(rf"{re.escape(section_slug(prefix))}-?([0-9][a-z0-9]*)", slug)
        return number is not None and self.workspace.is_defined(ENTRY_IDS, prefix + number[1])

    def citable_ids(self) -> Iterable[str]:
        return [record.id for record in self._store.sections]

    def renamed_to(self, former_id: str) -> str | None:
        """Return the current id of the section that lists `former_id` in `former_ids`, or None."""
        return self.workspace.definition_in(FORMER_IDS, former_id, self.path)

    def section_place(self, section_id: str) -> Place:
        return self._place(SECTIONS, section_id)

    def section_title(self, section_id: str) -> str:
        """Return what messages call a section. For the store that is its id, not its title."""
        return section_id

    def section_label(self, section_id: str) -> str:
        """Return how a comment would cite a section: a store's is cited by its full id."""
        return section_id

    def binding_place(self, section_id: str, binding: Binding) -> Place:
        """Return where in the JSON a section lists this file as one that implements it."""
        return self._place(SECTIONS, section_id, self._store.bindings_field, binding.file)

    def clauses(self) -> dict[str, Clause]:
        """Return each section's `intent` by its id: the text that code citing it relies on."""
        clauses = {}
        for record in self._store.sections:
            place = self._place(SECTIONS, record.id, "intent")
            clauses[record.id] = Clause(f"§{record.id}", record.intent.encode(), place)
        return clauses

    def entry_keys(self) -> Iterable[tuple[str, str]]:
        """Return each entry's id with its key in the JSON: ("Round 7", "Round 7 — a title")."""
        return zip(self._store.entry_ids, self._store.entry_keys, strict=True)

    def last_entry(self) -> str | None:
        """Return the highest id of a changelog entry, or None if the store has no entry."""
        return self._store.last_entry if self._store.entry_keys else None

    def entry_headlines(self, entry_id: str, keys: Sequence[str]) -> list[tuple[str, Place]]:
        """Return a headline and a place for each of `keys`. In the store, the key is the headline.

        `entry_id` is not needed, since `keys` are already those of the entries with that id.
        """
        return [(entry_key, self._place(ENTRIES, entry_key)) for entry_key in keys]

    def committed_ids(self) -> Iterable[str]:
        """Return the ids of the frozen entries, which in the store are all of them."""
        return self._store.entry_ids

    def shown_entries(self, keys: Iterable[str] | None = None) -> Iterable[Located]:
        """Return the entries with these keys, or all, without redacted text: safe to quote."""
        return self._read_entries(SHOWN_RECORDS, self._store.entry_keys if keys is None else keys)

    def recorded_entries(self, keys: Iterable[str]) -> Iterable[Located]:
        """Return the entries with these keys, redacted text included: to compare, not to quote."""
        return self._read_entries(FROZEN_RECORDS, keys)

    def entries_to_compare(self, other_side: Workspace, *, with_drafts: bool) -> Iterable[Located]:
        """Return the entries that the other snapshot's store lacks, or has with other content.

        Only these can break the freeze. Most changes only append, so comparing hashes saves reading
        the rest in full. `with_drafts` matters only for docs.
        """
        mine, theirs = self._store, store_in(other_side)
        their_hashes = dict(zip(theirs.entry_keys, theirs.entry_hashes, strict=True))
        differing = []
        for entry_key, entry_hash in zip(mine.entry_keys, mine.entry_hashes, strict=True):
            if their_hashes.get(entry_key) != entry_hash:
                differing.append(entry_key)
        return self.recorded_entries(differing)

    def _read_entries(self, extractor: Extractor[Ledger], keys: Iterable[str]) -> Iterator[Located]:
        """Yield the changelog entries with these keys, as `extractor` reads them.

        Each gets the id by which it is cited, such as `Round 7`, and its place in the JSON.
        """
        wanted = tuple(keys)
        if not wanted:
            return
        prefix = self.workspace.scope.code_syntax.entry_prefix
        ledger = self.workspace.facts_with(extractor, self.path, wanted) or Ledger()
        for entry in ledger.entries:
            cited_as = entry_id(entry.key, prefix)
            yield Located(self.path, entry._replace(id=cited_as, pointer=(ENTRIES, entry.key)))
