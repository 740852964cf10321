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
        repaired = repairs.fix(draft, base)
        diff = "\n".join(diff_lines(draft))
        if apply:
            draft.apply()
        return {"applied": apply, **repair_summary(draft, repaired), "diff": diff}


@writes
def move(
    gate: Gate,
    old: Annotated[str | list[str], Field(description="One path in the workspace, or several.")],
    new: WorkspacePath,
    dry_run: Annotated[bool, Field(description="Give the diff, and change nothing.")] = False,
    force: Annotated[bool, Field(description="Move even if references stay broken.")] = False,
) -> Result:
    """Move files or folders as `git mv` does, and rewrite and stage the references to them."""
    arguments = [old] if isinstance(old, str) else old
    with transaction(gate) as draft:
        old_paths = [path_inside(draft, argument) for argument in arguments]
        if not old_paths:
            raise MnemoError("`old` names nothing to move")
        new_path = path_inside(draft, new)
        moves = destinations(draft, old_paths, new_path, ends_in_slash=new.endswith("/"))
        repaired = repairs.move(draft, moves, force=force)

        if len(old_paths) == 1:
            # `new` may be only the folder that it went into.
            new_path = moves[old_paths[0]]
        show = draft.base.scope.show
        result = {"path": show(new_path), **repair_summary(draft, repaired)}
        if dry_run:
            return result | {"diff": "\n".join(diff_lines(draft))}
        unstaged = apply_and_stage(draft)
        return result | {"unstaged": [show(path) for path in unstaged]}


def repair_summary(draft: Draft, done: repairs.Repaired) -> Result:
    """Return what a tool tells the agent of a repair: what was rewritten, and what is left."""
    return {
        "rewritten": done.rewritten,
        "files": sorted(map(draft.base.scope.show, draft.writes)),
        "left": done.unrepaired,
        "no_redirect": [{"old": old, "new": new} for old, new in done.unredirected],
    }
