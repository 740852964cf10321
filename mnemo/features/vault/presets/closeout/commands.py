"""The commands for reading a vault before work, and for changing its notes afterwards."""

import click

from mnemo.core.engine.gate import Gate
from mnemo.core.model.findings import Outcome
from mnemo.features.vault.presets.closeout import patches
from mnemo.features.vault.upkeep.search import search_vault
from mnemo.frontend.outcomes import apply_option, upkeep_command


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(min=1), default=10, show_default=True, metavar="N")
@upkeep_command
def read(gate: Gate, query: tuple[str, ...], limit: int) -> Outcome:
    """Rank the notes for a query, and say why each is relevant."""
    return search_vault(gate, " ".join(query), limit)


@click.group()
def patch() -> None:
    """Validate or apply a patch proposal."""


@patch.command()
@click.argument("file")
@upkeep_command
def validate(gate: Gate, file: str) -> Outcome:
    """Check a proposal against its target."""
    return patches.validate_patch(gate, file)


@patch.command("apply")
@click.argument("file")
@apply_option
@upkeep_command
def apply_patch(gate: Gate, file: str, apply: bool) -> Outcome:
    """Make a proposal's change, and mark it applied."""
    return patches.apply_patch(gate, file, apply=apply)


COMMANDS = (read, patch)
