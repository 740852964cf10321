"""The pages that notes link to, and that nobody has written yet."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from mimetypes import guess_type

from mnemo.core.engine.gate import Gate
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import WIKILINK
from mnemo.core.model.roles import Role
from mnemo.core.model.similarity import RESPELT_PAGE_NAME, most_alike
from mnemo.features.vault import links
from mnemo.features.vault.layout import Layout
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.wiki.catalogue import is_in_wiki
from mnemo.features.vault.wiki.listed_sources import listed_sources, loose_name, trimmed_names
from mnemo.features.vault.wiki.pages import is_page, is_topic_page, names_of, sums_up_a_source
from mnemo.prose.living import is_agent_file, is_dated_record

# A wiki with many missing pages is told only of those that it wants most.
_MAX_WANTED = 25


def wanted_pages(gate: Gate, workspace: Workspace) -> dict[str, list[str]]:
    """Map the most wanted pages, each by its first spelling, to the pages that link to it.

    A link that gives another name for a page, or that cites a source, wants no new page.
    """
    spellings: dict[str, str] = {}
    linkers: defaultdict[str, dict[str, None]] = defaultdict(dict)
    cited = set()
    for page, address, fragment in _links_to_missing_pages(workspace):
        name = loose_name(address)
        spellings.setdefault(name, paths.name(address).removesuffix(".md"))
        linkers[name][page] = None
        # Nobody links to a heading of a page that is yet to be written.
        if fragment or listed_sources(workspace).has(address):
            cited.add(name)
    if not linkers:
        return {}
    # `[[...]]` has no name at all.
    taken = _names_in_use(workspace, gate.top) | cited | {""}
    candidates = linkers.keys() - taken - _shortened_names(workspace) - _deleted_names(gate)
    known = sorted(taken)
    wanted = {}
    for name in sorted(candidates, key=lambda name: (-len(linkers[name]), name)):
        spelling = spellings[name]
        is_longer_name = not taken.isdisjoint((*_shorter_names(spelling), *trimmed_names(spelling)))
        if not is_longer_name and not most_alike(name, known, RESPELT_PAGE_NAME, limit=1):
            wanted[spelling] = list(linkers[name])
        if len(wanted) == _MAX_WANTED:
            break
    return wanted


def _deleted_names(gate: Gate) -> set[str]:
    """Return the names of the notes that were deleted or renamed, and so are not wanted."""
    if gate.repository is None or gate.repository.head is None:
        return set()
    options = ("-z", "--diff-filter=D", "--no-renames", "--name-only", "--format=")
    deleted = gate.repository.git.records("log", *options)
    return {loose_name(path.strip()) for path in deleted if path.endswith(".md")}


def _links_to_missing_pages(workspace: Workspace) -> Iterator[tuple[str, str, str]]:
    """Yield the page, address and fragment of each such link in the wiki's pages."""
    layout = vault_of(workspace.scope)
    for page in workspace.files_with(Role.CURATED):
        for link in links.links_in(workspace, page):
            address, fragment = links.split_target(link)
            if not address or workspace.is_defined(links.FILES, links.name_key(address)):
                continue
            # Front matter has authors and the like, and `[Login](/login)` was clipped from a site.
            is_address_of_a_site = link.kind != WIKILINK and not address.endswith(".md")
            if is_address_of_a_site or link.start < workspace.front_matter(page).end:
                continue
            is_in_page = is_page(workspace, page) and is_in_wiki(workspace, page)
            if is_in_page and _names_a_topic(layout, page, address):
                yield page, address, fragment


def _shorter_names(name: str, min_words: int = 2) -> Iterator[str]:
    """Yield the loose names that a name starts with: `gaskiln` for `Gas kiln design`."""
    words = re.split(r"[-_ ]+", name)
    for count in range(min_words, len(words)):
        yield loose_name("-".join(words[:count]))


def _names_a_topic(layout: Layout, source: str, address: str) -> bool:
    """Tell whether a link in `source` names a topic, unlike an attachment, a source or a day."""
    is_other_file = guess_type(address)[0] not in (None, "text/markdown") or ":" in address
    if (
        is_other_file
        or is_agent_file(address)
        or address.endswith("/")
        or is_dated_record(address)
        or layout.is_periodic(address)
    ):
        return False
    for folder in (layout.root, layout.top, paths.parent(source), ""):
        if layout.is_raw(paths.join(folder, address) or ""):
            return False
    return True


def _names_in_use(workspace: Workspace, top: str) -> set[str]:
    """Return the loose name of each title, alias, folder and file, even one that git ignores."""
    names = set(workspace.snapshot.walk())
    for _, subfolders, files in os.walk(os.path.join(top, vault_of(workspace.scope).top)):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        names.update(files, subfolders)
    in_use = set(map(loose_name, names))
    for page in workspace.files_with(Role.CURATED):
        in_use |= names_of(workspace, page)
    return in_use


def _shortened_names(workspace: Workspace) -> set[str]:
    """Return what a link may shorten a page's name to: `mcp` for `mcp-model-context-protocol`."""
    names: set[str] = set()
    for page in workspace.files_with(Role.CURATED):
        if is_topic_page(workspace, page) and not sums_up_a_source(workspace, page):
            names.update(_shorter_names(paths.stem(page), min_words=1), trimmed_names(page))
    return names
