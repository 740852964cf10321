"""`mnemo vault`: upkeep."""

import click
from pydantic import BaseModel

from mnemo.core.engine.gate import Gate
from mnemo.core.model.findings import Outcome
from mnemo.features.vault.memory_commands import gc
from mnemo.features.vault.presets.closeout import patches
from mnemo.features.vault.presets.mason.compiling import compile_day
from mnemo.features.vault.presets.mason.extraction import Extraction
from mnemo.features.vault.presets.refresh import refresh_vault
from mnemo.features.vault.presets.status import vault_status
from mnemo.features.vault.presets.sync.delta import session_delta
from mnemo.features.vault.presets.sync.manifest import Manifest
from mnemo.features.vault.presets.sync.syncing import sync_session
from mnemo.features.vault.upkeep import inputs
from mnemo.features.vault.upkeep.search import search_vault
from mnemo.frontend.outcomes import apply_option, read_file, upkeep_command
from mnemo.frontend.output import say
from mnemo.frontend.rendering.data import dumps

commands = click.Group()
_SCHEMAS: dict[str, type[BaseModel]] = {"extraction": Extraction, "manifest": Manifest}


@commands.group(commands=[gc])
def vault() -> None:
    """Do a vault's bookkeeping: compile, sync, refresh and more.

    A command that writes prints its plan, and writes only with --apply.
    """


@vault.command()
@upkeep_command
def status(gate: Gate) -> Outcome:
    """Count the captures, drafts, proposals and clips that wait."""
    return vault_status(gate)


@vault.command()
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(min=1), default=10, show_default=True, metavar="N")
@upkeep_command
def read(gate: Gate, query: tuple[str, ...], limit: int) -> Outcome:
    """Rank the notes for a query, and say why each is relevant."""
    return search_vault(gate, " ".join(query), limit)


@vault.group()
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


@vault.command()
@apply_option
@upkeep_command
def refresh(gate: Gate, apply: bool) -> Outcome:
    """Bring the preset's derived pages up to date."""
    return refresh_vault(gate, apply=apply)


@vault.command("compile")
@click.argument("day", required=False)
@click.option("--extract", metavar="FILE", help="The concepts as JSON; - for standard input.")
@click.option("--force", is_flag=True, help="Compile a day that has not changed.")
@apply_option
@upkeep_command
def compile_(gate: Gate, day: str | None, extract: str | None, force: bool, apply: bool) -> Outcome:
    """Show a Memory Mason day, or file the concepts extracted from it.

    DAY is a date or a folder in _raw; by default, today.
    """
    if apply and extract is None:
        raise click.UsageError("--apply needs --extract FILE")
    extraction = None
    if extract:
        extraction = inputs.parse_input(Extraction, read_file(extract), extract)
    return compile_day(gate, day, extraction, force=force, apply=apply)


@vault.command()
@click.argument("manifest")
@click.option("--review", is_flag=True, help="Stop at the draft.")
@click.option("--commit", is_flag=True, help="Commit the Markdown, and audit the commit.")
@apply_option
@upkeep_command
def sync(gate: Gate, manifest: str, review: bool, commit: bool, apply: bool) -> Outcome:
    """File a session's tasks and decisions, and its digest.

    MANIFEST is a JSON file, or - for standard input.
    """
    # The manifest is an agent's account of one working session. Its items become notes in the
    # vault, and the digest is the note that sums them up. `review` plans only a draft of the
    # digest, in `_pending`. Without `apply` nothing is written, not even that draft.
    parsed = inputs.parse_input(Manifest, read_file(manifest), manifest)
    return sync_session(gate, parsed, review=review, commit=commit, apply=apply)


@vault.command()
@click.argument("session")
@click.option("--project", default=".", metavar="DIR", help="The project's repository.")
@upkeep_command
def delta(gate: Gate, session: str, project: str) -> Outcome:
    """List a project's commits since a session was last synced."""
    return session_delta(gate, session, project)


@vault.command()
@click.argument("name", type=click.Choice(list(_SCHEMAS)))
def schema(name: str) -> None:
    """Print the JSON Schema of an extraction or a manifest."""
    say(dumps(_SCHEMAS[name].model_json_schema()), end="")
