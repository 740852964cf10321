"""What rules see: one snapshot's facts and names.

Each lookup is noted, so the engine knows which results a later change can affect. A lookup that
finds nothing is noted too, because a new file can satisfy it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from mnemo.core.config.schema import Inputs, Limit
from mnemo.core.index import extraction
from mnemo.core.index.codec import rebuild
from mnemo.core.index.extraction import Extracted, Extractor, Failure, Job
from mnemo.core.index.keys import (
    content_key,
    is_key,
    key,
    local_key,
    path_key,
    readme_key,
    users_key,
)
from mnemo.core.index.loader import Loader
from mnemo.core.index.scope import Scope
from mnemo.core.index.table import Index
from mnemo.core.model import paths
from mnemo.core.model.errors import UnreadableError
from mnemo.core.model.facts import Doc, FrontMatter, Headings, NoteFacts, Source
from mnemo.core.model.refs import Def, Ref
from mnemo.core.model.roles import DOC_ROLES, Role, Roles
from mnemo.core.model.secrets import find_secrets, masked
from mnemo.core.model.text import normalise
from mnemo.core.snapshot.tree import FILE, Found, Snapshot

if TYPE_CHECKING:
    from mnemo.core.refs.kind import RefKind

T = TypeVar("T")


def is_readme(path: str) -> bool:
    """Tell whether a file is named as a folder's front page, as `README.md` or `index.md` is."""
    return paths.stem(path).lower() in ("readme", "index")


class NameKind(NamedTuple, Generic[T]):
    """A kind of name that any file can define, and the type of what it says about each."""

    name: str
    payload: type[T]


# A kind of name, one name of that kind, and what a file says about it.
Definition = tuple[NameKind[Any], str, object]


class LocalKind(NamedTuple, Generic[T]):
    """A kind of name that is looked up in one doc, and how to list a doc's."""

    name: str
    read: Callable[[Workspace, str, Doc], Mapping[str, T]]

    def key(self, path: str, name: str) -> str:
        return local_key(self.name, path, name)


class DefiningFile(NamedTuple, Generic[T]):
    """A file that defines a name, and what it says about it."""

    path: str
    value: T


