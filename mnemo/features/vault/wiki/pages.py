"""What a wiki's page is, and what it is called."""

import re

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.roles import Role
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.wiki.listed_sources import loose_name
from mnemo.prose.living import is_dated_record

_HISTORY_ROLES = (Role.DIGEST, Role.RELEASES)


def is_topic_page(workspace: Workspace, path: str) -> bool:
    """Tell whether a note says what holds today, unlike an index, a log or a dated record."""
    layout = vault_of(workspace.scope)
    roles = workspace.roles(path)
    if Role.CURATED not in roles or not roles.isdisjoint(_HISTORY_ROLES):
        return False
    return layout.needs_link(path)


def is_page(workspace: Workspace, path: str) -> bool:
    """Tell whether a note is a topic's page, or the summary of a source, which may be dated."""
    if is_topic_page(workspace, path):
        return True
    is_dated_note = Role.CURATED in workspace.roles(path) and is_dated_record(paths.name(path))
    is_archived = vault_of(workspace.scope).is_archived(path)
    return is_dated_note and not is_archived and sums_up_a_source(workspace, path)


def sums_up_a_source(workspace: Workspace, path: str) -> bool:
    """Tell whether a page is the summary of a source, going by its `type` or by its folder."""
    layout = vault_of(workspace.scope)
    folders = paths.parent(layout.relative(path)).lower().split("/")
    # A type may be `source-summary`.
    type_words = re.split(r"[-_ ]", workspace.front_matter(path).text("type"))
    return not {*folders, *type_words}.isdisjoint(layout.settings.traits.summary_words)


def title_of(workspace: Workspace, path: str) -> str:
    """Return a page's title: that of its front matter or its first heading, or else its name."""
    front = workspace.front_matter(path)
    if title := front.text("title") or front.text("name"):
        return title
    for heading in workspace.note(path).headings[:1]:
        if heading.level == 1:
            return heading.text
    return paths.stem(path)


def names_of(workspace: Workspace, path: str) -> set[str]:
    """Return the loose names by which a link may mean a page: its file's, title and aliases."""
    names = (title_of(workspace, path), *workspace.front_matter(path).values("aliases"))
    return {loose_name(path), *(loose_name(name.replace("/", " ")) for name in names)} - {""}
