"""The route that Docusaurus gives a page."""

import re

from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.features.links.sites.options import option_list
from mnemo.features.links.sites.settings import route_of
from mnemo.features.links.sites.site import PageFolder, Site

# The kinds of content. Each has a plug-in of its own.
DOCS, BLOG, PAGES = "docs", "blog", "pages"
# The `01-` of `01-setup`, but not the start of a version or a date such as `1.2-notes`.
_NUMBER_PREFIX = r"\A(?![0-9]+[-_.][0-9])[0-9]+\s*[-_.]+\s*(?=[^-_.\s])"
# A post such as `2024-05-01-launch` or `news/2024/05/01/launch/index`.
_DATED_POST = (
    r"(?P<folder>.*?)(?P<year>[0-9]{4})[-/](?P<month>[0-9]{1,2})[-/](?P<day>[0-9]{1,2})"
    r"[-/]?(?P<name>.*?)(?:/index)?"
)

# The option that is "true", "false", or empty if each route keeps the ending that it has.
TRAILING_SLASH = "trailing slash"
# The options that list folders of pages.
KEEPS_NUMBERS = "keeps numbers"
BUILDS_PARTIALS = "builds partials"


def page_routes(site: Site, page_folder: PageFolder, stem: str, front: FrontMatter) -> list[str]:
    """Return a page's one route, ending as the site's `trailingSlash` setting says.

    `stem` is the page's path below `page_folder`, without its suffix.
    """
    if is_partial(site, page_folder, stem):
        return []
    inner = _route_below_folder(site, page_folder, stem, front)
    route = route_of(page_folder.route, paths.join("", inner.lstrip("/")) or "")
    trailing_slash = site.option(TRAILING_SLASH)
    # If the setting is absent, the route keeps the ending that the page's path or slug gave it.
    if trailing_slash == "true" or (trailing_slash != "false" and inner.endswith("/")):
        return [route]
    return [route.rstrip("/") or "/"]


def is_partial(site: Site, page_folder: PageFolder, stem: str) -> bool:
    """Return whether a file is only there to be imported, as an underscore in its path says."""
    return "/_" in f"/{stem}" and not _is_in(site, BUILDS_PARTIALS, page_folder)


def _is_in(site: Site, option: str, page_folder: PageFolder) -> bool:
    """Return whether an option lists a folder of pages, or the one that it is a translation of."""
    return (page_folder.original_folder or page_folder.folder) in option_list(site, option)


def unnumbered_segments(
    site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
) -> list[str]:
    """Split a doc's path and drop its sorting numbers: `01-guide/02-setup` gives `guide`, `setup`.

    They stay with `parse_number_prefixes: false` in front matter, or `numberPrefixParser: false`.
    """
    segments = stem.split("/")
    if front.text("parse_number_prefixes") == "false" or _is_in(site, KEEPS_NUMBERS, page_folder):
        return segments
    return [re.sub(_NUMBER_PREFIX, "", segment) for segment in segments]


def _route_below_folder(site: Site, page_folder: PageFolder, stem: str, front: FrontMatter) -> str:
    """Return the part of a page's route that follows its folder's route, such as `/blog/`.

    A `slug` in front matter sets it. The post `2024-05-01-launch` gives `2024/05/01/launch`.
    """
    if page_folder.kind == DOCS:
        return _doc_route(site, page_folder, stem, front)
    if slug := front.text("slug"):
        return slug
    if page_folder.kind == BLOG:
        post = re.fullmatch(_DATED_POST, stem)
        if post:
            return f"{post['year']}/{post['month']}/{post['day']}/{post['folder']}{post['name']}"
    return re.sub(r"(?:\A|/)index\Z", "/", stem)


def _doc_route(site: Site, page_folder: PageFolder, stem: str, front: FrontMatter) -> str:
    """Return a doc's route below the docs' root, from its `slug`, its `id` or its path.

    A folder's index page, such as `guide/index`, gets the folder's route with a slash: `guide/`.
    """
    slug = front.text("slug")
    if slug.startswith("/"):
        return slug
    *folders, name = unnumbered_segments(site, page_folder, stem, front)
    if slug:
        last_segment = slug
    elif _is_category_index(stem):
        last_segment = ""
    else:
        last_segment = front.text("id") or name
    return "/".join((*folders, last_segment)) or "/"


def _is_category_index(stem: str) -> bool:
    """Return whether a doc is its folder's own page: `index`, `README`, or the folder's name."""
    *folders, name = stem.lower().split("/")
    if folders and name == folders[-1]:
        return True
    return name in ("index", "readme")
