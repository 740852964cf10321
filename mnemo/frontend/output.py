"""Printing reports, notices, errors and progress."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Report
from mnemo.frontend.rendering.colour import styled, unstyled
from mnemo.frontend.rendering.escape import log_line, printable

if TYPE_CHECKING:
    from mnemo.core.engine.gate import Gate

T = TypeVar("T")

FORMATS = ("text", "json", "github", "sarif")
# Work that ends sooner than this shows no progress bar.
_QUIET_SECONDS = 0.4


def say(text: str, *, err: bool = False, end: str = "\n") -> None:
    stream = sys.stderr if err else sys.stdout
    # Only Windows Terminal is sure to understand colours there.
    can_colour = os.name != "nt" or "WT_SESSION" in os.environ
    is_coloured = stream.isatty() and can_colour and not os.environ.get("NO_COLOR")
    try:
        stream.write(text + end if is_coloured else unstyled(text + end))
        stream.flush()
    except OSError as error:
        if not err and not isinstance(error, BrokenPipeError):
            raise MnemoError(f"cannot write the output: {error.strerror}") from None


def remark(label: str, text: str, colour: str) -> None:
    say(
        styled(f"{label}:", fg=colour, bold=True) + log_line(f"- {printable(text)}")[1:],
        err=True,
    )


def complain(message: str, hint: str = "") -> None:
    remark("error", message, "red")
    if hint:
        remark("hint", hint, "cyan")


def notify(notices: Iterable[str]) -> None:
    for notice in notices:
        remark("notice", notice, "blue")


def deliver(gate: "Gate", report: Report, style: str = "text", output: str | None = None) -> int:
    """Print or save the report, and give the exit status."""
    notify(report.notices)
    text = _rendered(report, style)
    if output in (None, "-"):
        say(text, end="")
    else:
        from mnemo.frontend.rendering.text import summary_line
        from mnemo.frontend.saving import save_report

        save_report(gate, str(output), unstyled(text))
        say(summary_line(report), err=True)
    if style == "github" and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        from mnemo.frontend.rendering.github import SUMMARY_LIMIT, step_summary
        from mnemo.frontend.saving import append

        used = os.path.getsize(summary) if os.path.exists(summary) else 0
        append(summary, step_summary(report, SUMMARY_LIMIT - used))
    return 0 if report.passed else 1


def progress(steps: Iterable[T], label: str, total: int) -> Iterable[T]:
    return _with_bar(iter(steps), label, total) if total > 1 and sys.stderr.isatty() else steps


def _with_bar(steps: Iterator[T], label: str, total: int) -> Iterator[T]:
    deadline, done = time.monotonic() + _QUIET_SECONDS, 0
    for done, step in enumerate(steps, 1):  # noqa: B007
        yield step
        if time.monotonic() > deadline:
            break
    if done < total:
        import click

        every = max(1, total // 200)
        with click.progressbar(
            length=total, label=label, file=sys.stderr, update_min_steps=every
        ) as bar:
            bar.update(done)
            for step in steps:
                yield step
                bar.update(1)
        click.echo("\x1b[1A\x1b[2K", nl=False, err=True)
    yield from steps


def _rendered(report: Report, style: str) -> str:
    """Give the report in one of `FORMATS`, loading only that renderer."""
    if style == "json":
        from mnemo.frontend.rendering.data import render
    elif style == "github":
        from mnemo.frontend.rendering.github import render
    elif style == "sarif":
        from mnemo.frontend.rendering.sarif import render
    else:
        from mnemo.frontend.rendering.text import render
    return render(report)
