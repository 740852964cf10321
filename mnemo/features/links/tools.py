"""The tools that repair. There is none to amend: an agent must not approve its own rewrite."""

from typing import Annotated

from pydantic import Field

from mnemo.core.edit.diff import diff_lines
from mnemo.core.edit.transaction import Draft, transaction
from mnemo.core.engine.gate import Gate
from mnemo.core.model.errors import MnemoError
from mnemo.features.links.moving import repairs
from mnemo.features.links.moving.planning import apply_and_stage, destinations
from mnemo.frontend.tools import Apply, Result, WorkspacePath, path_inside, writes


@writes
def fix(
    gate: Gate,
    apply: Apply = False,
    base: Annotated[
        str | None, Field(description="If the move is committed: where it began.")
    ] = None,
) -> Result:
    """Repair the references that your moves, renames and renumberings broke."""
    with transaction(gate) as draft:
        done = repairs.fix(draft, base)
        diff = "\n".join(diff_lines(draft))
        if apply:
            draft.apply()
        return {"applied": apply, **repair_summary(draft, done), "diff": diff}


@writes
def move(
    gate: Gate,
    old: Annotated[str | list[str], Field(description="One path in the workspace, or several.")],
    new: WorkspacePath,
    dry_run: Annotated[bool, Field(description="Give the diff, and change nothing.")] = False,
    force: Annotated[bool, Field(description="Move even if references stay broken.")] = False,
) -> Result:
    """Move files or folders as `git mv` does, and rewrite and stage the references to them."""
    with transaction(gate) as draft:
        sources = [path_inside(draft, each) for each in ([old] if isinstance(old, str) else old)]
        if not sources:
            raise MnemoError("`old` names nothing to move")
        to, show = path_inside(draft, new), draft.base.scope.show
        moves = destinations(draft, sources, to, slashed=new.endswith("/"))
        done = repairs.move(draft, moves, force=force)
        result = {
            "path": show(to if sources[1:] else moves[sources[0]]),
            **repair_summary(draft, done),
        }
        if dry_run:
            return result | {"diff": "\n".join(diff_lines(draft))}
        return result | {"unstaged": list(map(show, apply_and_stage(draft)))}


def repair_summary(draft: Draft, done: repairs.Repaired) -> Result:
    files = sorted(map(draft.base.scope.show, draft.writes))
    routes = [{"old": old, "new": new} for old, new in done.unredirected]
    return {"rewritten": done.rewritten, "files": files, "left": done.left, "no_redirect": routes}
