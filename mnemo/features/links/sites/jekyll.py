"""Jekyll, which also builds GitHub Pages from Markdown that is written for GitHub."""

import re
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import AS_CODE, FROM_ROOT, INCLUDE, PAGE, Reach, Ref, Resolution
from mnemo.features.links.addresses import is_route
from mnemo.features.links.sites.generator import ANY_ROUTE, Generator, paths_beside, paths_from
from mnemo.features.links.sites.routes import without_suffix
from mnemo.features.links.sites.settings import Settings, route_of
from mnemo.features.links.sites.site import PageFolder, Site

_PERMALINK_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
# The plug-ins that are known to add no page, or whose pages are allowed for.
_KNOWN_PLUGINS = (
    r"feed|seo|sitemap|redirect-from|emoji|mentions|avatar|gist|relative-links|remote-theme"
    r"|include-cache|metadata"
)
# A post's path, such as `news/2024-05-01-launch`, and the date in front matter.
_POST = r"(?:.*/)?(?P<year>[0-9]{4})-(?P<month>[0-9]{1,2})-(?P<day>[0-9]{1,2})-(?P<name>.*)"
_DATE = r"\W?(?P<year>[0-9]{4})-(?P<month>[0-9]{2})-(?P<day>[0-9]{2})"
# The option for the folder of collections. Each other one is a collection's permalink pattern.
_COLLECTIONS_FOLDER = "collections"


class _Document(NamedTuple):
    """A page's stem in its parts: `news/_posts/a` has `news`, `posts` and `a`."""

    # The folders above the collection's own. For a post, they are its categories.
    above: str
    collection: str
    # The path inside the collection.
    path: str


class Jekyll(Generator):
    title = "Jekyll"
    suffixes = (".md", ".markdown", ".html")
    adds_base = True
    is_read_on_github = True

    def is_root(self, workspace: Workspace, root: str, file: str) -> bool:
        """Return False for Jupyter Book and Hexo, whose settings file has the same name."""
        return {"_toc.yml", "scaffolds"}.isdisjoint(workspace.snapshot.children(root))

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site | None:
        """Return the site that `_config.yml` describes, or None if that file is Hexo's."""
        if settings.under("source_dir"):
            # This key is Hexo's.
            return None
        pages = settings.folder(root, "source")
        return Site(
            "jekyll",
            root,
            (PageFolder(pages),),
            static=(pages,),
            base=settings.base("baseurl") or "/",
            slugs="kramdown",
            generated_prefixes=_generated_routes(workspace, pages, settings),
            options=tuple(_options(settings).items()),
        )

    def routes(
        self, site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
    ) -> list[str]:
        """Return the URL paths at which Jekyll serves a page, with its main route first.

        That comes from a permalink pattern such as `/:year/:title/`, and the page's `redirect_from`
        aliases follow. An index or a README with no `permalink` of its own gets only its folder's
        route and the pattern's. A file that Jekyll does not build gets none.
        """
        document = _split_stem(site, stem)
        # The site's options hold each collection's permalink pattern under its name.
        pattern = front.text("permalink") or site.option(document.collection)
        is_hidden = "/." in f"/{stem}"
        # Only posts may lie in any folder. Other collections are at the top.
        is_misplaced = document.above and document.collection != "posts"
        if not pattern or not document.path or is_hidden or is_misplaced:
            return []

        values = _permalink_values(document, front)
        expanded = re.sub(r":([a-z_]+)", lambda token: values.get(token[1], ""), pattern)
        route = re.sub("/+", "/", f"/{expanded}")
        is_folder_page = document.collection == "pages" and values["name"] in ("index", "readme")
        # `guide/index.md` answers both at `/guide/` and at `/guide/index.html`.
        if is_folder_page and not front.text("permalink"):
            return [route_of(paths.parent(document.path)), route]
        aliases = ["/" + alias.lstrip("/") for alias in front.values("redirect_from")]
        return [route, *aliases]

    def ids(self, site: Site, path: str, front: FrontMatter) -> list[str]:
        """Return what `{% post_url %}` may call a post: its path below `_posts`, or its name."""
        if "_posts/" not in path:
            return []
        below_posts = path.rpartition("_posts/")[2]
        return [without_suffix(below_posts), paths.stem(path)]

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the files that a Liquid tag or a plain link in `source` may name."""
        pages = site.page_folders[0].folder
        if ref.kind == INCLUDE and ref.inclusion == AS_CODE:
            # `{% include a.html %}`, which the parser tells from `include_relative` by `AS_CODE`.
            return paths_from([paths.child(pages, "_includes")], address)
        if ref.kind == INCLUDE:
            # `{% include_relative a.md %}`
            return paths_beside(source, address)
        if ref.kind == PAGE:
            # `{% link a.md %}` or `{% post_url a %}`
            collections = paths.child(pages, site.option(_COLLECTIONS_FOLDER))
            return paths_from([pages, collections], address)
        if is_route(address):
            return []
        # GitHub Pages turns a link to a Markdown file into one to its page.
        if address.startswith("/") or ref.notation == FROM_ROOT:
            return paths_from([pages], address)
        return paths_beside(source, address)

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Return the file that a reference leads to, allowing for includes that a theme supplies.

        A file that is missing from `_includes` is unverifiable instead of broken.
        """
        located = super().locate(workspace, site, source, ref)
        # The parser marks `{% include %}` as `AS_CODE`, unlike `{% include_relative %}`.
        reads_includes_folder = ref.kind == INCLUDE and ref.inclusion == AS_CODE
        if located.dangles and reads_includes_folder:
            return Resolution(Reach.UNKNOWN, cause="the theme may bring it")
        return located


