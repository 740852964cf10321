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
    with open_gate() as gate, transaction(gate) as draft:
        yield draft


def tell(text: str, *, err: bool = False) -> None:
    say(printable(text), err=err)


def shown_lines(text: str) -> list[str]:
    """A private key is only recognised while its lines are together."""
    return redacted(text).split("\n")


def report_receipt(receipt: Receipt, as_json: bool, summary: str = "") -> None:
    if receipt.findings:
        say(render_findings(receipt.findings), err=True, end="")
    if receipt.citations:
        tell("The code that cites it:", err=True)
    for file, line in receipt.citations:
        tell(f"  {file}:{line}", err=True)
    if as_json:
        say(dumps(receipt_data(receipt)), end="")
    else:
        tell(summary or f"Wrote {receipt.target_id} to {receipt.sidecar_path}.")


def show_diff(lines: Iterable[str]) -> None:
    for line in lines:
        body = line.removesuffix("\r")
        text = "\t".join(map(printable, body.split("\t"))) + line[len(body) :]
        say(click.style(text, fg=_DIFF_COLOURS[line[0]]) if line[:1] in _DIFF_COLOURS else text)


def path_argument(draft: Draft, written: str) -> str:
    """A path given from the current folder or, failing that, from the workspace's root."""
    gate = draft.gate
    relative = gate.relative(written)
    options = [
        paths.join(folder, relative) for folder in (gate.start, draft.base.config.inputs.root)
    ]
    for path in options:
        if path and (found := draft.base.snapshot.resolve(path)):
            return found.path
    raise MnemoError(f"{written} is not a file of this workspace")


def list_unstaged(draft: Draft, files: Iterable[str]) -> None:
    for path in files:
        tell(f"Not staged, since it has other edits: {draft.base.scope.show(path)}", err=True)


def list_left(lines: Iterable[str]) -> None:
    for line in lines:
        tell(f"left: {line}", err=True)
