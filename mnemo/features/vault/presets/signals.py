"""What the presets add to the graph's signals."""

from mnemo.core.index.workspace import Workspace
from mnemo.features.vault.presets.mason import MEMORY_MASON, wiki
from mnemo.features.vault.scope import layout_of, vault_of


def sums_up_others(workspace: Workspace, path: str) -> bool:
    """There are always fewer maps and syntheses than concepts."""
    is_wiki = MEMORY_MASON in workspace.roles(path)
    return is_wiki and wiki.page_kind(vault_of(workspace.scope), path) in (wiki.MOC, wiki.SYNTHESIS)


def backlog(workspace: Workspace) -> tuple[list[str], list[str]]:
    """The tags that are ripe for a synthesis, and the days that wait to be compiled."""
    layout = layout_of(workspace.scope)
    if layout is None or layout.preset != MEMORY_MASON:
        return [], []
    days = sorted(workspace.snapshot.children(layout.path("_raw")))
    return wiki.ripe_tags(workspace), [day for day in days if wiki.compile_need(workspace, day)]
