"""Which part each file plays under a configuration, and how it is read."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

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
        """Look at the tree's files, once. The workspace has no names, and resolves nothing."""

    def claim(self, path: str) -> set[str]:
        """Give the roles of a file that is this feature's alone, even if it is excluded."""
        return set()

    def add_doc_roles(self, path: str, roles: set[str], *, is_doc_format: bool) -> None:
        """Add the roles that a file has as a doc. `roles` has LINKS if it is a workspace doc."""

    def adjust_roles(self, path: str, roles: set[str]) -> None:
        """Add or remove roles, now that all those of docs are known."""

    def extractor(self, path: str, roles: Roles) -> Extractor[Any] | None:
        """Give the reader of a file that is neither a doc nor source code."""
        return None

    def syntax(self, syntax: Syntax) -> Syntax:
        """Add the feature's ids to those that comments are scanned for."""
        return syntax

    def options_for_roles(self, roles: Roles, options: DocOptions) -> DocOptions:
        """Say how every doc with these roles is read."""
        return options

    def options_for_doc(self, path: str, roles: Roles, options: DocOptions) -> DocOptions:
        """Say how one doc is read, where its roles do not settle that."""
        return options

    def options_for_source(self, roles: Roles, options: SourceOptions) -> SourceOptions:
        return options


class Scope:
    """A configuration's inputs, with the files that it names looked up in one snapshot."""

    def __init__(self, table: Features, inputs: Inputs, snapshot: Snapshot) -> None:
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
        files = self.inputs.files
        patterns = [self.inputs.root] if files.docs is None else list(files.docs)
        if files.default_doc:
            patterns.append(files.default_doc)
        return patterns

    def discover(self, workspace: Workspace) -> None:
        """Let each part look at the tree. What was answered before that no longer holds."""
        for part in self._parts.values():
            part.discover(workspace)
        for answers in (self._roles, self._doc_options, self._extractors):
            answers.clear()

    @cached_property
    def key(self) -> str:
        """Scopes with one key find the same problems in any snapshot."""
        return repr((self.inputs, [part.key for part in self._parts.values()]))

    def part(self, part_type: type[Part]) -> Part | None:
        """Give one feature's part, or None if that feature is not on."""
        return cast("Part | None", self._parts.get(part_type))

    @cached_property
    def private_files(self) -> list[str]:
        return [path for part in self._parts.values() for path in part.private_files]

    @cached_property
    def definers(self) -> list[Definer]:
        return [definer for feature in self.features for definer in feature.definers(self)]

    @cached_property
    def local_kinds(self) -> list[LocalKind[Any]]:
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
        """Give the parts that a file at this path would play, whether or not there is one."""
        if path not in self._roles:
            roles = self._find_roles(path)
            if roles:
                roles.add(Role.READ)
            self._roles[path] = frozenset(roles)
        return self._roles[path]

    def _find_roles(self, path: str) -> set[str]:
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
        """Give the roles that the lists of docs give a path, even one that is excluded."""
        is_doc_format = bool(self.readers.doc_format(path))
        roles: set[str] = set()
        if self._docs.names(path) or (is_doc_format and self._docs.matches(path)):
            roles.add(Role.LINKS)
        for part in self._parts.values():
            part.add_doc_roles(path, roles, is_doc_format=is_doc_format)
        return roles

    def extractor(self, path: str) -> Extractor[Any] | None:
        """Give what reads a file in the part that it plays, or None if nothing does."""
        if path not in self._extractors:
            self._extractors[path] = self._find_extractor(path)
        return self._extractors[path]

    def _find_extractor(self, path: str) -> Extractor[Any] | None:
        roles = self.roles(path)
        if Role.CODE in roles:
            return self.readers.source
        if roles & DOC_ROLES:
            return self.readers.doc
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
        """Give the references that comments are scanned for."""
        scanners = tuple(scanner for feature in self.features for scanner in feature.scanners)
        syntax = Syntax(scanners=scanners)
        for part in self._parts.values():
            syntax = part.syntax(syntax)
        return syntax

    def doc_options(self, path: str) -> DocOptions:
        if path not in self._doc_options:
            roles = self.roles(path)
            options = self._options_for_roles(roles)
            for part in self._parts.values():
                options = part.options_for_doc(path, roles, options)
            self._doc_options[path] = options
        return self._doc_options[path]

    def _options_for_roles(self, roles: Roles) -> DocOptions:
        if roles not in self._role_options:
            options = DocOptions(syntax=self.code_syntax)
            for part in self._parts.values():
                options = part.options_for_roles(roles, options)
            self._role_options[roles] = options
        return self._role_options[roles]

    def source_options(self, path: str) -> SourceOptions:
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
