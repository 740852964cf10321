"""Generated vaults of each kind, the same on every run."""

import random
import subprocess
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from benchmark.workspaces import commit, git, prose

_DATES = "created: 2026-05-04\nupdated: 2026-05-04"
_SESSION_LOG = "\n## Session Log\n\n### 2026-05-04 17:30 — session-s-1\n\n- Status: done.\n"
_NOTES_PER_SOURCE = 10
_NOTES_PER_DAY = 50


class Kind(NamedTuple):
    settings: str
    # Each takes a note's number.
    path: Callable[[int], str]
    fields: Callable[[int], str]
    # Gives the files that are no notes, for a vault of so many notes.
    others: Callable[[int], dict[str, str]] = lambda _: {}
    ending: str = ""


def note_path(number: int) -> str:
    return f"topic-{number % 40:02}/Note {number}.md"


def _wiki_parts(notes: int) -> dict[str, str]:
    """Return an index, a log, and sources of which the last still waits."""
    files = {"index.md": "# Index\n\n- [[Note 0]] - The first.\n"}
    files["log.md"] = "# Log\n"
    for number in range(notes // _NOTES_PER_SOURCE + 1):
        files[f"raw/clip-{number}.md"] = f"Clip {number}.\n"
        files["log.md"] += f"\n## [2026-05-04] ingest | Batch {number}\n"
    return files


def _capture(number: int) -> str:
    return f"_raw/{date(2025, 1, 1) + timedelta(number // _NOTES_PER_DAY)}/001.md"


KINDS = {
    "plain": Kind('preset = "obsidian"', note_path, lambda _: "created: 2026-05-04"),
    "wiki": Kind(
        'index = "index.md"\nsources = ["raw"]\nlogs = ["log.md"]',
        note_path,
        lambda number: f"sources: [clip-{number // _NOTES_PER_SOURCE}.md]\n{_DATES}",
        _wiki_parts,
    ),
    "memory-mason": Kind(
        'preset = "memory-mason"',
        lambda number: f"concepts/note-{number}.md",
        lambda number: (
            f"title: Note {number}\ntype: concept\nstatus: seedling\nconfidence: medium\n"
            f"aliases: []\nsources: [{_capture(number)}]\n{_DATES}"
        ),
        lambda notes: {_capture(number): "A day.\n" for number in range(notes)},
    ),
    "vault-sync": Kind(
        'preset = "vault-sync"',
        lambda number: f"20 - Projects/Kiln {number // 250}/Tasks/Note {number}.md",
        lambda _: f"type: task\nstatus: done\n{_DATES}",
        ending=_SESSION_LOG,
    ),
}


def vault(folder: Path, notes: int, kind: Kind, mnemo: str) -> Path:
    """Generate a vault of `notes` notes in `folder`, with its derived pages. Return the folder."""
    chance = random.Random(notes)
    files = {"mnemosyne.toml": f"[vault]\n{kind.settings}\n", **kind.others(notes)}
    for number in range(notes):
        files[kind.path(number)] = _note(chance, number, notes, kind)
    commit(folder, files)
    subprocess.run(
        [mnemo, "vault", "refresh", "--apply"], cwd=folder, check=True, capture_output=True
    )
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "-m", "Refresh")
    return folder


def _note(chance: random.Random, number: int, notes: int, kind: Kind) -> str:
    """Return a note of 1.3 kB with five links. Half of all links go to a hundredth of the notes."""
    numbers = [chance.randrange(chance.choice((notes, notes // 100))) for _ in range(5)]
    by_path, *others = (kind.path(target).removesuffix(".md") for target in numbers)
    # Memory Mason's links name the folder.
    if not by_path.startswith("concepts/"):
        others = [target.rpartition("/")[2] for target in others]
    plain, labelled, to_heading, embedded = others
    tag = prose(chance, 1).lower().strip(".")
    return (
        f"---\ntags: [{tag}]\n{kind.fields(number)}\n---\n# Note {number}\n\n"
        f"{prose(chance, 50)} See [[{plain}]] and [[{labelled}|another]].\n\n"
        f"## Details\n\n{prose(chance, 60)} {prose(chance, 8)} ^claim\n\n"
        f"- [[{to_heading}#Details]]\n- [[{by_path}]]\n\n"
        f"![[{embedded}#^claim]]\n\n{prose(chance, 50)}\n{kind.ending}"
    )
