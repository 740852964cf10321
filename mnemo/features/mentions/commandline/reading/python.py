"""argparse, click and typer."""

import re
from typing import TYPE_CHECKING

from mnemo.features.mentions.commandline.facts import (
    HIDDEN,
    TAKES_ANY_FLAG,
    TAKES_ARGUMENTS,
    TAKES_PREFIXES,
)
from mnemo.features.mentions.commandline.reading.collector import Collector
from mnemo.features.mentions.commandline.reading.variables import kebab
from mnemo.features.mentions.facts import SUBCOMMAND
from mnemo.formats.source import syntax
from mnemo.formats.source.languages import node_text
from mnemo.formats.source.syntax import Call

if TYPE_CHECKING:
    from tree_sitter import Node

# A project's own wrapper counts too, as in `Option("--verbose")` or `_add_flag(parser, "--x")`.
_DECLARES_FLAG = rb"\w*(?:[oO]ption|[aA]rgument|[fF]lag|_opt|_arg)\w*|opt|arg"
# The options of click that have a name unless they are given one.
_READY_MADE = {"confirmation_option": ["yes"], "password_option": ["password"]}
_IS_HIDDEN = r"\bSUPPRESS\b|hidden *= *True"
_PASSES_FLAGS_ON = r"\bREMAINDER\b|ignore_unknown_options"
# click drops these from a function's name, where typer keeps them.
_CLICK_SUFFIX = r"-(?:command|cmd|group|grp)\Z"
# The modules whose `command` makes one that stands alone, as `app.command` does not.
_CLICK_MODULES = r"(?:rich_|async)?click|cloup"
_COMMAND_CLASS = rb"(?m)^ *class \w+\([^()]*(?:Group|Command)\b"


def read_argparse(found: Collector) -> None:
    for call in found.calls(rb"\w*ArgumentParser"):
        found.command(call.node)
        if "allow_abbrev" not in call.keywords:
            found.trait(call.node, TAKES_PREFIXES)
    for call in found.calls(rb"add_parser"):
        name = found.command_name(_name_argument(call))
        # One whose name is computed is nobody's, so that its flags count everywhere.
        found.command(call.node, _with_aliases(name, call))
        if name:
            found.mount(call.receiver, call.node)
    for call in found.calls(_DECLARES_FLAG):
        is_method = call.name == "add_argument"
        is_click_s = _is_decorator(call.node) and call.name.islower()
        if not is_click_s and _enclosing_parameter(call.node) is None:
            _read_flag(found, call, call.receiver if is_method else None)
        if is_method and call.positional:
            _read_positional(found, call)


def _read_positional(found: Collector, call: Call) -> None:
    name = found.flag_name(call.positional[0])
    if name and not name.startswith("-"):
        found.trait(call.receiver, TAKES_ARGUMENTS)
    if re.search(_PASSES_FLAGS_ON, node_text(call.node)):
        found.trait(call.receiver, TAKES_ANY_FLAG)


def _read_flag(found: Collector, call: Call, owner: "Node | None") -> None:
    names = _long_names(call) or _READY_MADE.get(call.name, [])
    is_hidden = bool(re.search(_IS_HIDDEN, node_text(call.node)))
    found.flag(owner, names, call.node, is_hidden)


def _long_names(call: Call) -> list[str]:
    """Give the flags among a call's arguments, without dashes. `"--a/--no-a"` holds two."""
    names = []
    for text in syntax.strings(*call.positional):
        if text.lstrip(" /").startswith("-"):
            names += re.findall(r"(?:\A|[/;] *)--([\w.-]+)", text.strip())
    return names


def _name_argument(call: Call) -> "Node | None":
    return call.keywords.get("name") or next(iter(call.positional), None)


def _with_aliases(name: str, call: Call) -> list[str]:
    if not name:
        return []
    return [name, *syntax.strings(call.keywords.get("aliases"))]


def _is_decorator(node: "Node") -> bool:
    return node.parent is not None and node.parent.type == "decorator"


def _enclosing_parameter(node: "Node") -> "Node | None":
    for ancestor in syntax.ancestors(node):
        if ancestor.parent and ancestor.parent.type == "parameters":
            return ancestor
    return None


# click and typer.


def read_decorators(found: Collector) -> None:
    for call in found.calls(rb"Typer|Group|\w*CommandCollection"):
        found.command(call.node, syntax.strings(_name_argument(call)))
    for call in found.calls(rb"add_typer|add_command"):
        if call.positional:
            name = call.keywords.get("name") or next(iter(call.positional[1:]), None)
            found.mount(call.receiver, call.positional[0], [found.command_name(name)])

    read_functions = set()
    for sign in re.finditer(rb"(?m)^\s*(@)(?:[\w.]+\.)?(?:command|group|callback)\b", found.utf8):
        decorator = syntax.node_at(found.root, *sign.span(1)).parent
        if decorator and decorator.type == "decorator" and decorator.parent:
            _read_function(found, decorator, decorator.parent)
            read_functions.add(decorator.parent.id)
    for call in found.calls(rb"command|run"):
        if call.receiver and not _is_decorator(call.node):
            _read_undecorated(found, call)
    for call in found.calls(_DECLARES_FLAG):
        _read_shared_option(found, call, read_functions)
    _read_classes(found)


