"""One interface to the sections and the ledger entries of a file.

A doc has them as headings and list items. A *shared source*, such as the store, has them as
records. Other code asks `contents_of(workspace, path)`, and need not know which it has.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from mnemo.core.index.frozen import Located, frozen_in
from mnemo.core.index.workspace import LocalKind, Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import ACTIVE, Binding, Doc, Section
from mnemo.core.model.findings import Place
from mnemo.core.model.ordering import natural_order
from mnemo.core.model.refs import BINDING
from mnemo.core.model.text import line_start, nfc

# A few namesakes are enough to tell that an id is ambiguous.
_MAX_NAMESAKES = 4


class CitedSection(NamedTuple):
    """A section as its citers see it. It has no position, so moving it disturbs none of them."""

    path: str
    id: str
    state: str = ACTIVE
    successors: tuple[str, ...] = ()
    # The files bound to it, or None if it declares no bindings.
    files: tuple[str, ...] | None = None


class WrittenSection(NamedTuple):
    """A section as its own file has it."""

    id: str
    # What messages call it: its number if it has one, or else its id.
    label: str
    title: str
    place: Place
    state: str
    successors: tuple[str, ...]
    # None if it declares none, which is not the same as an empty list.
    bindings: tuple[Binding, ...] | None
    # It bears no status that retires it, so its bindings count.
    is_in_force: bool


class Clause(NamedTuple):
    """What a section or a requirement says."""

    label: str
    text: bytes
    place: Place


class Contents:
    """The sections and entries of a doc. A shared source overrides each method."""

    def __init__(self, workspace: Workspace, path: str) -> None:
        self.workspace = workspace
        self.path = path

    @property
    def name(self) -> str:
        """What messages call the file."""
        return self.workspace.show(self.path)

    # Sections.

    def sections(self) -> Iterator[WrittenSection]:
        for section in self.workspace.doc(self.path).sections:
            status = section.status
            yield WrittenSection(
                id=section.id,
                label=section.number or section.id,
                title=section.title,
                place=Place(self.path, section.start, section.end),
                state=status.state if status else ACTIVE,
                successors=status.successors if status else (),
                bindings=section.bindings,
                is_in_force=status is None,
            )

    def sections_named(self, section_id: str) -> tuple[CitedSection, ...]:
        """Give the sections that have this id, in full or as its last segment."""
        return self.workspace.name_in_doc(SECTIONS, self.path, section_id) or ()

    def keys_of_section(self, section_id: str) -> list[str]:
        """Give the keys that `sections_named` looks up for any name of a section."""
        return [SECTIONS.key(self.path, alias) for alias in (section_id, paths.name(section_id))]

    def answers_to(self, section_id: str) -> bool:
        """Tell whether a record may name this id and mean something in the file."""
        return bool(self.sections_named(section_id))

    def citable_ids(self) -> Iterable[str]:
        return self.workspace.names_in_doc(SECTIONS, self.path)

    def renamed_to(self, former_id: str) -> str | None:
        """Give today's id of a section that had this one, if the file keeps track of that."""
        return None

    def names_section(self, section_id: str) -> bool:
        """Tell whether a record of the file names this section, wherever that is defined."""
        return False

    def section_place(self, section_id: str) -> Place | None:
        section = self._section(section_id)
        return Place(self.path, section.start, section.end) if section else None

    def section_title(self, section_id: str) -> str:
        """Give the words by which messages tell a section from another that took its id."""
        section = self._section(section_id)
        return section.title if section else section_id

    def section_label(self, section_id: str) -> str:
        """Give how a comment would cite a section: `2.1` for `loom/2/2.1`."""
        last_segment = paths.name(section_id)
        return last_segment if last_segment[:1].isdigit() else section_id

    def binding_place(self, section_id: str, binding: Binding) -> Place:
        """Give where a section lists a file as its implementation."""
        wanted = (BINDING, section_id, binding.file, binding.symbol)
        for ref in self.workspace.doc(self.path).refs:
            if (ref.kind, ref.listed_in, ref.text, ref.qualifier) == wanted:
                return Place(self.path, ref.start, ref.end)
        return Place(self.path)

    def clauses(self) -> dict[str, Clause]:
        """Give, by id, what each section that is in force says."""
        if not self.workspace.scope.has_citable_sections(self.path):
            return {}
        sections = self.workspace.doc(self.path).sections
        text = self.workspace.text(self.path)
        ends = [line_start(text, section.start) for section in sections[1:]] + [len(text)]
        clauses = {}
        for section, end in zip(sections, ends, strict=False):
            if section.status is None:
                label = f"§{section.number or section.id}"
                place = Place(self.path, section.start, section.end)
                clauses[section.id] = Clause(label, text[section.end : end].strip(), place)
        return clauses

    def _section(self, section_id: str) -> Section | None:
        for section in self.workspace.doc(self.path).sections:
            if section.id == section_id:
                return section
        return None

    # Entries.

    def entry_keys(self) -> Iterable[tuple[str, str]]:
        """Give each entry's id, such as `Round 12`, with the key that the file keeps it under."""
        return [(entry.text, entry.text) for entry in self.workspace.doc(self.path).entries]

    def last_entry(self) -> str | None:
        """Give the highest id of an entry, or None if there is no entry."""
        ids = [entry.text for entry in self.workspace.doc(self.path).entries]
        return max(ids, key=natural_order, default=None)

    def entry_headlines(self, entry_id: str, keys: Sequence[str]) -> list[tuple[str, Place]]:
        """Give the opening words and the place of each entry with this id and one of these keys."""
        text = self.workspace.text(self.path)
        headlines = []
        for name, start, end in self.workspace.doc(self.path).entries:
            if name == entry_id:
                headlines.append((text[start:end].decode(), Place(self.path, start, end)))
        return headlines

    def committed_ids(self) -> Iterable[str]:
        """Give the id of everything in the file that is frozen."""
        return [located.entry.id for located in self.shown_entries()]

    def shown_entries(self, keys: Iterable[str] | None = None) -> Iterable[Located]:
        """Give frozen entries as they may be quoted: at least those with `keys`, or else all."""
        return frozen_in(self.workspace, self.path, committed=True)

    def recorded_entries(self, keys: Iterable[str]) -> Iterable[Located]:
        """Give at least the entries with these keys, in full. They are only for comparing."""
        return frozen_in(self.workspace, self.path, committed=False)

    def entries_to_compare(self, other_side: Workspace, *, committed: bool) -> Iterable[Located]:
        """Give the frozen entries, less any that are known to be the same on the other side."""
        return frozen_in(self.workspace, self.path, committed=committed)


