"""What the presets add to the graph's signals. Only Memory Mason adds anything."""

from mnemo.core.index.workspace import Workspace
from mnemo.features.vault.presets.mason import MEMORY_MASON, wiki
from mnemo.features.vault.scope import vault_of


def sums_up_others(workspace: Workspace, path: str) -> bool:
    """Tell whether a note is a Memory Mason page that only lists or sums up other pages.

    That is a map of content, which lists a tag's pages, or a synthesis of them.
    """
    if MEMORY_MASON not in workspace.roles(path):
        return False
    return wiki.page_kind(vault_of(workspace.scope), path) in (wiki.MOC, wiki.SYNTHESIS)


def synthesis_tags(workspace: Workspace) -> list[str]:
    """Return the tags of a Memory Mason vault that have enough pages for a synthesis, but none."""
    if vault_of(workspace.scope).preset != MEMORY_MASON:
        return []
    return wiki.tags_ready_for_synthesis(workspace)


def uncompiled_days(workspace: Workspace) -> list[str]:
    """Return the days whose raw session notes, in `_raw/`, are still to be merged into the wiki."""
    layout = vault_of(workspace.scope)
    if layout.preset != MEMORY_MASON:
        return []
    days = sorted(workspace.snapshot.children(layout.path("_raw")))
    return [day for day in days if wiki.why_uncompiled(workspace, day)]
