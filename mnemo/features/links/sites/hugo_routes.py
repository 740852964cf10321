"""The routes that Hugo gives a page."""

import re
import unicodedata
from collections.abc import Iterator

from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.features.links.sites.options import (
    Option,
    is_on,
    option_list,
    option_table,
    switch,
    table_row,
)
from mnemo.features.links.sites.routes import UnreadRouteError
from mnemo.features.links.sites.settings import Settings, is_index, route_of
from mnemo.features.links.sites.site import PageFolder, Site

# A placeholder in a pattern such as `/:year/:slug/` or `/:sections[1:]/`.
_TOKEN = r":(\w+(?:\[[^\]/]*\])?)"
_DATE = r"(?P<year>[0-9]{4})-(?P<month>[0-9]{2})-(?P<day>[0-9]{2})"
# The signs that a route keeps, besides letters, digits and their marks.
_ROUTE_SIGNS = "_./~+@#-"

# The names of a site's options.
DEFAULT_LANGUAGE = "default language"
# A list of the languages whose routes start with their name.
PREFIXED_LANGUAGES = "prefixed languages"
_UGLY_URLS = "ugly urls"
_KEEPS_CASE = "keeps case"
_DROPS_ACCENTS = "drops accents"
_READS_NAMES = "reads dates from names"
_HAS_DATE_RULES = "has date rules"
# Tables of patterns by section: for its pages, and for its lists.
_PERMALINKS = "permalink"
_LIST_PERMALINKS = "list permalink"


def route_options(settings: Settings) -> Iterator[Option]:
    """Yield the names and values of the settings that shape a page's route."""
    yield _UGLY_URLS, settings.text("uglyURLs")
    yield _KEEPS_CASE, settings.text("disablePathToLower")
    yield _DROPS_ACCENTS, settings.text("removePathAccents")
    yield switch(_READS_NAMES, ":filename" in map(str.lower, settings.values("frontmatter")))
    date_sources = settings.values("frontmatter", "date") or ["date"]
    yield switch(_HAS_DATE_RULES, date_sources[0].lower() not in ("date", ":default"))
    for setting in settings.under("permalinks"):
        match setting.keys[1:]:
            case (section,) | ("page", section) if not is_index(section):
                yield table_row(_PERMALINKS, section, setting.value)
            case ("section", section):
                yield table_row(_LIST_PERMALINKS, section, setting.value)


def page_routes(site: Site, page_folder: PageFolder, stem: str, front: FrontMatter) -> list[str]:
    """Return the route that a page's `url` or its path gives it, and then its aliases."""
    # Hugo reads the keys of front matter in any case.
    front = FrontMatter(tuple(field._replace(key=field.key.lower()) for field in front.fields))
    prefix, stem = _split_language(site, page_folder, stem)
    if front.text("url").startswith("/"):
        # A `url` that starts with a slash gets no language prefix.
        prefix = "/"
    aliases = [alias for alias in front.values("aliases") if alias]
    try:
        own_route = prefix + _own_route(site, stem, front).lstrip("/")
    except UnreadRouteError as unread:
        raise UnreadRouteError(unread.cause, prefix + unread.prefixes[0], *aliases) from None

    folder = paths.parent(own_route.strip("/"))
    routes = [own_route]
    for alias in aliases:
        if alias.startswith("/"):
            routes.append(alias)
        else:
            # A relative alias is resolved against the parent of the page's route.
            routes.append(f"/{paths.join(folder, alias)}")
    return routes


def _split_language(site: Site, page_folder: PageFolder, stem: str) -> tuple[str, str]:
    """Return the prefix of a page's route, and its stem without a language suffix.

    `setup.fr` gives `/fr/` and `setup`. A stem with no language takes its folder's route.
    """
    bare_stem, _, language = stem.rpartition(".")
    if bare_stem and language in option_list(site, PREFIXED_LANGUAGES):
        return f"/{language}/", bare_stem
    if bare_stem and language == site.option(DEFAULT_LANGUAGE):
        return "/", bare_stem
    return page_folder.route, stem


