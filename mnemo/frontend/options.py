"""The options that several commands share."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from mnemo.core.model import catalog
from mnemo.frontend.output import FORMATS, ReportOptions

T = TypeVar("T")
Command = TypeVar("Command", bound=Callable[..., Any])


def _format_option(formats: Sequence[str]) -> Callable[[Command], Command]:
    """Make the decorator for `--format`, which a command gets as `style`."""
    choice = click.Choice(formats)
    return click.option("--format", "style", type=choice, default="text", help="[default: text]")


def report_options(command: Callable[..., T]) -> Callable[..., T]:
    """Add the flags of a command that prints a report. It gets them as `options`."""

    @_format_option(FORMATS)
    @click.option("--output", metavar="FILE", help="Write the report to FILE.")
    @click.option("--rule", "rules", metavar="RULE", multiple=True, help="Only this rule.")
    @click.option("--statistics", is_flag=True, help="Count the findings of each rule.")
    @click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
    @functools.wraps(command)
    def wrapped(
        style: str,
        output: str | None,
        rules: tuple[str, ...],
        statistics: bool,
        no_cache: bool,
        **arguments: Any,
    ) -> T:
        if statistics and style not in ("text", "concise", "json"):
            raise click.UsageError(f"--statistics prints text or JSON, and not {style}")
        # `--rule a,b` is how other linters take several.
        names = [name.strip() for listed in rules for name in listed.split(",")]
        rule_ids = tuple(catalog.require(name).id for name in names)
        options = ReportOptions(style, output, rule_ids, statistics=statistics, no_cache=no_cache)
        return command(options=options, **arguments)

    return wrapped


baseline_option = click.option(
    "--no-baseline", is_flag=True, help="Also list the old faults that `mnemo baseline` recorded."
)


def format_options(command: Callable[..., T]) -> Callable[..., T]:
    """Add `--format text|json` and `--json`, which the command gets as `as_json`."""

    @_format_option(["text", "json"])
    @click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
    @functools.wraps(command)
    def wrapped(style: str, as_json: bool, **arguments: Any) -> T:
        return command(as_json=as_json or style == "json", **arguments)

    return wrapped
