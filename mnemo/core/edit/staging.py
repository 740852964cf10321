"""Planning edits to git's index, apart from the files on disk."""

import tempfile
from collections.abc import Collection
from pathlib import Path

from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.gate import Gate
from mnemo.core.snapshot.git import Git
from mnemo.core.snapshot.tree import FILE, SYMLINK

_NEW_FILE_MODE = "100644"


class IndexDraft(Draft):
    """Planned changes to the staged files. They take in none of the edits that are not staged."""

    def __init__(self, gate: Gate) -> None:
        index = gate.repo.index(gate.repo.snapshot(gate.repo.head))
        super().__init__(gate, gate.with_its_config(index))
        self.unstaged = set()

    def _read_disk(self, path: str, *, is_link: bool = False) -> bytes | None:
        """Read the staged copy of a file."""
        node = self.base.snapshot.node(path)
        if node is None or node.kind not in (FILE, SYMLINK):
            return None
        return self.base.snapshot.read(path)

    def stage(self) -> None:
        """Put all the planned contents into git's index at once, and leave the disk alone."""
        if not self.writes:
            return
        git = self.gate.repo.git
        old = _entries(git, self.writes)
        new = {}
        for path, oid in self._stored_contents().items():
            mode = old.get(path, _NEW_FILE_MODE).split()[0]
            new[path] = f"{mode} {oid}"
        _put(git, new)
        if real := self._index_after_partial_commit():
            # Otherwise it would hold the old text after the commit, as a staged revert.
            as_staged = _entries(real, new)
            _put(real, {path: new[path] for path in new if as_staged.get(path) == old.get(path)})

    def _index_after_partial_commit(self) -> Git | None:
        """In a hook of `git commit PATH`, return git for the index that is kept afterwards.

        Git gives that hook a temporary index, and has the next real one ready as `index.lock`.
        """
        git = self.gate.repo.git
        is_temporary = Path(git.env.get("GIT_INDEX_FILE", "")).name.startswith("next-index-")
        kept = Path(self.gate.repo.git_dir, "index.lock")
        if not is_temporary or not kept.exists():
            return None
        return Git(git.folder, {**git.env, "GIT_INDEX_FILE": str(kept)})

    def _stored_contents(self) -> dict[str, str]:
        """Add each planned content to git's objects, and return their ids by path."""
        with tempfile.TemporaryDirectory() as folder:
            copies: dict[str, Path] = {}
            for path, write in self.writes.items():
                if write.content is not None:
                    copies[path] = Path(folder, str(len(copies)))
                    copies[path].write_bytes(write.content)
            names = "".join(f"{copy.as_posix()}\n" for copy in copies.values())
            # The contents are in git's own form already, so no filter may convert them.
            options = ("-w", "--no-filters", "--stdin-paths")
            oids = self.gate.repo.git.run("hash-object", *options, given=names).split()
        return dict(zip(copies, oids, strict=True))


def _entries(git: Git, files: Collection[str]) -> dict[str, str]:
    """Return `MODE ID STAGE` for each of these files that the index has."""
    entries = {}
    for record in git.files_under(files, "--stage"):
        entry, _, path = record.partition("\t")
        entries[path] = entry
    return entries


def _put(git: Git, entries: dict[str, str]) -> None:
    """Set the index's entries, each given as `MODE ID`."""
    records = "".join(f"{entry}\t{path}\0" for path, entry in entries.items())
    git.run("update-index", "-z", "--index-info", given=records)
