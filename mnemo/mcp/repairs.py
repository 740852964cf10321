"""The tools that repair. There is none to amend: an agent must not approve its own rewrite."""

from typing import Annotated

from pydantic import Field

from mnemo import repairs
from mnemo.edit.diff import diff_lines
from mnemo.edit.fixes import Repairs
from mnemo.edit.moving import apply_and_stage
from mnemo.edit.transaction import Draft, transaction
from mnemo.engine.gate import Gate
from mnemo.mcp.tools import Apply, Result, writes
from mnemo.model import paths
from mnemo.model.errors import MnemoError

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
def move(gate: Gate, old: Path, new: Path) -> Result:
    """Move a file or folder as `git mv` does, and rewrite and stage the references to it."""
    with transaction(gate) as draft:
        source, to = _inside(draft, old), _inside(draft, new)
        if draft.base.snapshot.children(to) or (
            new.endswith("/") and not draft.base.snapshot.children(source)
        ):
            to = paths.child(to, paths.name(source))
        done, show = repairs.move(draft, source, to), draft.base.scope.show
        unstaged = apply_and_stage(draft)
        return {"path": show(to), **_summary(draft, done), "unstaged": list(map(show, unstaged))}


@writes
def renumber_decision(gate: Gate, path: Path, number: str) -> Result:
    """Give a decision another number, and rewrite the references that mean it."""
    with transaction(gate) as draft:
        new_path, done = repairs.renumber(draft, _inside(draft, path), number)
        draft.apply()
        return {"path": draft.base.scope.show(new_path), **_summary(draft, done)}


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
    return {"old": done.old, "new": done.new, "citations": citations}


def _inside(draft: Draft, written: str) -> str:
    root = draft.base.scope.inputs.root
    path = None if written.startswith("/") else paths.join(root, draft.gate.relative(written))
    if path is None or not paths.is_within(path, root) or ".git" in path.lower().split("/"):
        raise MnemoError(f"{written} is outside the workspace")
    return path


def _summary(draft: Draft, done: Repairs) -> Result:
    files = sorted(map(draft.base.scope.show, draft.writes))
    return {"rewritten": done.rewritten, "files": files, "left": done.left}
