"""What the commands that write have in common."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import click

from mnemo.core.edit.transaction import Draft, transaction
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Receipt
from mnemo.core.model.secrets import redacted
from mnemo.frontend.output import say
from mnemo.frontend.rendering.data import dumps, receipt_data
from mnemo.frontend.rendering.escape import printable
from mnemo.frontend.rendering.text import render_findings
from mnemo.frontend.session import open_gate

_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@contextmanager
def open_draft() -> Iterator[Draft]:
    """Open the current folder's workspace, take its write lock, and yield a draft."""
    with open_gate() as gate, transaction(gate) as draft:
        yield draft


def say_escaped(text: str, *, err: bool = False) -> None:
    """Print a line that may quote the repository, with control codes escaped and secrets masked."""
    say(printable(text), err=err)


def shown_lines(text: str) -> list[str]:
    """Mask the credentials in `text`, and split it into lines.

    The masking comes first, since a private key is only recognised while its lines are together.
    """
    return redacted(text).split("\n")


def report_receipt(receipt: Receipt, as_json: bool, summary: str = "") -> None:
    """Print the result of a command that changed a section or entry, as JSON or as one line.

    `summary` replaces the default line. Findings, and the code that cites it, go to standard error.
    """
    if receipt.findings:
        say(render_findings(receipt.findings), err=True, end="")
    if receipt.citations:
        say_escaped("The code that cites it:", err=True)
    for file, line in receipt.citations:
        say_escaped(f"  {file}:{line}", err=True)
    if as_json:
        say(dumps(receipt_data(receipt)), end="")
    else:
        say_escaped(summary or f"Wrote {receipt.target_id} to {receipt.sidecar_path}.")


def show_diff(lines: Iterable[str]) -> None:
    """Print a diff, escaped and in colour. Tabs and CRs stay, so that it can still be applied."""
    for line in lines:
        between_tabs = line.removesuffix("\r").split("\t")
        text = "\t".join(map(printable, between_tabs))
        if line.endswith("\r"):
            text += "\r"
        if colour := _DIFF_COLOURS.get(line[:1]):
            text = click.style(text, fg=colour)
        say(text)


def path_argument(draft: Draft, written: str) -> str:
    """Resolve a path typed on the command line to its path from the repository's top, or raise.

    It is tried relative to the current folder, and then to the workspace's root.
    """
    relative = draft.gate.relative(written)
    for folder in (draft.gate.start, draft.base.config.inputs.root):
        path = paths.join(folder, relative)
        if not path:
            continue
        if file := draft.base.snapshot.resolve(path):
            return file.path
    raise MnemoError(f"{written} is not a file of this workspace")


def list_unstaged(draft: Draft, files: Iterable[str]) -> None:
    """Name the files that a command rewrote but did not stage."""
    for path in files:
        say_escaped(
            f"Not staged, since it has other edits: {draft.base.scope.show(path)}", err=True
        )


def list_unrepaired(lines: Iterable[str]) -> None:
    """Name the references that a repair left for the user to rewrite."""
    for line in lines:
        say_escaped(f"left: {line}", err=True)
