"""`mnemo vault`: upkeep. A command imports its work as it runs, so none waits for the others'."""

import click

from mnemo.core.engine.gate import Gate
from mnemo.core.model.findings import Outcome
from mnemo.features.vault.memory_commands import gc
from mnemo.features.vault.presets.closeout import commands as closeout
from mnemo.features.vault.presets.mason import commands as mason
from mnemo.features.vault.presets.sync import commands as sync
from mnemo.frontend.outcomes import apply_option, upkeep_command
from mnemo.frontend.output import say
from mnemo.frontend.rendering.data import dumps

commands = click.Group()


@commands.group(commands=[*closeout.COMMANDS, *mason.COMMANDS, *sync.COMMANDS, gc])
def vault() -> None:
    """Do a vault's bookkeeping: compile, sync, refresh and more.

    A command that writes prints its plan, and writes only with --apply.
    """


@vault.command()
@upkeep_command
def status(gate: Gate) -> Outcome:
    """Count what waits: sources, captures, drafts, proposals and more."""
    from mnemo.features.vault.presets.status import vault_status

    return vault_status(gate)


@vault.command()
@apply_option
@upkeep_command
def refresh(gate: Gate, apply: bool) -> Outcome:
    """Bring the index, or the preset's derived pages, up to date."""
    from mnemo.features.vault.presets.refresh import refresh_vault

    return refresh_vault(gate, apply=apply)


@vault.command()
@click.argument("operation", metavar="OP")
@click.argument("text", nargs=-1, required=True)
@click.option("--file", metavar="LOG", help="The log, if the vault has several.")
@apply_option
@upkeep_command
def log(
    gate: Gate, operation: str, text: tuple[str, ...], file: str | None, apply: bool
) -> Outcome:
    """Add an entry for today to a wiki's log, in the log's own form.

    OP is what was done, such as ingest, query or lint.
    """
    from mnemo.features.vault.wiki.logbook import log_operation

    return log_operation(gate, operation, " ".join(text), file, apply=apply)


@vault.command()
@click.argument("name", type=click.Choice(["extraction", "manifest", "eval"]))
def schema(name: str) -> None:
    """Print the JSON Schema of an extraction, a manifest or the cases of `eval`."""
    from pydantic import BaseModel

    from mnemo.features.vault.presets.closeout.evaluation import Eval
    from mnemo.features.vault.presets.mason.extraction import Extraction
    from mnemo.features.vault.presets.sync.manifest import Manifest

    models: dict[str, type[BaseModel]] = {
        "extraction": Extraction,
        "manifest": Manifest,
        "eval": Eval,
    }
    say(dumps(models[name].model_json_schema()), end="")