def _read_function(found: Collector, decorator: "Node", definition: "Node") -> None:
    """Read a function that `@app.command()`, `@click.group` or `@app.callback()` decorates."""
    function = definition.named_children[-1]
    call = _as_decorating_call(decorator)
    is_alone = call.receiver is None or re.fullmatch(_CLICK_MODULES, node_text(call.receiver))
    if call.name == "callback":
        found.command(definition)
    else:
        found.command(definition, _command_names(found, call, function))
    if not is_alone:
        found.mount(call.receiver, definition)
    if re.search(_PASSES_FLAGS_ON, node_text(decorator)):
        found.trait(definition, TAKES_ANY_FLAG)
    if re.search(_IS_HIDDEN, node_text(decorator)):
        found.trait(definition, HIDDEN)
    if "cls" in call.keywords and call.name == "group":
        # A group of the project's own class may find its subcommands in any way.
        found.computes.add(SUBCOMMAND)
        if "default" in node_text(decorator).lower():
            found.trait(definition, TAKES_ARGUMENTS)

    has_click_parameters = False
    for other in definition.named_children[:-1]:
        if other.type != "decorator" or other == decorator:
            continue
        declaration = _as_decorating_call(other)
        has_click_parameters |= declaration.name in ("option", "argument", "pass_context")
        _read_flag(found, declaration, definition)
        if declaration.name == "argument":
            found.trait(definition, TAKES_ARGUMENTS)
    uses_click = b"click" in found.utf8 and b"typer" not in found.utf8
    if not has_click_parameters and not uses_click:
        _read_parameters(found, function, definition)


def _as_decorating_call(decorator: "Node") -> Call:
    """Give a decorator as a call, even if it is written without brackets."""
    expression = decorator.named_children[0]
    if call := syntax.as_call(expression):
        return call
    if expression.type in syntax.MEMBERS:
        receiver, name = expression.named_children
        return Call(expression, receiver, node_text(name), [], {})
    return Call(expression, None, node_text(expression), [], {})


def _command_names(found: Collector, call: Call, function: "Node") -> list[str]:
    if name := found.command_name(_name_argument(call)):
        return _with_aliases(name, call)
    derived = kebab(function.child_by_field_name("name") or "")
    return [*_with_aliases(re.sub(_CLICK_SUFFIX, "", derived), call), derived]


def _read_parameters(found: Collector, function: "Node", owner: "Node | None") -> None:
    parameters = function.child_by_field_name("parameters")
    for parameter in parameters.named_children if parameters else ():
        _read_parameter(found, parameter, owner)


def _read_parameter(found: Collector, parameter: "Node", owner: "Node | None") -> None:
    """Read a parameter as typer does: `dry_run: bool = False` is `--dry-run`."""
    text = node_text(parameter)
    name = re.match(r"\w+", text)
    if name is None or "comment" in parameter.type or re.search(r"\A\w+: *[\w.]*Context\b", text):
        return
    is_option = "default" in parameter.type or re.search(r"Opt(?:ion)?\b", text)
    if re.search(r"\bArgument\(", text) or not is_option:
        if owner:
            found.trait(owner, TAKES_ARGUMENTS)
        return
    names = []
    for literal in re.findall(r"""[(,]\s*["'](-[\w/ -]+)["']""", text):
        names += re.findall(r"--([\w-]+)", literal)
    is_hidden = bool(re.search(_IS_HIDDEN, text))
    found.flag(owner, names or [kebab(name[0])], parameter, is_hidden)


def _read_undecorated(found: Collector, call: Call) -> None:
    """Read `app.command("fire")(fire)` and `typer.run(main)`, whose function may be anywhere."""
    assert call.receiver is not None
    applied = call.node.parent and syntax.as_call(call.node.parent)
    if call.name == "run" and node_text(call.receiver) == "typer":
        applied = call
    elif call.name == "run" or not applied or applied.node.named_children[0] != call.node:
        return
    if not applied.positional:
        return
    function = applied.positional[0]
    definition = found.variables.value_of(function)
    if call.name == "command":
        name = found.command_name(_name_argument(call)) or kebab(node_text(function).split(".")[-1])
        found.command(applied.node, [name])
        found.mount(call.receiver, applied.node)
        found.trait(applied.node, TAKES_ARGUMENTS)
    if definition and syntax.is_function(definition):
        _read_parameters(found, definition, None)
    elif call.name == "command":
        found.trait(applied.node, TAKES_ANY_FLAG)


def _read_shared_option(found: Collector, call: Call, read_functions: set[int]) -> None:
    """Read an option that is on no command's own function, and so may be on any."""
    parameter = _enclosing_parameter(call.node)
    if parameter is None and not _is_decorator(call.node):
        if call.name != "add_argument":
            _read_flag(found, call, None)
        if call.name == "option" and call.positional:
            found.flag_name(call.positional[0])
        return
    definition = next(node for node in syntax.ancestors(call.node) if "definition" in node.type)
    if definition.id in read_functions or (definition.parent or definition).id in read_functions:
        return
    if parameter:
        _read_parameter(found, parameter, None)
    else:
        _read_flag(found, call, None)


def _read_classes(found: Collector) -> None:
    """Read the `name="mode"` that a subclass of `Group` or `Command` gives itself."""
    for opening in re.finditer(_COMMAND_CLASS, found.utf8):
        definition = syntax.node_at(found.root, opening.end() - 1, opening.end())
        for node in syntax.ancestors(definition):
            if node.type == "class_definition":
                name = re.search(r"""__init__\(\s*(?:name=)?["']([\w-]+)["']""", node_text(node))
                if name:
                    found.command(node.named_children[0], [name[1]])
                break
