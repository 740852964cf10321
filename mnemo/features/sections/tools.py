"""The MCP tools that list and show sections."""

from typing import Annotated

from pydantic import Field

from mnemo.core.engine.gate import Gate
from mnemo.frontend.tools import Result, reads
from mnemo.views import query


@reads
def list_sections(
    gate: Gate, prefix: Annotated[str, Field(description="Only the ids that start so.")] = ""
) -> Result:
    """List the id of every section in the docs and the store."""
    return {"sections": [s for s in gate.read(query.list_sections) if s.startswith(prefix)]}


@reads
def query_section(
    gate: Gate,
    section_id: Annotated[
        str, Field(description="A section id; also an entry, a decision or a file.")
    ],
    include_related: Annotated[
        bool, Field(description="Add what it cites and what cites it.")
    ] = False,
    include_changelog: Annotated[bool, Field(description="Add the entries that name it.")] = False,
) -> Result:
    """Show one section."""
    return gate.read(
        lambda ws: query.query(ws, section_id, related=include_related, changelog=include_changelog)
    )
