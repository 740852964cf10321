"""cobra with its flags, which the standard `flag` declares alike, and urfave/cli."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mnemo.features.mentions.commandline.facts import HIDDEN, TAKES_ANY_FLAG, TAKES_ARGUMENTS
from mnemo.features.mentions.commandline.reading.collector import Collector
from mnemo.formats.source import syntax
from mnemo.formats.source.languages import node_text
from mnemo.formats.source.syntax import Call

if TYPE_CHECKING:
    from tree_sitter import Node

# `BoolVarP`, `StringSlice`, `Var`.
_FLAG_METHOD = (
    rb"(?:Bool|String|U?[Ii]nt|Float|Duration|Count|IP|Bytes|Text|Time|Func|Var)[A-Za-z0-9]*"
)
_FLAG_SET = r"(?i)flag|\A(?:\w?fs?|\w*set)\Z"
# A project's own wrapper, such as `StringEnumFlag(cmd, &state, "state", ...)`.
_FLAG_WRAPPER = rb"(?!Get|Lookup|Mark|RegisterFlagCompletion|NewFlagSet|Bind)\w*Flag\w*"
# What a usage may show after the name of a command that takes no arguments.
_NO_ARGUMENT = r"(?i)[\[<{]*(?:(?:sub-?)?commands?|flags|options)[\]>}.]*"


def read_cobra(found: Collector) -> None:
    for literal, body in _literals(found, rb"cobra\.Command"):
        settings = syntax.fields(body)
        name, *usage = found.command_name(settings.get("Use")).split() or [""]
        found.command(literal, [name, *syntax.strings(settings.get("Aliases"))])
        accepted = node_text(settings["Args"]) if "Args" in settings else "NoArgs"
        shows_argument = any(not re.fullmatch(_NO_ARGUMENT, word) for word in usage)
        if shows_argument or "NoArgs" not in accepted or "args[" in node_text(body):
            found.trait(literal, TAKES_ARGUMENTS)
        if settings.keys() & {"DisableFlagParsing", "FParseErrWhitelist"}:
            found.trait(literal, TAKES_ANY_FLAG)
        if "Hidden" in settings or "Deprecated" in settings:
            found.trait(literal, HIDDEN)
    for call in found.calls(rb"AddCommand"):
        for child in call.positional:
            found.mount(call.receiver, child)
    hidden = set()
    for call in found.calls(rb"MarkHidden|MarkDeprecated"):
        hidden.update(syntax.strings(*call.positional[:1]))
    for call in found.calls(_FLAG_METHOD):
        _read_flag(found, call, hidden)
    for call in found.calls(_FLAG_WRAPPER):
        if len(call.positional) > 2:
            found.flag(None, syntax.strings(*call.positional)[:1], call.node)


def _read_flag(found: Collector, call: Call, hidden: set[str]) -> None:
    """Read `cmd.Flags().Bool("wet", ...)`, or `flags.BoolVar(&wet, "wet", ...)`."""
    position = 1 if "Var" in call.name else 0
    if call.receiver is None or len(call.positional) < position + 2:
        return
    written = call.positional[position]
    if re.search(_FLAG_SET, node_text(call.receiver)):
        name = found.flag_name(written)
    else:
        # A flag set of any name takes a default and a help text too.
        name = (len(call.positional) > 2 and syntax.string_value(written)) or ""
    found.flag(call.receiver, [name], call.node, name in hidden)


def read_urfave(found: Collector) -> None:
    commands = set()
    for literal, body in _literals(found, rb"cli\.(?:Command|App)"):
        commands.add(literal.id)
        settings = syntax.fields(body)
        names = _names(found.command_name(settings.get("Name")), settings)
        found.command(literal, [] if node_text(literal).startswith("cli.App") else names)
        for key in ("Commands", "Subcommands"):
            for child in syntax.elements(settings.get(key)):
                found.mount(literal, child)
        if settings.keys() & {"ArgsUsage", "Arguments", "Action", "DefaultCommand"}:
            found.trait(literal, TAKES_ARGUMENTS)
        if "SkipFlagParsing" in settings:
            found.trait(literal, TAKES_ANY_FLAG)
        if "Hidden" in settings:
            found.trait(literal, HIDDEN)
    for literal, body in _literals(found, rb"cli\.\w+Flag"):
        settings = syntax.fields(body)
        owner = next((node for node in syntax.ancestors(literal) if node.id in commands), None)
        names = _names(found.flag_name(settings.get("Name")), settings)
        found.flag(owner, names, literal, "Hidden" in settings)


def _names(written: str, settings: dict[str, "Node"]) -> list[str]:
    """Give a name and its aliases, which the first version writes as `Name: "cone, c"`."""
    return [*map(str.strip, written.split(",")), *syntax.strings(settings.get("Aliases"))]


def _literals(found: Collector, type_name: bytes) -> Iterator[tuple["Node", "Node"]]:
    """Yield each literal of a type, with its body. In a slice, the items may omit the type."""
    for match in re.finditer(rb"\b%s(?=\{)" % type_name, found.utf8):
        named = syntax.node_at(found.root, *match.span())
        if named.type != "qualified_type":
            continue
        literal = next(
            (node for node in syntax.ancestors(named) if node.type == "composite_literal"), None
        )
        if literal is None:
            continue
        if literal.named_children[0] == named:
            yield literal, literal.named_children[-1]
            continue
        for item in syntax.elements(literal):
            if item.type == "literal_value":
                yield item, item
