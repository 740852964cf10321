"""What a site serves at a route: a page, a static file, or what a redirect leads to."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from mnemo.extract.formats import doc_format
from mnemo.index import extraction, names
from mnemo.index.names import Definition, defines
from mnemo.index.sites import Site
from mnemo.index.workspace import Kind, Workspace
from mnemo.model import paths
from mnemo.model.refs import AS_TEXT, Reach, Resolution, Target
from mnemo.model.text import nfc
from mnemo.refs.sites import generator_of
from mnemo.refs.sites.settings import Settings
from mnemo.snapshot.tree import FILE

# By site and output file. Of the files that claim one, that with the lowest rank has it.
ROUTES = Kind("route", int)
# By site, the routes with a parameter, such as that of `[slug].astro`.
PATTERNS = Kind("route pattern", str)
# By site and name, the pages that a generator's own notation can name without a path.
PAGE_IDS = Kind("page id", bool)
# A folder's route may need no page of its own.
IMPLIED = 1000
_MAX_HOPS = 8
_PARAMETER = r"\[\[?\.\.\.\w+\]\]?|\[\w+\]|:\w+(?:\([^)]*\))?[*+?]?|\(\.\*\)|\*"


class _Redirects(NamedTuple):
    exact: Mapping[str, str]
    patterns: list[tuple[str, str]]


def site_key(site: Site, name: str) -> str:
    return f"{site.kind} {site.root}\0{nfc(name)}"


@defines
def _page_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    site = workspace.scope.site_of(path)
    if site is None or workspace.snapshot.node(path) is None:
        return
    generator, routes = generator_of(site), routes_of(workspace, site, path)
    implied = generator.implied_routes(site, path) if routes else []
    yield from ((ROUTES, site_key(site, _output(route)), IMPLIED) for route in implied)
    for rank, route in reversed(list(enumerate(routes))):
        if "[" in route:
            yield PATTERNS, site_key(site, ""), route
        yield ROUTES, site_key(site, _output(route)), rank
    if doc_format(path):
        yield from (
            (PAGE_IDS, site_key(site, each), True)
            for each in generator.ids(site, path, workspace.front(path))
        )
        included = (ref for ref in workspace.doc(path).refs if ref.tie == AS_TEXT)
        yield from (
            (names.INCLUDED, file, True)
            for ref in included
            for file in generator.files(site, path, ref, ref.text)
        )


def routes_of(workspace: Workspace, site: Site, path: str) -> list[str]:
    """Its own first, and then those that redirect to it. None for a file that is no page."""
    generator, mount = generator_of(site), site.mount_of(path)
    if mount is None or not path.endswith(generator.suffixes):
        return []
    stem = paths.relative(path, mount.folder).rpartition(".")[0]
    return generator.routes(site, mount, stem, workspace.front(path))


def ids_of(workspace: Workspace, site: Site, path: str) -> list[str]:
    """A page's ids, as a link writes them."""
    ids = generator_of(site).ids(site, path, workspace.front(path))
    return [each.rpartition("\0")[2] for each in ids]


def bare_route(route: str) -> str:
    """`/guide/index.html`, `/guide.html` and `/guide/` all give `guide`."""
    return re.sub(r"(?:/index)?\.html\Z", "", route).strip("/")


def browser_route(workspace: Workspace, site: Site, source: str) -> str:
    """Where a file's links count from. One that is no page is taken to be shown beside itself."""
    if own := routes_of(workspace, site, source):
        return own[0]
    mount = site.mount_of(source)
    return mount.route + paths.relative(source, mount.folder) if mount else "/"


def _output(route: str) -> str:
    return route if route.endswith((".html", ".htm")) else f"{route.rstrip('/')}/index.html"


