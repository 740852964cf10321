"""A command for each mutation, built from its declaration."""

from typing import Any, Literal, get_args, get_origin

import click

from mnemo.core.model.errors import MnemoError, UnreadableError
from mnemo.core.model.text import normalise
from mnemo.features.store.mutations.registry import (
    COMMAS,
    FILE,
    LINES,
    MUTATIONS,
    SWITCH,
    Mutation,
    Parameter,
)
from mnemo.features.store.mutations.run import preview_mutation, run_mutation
from mnemo.features.store.options import open_store_gate, store_options
from mnemo.frontend.outcomes import read_file
from mnemo.frontend.output import notify, say
from mnemo.frontend.rendering.data import dumps
from mnemo.frontend.writing import report_receipt, show_diff

_STANDARD_INPUT = "-"
_METAVARS = {FILE: "FILE", LINES: "FILE", COMMAS: "A,B"}


def _read_text(path: str) -> str:
    """Read the text of a file that an option names or, for `-`, of standard input."""
    try:
        text = normalise(read_file(path), strict=True)
    except UnreadableError as error:
        raise MnemoError(f"cannot read {path}: {error}") from None
    if text is None:
        raise MnemoError(f"{path} is not a text file")
    return text.decode()


def _option_for(parameter: Parameter) -> click.Option:
    """Make the command-line option that gives a mutation's parameter."""
    names = [parameter.flag.name, parameter.name]
    if parameter.flag.form == SWITCH:
        return click.Option(names, is_flag=True, help=parameter.flag.help)
    value_type: click.ParamType[Any] = click.STRING
    if get_origin(parameter.type) is Literal:
        value_type = click.Choice(get_args(parameter.type))
    return click.Option(
        names,
        type=value_type,
        required=parameter.required,
        metavar=_METAVARS.get(parameter.flag.form),
        help=parameter.flag.help,
    )


def _argument_from(parameter: Parameter, written: str) -> object:
    """Turn an option's text into the parameter's value, by splitting it or reading its file."""
    form = parameter.flag.form
    if form == COMMAS:
        return written.split(",")
    if form == LINES:
        return _read_text(written).split("\n")
    if form == FILE:
        return _read_text(written)
    return written


def _refuse_two_standard_inputs(mutation: Mutation, options: dict[str, Any]) -> None:
    """Raise if more than one of the options that name a file is `-`."""
    stdin_options = 0
    for parameter in mutation.parameters:
        if parameter.flag.form in (FILE, LINES) and options[parameter.name] == _STANDARD_INPUT:
            stdin_options += 1
    if stdin_options > 1:
        raise click.UsageError("only one file can come from standard input")


def _arguments_from(mutation: Mutation, options: dict[str, Any]) -> dict[str, object]:
    """Convert the options that the user gave to keyword arguments for the mutation's function."""
    arguments = {}
    for parameter in mutation.parameters:
        written = options[parameter.name]
        if written is not None:
            arguments[parameter.name] = _argument_from(parameter, written)
    return arguments


def _print_preview(diff: list[str], as_json: bool) -> None:
    if as_json:
        say(dumps({"dry_run": True, "diff": diff}), end="")
    else:
        show_diff(diff)


def _command_for(mutation: Mutation, name: str) -> click.Command:
    """Make the click command `name`, which runs `mutation` and prints what it changed."""

    @click.option("--json", "as_json", is_flag=True, help="Print a receipt.")
    @click.option("--dry-run", is_flag=True, help="Print the diff, and write nothing.")
    @click.option("--no-regenerate", is_flag=True, help="Leave the rendered page as it is.")
    @store_options
    def run(
        as_json: bool,
        dry_run: bool,
        no_regenerate: bool,
        sidecar: str | None,
        output: str | None,
        **options: Any,
    ) -> None:
        """Run the mutation with the command line's options, and print its receipt."""
        _refuse_two_standard_inputs(mutation, options)
        arguments = _arguments_from(mutation, options)
        with open_store_gate(sidecar, output) as gate:
            if dry_run:
                diff = preview_mutation(gate, mutation, arguments, regenerate=not no_regenerate)
                _print_preview(diff, as_json)
                return
            receipt = run_mutation(gate, mutation, arguments, regenerate=not no_regenerate)
        notify(gate.notices)
        summary = ""
        if mutation.name in ("remove_section", "remove_inventory_entry"):
            summary = f"Removed {receipt.target_id} from {receipt.sidecar_path}."
        # The receipt names the command as it was typed, which may be an alias of the mutation.
        report_receipt(receipt._replace(primitive=name.replace("-", "_")), as_json, summary)

    own_options: list[click.Parameter] = list(map(_option_for, mutation.parameters))
    return click.command(name, params=own_options, help=mutation.description)(run)


def mutation_commands() -> list[click.Command]:
    """Give a command for each name of each mutation."""
    commands = []
    for mutation in MUTATIONS.values():
        for name in (mutation.name.replace("_", "-"), *mutation.aliases):
            commands.append(_command_for(mutation, name))
    return commands
