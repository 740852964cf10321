"""`mnemo vault compile`."""

import click

from mnemo.core.engine.gate import Gate
from mnemo.core.model.findings import Outcome
from mnemo.frontend.outcomes import apply_option, read_file, upkeep_command


@click.command("compile")
@click.argument("day", required=False)
@click.option("--extract", metavar="FILE", help="The concepts as JSON; - for standard input.")
@click.option("--all-points", is_flag=True, help="Show every key point, however large the wiki.")
@click.option("--force", is_flag=True, help="Compile a day that has not changed.")
@apply_option
@upkeep_command
def compile_(
    gate: Gate, day: str | None, extract: str | None, all_points: bool, force: bool, apply: bool
) -> Outcome:
    """Show a Memory Mason day, or file the concepts extracted from it.

    DAY is a date or a folder in _raw; by default, today.
    """
    from mnemo.features.vault.presets.mason.compiling import compile_day
    from mnemo.features.vault.presets.mason.extraction import Extraction
    from mnemo.features.vault.upkeep import inputs

    if apply and extract is None:
        raise click.UsageError("--apply needs --extract FILE")
    extraction = None
    if extract:
        extraction = inputs.parse_input(Extraction, read_file(extract), extract)
    return compile_day(gate, day, extraction, all_points=all_points, force=force, apply=apply)


COMMANDS = (compile_,)
