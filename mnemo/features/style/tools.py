"""The MCP tool for style."""

from typing import Literal

from mnemo.core.engine.gate import Gate
from mnemo.features.style import audit
from mnemo.frontend.rendering.data import as_data
from mnemo.frontend.tools import DocPath, Result, reads


@reads
def style_check(
    gate: Gate, doc: DocPath = None, severity: Literal["t3", "t4", "all"] | None = None
) -> Result:
    """Report the findings about style: t3 is terminology and warnings, t4 is info findings."""
    return as_data(audit.style_check(gate, doc, severity or "all"))
