"""The commands that repair a change, or approve it."""

import click

from mnemo.cli.output import say
from mnemo.cli.session import open_gate
from mnemo.edit import amendments
from mnemo.model.wording import plural
from mnemo.report.escape import printable

commands = click.Group()


@commands.command()
@click.argument("name")
@click.option("--reason", required=True, metavar="TEXT", help="Why history may change.")
@click.option("--base", metavar="REV", help="Cover what the branch changed since REV too.")
def amend(name: str, reason: str, base: str | None) -> None:
    """Approve the edits just made to a frozen entry or list."""
    with open_gate() as gate:
        path, count = amendments.amend(gate, name, reason, base)
    say(printable(f"Recorded {plural(count, 'change')} to `{name}` in {path}."))
    say(printable(f"Stage it with the edit: git add {path}"))
