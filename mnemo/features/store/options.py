"""The options by which a command names another store or page than the configured one."""

import click

from mnemo.core.engine.gate import Gate
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.features.store.settings import StoreFiles
from mnemo.frontend.options import Command
from mnemo.frontend.session import open_gate


def store_options(command: Command) -> Command:
    """Add the options `--sidecar` and `--output` to a click command."""
    output = click.option("--output", metavar="FILE", help="The page, if not the configured one.")
    sidecar = click.option(
        "--sidecar", metavar="FILE", help="The store, if not the configured one."
    )
    return sidecar(output(command))


def open_store_gate(sidecar: str | None, page: str | None = None) -> Gate:
    """Open the workspace. `sidecar` overrides the configured store, and `page` its page."""
    if page == "-":
        raise click.UsageError("--output names the page's file; `generate-docs` can print it")
    gate = open_gate()
    chosen = {}
    for setting, written in (("store", sidecar), ("page", page)):
        if written:
            chosen[setting] = paths.join(gate.start, gate.relative(written))
            if not chosen[setting]:
                raise MnemoError(f"{written} is outside the repository")
    if chosen:
        gate.overrides[StoreFiles] = chosen
    return gate
