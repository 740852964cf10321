"""The commands that put mnemo to work in a repository."""

import os

import click

from mnemo.cli.session import open_gate
from mnemo.cli.writing import open_draft, tell
from mnemo.model import paths
from mnemo.model.wording import plural
from mnemo.setup import hooks
from mnemo.setup.driver import install_driver
from mnemo.setup.init import update as updating
from mnemo.setup.init.scaffold import scaffold

commands = click.Group()


@commands.command()
@click.option("--update", is_flag=True, help="Add the tables that an existing one lacks.")
def init(update: bool) -> None:
    """Write a mnemosyne.toml for what this repository already has."""
    if update:
        _update()
        return
    with open_draft() as draft:
        result = scaffold(draft)
        draft.apply()
    name = paths.name(result.path)
    tell(f"Wrote {name}. Now protected:")
    for line in result.protected:
        tell(f"  - {line}")
    for line in result.unprotected:
        tell(f"Not checked: {line}.")
    advice = ", which will not block commits" if result.inherited else ""
    tell(f"{plural(result.inherited, 'inherited finding')}{advice}.")
    if result.blocking:
        tell(f"{plural(result.blocking, 'reject')} in uncommitted work will block its commit.")
    if result.inherited or result.blocking:
        tell("`mnemo validate-workspace` lists them.")
    start = "" if draft.gate.repository else "git init && "
    tell(f"Next: {start}git add {name} && mnemo install-hooks")


def _update() -> None:
    with open_draft() as draft:
        added, name = updating.update(draft), draft.base.scope.show(draft.base.config.path)
        draft.apply()
    if added:
        tell(
            f"Added {', '.join(added)} to {name}. Faults that are already committed block nothing."
        )
        tell(f"Next: git add {name}")
    else:
        tell(f"{name} has every table that `init` would write.")


@commands.command()
def install_hooks() -> None:
    """Run the check before every commit and merge."""
    with open_gate() as gate:
        for hook in hooks.install(gate):
            kept = f"; {os.path.basename(hook.chained)} runs first" if hook.chained else ""
            tell(f"Installed {paths.from_folder(hook.path)}{kept}")
        if attributes := install_driver(gate):
            tell(f"Installed the store's merge driver; commit {os.path.relpath(attributes)}")