class Workspace:
    def __init__(self, snapshot: Snapshot, scope: Scope, loader: Loader, table: Index) -> None:
        """Join a snapshot's files with their roles, their parser and their index of names."""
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

    def with_scope(self, scope: Scope) -> Workspace:
        """Give a view of the same files, parsed under the configuration of another `scope`.

        The index of names is shared, and is not rebuilt for that configuration.
        """
        if scope.key == self.scope.key:
            return self
        return Workspace(self.snapshot, scope, self.loader, self.table)

    def record_lookups(self, path: str) -> set[str]:
        """Start recording what the checks of the file `path` look up, and return the live set.

        The set fills with index keys as the checks run, so that they can be rerun when one of those
        changes. Reads of `path` itself are not recorded. For the checks of a name, which have no
        file, pass "" as `path`.
        """
        self._current = path
        self._used = set()
        return self._used

    def show(self, path: str) -> str:
        return self.scope.show(path)

    def kind_of(self, ref: Ref) -> RefKind:
        """Return the object that resolves, reports and repairs references of this one's kind."""
        return self.scope.feature_table.kind(ref.kind, self.scope.features)

    # Files and folders.

    def roles(self, path: str) -> Roles:
        """Give the roles, or groups of checks, of a file. A symlink or missing file has none."""
        roles = self._roles.get(path)
        if roles is None:
            roles = self.scope.roles(path) if self.snapshot.is_file(path) else frozenset()
            self._roles[path] = roles
        return roles

    def files_with(self, *roles: str) -> list[str]:
        """Give the files that have any of these roles. This walks the whole tree."""
        files = self.snapshot.walk()
        return sorted(path for path in files if not self.roles(path).isdisjoint(roles))

    def find(self, path: str) -> Found | None:
        """Give what a path leads to through any symlinks, or None if nothing is there.

        Each path on the way is recorded, so that the current check is rerun if one of them changes.
        """
        return self.snapshot.resolve(path, lambda seen: self._used.add(path_key(seen)))

    def readmes(self, folder: str) -> list[str]:
        """List a folder's README and index files, and record that the check depends on them."""
        self._used.add(readme_key(folder))
        names = filter(is_readme, self.snapshot.children(folder))
        return sorted(paths.child(folder, name) for name in names)

    # Names.

    def files_defining(self, kind: NameKind[T], name: str) -> list[DefiningFile[T]]:
        """Give the files that define `name`, in order, each with what it says about it."""
        data_by_file = self._look_up(kind, name)
        return [
            DefiningFile(path, rebuild(kind.payload, data_by_file[path]))
            for path in sorted(data_by_file)
        ]

    def iter_files_defining(self, kind: NameKind[T], name: str) -> Iterator[tuple[str, T]]:
        """Yield each file that defines `name`, with its data for it, lazily and in no order."""
        data_by_file = self._look_up(kind, name)
        return ((path, rebuild(kind.payload, payload)) for path, payload in data_by_file.items())

    def definition_in(self, kind: NameKind[T], name: str, path: str) -> T | None:
        """Give what one file says about `name`, or None if it does not define it."""
        data_by_file = self._look_up(kind, name)
        if path not in data_by_file:
            return None
        return rebuild(kind.payload, data_by_file[path])

    def is_defined(self, kind: NameKind[Any], name: str) -> bool:
        return bool(self._look_up(kind, name))

    def name_in_doc(self, kind: LocalKind[T], path: str, name: str) -> T | None:
        """Return what a doc has under one name, such as an anchor, or None if it lacks the name.

        The current check is recorded as depending on that name alone, and not on the whole doc.
        """
        if path != self._current:
            # Changes are tracked by name only in docs. For another file, any edit must count.
            is_indexed = self.scope.roles(path) & DOC_ROLES
            self._used.add(kind.key(path, name) if is_indexed else content_key(path))
        return self._local_names(kind, path).get(name)

    def names_in_doc(self, kind: LocalKind[T], path: str) -> Mapping[str, T]:
        """Give all of a doc's names of one kind."""
        self._depend_on_content(path)
        return self._local_names(kind, path)

    def files_that_looked_up(self, keys: Iterable[str]) -> set[str]:
        """Give the files whose checks have looked one of these up. Some may no longer do so."""
        units: set[str] = set()
        for used in keys:
            units.update(self.table.get(users_key(used)))
        return {unit for unit in units if not is_key(unit)}

    # Results that are worked out once.

    def once_per_name(
        self, kind: NameKind[Any], name: str, build: Callable[[Workspace, str], T]
    ) -> T:
        """Give `build(self, name)`, memoised, and record that the check depends on `name`.

        `build` may read only the files that define that name.
        """
        self._used.add(key(kind.name, name))
        return self._once(build, name)

    def once_per_file(self, build: Callable[[Workspace, str], T], path: str) -> T:
        """Give `build(self, path)`, memoised, and record that the check depends on that file.

        `build` may read only that file.
        """
        self._depend_on_content(path)
        return self._once(build, path)

    def once_with_lookups(self, build: Callable[[Workspace, str], T], argument: str) -> T:
        """Give `build(self, argument)`, memoised, and record all that it looked up."""
        if (build, argument) not in self._derived:
            current, used = self._current, self._used
            lookups = self.record_lookups("")
            try:
                self._derived[build, argument] = build(self, argument), lookups
            finally:
                self._current, self._used = current, used
        value: T
        value, lookups = self._derived[build, argument]
        self._used.update(lookups)
        return value

    # What a file says.

    def refs(self, path: str) -> tuple[Ref, ...]:
        """Give the references in a file that are to be checked.

        A doc has its own, unless it is a vault's raw note or template. Any other file has those in
        its comments, and those that features find in it, as in a site's navigation.
        """
        roles = self.roles(path)
        if roles & DOC_ROLES:
            is_raw_or_template = Role.NOTE in roles and Role.CURATED not in roles
            return () if is_raw_or_template else self.doc(path).refs
        refs = self.source(path).refs if Role.CODE in roles else ()
        for feature in self.scope.features:
            refs += feature.refs_in(self, path)
        return refs

    def doc(self, path: str) -> Doc:
        return self.facts(self.scope.readers.doc, path) or Doc()

    def headings(self, path: str) -> tuple[Def, ...]:
        return (self.facts(self.scope.readers.headings, path) or Headings()).defs

    def source(self, path: str) -> Source:
        return self.facts(self.scope.readers.source, path) or Source()

    def note(self, path: str) -> NoteFacts:
        return self.doc(path).note or NoteFacts()

    def front_matter(self, path: str) -> FrontMatter:
        return self.doc(path).front_matter or FrontMatter()

    def text(self, path: str) -> bytes:
        """Give the normalised text, which is empty if the file is absent, binary or unreadable."""
        self._depend_on_content(path)
        return self._text(path)

    def masked_text(self, path: str) -> bytes:
        """Give the text with its secrets masked, so that any part of it may be shown."""
        text = self.text(path)
        if self.scope.doc_format_of(path) and self.scope.doc_options(path).secrets:
            # Parsing the doc has found them already.
            return masked(text, self.doc(path).secrets)
        return masked(text, find_secrets(text))

    def line(self, path: str, offset: int) -> int:
        return self.text(path).count(b"\n", 0, offset) + 1

    def failure(self, path: str) -> Failure | None:
        """Give the reason why a file cannot be parsed, or None if it can be or need not be."""
        self._depend_on_content(path)
        extractor = self.scope.extractor(path)
        if extractor is None:
            return None
        return self._outcome(extractor, path).failure

    def facts(self, extractor: Extractor[T], path: str) -> T | None:
        """Give what an extractor finds in a file, or None if that is absent or unreadable."""
        self._depend_on_content(path)
        facts: T | None = self._outcome(extractor, path).facts
        return facts

    def facts_with(self, extractor: Extractor[T], path: str, options: object) -> T | None:
        """Give what an extractor finds in a file with these `options` instead of the scope's.

        Give None if the file is absent or unreadable. The read is not recorded as a dependency.
        """
        job = self.job(extractor, path)
        if job is None:
            return None
        facts: T | None = self.loader.load(job._replace(options=options)).facts
        return facts

    def preload(self, files: Iterable[str], extractor: Extractor[Any] | None = None) -> None:
        """Fetch many files' facts at once, which is much faster than one by one."""
        self.loader.preload(self.jobs(files, extractor))

    def jobs(self, files: Iterable[str], extractor: Extractor[Any] | None = None) -> Iterator[Job]:
        """Yield a parsing job for each file, with `extractor` or else the one for its roles.

        A file that is missing, or that nothing parses, is skipped.
        """
        for path in files:
            chosen = extractor or self.scope.extractor(path)
            job = chosen and self.job(chosen, path)
            if job:
                yield job

    def job(self, extractor: Extractor[Any], path: str) -> Job | None:
        """Describe how to parse one file, for the loader. Give None if there is no such file."""
        node = self.snapshot.node(path)
        if node is None or node.kind != FILE:
            return None
        options = extractor.options and extractor.options(self.scope, path)
        return Job(extractor, options, self._size_limit(path), node, path)

    def _size_limit(self, path: str) -> Limit:
        """Return the largest size to read a file at. The store and its page have their own."""
        if path in self.scope.record_stores or path in self.scope.rendered_pages:
            return self.inputs.files.store_limit
        return self.inputs.files.file_limit

    def _read_text(self, path: str) -> bytes:
        """Read a file as UTF-8 with LF line ends: empty if it is absent, binary or unreadable."""
        node = self.snapshot.node(path)
        if node is None or node.kind != FILE:
            return b""
        try:
            data = extraction.content(node, path, self._size_limit(path), self.snapshot.objects)
            return normalise(data) or b""
        except UnreadableError:
            return b""

    def _local_names(self, kind: LocalKind[T], path: str) -> Mapping[str, T]:
        """Return a doc's names of one kind, such as its anchors, without recording a lookup."""
        names: Mapping[str, T] | None = self._derived.get((kind.name, path))
        if names is None:
            doc = self._outcome(self.scope.readers.doc, path).facts or Doc()
            names = self._derived[kind.name, path] = kind.read(self, path, doc)
        return names

    def _once(self, build: Callable[[Workspace, str], T], argument: str) -> T:
        """Return `build(self, argument)`, which is worked out once for this workspace."""
        if (build, argument) not in self._derived:
            self._derived[build, argument] = build(self, argument)
        value: T = self._derived[build, argument]
        return value

    def _outcome(self, extractor: Extractor[Any], path: str) -> Extracted:
        """Return a file's facts or failure, memoised. A missing file has neither."""
        outcome = self._outcomes.get((extractor.name, path))
        if outcome is None:
            job = self.job(extractor, path)
            outcome = self.loader.load(job) if job else Extracted()
            self._outcomes[extractor.name, path] = outcome
        return outcome

    def _depend_on_content(self, path: str) -> None:
        """Record that the current check must be rerun when the file `path` changes.

        The file being checked needs no record, since a changed file is always rechecked.
        """
        if path != self._current:
            self._used.add(content_key(path))

    def _look_up(self, kind: NameKind[Any], name: str) -> Mapping[str, Any]:
        """Map each file that defines `name` to its data, and record that the check needs it."""
        name_key = key(kind.name, name)
        self._used.add(name_key)
        return self.table.get(name_key)
