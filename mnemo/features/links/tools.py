"""The tools that repair. There is none to amend: an agent must not approve its own rewrite."""

from typing import Annotated

from pydantic import Field

from mnemo.core.edit.diff import diff_lines
from mnemo.core.edit.transaction import Draft, transaction
from mnemo.core.engine.gate import Gate
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.features.links.moving import repairs
from mnemo.features.links.moving.planning import apply_and_stage, destinations
from mnemo.mcp.tools import Apply, Result, writes

Path = Annotated[str, Field(description="Relative to the workspace.")]
Decision = Annotated[str, Field(description="An id such as ADR-0007, a number or a path.")]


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
        return {"applied": apply, **_summary(draft, done), "diff": diff}


@writes
def move(
    gate: Gate,
    old: Annotated[str | list[str], Field(description="One path in the workspace, or several.")],
    new: Path,
    dry_run: Annotated[bool, Field(description="Give the diff, and change nothing.")] = False,
    force: Annotated[bool, Field(description="Move even if references stay broken.")] = False,
) -> Result:
    """Move files or folders as `git mv` does, and rewrite and stage the references to them."""
    with transaction(gate) as draft:
        sources = [_inside(draft, each) for each in ([old] if isinstance(old, str) else old)]
        if not sources:
            raise MnemoError("`old` names nothing to move")
        to, show = _inside(draft, new), draft.base.scope.show
        moves = destinations(draft, sources, to, slashed=new.endswith("/"))
        done = repairs.move(draft, moves, force=force)
        result = {"path": show(to if sources[1:] else moves[sources[0]]), **_summary(draft, done)}
        if dry_run:
            return result | {"diff": "\n".join(diff_lines(draft))}
        return result | {"unstaged": list(map(show, apply_and_stage(draft)))}


@writes
def renumber_decision(gate: Gate, path: Path, number: str) -> Result:
    """Give a decision another number, and rewrite the references that mean it."""
    with transaction(gate) as draft:
        new_path, done = repairs.renumber(draft, _inside(draft, path), number)
        show = draft.base.scope.show
        unstaged = list(map(show, apply_and_stage(draft)))
        return {"path": show(new_path), **_summary(draft, done), "unstaged": unstaged}


@writes
def supersede(
    gate: Gate,
    old: Decision,
    new: Decision,
    annotate: Annotated[bool, Field(description="Add the successor to comments on `old`.")] = False,
) -> Result:
    """Record that one decision replaces another, and list the code that cites the old one."""
    with transaction(gate) as draft:
        done = repairs.supersede(draft, old, new, annotate=annotate)
        draft.apply()
    citations = [{"file": file, "line": line} for file, line in done.citations]
    return {
        "old": done.old,
        "new": done.new,
        "citations": citations,
        "replaced": done.replaced,
        "left": done.left,
    }


def _inside(draft: Draft, written: str) -> str:
    root = draft.base.scope.inputs.root
    path = None if written.startswith("/") else paths.join(root, draft.gate.relative(written))
    if path is None or not paths.is_within(path, root) or ".git" in path.lower().split("/"):
        raise MnemoError(f"{written} is outside the workspace")
    return path


def _summary(draft: Draft, done: repairs.Repaired) -> Result:
    files = sorted(map(draft.base.scope.show, draft.writes))
    routes = [{"old": old, "new": new} for old, new in done.unredirected]
    return {"rewritten": done.rewritten, "files": files, "left": done.left, "no_redirect": routes}