def contents_of(workspace: Workspace, path: str) -> Contents:
    return workspace.scope.record_stores.get(path, Contents)(workspace, path)


def record_store_contents(workspace: Workspace) -> list[Contents]:
    return [contents_of(workspace, path) for path in workspace.scope.record_stores]


def by_alias(sections: Iterable[CitedSection]) -> dict[str, tuple[CitedSection, ...]]:
    """Index sections by their full ids and by their last segments. A full id wins."""
    by_id: dict[str, tuple[CitedSection, ...]] = {}
    by_last_segment: dict[str, tuple[CitedSection, ...]] = {}
    for section in sections:
        for index, alias in ((by_id, section.id), (by_last_segment, paths.name(section.id))):
            index[alias] = (*index.get(alias, ())[: _MAX_NAMESAKES - 1], section)
    return by_last_segment | by_id


def bound_path(workspace: Workspace, written: str) -> str:
    """Give the path of the file that a binding names."""
    return _joined(workspace.inputs.root, written)


def bound_files(workspace: Workspace, bindings: Iterable[Binding]) -> tuple[str, ...]:
    return tuple(bound_path(workspace, binding.file) for binding in bindings)


@cache
def _joined(root: str, written: str) -> str:
    return paths.join(root, nfc(written).replace("\\", "/")) or written


def _doc_sections(workspace: Workspace, path: str, doc: Doc) -> dict[str, tuple[CitedSection, ...]]:
    # Where a heading and a bold number share an id, the heading is meant.
    headings_first = sorted(doc.sections, key=lambda section: section.level == 0)
    return by_alias(_as_cited(workspace, path, section) for section in headings_first)


def _as_cited(workspace: Workspace, path: str, section: Section) -> CitedSection:
    files = None if section.bindings is None else bound_files(workspace, section.bindings)
    status = section.status
    if status is None:
        return CitedSection(path, section.id, files=files)
    return CitedSection(path, section.id, status.state, status.successors, files)


SECTIONS = LocalKind("section", _doc_sections)
