"""Astro: the files of `src/pages` are routes, and some of those publish content collections."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import INCLUDE, LINK, LOOSE, PAGE, Reach, Ref, Resolution
from mnemo.core.snapshot.tree import FOLDER
from mnemo.features.links.addresses import is_route, on_github, split_link
from mnemo.features.links.sites import GENERIC, generator_named
from mnemo.features.links.sites.doubts import (
    markdown_doubts,
    may_rewrite_links,
    unknown_plugins,
    unread_plugin,
    unread_setting,
)
from mnemo.features.links.sites.generator import (
    Generator,
    paths_beside,
    paths_from,
    paths_rooted_or_beside,
)
from mnemo.features.links.sites.options import MAY_REWRITE_LINKS, is_on, switch
from mnemo.features.links.sites.redirects import redirect_doubts
from mnemo.features.links.sites.settings import SETTINGS, Settings, plain_keys, route_of
from mnemo.features.links.sites.site import Doubt, PageFolder, Site, Unknown
from mnemo.formats import doc_format
from mnemo.formats.facts import Setting
from mnemo.formats.slugs import github_slug

# The kinds of folder, besides that of Astro's own pages. `DOCS` is Starlight's collection.
DOCS, _COLLECTION = "docs", "collection"
# The plug-ins and integrations that are known to add no page.
_KNOWN_PLUGINS = (
    r"\A(?:starlight|mdx|markdoc|react|preact|vue|svelte|solid\w*|sitemap|tailwind|icon)\("
    r"|valid|docsearch|zoom|theme|llms|mermaid|expressive|catppuccin|partytown|robots|compress"
)
# An integration with such a name may bring a Markdown plug-in that gives headings their ids.
_SHAPES_ANCHORS = r"(?i)head(?:ing|er)|anchor|slug"
# Astro copies a picture that Markdown shows. Any other file is served only from `public`.
_PICTURE = r"(?i)\.(?:a?png|jpe?g|gif|svg|webp|avif|tiff?)\Z"
_CONTENT_SETTINGS = ("content.config", "content/config")
_SCRIPT_SUFFIXES = (".ts", ".mts", ".js", ".mjs")

# The names of a site's options. The first is what follows `/setup` in the page's URL.
_ENDING = "ending"
_SOURCE = "source"


class Astro(Generator):
    title = "Astro"
    suffixes = (".md", ".mdx", ".mdoc", ".astro", ".html", ".js", ".ts")

    def merge_settings(
        self, root: str, files: Mapping[str, Sequence[Setting]]
    ) -> Iterator[Setting]:
        """Yield the settings of the main file alone. The others only hold sidebars."""
        yield from next(iter(files.values()), ())

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site | None:
        """Return the site that `astro.config` describes, or None if it is Starlight's."""
        if starlight_options(settings) is not None:
            return None
        site = astro_site(workspace, root, settings)
        if any(page_folder.kind == _COLLECTION for page_folder in site.page_folders):
            doubt = Doubt(Unknown.ROUTES, "the site's own code gives its collections their routes")
            return site._replace(doubts=(*site.doubts, doubt))
        return site

    def routes(
        self, site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
    ) -> list[str]:
        """Return a page's routes. Astro builds no file whose name starts with an underscore."""
        if paths.name(stem).startswith("_") or (not page_folder.kind and "/_" in f"/{stem}"):
            return []
        name = stem
        if page_folder.kind:
            name = front.text("slug") or "/".join(map(github_slug, stem.split("/")))
        if paths.name(name) == "index":
            name = paths.parent(name)
        route = route_of(page_folder.route, name)
        routes = [route]
        if route != "/":
            routes.insert(0, route.removesuffix("/") + site.option(_ENDING))
        if page_folder.kind == _COLLECTION:
            routes += _guessed_routes(site, page_folder, stem, front)
        return list(dict.fromkeys(routes))

    def redirects(self, site: Site, settings: Settings) -> Iterator[tuple[str, str]]:
        """Yield the host's redirects and Astro's: `{'/a': '/b'}` or `{'/a': {destination}}`."""
        yield from super().redirects(site, settings)
        for setting in settings.under("redirects"):
            match plain_keys(setting):
                case (_, old_route) | (_, old_route, "destination", *_):
                    if old_route.startswith("/"):
                        yield old_route, setting.value

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the file that an include, an import or a picture names. Other links are URLs."""
        # A `PAGE` is a sidebar's slug, which is looked up as a route too.
        if ref.kind == PAGE or (ref.kind != INCLUDE and is_route(address)):
            return []
        if address.startswith("@/"):
            # The usual alias, of the folder of sources or of the root.
            return paths_from([site.option(_SOURCE), site.root], address.removeprefix("@/"))
        if ref.kind == INCLUDE:
            return paths_beside(source, address)
        if ref.kind != LINK or (ref.notation == LOOSE and not doc_format(address)):
            return paths_rooted_or_beside(site.root, source, address)
        if address.startswith("/"):
            if is_on(site, MAY_REWRITE_LINKS) and doc_format(address):
                return paths_from([site.page_folders[0].folder, site.root], address)
            return []
        is_picture = ref.is_plain_link and re.search(_PICTURE, address)
        if is_picture or is_on(site, MAY_REWRITE_LINKS) or _is_in_collection(site, source):
            return paths_beside(source, address)
        return []

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Return the file that a reference leads to, allowing for code that is not read."""
        located = super().locate(workspace, site, source, ref)
        address, _ = split_link(ref.text)
        if located.reach != Reach.NO_FILE or ref.kind != LINK or address.startswith("/"):
            return located
        if is_route(address) and _is_in_collection(site, source):
            return Resolution(Reach.UNKNOWN, cause="the site's own code gives this page its route")
        # A Markdown plug-in may turn a link to a file into one to its page or its copy.
        files = on_github(workspace, source, ref.text).found
        cause = site.doubt_about(Unknown.ANCHORS)
        if files and cause and not self.why_left_out(workspace, site, files[0].path):
            return Resolution(Reach.UNKNOWN, files, cause=cause)
        return located


