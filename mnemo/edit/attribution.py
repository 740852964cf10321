"""Which of the decisions that share a number a citation came with."""

from functools import cached_property

from mnemo.edit.transaction import Draft
from mnemo.engine.ranges import default_branch
from mnemo.index import names
from mnemo.index.change import Change
from mnemo.model.refs import LINKED, Ref
from mnemo.refs.addresses import locate


class Attribution:
    def __init__(self, draft: Draft, path: str, number: str) -> None:
        self._draft, self._path = draft, path
        holders = draft.workspace.holders(names.DECISIONS, number)
        self.rivals = [holder.path for holder in holders if holder.path != path]

    def doubt(self, source: str, ref: Ref) -> str:
        """Why the citation is not taken to mean the decision; empty if it is."""
        if not self.rivals:
            return ""
        linked = ref.tie == LINKED and locate(self._draft.workspace, source, ref.qualifier).file
        is_new = source not in self.rivals and not self._since_fork.former(source, ref)
        is_ours = linked == self._path if linked else is_new
        return "" if is_ours else "not added with this decision, so it keeps the old number"

    @cached_property
    def _since_fork(self) -> Change:
        gate, base = self._draft.gate, self._draft.base
        head, default = gate.git.head, default_branch(gate.git)
        starts = [head, *gate.git.merge_heads()]
        if len(starts) == 1 and head and default:
            starts = [gate.git.merge_base(default, head) or head]
        before = min(map(gate.git.snapshot, starts), key=lambda each: each.is_file(self._path))
        workspace = gate.states.of(before, base.scope).workspace
        return Change(workspace, self._draft.workspace, base.config, base.config)
