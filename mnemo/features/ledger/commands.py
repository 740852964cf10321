"""`mnemo amend`."""

import shlex

import click

from mnemo.core.model.wording import plural
from mnemo.features.ledger import amendments
from mnemo.frontend.session import open_gate
from mnemo.frontend.writing import say_escaped

commands = click.Group()


@commands.command()
@click.argument("name")
@click.option("--reason", required=True, metavar="TEXT", help="Why history may change.")
@click.option("--base", metavar="REV", help="Cover what the branch changed since REV too.")
def amend(name: str, reason: str, base: str | None) -> None:
    """Approve the edits just made to a frozen entry, list or file, or a note's deletion.

    NAME is an entry's id or a list's name. The path of a file or a folder covers all in it.
    """
    with open_gate() as gate:
        path, count = amendments.amend(gate, name, reason, base)
    say_escaped(f"Recorded {plural(count, 'change')} to `{name}` in {path}.")
    say_escaped(f"Stage it with the edit: git add {shlex.quote(path)}")
