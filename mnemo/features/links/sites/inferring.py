"""Inferring a site from where a folder's links would resolve, if GitHub cannot resolve them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import LINK, Target
from mnemo.core.refs.kind import Cited
from mnemo.features.links.addresses import decoded_path, is_route, on_github
from mnemo.features.links.scope import site_of
from mnemo.features.links.settings import SiteRow
from mnemo.features.links.sites import GENERIC
from mnemo.features.links.sites.generic import page_route
from mnemo.features.links.sites.routes import without_suffix
from mnemo.features.links.sites.settings import route_of
from mnemo.formats import doc_format
from mnemo.formats.slugs import heading_anchors

# Fewer links than this may resolve by chance.
_MIN_LINKS = 3
_MIN_ANCHORS = 5
_MAX_BASE_SEGMENTS = 3
# How an address from a site's root starts. Zola has the second form.
_FROM_ROOT = ("/", "@/")


class _Link(NamedTuple):
    # The doc that holds the link.
    doc: str
    # Decoded, and without its fragment.
    address: str


class _Guess(NamedTuple):
    """A site that there may be: its folder of pages, and the path that it is published under."""

    folder: str
    base: str


class _Pages:
    """The docs that may be a site's pages, to be looked up by route."""

    def __init__(self, docs: Sequence[str]) -> None:
        """Index the docs, in order to guess which folder is the root of a site from its links.

        `_roots` maps a route to the folders that would serve it as the root: `docs/guide/setup.md`
        gives `/guide/setup/` to `docs`, and `/setup/` to `docs/guide`.
        """
        self._roots: defaultdict[str, set[str]] = defaultdict(set)
        for doc in docs:
            for folder in paths.ancestors(doc):
                stem = without_suffix(paths.relative(doc, folder))
                # A site may serve `01-setup/index` tidied, as `/setup/`, or just as it is.
                self._roots[page_route(stem).lower()].add(folder)
                self._roots[route_of(stem).lower()].add(folder)

    def roots_serving(self, stem: str) -> set[str]:
        """Return each folder that, if it were a site's root, would have a page for `stem`.

        For `guide/setup`, that is `docs` if there is a `docs/guide/setup.md`.
        """
        return self._roots.get(page_route(stem).lower(), set())


def infer_sites(workspace: Workspace, docs: Sequence[str]) -> Iterator[SiteRow]:
    """Yield a `[[sites]]` entry for each folder whose links only work if a site serves it.

    `init` writes these into the configuration. Each round takes the likeliest site, and sets aside
    the links in its folder.
    """
    docs = [doc for doc in docs if site_of(workspace.scope, doc) is None]
    links = list(_broken_site_links(workspace, docs))
    if not links:
        return
    pages = _Pages(docs)
    while site := _best_site(links, pages):
        assets = set()
        other_links = []
        for link in links:
            if not paths.is_within(link.doc, site.folder):
                other_links.append(link)
            elif not _names_page(link.address):
                assets.add(link.address)
        yield SiteRow(
            kind=GENERIC,
            pages=site.folder,
            static=_static_folders(workspace, assets, site.folder),
            base=site.base,
        )
        links = other_links


def site_serving(members: Sequence[Cited]) -> SiteRow | None:
    """Return the `[[sites]]` entry under which most of these dangling links work, if any."""
    workspace = members[0].workspace
    links = [_Link(doc, decoded_path(ref.text)) for _, doc, ref in members]
    links = [link for link in links if _looks_like_a_sites(link.address)]
    if len(links) <= len(members) / 2:
        return None
    # Only a doc with a link's last word in its path can be the page that it means.
    names = {paths.name(_page_stem(link.address).rstrip("/")).lower() for link in links}
    docs = workspace.once_per_file(_all_docs, "")
    any_name = re.compile("|".join(map(re.escape, sorted(names))))
    site = _best_site(links, _Pages([doc for doc in docs if any_name.search(doc.lower())]))
    if site is None:
        return None
    return SiteRow(kind=GENERIC, pages=site.folder, base=site.base)


def _all_docs(workspace: Workspace, top: str) -> list[str]:
    return [path for path in workspace.snapshot.walk(top) if doc_format(path)]


def _looks_like_a_sites(address: str) -> bool:
    """Return whether an address is written as a site's are: `setup/` or `/a.png`."""
    return bool(address) and (is_route(address) or address.startswith(_FROM_ROOT))


def _broken_site_links(workspace: Workspace, docs: Sequence[str]) -> Iterator[_Link]:
    """Yield the links that are broken on GitHub but look like a site's: `setup/` or `/a.png`."""
    for doc in docs:
        for ref in workspace.doc(doc).refs:
            if ref.kind != LINK or not on_github(workspace, doc, ref.text).dangles:
                continue
            address = decoded_path(ref.text)
            if _looks_like_a_sites(address):
                yield _Link(doc, address)


def _names_page(address: str) -> bool:
    """Return whether an address is a route or a doc's path, and not an asset such as an image."""
    return is_route(address) or bool(doc_format(address))


def _best_site(links: Sequence[_Link], pages: _Pages) -> _Guess | None:
    """Guess the folder of pages and the base URL path under which most of the broken links work.

    Each link to a page votes for every guess that would resolve it. A guess needs `_MIN_LINKS`
    votes, and over half of those links in its folder. Return None if no guess has that.
    """
    links_by_folder = Counter[str]()
    relative_votes = Counter[str]()
    rooted_votes = Counter[_Guess]()
    for link in links:
        if not _names_page(link.address):
            continue
        links_by_folder.update(paths.ancestors(link.doc))
        if link.address.startswith(_FROM_ROOT):
            rooted_votes.update(_sites_for_rooted_link(link, pages))
        else:
            relative_votes.update(_folders_for_relative_link(link, pages))

    # A relative link works under any base.
    scores = {_Guess(folder, "/"): votes for folder, votes in relative_votes.items()}
    for guess, votes in rooted_votes.items():
        scores[guess] = votes + relative_votes[guess.folder]
    likely = []
    for guess, score in scores.items():
        if score >= _MIN_LINKS and score > links_by_folder[guess.folder] / 2:
            likely.append(guess)

    def rank(guess: _Guess) -> tuple[int, int, int]:
        # The most votes win, and then the most from links that start at the root. A tie goes to
        # the deeper folder, unless that needs a longer base.
        return scores[guess], rooted_votes[guess], len(guess.folder) - 2 * len(guess.base)

    return max(likely, key=rank, default=None)


