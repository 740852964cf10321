"""The pygit2 back end. Whatever libgit2 cannot do falls through to git's plumbing."""

import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import pygit2
from pygit2.enums import DiffOption, Option, RepositoryOpenFlag

from mnemo.snapshot.git import Git
from mnemo.snapshot.objects import Objects, Staged, blob_id

LIBGIT_ERRORS = (pygit2.GitError, KeyError, ValueError, OSError)
# Past about 10,000 files git compares an index faster, start-up included.
_LARGE_INDEX_BYTES = 1_000_000
# The MCP server runs its tools in threads, which share one environment.
_ENVIRONMENT_LOCK = threading.Lock()


class LibgitObjects(Objects):
    def __init__(self, git: Git, git_dir: str) -> None:
        super().__init__(git, git_dir)
        # Blobs are read once, and git does not rehash what it reads either.
        pygit2.option(Option.ENABLE_STRICT_HASH_VERIFICATION, False)
        # Only FROM_ENV honours GIT_INDEX_FILE, which `git commit -a` and `git commit PATH` set.
        with _environment(git.env):
            flags = RepositoryOpenFlag.FROM_ENV | RepositoryOpenFlag.NO_SEARCH
            self._repository = pygit2.Repository(git_dir, flags)
            self._odb = self._repository.odb

    def read(self, oid: str) -> bytes:
        try:
            return self._odb.read(oid)[1]
        except LIBGIT_ERRORS:
            # Never "no such file": in a partial clone, git fetches the object.
            return super().read(oid)

    def size(self, oid: str) -> int:
        try:
            return self._odb.read_header(oid)[1]
        # Before 1.19.2, pygit2 has no `read_header`.
        except (*LIBGIT_ERRORS, AttributeError):
            return super().size(oid)

    def staged(self, tree: str) -> list[Staged]:
        index_file = self.git.env.get("GIT_INDEX_FILE") or os.path.join(self.git_dir, "index")
        try:
            is_small = os.path.getsize(index_file) < _LARGE_INDEX_BYTES
            staged = self._diff_index(tree) if tree and is_small else None
        except LIBGIT_ERRORS:
            staged = None
        # pygit2 cannot tell an empty file from a `git add -N` entry.
        if staged is None or any(entry.oid == blob_id(b"") for entry in staged):
            return super().staged(tree)
        return staged

    def _diff_index(self, tree: str) -> list[Staged] | None:
        with _environment(self.git.env):
            index = self._repository.index
        index.read(force=False)
        # On a case-insensitive file system libgit2 overlooks a rename that changes only case.
        config = self._repository.config
        if index.conflicts or ("core.ignorecase" in config and config.get_bool("core.ignorecase")):
            return None
        base = self._repository[tree].peel(pygit2.Tree)
        diff = index.diff_to_tree(base, DiffOption.INCLUDE_TYPECHANGE)
        files = (delta.new_file for delta in diff.deltas)
        return [
            Staged(file.raw_path.decode(errors="surrogateescape"), file.mode, str(file.id))
            for file in files
        ]


@contextmanager
def _environment(values: Mapping[str, str]) -> Iterator[None]:
    with _ENVIRONMENT_LOCK:
        saved = {key: os.environ[key] for key in values if key in os.environ}
        os.environ.update(values)
        try:
            yield
        finally:
            for key in values.keys() - saved.keys():
                del os.environ[key]
            os.environ.update(saved)
