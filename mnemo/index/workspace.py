"""What rules see: one snapshot's facts and names.

Each lookup is noted, so the engine knows which results a later change can affect. A lookup that
finds nothing is noted too, because a new file can satisfy it.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from mnemo.config.schema import Inputs
from mnemo.extract.facts import Attachment, Doc, Entry, FrontMatter, Mark, NoteFacts, Source, Store
from mnemo.extract.formats.source.languages import language_of
from mnemo.extract.formats.source.symbols import Symbols
from mnemo.index import extraction
from mnemo.index.codec import rebuild
from mnemo.index.extraction import Extracted, Extractor, Failure, Job
from mnemo.index.loader import Loader
from mnemo.index.scope import MARKDOWN_ROLES, Role, Roles, Scope
from mnemo.index.table import Index
from mnemo.model import paths
from mnemo.model.errors import UnreadableError
from mnemo.model.text import nfc, normalise
from mnemo.snapshot.tree import FILE, Found, Snapshot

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
        self.current = ""
        self.used: set[str] = set()
        # Whatever other modules derive from one file's facts alone.
        self.derived: dict[tuple[str, str], Any] = {}
        self._outcomes: dict[tuple[str, str], Extracted] = {}

    @property
    def inputs(self) -> Inputs:
        return self.scope.inputs

    def under(self, scope: Scope) -> "Workspace":
        """The same files as another scope reads them. Its names stay those of this one."""
        same = scope.key == self.scope.key
        return self if same else Workspace(self.snapshot, scope, self.loader, self.table)

    def show(self, path: str) -> str:
        return self.scope.show(path)

    def roles(self, path: str) -> Roles:
        """The parts that the file plays. A symlink plays none: its target does."""
        return self.scope.roles(path) if self.snapshot.is_file(path) else frozenset()

    def find(self, path: str) -> Found | None:
        return self.snapshot.resolve(path, lambda seen: self.used.add(path_key(seen)))

    def readmes(self, folder: str) -> list[str]:
        self.used.add(readme_key(folder))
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

    def users(self, used: str) -> list[str]:
        """The files whose checks have looked `used` up. It may list some that no longer do."""
        return sorted(unit for unit in self.table.get(users_key(used)) if unit[:1] != "\0")

    def doc(self, path: str) -> Doc:
        self._use_content(path)
        return self.untracked_doc(path)

    def untracked_doc(self, path: str) -> Doc:
        """For callers that note a finer key than the whole file."""
        return self._outcome(extraction.DOC, path).facts or Doc()

    def note(self, path: str) -> NoteFacts:
        return self.doc(path).note or NoteFacts()

    def front(self, path: str) -> FrontMatter:
        return self.doc(path).front_matter or FrontMatter()

    def attachment(self, path: str) -> Attachment:
        is_read = self.scope.vault.attachment_kind(path)
        return (self.facts(extraction.ATTACHMENT, path) if is_read else None) or Attachment()

    def secrets(self, path: str) -> tuple[Mark, ...]:
        if Role.VAULT not in self.roles(path):
            return ()
        return self.doc(path).secrets if paths.is_markdown(path) else self.attachment(path).secrets

    def masked_text(self, path: str) -> bytes:
        """The text as it may be shown."""
        text = self.text(path)
        if self.scope.layout is None:
            return text
        from mnemo.extract.scanners.secrets import find_secrets, masked

        return masked(
            text, self.secrets(path) if Role.VAULT in self.roles(path) else find_secrets(text)
        )

    def source(self, path: str) -> Source:
        self._use_content(path)
        return self._outcome(extraction.SOURCE, path).facts or Source()

    def symbols(self, path: str) -> Symbols:
        self._use_content(path)
        return self._outcome(extraction.SYMBOLS, path).facts or Symbols()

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
        job = self.job(self.main_extractor(path) or extraction.SOURCE, path)
        try:
            return (job and normalise(extraction.content(job, self.snapshot.objects))) or b""
        except UnreadableError:
            return b""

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

    def records(self, keys: Iterable[str]) -> tuple[Entry, ...]:
        """The store's entries with these keys, in full."""
        job, wanted = self.job(extraction.RECORDS, self.inputs.store), tuple(keys)
        ledger = self.loader.load(job._replace(options=wanted)).facts if job and wanted else None
        return ledger.entries if ledger else ()

    def main_extractor(self, path: str) -> Extractor[Any] | None:
        roles = self.scope.roles(path)
        if Role.CODE in roles:
            return extraction.SOURCE
        if Role.STORE in roles:
            return extraction.STORE
        if Role.PAGE in roles:
            return extraction.PAGE
        if roles & MARKDOWN_ROLES or (Role.VAULT in roles and paths.is_markdown(path)):
            return extraction.DOC
        is_read = Role.VAULT in roles and self.scope.vault.attachment_kind(path)
        return extraction.ATTACHMENT if is_read else None

    def job(self, extractor: Extractor[Any], path: str) -> Job | None:
        node = self.snapshot.node(path)
        if node is None or node.kind != FILE:
            return None
        options: object = None
        if extractor is extraction.SOURCE:
            options = self.scope.source_options(path)
        elif extractor is extraction.STORE:
            options = self.inputs.entry_prefix
        elif extractor is extraction.SYMBOLS:
            options = language_of(path)
        elif extractor is extraction.STYLE and (style := self.scope.style_options):
            own = self.scope.doc_options(path)
            options = style._replace(ledger=own.ledger, secrets=own.secrets)
        elif extractor is extraction.CLAIMS:
            options = Role.VAULT in self.scope.roles(path)
        elif extractor is extraction.ATTACHMENT:
            options = self.scope.vault.attachment_kind(path)
        elif extractor in (extraction.DOC, extraction.FROZEN_TEXT):
            options = self.scope.doc_options(path)
        is_store = path == self.inputs.store or (self.scope.has_store and path == self.inputs.page)
        limit = self.inputs.store_limit if is_store else self.inputs.file_limit
        return Job(extractor, options, limit, node, path)

    def _outcome(self, extractor: Extractor[Any], path: str) -> Extracted:
        outcome = self._outcomes.get((extractor.name, path))
        if outcome is None:
            job = self.job(extractor, path)
            outcome = self.loader.load(job) if job else Extracted()
            self._outcomes[extractor.name, path] = outcome
        return outcome

    def _use_content(self, path: str) -> None:
        if path != self.current:
            self.used.add(content_key(path))

    def _row(self, kind: Kind[Any], name: str) -> Mapping[str, Any]:
        name_key = key(kind.name, name)
        self.used.add(name_key)
        return self.table.get(name_key)
