"""Telling a vault's preset from its files."""

import re
from collections import Counter
from collections.abc import Mapping

from mnemo.features.vault.presets.closeout import CLOSEOUT
from mnemo.features.vault.presets.mason import CHUNK, MEMORY_MASON
from mnemo.features.vault.presets.sync import VAULT_SYNC, projects
from mnemo.features.vault.settings import DEFAULT_PRESET

# `notes/_raw/2024-01-31/001.md` or `notes/_meta/state.json`, in a vault whose root is `notes`.
_MASON_FILE = re.compile(
    rf"(?:(?P<root>.*)/)?(?:_raw/[0-9-]{{10}}/{CHUNK}|_meta/(?:manifest|state)\.json)"
)
_CLOSEOUT_FIELDS = (b"id", b"confidence", b"source", b"type")
_FRONT_MATTER_BYTES = 2000


def preset_of(notes: Mapping[str, bytes]) -> str:
    """Guess which preset a vault follows from its notes, given as content by path.

    vault-sync is known by its folders, and Closeout by the fields that most front matter has.
    """
    sync_folders = (f"{projects.PROJECTS}/", f"{projects.SESSIONS}/")
    if any(path.startswith(sync_folders) for path in notes):
        return VAULT_SYNC
    with_front_matter = [text for text in notes.values() if text.startswith(b"---")]
    closeout_notes = [text for text in with_front_matter if _has_closeout_fields(text)]
    if len(closeout_notes) > len(with_front_matter) / 2:
        return CLOSEOUT
    return DEFAULT_PRESET


def _has_closeout_fields(note: bytes) -> bool:
    """Tell whether each of the fields that Closeout requires opens a line near a note's start."""
    start = note[:_FRONT_MATTER_BYTES]
    return all(b"\n" + field + b":" in start for field in _CLOSEOUT_FIELDS)


def compiled_vault(files: list[str]) -> tuple[str, str] | None:
    """Find a Memory Mason vault by files such as `_raw/2026-05-01/001.md` or `_meta/state.json`.

    Return its root folder and preset name, or None. Of several, the one with most such files wins.
    """
    counts = Counter[str]()
    for path in files:
        if match := _MASON_FILE.fullmatch(path):
            counts[match["root"] or ""] += 1
    if not counts:
        return None
    return max(sorted(counts), key=lambda root: counts[root]), MEMORY_MASON
