"""One interface to the sections and the ledger entries of a file.

A doc has them as headings and list items. A *record store*, such as the store, has them as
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

# A few sections with one id are enough to tell that it is ambiguous.
_MAX_PER_ID = 4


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
    """The sections and entries of a doc. A record store overrides each method."""

    def __init__(self, workspace: Workspace, path: str) -> None:
        self.workspace = workspace
        self.path = path

    @property
    def name(self) -> str:
        """What messages call the file."""
        return self.workspace.show(self.path)

    # Sections.

    def sections(self) -> Iterator[WrittenSection]:
        """Yield the doc's sections in the form that rules share with a record store's.

        A section with no status, such as superseded or removed, is active and in force.
        """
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
        """Give the index keys that a citation of this section looks up, to find who cites it.

        `loom/2/2.1` may be cited in full or as `2.1`, so there is a key for each.
        """
        return [SECTIONS.key(self.path, alias) for alias in (section_id, paths.name(section_id))]

    def has_section_id(self, section_id: str) -> bool:
        """Tell whether this file has the section id, so that a store record may refer to it."""
        return bool(self.sections_named(section_id))

    def citable_ids(self) -> Iterable[str]:
        """Give every id by which a `§` can cite one of the file's sections, full or short."""
        return self.workspace.names_in_doc(SECTIONS, self.path)

    def renamed_to(self, former_id: str) -> str | None:
        """Give today's id of a section that had this one, if the file keeps track of that."""
        return None

    def section_place(self, section_id: str) -> Place | None:
        section = self._section(section_id)
        return Place(self.path, section.start, section.end) if section else None

    def section_title(self, section_id: str) -> str:
        """Give a section's title for use in messages, or the id if there is no such section."""
        section = self._section(section_id)
        return section.title if section else section_id

    def section_label(self, section_id: str) -> str:
        """Give how a comment would cite a section: `2.1` for `loom/2/2.1`."""
        last_segment = paths.name(section_id)
        return last_segment if last_segment[:1].isdigit() else section_id

    def binding_place(self, section_id: str, binding: Binding) -> Place:
        """Give where a section lists a file as its implementation, or else the doc as a whole."""
        wanted = (BINDING, section_id, binding.file, binding.symbol)
        for ref in self.workspace.doc(self.path).refs:
            if (ref.kind, ref.listed_in, ref.text, ref.qualifier) == wanted:
                return Place(self.path, ref.start, ref.end)
        return Place(self.path)

    def clauses(self) -> dict[str, Clause]:
        """Map the id of each section that is not retired to its label, text and place.

        The text runs from its heading to the next one. Callers compare it across a change, to find
        a section that was reworded while its code was not.
        """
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
        """Give each entry's id, such as `Round 12`, with the key that the file keeps it under.

        A record store has keys of its own for its records. In a doc, the key is the id again.
        """
        return [(entry.text, entry.text) for entry in self.workspace.doc(self.path).entries]

    def last_entry(self) -> str | None:
        """Give the highest id of an entry, or None if there is no entry."""
        ids = [entry.text for entry in self.workspace.doc(self.path).entries]
        return max(ids, key=natural_order, default=None)

    def entry_headlines(self, entry_id: str, keys: Sequence[str]) -> list[tuple[str, Place]]:
        """Give the opening words and the place of each ledger entry with this id.

        Only a record store needs `keys`, to pick its records. A doc is searched by the id.
        """
        text = self.workspace.text(self.path)
        headlines = []
        for name, start, end in self.workspace.doc(self.path).entries:
            if name == entry_id:
                headlines.append((text[start:end].decode(), Place(self.path, start, end)))
        return headlines

    def committed_ids(self) -> Iterable[str]:
        """Give the id of each entry in the file that may no longer be edited."""
        return [located.entry.id for located in self.shown_entries()]

    def shown_entries(self, keys: Iterable[str] | None = None) -> Iterable[Located]:
        """Give the file's frozen entries in a form that may be shown to users.

        A record store applies its redactions, and reads only those with `keys`. A doc gives all.
        """
        return frozen_in(self.workspace, self.path, with_drafts=False)

    def recorded_entries(self, keys: Iterable[str]) -> Iterable[Located]:
        """Give the file's entries unredacted, frozen yet or not, to compare and not to show.

        A record store reads only those with `keys`. A doc gives all.
        """
        return frozen_in(self.workspace, self.path, with_drafts=True)

    def entries_to_compare(self, other_side: Workspace, *, with_drafts: bool) -> Iterable[Located]:
        """Give the frozen entries to compare with `other_side`, the change's other snapshot.

        A record store leaves out those that are the same there, and a doc gives all.
        `with_drafts` adds those that are not frozen yet, such as a proposed decision.
        """
        return frozen_in(self.workspace, self.path, with_drafts=with_drafts)


def contents_of(workspace: Workspace, path: str) -> Contents:
    """Return the reader of a file's sections and entries: a record store's own, or a doc's."""
    return workspace.scope.record_stores.get(path, Contents)(workspace, path)


def record_store_contents(workspace: Workspace) -> list[Contents]:
    """Return a reader for each file that holds sections and entries but is not a doc."""
    return [contents_of(workspace, path) for path in workspace.scope.record_stores]


def by_alias(sections: Iterable[CitedSection]) -> dict[str, tuple[CitedSection, ...]]:
    """Map each id that a citation may use to the sections that it can mean, up to a few.

    `loom/2/2.1` is listed under that id and under `2.1`, unless `2.1` is another one's full id.
    """
    by_id: dict[str, tuple[CitedSection, ...]] = {}
    by_last_segment: dict[str, tuple[CitedSection, ...]] = {}
    for section in sections:
        for index, alias in ((by_id, section.id), (by_last_segment, paths.name(section.id))):
            index[alias] = (*index.get(alias, ())[: _MAX_PER_ID - 1], section)
    return by_last_segment | by_id


def bound_path(workspace: Workspace, written: str) -> str:
    """Give the repository path of a file that a section lists as its implementation."""
    return _joined(workspace.inputs.root, written)


def bound_files(workspace: Workspace, bindings: Iterable[Binding]) -> tuple[str, ...]:
    """Give the repository paths of the files that a section lists as its implementation."""
    return tuple(bound_path(workspace, binding.file) for binding in bindings)


@cache
def _joined(root: str, written: str) -> str:
    """Join a written path to `root`, or return it as written if it leads outside or to the top."""
    return paths.join(root, nfc(written).replace("\\", "/")) or written


def _doc_sections(workspace: Workspace, path: str, doc: Doc) -> dict[str, tuple[CitedSection, ...]]:
    """Map each id by which a `§` can cite a section of `doc` to the sections that have it."""
    # Level 0 is a paragraph that opens with a bold number. A heading with its id goes first.
    headings_first = sorted(doc.sections, key=lambda section: section.level == 0)
    return by_alias(_as_cited(workspace, path, section) for section in headings_first)


def _as_cited(workspace: Workspace, path: str, section: Section) -> CitedSection:
    """Reduce a doc's section to what citations depend on: its id, status and implementing files.

    Its position is left out, so that moving it within the doc rechecks none of its citers.
    """
    files = None if section.bindings is None else bound_files(workspace, section.bindings)
    status = section.status
    if status is None:
        return CitedSection(path, section.id, files=files)
    return CitedSection(path, section.id, status.state, status.successors, files)


SECTIONS = LocalKind("section", _doc_sections)
