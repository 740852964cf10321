"""The snapshot interface, and its two forms: a git tree, and changes laid over a snapshot."""

import os
import re
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from mnemo.core.model import paths
from mnemo.core.model.text import nfc
from mnemo.core.snapshot.objects import Objects

FILE, FOLDER, SYMLINK, SUBMODULE = "file", "folder", "symlink", "submodule"
# By the leading digits of a git mode, such as the `10` of `100644`.
_KINDS = {0o10: FILE, 0o04: FOLDER, 0o12: SYMLINK, 0o16: SUBMODULE}
_PERMISSION_BITS = 12
_MAX_SYMLINK_HOPS = 40
# Makes a named tuple without its own constructor, which would be a third of a listing's time.
_new_tuple = tuple.__new__


class Node(NamedTuple):
    """What a snapshot has at one path."""

    # FILE, FOLDER, SYMLINK or SUBMODULE.
    kind: str
    # The git object, or empty for content that git does not hold.
    oid: str = ""
    # That content: its bytes, or the file on disk that has them.
    content: bytes | str | None = None


class Found(NamedTuple):
    """What a path names once symlinks are followed."""

    path: str
    kind: str


Changes = Mapping[str, Node | None]


def git_node(mode: int, oid: str) -> Node:
    """Return the node for an entry of a git tree or of the index."""
    return Node(_KINDS[mode >> _PERMISSION_BITS], oid)


class Snapshot(ABC):
    """An unchanging set of files."""

    def __init__(self, objects: Objects | None) -> None:
        self.objects = objects
        self._listings: dict[str, Mapping[str, Node]] = {}

    @abstractmethod
    def _list(self, folder: str) -> Mapping[str, Node]:
        """Compute a folder's entries by name. `children` caches the result."""

    def children(self, folder: str) -> Mapping[str, Node]:
        """Return a folder's entries by name. A folder that does not exist has none."""
        listing = self._listings.get(folder)
        if listing is None:
            listing = self._list(folder)
            self._listings[folder] = listing
        return listing

    def node(self, path: str) -> Node | None:
        """Return what is at exactly `path`, or None. Symlinks are not followed."""
        if not path:
            return Node(FOLDER)
        folder, _, name = path.rpartition("/")
        return self.children(folder).get(name)

    def is_file(self, path: str) -> bool:
        node = self.node(path)
        return node is not None and node.kind == FILE

    def walk(self, top: str = "") -> Iterator[str]:
        """Yield every path below `top` that is not a folder."""
        pending = [top]
        if not top:
            # Every folder will be needed, and one call to git is faster than one for each.
            underlying_tree(self).list_all()
        while pending:
            folder = pending.pop()
            for name, node in self.children(folder).items():
                path = f"{folder}/{name}" if folder else name
                if node.kind == FOLDER:
                    pending.append(path)
                else:
                    yield path

    def read(self, path: str) -> bytes:
        node = self.node(path)
        if node is None:
            raise FileNotFoundError(path)
        return read_node(node, self.objects)

    def resolve(self, path: str, visit: Callable[[str], object] = lambda _: None) -> Found | None:
        """Follow symlinks, and return the real path and kind of what `path` names, or None.

        It stops at a submodule, or a symlink that leaves the tree, and returns that. `visit` is
        called with each path that is looked at, so that the caller can record its dependencies.
        """
        visit(path)
        node = self.node(path)
        if node is not None and node.kind != SYMLINK:
            return Found(path, node.kind)
        return self._resolve_by_steps(path, visit)

    def _resolve_by_steps(self, path: str, visit: Callable[[str], object]) -> Found | None:
        """Resolve `path` one name at a time, following symlinks. None if it is missing or loops.

        It stops at a submodule, or a symlink that leaves the tree, and returns that. `visit` is
        called with each path that is looked at.
        """
        steps = deque(path.split("/"))
        current = ""
        kind = FOLDER
        hops = 0
        while steps:
            current = paths.child(current, self._stored_name(current, steps.popleft()))
            visit(current)
            node = self.node(current)
            if node is None or hops > _MAX_SYMLINK_HOPS:
                return None
            kind = node.kind
            if kind == SUBMODULE:
                break
            if kind == SYMLINK:
                target = self._symlink_target(current)
                if target is None:
                    break
                # The target is relative to the top, so the walk starts again from there.
                if target:
                    steps.extendleft(reversed(target.split("/")))
                current = ""
                kind = FOLDER
                hops += 1
        return Found(current, kind)

    def _symlink_target(self, path: str) -> str | None:
        """Return the path that a symlink points to, or None if that is outside the tree."""
        written = self.read(path).decode(errors="surrogateescape")
        if written.startswith("/"):
            return None
        return paths.join(paths.parent(path), written)

    def _stored_name(self, folder: str, name: str) -> str:
        """Return `name` as the folder spells it, which may be in another Unicode normal form."""
        children = self.children(folder)
        if name.isascii() or name in children:
            return name
        spellings = [child for child in children if nfc(child) == nfc(name)]
        return min(spellings, default=name)


