"""The commands for reading a vault before work, and for changing its notes afterwards."""

import click

from mnemo.core.engine.gate import Gate
from mnemo.core.model.findings import Outcome
from mnemo.features.vault.presets.closeout import patches, proposing, receipt_writing
from mnemo.features.vault.upkeep.search import DEFAULT_LIMIT, search_vault
from mnemo.frontend.outcomes import apply_option, read_file, upkeep_command

_into_option = click.option(
    "--into", metavar="DIR", help="The vault's folder for it.  [default: beside the others]"
)


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--limit", type=click.IntRange(min=1), default=DEFAULT_LIMIT, show_default=True, metavar="N"
)
@click.option("--receipt", is_flag=True, help="Record the hits in a read receipt.")
@_into_option
@apply_option
@upkeep_command
def read(
    gate: Gate, query: tuple[str, ...], limit: int, receipt: bool, into: str | None, apply: bool
) -> Outcome:
    """Rank the notes for a query, and say why each is relevant."""
    words = " ".join(query)
    if receipt:
        return receipt_writing.read_with_receipt(gate, words, limit, into, apply=apply)
    if apply or into is not None:
        raise click.UsageError("--apply and --into need --receipt")
    return search_vault(gate, words, limit)


@click.group("receipt")
def receipts() -> None:
    """Close a read receipt."""


@receipts.command()
@click.argument("file")
@click.option("--with", "with_note", metavar="NOTE", help="The note that the work led to.")
@click.option("--no-durable-memory", metavar="REASON", help="Why nothing was worth keeping.")
@apply_option
@upkeep_command
def close(
    gate: Gate, file: str, with_note: str | None, no_durable_memory: str | None, apply: bool
) -> Outcome:
    """Record what came of the work that a receipt began."""
    return receipt_writing.close_receipt(gate, file, with_note, no_durable_memory, apply=apply)


@click.group()
def patch() -> None:
    """Write, validate or apply a patch proposal."""


@patch.command()
@click.argument("target")
@click.option("--section", metavar="TITLE", help="Append the text to this section.")
@click.option("--field", metavar="KEY", help="Set this field of the front matter to the text.")
@click.option("--link", metavar="NOTE", help="Add a link to this note under Links.")
@click.option("--text", help="The Markdown, the field's value, or a remark on the link.")
@click.option("--source", metavar="LABEL", help="Where the change comes from.")
@_into_option
@apply_option
@upkeep_command
def new(gate: Gate, target: str, apply: bool, **options: str | None) -> Outcome:
    """Write a proposal to change a note, with the note's hash.

    TARGET is the note's path or name. It stays as it is until `patch apply`.
    """
    return proposing.propose_patch(gate, proposing.Request(target, **options), apply=apply)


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


@click.command("eval")
@click.argument("file")
@upkeep_command
def evaluate(gate: Gate, file: str) -> Outcome:
    """Test what `read` gives for a list of queries, and exit with 1 on a miss.

    FILE is JSON, or - for standard input: [{"query", "expect", "forbid", "top"}].
    """
    # These load pydantic, which `read` should not wait for.
    from mnemo.features.vault.presets.closeout import evaluation
    from mnemo.features.vault.upkeep.inputs import parse_input

    return evaluation.evaluate(gate, parse_input(evaluation.Eval, read_file(file), file).root)


COMMANDS = (read, receipts, patch, evaluate)
