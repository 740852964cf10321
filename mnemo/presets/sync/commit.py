"""Committing a sync's Markdown, and nothing of anyone else's."""

import json
import os
from collections.abc import Collection
from contextlib import suppress

from mnemo.engine.gate import Gate
from mnemo.engine.judge import Question
from mnemo.engine.sides import side_with
from mnemo.index.cache import digest
from mnemo.index.digests import DRAFTS_FOLDER
from mnemo.index.scope import Role
from mnemo.model.errors import MnemoError, RefusedError
from mnemo.model.findings import Report
from mnemo.model.wording import shorten
from mnemo.presets.upkeep.plan import Plan
from mnemo.snapshot.tree import Overlay, changed_paths


def uncommitted_notes(plan: Plan) -> dict[str, bool]:
    """Each note that differs from HEAD, and whether HEAD has it."""
    repository, base = plan.draft.gate.repository, plan.draft.base
    if repository is None:
        return {}
    head = repository.snapshot(repository.head)
    changed = changed_paths(head, base.snapshot)
    return {path: head.is_file(path) for path in changed if Role.NOTE in base.scope.roles(path)}


def require_no_edits(plan: Plan) -> None:
    """Somebody is at work on these, and their edits must not be mixed with the session's."""
    notes = uncommitted_notes(plan)
    edited = [p for p, tracked in notes.items() if tracked and DRAFTS_FOLDER not in p.split("/")]
    if edited:
        shown = shorten(", ".join(map(plan.show, edited)), 200)
        raise MnemoError(f"notes have uncommitted edits: {shown}", "commit or stash them first")


def _record_path(plan: Plan) -> str:
    return os.path.join(plan.draft.gate.state_folder, "last-sync.json")


def _hash(plan: Plan, path: str) -> str:
    return digest(plan.draft.read(path) or b"")


def remember(plan: Plan, fingerprint: str) -> None:
    """Note what this sync writes, so that a later `--commit` can tell it from anyone's edits."""
    hashes = {path: _hash(plan, path) for path in plan.draft.writes}
    with suppress(OSError), open(_record_path(plan), "w", encoding="ascii") as file:
        json.dump({fingerprint: hashes}, file)


def left_uncommitted(plan: Plan, fingerprint: str) -> list[str]:
    hashes = {}
    with suppress(OSError, ValueError), open(_record_path(plan), encoding="ascii") as file:
        hashes = json.load(file).get(fingerprint, {})
    files = [path for path in uncommitted_notes(plan) if path in hashes]
    if edited := [plan.show(path) for path in files if hashes[path] != _hash(plan, path)]:
        raise MnemoError(f"{edited[0]} has been edited since the sync", "commit the notes yourself")
    return files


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
        hint = "commit the new notes that it links to first"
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
