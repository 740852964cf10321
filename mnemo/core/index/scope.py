"""Which roles each file has under a configuration, and how it is read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from mnemo.core.config.patterns import Patterns, is_glob
from mnemo.core.config.schema import Inputs
from mnemo.core.feature import Features
from mnemo.core.model import paths
from mnemo.core.model.facts import DocOptions, SourceOptions, Syntax
from mnemo.core.model.roles import DOC_ROLES, Role, Roles
from mnemo.core.snapshot.tree import Snapshot

if TYPE_CHECKING:
    from mnemo.core.feature import Definer
    from mnemo.core.index.contents import Contents
    from mnemo.core.index.extraction import Extractor
    from mnemo.core.index.workspace import LocalKind, Workspace

Part = TypeVar("Part", bound="ScopePart")


class Guard(NamedTuple):
    """One way in which a file is checked or frozen. A change that takes it away is reported."""

    # It completes "the file is no longer", as `scanned for citations` does.
    purpose: str
    # The words that locate its setting in the configuration, each sought after the one before.
    at: tuple[str, ...]
    # Losing it explains the loss of other guards, so it is the one to report.
    is_broad: bool = False


class ScopePart:
    """One feature's share of a scope. The parts are asked in the order of the features."""

    # What it found in the snapshot, beyond the settings, that decides which problems exist.
    key: object = None
    # Its files that hold sections and entries without being docs, each with its reader.
    record_stores: Mapping[str, Callable[[Workspace, str], Contents]] = {}
    # Its files that are rendered from another, each with that other.
    rendered_pages: Mapping[str, str] = {}
    # Its files whose lines may be quoted only through its censor.
    private_files: tuple[str, ...] = ()

    def discover(self, workspace: Workspace) -> None:
        """Inspect the tree once before any check, to find a site's settings, for example.

        Only files can be read from `workspace`: it has no index yet, and resolves no reference.
        """

    def claim(self, path: str) -> set[str]:
        """Give all the roles of a file that this feature owns, such as the store, or else none.

        A file with such roles gets no others, and is checked even if it is excluded.
        """
        return set()

    def add_doc_roles(self, path: str, roles: set[str], *, is_doc_format: bool) -> None:
        """Add to `roles` those that this feature gives the file as a doc, such as DECISION.

        `roles` has LINKS already if the file is one of the workspace's docs. `is_doc_format` says
        whether its suffix is that of a doc format, as `.md` is.
        """

    def adjust_roles(self, path: str, roles: set[str]) -> None:
        """Change a file's `roles` in place, after every feature has added its roles for docs."""

    def guards(self, path: str, roles: Roles) -> Iterable[Guard]:
        """Give the ways in which this feature checks or freezes a file that has these `roles`."""
        return ()

    def extractor(self, path: str, roles: Roles) -> Extractor[Any] | None:
        """Give the parser for a file that is neither doc nor code, such as the JSON store."""
        return None

    def syntax(self, syntax: Syntax) -> Syntax:
        """Return `syntax` with this feature's id prefixes added, so that they are scanned for."""
        return syntax

    def options_for_roles(self, roles: Roles, options: DocOptions) -> DocOptions:
        """Return the parsing `options`, adjusted for every doc that has these roles."""
        return options

    def options_for_doc(self, path: str, roles: Roles, options: DocOptions) -> DocOptions:
        """Return the parsing `options`, adjusted for one doc where its roles are not enough."""
        return options

    def options_for_source(self, roles: Roles, options: SourceOptions) -> SourceOptions:
        """Return the parsing `options`, adjusted for a source file that has these roles."""
        return options


