"""The commands that put mnemo to work in a repository."""

import os

import click

from mnemo.cli.session import open_gate
from mnemo.cli.writing import open_draft, tell
from mnemo.edit import hooks
from mnemo.edit.init.scaffold import scaffold
from mnemo.model import paths
from mnemo.model.wording import plural

commands = click.Group()


@commands.command()
def init() -> None:
    """Write a mnemosyne.toml for what this repository already has."""
    with open_draft() as draft:
        result = scaffold(draft)
        draft.apply()
    name = paths.name(result.path)
    tell(f"Wrote {name}. Now protected:")
    for line in result.protected:
        tell(f"  - {line}")
    for line in result.unprotected:
        tell(f"Not checked: {line}.")
    inherited = plural(result.inherited, "inherited finding")
    advice = ", which will not block commits; `mnemo validate-workspace` lists them"
    tell(inherited + (advice if result.inherited else "") + ".")
    start = "" if draft.gate.repository else "git init && "
    tell(f"Next: {start}git add {name} && mnemo install-hooks")


@commands.command()
def install_hooks() -> None:
    """Run the check before every commit and merge."""
    with open_gate() as gate:
        for hook in hooks.install(gate):
            kept = f"; {os.path.basename(hook.chained)} runs first" if hook.chained else ""
            tell(f"Installed {paths.from_folder(hook.path)}{kept}")
        if attributes := hooks.install_merge_driver(gate):
            tell(f"Installed the store's merge driver; commit {os.path.relpath(attributes)}")
