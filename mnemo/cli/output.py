"""Printing reports, notices, errors and progress."""

import functools
import importlib
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import click

from mnemo.model.errors import MnemoError
from mnemo.model.findings import Report
from mnemo.report.escape import log_line, printable

T = TypeVar("T")
Command = TypeVar("Command", bound=Callable[..., Any])

_RENDERERS = {"text": "text", "json": "data", "github": "github", "sarif": "sarif"}
# Work that ends sooner than this shows no progress bar.
_QUIET_SECONDS = 0.4


def report_options(command: Command) -> Command:
    for option in (
        click.option("--no-cache", is_flag=True, help="Neither read nor write the cache."),
        click.option("--output", metavar="FILE", help="Write the report to FILE."),
        click.option(
            "--format",
            "style",
            type=click.Choice(list(_RENDERERS)),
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


def say(text: str, *, err: bool = False, end: str = "\n") -> None:
    try:
        click.echo(
            text + end, nl=False, err=err, color=False if os.environ.get("NO_COLOR") else None
        )
    except OSError as error:
        if not err and not isinstance(error, BrokenPipeError):
            raise MnemoError(f"cannot write the output: {error.strerror}") from None


def remark(label: str, text: str, colour: str) -> None:
    say(
        click.style(f"{label}:", fg=colour, bold=True) + log_line(f"- {printable(text)}")[1:],
        err=True,
    )


def complain(message: str, hint: str = "") -> None:
    remark("error", message, "red")
    if hint:
        remark("hint", hint, "cyan")


def notify(notices: Iterable[str]) -> None:
    for notice in notices:
        remark("notice", notice, "blue")


def deliver(report: Report, style: str = "text", output: str | None = None) -> int:
    """Print or save the report, and give the exit status."""
    notify(report.notices)
    text = importlib.import_module(f"mnemo.report.{_RENDERERS[style]}").render(report)
    if output in (None, "-"):
        say(text, end="")
    else:
        from mnemo.report.text import summary_line

        write_file(str(output), click.unstyle(text))
        say(summary_line(report), err=True)
    if style == "github" and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        from mnemo.report.github import SUMMARY_LIMIT, step_summary

        used = os.path.getsize(summary) if os.path.exists(summary) else 0
        write_file(summary, step_summary(report, SUMMARY_LIMIT - used), "a")
    return 0 if report.passed else 1


def write_file(path: str, text: str, mode: str = "w") -> None:
    try:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with open(path, mode, encoding="utf-8", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise MnemoError(f"cannot write {path}: {error.strerror}") from None


def progress(steps: Iterable[T], label: str, total: int) -> Iterable[T]:
    return _with_bar(iter(steps), label, total) if total > 1 and sys.stderr.isatty() else steps


def _with_bar(steps: Iterator[T], label: str, total: int) -> Iterator[T]:
    deadline, done = time.monotonic() + _QUIET_SECONDS, 0
    for done, step in enumerate(steps, 1):  # noqa: B007
        yield step
        if time.monotonic() > deadline:
            break
    if done < total:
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
