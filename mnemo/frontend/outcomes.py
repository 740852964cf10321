"""Printing what an upkeep command did."""

import functools
from collections.abc import Callable
from typing import Any

import click

from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Outcome
from mnemo.frontend.options import format_options
from mnemo.frontend.output import exit_status, say
from mnemo.frontend.rendering.data import dumps, outcome_data
from mnemo.frontend.rendering.escape import log_line
from mnemo.frontend.rendering.text import render_findings
from mnemo.frontend.session import open_gate
from mnemo.frontend.writing import say_escaped, show_diff, shown_lines

apply_option = click.option(
    "--apply/--dry-run", help="Write the changes, or only print them.  [default: print]"
)


def upkeep_command(work: Callable[..., Outcome]) -> Callable[..., int]:
    """Turn `work` into the body of a maintenance command, such as `mnemo vault compile`.

    The command calls `work` with the open workspace and its own arguments, prints the outcome as
    text or JSON, and returns the exit status.
    """

    @format_options
    @functools.wraps(work)
    def command(as_json: bool, **arguments: Any) -> int:
        with open_gate() as gate:
            outcome = work(gate, **arguments)
        if as_json:
            say(dumps(outcome_data(outcome)), end="")
        elif outcome.is_brief:
            _tell_lines(outcome.summary)
        else:
            _print_in_full(outcome)
        return exit_status(outcome.passed)

    return command


def _print_in_full(outcome: Outcome) -> None:
    """Print an outcome for people: the diff, the changes, the findings and the summary."""
    show_diff(outcome.diff)
    for path, action in outcome.changes:
        _tell_lines(f"{action} {path}")
    for text in (*outcome.lines, *outcome.remarks):
        _tell_lines(text)
    say(render_findings(outcome.findings), end="")
    _tell_lines(outcome.summary)
    if outcome.changes and not outcome.applied:
        say_escaped("Nothing was written; `--apply` writes it.")


def _tell_lines(text: str) -> None:
    """Print each line of `text` so that neither a terminal nor a CI runner acts on it."""
    for line in shown_lines(text):
        say_escaped(log_line(line))


def read_file(name: str) -> bytes:
    """Read a file that the command line names or, for `-`, standard input."""
    try:
        with click.open_file(name, "rb") as file:
            return bytes(file.read())
    except OSError as error:
        raise MnemoError(f"cannot read {name}: {error.strerror}") from None
