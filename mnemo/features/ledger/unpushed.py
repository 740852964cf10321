"""A better hint for an entry that only this clone's last commit holds: it is no history yet."""

from collections import Counter

from mnemo.core.index.contents import contents_of
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Report
from mnemo.core.snapshot.repository import Repository

_RULE = "frozen-ledger"
_UNDO = "it came with HEAD, which is not pushed, so `git reset --soft HEAD~` lets you redo it"


def with_unpushed_entries(repository: Repository, staged: Workspace, report: Report) -> Report:
    """Suggest redoing HEAD for each changed frozen entry that an unpushed HEAD added.

    Nobody else has seen such an entry, so it needs no amendment. Return the report with the hints.
    """
    files = {finding.path for finding in report.findings if finding.rule == _RULE}
    parent = _parent_of_private_head(repository) if files else None
    if parent is None:
        return report

    def entry_ids(commit: str | None, shown_path: str) -> Counter[str]:
        """Count the ids of the frozen entries that a file has in a commit."""
        snapshot = repository.snapshot(commit)
        workspace = Workspace(snapshot, staged.scope, staged.loader, staged.table)
        path = paths.join(report.root, shown_path) or ""
        return Counter(contents_of(workspace, path).committed_ids())

    recent = {file: entry_ids(repository.head, file) - entry_ids(parent, file) for file in files}
    findings = []
    for finding in report.findings:
        if finding.rule == _RULE and finding.subject in recent[finding.path]:
            finding = finding._replace(hint=f"{_UNDO}; otherwise {finding.hint}")
        findings.append(finding)
    return report._replace(findings=tuple(findings))


def _parent_of_private_head(repository: Repository) -> str | None:
    """Give HEAD's parent if the user can safely redo HEAD, and otherwise None.

    That is so if it is an ordinary commit that no remote branch or tag contains, and no merge is
    under way. The caller compares the two to find the entries that nobody else has seen, for which
    it suggests `git reset --soft HEAD~`.
    """
    if not repository.head or repository.merge_heads():
        return None
    parents = repository.commit(repository.head).parents
    if len(parents) != 1 or repository.is_shared(repository.head):
        return None
    return parents[0]
