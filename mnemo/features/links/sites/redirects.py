"""Where a site's settings, or those of its host, redirect a route."""

from collections.abc import Mapping
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.features.links.scope import site_of
from mnemo.features.links.sites import generator_of
from mnemo.features.links.sites.route_patterns import has_parameter, rewrite_route
from mnemo.features.links.sites.settings import SETTINGS, Settings
from mnemo.features.links.sites.site import Doubt, Site, Unknown

# The destination of a route that surely answers, but with a page that mnemo does not follow.
SOMEWHERE = "#"


class _Redirects(NamedTuple):
    """Destinations, by the route or the pattern that leads to them."""

    exact: Mapping[str, str]
    patterns: list[tuple[str, str]]

    def destination_of(self, route: str) -> str | None:
        """Return where a route redirects to, or None. Exact rules come before patterns."""
        if destination := self.exact.get(route):
            return destination
        for pattern, template in self.patterns:
            if destination := rewrite_route(pattern, template, route):
                return destination
        return None


def redirect_of(workspace: Workspace, site: Site, url: str) -> str | None:
    """Return where the site's settings redirect `url`, or None if they do not.

    The URL is tried with and without the site's base, such as `/docs`, as a rule may have either.
    """
    with_base = site.base.rstrip("/") + url
    spellings = dict.fromkeys((_without_slash_or_html(url), _without_slash_or_html(with_base)))
    for file in site.files:
        redirects = workspace.once_per_file(_redirects_in, file)
        for spelling in spellings:
            if destination := redirects.destination_of(spelling):
                return destination
    return None


def redirect_doubts(settings: Settings) -> list[Doubt]:
    """Return a doubt if a site's settings compute some of their redirects."""
    for key in ("redirects", "createRedirects"):
        if any(not setting.is_literal for setting in settings.with_key(key)):
            return [Doubt(Unknown.ROUTES, f"`{key}`, which is computed, may serve it")]
    return []


def _redirects_in(workspace: Workspace, path: str) -> _Redirects:
    """Return the redirects in one of a site's settings files, ready to look a link's URL up in.

    `/a/`, `/a.html` and `/a/index.html` are all stored as `/a`, so that a link in any spelling
    matches. A catch-all such as `/* /index.html` is dropped, as it would hide every broken link.
    """
    site = site_of(workspace.scope, path)
    if site is None:
        # The change has moved or removed the whole site.
        return _Redirects({}, [])
    literals = []
    if facts := workspace.facts(SETTINGS, path):
        literals = [setting for setting in facts.settings if setting.is_literal]

    exact: dict[str, str] = {}
    patterns = []
    for source, destination in generator_of(site).redirects(site, Settings(literals)):
        source = _without_slash_or_html(source)
        if not has_parameter(source):
            exact.setdefault(source, destination)
        elif not _is_catch_all(source, destination):
            patterns.append((source, destination))
    return _Redirects(exact, patterns)


def _is_catch_all(pattern: str, destination: str) -> bool:
    """Return whether a redirect sends every route to one page, as `/* /index.html` does.

    Such a rule would hide every broken link. One that fills in a parameter such as `:splat` does
    not.
    """
    matches_everything = not pattern.strip("/*(.)")
    return matches_everything and ":" not in destination


def _without_slash_or_html(route: str) -> str:
    """Return `/a` for each of `/a/`, `/a.html` and `/a/index.html`."""
    return route.removesuffix("index.html").removesuffix(".html").rstrip("/")
