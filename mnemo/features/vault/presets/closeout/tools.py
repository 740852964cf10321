"""The tools for reading a vault before work, and for changing its notes afterwards."""

from typing import Annotated

from pydantic import Field

from mnemo.core.engine.gate import Gate
from mnemo.features.vault.presets.closeout import patches
from mnemo.features.vault.upkeep import search
from mnemo.frontend.rendering.data import outcome_data
from mnemo.frontend.tools import Apply, Result, reads, writes


@reads
def vault_read(gate: Gate, query: str, limit: Annotated[int, Field(ge=1)] = 10) -> Result:
    """Rank the notes for a query, with reasons. A historical hit is context, not current truth."""
    return outcome_data(search.search_vault(gate, query, limit))


@writes
def vault_patch(
    gate: Gate,
    file: Annotated[str, Field(description="The proposal's path.")],
    apply: Apply = False,
) -> Result:
    """Validate a patch proposal and, with `apply`, make its change and mark it applied."""
    return outcome_data(patches.apply_patch(gate, file, apply=apply))