class TreeSnapshot(Snapshot):
    """A git tree. Without one, the empty snapshot."""

    def __init__(self, objects: Objects | None, tree: str = "", commit: str = "") -> None:
        super().__init__(objects)
        self.tree = tree
        self.commit = commit
        self._is_listed = not tree

    def list_all(self) -> None:
        """Load the entries of every folder at once, which is much faster than asking for each."""
        if self._is_listed or self.objects is None:
            return
        self._is_listed = True
        listings: dict[str, dict[str, Node]] = {"": {}}
        for record in self.objects.git.records("ls-tree", "-rtz", "--full-tree", self.tree):
            # Such as `100644 blob <oid>\tdocs/a.md`.
            header, _, path = record.partition("\t")
            _, _, oid = header.rpartition(" ")
            folder, _, name = path.rpartition("/")
            kind = _KINDS[int(header[:2], 8)]
            listings[folder][name] = _new_tuple(Node, (kind, oid, None))
            if kind == FOLDER:
                listings[path] = {}
        # Earlier listings are kept, since an overlay tells by identity that a folder is unchanged.
        self._listings = listings | self._listings

    def _list(self, folder: str) -> Mapping[str, Node]:
        """Read a folder's entries from git, and cache those of the folders above it on the way."""
        if not folder:
            return self._read_tree(self.tree)
        # Descending from the top keeps a path of any depth off the call stack.
        listing = self.children("")
        current = ""
        for name in filter(None, folder.split("/")):
            node = listing.get(name)
            if node is None or node.kind != FOLDER:
                return {}
            current = paths.child(current, name)
            if current not in self._listings:
                self._listings[current] = self._read_tree(node.oid)
            listing = self._listings[current]
        return listing

    def _read_tree(self, oid: str) -> Mapping[str, Node]:
        """Parse a tree object, in which each entry is a mode, a name, a NUL and a binary id."""
        if not oid or self.objects is None:
            return {}
        id_bytes = len(oid) // 2
        entry_pattern = rb"(?s)([0-7]+) ([^\0]+)\0(.{%d})" % id_bytes
        listing = {}
        for mode, name, binary_id in re.findall(entry_pattern, self.objects.read(oid)):
            kind = _KINDS[int(mode, 8) >> _PERMISSION_BITS]
            node = _new_tuple(Node, (kind, binary_id.hex(), None))
            listing[name.decode(errors="surrogateescape")] = node
        return listing


class Overlay(Snapshot):
    """`base` with some files replaced, added or, where the node is None, deleted."""

    def __init__(self, base: Snapshot, changes: Changes) -> None:
        """Index `changes`, a new node or None for each path, by folder."""
        super().__init__(base.objects)
        self.base = base
        # By folder: its changed entries, and its subfolders that have changes below them.
        self._changes: dict[str, dict[str, Node | None]] = {}
        self._subfolders: dict[str, set[str]] = {}
        for path, node in changes.items():
            folder, _, name = path.rpartition("/")
            self._changes.setdefault(folder, {})[name] = node
        for folder in self._changes:
            while folder:
                folder, _, name = folder.rpartition("/")
                self._subfolders.setdefault(folder, set()).add(name)

    def _list(self, folder: str) -> Mapping[str, Node]:
        """Return a folder's entries by name: the base snapshot's, with the changes applied."""
        if folder not in self._changes and folder not in self._subfolders:
            return self.base.children(folder)
        merged = {**self.base.children(folder), **self._changes.get(folder, {})}
        for name in self._subfolders.get(folder, ()):
            existing = merged.get(name)
            if self.children(paths.child(folder, name)):
                merged[name] = Node(FOLDER)
            elif existing is not None and existing.kind == FOLDER:
                # As in git, a folder disappears when its last file is deleted.
                merged[name] = None
        return {name: node for name, node in merged.items() if node is not None}


def underlying_tree(snapshot: Snapshot) -> TreeSnapshot:
    """Return the git tree that lies under any overlays."""
    while isinstance(snapshot, Overlay):
        snapshot = snapshot.base
    assert isinstance(snapshot, TreeSnapshot)
    return snapshot


def read_node(node: Node, objects: Objects | None) -> bytes:
    """Return a file's bytes, from memory, from the disk or from git."""
    if isinstance(node.content, bytes):
        return node.content
    if node.content is not None:
        with open(node.content, "rb") as file:
            return file.read()
    assert objects is not None
    return objects.read(node.oid)


def node_size(node: Node, objects: Objects | None) -> int:
    """Return a file's size in bytes, without reading it."""
    if isinstance(node.content, bytes):
        return len(node.content)
    if node.content is not None:
        return os.path.getsize(node.content)
    assert objects is not None
    return objects.size(node.oid)


def changed_paths(before: Snapshot, after: Snapshot) -> list[str]:
    """List the files, symlinks and submodules that differ. Equal subtrees are never opened."""
    if not before.children(""):
        return sorted(after.walk())
    changed = []
    pending = [""]
    while pending:
        folder = pending.pop()
        old_listing = before.children(folder)
        new_listing = after.children(folder)
        if old_listing is new_listing:
            continue
        for name in old_listing.keys() | new_listing.keys():
            old = old_listing.get(name)
            new = new_listing.get(name)
            # A folder without a git id compares equal whatever is in it, so it must be opened.
            if old is not None and old == new and (old.oid or old.kind != FOLDER):
                continue
            kinds = {node.kind for node in (old, new) if node is not None}
            if FOLDER in kinds:
                pending.append(paths.child(folder, name))
            if kinds != {FOLDER}:
                changed.append(paths.child(folder, name))
    return sorted(changed)
