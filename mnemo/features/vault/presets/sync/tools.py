"""The tools that file a working session in a vault."""

from typing import Annotated

from pydantic import Field

from mnemo.core.engine.gate import Gate
from mnemo.features.vault.presets.sync.manifest import Manifest
from mnemo.features.vault.presets.sync.syncing import sync_session
from mnemo.features.vault.presets.sync.transcripts import locating
from mnemo.features.vault.presets.sync.transcripts.reading import filter_transcript
from mnemo.frontend.rendering.data import outcome_data
from mnemo.frontend.tools import Apply, Result, reads, writes


@writes
def vault_sync(
    gate: Gate,
    manifest: Manifest,
    accept: Annotated[
        list[str] | None,
        Field(description="The titles of held items that the user has approved, to apply them."),
    ] = None,
    review: Annotated[bool, Field(description="Stop at the draft.")] = False,
    commit: Annotated[
        bool, Field(description="Commit the Markdown, and audit the commit.")
    ] = False,
    apply: Apply = False,
) -> Result:
    """File a session's tasks, decisions and people, and its digest."""
    # The manifest is an agent's account of one working session. Its items become notes in the
    # vault, and the digest is the note that sums them up. `review` plans only a draft of the
    # digest, in `_pending`. The audit runs mnemo's checks on the new commit.
    outcome = sync_session(
        gate, manifest, accept=accept or (), review=review, commit=commit, apply=apply
    )
    return outcome_data(outcome)


@reads
def vault_transcript(
    gate: Gate,
    file: Annotated[
        str | None,
        Field(description="In the workspace. By default, Claude Code's newest for this project."),
    ] = None,
) -> Result:
    """Give a session's user messages, edited paths and commands, to write its manifest from."""
    if file:
        path = locating.transcript_in_workspace(gate, file)
    else:
        path = locating.newest_transcript(gate)
    return outcome_data(filter_transcript(path))
