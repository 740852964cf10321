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
    """Give the preset that a vault's folders or front matter show, or else the default one."""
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
    """Give the root and the preset of a vault that its captures and records give away, or None."""
    counts = Counter[str]()
    for path in files:
        if match := _MASON_FILE.fullmatch(path):
            counts[match["root"] or ""] += 1
    if not counts:
        return None
    return max(sorted(counts), key=lambda root: counts[root]), MEMORY_MASON
