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
from mnemo.features.store.loading import ENTRIES, SECTIONS
from mnemo.features.store.names import (
    FORMER_IDS,
    IMPACTS,
    PAGE_ENTRIES,
    PAGE_SECTIONS,
    STORE_SECTIONS,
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
        return Place(self.path, pointer=pointer)

    def sections(self) -> Iterator[WrittenSection]:
        for record in self._store.sections:
            if not record.alias_only:
                yield WrittenSection(
                    id=record.id,
                    label=record.id,
                    title=record.title,
                    place=self._place(SECTIONS, record.id),
                    state=record.state,
                    successors=(record.successor,) if record.successor else (),
                    bindings=record.bindings,
                    is_in_force=record.state == ACTIVE,
                )

    def sections_named(self, section_id: str) -> tuple[CitedSection, ...]:
        return self.workspace.definition_in(STORE_SECTIONS, section_id, self.path) or ()

    def keys_of_section(self, section_id: str) -> list[str]:
        return [key(STORE_SECTIONS.name, alias) for alias in (section_id, paths.name(section_id))]

    def answers_to(self, section_id: str) -> bool:
        is_defined = self.workspace.is_defined(STORE_SECTIONS, section_id)
        return is_defined or self._heads_a_record(section_id)

    def _heads_a_record(self, section_id: str) -> bool:
        """Tell whether the id is that of a record's heading on Rust Mnemosyne's rendered page."""
        above, _, slug = section_id.rpartition("/")
        if above == PAGE_SECTIONS:
            record_slugs = (section_slug(record.id) for record in self._store.sections)
            return any(f"{slug}-".startswith(f"{record_slug}-") for record_slug in record_slugs)
        if above == PAGE_ENTRIES:
            prefix = self.workspace.scope.code_syntax.entry_prefix
            number = re.match(rf"{re.escape(section_slug(prefix))}-?([0-9][a-z0-9]*)", slug)
            return number is not None and self.workspace.is_defined(ENTRY_IDS, prefix + number[1])
        return False

    def citable_ids(self) -> Iterable[str]:
        return [record.id for record in self._store.sections]

    def renamed_to(self, former_id: str) -> str | None:
        return self.workspace.definition_in(FORMER_IDS, former_id, self.path)

    def names_section(self, section_id: str) -> bool:
        return self.workspace.is_defined(IMPACTS, section_id)

    def section_place(self, section_id: str) -> Place:
        return self._place(SECTIONS, section_id)

    def section_title(self, section_id: str) -> str:
        return section_id

    def section_label(self, section_id: str) -> str:
        return section_id

    def binding_place(self, section_id: str, binding: Binding) -> Place:
        return self._place(SECTIONS, section_id, self._store.bindings_field, binding.file)

    def clauses(self) -> dict[str, Clause]:
        clauses = {}
        for record in self._store.sections:
            place = self._place(SECTIONS, record.id, "intent")
            clauses[record.id] = Clause(f"§{record.id}", record.intent.encode(), place)
        return clauses

    def entry_keys(self) -> Iterable[tuple[str, str]]:
        return zip(self._store.entry_ids, self._store.entry_keys, strict=True)

    def last_entry(self) -> str | None:
        return self._store.last_entry if self._store.entry_keys else None

    def entry_headlines(self, entry_id: str, keys: Sequence[str]) -> list[tuple[str, Place]]:
        return [(entry_key, self._place(ENTRIES, entry_key)) for entry_key in keys]

    def committed_ids(self) -> Iterable[str]:
        return self._store.entry_ids

    def shown_entries(self, keys: Iterable[str] | None = None) -> Iterable[Located]:
        return self._read(SHOWN_RECORDS, self._store.entry_keys if keys is None else keys)

    def recorded_entries(self, keys: Iterable[str]) -> Iterable[Located]:
        return self._read(FROZEN_RECORDS, keys)

    def entries_to_compare(self, other_side: Workspace, *, committed: bool) -> Iterable[Located]:
        """Most changes only append, so the records that are the same are never read in full."""
        mine, theirs = self._store, store_in(other_side)
        their_hashes = dict(zip(theirs.entry_keys, theirs.entry_hashes, strict=True))
        differing = []
        for entry_key, entry_hash in zip(mine.entry_keys, mine.entry_hashes, strict=True):
            if their_hashes.get(entry_key) != entry_hash:
                differing.append(entry_key)
        return self.recorded_entries(differing)

    def _read(self, extractor: Extractor[Ledger], keys: Iterable[str]) -> Iterator[Located]:
        wanted = tuple(keys)
        if not wanted:
            return
        prefix = self.workspace.scope.code_syntax.entry_prefix
        ledger = self.workspace.facts_with(extractor, self.path, wanted) or Ledger()
        for entry in ledger.entries:
            cited_as = entry_id(entry.key, prefix)
            yield Located(self.path, entry._replace(id=cited_as, pointer=(ENTRIES, entry.key)))
