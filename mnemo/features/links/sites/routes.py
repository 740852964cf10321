"""What a site serves at a route: a page, a static file, or what a redirect leads to."""

import re
from collections.abc import Iterator

from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import AS_TEXT, Reach, Resolution, Target
from mnemo.core.model.text import nfc
from mnemo.core.snapshot.tree import FILE, FOLDER, SUBMODULE, SYMLINK
from mnemo.features.links.names import INCLUDED
from mnemo.features.links.scope import site_of
from mnemo.features.links.sites import generator_of, route_patterns
from mnemo.features.links.sites.marks import mark_definitions
from mnemo.features.links.sites.redirects import redirect_of
from mnemo.features.links.sites.settings import route_of
from mnemo.features.links.sites.site import PageFolder, Site, Unknown
from mnemo.features.links.sites.templates import template_definitions
from mnemo.formats import doc_format

# By site and output file. Where several pages have one, that with the lowest rank is served.
ROUTES = NameKind("route", int)
# By site, the routes with a parameter, such as that of `[slug].astro`.
PATTERNS = NameKind("route pattern", str)
# By site and name, the pages that a generator's own notation can name without a path.
PAGE_IDS = NameKind("page id", bool)
# By site and prefix, why a file may add routes there that mnemo cannot work out.
_UNREAD = NameKind("unread routes", str)
# The rank of a route that a page only implies: a folder's route may need no page of its own.
_IMPLIED_RANK = 1000
_MAX_REDIRECTS = 8
# What any build may add: feeds, sitemaps, `robots.txt`, the home page, the 404 page, and the later
# pages of a list.
_COMMONLY_GENERATED = r"\.(?:xml|rss|atom|txt)\Z|\A/(?:404|index)?(?:\.html)?\Z|/page/[0-9]+/?\Z"


class UnreadRouteError(Exception):
    """What `Generator.routes` raises for a file whose routes rest on something that is not read.

    The file then has no route, so no repair writes a wrong one, and no new link blocks if it starts
    with one of `prefixes`. `cause` follows "`/a` was not found, but".
    """

    def __init__(self, cause: str, *prefixes: str) -> None:
        super().__init__(cause)
        self.cause = cause
        self.prefixes = prefixes


def site_key(site: Site, name: str) -> str:
    """Return the index key for a site's route or page id. It differs from site to site."""
    return f"{site.kind} {site.root}\0{nfc(name)}"


def id_namespace(folder: str) -> str:
    """Return the prefix that keeps the page ids of one folder apart from those of another."""
    return f"{folder}\0"


def page_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Yield a site file's entries for the index: its routes, its ids and the files it includes.

    Each is a kind of name, a key and a value. Other files' links are resolved against them.
    """
    yield from template_definitions(workspace, path)
    site = site_of(workspace.scope, path)
    if site is None or workspace.snapshot.node(path) is None:
        return
    try:
        yield from _route_definitions(workspace, site, path)
    except UnreadRouteError as unread:
        for route in generator_of(site).implied_routes(site, path):
            yield generated_page(site, route)
        for prefix in unread.prefixes:
            yield unread_routes(site, prefix, unread.cause)
    if not doc_format(path):
        return
    generator = generator_of(site)
    for page_id in generator.ids(site, path, workspace.front_matter(path)):
        yield PAGE_IDS, site_key(site, page_id), True
    for ref in workspace.doc(path).refs:
        # Only an include that becomes part of the page counts, and not one shown as code.
        if ref.inclusion == AS_TEXT:
            for file in generator.files_named(site, path, ref, ref.text):
                yield INCLUDED, file, True


def _route_definitions(workspace: Workspace, site: Site, path: str) -> Iterator[Definition]:
    """Yield an index entry for each route of a page, with a rank that settles clashes.

    The lowest rank wins: 0 for the page's own route, then its aliases, then implied routes such as
    its folder's. The lowest come last, since a later entry with the same key overrides.
    """
    page_folder = site.page_folder_of(path)
    if page_folder is None:
        return
    if not path.endswith(generator_of(site).suffixes):
        yield from _linked_folder_definitions(workspace, site, page_folder, path)
        return
    yield from mark_definitions(path, workspace.front_matter(path))
    routes = _page_routes(workspace, site, page_folder, path)
    if not routes:
        return
    for route in generator_of(site).implied_routes(site, path):
        yield generated_page(site, route)
    for rank, route in reversed(list(enumerate(routes))):
        # A route with a parameter, such as `/blog/[slug]`, is also listed among the site's
        # patterns.
        if "[" in route:
            yield PATTERNS, site_key(site, ""), route
        yield ROUTES, site_key(site, _output_file(route)), rank


def _linked_folder_definitions(
    workspace: Workspace, site: Site, page_folder: PageFolder, path: str
) -> Iterator[Definition]:
    """Yield the prefix of the routes that a submodule or a symlink among the pages may bring."""
    node = workspace.snapshot.node(path)
    if node is None or node.kind not in (SUBMODULE, SYMLINK):
        return
    stem = paths.child(paths.relative(path, page_folder.folder), "index")
    for route in generator_of(site).routes(site, page_folder, stem, FrontMatter())[:1]:
        cause = f"the {node.kind} `{workspace.show(path)}`, which is not read, may hold it"
        yield unread_routes(site, bare_route(route), cause)


def generated_page(site: Site, route: str) -> Definition:
    """Return the index entry for a route that works without a page of its own."""
    return ROUTES, site_key(site, _output_file(route)), _IMPLIED_RANK


def unread_routes(site: Site, prefix: str, cause: str) -> Definition:
    """Return the index entry which says that a file may add any route at or below `prefix`."""
    return _UNREAD, site_key(site, route_of(prefix)), cause


def _output_file(route: str) -> str:
    """Return the file that a build writes for a route: `/a/index.html` for `/a/`."""
    if route.endswith((".html", ".htm")):
        return route
    return f"{route.rstrip('/')}/index.html"


def routes_of(workspace: Workspace, site: Site, path: str) -> list[str]:
    """Return a page's own route and then its aliases, or nothing for a file that is no page."""
    page_folder = site.page_folder_of(path)
    if page_folder is None or not path.endswith(generator_of(site).suffixes):
        return []
    try:
        return _page_routes(workspace, site, page_folder, path)
    except UnreadRouteError:
        return []


