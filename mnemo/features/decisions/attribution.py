"""Which of the decisions that share a number a citation came with."""

import re
from functools import cache

from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.ranges import default_branch
from mnemo.core.model.refs import LINKED, Ref
from mnemo.features.decisions.names import DECISIONS
from mnemo.features.links.locating import locate


class Attribution:
    def __init__(self, draft: Draft, path: str, number: str) -> None:
        self._draft, self._path = draft, path
        holders = draft.workspace.holders(DECISIONS, number)
        self.rivals = [holder.path for holder in holders if holder.path != path]
        self._authors, self._meant = cache(self._blame), cache(self._meant_in)

    def doubt(self, source: str, ref: Ref) -> str:
        """Why the citation is not taken to mean the decision; empty if it is."""
        workspace = self._draft.workspace
        if not self.rivals:
            return ""
        meant = locate(workspace, source, ref.qualifier).file if ref.naming == LINKED else None
        meant = source if source in self.rivals else meant
        if meant not in (self._path, *self.rivals):
            meant = self._meant(self._authors(source).get(workspace.line(source, ref.start)))
        if meant is None:
            return "history does not show which decision this means, so it keeps the old number"
        return "" if meant == self._path else f"it came with {workspace.show(meant)}, and stays"

    def _blame(self, source: str) -> dict[int, str]:
        """The commit that wrote each line that is committed."""
        lines = self._draft.gate.git.git.ask("blame", "--porcelain", "-w", "--", source) or ""
        found = re.findall(r"(?m)^([0-9a-f]{40,64}) [0-9]+ ([0-9]+)", lines)
        return {int(line): commit for commit, line in found if commit.strip("0")}

    def _meant_in(self, commit: str | None) -> str | None:
        """The only record that its author had, or that it added, or that its branch added."""
        gate, repository = self._draft.gate, self._draft.gate.git
        had = self._records(commit) if commit else {self._path, *self.rivals}
        parents = repository.commit(commit).parents if commit else gate.parents
        known = [self._records(each) for each in parents if each and repository.find(each)]
        options = [had, had.difference(*known)]
        default = default_branch(repository)
        if fork := default and repository.merge_base(default, commit or "HEAD"):
            options.append(had - self._records(fork))
        return next((min(records) for records in options if len(records) == 1), None)

    def _records(self, commit: str) -> set[str]:
        return set(
            filter(self._draft.gate.git.snapshot(commit).is_file, (self._path, *self.rivals))
        )
