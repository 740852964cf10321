"""The presets that have code of their own. A preset's settings are in `rules/presets/`."""

from __future__ import annotations

from collections.abc import Sequence
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from mnemo.core.feature import Definer


class PresetCode(NamedTuple):
    # The modules whose rules apply only to this preset's vaults.
    rules: Sequence[ModuleType] = ()
    # The functions that add a file's names to the workspace's index, for those rules.
    definers: Sequence[Definer] = ()


def _closeout() -> PresetCode:
    from mnemo.features.vault.presets.closeout import rules

    return PresetCode([rules])


def _memory_mason() -> PresetCode:
    from mnemo.features.vault.presets.mason import rules, wiki

    return PresetCode([rules], [wiki.wiki_names])


def _vault_sync() -> PresetCode:
    from mnemo.features.vault.presets.sync import projects, rules

    return PresetCode([rules], [projects.project_names])


_PRESETS = {"closeout": _closeout, "memory-mason": _memory_mason, "vault-sync": _vault_sync}


def code_of(preset: str) -> PresetCode:
    """Import and return the rules of a vault preset such as `vault-sync`. Some have none."""
    load = _PRESETS.get(preset)
    return load() if load else PresetCode()
