"""The pages that notes link to, and that nobody has written yet."""

import os
from collections import defaultdict
from mimetypes import guess_type

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.roles import Role
from mnemo.features.vault import links
from mnemo.features.vault.layout import Layout
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.wiki.listed_sources import loose_name
from mnemo.features.vault.wiki.pages import is_topic_page, sums_up_a_source, title_of
from mnemo.prose.living import is_dated


def wanted_pages(workspace: Workspace, top: str) -> dict[str, list[str]]:
    """Map each missing page, by its first spelling, to the pages that link to it.

    A link that only misspells a page, or gives its title or an alias, wants a repair and no new
    page. `top` is the repository's place on disk, where files that git ignores are sought.
    """
    layout = vault_of(workspace.scope)
    spellings: dict[str, str] = {}
    linkers: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for page in workspace.files_with(Role.CURATED):
        if not is_topic_page(workspace, page) and not sums_up_a_source(workspace, page):
            continue
        for link in links.links_in(workspace, page):
            address, _ = links.split_target(link)
            if links.resolve(workspace, page, address) is None and _is_page(layout, page, address):
                name = loose_name(address)
                spellings.setdefault(name, paths.name(address).removesuffix(".md"))
                linkers[name][page] = None
    if not linkers:
        return {}
    taken = _names_in_use(workspace, top)
    return {spellings[name]: list(pages) for name, pages in linkers.items() if name not in taken}


def _is_page(layout: Layout, source: str, address: str) -> bool:
    """Tell whether a link in `source` names a topic, unlike an attachment, a source or a day."""
    is_other_file = guess_type(address)[0] not in (None, "text/markdown")
    if is_other_file or address.endswith("/") or is_dated(address) or layout.is_periodic(address):
        return False
    for folder in (layout.root, layout.top, paths.parent(source), ""):
        if layout.is_raw(paths.join(folder, address) or ""):
            return False
    return True


def _names_in_use(workspace: Workspace, top: str) -> set[str]:
    """Return the loose name of each file in the vault, and of each title and alias."""
    names = set(workspace.snapshot.walk())
    for _, subfolders, files in os.walk(os.path.join(top, vault_of(workspace.scope).top)):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        names.update(files)
    for page in workspace.files_with(Role.CURATED):
        names.update(workspace.front_matter(page).values("aliases"))
        names.add(title_of(workspace, page).replace("/", " "))
    return set(map(loose_name, names))