def _page_stem(address: str) -> str:
    """Return an address without the suffix of a doc or of a built page."""
    if doc_format(address) or address.endswith(".html"):
        return without_suffix(address)
    return address


def _sites_for_rooted_link(link: _Link, pages: _Pages) -> Iterator[_Guess]:
    """Yield each folder and base URL path under which a link such as `/v2/setup` would work.

    The base may be `/` with the page `v2/setup`, or `/v2/` with the page `setup`. The folder must
    also contain the doc that has the link.
    """
    segments = _page_stem(link.address).lstrip("@").strip("/").split("/")
    for base_length in range(min(len(segments), _MAX_BASE_SEGMENTS + 1)):
        base = route_of(*segments[:base_length])
        for folder in pages.roots_serving("/".join(segments[base_length:])):
            # A folder that is served under its own path is only GitHub's reading again.
            is_own_path = bool(folder) and base == route_of(folder)
            if paths.is_within(link.doc, folder) and not is_own_path:
                yield _Guess(folder, base)


def _folders_for_relative_link(link: _Link, pages: _Pages) -> list[str]:
    """Return the folders that hold both a link's doc and the page that the link seems to mean."""
    target = _relative_target(link, pages)
    if target is None:
        return []
    return [folder for folder in paths.ancestors(link.doc) if paths.is_within(target, folder)]


def _relative_target(link: _Link, pages: _Pages) -> str | None:
    """Return the path of the page that a relative link would reach in a site, if any."""
    stem = _page_stem(link.address)
    # It may be relative to the file's folder, or to the page's own URL.
    for folder in (paths.parent(link.doc), without_suffix(link.doc)):
        target = paths.join(folder, stem)
        # "" is the repository's root, so this asks whether a page has that full path.
        if target and "" in pages.roots_serving(target):
            return target
    return None


def _static_folders(workspace: Workspace, assets: set[str], pages: str) -> tuple[str, ...] | None:
    """Guess a site's static folders: the one with most of the linked assets, and then `pages`.

    The asset `/img/a.png` votes for `public` if `public/img/a.png` exists. Return None, which
    leaves the default, if no asset is found or the folder of pages itself wins.
    """
    if not assets:
        return None
    assets_by_name = defaultdict(list)
    for address in assets:
        assets_by_name[paths.name(address)].append(address)
    votes = Counter[str]()
    for path in workspace.snapshot.walk():
        for address in assets_by_name.get(paths.name(path), ()):
            if f"/{path}".endswith(address):
                folder = f"/{path}".removesuffix(address).removeprefix("/")
                votes[folder] += 1
    if not votes:
        return None
    best = max(sorted(votes), key=lambda folder: votes[folder])
    if best == pages:
        return None
    return best, pages


def hyphenated_folders(workspace: Workspace, docs: Sequence[str]) -> list[str]:
    """Return the top-level folders whose links assume hyphenated anchors, for `init` to set.

    That style turns the heading `NO_DEV` into `#no-dev`, and GitHub's into `#no_dev`. Links of the
    first style must lead by `_MIN_ANCHORS`. Docs of a known site have their own style.
    """
    votes = Counter[str]()
    for doc in docs:
        top_folder, slash, _ = workspace.show(doc).partition("/")
        if not slash or site_of(workspace.scope, doc):
            continue
        for target in _linked_anchors(workspace, doc):
            votes[top_folder] += _vote_for_hyphens(workspace, target)
    return [f"{folder}/" for folder, lead in votes.items() if lead >= _MIN_ANCHORS]


def _linked_anchors(workspace: Workspace, doc: str) -> Iterator[Target]:
    """Yield the doc and the fragment of each link in `doc` that has a fragment and finds a doc."""
    for ref in workspace.doc(doc).refs:
        if ref.kind != LINK or "#" not in ref.text:
            continue
        for target in on_github(workspace, doc, ref.text).found:
            if doc_format(target.path):
                yield target


def _vote_for_hyphens(workspace: Workspace, target: Target) -> int:
    """Return a link's vote on which style of anchors its docs use, judging by its fragment.

    It is 1 if only the hyphenated style has that anchor (`#no-dev` for the heading `NO_DEV`), -1 if
    only GitHub's has it (`#no_dev`), and otherwise 0.
    """
    page, anchor = target
    on_github_only, hyphenated_only = workspace.once_per_file(_differing_anchors, page)
    works_today = anchor in workspace.doc(page).anchors
    if not works_today and anchor in hyphenated_only:
        return 1
    if works_today and anchor in on_github_only:
        return -1
    return 0


def _differing_anchors(workspace: Workspace, page: str) -> tuple[set[str], set[str]]:
    """Return the anchors that a page has only in GitHub's style, and only in the hyphenated one."""
    titles = [heading.title for heading in workspace.headings(page)]
    github = set[str]().union(*heading_anchors(titles, "github"))
    # VitePress' style is the one that turns punctuation into hyphens.
    hyphenated = set[str]().union(*heading_anchors(titles, "vitepress"))
    return github - hyphenated, hyphenated - github