def _page_routes(workspace: Workspace, site: Site, page_folder: PageFolder, path: str) -> list[str]:
    stem = without_suffix(paths.relative(path, page_folder.folder))
    return generator_of(site).routes(site, page_folder, stem, workspace.front_matter(path))


def ids_of(workspace: Workspace, site: Site, path: str) -> list[str]:
    """Return the ids by which references can name a page, such as the doc id `guides/setup`.

    The index prefixes some with their folder and a NUL. That prefix is removed.
    """
    ids = generator_of(site).ids(site, path, workspace.front_matter(path))
    return [page_id.rpartition("\0")[2] for page_id in ids]


def real_folder(workspace: Workspace, folder: str) -> str:
    """Return the folder that a site's pages lie in, where `folder` may be a symlink to it."""
    found = workspace.find(folder)
    if found and found.kind == FOLDER:
        return found.path
    return folder


def without_suffix(path: str) -> str:
    """Return `guide/setup` for `guide/setup.md`."""
    return path.rpartition(".")[0]


def bare_route(route: str) -> str:
    """Return `guide` for each of `/guide/index.html`, `/guide.html` and `/guide/`."""
    return re.sub(r"(?:/index)?\.html\Z", "", route).strip("/")


def browser_route(workspace: Workspace, site: Site, source: str) -> str:
    """Return the URL path against which a browser resolves the relative links of `source`.

    That is a page's own route. A file that is not a page gets the route that its path suggests, or
    `/` if it is outside every folder of pages.
    """
    if routes := routes_of(workspace, site, source):
        return routes[0]
    if page_folder := site.page_folder_of(source):
        return page_folder.route + paths.relative(source, page_folder.folder)
    return "/"


def serve(workspace: Workspace, site: Site, url: str, hops: int = 0) -> Resolution | None:
    """Return the page or file that the built site would serve at `url`, or None for a 404.

    `url` is relative to the site's root, and has no fragment. `hops` is the number of redirects
    followed so far, which is limited because they may form a cycle. A page that the build leaves
    out is returned only if nothing else answers, so that the caller can say why the link is broken.
    """
    left_out = None
    for answer in _answers(workspace, site, url, hops):
        if not answer.file or not generator_of(site).why_left_out(workspace, site, answer.file):
            return answer
        left_out = left_out or answer
    return left_out


