"""The options that several commands share."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from mnemo.frontend.output import FORMATS

T = TypeVar("T")
Command = TypeVar("Command", bound=Callable[..., Any])


def _format_option(formats: Sequence[str]) -> Callable[[Command], Command]:
    """Make the decorator for `--format`, which a command gets as `style`."""
    choice = click.Choice(formats)
    return click.option("--format", "style", type=choice, default="text", help="[default: text]")


def report_options(command: Command) -> Command:
    """Add `--format`, `--output` and `--no-cache` to a command that prints a report."""
    no_cache = click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
    output = click.option("--output", metavar="FILE", help="Write the report to FILE.")
    return _format_option(FORMATS)(output(no_cache(command)))


def format_options(command: Callable[..., T]) -> Callable[..., T]:
    """Add `--format text|json` and `--json`, which the command gets as `as_json`."""

    @_format_option(["text", "json"])
    @click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
    @functools.wraps(command)
    def wrapped(style: str, as_json: bool, **arguments: Any) -> T:
        return command(as_json=as_json or style == "json", **arguments)

    return wrapped
