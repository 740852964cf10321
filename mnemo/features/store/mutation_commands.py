"""A command for each mutation, built from its declaration."""

import sys
from typing import Any, Literal, get_args, get_origin

import click

from mnemo.core.model.errors import MnemoError, UnreadableError
from mnemo.core.model.text import normalise
from mnemo.features.store.mutations.registry import (
    COMMAS,
    FILE,
    LINES,
    MUTATIONS,
    Mutation,
    Parameter,
)
from mnemo.features.store.mutations.run import run_mutation
from mnemo.features.store.options import open_store_gate, store_options
from mnemo.frontend.output import notify
from mnemo.frontend.writing import report_receipt


def read_text(path: str) -> str:
    """A file argument, or with `-` standard input."""
    try:
        if path == "-":
            data = sys.stdin.buffer.read()
        else:
            with open(path, "rb") as file:
                data = file.read()
        text = normalise(data, strict=True)
    except (OSError, UnreadableError) as error:
        raise MnemoError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if text is None:
        raise MnemoError(f"{path} is not a text file")
    return text.decode()


def _option(parameter: Parameter) -> click.Option:
    flag = parameter.flag
    is_choice = get_origin(parameter.type) is Literal
    return click.Option(
        [flag.name, parameter.name],
        type=click.Choice(get_args(parameter.type)) if is_choice else str,
        required=parameter.required,
        metavar={FILE: "FILE", LINES: "FILE", COMMAS: "A,B"}.get(flag.form),
        help=flag.help,
    )


def _value(parameter: Parameter, given: str) -> object:
    if parameter.flag.form == COMMAS:
        return given.split(",")
    if parameter.flag.form == LINES:
        return read_text(given).split("\n")
    return read_text(given) if parameter.flag.form == FILE else given


def _command(mutation: Mutation, name: str) -> click.Command:
    @click.option("--json", "as_json", is_flag=True, help="Print a receipt.")
    @click.option("--no-regenerate", is_flag=True, help="Leave the rendered page as it is.")
    @store_options
    def run(
        as_json: bool, no_regenerate: bool, sidecar: str | None, output: str | None, **given: Any
    ) -> None:
        present = [each for each in mutation.parameters if given[each.name] is not None]
        if sum(given[each.name] == "-" and each.flag.form in (FILE, LINES) for each in present) > 1:
            raise click.UsageError("only one file can come from standard input")
        if output == "-":
            raise click.UsageError("--output names the page's file; `generate-docs` can print it")
        arguments = {each.name: _value(each, given[each.name]) for each in present}
        with open_store_gate(sidecar, output) as gate:
            receipt = run_mutation(gate, mutation, arguments, regenerate=not no_regenerate)
        notify(gate.notices)
        removal = f"Removed {receipt.target_id} from {receipt.sidecar_path}."
        summary = removal if mutation.name == "remove_section" else ""
        report_receipt(receipt._replace(primitive=name.replace("-", "_")), as_json, summary)

    options: list[click.Parameter] = list(map(_option, mutation.parameters))
    return click.command(name, params=options, help=mutation.description)(run)


def mutation_commands() -> list[click.Command]:
    """Give a command for each name of each mutation."""
    commands = []
    for mutation in MUTATIONS.values():
        for name in (mutation.name.replace("_", "-"), *mutation.aliases):
            commands.append(_command(mutation, name))
    return commands
