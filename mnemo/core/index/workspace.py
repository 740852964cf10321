"""What rules see: one snapshot's facts and names.

Each lookup is noted, so the engine knows which results a later change can affect. A lookup that
finds nothing is noted too, because a new file can satisfy it.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

from mnemo.core.config.schema import Inputs
from mnemo.core.index import extraction
from mnemo.core.index.codec import rebuild
from mnemo.core.index.extraction import Extracted, Extractor, Failure, Job
from mnemo.core.index.loader import Loader
from mnemo.core.index.scope import DOC_ROLES, Role, Roles, Scope
from mnemo.core.index.table import Index
from mnemo.core.model import paths
from mnemo.core.model.errors import UnreadableError
from mnemo.core.model.facts import (
    Attachment,
    Doc,
    Entry,
    FrontMatter,
    Headings,
    Ledger,
    NoteFacts,
    Refs,
    Source,
    Store,
)
from mnemo.core.model.refs import FROM_FILE, PATH, Def, Ref
from mnemo.core.model.secrets import Secret, find_secrets, masked
from mnemo.core.model.text import nfc, normalise
from mnemo.core.snapshot.tree import FILE, SYMLINK, Found, Snapshot
from mnemo.formats import doc_format, reader
from mnemo.formats.source.symbols import Symbols

T = TypeVar("T")


def key(kind: str, name: str) -> str:
    return f"\0{kind}\0{name}"


def content_key(path: str) -> str:
    return key("content", path)


def path_key(path: str) -> str:
    return key("path", nfc(path))


def readme_key(folder: str) -> str:
    return key("readme", folder)


def users_key(used: str) -> str:
    return "u" + used


def is_readme(path: str) -> bool:
    return paths.stem(path).lower() in ("readme", "index")


class Kind(NamedTuple, Generic[T]):
    """A sort of name that any file can define, and the type of what it says about each."""

    name: str
    payload: type[T]


class LocalKind(NamedTuple, Generic[T]):
    """A sort of name that is looked up in one doc, and how to list a doc's."""

    name: str
    read: Callable[["Workspace", str, Doc], Mapping[str, T]]

    def key(self, path: str, name: str) -> str:
        return key(self.name, f"{path}\0{name}")


class Holder(NamedTuple, Generic[T]):
    """A file that defines a name, and what it says about it."""

    path: str
    value: T


