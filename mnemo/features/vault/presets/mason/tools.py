"""The tool that compiles a Memory Mason day."""

from typing import Annotated

from pydantic import Field

from mnemo.core.engine.gate import Gate
from mnemo.features.vault.presets.mason.compiling import compile_day
from mnemo.features.vault.presets.mason.extraction import Extraction
from mnemo.frontend.rendering.data import outcome_data
from mnemo.frontend.tools import Apply, Result, writes


@writes
def vault_compile(
    gate: Gate,
    day: Annotated[str | None, Field(description="YYYY-MM-DD; by default, today.")] = None,
    extraction: Extraction | None = None,
    all_points: Annotated[
        bool, Field(description="Give every key point, however large the wiki.")
    ] = False,
    force: Annotated[bool, Field(description="Compile a day that has not changed.")] = False,
    apply: Apply = False,
) -> Result:
    """Give a Memory Mason day's text and the existing concepts, or file an `extraction` of it."""
    # An agent calls this twice. Without `extraction`, it gets the day's captured text, from
    # `_raw/DAY/`. It then passes the concepts that it found there, to be merged into wiki pages.
    outcome = compile_day(gate, day, extraction, all_points=all_points, force=force, apply=apply)
    return outcome_data(outcome)
