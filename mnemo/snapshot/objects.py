"""Reading git objects and the index with git's plumbing, which opens any repository git can."""

import contextlib
import hashlib
import os
import subprocess
import weakref
from functools import cached_property
from typing import IO, TYPE_CHECKING, NamedTuple

from mnemo.model.errors import MnemoError
from mnemo.snapshot.git import Git

if TYPE_CHECKING:
    from mnemo.snapshot.libgit import Libgit

# "plumbing" or "pygit2" makes that one read every object.
BACKEND_VARIABLE = "MNEMO_GIT_BACKEND"
_FEW_REQUESTS = 300


class Staged(NamedTuple):
    """An index entry that differs from a tree. The mode of a deleted one is 0."""

    path: str
    mode: int
    oid: str


def blob_id(data: bytes, hex_digits: int = 40) -> str:
    digest = hashlib.new("sha1" if hex_digits == 40 else "sha256", usedforsecurity=False)
    digest.update(b"blob %d\0" % len(data))
    digest.update(data)
    return digest.hexdigest()


class Objects:
    """A commit reads a few objects, for which git answers before libgit2 has even loaded."""

    def __init__(self, git: Git, git_dir: str) -> None:
        self.git = git
        self.git_dir = git_dir
        self._readers: dict[str, subprocess.Popen[bytes]] = {}
        weakref.finalize(self, _stop, self._readers)
        self._requests = 0
        self._is_bulk = os.environ.get(BACKEND_VARIABLE) == "pygit2"

    @cached_property
    def _libgit(self) -> "Libgit | None":
        if os.environ.get(BACKEND_VARIABLE) != "plumbing":
            # Even the import can fail: it loads a native library, and what SSL_CERT_FILE names.
            with contextlib.suppress(Exception):
                from mnemo.snapshot.libgit import Libgit

                return Libgit(self.git_dir, self.git.env)
        return None

    def read(self, oid: str) -> bytes:
        if self._is_bulk and self._libgit and (found := self._libgit.read(oid)) is not None:
            return found
        size, stream = self._request("--batch", oid)
        data = stream.read(size)
        if stream.read(1) != b"\n":
            raise MnemoError(f"git stopped while reading object {oid}", "run `git fsck`")
        return data

    def size(self, oid: str) -> int:
        if self._is_bulk and self._libgit and (found := self._libgit.size(oid)) is not None:
            return found
        return self._request("--batch-check", oid)[0]

    def first_bytes(self, oid: str, count: int) -> bytes:
        """The start of a blob that may be too large to hold."""
        with self.git.start("cat-file", "blob", oid) as process:
            assert process.stdout is not None
            data = process.stdout.read(count)
            process.kill()
        return data

    def staged(self, tree: str) -> list[Staged]:
        """How the index differs from `tree`, leaving out `git add -N` entries."""
        base = tree or self.git.run("hash-object", "-t", "tree", "--stdin").strip()
        options = ["--cached", "-z", "--raw", "--no-abbrev", "--no-renames", "--no-relative"]
        options += ["--ita-invisible-in-index", "--ignore-submodules=none"]
        records = self.git.records("diff-index", *options, base, "--")
        staged, unmerged = [], []
        for header, path in zip(records[::2], records[1::2], strict=True):
            _, mode, _, oid, status = header.split()
            if status == "U":
                unmerged.append(path)
            staged.append(Staged(path, int(mode, 8), oid))
        if unmerged:
            raise MnemoError(
                f"the index has unmerged paths: {', '.join(unmerged)}",
                "resolve the conflicts, then `git add` those paths",
            )
        return staged

    def _request(self, mode: str, oid: str) -> tuple[int, IO[bytes]]:
        self._requests += 1
        self._is_bulk |= self._requests > _FEW_REQUESTS
        if mode not in self._readers:
            self._readers[mode] = self.git.start("cat-file", mode)
        process = self._readers[mode]
        assert process.stdin is not None and process.stdout is not None
        try:
            process.stdin.write(oid.encode() + b"\n")
            process.stdin.flush()
            header = process.stdout.readline().split()
        except OSError:
            header = []
        if len(header) != 3:
            _stop(self._readers)
            raise MnemoError(
                f"git object {oid} is missing or damaged",
                "a partial clone must reach its remote: try `git fetch`; otherwise run `git fsck`",
            )
        return int(header[2]), process.stdout


def _stop(readers: dict[str, "subprocess.Popen[bytes]"]) -> None:
    while readers:
        _, process = readers.popitem()
        # Not `communicate`, which would wait for ever in a fork that does not own the process.
        with contextlib.suppress(OSError), process:
            process.kill()
