"""vault-sync's indexes and briefs."""

from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Problem
from mnemo.core.rules import each_file, each_name
from mnemo.features.vault import links
from mnemo.features.vault.presets.sync import VAULT_SYNC, projects
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.upkeep.derived import missing_page, omission


@each_name(projects.WANTED, VAULT_SYNC)
def wanted_page(workspace: Workspace, page: str) -> Iterator[Problem]:
    """Report a project that has notes but no brief, or a folder of one that has no index page."""
    if projects.is_missing(workspace, page):
        yield missing_page(page, "though its folder has notes")


@each_file(VAULT_SYNC)
def listed_note(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report a note that its folder's index, or its project's brief, should list and does not."""
    layout = vault_of(workspace.scope)
    if not projects.is_listed(workspace, path):
        return
    indexes = projects.indexes_of(workspace, paths.parent(path))
    if indexes and not any(links.links_to(workspace, index, path) for index in indexes):
        yield omission(workspace, indexes[0], path)
    project = projects.project_of(layout, path)
    if project and projects.belongs_in_brief(workspace, path):
        brief = links.as_stored(workspace, projects.brief_path(layout, project))
        if workspace.find(brief) and not links.links_to(workspace, brief, path):
            yield omission(workspace, brief, path)
