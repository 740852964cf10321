"""What the plug-ins and hooks of an MkDocs site add to it, or may add."""

import re
from collections.abc import Iterator

from mnemo.features.links.sites.doubts import plugin_list_doubts, unread_plugin, unread_setting
from mnemo.features.links.sites.inheriting import INHERIT
from mnemo.features.links.sites.settings import Settings, route_of
from mnemo.features.links.sites.site import Doubt, Unknown

_ANYTHING = Unknown.PAGES | Unknown.ANCHORS
# A pattern for the whole name of a plug-in, which may have its theme's in front.
_NAMED = r"\A(?:material/)?(?:%s)\Z"
# The plug-ins that add no page and no anchor, or whose additions are allowed for.
_HARMLESS = (
    r"search|social|minify(?:[-_]html)?|redirects|git-[\w-]+|awesome-(?:pages|nav)|literate-nav"
    r"|section-index|mkdocstrings|autorefs|i18n|macros|include-markdown|exclude(?:-search)?"
    r"|glightbox|tags|blog|meta(?:-descriptions)?|privacy|optimize|typeset|rss|info|llmstxt"
    r"|mermaid2|markdownextradata|table-reader|htmlproofer|open-in-new-tab|spellcheck"
)
# The plug-ins that add only one kind of thing.
_LIMITED = {
    # It publishes other versions beside the site.
    "mike": Unknown.ROUTES,
    "coverage": Unknown.ROUTES,
    "print-site": Unknown.ROUTES,
    # Where it is enabled, it turns `use_directory_urls` off.
    "offline": Unknown.ROUTES,
    # The output of code may have headings.
    "markdown-exec": Unknown.ANCHORS,
}
# The files that a plug-in writes at the site's root.
_FILES_OF_PLUGINS = {
    "llmstxt": "llms.txt llms-full.txt",
    "mkdocstrings": "objects.inv",
    "rss": (
        "feed_rss_created.xml feed_rss_updated.xml feed_json_created.json feed_json_updated.json"
    ),
}
# The files that themes put among the pages, by their paths in the folder of pages.
_THEME_FILES = (
    r"(?:assets/images|img)/favicon\.(?:png|ico)|assets/images/social/.+|search/.+\.js(?:on)?"
    r"|assets/javascripts/(?:bundle\.|workers/|lunr/).+|assets/stylesheets/(?:main|palette)\..+"
    r"|(?:css|js)/(?:base|theme|bootstrap|fontawesome|jquery)[^/]*|(?:css/fonts|webfonts)/.+"
)
# The pages that a blog adds to its folder, and the settings that give them other paths.
_BLOG_PAGES = r"(?:index|(?:archive|category|author|page)/.+)\.md"
_BLOG_PAGE_FORMATS = r"(?:archive|categories|authors_profiles|pagination)_url_format"


def _has_plugin(settings: Settings, name: str) -> bool:
    return any(re.match(_NAMED % name, listed) for listed in settings.plugin_names("plugins"))


def doubts(settings: Settings) -> Iterator[Doubt]:
    """Yield the plug-ins, hooks and settings that may add to the site, and are not read."""
    for key in (INHERIT, "hooks"):
        if settings.under(key):
            yield unread_setting(_ANYTHING, key)
    known = _NAMED % "|".join((_HARMLESS, *_LIMITED))
    yield from plugin_list_doubts(settings, known, _ANYTHING, "plugins")
    for name, about in _LIMITED.items():
        if _has_plugin(settings, name):
            yield unread_plugin(about, name)
    if "/" in _blog_routes(settings):
        yield unread_plugin(Unknown.ROUTES, "blog")
    if settings.is_computed("use_directory_urls"):
        yield unread_setting(Unknown.ROUTES, "use_directory_urls")


def _blog_routes(settings: Settings) -> list[str]:
    """Return the route of each blog. It is `/` for one that is the whole site, or not known."""
    if not _has_plugin(settings, "blog"):
        return []
    folders = settings.ending_in("blog_dir")
    routes = [route_of(folder.value) if folder.is_literal else "/" for folder in folders]
    blogs = [name for name in settings.plugin_names("plugins") if name.endswith("blog")]
    if len(blogs) > len(folders):
        routes.append("/blog/")
    return routes


def generated_prefixes(settings: Settings) -> tuple[str, ...]:
    """Return the prefixes of the routes that a build adds by itself, such as `/assets/`."""
    blogs = [route for route in _blog_routes(settings) if route != "/"]
    return ("/assets/", "/search/", *blogs)


def added_files(settings: Settings) -> Iterator[str]:
    """Yield regexes for the files that a link can name though the folder of pages lacks them."""
    yield _THEME_FILES
    pages = _BLOG_PAGES
    for setting in settings.under("plugins"):
        if re.fullmatch(_BLOG_PAGE_FORMATS, setting.keys[-1]):
            pages = r"(?!posts/).+\.md"
    for route in _blog_routes(settings):
        yield re.escape(route[1:]) + pages


def built_files(settings: Settings) -> list[str]:
    """Return the routes of the files that a build writes, and that have no source."""
    names = ["sitemap.xml", "sitemap.xml.gz"]
    for plugin, files in _FILES_OF_PLUGINS.items():
        if _has_plugin(settings, plugin):
            names += files.split()
    return [f"/{name}" for name in names]


def may_define_labels(settings: Settings) -> bool:
    """Return whether something outside a page may define the `label` of its `[text][label]`."""
    return bool(settings.with_key("auto_append")) or _has_plugin(settings, "mkdocstrings|autorefs")
