"""The names that each file defines for others to look up."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from mnemo.core.index import extraction
from mnemo.core.index.scope import DOC_ROLES, Role
from mnemo.core.index.workspace import Kind, LocalKind, Workspace, key
from mnemo.core.model import paths
from mnemo.core.model.facts import (
    ACTIVE,
    Binding,
    Doc,
    Impact,
    Section,
    Status,
    Store,
    StoreSection,
)
from mnemo.core.model.paths import word_of
from mnemo.core.model.text import nfc
from mnemo.features.store.loading import bare_id
from mnemo.prose.references import decision_id, natural_order


class CitedSection(NamedTuple):
    """A section as its citers see it. It has no position, so moving it disturbs none of them."""

    path: str
    id: str
    state: str = ACTIVE
    successors: tuple[str, ...] = ()
    # The files bound to it, or None if it declares no bindings.
    files: tuple[str, ...] | None = None


class Decision(NamedTuple):
    state: str
    phrase: str
    successors: tuple[str, ...]
    links: tuple[str, ...]

    @classmethod
    def of(cls, status: Status) -> "Decision":
        return cls(status.state, status.phrase, status.successors, status.links)


class Bound(NamedTuple):
    """One binding of a file, as written."""

    section: str
    file: str
    symbol: str


# An entry's keys in the store; in Markdown, its id as many times as it occurs.
ENTRIES = Kind("entry", tuple[str, ...])
# Under the empty name, each ledger's highest entry id.
LEDGERS = Kind("ledger", str)
DECISIONS = Kind("decision", Decision)
SESSIONS = Kind("session", bool)
DOC_SECTIONS = Kind("doc section", bool)
STORE_SECTIONS = Kind("store section", tuple[CitedSection, ...])
FORMER_IDS = Kind("former id", str)
# A doc's stem and its leading words, in lower case.
DOC_NAMES = Kind("doc name", bool)
IMPACTS = Kind("impact", tuple[Impact, ...])
BOUND_FILES = Kind("bound file", tuple[Bound, ...])
# The files that a site's page may take its text from, and the labels that Sphinx pages define.
INCLUDED = Kind("included", bool)
LABELS = Kind("label", bool)
# The words of a file's mentions.
MENTIONED = Kind("mentioned", bool)
# Under its own path, a doc or store that cannot be read.
UNREADABLE = Kind("unreadable", bool)

# Frozen entries cite these headings of the page that Rust Mnemosyne rendered.
_PAGE_ROOT = "generatedmd--atomic-store-derived-view"
PAGE_SECTIONS, PAGE_ENTRIES = f"{_PAGE_ROOT}/sections", f"{_PAGE_ROOT}/changelog-atomic-ledger"
_PAGE_IDS = (_PAGE_ROOT, PAGE_SECTIONS, PAGE_ENTRIES)

Definition = tuple[Kind[Any], str, object]
Definer = Callable[[Workspace, str], Iterable[Definition]]
_DEFINERS: list[Definer] = []


def defines(definer: Definer) -> Definer:
    """Run the function with the path of each file, for the names that it defines."""
    _DEFINERS.append(definer)
    return definer


def _sections(workspace: Workspace, path: str, doc: Doc) -> dict[str, tuple[CitedSection, ...]]:
    # Where a heading and a bold number share an id, the heading is meant.
    sections = sorted(doc.sections, key=lambda section: section.level == 0)
    return _by_alias(_doc_target(workspace, path, section) for section in sections)


ANCHORS = LocalKind("anchor", lambda _workspace, _path, doc: dict.fromkeys(doc.anchors, True))
SECTIONS = LocalKind("section", _sections)
LOCAL_KINDS: list[LocalKind[Any]] = [ANCHORS, SECTIONS]


def definitions(workspace: Workspace, path: str) -> dict[str, object]:
    """The workspace-wide names that a file defines."""
    scope = workspace.scope
    if not (scope.roles(path) or scope.layout or scope.site_of(path) or scope.inputs.mentions):
        return {}
    is_store = Role.STORE in workspace.roles(path)
    return workspace.derive(_definitions, path) if is_store else _definitions(workspace, path)


def _definitions(workspace: Workspace, path: str) -> dict[str, object]:
    found = (each for definer in _DEFINERS for each in definer(workspace, path))
    return {key(kind.name, name): payload for kind, name, payload in found}


def local_definitions(workspace: Workspace, path: str) -> dict[str, object]:
    kinds = LOCAL_KINDS if workspace.roles(path) & DOC_ROLES else ()
    return {
        kind.key(path, name): payload
        for kind in kinds
        for name, payload in workspace.locals(kind, path).items()
    }


@defines
def _document_names(workspace: Workspace, path: str) -> Iterable[Definition]:
    roles = workspace.roles(path)
    if Role.STORE not in roles and not roles & DOC_ROLES:
        return ()
    if workspace.failure(path):
        return [(UNREADABLE, path, True), *_doc_names(workspace, path)]
    if Role.STORE in roles:
        return _store_definitions(workspace, path, workspace.store())
    return _doc_definitions(workspace, path, workspace.doc(path))


@defines
def _mentioned_words(workspace: Workspace, path: str) -> Iterable[Definition]:
    if workspace.inputs.mentions is None:
        return ()
    if Role.MENTIONS in workspace.roles(path):
        extractor = workspace.main_extractor(path)
        is_own = extractor is not None and "mentioned" in extractor.result._fields
        facts = workspace.facts(extractor if extractor and is_own else extraction.MENTIONED, path)
        words = facts.mentioned if facts else ()
    else:
        words = [word_of(ref.text) for ref in workspace.mentions(path)]
    return ((MENTIONED, word, True) for word in words)


def bound_path(workspace: Workspace, written: str) -> str:
    return _joined(workspace.inputs.root, written)


@cache
def _joined(root: str, written: str) -> str:
    return paths.join(root, nfc(written).replace("\\", "/")) or written


def _by_alias(targets: Iterable[CitedSection]) -> dict[str, tuple[CitedSection, ...]]:
    full: dict[str, tuple[CitedSection, ...]] = {}
    short: dict[str, tuple[CitedSection, ...]] = {}
    for target in targets:
        # A few namesakes are enough to tell that an id is ambiguous.
        full[target.id] = (*full.get(target.id, ())[:3], target)
        last = target.id.rpartition("/")[2]
        short[last] = (*short.get(last, ())[:3], target)
    return short | full


def _files(workspace: Workspace, bindings: Iterable[Binding]) -> tuple[str, ...]:
    return tuple(bound_path(workspace, binding.file) for binding in bindings)


def _doc_target(workspace: Workspace, path: str, section: Section) -> CitedSection:
    files = None if section.bindings is None else _files(workspace, section.bindings)
    status = section.status
    if status is None:
        return CitedSection(path, section.id, files=files)
    return CitedSection(path, section.id, status.state, status.successors, files)


def _store_target(workspace: Workspace, path: str, section: StoreSection) -> CitedSection:
    successors = (section.successor,) if section.successor else ()
    files = _files(workspace, section.bindings)
    return CitedSection(path, nfc(section.id), section.state, successors, files)


def _doc_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    if workspace.scope.has_outline(path):
        words = nfc(paths.stem(path)).lower().split("-")
        for count in range(1, len(words) + 1):
            yield DOC_NAMES, "-".join(words[:count]), True


def _doc_definitions(workspace: Workspace, path: str, doc: Doc) -> Iterator[Definition]:
    roles = workspace.roles(path)
    yield from _doc_names(workspace, path)
    yield from ((DOC_SECTIONS, alias, True) for alias in workspace.locals(SECTIONS, path))
    yield from _grouped(ENTRIES, ((entry.text, entry.text) for entry in doc.entries))
    if doc.entries:
        yield LEDGERS, "", max((entry.text for entry in doc.entries), key=natural_order)
    if Role.BINDINGS in roles:
        active = (section for section in doc.sections if section.status is None)
        yield from _bindings(workspace, ((s.id, s.bindings or ()) for s in active))
    if Role.DECISION in roles and (status := doc.status):
        number = decision_id(workspace.scope.decision_number(path))
        yield DECISIONS, number, Decision.of(status)
    front = doc.front_matter
    if Role.DIGEST in roles and front and (session := front.text("session_id")):
        yield SESSIONS, session, True


def _store_definitions(workspace: Workspace, path: str, store: Store) -> Iterator[Definition]:
    targets = [
        _store_target(workspace, path, section)
        for section in store.sections
        if not section.alias_only
    ]
    implied = {above for target in targets for above in paths.ancestors(target.id) if above}
    implied -= {target.id for target in targets}
    aliases = _by_alias(CitedSection(path, name) for name in sorted(implied)) | _by_alias(targets)
    aliases = {name: (CitedSection(path, name),) for name in _PAGE_IDS} | aliases
    yield from ((STORE_SECTIONS, alias, found) for alias, found in aliases.items())
    for section in store.sections:
        yield from ((FORMER_IDS, former, section.id) for former in section.former_ids)
    yield from _grouped(ENTRIES, zip(store.entry_ids, store.entry_keys, strict=True))
    if store.entry_keys:
        yield LEDGERS, "", store.last_entry
    yield from _grouped(IMPACTS, ((bare_id(impact.id), impact) for impact in store.impacts))
    if Role.BINDINGS in workspace.roles(path):
        active = (section for section in store.sections if section.state == ACTIVE)
        yield from _bindings(workspace, ((s.id, s.bindings) for s in active))


def _bindings(
    workspace: Workspace, sections: Iterable[tuple[str, tuple[Binding, ...]]]
) -> Iterator[Definition]:
    return _grouped(
        BOUND_FILES,
        (
            (bound_path(workspace, binding.file), Bound(section, binding.file, binding.symbol))
            for section, bindings in sections
            for binding in bindings
        ),
    )


def _grouped(kind: Kind[Any], pairs: Iterable[tuple[str, object]]) -> Iterator[Definition]:
    groups = defaultdict(list)
    for name, value in pairs:
        groups[name].append(value)
    return ((kind, name, tuple(values)) for name, values in groups.items())
