"""The routes that Jekyll gives a page."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.features.links.sites.options import Option, option_list, option_table, table_row
from mnemo.features.links.sites.routes import UnreadRouteError
from mnemo.features.links.sites.settings import Settings, route_of
from mnemo.features.links.sites.site import Site

_PERMALINK_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
_TOKEN = r":([a-z_]*[a-z])"
# A post's path, such as `news/2024-05-01-launch`, and the date in front matter.
_POST = r"(?:.*/)?(?P<year>[0-9]{4})-(?P<month>[0-9]{1,2})-(?P<day>[0-9]{1,2})-(?P<name>.*)"
_DATE = r"\W?(?P<year>[0-9]{4})-(?P<month>[0-9]{2})-(?P<day>[0-9]{2})"
# The end of a date with a time zone, such as `22:00:00 -0800`.
_ZONE = r":[0-9]{2} ?(?:Z|[+-][0-9:]{2,5})\W?\Z"
# What a slug makes a hyphen of. That of `:title` keeps the signs that a URL may have.
_NOT_IN_SLUG = r"[\W_]+"
_NOT_IN_TITLE = r"[^\w.~!$&'()+,;=@]+"
# The keys of front matter that shape a route, besides `permalink`.
_ROUTE_KEYS = ("category", "categories", "slug", "date")

# The names of a site's options: a folder, a list, and a table of patterns by collection.
COLLECTIONS_FOLDER = "collections"
_INCLUDED = "included"
_PERMALINKS = "permalink"


class Document(NamedTuple):
    """A page's stem in its parts: `news/_posts/a` has `news`, `posts` and `a`."""

    # The folders above the collection's own. For a post, they are its categories.
    above: str
    collection: str
    # The path inside the collection.
    path: str


def route_options(settings: Settings) -> Iterator[Option]:
    """Yield the names and values of the settings that shape a page's route."""
    yield COLLECTIONS_FOLDER, settings.text("collections_dir")
    for pattern in settings.values("include"):
        yield _INCLUDED, pattern

    style = settings.text("permalink", default="date")
    post_pattern = _PERMALINK_STYLES.get(style, style)
    # Other pages end in a slash if posts do, and otherwise in `.html`.
    ending = "/" if post_pattern.endswith("/") else ":output_ext"
    patterns = {"pages": f"/:path{ending}", "posts": post_pattern}
    for name in settings.plugin_names("collections"):
        default = patterns.get(name, f"/:collection/:path{ending}")
        patterns[name] = settings.text("collections", name, "permalink", default=default)
    # `defaults` gives front matter to whole collections, and a permalink there overrides.
    for entry in settings.rows("defaults"):
        pattern = entry.text("values", "permalink", if_computed="")
        if pattern and (collection := _collection_in_scope(entry)):
            patterns[collection] = pattern
    for name, pattern in patterns.items():
        yield table_row(_PERMALINKS, name, pattern)


def _collection_in_scope(entry: Settings) -> str:
    """Return the collection that an entry of `defaults` applies to, or "" if it is not one whole.

    Its scope names it by `type: posts` or by `path: _posts`.
    """
    collection = entry.text("scope", "type", if_computed="")
    folder = entry.text("scope", "path", if_computed="").strip("./")
    if not folder:
        return collection
    if re.fullmatch(r"_[\w-]+", folder) and collection in ("", folder[1:]):
        return folder[1:]
    return ""


def has_unread_defaults(settings: Settings) -> bool:
    """Return whether `defaults` shapes routes, other than by a whole collection's permalink."""
    for entry in settings.rows("defaults"):
        if any(entry.under("values", key) for key in _ROUTE_KEYS):
            return True
        if entry.under("values", "permalink") and not _collection_in_scope(entry):
            return True
    return False


def patterns_of(site: Site) -> dict[str, str]:
    """Return the permalink pattern of each of a site's collections, by its name."""
    return dict(option_table(site, _PERMALINKS))


def is_listed(path: str, patterns: list[str]) -> bool:
    """Return whether a path from the site's source starts with, or fits, one of the patterns."""
    for written in patterns:
        pattern = written.lstrip("/")
        if pattern and (path.startswith(pattern) or fnmatchcase(path, pattern)):
            return True
    return False


def is_included(site: Site, path: str) -> bool:
    """Return whether `include` lists a path from the site's source, or any name in it."""
    patterns = option_list(site, _INCLUDED)
    return any(is_listed(part, patterns) for part in (path, *path.split("/")))


