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
from mnemo.features.links.sites.site import Mount, Site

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

    above: str
    collection: str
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
        if settings.under("source_dir"):
            # This key is Hexo's.
            return None
        pages = settings.folder(root, "source")
        return Site(
            "jekyll",
            root,
            (Mount(pages),),
            static=(pages,),
            base=settings.base("baseurl") or "/",
            slugs="kramdown",
            generated=_generated_routes(workspace, pages, settings),
            options=tuple(_options(settings).items()),
        )

    def routes(self, site: Site, mount: Mount, stem: str, front: FrontMatter) -> list[str]:
        """Return the route that a page's permalink gives it, and those that redirect to it."""
        document = _split_stem(site, stem)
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
        if is_folder_page and not front.text("permalink"):
            return [route_of(paths.parent(document.path)), route]
        aliases = ["/" + alias.lstrip("/") for alias in front.values("redirect_from")]
        return [route, *aliases]

    def ids(self, site: Site, path: str, front: FrontMatter) -> list[str]:
        """Return what `post_url` may call a post: its path below `_posts`, or its name."""
        if "_posts/" not in path:
            return []
        below_posts = path.rpartition("_posts/")[2]
        return [without_suffix(below_posts), paths.stem(path)]

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the files that `include`, `include_relative`, `link` or a plain link may name."""
        pages = site.mounts[0].folder
        if ref.kind == INCLUDE and ref.inclusion == AS_CODE:
            return paths_from([paths.child(pages, "_includes")], address)
        if ref.kind == INCLUDE:
            return paths_beside(source, address)
        if ref.kind == PAGE:
            collections = paths.child(pages, site.option(_COLLECTIONS_FOLDER))
            return paths_from([pages, collections], address)
        if is_route(address):
            return []
        # GitHub Pages turns a link to a Markdown file into one to its page.
        if address.startswith("/") or ref.notation == FROM_ROOT:
            return paths_from([pages], address)
        return paths_beside(source, address)

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Locate a reference. A file that `_includes` lacks may be the theme's."""
        located = super().locate(workspace, site, source, ref)
        if located.dangles and ref.kind == INCLUDE and ref.inclusion == AS_CODE:
            return Resolution(Reach.UNKNOWN, cause="the theme may bring it")
        return located


def _options(settings: Settings) -> dict[str, str]:
    """Return the permalink pattern of each collection by its name, and the collections' folder."""
    style = settings.text("permalink", default="date")
    post_pattern = _PERMALINK_STYLES.get(style, style)
    ending = "/" if post_pattern.endswith("/") else ":output_ext"
    options = {
        "pages": f"/:path{ending}",
        "posts": post_pattern,
        _COLLECTIONS_FOLDER: settings.text("collections_dir"),
    }
    for name in settings.plugin_names("collections"):
        default = options.get(name, f"/:collection/:path{ending}")
        options[name] = settings.text("collections", name, "permalink", default=default)
    for row in settings.rows("defaults"):
        if pattern := row.text("values", "permalink", if_computed=""):
            options[_collection_in_scope(row)] = pattern
    return options


def _collection_in_scope(row: Settings) -> str:
    """Return the collection that a row of `defaults` applies to."""
    if collection := row.text("scope", "type", if_computed=""):
        return collection
    folder = row.text("scope", "path", if_computed="")
    return folder.lstrip("_") or "pages"


def _generated_routes(workspace: Workspace, pages: str, settings: Settings) -> tuple[str, ...]:
    """Return how the routes start that a build adds, such as those of a theme's styles."""
    if settings.has_plugin_besides(_KNOWN_PLUGINS, "plugins"):
        return (ANY_ROUTE,)
    if workspace.find(paths.child(pages, "_plugins")):
        return (ANY_ROUTE,)
    if not settings.under("url") and not settings.under("baseurl"):
        # A project site's base is the repository's name, which its settings need not say.
        return (ANY_ROUTE,)
    return ("/assets/", "/css/", "/feed/")


def _split_stem(site: Site, stem: str) -> _Document:
    """Split a page's stem at its collection's folder, the last that starts with an underscore."""
    inner = stem.removeprefix(f"{site.option(_COLLECTIONS_FOLDER)}/")
    if inner.startswith("_"):
        inner = f"/{inner}"
    if "/_" not in inner:
        return _Document("", "pages", inner)
    above, _, rest = inner.rpartition("/_")
    collection, _, path = rest.partition("/")
    return _Document(above, collection, path)


def _permalink_values(document: _Document, front: FrontMatter) -> dict[str, str]:
    """Return what each placeholder of a permalink, such as `:title`, stands for in one page."""
    post = None
    if document.collection == "posts":
        post = re.fullmatch(_POST, document.path)
    name = post["name"] if post else paths.name(document.path)
    title = front.text("slug") or name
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
        for part in ("year", "month", "day"):
            values[part] = date[part].zfill(2)
    return values


GENERATOR: Generator = Jekyll()
