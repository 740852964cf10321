"""Committing a sync's Markdown, and nothing of anyone else's."""

import os
from collections.abc import Collection, Sequence

from mnemo.core.engine.gate import Gate
from mnemo.core.engine.question import Question
from mnemo.core.engine.sides import with_config
from mnemo.core.model.errors import MnemoError, RefusedError
from mnemo.core.model.findings import Report
from mnemo.core.model.wording import shorten
from mnemo.core.snapshot.tree import Overlay
from mnemo.features.vault.upkeep.plan import Plan

_MAX_GIT_ERROR_LENGTH = 400


def require_committable(plan: Plan, files: Collection[str]) -> None:
    """Raise unless a commit of only these planned files would pass the check.

    The plan may pass on disk thanks to uncommitted files that stay out of the commit.
    """
    gate = plan.draft.gate
    if gate.repo.merge_heads():
        raise MnemoError("a merge is in progress", "conclude it first")
    head = gate.repo.snapshot(gate.repo.head)
    planned = plan.draft.snapshot()
    committed = Overlay(head, {path: planned.node(path) for path in files})
    config = plan.draft.base.config
    after = with_config(gate.loader, committed, config)
    before = with_config(gate.loader, head, config)
    report = gate.report(Question(after, [before]))
    if not report.passed:
        hint = "remove the links to uncommitted notes, or commit those notes first"
        raise RefusedError("the commit would not pass on its own", report, hint)


def commit_files(gate: Gate, files: Collection[str], message: str) -> tuple[str, Report]:
    """Commit only these files, and return the commit's id and mnemo's report on that commit.

    Git's hooks run as for any commit.
    """
    repository = gate.repo
    parent = repository.head
    head = repository.snapshot(parent)
    pathspecs = []
    for path in files:
        # Git refuses a path that is neither committed nor on disk.
        if head.node(path) or os.path.lexists(os.path.join(gate.top, path)):
            pathspecs.append(f":(literal){path}")
    _run_git(gate, ["add", "--all"], pathspecs)
    _run_git(gate, ["commit", "--quiet", "--only", "--message", message], pathspecs)
    commit_id = repository.require("HEAD")
    audit = gate.report(gate.question(repository.snapshot(commit_id), [parent]))
    return commit_id, audit


def _run_git(gate: Gate, command: Sequence[str], pathspecs: Sequence[str]) -> None:
    """Run one git command of the commit. If it fails, tell the user how to finish the sync."""
    exit_code, stdout, stderr = gate.repo.git.attempt(*command, "--", *pathspecs)
    if exit_code:
        cause = shorten(stderr or stdout, _MAX_GIT_ERROR_LENGTH)
        raise MnemoError(
            f"the notes are written, but `git {command[0]}` failed: {cause}",
            "remove the cause, and run this command again to commit them",
        )
