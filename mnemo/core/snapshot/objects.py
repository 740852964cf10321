"""Reading git objects and the index with git's plumbing, which opens any repository git can."""

import contextlib
import os
import subprocess
import weakref
from functools import cached_property
from typing import IO, TYPE_CHECKING, NamedTuple

from mnemo.core.model.errors import MnemoError
from mnemo.core.snapshot.git import Git

if TYPE_CHECKING:
    from mnemo.core.snapshot.libgit import Libgit

# "plumbing" or "pygit2" makes that one read every object.
BACKEND_VARIABLE = "MNEMO_GIT_BACKEND"
# After this many requests to git, loading libgit2 pays off.
_FEW_REQUESTS = 300
_FEW_BLOBS = 20
_SMALL_OBJECT_BYTES = 4_000_000
_SHA1_DIGITS = 40


class Staged(NamedTuple):
    """An index entry that differs from a tree. The mode of a deleted one is 0."""

    path: str
    mode: int
    oid: str


def blob_id(data: bytes, hex_digits: int = _SHA1_DIGITS) -> str:
    """Return the id that git gives a file's content, where ids have this many digits."""
    import hashlib

    algorithm = "sha1" if hex_digits == _SHA1_DIGITS else "sha256"
    digest = hashlib.new(algorithm, usedforsecurity=False)
    digest.update(b"blob %d\0" % len(data))
    digest.update(data)
    return digest.hexdigest()


class Objects:
    """Reads git's objects: through `git cat-file` at first, and through libgit2 if they are many.

    A commit reads a few objects, for which git answers before libgit2 has even loaded.
    """

    def __init__(self, git: Git, git_dir: str) -> None:
        self.git = git
        self.git_dir = git_dir
        # At most one process, in a list that its finalizer shares.
        self._readers: list[subprocess.Popen[bytes]] = []
        # The object whose size was last asked for, by its id.
        self._last_read: dict[str, bytes] = {}
        weakref.finalize(self, _stop, self._readers)
        self._requests = 0
        self._blobs_wanted = 0
        self._prefers_libgit = os.environ.get(BACKEND_VARIABLE) == "pygit2"

    @cached_property
    def _libgit(self) -> "Libgit | None":
        """Load libgit2's reader, or return None if it is turned off or cannot be loaded."""
        if os.environ.get(BACKEND_VARIABLE) != "plumbing":
            # Even the import can fail: it loads a native library, and what SSL_CERT_FILE names.
            with contextlib.suppress(Exception):
                from mnemo.core.snapshot.libgit import Libgit

                return Libgit(self.git_dir, self.git.env)
        return None

    def close(self) -> None:
        """Let go of git's process and of the pack files. A later read opens them again."""
        _stop(self._readers)
        vars(self).pop("_libgit", None)

    def are_many_blobs_wanted(self) -> bool:
        """Count one more blob that is about to be read, and tell whether they are many by now."""
        self._blobs_wanted += 1
        return self._blobs_wanted > _FEW_BLOBS

    def read(self, oid: str) -> bytes:
        """Return an object's content. Git is asked for whatever libgit2 cannot read."""
        if self._prefers_libgit and self._libgit:
            data = self._libgit.read(oid)
            if data is not None:
                return data
        if oid not in self._last_read:
            _, size, stream = self._request(oid)
            self._take_content(oid, size, stream)
        return self._last_read.pop(oid)

    def _take_content(self, oid: str, size: int, stream: IO[bytes]) -> None:
        self._last_read = {oid: stream.read(size)}
        if stream.read(1) != b"\n":
            self._last_read = {}
            raise MnemoError(f"git stopped while reading object {oid}", "run `git fsck`")

    def size(self, oid: str) -> int:
        """Return an object's size in bytes. A large one's content is not read."""
        if self._prefers_libgit and self._libgit:
            size = self._libgit.size(oid)
            if size is not None:
                return size
        # The content is mostly wanted next, and a second process for sizes would cost more.
        _, size, stream = self._request(oid)
        if size <= _SMALL_OBJECT_BYTES:
            self._take_content(oid, size, stream)
        else:
            _stop(self._readers)
        return size

    def head_commit(self) -> str | None:
        """Return the id of HEAD's commit, or None. This spares a commit's check one process."""
        try:
            oid, size, stream = self._request("HEAD^{commit}")
        except MnemoError:
            return None
        self._take_content(oid, size, stream)
        return oid

    def first_bytes(self, oid: str, count: int) -> bytes:
        """Return the start of a blob that may be too large to hold."""
        with self.git.start("cat-file", "blob", oid) as process:
            assert process.stdout is not None
            data = process.stdout.read(count)
            process.kill()
        return data

    def staged(self, tree: str) -> list[Staged]:
        """List how the index differs from `tree`, less `git add -N` entries. Raise on conflicts."""
        if not tree:
            # With no input, this gives the id of the empty tree.
            tree = self.git.run("hash-object", "-t", "tree", "--stdin").strip()
        options = ["--cached", "-z", "--raw", "--no-abbrev", "--no-renames", "--no-relative"]
        options += ["--ita-invisible-in-index", "--ignore-submodules=none"]
        records = self.git.records("diff-index", *options, tree, "--")
        staged = []
        unmerged = []
        for header, path in zip(records[::2], records[1::2], strict=True):
            _old_mode, mode, _old_oid, oid, status = header.split()
            if status == "U":
                unmerged.append(path)
            staged.append(Staged(path, int(mode, 8), oid))
        if unmerged:
            raise MnemoError(
                f"the index has unmerged paths: {', '.join(unmerged)}",
                "resolve the conflicts, then `git add` those paths",
            )
        return staged

    def _request(self, oid: str) -> tuple[str, int, IO[bytes]]:
        """Ask a long-running `git cat-file` process for an object, starting it if need be.

        Return the object's id, its size, and the stream on which its content follows.
        """
        self._requests += 1
        # With this many objects to read, the time it takes to load libgit2 pays off.
        if self._requests > _FEW_REQUESTS:
            self._prefers_libgit = True
        if not self._readers:
            self._readers.append(self.git.start("cat-file", "--batch"))
        (process,) = self._readers
        assert process.stdin is not None and process.stdout is not None
        try:
            process.stdin.write(oid.encode() + b"\n")
            process.stdin.flush()
            header = process.stdout.readline().split()
        except OSError:
            header = []
        # Git answers `<oid> <kind> <size>`, or else `<oid> missing`.
        if len(header) != 3:
            _stop(self._readers)
            raise MnemoError(
                f"git object {oid} is missing or damaged",
                "a partial clone must reach its remote: try `git fetch`; otherwise run `git fsck`",
            )
        found, _kind, size = header
        return found.decode(), int(size), process.stdout


def _stop(readers: list["subprocess.Popen[bytes]"]) -> None:
    """Kill and forget the `git cat-file` process, if there is one."""
    while readers:
        process = readers.pop()
        # Not `communicate`, which would wait for ever in a fork that does not own the process.
        with contextlib.suppress(OSError), process:
            process.kill()
