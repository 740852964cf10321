"""The options of `mnemo query` that list, read and search records."""

from collections.abc import Mapping
from typing import Any

import click

from mnemo.frontend.options import Command

_SCOPES = click.Choice(["all", "sections", "changelog", "changelog-entries", "inventory"])
_OPTIONS = (
    click.option("--list-changelog", is_flag=True, help="List the ledger's entries, oldest first."),
    click.option("--limit", type=click.IntRange(min=0), metavar="N", help="Only the newest N."),
    click.option("--changelog-entry", metavar="ID", help="Show an entry; exit 1 if there is none."),
    click.option("--list-inventory", is_flag=True, help="List the ids in the store's inventory."),
    click.option("--inventory", metavar="ID", help="Show one of them; exit 1 if there is none."),
    click.option("--term", metavar="TEXT", help="Search the ledger and the store."),
    click.option("--regex", is_flag=True, help="TEXT is a regular expression."),
    click.option("--case-insensitive", "-i", is_flag=True, help="Ignore letter case in TEXT."),
    click.option(
        "--scope",
        type=_SCOPES,
        metavar="SCOPE",
        help="Search only the sections, changelog or inventory.",
    ),
    click.option("--field", multiple=True, metavar="A,B", help="Search only these fields."),
)
# Each option that asks a question, with those that only qualify it.
_QUESTIONS = {
    "list_changelog": ("limit",),
    "changelog_entry": (),
    "list_inventory": (),
    "inventory": (),
    "term": ("regex", "case_insensitive", "scope", "field"),
}


def record_options(command: Command) -> Command:
    """Add the options to a click command."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def chosen_question(options: Mapping[str, Any]) -> str | None:
    """Return the one question that the options ask, if any. Raise if they do not fit."""
    given = [name for name, value in options.items() if _is_given(value)]
    for question, qualifiers in _QUESTIONS.items():
        for qualifier in qualifiers:
            if qualifier in given and question not in given:
                raise click.UsageError(f"{_flag(qualifier)} goes only with {_flag(question)}")
    asked = [name for name in given if name in _QUESTIONS]
    if len(asked) > 1:
        raise click.UsageError(f"give only one of {' and '.join(map(_flag, asked))}")
    return asked[0] if asked else None


def _is_given(value: object) -> bool:
    # `--limit 0` is given, though 0 equals False.
    return value is not None and value is not False and value != ()


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
