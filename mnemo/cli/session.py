"""Opening the workspace for a command."""

import click

from mnemo.cli.output import Command, progress
from mnemo.edit.journal import is_unfinished
from mnemo.engine.gate import Gate
from mnemo.model import paths
from mnemo.model.errors import MnemoError


def store_options(command: Command) -> Command:
    command = click.option("--output", metavar="FILE", help="The page, if not the configured one.")(
        command
    )
    return click.option("--sidecar", metavar="FILE", help="The store, if not the configured one.")(
        command
    )


def open_gate(
    *, no_cache: bool = False, sidecar: str | None = None, page: str | None = None
) -> Gate:
    gate = Gate(cache=not no_cache, progress=progress, parallel=True)
    for setting, written in (("store", sidecar), ("page", page)):
        if written:
            gate.overrides[setting] = paths.join(gate.start, gate.relative(written))
            if not gate.overrides[setting]:
                raise MnemoError(f"{written} is outside the repository")
    if is_unfinished(gate.state_folder):
        from mnemo.edit.transaction import finish_interrupted

        finish_interrupted(gate)
    return gate
