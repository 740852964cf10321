"""Declaring a mutation. Its signature is all that the front ends need."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, TypeVar, get_args

Function = TypeVar("Function", bound=Callable[..., "Subject"])

# How the command line gives a value: as it is, as a file, as a file's lines, with commas, or by
# the option's presence.
VALUE, FILE, LINES, COMMAS, SWITCH = "value", "file", "lines", "commas", "switch"


class Subject(NamedTuple):
    """What a mutation changed."""

    # "section", "changelog_entry", "inventory_entry" or "cross_ref".
    kind: str
    id: str
    # The section was superseded, removed or renamed, so the receipt lists the code that cites it.
    retired: bool = False


class Flag(NamedTuple):
    """The command-line option for a parameter."""

    name: str
    help: str
    # How the option's text gives the value: VALUE, FILE, LINES, COMMAS or SWITCH.
    form: str = VALUE


class Parameter(NamedTuple):
    name: str
    type: Any
    flag: Flag
    default: Any

    @property
    def required(self) -> bool:
        return self.default is inspect.Parameter.empty


class Mutation(NamedTuple):
    name: str
    function: Callable[..., Subject]
    # Other names for the command, as Rust Mnemosyne spells them.
    aliases: tuple[str, ...]
    # Its names as an MCP tool, if it is offered as one.
    tools: tuple[str, ...]

    @property
    def description(self) -> str:
        return inspect.cleandoc(self.function.__doc__ or "")

    @property
    def parameters(self) -> list[Parameter]:
        """List the function's parameters after `edit`. Each is `Annotated[type, Flag(...)]`."""
        _edit, *declared = inspect.signature(self.function).parameters.values()
        parameters = []
        for parameter in declared:
            value_type, flag = get_args(parameter.annotation)
            parameters.append(Parameter(parameter.name, value_type, flag, parameter.default))
        return parameters


MUTATIONS: dict[str, Mutation] = {}


def mutation(
    *aliases: str, tool: bool = False, tool_alias: str = ""
) -> Callable[[Function], Function]:
    """Make a decorator that lists a function in `MUTATIONS`, from which commands are built.

    Its docstring becomes the help, and `aliases` are further names for the command. `tool` offers
    it over MCP too, under the function's name and under any `tool_alias`.
    """

    def register(function: Function) -> Function:
        """Add `function` to `MUTATIONS`, with the names of its MCP tools. Return it."""
        name = function.__name__
        tools = tuple(filter(None, (name, tool_alias))) if tool else ()
        MUTATIONS[name] = Mutation(name, function, aliases, tools)
        return function

    return register


SectionId = Annotated[str, Flag("--section", "The section's id, with or without `§`.")]
Reason = Annotated[str, Flag("--reason", "Why. It is not stored, so put it in the commit too.")]
OptionalDoc = Annotated[
    str | None, Flag("--doc", "Write into this Markdown doc instead of the store.")
]
Doc = Annotated[str, Flag("--doc", "The Markdown doc, relative to the workspace.")]
Body = Annotated[str, Flag("--body-file", "The Markdown text.", FILE)]
