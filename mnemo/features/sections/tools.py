"""The MCP tools that list and show sections."""

from typing import Annotated

from pydantic import Field

from mnemo.core.engine.gate import Gate
from mnemo.core.query import query
from mnemo.features.sections.querying import section_ids
from mnemo.frontend.tools import Result, reads


@reads
def list_sections(
    gate: Gate, prefix: Annotated[str, Field(description="Only the ids that start so.")] = ""
) -> Result:
    """List the id of every section in the docs and the store."""
    ids = gate.read(section_ids)
    return {"sections": [section_id for section_id in ids if section_id.startswith(prefix)]}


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
        lambda workspace: query(
            workspace, section_id, related=include_related, changelog=include_changelog
        )
    )
