"""Joining what many files say of a command line into commands that hold one another.

What cannot be placed is *loose*, and counts under every command. So a part that is not understood
can only make mnemo accept more.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from mnemo.core.model import paths
from mnemo.features.mentions.commandline.facts import (
    ALIAS,
    TAKES_ANY_FLAG,
    TAKES_ARGUMENTS,
    Flag,
    Interface,
    Mount,
)

# A command was mounted here whose definition was not found.
UNREAD = "unread"


@dataclass(eq=False)
class Node:
    """A command, or a nameless part that commands include."""

    path: str
    names: tuple[str, ...] = ()
    # Each flag with the file that defines it, and each subcommand with its names here.
    flags: list[tuple[str, Flag]] = field(default_factory=list)
    children: list[tuple[tuple[str, ...], "Node"]] = field(default_factory=list)
    included: list["Node"] = field(default_factory=list)
    traits: set[str] = field(default_factory=set)
    has_parent: bool = False

    @cached_property
    def parts(self) -> list["Node"]:
        """This node, and all that it includes."""
        parts = [self]
        for part in parts:
            parts += [inner for inner in part.included if inner not in parts]
        return parts

    @cached_property
    def subcommands(self) -> list[tuple[tuple[str, ...], "Node"]]:
        found = []
        for part in self.parts:
            for names, child in part.children:
                aliases = [t.removeprefix(ALIAS) for t in child.all_traits if t.startswith(ALIAS)]
                found.append(((*names, *aliases), child))
        return found

    @cached_property
    def all_flags(self) -> list[tuple[str, Flag]]:
        return [flag for part in self.parts for flag in part.flags]

    @cached_property
    def all_traits(self) -> set[str]:
        return {trait for part in self.parts for trait in part.traits}


class Forest:
    """All the commands of one language's files."""

    def __init__(self, interfaces: Mapping[str, Interface]) -> None:
        self.interfaces = interfaces
        self.loose_flags: list[tuple[str, Flag]] = []
        # The files that give the program itself a trait, by trait.
        self.program_traits: defaultdict[str, list[str]] = defaultdict(list)
        self._by_handle: dict[tuple[str, str], Node] = {}
        self._by_name: defaultdict[str, list[Node]] = defaultdict(list)
        self._stand_ins: list[Node] = []
        for path, interface in interfaces.items():
            for command in interface.commands:
                self._by_handle[path, command.handle] = Node(path, command.names)
            for name, handle in interface.bindings:
                self._by_name[name].append(self._by_handle[path, handle])
        for path, interface in interfaces.items():
            self._attach(path, interface)

    @property
    def nodes(self) -> list[Node]:
        return [*self._by_handle.values(), *self._stand_ins]

    @cached_property
    def names(self) -> set[str]:
        """Every flag and subcommand, wherever it stands."""
        return {name for interface in self.interfaces.values() for name in interface.names()}

    @cached_property
    def computes(self) -> set[str]:
        """The kinds of name of which some file works some out as it runs."""
        return {kind for interface in self.interfaces.values() for kind in interface.computes}

    def _attach(self, path: str, interface: Interface) -> None:
        for flag in (*interface.flags, *interface.compared):
            owners = self.nodes_for(path, flag.owner)
            for owner in owners:
                owner.flags.append((path, flag))
            if not owners:
                self.loose_flags.append((path, flag))
        for handle, trait in interface.traits:
            for node in self.nodes_for(path, handle):
                node.traits.add(trait)
            if not handle:
                self.program_traits[trait].append(path)
        for mount in interface.mounts:
            self._mount(path, mount)

    def _mount(self, path: str, mount: Mount) -> None:
        parents = self.nodes_for(path, mount.parent)
        children = self.nodes_for(path, mount.child)
        if mount.names:
            # The mount's name replaces the child's own, so a node of that name includes the child.
            named = Node(path, mount.names, included=children)
            if not children:
                named.traits.update((UNREAD, TAKES_ARGUMENTS, TAKES_ANY_FLAG))
            for child in children:
                child.has_parent = True
            self._stand_ins.append(named)
            children = [named]
        for parent in parents:
            if not children:
                parent.traits.add(UNREAD)
            for child in children:
                if child is parent:
                    continue
                child.has_parent = True
                if child.names:
                    parent.children.append((child.names, child))
                else:
                    parent.included.append(child)

    def nodes_for(self, path: str, handle: str) -> list[Node]:
        """Give the commands that a handle in a file may mean: none if it is not known."""
        if node := self._by_handle.get((path, handle)):
            return [node]
        words = [word for word in handle.split(".") if word not in ("self", "super", "crate")]
        # `cloud.app.command` is `app` of `cloud`, and `cmd.NewRoot` is `NewRoot` of `cmd`.
        for index in reversed(range(len(words))):
            if nodes := _nearest(self._by_name.get(words[index], []), path, words[:index]):
                return nodes
        return []


def _nearest(candidates: list[Node], path: str, module: list[str]) -> list[Node]:
    """Choose among commands of one name: by their module, or else the nearest to the file."""
    if module:
        *packages, name = module
        # A package may pass on what one of its modules defines.
        nodes = [node for node in candidates if name in _module_names(node.path)] or [
            node for node in candidates if name in node.path.split("/")
        ]
        for package in reversed(packages):
            nodes = [node for node in nodes if package in node.path.split("/")] or nodes
        return nodes
    in_file = [node for node in candidates if node.path == path]
    in_folder = [node for node in candidates if paths.parent(node.path) == paths.parent(path)]
    return in_file or in_folder or candidates


def _module_names(path: str) -> tuple[str, ...]:
    if re.fullmatch(r"__init__\.py|index\.\w+|mod\.rs|.*\.go", paths.name(path)):
        return (paths.name(paths.parent(path)),)
    return (paths.name(path).partition(".")[0], paths.stem(path))


def descendants(nodes: Iterable[Node]) -> Iterator[Node]:
    """Yield these commands and all below them, each once."""
    seen = set(nodes)
    pending = list(nodes)
    while pending:
        node = pending.pop()
        yield node
        for _, child in node.subcommands:
            if child not in seen:
                seen.add(child)
                pending.append(child)
