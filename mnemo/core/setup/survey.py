"""The files of a tree, in which each feature looks for its conventions."""

from collections.abc import Iterable
from functools import cached_property

from mnemo.core.config.patterns import Patterns
from mnemo.core.edit.transaction import Draft
from mnemo.core.model import paths


class Survey:
    """The files below the folder that is being configured.

    Its paths are relative to that folder, as those in a configuration do.
    """

    def __init__(self, draft: Draft, root: str) -> None:
        """List the files below `root`, for `init` to detect the project's conventions in."""
        self.draft = draft
        self.root = root
        # The tree and the settings as they are before anything is written.
        self.workspace = draft.workspace
        self.inputs = draft.base.config.inputs
        # Every file in sorted order, be it excluded or not.
        self.all_files: list[str] = []
        snapshot = self.workspace.snapshot
        for path in snapshot.walk(root):
            if snapshot.is_file(path):
                self.all_files.append(paths.relative(path, root))
        self.all_files.sort()
        # The globs of the files that are not the project's own.
        self.foreign_patterns: list[str] = []
        self._foreign = Patterns([])
        # By role, the paths that the features are going to configure.
        self.paths_by_role: dict[str, list[str]] = {}

    def exclude(self, patterns: Iterable[str]) -> None:
        """Add globs for files that are not the project's own, such as vendored ones.

        Call it before any use of `files` or `docs`, since those are cached.
        """
        self.foreign_patterns += patterns
        self._foreign = Patterns(self.foreign_patterns)

    def is_excluded(self, path: str) -> bool:
        return self._foreign.matches(path) or self.workspace.scope.is_excluded(self.full_path(path))

    @cached_property
    def files(self) -> list[str]:
        """The project's own files, in sorted order."""
        return [path for path in self.all_files if not self.is_excluded(path)]

    @cached_property
    def docs(self) -> dict[str, bytes]:
        """The text of each of the project's own docs, by its path."""
        doc_format = self.workspace.scope.readers.doc_format
        return {path: self.text(path) for path in self.files if doc_format(path)}

    def claimed(self, role: str) -> list[str]:
        """Give the paths and patterns that some feature is going to list for this role."""
        return self.paths_by_role.get(role, [])

    def docs_without(self, *roles: str) -> dict[str, bytes]:
        """Give each doc's text by path, less the files that `init` is going to list for `roles`."""
        claimed = {path for role in roles for path in self.claimed(role)}
        return {path: text for path, text in self.docs.items() if path not in claimed}

    def full_path(self, path: str) -> str:
        """Give a path as the workspace knows it: from the top of the repository."""
        return paths.child(self.root, path)

    def text(self, path: str) -> bytes:
        return self.workspace.text(self.full_path(path))
