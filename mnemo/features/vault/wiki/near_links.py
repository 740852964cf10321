"""The pages that links plainly mean, though they may open another file or none."""

from collections import defaultdict

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.roles import Role
from mnemo.features.vault import links
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.wiki.catalogue import catalogue_of
from mnemo.features.vault.wiki.listed_sources import loose_name
from mnemo.features.vault.wiki.pages import names_of


def is_meant_by_a_link(workspace: Workspace, page: str) -> bool:
    """Tell whether another page of a wiki links to this one's name or title, however spelled.

    `[[concept:Gas Kiln]]` is broken, but `gas-kiln.md` then needs a repair and is no orphan.
    """
    linkers = workspace.once_per_file(_linkers_by_loose_name, "")
    names = names_of(workspace, page)
    return any(linker != page for name in names for linker in linkers.get(name, ()))


def _linkers_by_loose_name(workspace: Workspace, _path: str) -> dict[str, list[str]]:
    catalogue = catalogue_of(workspace)
    listings = catalogue.listings if catalogue else []
    layout = vault_of(workspace.scope)
    by_address = defaultdict(list)
    for page in workspace.files_with(Role.CURATED):
        if page not in listings and not layout.is_log(page):
            for link in links.links_in(workspace, page):
                by_address[links.split_target(link)[0]].append(page)
            # Some wikis list related pages by their paths, with no brackets.
            for field in workspace.front_matter(page).fields:
                for value in field.values:
                    if field.key == "related" or value.endswith(".md"):
                        by_address[value].append(page)
    by_name: defaultdict[str, list[str]] = defaultdict(list)
    for address, pages in by_address.items():
        by_name[loose_name(address.rpartition(":")[2])] += pages
    return by_name
