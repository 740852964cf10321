"""The MCP tool for the docs that a change affects."""

from typing import Annotated

from pydantic import Field

from mnemo.core.engine.gate import Gate
from mnemo.core.engine.ranges import worktree_question
from mnemo.features.mentions.affected import answer
from mnemo.frontend.tools import Result, reads


@reads
def affected(
    gate: Gate,
    base: Annotated[
        str | None, Field(description="If your edits are committed: where they began.")
    ] = None,
) -> Result:
    """List the doc sections that name code you edited, the most likely wrong first. Reread them."""
    sections = answer.affected_sections(gate, worktree_question(gate, base))
    return answer.as_data(sections[: answer.MAX_SHOWN]) | {"total": len(sections)}
