"""The functions behind the public API."""

import os

from mnemo.edit.transaction import finish_interrupted
from mnemo.engine.gate import Gate
from mnemo.engine.ranges import range_question, since_fork
from mnemo.model.findings import Report

Folder = str | os.PathLike[str]


def check(
    workspace: Folder = ".",
    *,
    base: str | None = None,
    head: str = "HEAD",
    all_findings: bool = False,
    cache: bool = True,
) -> Report:
    """Judge the staged change or, with `base`, what `head` did since it left `base`."""
    with Gate(workspace, cache=cache) as gate:
        if base is None:
            return gate.report(gate.staged(everything=all_findings))
        commits = since_fork(gate.git, base, head)
        return gate.report(range_question(gate, commits, everything=all_findings))


def validate_workspace(workspace: Folder = ".", *, cache: bool = True) -> Report:
    """Report every finding in the working tree."""
    with Gate(workspace, cache=cache) as gate:
        finish_interrupted(gate)
        return gate.report(gate.uncommitted())
