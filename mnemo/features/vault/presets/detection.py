"""Telling a vault's preset from its files."""

import re
from collections.abc import Mapping

from mnemo.features.vault.presets.closeout import CLOSEOUT
from mnemo.features.vault.presets.mason import CHUNK, MEMORY_MASON
from mnemo.features.vault.presets.sync import VAULT_SYNC, projects
from mnemo.features.vault.settings import DEFAULT_PRESET

_MASON_FILE = rf"(?:(.*)/)?(?:_raw/[0-9-]{{10}}/{CHUNK}|_meta/(?:manifest|state)\.json)"


def preset_of(notes: Mapping[str, bytes]) -> str:
    if any(path.startswith((f"{projects.PROJECTS}/", f"{projects.SESSIONS}/")) for path in notes):
        return VAULT_SYNC
    schema = (rb"(?m)^id:", rb"(?m)^confidence:", rb"(?m)^source:", rb"(?m)^type:")
    heads = [text[:2000] for text in notes.values() if text.startswith(b"---")]
    fitting = sum(all(re.search(field, head) for field in schema) for head in heads)
    return CLOSEOUT if fitting * 2 > len(heads) else DEFAULT_PRESET


def compiled_vault(files: list[str]) -> tuple[str, str] | None:
    """The root and preset of a vault that its records give away."""
    roots = [match[1] or "" for path in files if (match := re.fullmatch(_MASON_FILE, path))]
    return (max(sorted(set(roots)), key=roots.count), MEMORY_MASON) if roots else None
