"""Better hints for a refused commit, where git's state shows an easy way out."""

import shlex
from collections import Counter

from mnemo.core.engine.judge import Verdict
from mnemo.core.index.frozen import frozen_in
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Finding, Report
from mnemo.core.snapshot.repository import Repository


def with_unstaged_repairs(on_disk: Verdict, unstaged: list[str], report: Report) -> Report:
    """A reject that the working tree no longer has only waits for `git add`."""
    show = on_disk.state.workspace.show
    left = {(each.rule, show(each.place.path), each.subject) for each, _, _ in on_disk.listed}
    shown = list(map(show, unstaged))

    def advised(found: Finding) -> Finding:
        if found.severity != "reject" or (found.rule, found.path, found.subject) in left:
            return found
        files = [found.path] if found.path in shown else shown
        named = f"`git add {shlex.join(files)}`" if len(files) < 4 else "`git add` the repair"
        return found._replace(hint=f"this is repaired in the working tree, but not staged: {named}")

    return report._replace(findings=tuple(map(advised, report.findings)))


def with_unpushed_entries(git: Repository, staged: Workspace, report: Report) -> Report:
    """An entry that only this clone's last commit holds is no one's history yet."""
    lost = {each.path for each in report.findings if each.rule == "frozen-ledger"}
    parents = git.commit(git.head).parents if lost and git.head and not git.merge_heads() else ()
    shared = ("for-each-ref", "--count=1", "--contains=HEAD", "refs/remotes", "refs/tags")
    if len(parents) != 1 or git.git.ask(*shared):
        return report

    def entries(commit: str | None, shown: str) -> Counter[str]:
        path = paths.join(report.root, shown) or ""
        workspace = Workspace(git.snapshot(commit), staged.scope, staged.loader, staged.table)
        if path == staged.inputs.store:
            return Counter(workspace.store().entry_ids)
        return Counter(each.entry.id for each in frozen_in(workspace, path, committed=True))

    recent = {path: entries(git.head, path) - entries(parents[0], path) for path in lost}
    undo = "it came with HEAD, which is not pushed, so `git reset --soft HEAD~` lets you redo it"
    findings = (
        each._replace(hint=f"{undo}; otherwise {each.hint}")
        if each.rule == "frozen-ledger" and each.subject in recent[each.path]
        else each
        for each in report.findings
    )
    return report._replace(findings=tuple(findings))
