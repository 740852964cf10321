"""Reading objects with libgit2, which is faster than a pipe to git but slow to load."""

import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import pygit2
from pygit2.enums import Option, RepositoryOpenFlag

_ERRORS = (pygit2.GitError, KeyError, ValueError, OSError)
# The MCP server runs its tools in threads, which share one environment.
_ENVIRONMENT_LOCK = threading.Lock()


class Libgit:
    """Reads objects by id, and gives None where it cannot.

    None never means "no such object": in a partial clone, git can still fetch it.
    """

    def __init__(self, git_dir: str, variables: Mapping[str, str]) -> None:
        """Open a repository's object database, with `variables` such as GIT_DIR set meanwhile."""
        # Blobs are read once, and git does not rehash what it reads either.
        pygit2.option(Option.ENABLE_STRICT_HASH_VERIFICATION, False)
        with _environment(variables):
            flags = RepositoryOpenFlag.FROM_ENV | RepositoryOpenFlag.NO_SEARCH
            self._odb = pygit2.Repository(git_dir, flags).odb

    def read(self, oid: str) -> bytes | None:
        """Return an object's content, or None if libgit2 cannot read it and git must be asked."""
        try:
            _kind, data = self._odb.read(oid)
        except _ERRORS:
            return None
        return data

    def size(self, oid: str) -> int | None:
        """Return an object's size, or None if libgit2 cannot tell and git must be asked."""
        try:
            _kind, size = self._odb.read_header(oid)
        # Before 1.19.2, pygit2 has no `read_header`.
        except (*_ERRORS, AttributeError):
            return None
        return size


@contextmanager
def _environment(values: Mapping[str, str]) -> Iterator[None]:
    """Set environment variables for the length of a `with` block, then restore them."""
    with _ENVIRONMENT_LOCK:
        saved = {key: os.environ[key] for key in values if key in os.environ}
        os.environ.update(values)
        try:
            yield
        finally:
            for key in values.keys() - saved.keys():
                del os.environ[key]
            os.environ.update(saved)
