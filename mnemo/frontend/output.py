"""Printing reports, notices, errors and progress."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TextIO, TypeVar

from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Report
from mnemo.frontend.rendering.colour import styled, unstyled
from mnemo.frontend.rendering.escape import safe_mid_line

if TYPE_CHECKING:
    from mnemo.core.engine.gate import Gate

T = TypeVar("T")

FORMATS = ("text", "concise", "json", "github", "gitlab", "sarif")

# The exit statuses.
PASSED = 0
REJECTED = 1
CANNOT_CHECK = 2
INTERNAL_ERROR = 3
INTERRUPTED = 130

# Work that ends sooner than this shows no progress bar.
_QUIET_SECONDS = 0.4
_MAX_REDRAWS = 200
_ERASE_PREVIOUS_LINE = "\x1b[1A\x1b[2K"


def exit_status(passed: bool) -> int:
    if passed:
        return PASSED
    return REJECTED


def say(text: str, *, err: bool = False, end: str = "\n") -> None:
    """Print `text` at once, to standard error if `err`. Colours are kept only for a terminal."""
    stream = sys.stderr if err else sys.stdout
    text += end
    if not _shows_colour(stream):
        text = unstyled(text)
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        # A closed pipe, as with `| head`, is fine. If stderr fails, there is nowhere to say so.
        if not err and not isinstance(error, BrokenPipeError):
            raise MnemoError(f"cannot write the output: {error.strerror}") from None


def _shows_colour(stream: TextIO) -> bool:
    if not stream.isatty() or os.environ.get("NO_COLOR"):
        return False
    # On Windows, only Windows Terminal is sure to understand colours.
    return os.name != "nt" or "WT_SESSION" in os.environ


def _say_labelled(label: str, text: str, colour: str) -> None:
    """Print `label: text` to standard error."""
    say(f"{styled(f'{label}:', fg=colour, bold=True)} {safe_mid_line(text)}", err=True)


def complain(message: str, hint: str = "") -> None:
    """Print an error, and its hint if it has one."""
    _say_labelled("error", message, "red")
    if hint:
        _say_labelled("hint", hint, "cyan")


def notify(notices: Iterable[str]) -> None:
    for notice in notices:
        _say_labelled("notice", notice, "blue")


class ReportOptions(NamedTuple):
    """What the command line asks of a report."""

    # One of `FORMATS`.
    style: str = "text"
    # The file to write it to.
    output: str | None = None
    # Only the findings of these rules, and that concern these paths from the repository's top.
    rules: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    # Count the findings by rule, and do not list them.
    statistics: bool = False
    no_cache: bool = False

    def chosen_from(self, report: Report) -> Report:
        if not self.rules and not self.places:
            return report
        from mnemo.frontend.selection import selected

        return selected(report, self.rules, self.places)


def output_report(gate: "Gate", report: Report, options: ReportOptions) -> int:
    """Print a report, or save it to a file, as `options` ask. Give the exit status."""
    report = options.chosen_from(report)
    notify(report.notices)
    text = _rendered(report, options)
    output = options.output
    if output is None or output == "-":
        say(text, end="")
    else:
        from mnemo.frontend.rendering.text import summary_line
        from mnemo.frontend.saving import save_report

        save_report(gate, output, unstyled(text))
        say(summary_line(report), err=True)
    if options.style == "github":
        _append_step_summary(report)
    return exit_status(report.passed)


def _append_step_summary(report: Report) -> None:
    """In GitHub Actions, add the findings to the step's summary, as far as there is room."""
    file = os.environ.get("GITHUB_STEP_SUMMARY")
    if not file:
        return
    from mnemo.frontend.rendering.github import SUMMARY_LIMIT, step_summary
    from mnemo.frontend.saving import append

    room = SUMMARY_LIMIT
    if os.path.exists(file):
        room -= os.path.getsize(file)
    append(file, step_summary(report, room))


def progress(steps: Iterable[T], label: str, total: int) -> Iterable[T]:
    """Wrap `steps` so that iterating shows a progress bar, if it is slow and on a terminal."""
    if total > 1 and sys.stderr.isatty():
        return _with_bar_if_slow(iter(steps), label, total)
    return steps


def _with_bar_if_slow(steps: Iterator[T], label: str, total: int) -> Iterator[T]:
    """Yield the steps, and show a bar for those that are left after `_QUIET_SECONDS`."""
    deadline = time.monotonic() + _QUIET_SECONDS
    done = 0
    for step in steps:
        done += 1
        yield step
        if time.monotonic() > deadline:
            break
    if done >= total:
        yield from steps
        return

    import click

    steps_per_redraw = max(1, total // _MAX_REDRAWS)
    with click.progressbar(
        length=total, label=label, file=sys.stderr, update_min_steps=steps_per_redraw
    ) as bar:
        bar.update(done)
        for step in steps:
            yield step
            bar.update(1)
    click.echo(_ERASE_PREVIOUS_LINE, nl=False, err=True)


def _rendered(report: Report, options: ReportOptions) -> str:
    """Give the report in one of `FORMATS`, loading only that renderer."""
    style = options.style
    if options.statistics and style == "json":
        from mnemo.frontend.rendering.brief import statistics_as_json as render
    elif options.statistics:
        from mnemo.frontend.rendering.brief import statistics as render
    elif style == "concise":
        from mnemo.frontend.rendering.brief import render
    elif style == "json":
        from mnemo.frontend.rendering.data import render
    elif style == "github":
        from mnemo.frontend.rendering.github import render
    elif style == "gitlab":
        from mnemo.frontend.rendering.gitlab import render
    elif style == "sarif":
        from mnemo.frontend.rendering.sarif import render
    else:
        from mnemo.frontend.rendering.text import render
    return render(report)
