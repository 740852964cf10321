"""The commands that put mnemo to work in a repository."""

import os

import click

from mnemo.cli.output import say
from mnemo.cli.session import open_gate
from mnemo.edit import hooks
from mnemo.report.escape import printable

commands = click.Group()


@commands.command()
def install_hooks() -> None:
    """Run the check before every commit and merge."""
    with open_gate() as gate:
        for hook in hooks.install(gate):
            kept = f"; {os.path.basename(hook.chained)} runs first" if hook.chained else ""
            say(printable(f"Installed {os.path.relpath(hook.path)}{kept}"))