def serve(workspace: Workspace, site: Site, url: str, hops: int = 0) -> Resolution | None:
    """`url` is from the site's own root. The targets have no name yet."""
    for route in _in_locales(site, url):
        outputs = (
            [f"{route}index.html"]
            if route.endswith("/")
            else [route, f"{route}.html", f"{route}/index.html"]
        )
        for output in outputs:
            holders = workspace.holders(ROUTES, site_key(site, output))
            if holder := min(holders, key=lambda each: each.value, default=None):
                page = workspace.find(holder.path) if holder.value != IMPLIED else None
                return (
                    Resolution(Reach.FOUND, (Target(page.path),))
                    if page
                    else Resolution(Reach.GUESSED)
                )
            for folder in site.static:
                file = workspace.find(paths.child(folder, output[1:]))
                if file and file.kind == FILE and not routes_of(workspace, site, file.path):
                    return Resolution(Reach.FOUND, (Target(file.path),))
    to = _redirect(workspace, site, url) if hops < _MAX_HOPS else None
    if to is None:
        return None
    if not to.startswith("/") or "#" in to:
        return Resolution(Reach.GUESSED)
    to = to.partition("?")[0]
    to = "/" + to.removeprefix(site.base or "/").lstrip("/")
    return serve(workspace, site, to, hops + 1) or (
        Resolution(Reach.GUESSED) if is_generated(workspace, site, to) else None
    )


def _in_locales(site: Site, url: str) -> Iterator[str]:
    yield url
    if not site.locales:
        return
    first, _, rest = url[1:].partition("/")
    default = f"/{site.locales[0]}" if site.locales[0] else ""
    if first and first in site.locales and rest.partition("/")[0] not in filter(None, site.locales):
        yield f"{default}/{rest}"


def is_generated(workspace: Workspace, site: Site, url: str) -> bool:
    """Whether the build may add the route, as it does feeds and sitemaps."""
    for route in _in_locales(site, url):
        if f"{route.rstrip('/')}/".startswith(site.generated) or re.search(
            r"\.(?:xml|rss|atom|txt)\Z|\A/(?:404|index)?(?:\.html)?\Z", route
        ):
            return True
    patterns = workspace.holders(PATTERNS, site_key(site, ""))
    return any(
        _compiled(each.value.removesuffix(".html")).fullmatch(url.removesuffix(".html").rstrip("/"))
        for each in patterns
    )


def _redirect(workspace: Workspace, site: Site, url: str) -> str | None:
    spellings = dict.fromkeys(
        each.removesuffix("index.html").removesuffix(".html").rstrip("/")
        for each in (url, site.base.rstrip("/") + url)
    )
    for file in site.files:
        exact, patterns = workspace.derive(_redirects_in, file)
        for each in spellings:
            found = (substituted(source, to, each) for source, to in patterns)
            if to := exact.get(each) or next(filter(None, found), None):
                return to
    return None


def _redirects_in(workspace: Workspace, path: str) -> _Redirects:
    site, read = workspace.scope.site_of(path), workspace.facts(extraction.SETTINGS, path)
    settings = Settings(each for each in (read.settings if read else ()) if each.is_literal)
    exact, patterns = dict[str, str](), []
    assert site is not None
    for source, to in generator_of(site).redirects(site, settings):
        source = source.removesuffix("index.html").removesuffix(".html").rstrip("/")
        if not re.search(_PARAMETER, source):
            exact.setdefault(source, to)
        elif source.strip("/*(.)") or ":" in to:
            # One that sends everything to one page only hides what is missing.
            patterns.append((source, to))
    return _Redirects(exact, patterns)


def substituted(pattern: str, template: str, route: str) -> str | None:
    """`template` with the parts of `route` that `pattern` names, if it matches."""
    match = _compiled(pattern).fullmatch(route)
    if match is None:
        return None
    written = (re.search(r"\w+", each) for each in re.findall(_PARAMETER, pattern))
    values = dict(
        zip((name[0] if name else "splat" for name in written), match.groups(""), strict=True)
    )

    def value(parameter: re.Match[str]) -> str:
        name = re.search(r"\w+", parameter[0])
        return values.get(name[0] if name else "splat", parameter[0])

    return re.sub(_PARAMETER, value, template)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    found = ""
    for index, piece in enumerate(re.split(f"({_PARAMETER})", pattern.rstrip("/"))[:41]):
        if index % 2 == 0:
            found += re.escape(piece)
        elif re.search(r"[*+]|\.\.\.", piece) and found.count("(.*)") < 2:
            found = f"{found[:-1]}(?:/(.*))?" if found.endswith("/") else f"{found}(.*)"
        else:
            found += "([^/]+)"
    return re.compile(found)