def _options(settings: Settings) -> dict[str, str]:
    """Return the permalink pattern of each collection by its name, and the collections' folder."""
    style = settings.text("permalink", default="date")
    post_pattern = _PERMALINK_STYLES.get(style, style)
    # Other pages end in a slash if posts do, and otherwise in `.html`.
    ending = "/" if post_pattern.endswith("/") else ":output_ext"
    options = {
        "pages": f"/:path{ending}",
        "posts": post_pattern,
        _COLLECTIONS_FOLDER: settings.text("collections_dir"),
    }
    for name in settings.plugin_names("collections"):
        default = options.get(name, f"/:collection/:path{ending}")
        options[name] = settings.text("collections", name, "permalink", default=default)
    # `defaults` gives front matter to whole collections, and a permalink there overrides.
    for entry in settings.rows("defaults"):
        if pattern := entry.text("values", "permalink", if_computed=""):
            options[_collection_in_scope(entry)] = pattern
    return options


def _collection_in_scope(entry: Settings) -> str:
    """Return the collection that an entry of Jekyll's `defaults` list applies to.

    Its scope names it by `type: posts` or by `path: _posts`. With neither, it is "pages".
    """
    if collection := entry.text("scope", "type", if_computed=""):
        return collection
    folder = entry.text("scope", "path", if_computed="")
    return folder.lstrip("_") or "pages"


def _generated_routes(workspace: Workspace, pages: str, settings: Settings) -> tuple[str, ...]:
    """Return the prefixes of the routes that a build adds with no source file, such as `/css/`.

    With an unknown plug-in, or one of the site's own in `_plugins`, any route may exist.
    """
    if settings.has_plugin_besides(_KNOWN_PLUGINS, "plugins"):
        return (ANY_ROUTE,)
    if workspace.find(paths.child(pages, "_plugins")):
        return (ANY_ROUTE,)
    if not settings.under("url") and not settings.under("baseurl"):
        # A project site's base is the repository's name, which its settings need not say.
        return (ANY_ROUTE,)
    return ("/assets/", "/css/", "/feed/")


def _split_stem(site: Site, stem: str) -> _Document:
    """Split a page's path at its collection's folder, the last that starts with an underscore.

    `news/_posts/a` gives `news`, `posts` and `a`. A page in no collection belongs to "pages".
    """
    inner = stem.removeprefix(f"{site.option(_COLLECTIONS_FOLDER)}/")
    if inner.startswith("_"):
        inner = f"/{inner}"
    if "/_" not in inner:
        return _Document("", "pages", inner)
    above, _, rest = inner.rpartition("/_")
    collection, _, path = rest.partition("/")
    return _Document(above, collection, path)


def _permalink_values(document: _Document, front: FrontMatter) -> dict[str, str]:
    """Return one page's value for each placeholder of a Jekyll permalink, such as `:title`."""
    post = None
    if document.collection == "posts":
        post = re.fullmatch(_POST, document.path)
    name = post["name"] if post else paths.name(document.path)
    title = front.text("slug") or name
    # The folders above `_posts` count as categories.
    categories = [document.above]
    for listed in (*front.values("category"), *front.values("categories")):
        categories += listed.split()
    values = {
        "collection": document.collection,
        "path": document.path,
        "categories": "/".join(categories).lower(),
        "title": title,
        "slug": title.lower(),
        "name": name.lower(),
        "basename": name,
        "output_ext": ".html",
    }
    if date := re.match(_DATE, front.text("date")) or post:
        for unit in ("year", "month", "day"):
            values[unit] = date[unit].zfill(2)
    return values


GENERATOR: Generator = Jekyll()