class Workspace:
    def __init__(self, snapshot: Snapshot, scope: Scope, loader: Loader, table: Index) -> None:
        self.snapshot = snapshot
        self.scope = scope
        self.loader = loader
        self.table = table
        # The file being checked, and what has been looked up for it.
        self._current = ""
        self._used: set[str] = set()
        self._text = lru_cache(maxsize=4)(self._read_text)
        self._roles: dict[str, Roles] = {}
        self._derived: dict[tuple[object, str], Any] = {}
        self._outcomes: dict[tuple[str, str], Extracted] = {}

    @property
    def inputs(self) -> Inputs:
        return self.scope.inputs

    def under(self, scope: Scope) -> "Workspace":
        """The same files as another scope reads them. Its names stay those of this one."""
        same = scope.key == self.scope.key
        return self if same else Workspace(self.snapshot, scope, self.loader, self.table)

    def record_lookups(self, path: str) -> set[str]:
        """Start on the checks of a file. Gives the set in which their lookups are noted."""
        self._current, self._used = path, set()
        return self._used

    def show(self, path: str) -> str:
        return self.scope.show(path)

    def roles(self, path: str) -> Roles:
        """The parts that the file plays. A symlink plays none: its target does."""
        roles = self._roles.get(path)
        if roles is None:
            is_file = self.snapshot.is_file(path)
            roles = self._roles[path] = self.scope.roles(path) if is_file else frozenset()
        return roles

    def find(self, path: str) -> Found | None:
        return self.snapshot.resolve(path, lambda seen: self._used.add(path_key(seen)))

    def readmes(self, folder: str) -> list[str]:
        self._used.add(readme_key(folder))
        names = filter(is_readme, self.snapshot.children(folder))
        return sorted(paths.child(folder, name) for name in names)

    def holders(self, kind: Kind[T], name: str) -> list[Holder[T]]:
        """The files that define `name`, each with what it says about it."""
        row = self._row(kind, name)
        return [Holder(path, rebuild(kind.payload, row[path])) for path in sorted(row)]

    def each_holder(self, kind: Kind[T], name: str) -> Iterator[tuple[str, T]]:
        """`holders` in no order, for a caller that may stop early."""
        row = self._row(kind, name)
        return ((path, rebuild(kind.payload, payload)) for path, payload in row.items())

    def held(self, kind: Kind[T], name: str, path: str) -> T | None:
        """What one file says about `name`."""
        row = self._row(kind, name)
        return rebuild(kind.payload, row[path]) if path in row else None

    def is_defined(self, kind: Kind[Any], name: str) -> bool:
        return bool(self._row(kind, name))

    def summary(self, kind: Kind[Any], name: str, build: Callable[["Workspace", str], T]) -> T:
        """What `build` makes of the holders of a name, worked out once."""
        self._used.add(key(kind.name, name))
        return self._once(build, name, lambda: build(self, name))

    def derive(self, build: Callable[["Workspace", str], T], path: str) -> T:
        """What `build` makes of one file's facts, worked out once."""
        self._use_content(path)
        return self._once(build, path, lambda: build(self, path))

    def local(self, kind: LocalKind[T], path: str, name: str) -> T | None:
        """One name of a doc. A change to its other names does not concern the caller."""
        if path != self._current:
            is_indexed = self.scope.roles(path) & DOC_ROLES
            self._used.add(kind.key(path, name) if is_indexed else content_key(path))
        return self._locals(kind, path).get(name)

    def locals(self, kind: LocalKind[T], path: str) -> Mapping[str, T]:
        self._use_content(path)
        return self._locals(kind, path)

    def users(self, keys: Iterable[str]) -> set[str]:
        """The files whose checks have looked one of these up. Some may no longer do so."""
        units = {unit for used in keys for unit in self.table.get(users_key(used))}
        return {unit for unit in units if unit[:1] != "\0"}

    def refs(self, path: str) -> tuple[Ref, ...]:
        """Every reference that counts in a file. Those in a vault's raw files do not."""
        roles = self.roles(path)
        if Role.STORE in roles:
            return (self.facts(extraction.STORE_REFS, path) or Refs()).refs
        if roles & DOC_ROLES:
            return self.doc(path).refs if Role.CURATED in roles or Role.NOTE not in roles else ()
        found = self.source(path).refs if Role.CODE in roles else ()
        if Role.NAVIGATION in roles:
            found += self.derive(reader("refs.sites.finding.navigation"), path)
        return found + self.attachment(path).refs if Role.VAULT in roles else found

    def mentions(self, path: str) -> tuple[Ref, ...]:
        """They are no part of `refs`, since only a change that concerns one has them read."""
        node = self.snapshot.node(path)
        if node and node.kind == SYMLINK and self.inputs.mentions and self.scope.may_mention(path):
            written = self.snapshot.read(path).decode(errors="replace")
            return () if written[:1] == "/" else (Ref(PATH, written, 0, 0, tie=FROM_FILE),)
        is_read = Role.MENTIONS in self.roles(path)
        found = self.facts(extraction.MENTIONS, path) if is_read else None
        return found.refs if found else ()

    def doc(self, path: str) -> Doc:
        return self.facts(extraction.DOC, path) or Doc()

    def headings(self, path: str) -> tuple[Def, ...]:
        return (self.facts(extraction.HEADINGS, path) or Headings()).defs

    def source(self, path: str) -> Source:
        return self.facts(extraction.SOURCE, path) or Source()

    def symbols(self, path: str) -> Symbols:
        return self.facts(extraction.SYMBOLS, path) or Symbols()

    def attachment(self, path: str) -> Attachment:
        is_read = self.scope.attachment_kind(path)
        return (self.facts(extraction.ATTACHMENT, path) if is_read else None) or Attachment()

    def note(self, path: str) -> NoteFacts:
        return self.doc(path).note or NoteFacts()

    def front(self, path: str) -> FrontMatter:
        return self.doc(path).front_matter or FrontMatter()

    def secrets(self, path: str) -> tuple[Secret, ...]:
        if Role.VAULT not in self.roles(path):
            return ()
        return self.doc(path).secrets if doc_format(path) else self.attachment(path).secrets

    def masked_text(self, path: str) -> bytes:
        """The text as it may be shown in parts. A private key runs over several lines."""
        text = self.text(path)
        is_scanned = Role.VAULT in self.roles(path)
        return masked(text, self.secrets(path) if is_scanned else find_secrets(text))

    def store(self) -> Store:
        self._use_content(self.inputs.store)
        facts = self._outcome(extraction.STORE, self.inputs.store).facts
        return facts if facts and self.inputs.configured else Store()

    def failure(self, path: str) -> Failure | None:
        """Why a file cannot be read in the part that it plays."""
        self._use_content(path)
        extractor = self.main_extractor(path)
        return self._outcome(extractor, path).failure if extractor else None

    def text(self, path: str) -> bytes:
        """The normalised text, which is empty for a file that is absent, binary or unreadable."""
        self._use_content(path)
        return self._text(path)

    def line(self, path: str, offset: int) -> int:
        return self.text(path).count(b"\n", 0, offset) + 1

    def facts(self, extractor: Extractor[T], path: str) -> T | None:
        self._use_content(path)
        found: T | None = self._outcome(extractor, path).facts
        return found

    def preload(self, files: Iterable[str], extractor: Extractor[Any] | None = None) -> None:
        """Fetch many files' facts at once, which is much faster than one by one."""
        jobs = (self.job(each, p) for p in files if (each := extractor or self.main_extractor(p)))
        self.loader.preload(job for job in jobs if job)

    def files_with(self, *roles: Role) -> list[str]:
        return sorted(
            path for path in self.snapshot.walk() if not self.roles(path).isdisjoint(roles)
        )

    def records(self, keys: Iterable[str], extractor: Extractor[Ledger]) -> tuple[Entry, ...]:
        """The store's entries with these keys, in full."""
        job, wanted = self.job(extractor, self.inputs.store), tuple(keys)
        ledger = self.loader.load(job._replace(options=wanted)).facts if job and wanted else None
        return ledger.entries if ledger else ()

    def main_extractor(self, path: str) -> Extractor[Any] | None:
        return extraction.BY_FORMAT.get(self.scope.format_of(path))

    def job(self, extractor: Extractor[Any], path: str) -> Job | None:
        node = self.snapshot.node(path)
        if node is None or node.kind != FILE:
            return None
        is_store = path == self.inputs.store or (self.scope.has_store and path == self.inputs.page)
        limit = self.inputs.store_limit if is_store else self.inputs.file_limit
        options = extractor.options and extractor.options(self.scope, path)
        return Job(extractor, options, limit, node, path)

    def _read_text(self, path: str) -> bytes:
        job = self.job(extraction.PAGE, path)
        try:
            return (job and normalise(extraction.content(job, self.snapshot.objects))) or b""
        except UnreadableError:
            return b""

    def _locals(self, kind: LocalKind[T], path: str) -> Mapping[str, T]:
        found: Mapping[str, T] | None = self._derived.get((kind.name, path))
        if found is None:
            doc = self._outcome(extraction.DOC, path).facts or Doc()
            found = self._derived[kind.name, path] = kind.read(self, path, doc)
        return found

    def _once(self, builder: object, name: str, build: Callable[[], T]) -> T:
        if (builder, name) not in self._derived:
            self._derived[builder, name] = build()
        value: T = self._derived[builder, name]
        return value

    def _outcome(self, extractor: Extractor[Any], path: str) -> Extracted:
        outcome = self._outcomes.get((extractor.name, path))
        if outcome is None:
            job = self.job(extractor, path)
            outcome = self.loader.load(job) if job else Extracted()
            self._outcomes[extractor.name, path] = outcome
        return outcome

    def _use_content(self, path: str) -> None:
        if path != self._current:
            self._used.add(content_key(path))

    def _row(self, kind: Kind[Any], name: str) -> Mapping[str, Any]:
        name_key = key(kind.name, name)
        self._used.add(name_key)
        return self.table.get(name_key)
