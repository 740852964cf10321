"""`mnemo vault gc`: decay and reinforcement of a memory folder."""

import functools
import os
from collections.abc import Callable
from typing import Any

import click

from mnemo.core.edit.textfile import text_of
from mnemo.core.engine.gate import Gate
from mnemo.core.model.findings import Outcome
from mnemo.features.vault.presets.memory import gc as memories
from mnemo.features.vault.presets.memory.folder import Folder, open_folder
from mnemo.frontend.outcomes import apply_option, read_file, upkeep_command


def _on_folder(work: Callable[..., Outcome]) -> Callable[..., int]:
    """Make a command that calls `work` with the open memory folder, and prints its outcome."""

    @click.option("--memory-dir", metavar="DIR", help="The folder that holds MEMORY.md.")
    @functools.wraps(work)
    def command(gate: Gate, memory_dir: str | None, **arguments: Any) -> Outcome:
        """Open the memory folder, which a user may name outside the workspace, and call `work`."""
        if memory_dir:
            memory_dir = os.path.abspath(memory_dir)
        with open_folder(gate, memory_dir, confined=False) as folder:
            return work(folder, **arguments)

    return upkeep_command(command)


def _read_text(file: str) -> str:
    """Read the text of a file that an option names or, for `-`, of standard input."""
    return text_of(read_file(file), file).decode()


@click.group()
def gc() -> None:
    """Archive idle memories, and bring back those in use."""


@gc.command()
@apply_option
@_on_folder
def init(folder: Folder, apply: bool) -> Outcome:
    """Give each memory a tier, a last use and a count of hits."""
    return memories.initialise(folder, apply=apply)


@gc.command()
@_on_folder
def report(folder: Folder) -> Outcome:
    """Show how long each memory has been idle."""
    return memories.report(folder)


@gc.command()
@click.option("--text-file", required=True, metavar="FILE", help="The text; - for standard input.")
@_on_folder
def rank(folder: Folder, text_file: str) -> Outcome:
    """Score the memories by their relevance to a text."""
    return memories.rank(folder, _read_text(text_file))


@gc.command()
@apply_option
@_on_folder
def run(folder: Folder, apply: bool) -> Outcome:
    """Archive the memories that are past their idle window."""
    return memories.collect(folder, apply=apply)


@gc.command()
@click.argument("names", nargs=-1)
@click.option("--topics", metavar="A,B", default="", help="The memories that were used.")
@click.option("--transcript", metavar="FILE", help="Also those that this text names.")
@apply_option
@_on_folder
def reinforce(
    folder: Folder, names: tuple[str, ...], topics: str, transcript: str | None, apply: bool
) -> Outcome:
    """Count a use of some memories, and restore any that are archived."""
    # A memory is one of an agent's Markdown files, and each use delays its archiving. NAMES and
    # --topics are two ways to give the same list of them.
    wanted = list(names)
    wanted += [topic.strip() for topic in topics.split(",") if topic.strip()]
    if not wanted and not transcript:
        raise click.UsageError("give NAMES, --topics or --transcript")
    text = _read_text(transcript) if transcript else ""
    return memories.reinforce(folder, wanted, text, apply=apply)


@gc.command()
@click.argument("name")
@apply_option
@_on_folder
def promote(folder: Folder, name: str, apply: bool) -> Outcome:
    """Bring an archived memory back, with its line in the index."""
    return memories.promote(folder, name, apply=apply)


@gc.command()
@click.argument("name")
@apply_option
@_on_folder
def archive(folder: Folder, name: str, apply: bool) -> Outcome:
    """Archive one memory now."""
    return memories.archive(folder, name, apply=apply)
