"""commander and yargs, and the frameworks that chain their calls alike, such as cac."""

import re
from typing import TYPE_CHECKING

from mnemo.features.mentions.commandline.facts import HIDDEN, TAKES_ANY_FLAG, TAKES_ARGUMENTS
from mnemo.features.mentions.commandline.reading.collector import Collector
from mnemo.features.mentions.commandline.reading.variables import kebab
from mnemo.features.mentions.facts import FLAG, SUBCOMMAND
from mnemo.formats.source import syntax
from mnemo.formats.source.languages import node_text
from mnemo.formats.source.syntax import Call

if TYPE_CHECKING:
    from tree_sitter import Node

_IS_HIDDEN = r"hidden: *true|\.hideHelp\(\)"
# `command: "fire <pot>"` or `export const command = "fire"`, in a module of yargs.
_MODULE_COMMAND = rb"\bcommand(?=(?:: *string)? *[:=] *[\['\"`])"
_MODULE_BUILDER = rb"\bbuilder(?= *[:=] *\{)"


def read_chains(found: Collector) -> None:
    for call in found.calls(rb"Command|createCommand|cac|sade"):
        found.command(call.node, syntax.strings(*call.positional[:1]))
    for call in found.calls(rb"command"):
        _read_command(found, call)
    for call in found.calls(rb"addCommand"):
        if call.positional:
            found.mount(call.receiver, call.positional[0])
    for call in found.calls(rb"name|alias|aliases"):
        _read_alias(found, call)
    for call in found.calls(rb"(?:required|add|create|help)?[oO]ptions?|version|boolean"):
        _read_option(found, call)
    for call in found.calls(rb"arguments?|addArgument"):
        found.trait(call.receiver, TAKES_ARGUMENTS)
    for call in found.calls(rb"allowUnknownOptions?|passThroughOptions"):
        found.trait(call.receiver, TAKES_ANY_FLAG)
    if b"commandDir(" in found.utf8:
        found.computes.add(SUBCOMMAND)
    if re.search(rb"yargs|CommandModule|export const command\b|exports\.command\b", found.utf8):
        _read_modules(found)


def _read_command(found: Collector, call: Call) -> None:
    """Read `.command("fire <pot>")`, which gives the new command unless a description follows."""
    if not call.positional or call.receiver is None:
        return
    usage, *rest = call.positional
    if usage.type not in ("array", "string", "template_string"):
        # A module of yargs, which is read where it stands.
        if usage.type != "object":
            found.computes.add(SUBCOMMAND)
        return
    is_yargs = b"yargs" in found.utf8 or len(rest) > 1
    # A node other than the call stands for it, where the chain goes on with the parent.
    command = usage if is_yargs else call.node
    if _declare(found, command, usage):
        found.mount(call.receiver, command)
    options = " ".join(node_text(node) for node in rest if node.type == "object")
    if re.search(r"isDefault: *true", options):
        found.trait(None, TAKES_ARGUMENTS)
    if re.search(_IS_HIDDEN, options):
        found.trait(command, HIDDEN)
    if len(rest) > 1 and rest[1].type == "object":
        _read_option_table(found, rest[1])


def _declare(found: Collector, command: "Node", usage: "Node") -> bool:
    """Note a command by its usage, such as `fire <pot>`, and tell whether it has a name."""
    usages = [found.command_name(node) for node in syntax.elements(usage)]
    names = [text.split()[0] for text in usages if re.match(r"\w", text)]
    if len(names) < len(usages):
        # `$0`, `*` or `[file]` is what runs when no subcommand is given.
        found.trait(None, TAKES_ARGUMENTS)
    found.command(command, names)
    if any(" " in text for text in usages):
        found.trait(command, TAKES_ARGUMENTS)
    return bool(names)


def _read_alias(found: Collector, call: Call) -> None:
    if len(call.positional) == 1 and call.positional[0].type != "object":
        found.alias(call.receiver, syntax.strings(*call.positional))
    elif call.name == "alias":
        # yargs gives a flag another name this way.
        found.flag(None, syntax.strings(*call.positional), call.node)


def _read_option(found: Collector, call: Call) -> None:
    """Read commander's `.option("-c, --cone <n>")`, or yargs' `.option("cone", {...})`."""
    if not call.positional or call.name == "addOption":
        return
    first = call.positional[0]
    table = found.variables.value_of(first) or first
    if table.type == "object":
        if call.receiver and call.name.startswith("option"):
            _read_option_table(found, table)
        return
    if call.name == "version":
        text = " ".join(syntax.strings(*call.positional[1:2]))
    else:
        text = found.flag_name(first)
    is_method = call.name in ("option", "requiredOption", "helpOption", "version")
    owner = call.receiver if is_method else None
    if text.startswith("-"):
        chain = call.node if is_method else _whole_chain(call.node)
        is_hidden = not is_method and bool(re.search(_IS_HIDDEN, node_text(chain)))
        found.flag(owner, re.findall(r"--([\w.-]+)", text), call.node, is_hidden)
    elif call.receiver and call.name in ("option", "options", "boolean"):
        _read_keyed_option(found, text, call.positional[-1], call.node)


def _whole_chain(node: "Node") -> "Node":
    for ancestor in syntax.ancestors(node):
        if ancestor.start_byte != node.start_byte:
            break
        node = ancestor
    return node


def _read_option_table(found: Collector, table: "Node") -> None:
    for name, settings in syntax.fields(table).items():
        _read_keyed_option(found, name, settings, settings.parent or settings)
    if any(child.type == "spread_element" for child in table.named_children):
        found.computes.add(FLAG)


def _read_keyed_option(found: Collector, name: str, settings: "Node", node: "Node") -> None:
    """Note a flag of yargs, which may be written in either case: `--dry-run` or `--dryRun`."""
    camel = re.sub(r"-(\w)", lambda letter: letter[1].upper(), name)
    aliases = syntax.strings(syntax.fields(settings).get("alias"))
    is_hidden = bool(re.search(_IS_HIDDEN, node_text(settings)))
    found.flag(None, [kebab(name), camel, *aliases], node, is_hidden)


def _read_modules(found: Collector) -> None:
    """Read the commands that yargs is given as objects or as modules."""
    for key in re.finditer(_MODULE_COMMAND, found.utf8):
        if value := _value_after(found, key):
            _declare(found, value, value)
            holder = value.parent and value.parent.parent
            if holder:
                found.alias(value, syntax.strings(syntax.fields(holder).get("aliases")))
    for key in re.finditer(_MODULE_BUILDER, found.utf8):
        if value := _value_after(found, key):
            _read_option_table(found, value)


def _value_after(found: Collector, key: re.Match[bytes]) -> "Node | None":
    """Give the value of the property or variable whose name has matched."""
    name = syntax.node_at(found.root, *key.span())
    if "identifier" not in name.type:
        return None
    for holder in list(syntax.ancestors(name))[:2]:
        if value := holder.child_by_field_name("value") or holder.child_by_field_name("right"):
            return syntax.unwrapped(value)
    return None
