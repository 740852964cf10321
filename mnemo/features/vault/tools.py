"""The tools for vault upkeep."""

from typing import Annotated, Literal

from pydantic import Field

from mnemo.core.engine.gate import Gate
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Outcome
from mnemo.features.vault.presets import status
from mnemo.features.vault.presets.closeout import patches
from mnemo.features.vault.presets.mason.compiling import compile_day
from mnemo.features.vault.presets.mason.extraction import Extraction
from mnemo.features.vault.presets.memory import gc
from mnemo.features.vault.presets.memory.folder import Folder, open_folder
from mnemo.features.vault.presets.refresh import refresh_vault
from mnemo.features.vault.presets.sync.manifest import Manifest
from mnemo.features.vault.presets.sync.syncing import sync_session
from mnemo.features.vault.upkeep import search
from mnemo.frontend.rendering.data import outcome_data
from mnemo.frontend.tools import Apply, Result, reads, writes


@reads
def vault_status(gate: Gate) -> Result:
    """Count the captures, drafts, proposals and clips that wait. At 0, there is nothing to do."""
    return outcome_data(status.vault_status(gate))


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


@writes
def vault_refresh(gate: Gate, apply: Apply = False) -> Result:
    """Bring the indexes, maps, briefs and statuses up to date."""
    return outcome_data(refresh_vault(gate, apply=apply))


@writes
def vault_compile(
    gate: Gate,
    day: Annotated[str | None, Field(description="YYYY-MM-DD; by default, today.")] = None,
    extraction: Extraction | None = None,
    force: Annotated[bool, Field(description="Compile a day that has not changed.")] = False,
    apply: Apply = False,
) -> Result:
    """Give a Memory Mason day's text and the existing concepts, or file an `extraction` of it."""
    # An agent calls this twice. Without `extraction`, it gets the day's captured text, from
    # `_raw/DAY/`. It then passes the concepts that it found there, to be merged into wiki pages.
    return outcome_data(compile_day(gate, day, extraction, force=force, apply=apply))


@writes
def vault_sync(
    gate: Gate,
    manifest: Manifest,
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
    return outcome_data(sync_session(gate, manifest, review=review, commit=commit, apply=apply))


@writes
def vault_gc(
    gate: Gate,
    action: Literal["init", "report", "rank", "run", "reinforce", "promote", "archive"],
    names: Annotated[
        list[str] | None, Field(description="The memories, for the last three actions.")
    ] = None,
    memory_dir: Annotated[
        str | None, Field(description="The folder with MEMORY.md, in the workspace.")
    ] = None,
    apply: Apply = False,
    text: Annotated[str, Field(description="What `rank` scores the memories against.")] = "",
) -> Result:
    """Archive the memories that are no longer used, and bring back those that are."""
    # A memory is one of an agent's Markdown files. `init` adds the fields that track its use, and
    # `reinforce` counts a use. `report` lists usage, and `rank` relevance to `text`. `run` archives
    # the idle files, `archive` a named one, and `promote` restores one. The result is the outcome
    # of the `vault gc` command of that name, as JSON data.
    with open_folder(gate, memory_dir, confined=True) as folder:
        return outcome_data(_run_gc_action(folder, action, names or [], text, apply=apply))


def _run_gc_action(
    folder: Folder, action: str, names: list[str], text: str, *, apply: bool
) -> Outcome:
    """Do to a memory folder what the `vault gc` command of this name does."""
    if action == "init":
        return gc.initialise(folder, apply=apply)
    if action == "report":
        return gc.report(folder)
    if action == "rank":
        return gc.rank(folder, text)
    if action == "run":
        return gc.collect(folder, apply=apply)
    if action == "reinforce":
        if not names:
            raise MnemoError("`reinforce` needs some in `names`")
        return gc.reinforce(folder, names, "", apply=apply)
    if len(names) != 1:
        raise MnemoError(f"`{action}` needs one in `names`")
    if action == "promote":
        return gc.promote(folder, names[0], apply=apply)
    return gc.archive(folder, names[0], apply=apply)
