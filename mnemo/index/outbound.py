"""The links of any Markdown file, whether GitHub or Obsidian resolves them."""

from collections.abc import Iterator

from mnemo.extract.facts import MARKDOWN_LINK, Mark
from mnemo.index.links import Destination, resolve_link
from mnemo.index.scope import MARKDOWN_ROLES, Role
from mnemo.index.vault import links
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.snapshot.tree import FILE


def links_from(workspace: Workspace, path: str) -> Iterator[tuple[Mark, Destination]]:
    """Each link whose end is in sight. Where a note's leads nowhere, its path is as written."""
    roles = workspace.roles(path)
    for mark in workspace.doc(path).links if roles & MARKDOWN_ROLES else ():
        if destination := resolve_link(workspace, path, mark.text):
            yield mark, destination
    if Role.VAULT not in roles:
        return
    in_note = workspace.note(path).links if Role.CURATED in roles else ()
    for link in in_note or workspace.attachment(path).links:
        address, fragment = links.split_target(link)
        if match := links.resolve(workspace, path, address):
            yield Mark(*link[:3]), Destination(match.path, FILE, fragment)
        elif link.form == MARKDOWN_LINK and (found := on_github(workspace, path, link.text)):
            yield Mark(*link[:3]), found
        elif not is_out_of_sight(workspace, address):
            yield Mark(*link[:3]), Destination(address, "", fragment)


def on_github(workspace: Workspace, path: str, link: str) -> Destination | None:
    """A vault's README is written for GitHub, which also reaches folders and hidden files."""
    found = resolve_link(workspace, path, link)
    return found if found and found.kind else None


def is_out_of_sight(workspace: Workspace, address: str) -> bool:
    """Whether it leads into a submodule or a linked folder, or to raw files that git ignores."""
    layout = workspace.scope.vault
    if "/" not in address:
        return False
    path = layout.path(address.lstrip("/"))
    if layout.is_forbidden(path) or workspace.find(path if "." in address else f"{path}.md"):
        return True
    raw_folders = (each for each in paths.ancestors(path) if layout.is_raw(f"{each}/x"))
    outermost = min(raw_folders, key=len, default=None)
    return outermost is not None and workspace.find(outermost) is None
