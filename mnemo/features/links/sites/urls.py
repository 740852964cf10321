"""The routes of a site that a URL in one of its pages may mean."""

import posixpath
import re
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import FROM_ROOT, Ref
from mnemo.features.links.sites import generator_of
from mnemo.features.links.sites.options import URLS_FROM_FILE, Option, is_on
from mnemo.features.links.sites.routes import browser_route, routes_of
from mnemo.features.links.sites.site import Site

# Stands in for a base that is not known. No link can spell it, since `?` starts a query.
_UNKNOWN_BASE = "/?/"
# The option that lists the words by which a base that is not known can be recognised.
_BASE_WORDS = "base words"
_USUAL_BASE_WORDS = "docs doc book latest stable"


class MeantRoutes(NamedTuple):
    """The routes to look a link's URL up at. There are several if the site's base is in doubt."""

    # Relative to the site's root, the likeliest first.
    routes: list[str]
    # The URL surely does not lead out of the site.
    stays_inside: bool


def base_words(*names: str) -> Option:
    """Return the option for a site that states no base, from its title and its repository's URL.

    A link's first step then passes for the base only if it has a word of those names.
    """
    last_steps = [name.rstrip("/").rpartition("/")[2] for name in names]
    return _BASE_WORDS, " ".join((_USUAL_BASE_WORDS, *last_steps))


def routes_meant(workspace: Workspace, site: Site, source: str, ref: Ref, url: str) -> MeantRoutes:
    """Return the site's routes at which to look up `url`, a link's URL in the page `source`."""
    # Some notations, such as Jekyll's `relative_url`, always start at the site's root.
    if ref.notation == FROM_ROOT:
        return MeantRoutes([_normalize(f"/{url}")], stays_inside=True)
    if url.startswith("/"):
        return _routes_of_absolute_url(site, _normalize(url))
    return _routes_of_relative_url(workspace, site, source, url)


def _routes_of_absolute_url(site: Site, url: str) -> MeantRoutes:
    """Return the routes that a URL such as `/docs/a` may mean, the likeliest first.

    Under the base `/docs/`, that is `/a`. If the generator adds the base to links itself, the URL
    is also a route as written. `stays_inside` is False if the URL may belong to something else on
    the same host, so that a link which is not found may still work.
    """
    adds_base = generator_of(site).adds_base
    if route := _route_below(site.base or _UNKNOWN_BASE, url):
        routes = [route]
        if adds_base:
            routes.append(url)
        return MeantRoutes(routes, stays_inside=True)
    if not site.base:
        first_step, _, rest = url[1:].partition("/")
        if _may_be_base(site, first_step):
            return MeantRoutes([url, f"/{rest}"], stays_inside=False)
        return MeantRoutes([url], stays_inside=False)
    if adds_base:
        return MeantRoutes([url], stays_inside=True)
    # The URL is outside the base, as `/blog/a` is outside `/docs/`.
    return MeantRoutes([], stays_inside=False)


def _may_be_base(site: Site, step: str) -> bool:
    """Return whether a site with no known base may be published under `/step/`."""
    words = site.option(_BASE_WORDS)
    return not words or not _words_in(words).isdisjoint(_words_in(step))


def _words_in(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))


def _routes_of_relative_url(workspace: Workspace, site: Site, source: str, url: str) -> MeantRoutes:
    """Return the route that a browser reaches by following `url` from the page of `source`.

    There is none if the URL climbs above the base, the path that the site is published under.
    `stays_inside` is False if the URL may leave the site, so that a link which is not found may
    still work.
    """
    base = site.base or _UNKNOWN_BASE
    page = browser_route(workspace, site, source)
    if is_on(site, URLS_FROM_FILE) and (page_folder := site.page_folder_of(source)):
        page = page_folder.route + paths.relative(source, page_folder.folder)
    folder = page[1:].rpartition("/")[0]
    route = _route_below(base, _normalize(f"{base}{folder}/{url}"))
    if route is None:
        return MeantRoutes([], stays_inside=False)
    is_page = bool(routes_of(workspace, site, source))
    # A file that lies among the pages but has no route is a partial. A page at any depth may
    # include it, so its links may lead out of the site.
    is_partial = not is_page and site.page_folder_of(source) is not None
    return MeantRoutes([route], stays_inside=not is_partial)


def _route_below(base: str, url: str) -> str | None:
    """Return `/a` for the base `/docs/` and `/docs/a`, or None for a URL outside the base."""
    if not f"{url}/".startswith(base):
        return None
    return "/" + url[len(base) :]


def _normalize(url: str) -> str:
    """Return a URL from the root with its `.` and `..` resolved. A folder keeps its last slash."""
    path = posixpath.normpath("/" + url.lstrip("/"))
    if url.endswith(("/", "/.", "/..")) and path != "/":
        return path + "/"
    return path
