"""The snapshot interface, and its two forms: a git tree, and changes laid over a snapshot."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from mnemo.model import paths
from mnemo.model.text import nfc
from mnemo.snapshot.objects import Objects

FILE, FOLDER, SYMLINK, SUBMODULE = "file", "folder", "symlink", "submodule"
_KINDS = {0o10: FILE, 0o04: FOLDER, 0o12: SYMLINK, 0o16: SUBMODULE}
_MAX_SYMLINK_HOPS = 40


class Node(NamedTuple):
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
    return Node(_KINDS[mode >> 12], oid)


class Snapshot(ABC):
    """An unchanging set of files."""

    def __init__(self, objects: Objects | None) -> None:
        self.objects = objects
        self._listings: dict[str, Mapping[str, Node]] = {}

    @abstractmethod
    def _list(self, folder: str) -> Mapping[str, Node]: ...

    def children(self, folder: str) -> Mapping[str, Node]:
        listing = self._listings.get(folder)
        if listing is None:
            listing = self._listings[folder] = self._list(folder)
        return listing

    def node(self, path: str) -> Node | None:
        """What is at exactly `path`. Symlinks are not followed."""
        folder, _, name = path.rpartition("/")
        return self.children(folder).get(name) if path else Node(FOLDER)

    def is_file(self, path: str) -> bool:
        node = self.node(path)
        return node is not None and node.kind == FILE

    def walk(self, top: str = "") -> Iterator[str]:
        """Every path below `top` that is not a folder."""
        pending = [top]
        if not top:
            underlying(self).list_all()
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
        """Follow symlinks to what `path` names, telling `visit` each path that mattered.

        A submodule is returned for any path inside it, and so is a symlink that leaves the tree.
        """
        visit(path)
        node = self.node(path)
        if node is not None and node.kind != SYMLINK:
            return Found(path, node.kind)
        pending, current, hops = path.split("/")[::-1], "", 0
        while pending:
            current = paths.child(current, self._stored_name(current, pending.pop()))
            visit(current)
            node = self.node(current)
            if node is None or hops > _MAX_SYMLINK_HOPS:
                return None
            if node.kind == SUBMODULE:
                break
            if node.kind == SYMLINK:
                written = self.read(current).decode(errors="surrogateescape")
                target = None if written[:1] == "/" else paths.join(paths.parent(current), written)
                if target is None:
                    break
                pending += target.split("/")[::-1] if target else []
                current, node, hops = "", Node(FOLDER), hops + 1
        return None if node is None else Found(current, node.kind)

    def _stored_name(self, folder: str, name: str) -> str:
        """`name` as the tree spells it, which may be in the other Unicode normal form."""
        children = self.children(folder)
        if name.isascii() or name in children:
            return name
        return min((other for other in children if nfc(other) == nfc(name)), default=name)


class TreeSnapshot(Snapshot):
    """A git tree. Without one, the empty snapshot."""

    def __init__(self, objects: Objects | None, tree: str = "", commit: str = "") -> None:
        super().__init__(objects)
        self.tree, self.commit = tree, commit
        self._is_listed = not tree

    def list_all(self) -> None:
        """One command is much faster than a request for each folder."""
        if self._is_listed or self.objects is None:
            return
        self._is_listed, new = True, tuple.__new__
        listings: dict[str, dict[str, Node]] = {"": {}}
        for record in self.objects.git.records("ls-tree", "-rtz", "--full-tree", self.tree):
            header, _, path = record.partition("\t")
            folder, _, name = path.rpartition("/")
            kind = _KINDS[int(header[:2], 8)]
            listings[folder][name] = new(Node, (kind, header.rpartition(" ")[2], None))
            if kind == FOLDER:
                listings[path] = {}
        # An overlay tells by identity that a folder is unchanged.
        self._listings = listings | self._listings

    def _list(self, folder: str) -> Mapping[str, Node]:
        # Descending from the top keeps a path of any depth off the call stack.
        listing = self._parse(self.tree) if not folder else self.children("")
        current = ""
        for name in filter(None, folder.split("/")):
            node, current = listing.get(name), paths.child(current, name)
            if node is None or node.kind != FOLDER:
                return {}
            if current not in self._listings:
                self._listings[current] = self._parse(node.oid)
            listing = self._listings[current]
        return listing

    def _parse(self, oid: str) -> Mapping[str, Node]:
        if not oid or self.objects is None:
            return {}
        entry = rb"(?s)([0-7]+) ([^\0]+)\0(.{%d})" % (len(oid) // 2)
        # A named tuple's own constructor would be a third of the time.
        new = tuple.__new__
        return {
            name.decode(errors="surrogateescape"): new(
                Node, (_KINDS[int(mode, 8) >> 12], raw.hex(), None)
            )
            for mode, name, raw in re.findall(entry, self.objects.read(oid))
        }


class Overlay(Snapshot):
    """`base` with some files replaced, added or, where the node is None, deleted."""

    def __init__(self, base: Snapshot, changes: Changes) -> None:
        super().__init__(base.objects)
        self.base = base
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
        if folder not in self._changes and folder not in self._subfolders:
            return self.base.children(folder)
        merged = {**self.base.children(folder), **self._changes.get(folder, {})}
        for name in self._subfolders.get(folder, ()):
            existing = merged.get(name)
            if self.children(paths.child(folder, name)):
                merged[name] = Node(FOLDER)
            elif existing is not None and existing.kind == FOLDER:
                merged[name] = None
        return {name: node for name, node in merged.items() if node is not None}


def underlying(snapshot: Snapshot) -> TreeSnapshot:
    while isinstance(snapshot, Overlay):
        snapshot = snapshot.base
    assert isinstance(snapshot, TreeSnapshot)
    return snapshot


def read_node(node: Node, objects: Objects | None) -> bytes:
    if isinstance(node.content, bytes):
        return node.content
    if node.content is not None:
        with open(node.content, "rb") as file:
            return file.read()
    assert objects is not None
    return objects.read(node.oid)


def node_size(node: Node, objects: Objects | None) -> int:
    if isinstance(node.content, bytes):
        return len(node.content)
    if node.content is not None:
        return os.path.getsize(node.content)
    assert objects is not None
    return objects.size(node.oid)


def changed_paths(before: Snapshot, after: Snapshot) -> list[str]:
    """The files, symlinks and submodules that differ. Equal subtrees are never opened."""
    if not before.children(""):
        return sorted(after.walk())
    changed, pending = [], [""]
    while pending:
        folder = pending.pop()
        old, new = before.children(folder), after.children(folder)
        if old is new:
            continue
        for name in old.keys() | new.keys():
            left, right = old.get(name), new.get(name)
            kinds = {node.kind for node in (left, right) if node is not None}
            if left == right and left is not None and (left.oid or left.kind != FOLDER):
                continue
            if FOLDER in kinds:
                pending.append(paths.child(folder, name))
            if kinds != {FOLDER}:
                changed.append(paths.child(folder, name))
    return sorted(changed)