def page_routes(site: Site, stem: str, front: FrontMatter) -> list[str]:
    """Return the URL paths at which Jekyll serves a page, with its main route first.

    That comes from a permalink pattern such as `/:year/:title/`, and the page's `redirect_from`
    aliases follow. A file that Jekyll does not read gets none.
    """
    document = split_stem(site, stem)
    pattern = front.text("permalink") or patterns_of(site).get(document.collection)
    is_hidden = "/." in f"/{stem}" and not is_included(site, stem)
    # Only posts may lie in any folder. Other collections are at the top.
    is_misplaced = document.above and document.collection != "posts"
    if not pattern or not document.path or is_hidden or is_misplaced:
        return []

    aliases = ["/" + alias.lstrip("/") for alias in front.values("redirect_from")]
    values = _token_values(document, front)
    for token in re.findall(_TOKEN, pattern):
        if token not in values:
            cause = f"`:{token}` in a permalink, whose value is not known, may make it"
            start = pattern.replace(":collection", document.collection).partition(":")[0]
            raise UnreadRouteError(cause, paths.parent(start), *aliases)

    routes = [_expand(pattern, values)]
    is_folder_page = document.collection == "pages" and values["name"] in ("index", "readme")
    if is_folder_page and not front.text("permalink"):
        # `guide/index.md` answers both at `/guide/` and at `/guide/index.html`.
        routes.insert(0, route_of(paths.parent(document.path)))
    if "day" in values and re.search(_ZONE, front.text("date")):
        # The route has the day in the time zone of the build, which is not known.
        routes += [_expand(pattern, values | day) for day in _days_around(values)]
    return [*routes, *aliases]


def _expand(pattern: str, values: dict[str, str]) -> str:
    expanded = re.sub(_TOKEN, lambda token: values[token[1]], pattern)
    return re.sub("/+", "/", f"/{expanded}")


def _days_around(values: dict[str, str]) -> list[dict[str, str]]:
    """Return the `year`, `month` and `day` of the days before and after that in `values`."""
    from datetime import date, timedelta

    try:
        written = date(int(values["year"]), int(values["month"]), int(values["day"]))
        days = [written + timedelta(step) for step in (-1, 1)]
    except (ValueError, OverflowError):
        return []
    return [{"year": f"{day:%Y}", "month": f"{day:%m}", "day": f"{day:%d}"} for day in days]


def split_stem(site: Site, stem: str) -> Document:
    """Split a page's path at its collection's folder, the last that starts with an underscore.

    `news/_posts/a` gives `news`, `posts` and `a`. A page in no collection belongs to "pages".
    """
    inner = stem.removeprefix(f"{site.option(COLLECTIONS_FOLDER)}/")
    above, has_underscore, rest = f"/{inner}".rpartition("/_")
    collection, _, path = rest.partition("/")
    # `include` makes an ordinary folder of one that is no collection.
    is_ordinary = collection not in patterns_of(site) and is_included(site, stem)
    if not has_underscore or is_ordinary:
        return Document("", "pages", inner)
    return Document(above.lstrip("/"), collection, path)


def _token_values(document: Document, front: FrontMatter) -> dict[str, str]:
    """Return one page's value for each permalink token that is known, such as `:title`."""
    post = None
    if document.collection == "posts":
        post = re.fullmatch(_POST, document.path)
    file_name = paths.name(document.path)
    title = front.text("slug") or (post["name"] if post else file_name)
    values = {
        "collection": document.collection,
        "path": document.path,
        "categories": _categories(document, front),
        "title": re.sub(_NOT_IN_TITLE, "-", title).strip("-"),
        "slug": re.sub(_NOT_IN_SLUG, "-", title).strip("-").lower(),
        "name": re.sub(_NOT_IN_SLUG, "-", file_name).strip("-").lower(),
        "basename": file_name,
        "output_ext": ".html",
    }
    if date := re.match(_DATE, front.text("date")) or post:
        for unit in ("year", "month", "day"):
            values[unit] = date[unit].zfill(2)
    return values


def _categories(document: Document, front: FrontMatter) -> str:
    """Return a post's categories as a path. The folders above `_posts` come first."""
    # An item of a list is one category, whereas a single text is split into words.
    listed = front.text("categories").split() or front.values("categories")
    names = (*document.above.split("/"), *front.values("category"), *listed)
    return "/".join(dict.fromkeys(name.lower() for name in names))
