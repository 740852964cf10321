"""What the presets add to the graph's signals. Only Memory Mason adds anything."""

from mnemo.core.index.workspace import Workspace
from mnemo.features.vault.presets.mason import MEMORY_MASON, wiki
from mnemo.features.vault.scope import vault_of


def sums_up_others(workspace: Workspace, path: str) -> bool:
    """Tell whether a note is a map of content or a synthesis, which sum up concepts."""
    if MEMORY_MASON not in workspace.roles(path):
        return False
    return wiki.page_kind(vault_of(workspace.scope), path) in (wiki.MOC, wiki.SYNTHESIS)


def synthesis_tags(workspace: Workspace) -> list[str]:
    """Return the tags that are ripe for a synthesis."""
    if vault_of(workspace.scope).preset != MEMORY_MASON:
        return []
    return wiki.ripe_tags(workspace)


def uncompiled_days(workspace: Workspace) -> list[str]:
    """Return the days whose raw captures wait to be compiled."""
    layout = vault_of(workspace.scope)
    if layout.preset != MEMORY_MASON:
        return []
    days = sorted(workspace.snapshot.children(layout.path("_raw")))
    return [day for day in days if wiki.why_uncompiled(workspace, day)]
