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
    """Works out which citations mean the decision at `path`, when others have its number."""

    def __init__(self, draft: Draft, path: str, number: str) -> None:
        """Prepare to tell which citations of `number` mean the decision at `path`.

        Two branches may each have added an ADR-7. When one is renumbered, only the citations that
        mean it may change, and git's history of each citing line shows which those are.
        """
        self._draft = draft
        self._path = path
        defining_files = draft.workspace.files_defining(DECISIONS, number)
        # The other decisions with this number.
        self.rivals = [file.path for file in defining_files if file.path != path]
        # The paths of all the decisions that a citation of this number may mean.
        self._candidates = {path, *self.rivals}
        # Both ask git, and many citations share a file or a commit.
        self._commits_by_line = cache(self._blame)
        self._cached_decision_meant_in = cache(self._decision_meant_in)

    def doubt(self, source: str, ref: Ref) -> str:
        """Give the reason not to renumber a citation, or "" if it surely means this decision.

        There is doubt only if other decisions, the `rivals`, have the same number.
        """
        if not self.rivals:
            return ""
        meant = self._record_meant(source, ref)
        if meant is None:
            return "history does not show which decision this means, so it keeps the old number"
        if meant == self._path:
            return ""
        return f"it came with {self._draft.workspace.show(meant)}, and stays"

    def _record_meant(self, source: str, ref: Ref) -> str | None:
        """Give the path of the decision that a citation of the shared number means, or None.

        That is the decision that contains the citation, or the one that it links to, or else the
        one that git's history ties to the commit that wrote the line.
        """
        workspace = self._draft.workspace
        if source in self.rivals:
            return source
        if ref.naming == LINKED:
            linked = locate(workspace, source, ref.qualifier).file
            if linked in self._candidates:
                return linked
        line = workspace.line(source, ref.start)
        return self._cached_decision_meant_in(self._commits_by_line(source).get(line))

    def _blame(self, source: str) -> dict[int, str]:
        """Give the commit that wrote each committed line of a file, by the line's number."""
        output = self._draft.gate.repo.git.ask("blame", "--porcelain", "-w", "--", source) or ""
        commits = {}
        for commit, line in re.findall(_BLAME_HEADER, output):
            # A line that is not committed has an id of zeros.
            if commit.strip("0"):
                commits[int(line)] = commit
        return commits

    def _decision_meant_in(self, commit: str | None) -> str | None:
        """Give the decision that a citation written in `commit` means, or None if it is unclear.

        Of the decisions with the same number, that is the only one that the commit had, or that it
        added, or that its branch added. A `commit` of None means uncommitted work.
        """
        repository = self._draft.gate.repo
        parents: Sequence[str | None]
        if commit:
            present = self._candidates_in(commit)
            parents = repository.commit(commit).parents
        else:
            present = self._candidates
            parents = self._draft.gate.parents

        added = set(present)
        for parent in parents:
            if parent and repository.find(parent):
                added -= self._candidates_in(parent)

        for decision_paths in (present, added, self._added_on_branch(present, commit or "HEAD")):
            if len(decision_paths) == 1:
                return min(decision_paths)
        return None

    def _added_on_branch(self, decision_paths: set[str], commit: str) -> set[str]:
        """Give those of the decision files that the branch of `commit` added.

        They are the ones that did not exist where it forked from the default branch. If that fork
        is unknown, give none. All the files have one number, and a citation that was written on the
        branch is taken to mean the branch's own.
        """
        repository = self._draft.gate.repo
        default = default_branch(repository)
        if not default:
            return set()
        fork = repository.merge_base(default, commit)
        if not fork:
            return set()
        return decision_paths - self._candidates_in(fork)

    def _candidates_in(self, commit: str) -> set[str]:
        """Of the decision files that share one number, give those that exist in `commit`."""
        snapshot = self._draft.gate.repo.snapshot(commit)
        return {path for path in self._candidates if snapshot.is_file(path)}
