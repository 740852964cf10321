"""Telling a generator's settings file from another tool's file of the same name."""

import re
from typing import NamedTuple

from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.snapshot.tree import FILE, Snapshot, node_size

# A larger file is no settings file, and is not read.
_MAX_BYTES = 1_000_000


class Sign(NamedTuple):
    """What shows that a file with a common name, such as `index.html`, sets up a site."""

    # A regex that its text must hold.
    word: bytes = b""
    # The files or folders of which one must stand beside it.
    beside: tuple[str, ...] = ()
    # The names that need the sign. If there are none, all the generator's main files do.
    only_for: tuple[str, ...] = ()

    def is_needed_by(self, name: str) -> bool:
        """Return whether a file of this name counts only if it has the sign."""
        return bool(self.word or self.beside) and (not self.only_for or name in self.only_for)

    def holds(self, snapshot: Snapshot, path: str) -> bool:
        """Return whether a file has the sign, or needs none. Its text is tested last."""
        if not self.is_needed_by(paths.name(path)):
            return True
        neighbours = snapshot.children(paths.parent(path))
        if self.beside and not any(name in neighbours for name in self.beside):
            return False
        return not self.word or re.search(self.word, _content(snapshot, path)) is not None


def _content(snapshot: Snapshot, path: str) -> bytes:
    """Return a file's bytes, or none if it is large, or absent as from a partial clone."""
    node = snapshot.node(path)
    if node is None or node.kind != FILE:
        return b""
    try:
        if node_size(node, snapshot.objects) > _MAX_BYTES:
            return b""
        return snapshot.read(path)
    except (MnemoError, OSError):
        return b""
