"""The commands that file a working session in a vault."""

import click

from mnemo.core.engine.gate import Gate
from mnemo.core.model.findings import Outcome
from mnemo.frontend.outcomes import apply_option, read_file, upkeep_command


@click.command()
@click.argument("manifest")
@click.option(
    "--accept", multiple=True, metavar="TITLE", help="Apply an item that is held for review."
)
@click.option("--review", is_flag=True, help="Stop at the draft.")
@click.option("--commit", is_flag=True, help="Commit the Markdown, and audit the commit.")
@apply_option
@upkeep_command
def sync(
    gate: Gate, manifest: str, accept: tuple[str, ...], review: bool, commit: bool, apply: bool
) -> Outcome:
    """File a session's tasks and decisions, and its digest.

    MANIFEST is a JSON file, or - for standard input.
    """
    from mnemo.features.vault.presets.sync.manifest import Manifest
    from mnemo.features.vault.presets.sync.syncing import sync_session
    from mnemo.features.vault.upkeep import inputs

    # The manifest is an agent's account of one working session. Its items become notes in the
    # vault, and the digest is the note that sums them up. `review` plans only a draft of the
    # digest, in `_pending`. Without `apply` nothing is written, not even that draft.
    parsed = inputs.parse_input(Manifest, read_file(manifest), manifest)
    return sync_session(gate, parsed, accept=accept, review=review, commit=commit, apply=apply)


@click.command()
@click.argument("session")
@click.option("--project", default=".", metavar="DIR", help="The project's repository.")
@upkeep_command
def delta(gate: Gate, session: str, project: str) -> Outcome:
    """List a project's commits since a session was last synced."""
    from mnemo.features.vault.presets.sync.delta import session_delta

    return session_delta(gate, session, project)


@click.command()
@click.argument("file", required=False)
@upkeep_command
def transcript(gate: Gate, file: str | None) -> Outcome:
    """Print a session's user messages, edited paths and commands.

    FILE is a transcript of Claude Code or Codex, or - for standard input. By default it is Claude
    Code's newest for this folder. Secrets are masked.
    """
    from mnemo.features.vault.presets.sync.transcripts.locating import newest_transcript
    from mnemo.features.vault.presets.sync.transcripts.reading import filter_transcript

    return filter_transcript(file or newest_transcript(gate))


COMMANDS = (sync, delta, transcript)
