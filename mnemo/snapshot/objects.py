"""Reading git objects and the index with git's plumbing, which opens any repository git can."""

import hashlib
import subprocess
import weakref
from typing import IO, NamedTuple

from mnemo.model.errors import MnemoError
from mnemo.snapshot.git import Git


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
    """The plumbing back end, and the interface that the faster pygit2 one refines."""

    def __init__(self, git: Git, git_dir: str) -> None:
        self.git = git
        self.git_dir = git_dir
        self._readers: dict[str, subprocess.Popen[bytes]] = {}
        weakref.finalize(self, _stop, self._readers)

    def read(self, oid: str) -> bytes:
        size, stream = self._request("--batch", oid)
        data = stream.read(size)
        if stream.read(1) != b"\n":
            raise MnemoError(f"git stopped while reading object {oid}", "run `git fsck`")
        return data

    def size(self, oid: str) -> int:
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
        process.kill()
        process.communicate()