def _own_route(site: Site, stem: str, front: FrontMatter) -> str:
    """Return a page's route without its language's prefix."""
    *folders, name = stem.split("/")
    if name == "_content":
        cause = "a content adapter, which is not read, may add it"
        # A permalink pattern applies to the adapter's pages too.
        pattern = _pattern_for(site, _PERMALINKS, folders)
        raise UnreadRouteError(cause, _fixed_start(pattern) if pattern else _folder(site, folders))
    url = front.text("url")
    if re.search(_TOKEN, url):
        raise UnreadRouteError("a token in a page's `url` may make it", _fixed_start(url))
    if url:
        return url if url.endswith(".html") else route_of(url)
    if name == "_index":
        return _list_route(site, folders)
    if name == "index":
        # `setup/index.md` is a page bundle, which is named after its folder.
        name = folders.pop() if folders else ""

    route = urlize(site, _route_from_path(site, folders, name, front))
    # With `uglyURLs`, every page but the home page is served as `setup.html`, not `setup/`.
    if name and is_on(site, _UGLY_URLS):
        return route.removesuffix("/") + ".html"
    return route


def _list_route(site: Site, folders: list[str]) -> str:
    """Return the route of a section's own page, which takes no slug and no ugly URL."""
    if pattern := _pattern_for(site, _LIST_PERMALINKS, folders):
        cause = "`permalinks.section`, which is not read, may make it"
        raise UnreadRouteError(cause, _fixed_start(pattern))
    return _folder(site, folders)


def _route_from_path(site: Site, folders: list[str], name: str, front: FrontMatter) -> str:
    """Return the route of an ordinary page that states no `url`, before it is cleaned."""
    pattern = _pattern_for(site, _PERMALINKS, folders)
    if is_on(site, _READS_NAMES) and re.match(_DATE, name) and not front.text("slug"):
        cause = "`:filename` under `frontmatter` may make it from a page's name"
        raise UnreadRouteError(cause, _fixed_start(pattern) if pattern else _folder(site, folders))
    if not pattern or not name:
        return route_of(*folders, front.text("slug") or name)

    values = _token_values(site, folders, name, front)
    for token in re.findall(_TOKEN, pattern):
        if token not in values:
            cause = f"`:{token}` in `permalinks`, whose value is not known, may make it"
            raise UnreadRouteError(cause, _fixed_start(pattern))
    return route_of(re.sub(_TOKEN, lambda token: values[token[1]], pattern))


def _pattern_for(site: Site, table: str, folders: list[str]) -> str:
    """Return the permalink pattern of the section that these folders lie in, or ""."""
    section = folders[0] if folders else "/"
    return dict(option_table(site, table)).get(section, "")


def _fixed_start(pattern: str) -> str:
    """Return the folders of a pattern before its first token: `/news` for `/news/:year/`."""
    return paths.parent(pattern.partition(":")[0])


def _folder(site: Site, folders: list[str]) -> str:
    return urlize(site, route_of(*folders))


def _token_values(site: Site, folders: list[str], name: str, front: FrontMatter) -> dict[str, str]:
    """Return one page's value for each permalink token that is known."""
    slug = front.text("slug")
    title = front.text("title").strip("'\"").replace("/", "-")
    values = {
        "section": folders[0] if folders else "",
        "sections": "/".join(folders),
        "title": title,
        "slug": slug or title,
        "filename": name,
        "contentbasename": name,
        "slugorfilename": slug or name,
        "slugorcontentbasename": slug or name,
    }
    date = re.match(_DATE, front.text("date").strip("'\""))
    if date and not is_on(site, _HAS_DATE_RULES):
        values.update(date.groupdict())
    return values


def urlize(site: Site, route: str) -> str:
    """Clean a route as Hugo does: `/My Post!/` becomes `/my-post/`."""
    route = re.sub(r"[\s-]+", _as_separator, route)
    if is_on(site, _DROPS_ACCENTS):
        letters = unicodedata.normalize("NFD", route)
        route = "".join(char for char in letters if unicodedata.category(char) != "Mn")
    cleaned = "".join(filter(_may_stand_in_route, route))
    if is_on(site, _KEEPS_CASE):
        return cleaned
    return cleaned.lower()


def _as_separator(run: re.Match[str]) -> str:
    """Return one hyphen for a run of hyphens and spaces, unless it has no space."""
    return "-" if run[0].strip("-") else run[0]


def _may_stand_in_route(char: str) -> bool:
    return char.isalnum() or char in _ROUTE_SIGNS or unicodedata.category(char).startswith("M")