class Scope:
    """A configuration's inputs, with the files that it names looked up in one snapshot."""

    def __init__(self, table: Features, inputs: Inputs, snapshot: Snapshot) -> None:
        """Load the features that `inputs` turns on, and ask each which files it covers.

        Configured paths are resolved through the symlinks of `snapshot`.
        """
        self.feature_table = table
        self.readers = table.readers
        self.features = table.needed_for(inputs, snapshot)
        self.inputs = inputs.with_real_paths(lambda path: real_path(snapshot, path))
        self._docs = Patterns(self._doc_patterns())
        self._excluded = Patterns(self.inputs.files.exclude)
        self._roles: dict[str, Roles] = {}
        self._role_options: dict[Roles, DocOptions] = {}
        self._doc_options: dict[str, DocOptions] = {}
        self._extractors: dict[str, Extractor[Any] | None] = {}

        # Each feature's object that gives files their roles and their parsing options.
        self._parts: dict[type, ScopePart] = {}
        # The files besides docs in which any doc or comment may cite a section or an entry.
        self.record_stores: dict[str, Callable[[Workspace, str], Contents]] = {}
        self.rendered_pages: dict[str, str] = {}
        for feature in self.features:
            if part := feature.scope_part(self, snapshot):
                self._parts[type(part)] = part
                self.record_stores.update(part.record_stores)
                self.rendered_pages.update(part.rendered_pages)

    def _doc_patterns(self) -> list[str]:
        """List the patterns that select the docs: `docs` or the whole root, and `default_doc`."""
        files = self.inputs.files
        patterns = [self.inputs.root] if files.docs is None else list(files.docs)
        if files.default_doc:
            patterns.append(files.default_doc)
        return patterns

    def discover(self, workspace: Workspace) -> None:
        """Let each feature inspect the tree, and drop the memoised answers that it may change."""
        for part in self._parts.values():
            part.discover(workspace)
        for answers in (self._roles, self._doc_options, self._extractors):
            answers.clear()

    @cached_property
    def key(self) -> str:
        """A text for caching results by: scopes with the same key find the same problems."""
        return repr((self.inputs, [part.key for part in self._parts.values()]))

    def part(self, part_type: type[Part]) -> Part | None:
        """Give a feature's object for choosing its files, or None if that feature is not on."""
        return cast("Part | None", self._parts.get(part_type))

    @cached_property
    def private_files(self) -> list[str]:
        """The files that may hold redacted words, and so must be censored when quoted."""
        return [path for part in self._parts.values() for path in part.private_files]

    @cached_property
    def definers(self) -> list[Definer]:
        """The features' functions that list the workspace-wide names which a file defines."""
        return [definer for feature in self.features for definer in feature.definers(self)]

    @cached_property
    def local_kinds(self) -> list[LocalKind[Any]]:
        """The features' kinds of name that are looked up inside one doc, such as anchors."""
        return [kind for feature in self.features for kind in feature.local_kinds()]

    def show(self, path: str) -> str:
        """Give a path as users see it: from the workspace's root."""
        return paths.relative(path, self.inputs.root)

    def is_excluded(self, path: str) -> bool:
        return self._excluded.matches(path)

    def has_citable_sections(self, path: str) -> bool:
        """Tell whether a doc's sections are read, so that a `§` can cite them."""
        return Role.SECTIONS in self.roles(path) or path == self.inputs.files.default_doc

    def roles(self, path: str) -> Roles:
        """Give the roles, or groups of checks, that apply to a path, whether or not it exists."""
        if path not in self._roles:
            roles = self._find_roles(path)
            if roles:
                # READ marks every file that is checked at all.
                roles.add(Role.READ)
            self._roles[path] = frozenset(roles)
        return self._roles[path]

    def _find_roles(self, path: str) -> set[str]:
        """Work out which roles, or groups of checks, the features give a path.

        A feature that owns the file, such as the store, decides alone and overrides `exclude`.
        Otherwise a file that is not excluded gets its roles as a doc, which features then adjust.
        """
        for part in self._parts.values():
            if claimed := part.claim(path):
                return claimed
        if self.is_excluded(path):
            return set()
        roles = self.doc_roles(path)
        for part in self._parts.values():
            part.adjust_roles(path, roles)
        return roles

    def doc_roles(self, path: str) -> set[str]:
        """Give the roles that a path has as a doc, such as LINKS, without regard to `exclude`."""
        is_doc_format = bool(self.readers.doc_format(path))
        roles: set[str] = set()
        # A file that is listed by name is a doc whatever its suffix.
        if self._docs.names(path) or (is_doc_format and self._docs.matches(path)):
            roles.add(Role.LINKS)
        for part in self._parts.values():
            part.add_doc_roles(path, roles, is_doc_format=is_doc_format)
        return roles

    def guards(self, path: str) -> list[Guard]:
        """Give all the ways in which a path is checked or frozen, the broadest first."""
        roles = self.roles(path)
        guards = [guard for part in self._parts.values() for guard in part.guards(path, roles)]
        return sorted(guards, key=lambda guard: not guard.is_broad)

    def extractor(self, path: str) -> Extractor[Any] | None:
        """Give the parser that a file's roles call for, or None if the file is not parsed."""
        if path not in self._extractors:
            self._extractors[path] = self._find_extractor(path)
        return self._extractors[path]

    def _find_extractor(self, path: str) -> Extractor[Any] | None:
        """Choose a file's parser: that of source code, that of docs, a feature's own, or None."""
        roles = self.roles(path)
        if Role.CODE in roles:
            return self.readers.source
        if roles & DOC_ROLES:
            return self.readers.doc
        # A feature may build on those listed before it, so the last one that offers a parser wins.
        for part in reversed(self._parts.values()):
            if extractor := part.extractor(path, roles):
                return extractor
        return None

    def doc_format_of(self, path: str) -> str:
        """Give the format in which a file is read as a doc, or empty if it is not read as one."""
        if self.extractor(path) is not self.readers.doc:
            return ""
        return self.doc_options(path).format

    @cached_property
    def code_syntax(self) -> Syntax:
        """What to scan for to find references such as `ADR-7`, in docs and source code alike."""
        scanners = tuple(scanner for feature in self.features for scanner in feature.scanners)
        syntax = Syntax(scanners=scanners)
        for part in self._parts.values():
            # Each feature's part of the scope adds its configured id prefixes, such as `ADR`.
            syntax = part.syntax(syntax)
        return syntax

    def doc_options(self, path: str) -> DocOptions:
        """Give the options to parse a doc with: those for its roles, adjusted by each feature."""
        if path not in self._doc_options:
            roles = self.roles(path)
            options = self._options_for_roles(roles)
            for part in self._parts.values():
                options = part.options_for_doc(path, roles, options)
            self._doc_options[path] = options
        return self._doc_options[path]

    def _options_for_roles(self, roles: Roles) -> DocOptions:
        """Give the parsing options that the features set for all docs with these roles."""
        if roles not in self._role_options:
            options = DocOptions(syntax=self.code_syntax)
            for part in self._parts.values():
                options = part.options_for_roles(roles, options)
            self._role_options[roles] = options
        return self._role_options[roles]

    def source_options(self, path: str) -> SourceOptions:
        """Give the options to parse a source file with: its language, and what to scan for."""
        roles = self.roles(path)
        options = SourceOptions(self.readers.language_of(path), self.code_syntax)
        for part in self._parts.values():
            options = part.options_for_source(roles, options)
        return options


def real_path(snapshot: Snapshot, path: str) -> str:
    """Give where a configured path leads through any symlinks. A glob stays as it is."""
    if is_glob(path):
        return path
    found = snapshot.resolve(path)
    return found.path if found else path
