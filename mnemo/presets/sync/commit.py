"""Committing a sync's Markdown, and nothing of anyone else's."""

import os
from collections.abc import Collection

from mnemo.engine.gate import Gate
from mnemo.engine.judge import Question
from mnemo.engine.sides import side_with
from mnemo.model.errors import MnemoError, RefusedError
from mnemo.model.findings import Report
from mnemo.model.wording import shorten
from mnemo.presets.upkeep.plan import Plan
from mnemo.snapshot.tree import Overlay


def require_committable(plan: Plan, files: Collection[str]) -> None:
    """The notes must also pass without the uncommitted files that stay behind."""
    gate = plan.draft.gate
    if gate.git.merge_heads():
        raise MnemoError("a merge is in progress", "conclude it first")
    head, planned = gate.git.snapshot(gate.git.head), plan.draft.snapshot()
    after = Overlay(head, {path: planned.node(path) for path in files})
    config = plan.draft.base.config
    report = gate.report(
        Question(side_with(gate.loader, after, config), [side_with(gate.loader, head, config)])
    )
    if not report.passed:
        hint = "remove the links to uncommitted notes, or commit those notes first"
        raise RefusedError("the commit would not pass on its own", report, hint)


def commit(gate: Gate, files: Collection[str], message: str) -> tuple[str, Report]:
    """Gives the commit, and its audit. Git's hooks run as for any commit."""
    repository = gate.git
    parent = repository.head
    head = repository.snapshot(parent)
    known = [
        path for path in files if head.node(path) or os.path.lexists(os.path.join(gate.top, path))
    ]
    specs = [f":(literal){path}" for path in known]
    for command in (("add", "--all"), ("commit", "--quiet", "--only", "--message", message)):
        code, out, err = repository.git.attempt(*command, "--", *specs)
        if code:
            cause = shorten(err or out, 400)
            raise MnemoError(
                f"the notes are written, but `git {command[0]}` failed: {cause}",
                "remove the cause, and run this command again to commit them",
            )
    made = repository.require("HEAD")
    return made, gate.report(gate.question(repository.snapshot(made), [parent]))
