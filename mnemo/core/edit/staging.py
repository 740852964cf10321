"""Planning edits to git's index, apart from the files on disk."""

import tempfile
from pathlib import Path

from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.gate import Gate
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
        git = self.gate.repo.git
        mode_by_path = {}
        for record in git.files_under(self.writes, "--stage"):
            fields, _, path = record.partition("\t")
            mode_by_path[path] = fields.split()[0]
        entries = []
        for path, oid in self._stored_contents().items():
            entries.append(f"{mode_by_path.get(path, _NEW_FILE_MODE)} {oid}\t{path}\0")
        if entries:
            git.run("update-index", "-z", "--index-info", given="".join(entries))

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
