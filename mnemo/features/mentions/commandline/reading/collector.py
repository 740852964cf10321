"""Gathering what the readers find in one file, and working out which command each part is of."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from mnemo.features.mentions.commandline.facts import (
    ALIAS,
    Binding,
    Command,
    Flag,
    Interface,
    Mount,
    Trait,
)
from mnemo.features.mentions.commandline.reading.variables import Variables
from mnemo.features.mentions.facts import FLAG, SUBCOMMAND
from mnemo.formats.source import syntax
from mnemo.formats.source.languages import node_text
from mnemo.formats.source.syntax import Call

if TYPE_CHECKING:
    from tree_sitter import Node

_NAME = r"\w[\w:.-]*"
# A chain of aliases and calls is followed no further than this.
_MAX_STEPS = 2000


class Collector:
    """The readers name commands by syntax nodes, which `interface` turns into handles."""

    def __init__(self, root: "Node", utf8: bytes) -> None:
        self.root = root
        self.utf8 = utf8
        self.variables = Variables(root, utf8)
        self.computes: set[str] = set()
        # By the id of the node that makes each.
        self._commands: dict[int, tuple[Node, Command]] = {}
        self._flags: list[tuple[Node | None, Flag]] = []
        self._mounts: list[tuple[Node | None, Node, tuple[str, ...]]] = []
        self._aliases: list[tuple[Node | None, tuple[str, ...]]] = []
        self._traits: list[tuple[Node | None, str]] = []

    def calls(self, names: bytes) -> Iterator[Call]:
        return syntax.calls_to(self.root, self.utf8, names)

    def flag_name(self, node: "Node | None") -> str:
        return self._text_of(node, FLAG)

    def command_name(self, node: "Node | None") -> str:
        return self._text_of(node, SUBCOMMAND)

    def _text_of(self, node: "Node | None", kind: str) -> str:
        """Give a name that is written as a string, or as a constant of this file.

        For any other expression give "", and note that the file computes such names.
        """
        if node is None:
            return ""
        text = syntax.string_value(node)
        if text is None and node.type == "identifier":
            text = syntax.string_value(self.variables.value_of(node))
        if text is None and node.type == "binary_expression":
            # The name is whole in `"fire [" + pots + "]"`.
            opening = re.match(r"""["'`]([\w-]+ )""", node_text(node))
            text = opening[1] if opening else None
        if text is None:
            self.computes.add(kind)
        return text or ""

    def command(self, node: "Node", names: Iterable[str] = ()) -> None:
        """Note that the expression or definition `node` makes a command."""
        # The calls of a chain all start at one offset, but each ends at its own.
        command = Command(f"@{node.end_byte}", _valid(names), _own_start(node), node.end_byte)
        self._commands[node.id] = node, command

    def flag(
        self, owner: "Node | None", names: Iterable[str], node: "Node", is_hidden: bool = False
    ) -> None:
        """Note a flag of the command `owner`. Its names have no dashes in front."""
        long_names = tuple(f"--{name}" for name in _valid(names) if len(name) > 1)
        if long_names:
            flag = Flag(long_names, "", _own_start(node), node.end_byte, is_hidden)
            self._flags.append((owner, flag))

    def mount(self, parent: "Node | None", child: "Node", names: Iterable[str] = ()) -> None:
        self._mounts.append((parent, child, _valid(names)))

    def alias(self, command: "Node | None", names: Iterable[str]) -> None:
        self._aliases.append((command, _valid(names)))

    def outer_alias(self, command: "Node", names: Iterable[str]) -> None:
        """Note more names for whichever command includes this unnamed one."""
        self._traits += [(command, ALIAS + name) for name in names]

    def trait(self, command: "Node | None", trait: str) -> None:
        """Note a trait of a command, or with None of the program itself."""
        self._traits.append((command, trait))

    def interface(self) -> Interface:
        """Give all that was noted, with each node replaced by the handle of its command."""
        commands = {command.handle: command for _, command in self._commands.values()}
        for node, names in self._aliases:
            if command := commands.get(self._handle(node)):
                commands[command.handle] = command._replace(names=command.names + names)
        flags = [flag._replace(owner=self._handle(owner)) for owner, flag in self._flags]
        mounts = []
        for parent, child, names in self._mounts:
            handles = self._handle(parent), self._handle(child)
            arguments = child.parent or child
            mounts.append(Mount(*handles, names, arguments.start_byte, arguments.end_byte))
        traits = []
        for node, trait in self._traits:
            # The trait of a command that cannot be told is not the program's.
            if node is None or self._handle(node):
                traits.append(Trait(self._handle(node), trait))
        return Interface(
            tuple(commands.values()),
            tuple(flags),
            tuple(mounts),
            tuple(traits),
            tuple(self._bindings()),
            computes=tuple(sorted(self.computes)),
        )

    def _handle(self, node: "Node | None") -> str:
        """Follow an expression through variables and chained calls to the command that it is."""
        for _ in range(_MAX_STEPS):
            if node is None:
                break
            node = syntax.unwrapped(node)
            if node.id in self._commands:
                return self._commands[node.id][1].handle
            if call := syntax.as_call(node):
                if call.receiver is None:
                    return self.variables.outside_name(call.name)
                if self._is_from_outside(call.receiver):
                    return f"{self._outside_name(call.receiver)}.{call.name}"
                # Most methods give their command back, or a part of it such as its flags.
                node = call.receiver
            elif self._is_from_outside(node):
                return self._outside_name(node)
            else:
                node = self.variables.value_of(node)
        return ""

    def _is_from_outside(self, node: "Node") -> bool:
        """Tell whether a node is a name, maybe dotted, to which this file gives no value."""
        is_name = re.fullmatch(r"\w+(?:(?:\.|::)\w+)*", node_text(node)[:200])
        return bool(is_name) and not self.variables.is_bound(node)

    def _outside_name(self, node: "Node") -> str:
        return self.variables.outside_name(node_text(node).replace("::", "."))

    def _bindings(self) -> Iterator[Binding]:
        """Yield the top-level variable or function through which each command leaves the file.

        A function is taken to return the commands that it makes and mounts on no other.
        """
        mounted_within = set()
        for parent, child, _ in self._mounts:
            if self._handle(parent).startswith("@") and (holder := _holder(child)):
                mounted_within.add((holder.id, self._handle(child)))
        for node, command in self._commands.values():
            holder = _holder(node)
            if holder is None or (holder.id, command.handle) in mounted_within:
                continue
            name = holder.child_by_field_name("name") or holder.child_by_field_name("left")
            if name is not None:
                yield Binding(node_text(name), command.handle)


def _valid(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for name in dict.fromkeys(names) if re.fullmatch(_NAME, name))


def _own_start(node: "Node") -> int:
    """Give where a node starts or, for a call in a chain, where its own method's name does.

    A field or a variant of Rust starts with the attributes and the help text above it.
    """
    if node.type in ("field_declaration", "enum_variant"):
        while (above := node.prev_named_sibling) and re.search("attribute|comment", above.type):
            node = above
        return node.start_byte
    call = syntax.as_call(node)
    if call and call.receiver and syntax.as_call(call.receiver):
        return node.named_children[0].named_children[-1].start_byte
    return node.start_byte


def _holder(node: "Node") -> "Node | None":
    """Give the outermost function, variable or type that a node is, or is a part of."""
    holder = None
    for enclosing in (node, *syntax.ancestors(node)):
        if enclosing.type == "decorated_definition":
            holder = enclosing.named_children[-1]
        elif syntax.is_function(enclosing) or re.fullmatch(
            r"assignment|variable_declarator|var_spec|(?:struct|enum)_item", enclosing.type
        ):
            holder = enclosing
    return holder
