"""The MCP tools that renumber and supersede decisions."""

from typing import Annotated

from pydantic import Field

from mnemo.core.edit.transaction import transaction
from mnemo.core.engine.gate import Gate
from mnemo.features.decisions import repairs
from mnemo.features.links.moving.planning import apply_and_stage
from mnemo.features.links.tools import repair_summary
from mnemo.frontend.tools import Result, WorkspacePath, path_inside, writes

Decision = Annotated[str, Field(description="An id such as ADR-0007, a number or a path.")]


@writes
def renumber_decision(gate: Gate, path: WorkspacePath, number: str) -> Result:
    """Give a decision another number, and rewrite the references that mean it."""
    with transaction(gate) as draft:
        new_path, done = repairs.renumber(draft, path_inside(draft, path), number)
        show = draft.base.scope.show
        unstaged = list(map(show, apply_and_stage(draft)))
        return {"path": show(new_path), **repair_summary(draft, done), "unstaged": unstaged}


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
        # Messages that quote each overwritten status of several words, so its remarks can be kept.
        "replaced": done.replaced,
        # Messages about the comments that cite `old` but may not be edited, each with the reason.
        "left": done.left,
    }