def _answers(workspace: Workspace, site: Site, url: str, hops: int) -> Iterator[Resolution]:
    """Yield each page, file and redirect that claims `url`, in the order that they are tried."""
    for route in _with_locale_fallback(site, url):
        for output in _files_tried_for(route):
            yield from _pages_at(workspace, site, output)
            if file := _static_file_at(workspace, site, output):
                yield file
    if hops < _MAX_REDIRECTS and (redirected := _follow_redirect(workspace, site, url, hops)):
        yield redirected


def _files_tried_for(route: str) -> list[str]:
    """Return the built files that a web server tries for a route, in order."""
    if route.endswith("/"):
        return [f"{route}index.html"]
    return [route, f"{route}.html", f"{route}/index.html"]


def _pages_at(workspace: Workspace, site: Site, output: str) -> Iterator[Resolution]:
    """Yield the pages that are built into `output`, such as `/guide/index.html`, by their rank.

    `GUESSED` means that the route works but has no source file to check, as with a folder's
    generated list of pages.
    """
    candidates = workspace.files_defining(ROUTES, site_key(site, output))
    for candidate in sorted(candidates, key=lambda candidate: candidate.value):
        if candidate.value != _IMPLIED_RANK and (page := workspace.find(candidate.path)):
            yield Resolution(Reach.FOUND, (Target(page.path),))
        else:
            yield Resolution(Reach.GUESSED)


def _static_file_at(workspace: Workspace, site: Site, output: str) -> Resolution | None:
    """Return the static file that a build copies to `output`, such as `/logo.png`, or None."""
    for folder in site.static:
        file = workspace.find(paths.child(folder, output[1:]))
        # A static folder may also hold pages, and those are rendered instead of copied.
        if file and file.kind == FILE and not routes_of(workspace, site, file.path):
            return Resolution(Reach.FOUND, (Target(file.path),))
    return None


def _follow_redirect(workspace: Workspace, site: Site, url: str, hops: int) -> Resolution | None:
    """Return what is served where `url` redirects to, or None if that is nothing.

    `GUESSED` means that the link is accepted with no file to check. `hops` counts the redirects
    followed so far.
    """
    destination = redirect_of(workspace, site, url)
    if destination is None:
        return None
    if not destination.startswith("/") or "#" in destination:
        # It leaves the site or brings a fragment of its own, so there is nothing to check.
        return Resolution(Reach.GUESSED)
    without_query = destination.partition("?")[0]
    route = "/" + without_query.removeprefix(site.base or "/").lstrip("/")
    if served := serve(workspace, site, route, hops + 1):
        return served
    if site.doubt_about(Unknown.ROUTES) or may_be_built(workspace, site, route):
        return Resolution(Reach.GUESSED)
    return None


def _with_locale_fallback(site: Site, url: str) -> Iterator[str]:
    """Yield a URL and then, if it starts with a locale, the same in the default locale."""
    yield url
    if not site.locales:
        return
    locale, _, rest = url[1:].partition("/")
    if not locale or locale not in site.locales:
        return
    next_step = rest.partition("/")[0]
    if next_step and next_step in site.locales:
        # `/ja/fr/guide` is a mistake, and no way to the French page.
        return
    if default_locale := site.locales[0]:
        yield f"/{default_locale}/{rest}"
    else:
        yield f"/{rest}"


def may_be_built(workspace: Workspace, site: Site, url: str) -> bool:
    """Return whether the build, or a file that computes routes, may add this very route."""
    return is_generated(site, url) or bool(why_it_may_be_served(workspace, site, url))


def is_generated(site: Site, url: str) -> bool:
    """Return whether the build makes such routes by itself, as it does feeds and lists of tags."""
    for route in _with_locale_fallback(site, url):
        as_folder = route.rstrip("/") + "/"
        if as_folder.startswith(site.generated_prefixes) or re.search(_COMMONLY_GENERATED, route):
            return True
    return False


def why_it_may_be_served(workspace: Workspace, site: Site, url: str) -> str:
    """Return which file may add a route that no page has, in words, or "" if none may."""
    for route in _with_locale_fallback(site, url):
        for prefix in paths.ancestors(route.rstrip("/") + "/"):
            for _, cause in workspace.files_defining(_UNREAD, site_key(site, f"{prefix}/")):
                return cause
    # A page with a parameter in its name, such as `[slug].astro`, may serve any matching URL.
    bare_url = url.removesuffix(".html").rstrip("/")
    for pattern in workspace.files_defining(PATTERNS, site_key(site, "")):
        if route_patterns.matches(pattern.value.removesuffix(".html"), bare_url):
            return f"`{workspace.show(pattern.path)}` computes routes like it"
    return ""
