"""The options that several commands share."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

import click

from mnemo.frontend.output import FORMATS

T = TypeVar("T")
Command = TypeVar("Command", bound=Callable[..., Any])


def report_options(command: Command) -> Command:
    for option in (
        click.option("--no-cache", is_flag=True, help="Neither read nor write the cache."),
        click.option("--output", metavar="FILE", help="Write the report to FILE."),
        click.option(
            "--format",
            "style",
            type=click.Choice(FORMATS),
            default="text",
            help="[default: text]",
        ),
    ):
        command = option(command)
    return command


def format_options(command: Callable[..., T]) -> Callable[..., T]:
    """`--format text|json` and `--json`, which the command gets as `as_json`."""

    @click.option(
        "--format",
        "style",
        type=click.Choice(["text", "json"]),
        default="text",
        help="[default: text]",
    )
    @click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
    @functools.wraps(command)
    def wrapped(style: str, as_json: bool, **arguments: Any) -> T:
        return command(as_json=as_json or style == "json", **arguments)

    return wrapped
