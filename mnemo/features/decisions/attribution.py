"""Which of the decisions that share a number a citation came with."""

import re
from collections.abc import Sequence
from functools import cache

from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.ranges import default_branch
from mnemo.core.model.refs import LINKED, Ref
from mnemo.features.decisions.names import DECISIONS
from mnemo.features.links.locating import locate

# In `git blame --porcelain`: a commit, a line's number in that commit, and its number today.
_BLAME_HEADER = r"(?m)^([0-9a-f]{40,64}) [0-9]+ ([0-9]+)"


class Attribution:
    """Tells the citations of the decision at `path` from those of others with its number."""

    def __init__(self, draft: Draft, path: str, number: str) -> None:
        self._draft = draft
        self._path = path
        holders = draft.workspace.files_defining(DECISIONS, number)
        # The other decisions with this number.
        self.rivals = [holder.path for holder in holders if holder.path != path]
        self._claimants = {path, *self.rivals}
        self._commits_by_line = cache(self._blame)
        self._meant_by_commit = cache(self._meant_by)

    def doubt(self, source: str, ref: Ref) -> str:
        """Give the reason why a citation is not taken to mean the decision, or empty if it is."""
        if not self.rivals:
            return ""
        meant = self._record_meant(source, ref)
        if meant is None:
            return "history does not show which decision this means, so it keeps the old number"
        if meant == self._path:
            return ""
        return f"it came with {self._draft.workspace.show(meant)}, and stays"

    def _record_meant(self, source: str, ref: Ref) -> str | None:
        """Give the record that a citation stands in, links to or was committed with, if any."""
        workspace = self._draft.workspace
        if source in self.rivals:
            return source
        if ref.naming == LINKED:
            linked = locate(workspace, source, ref.qualifier).file
            if linked in self._claimants:
                return linked
        line = workspace.line(source, ref.start)
        return self._meant_by_commit(self._commits_by_line(source).get(line))

    def _blame(self, source: str) -> dict[int, str]:
        """Give the commit that wrote each committed line of a file, by the line's number."""
        output = self._draft.gate.repo.git.ask("blame", "--porcelain", "-w", "--", source) or ""
        commits = {}
        for commit, line in re.findall(_BLAME_HEADER, output):
            # A line that is not committed has an id of zeros.
            if commit.strip("0"):
                commits[int(line)] = commit
        return commits

    def _meant_by(self, commit: str | None) -> str | None:
        """Give the only record that a commit had, or that it added, or that its branch added.

        A `commit` of None stands for the work that is not committed yet.
        """
        repository = self._draft.gate.repo
        parents: Sequence[str | None]
        if commit:
            present = self._claimants_in(commit)
            parents = repository.commit(commit).parents
        else:
            present = self._claimants
            parents = self._draft.gate.parents

        added = set(present)
        for parent in parents:
            if parent and repository.find(parent):
                added -= self._claimants_in(parent)

        for records in (present, added, self._added_on_branch(present, commit or "HEAD")):
            if len(records) == 1:
                return min(records)
        return None

    def _added_on_branch(self, records: set[str], commit: str) -> set[str]:
        """Give those of the records that came after `commit` forked from the default branch."""
        repository = self._draft.gate.repo
        default = default_branch(repository)
        if not default:
            return set()
        fork = repository.merge_base(default, commit)
        if not fork:
            return set()
        return records - self._claimants_in(fork)

    def _claimants_in(self, commit: str) -> set[str]:
        """Give those of the decisions with this number that a commit has."""
        snapshot = self._draft.gate.repo.snapshot(commit)
        return {path for path in self._claimants if snapshot.is_file(path)}
