"""The tools for vault upkeep."""

from typing import Annotated, Literal

from pydantic import Field

from mnemo.core.engine.gate import Gate
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Outcome
from mnemo.features.vault.presets import status
from mnemo.features.vault.presets.memory import gc
from mnemo.features.vault.presets.memory.folder import Folder, open_folder
from mnemo.features.vault.presets.refresh import refresh_vault
from mnemo.features.vault.wiki.logbook import log_operation
from mnemo.frontend.rendering.data import outcome_data
from mnemo.frontend.tools import Apply, Result, reads, writes


@reads
def vault_status(gate: Gate) -> Result:
    """List what waits, such as sources, drafts and proposals. At 0, there is nothing to do."""
    return outcome_data(status.vault_status(gate))


@writes
def vault_refresh(gate: Gate, apply: Apply = False) -> Result:
    """Bring the indexes, maps, briefs and statuses up to date."""
    return outcome_data(refresh_vault(gate, apply=apply))


@writes
def vault_log(
    gate: Gate,
    operation: Annotated[str, Field(description="What was done, such as `ingest` or `lint`.")],
    text: Annotated[str, Field(description="One line about it.")],
    file: Annotated[str | None, Field(description="The log, if the vault has several.")] = None,
    apply: Apply = False,
) -> Result:
    """Add an entry for today to a wiki's log, in the log's own form."""
    return outcome_data(log_operation(gate, operation, text, file, apply=apply))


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
