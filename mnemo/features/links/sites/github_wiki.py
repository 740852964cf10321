"""GitHub's wiki: a page is found by its name alone, whatever its folder and its case."""

import re
from urllib.parse import unquote

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import PAGE, Reach, Ref, Resolution, Target
from mnemo.features.links.addresses import split_link
from mnemo.features.links.sites.generator import (
    Generator,
    found_or_ambiguous,
    paths_from,
    with_endings,
)
from mnemo.features.links.sites.routes import PAGE_IDS, site_key
from mnemo.features.links.sites.settings import Settings
from mnemo.features.links.sites.site import PageFolder, Site

# The formats of pages that mnemo does not read, and so has not indexed.
_OTHER_FORMATS = (".mediawiki", ".wiki", ".asciidoc", ".adoc", ".textile", ".org", ".creole")


class GitHubWiki(Generator):
    title = "GitHub wiki"
    suffixes = (".md", ".markdown", ".rst")

    def is_root(self, workspace: Workspace, root: str, file: str) -> bool:
        """Return False for an Obsidian vault, whose `[[links]]` have other rules."""
        return ".obsidian" not in workspace.snapshot.children(root)

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site:
        """Return the wiki in `root`, which has no settings."""
        return Site("github-wiki", root, (PageFolder(root),), static=(root,))

    def routes(
        self, site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
    ) -> list[str]:
        """Return a page's route, which is its file's name with hyphens for spaces."""
        return ["/" + paths.name(stem).replace(" ", "-")]

    def ids(self, site: Site, path: str, front: FrontMatter) -> list[str]:
        return [_page_key(paths.stem(path))]

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the files that an address may name from the wiki's root, such as an image."""
        named = paths_from([site.root], address)
        return named + with_endings(
            paths_from([site.root], address.replace(" ", "-")), _OTHER_FORMATS
        )

    def built_url(self, site: Site, ref: Ref, address: str) -> str | None:
        """Return None: a page is looked up by its name, and anything else as a file."""
        return None

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Return the page that a link names, or else the file."""
        written, fragment = split_link(ref.text)
        address = unquote(written)
        name = address.removeprefix("./")
        pages = workspace.files_defining(PAGE_IDS, site_key(site, _page_key(name)))
        if ref.kind == PAGE:
            # `[[Page#A heading]]` may spell the heading out.
            fragment = _page_key(fragment)
        if found := found_or_ambiguous([Target(page.path, fragment) for page in pages]):
            return found
        located = super().locate(workspace, site, source, ref)
        # Such as `../issues`, `/owner/project/wiki/Page`, `wiki/Page` or `_history`.
        if located.reach == Reach.NO_FILE and _may_be_githubs(name):
            return Resolution(Reach.UNKNOWN, cause="it may be another of GitHub's pages")
        return located

    def intended_path(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> str | None:
        """Return None, since no address in a wiki depends on where its page is."""
        return None


def _page_key(name: str) -> str:
    """Return what all spellings of a page's name have in common: `firing-guide`."""
    return name.strip().replace(" ", "-").lower()


def _may_be_githubs(address: str) -> bool:
    if address.startswith(("/", "..", "_", "wiki/")) or address in ("", "."):
        return True
    # A page's own views, such as `Home/_history` or `Home/_compare/a...b`, and its old versions.
    return bool(re.fullmatch(r"[^/]+/(?:_[a-z]+(?:/.*)?|[0-9a-f]{7,40})", address))


GENERATOR: Generator = GitHubWiki()