def astro_site(workspace: Workspace, root: str, settings: Settings) -> Site:
    """Return what Astro itself makes of its settings. Collections come before `src/pages`."""
    source = settings.folder(root, "srcDir", default="src")
    is_starlight = starlight_options(settings) is not None
    page_folders = []
    for name, folder in _collections(workspace, root, source).items():
        # Starlight has the root. Elsewhere, a collection with no folder of routes may have it.
        has_own_routes = is_starlight or workspace.find(paths.child(source, f"pages/{name}"))
        route = route_of(name) if has_own_routes else "/"
        page_folders.append(PageFolder(folder, route, _COLLECTION))
    page_folders.append(PageFolder(paths.child(source, "pages")))
    return Site(
        "astro",
        root,
        tuple(page_folders),
        static=(settings.folder(root, "publicDir", default="public"),),
        base=settings.base("base"),
        slugs="astro",
        doubts=tuple(_doubts(settings)),
        options=(
            (_ENDING, _ending(settings)),
            (_SOURCE, source),
            switch(MAY_REWRITE_LINKS, may_rewrite_links(settings, _unknown_plugins(settings))),
        ),
    )


def starlight_options(settings: Settings) -> Settings | None:
    """Return what Astro's settings pass to `starlight()`, or None if they do not use it."""
    for setting in settings.all:
        if setting.value.startswith("starlight("):
            return settings.within(*plain_keys(setting))
    return None


def content_settings(workspace: Workspace, source: str) -> Settings:
    """Return the settings of the file that defines a site's collections."""
    for stem, suffix in product(_CONTENT_SETTINGS, _SCRIPT_SUFFIXES):
        if facts := workspace.facts(SETTINGS, paths.child(source, stem + suffix)):
            return Settings(facts.settings)
    return Settings(())


def _collections(workspace: Workspace, root: str, source: str) -> dict[str, str]:
    """Return the folders of a site's collections, by their names.

    They are those in `src/content`, and any other below `src` that a `glob` loader names.
    """
    content = paths.child(source, "content")
    candidates = [
        paths.child(content, name) for name in sorted(workspace.snapshot.children(content))
    ]
    for base in content_settings(workspace, source).ending_in("glob()", "base"):
        for folder in paths_from([root], base.value):
            if base.is_literal and paths.is_within(paths.parent(folder), source):
                candidates.append(folder)
    collections = {}
    for folder in candidates:
        found = workspace.find(folder)
        if found and found.kind == FOLDER:
            collections[paths.name(folder)] = found.path
    return collections


def _guessed_routes(
    site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
) -> list[str]:
    """Return the routes that any generator might give an entry, with and without its collection."""
    routes = []
    for prefix in (page_folder.route, route_of(paths.name(page_folder.folder))):
        for guess in generator_named(GENERIC).routes(site, page_folder, stem, front):
            routes.append(prefix + guess.lstrip("/"))
    return routes


def _is_in_collection(site: Site, path: str) -> bool:
    """Return whether a file is an entry that the site's own code publishes, in its own way."""
    page_folder = site.page_folder_of(path)
    return page_folder is not None and page_folder.kind == _COLLECTION


def _ending(settings: Settings) -> str:
    """Return what follows `/setup` in a page's URL, which decides where `../a` leads from it."""
    if settings.text("build", "format", if_computed="") in ("file", "preserve"):
        return ".html"
    if settings.text("trailingSlash", if_computed="") == "never":
        return ""
    return "/"


def _unknown_plugins(settings: Settings) -> list[str]:
    """Return the names of the integrations, and of Starlight's plug-ins, that are not known."""
    names = unknown_plugins(settings, _KNOWN_PLUGINS, "integrations")
    if starlight := starlight_options(settings):
        names += unknown_plugins(starlight, _KNOWN_PLUGINS, "plugins")
    return names


def _doubts(settings: Settings) -> Iterator[Doubt]:
    """Yield what may give the site routes or anchors that are not known."""
    for name in _unknown_plugins(settings):
        yield unread_plugin(Unknown.ROUTES, name)
        if re.search(_SHAPES_ANCHORS, name):
            yield unread_plugin(Unknown.ANCHORS, name)
    yield from markdown_doubts(settings)
    yield from redirect_doubts(settings)
    if settings.under("i18n"):
        yield unread_setting(Unknown.ROUTES, "i18n")


GENERATOR: Generator = Astro()
