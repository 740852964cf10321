"""What a wiki's page is, and what it is called."""

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.roles import Role
from mnemo.features.vault.scope import vault_of

_HISTORY_ROLES = (Role.DIGEST, Role.RELEASES)


def pages_folder(workspace: Workspace) -> str:
    """Return the folder of a wiki's pages: its index's, or `wiki` if that lies beside the index.

    Notes elsewhere in the vault, such as an agent's prompts, are no part of the wiki. With no
    index, the whole repository counts.
    """
    layout = vault_of(workspace.scope)
    if not layout.settings.index:
        return ""
    folder = paths.parent(layout.path(layout.settings.index))
    inner = paths.child(folder, "wiki")
    return inner if workspace.snapshot.node(inner) else folder


def is_in_wiki(workspace: Workspace, path: str) -> bool:
    return paths.is_within(path, pages_folder(workspace))


def is_topic_page(workspace: Workspace, path: str) -> bool:
    """Tell whether a note says what holds today, unlike an index, a log or a dated record."""
    layout = vault_of(workspace.scope)
    roles = workspace.roles(path)
    if Role.CURATED not in roles or not roles.isdisjoint(_HISTORY_ROLES):
        return False
    return layout.needs_link(path) and is_in_wiki(workspace, path)


def sums_up_a_source(workspace: Workspace, path: str) -> bool:
    """Tell whether a page is the summary of a source, going by its `type` or by its folder."""
    words = vault_of(workspace.scope).settings.traits.summary_words
    folder = paths.name(paths.parent(path))
    return folder.lower() in words or workspace.front_matter(path).text("type") in words


def title_of(workspace: Workspace, path: str) -> str:
    """Return a page's title: that of its front matter or its first heading, or else its name."""
    front = workspace.front_matter(path)
    if title := front.text("title") or front.text("name"):
        return title
    for heading in workspace.note(path).headings[:1]:
        if heading.level == 1:
            return heading.text
    return paths.stem(path)
