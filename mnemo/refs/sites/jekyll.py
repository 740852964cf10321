"""Jekyll, which also builds GitHub Pages from Markdown that is written for GitHub."""

import re

from mnemo.extract.facts import FrontMatter
from mnemo.index.sites import Mount, Site
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.refs import (
    AS_CODE,
    FROM_ROOT,
    INCLUDE,
    PAGE,
    Reach,
    Ref,
    Resolution,
)
from mnemo.refs.addresses import is_route
from mnemo.refs.sites.generator import Generator, beside, within
from mnemo.refs.sites.settings import Settings, route_of

_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
# The plug-ins that are known to add no page, or whose pages are allowed for.
_PLAIN = (
    r"feed|seo|sitemap|redirect-from|emoji|mentions|avatar|gist|relative-links|remote-theme"
    r"|include-cache|metadata"
)
_POST = r"(?:.*/)?([0-9]{4})-([0-9]{1,2})-([0-9]{1,2})-(.*)"


class Jekyll(Generator):
    title, adds_base, is_read_on_github = "Jekyll", True, True
    suffixes = (".md", ".markdown", ".html")

    def is_root(self, workspace: Workspace, root: str, file: str) -> bool:
        """Jupyter Book and Hexo have a file of the same name."""
        return {"_toc.yml", "scaffolds"}.isdisjoint(workspace.snapshot.children(root))

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site | None:
        if settings.under("source_dir"):
            return None
        pages, style = settings.folder(root, "source"), settings.text("permalink", default="date")
        style = _STYLES.get(style, style)
        ending = "/" if style.endswith("/") else ":output_ext"
        options = {
            "pages": f"/:path{ending}",
            "posts": style,
            "collections": settings.text("collections_dir"),
        }
        for name in settings.listed("collections"):
            options[name] = settings.text(
                "collections",
                name,
                "permalink",
                default=options.get(name, f"/:collection/:path{ending}"),
            )
        for row in (settings.within("defaults", each) for each in settings.names("defaults")):
            if pattern := row.text("values", "permalink", unknown=""):
                options[
                    row.text("scope", "type", unknown="")
                    or row.text("scope", "path", unknown="").lstrip("_")
                    or "pages"
                ] = pattern
        is_open = settings.has_other(_PLAIN, "plugins") or workspace.find(
            paths.child(pages, "_plugins")
        )
        return Site(
            "jekyll",
            root,
            (Mount(pages),),
            static=(pages,),
            base=settings.base("baseurl") or "/",
            slugs="kramdown",
            # A project site's base is the repository's name, which its settings need not say.
            generated=("/",)
            if is_open or not (settings.under("url") or settings.under("baseurl"))
            else ("/assets/", "/css/", "/feed/"),
            options=tuple(options.items()),
        )

    def routes(self, site: Site, mount: Mount, stem: str, front: FrontMatter) -> list[str]:
        inner = stem.removeprefix(f"{site.option('collections')}/")
        above, found, path = re.sub(r"\A_", "/_", inner).rpartition("/_")
        collection, _, path = path.partition("/") if found else ("pages", "", inner)
        pattern = front.text("permalink") or site.option(collection)
        if not pattern or not path or "/." in f"/{stem}" or (above and collection != "posts"):
            return []
        post = re.fullmatch(_POST, path) if collection == "posts" else None
        name = post[4] if post else paths.name(path)
        dated = re.match(r"\W?([0-9]{4})-([0-9]{2})-([0-9]{2})", front.text("date")) or post
        listed = (*front.values("category"), *front.values("categories"))
        values = {
            **dict(
                zip(
                    ("year", "month", "day"),
                    (each.zfill(2) for each in dated.group(1, 2, 3)) if dated else (),
                    strict=False,
                )
            ),
            "collection": collection,
            "path": path,
            "categories": "/".join(
                (above, *(word for each in listed for word in each.split()))
            ).lower(),
            "title": front.text("slug") or name,
            "slug": (front.text("slug") or name).lower(),
            "name": name.lower(),
            "basename": name,
            "output_ext": ".html",
        }
        route = re.sub(
            "/+", "/", "/" + re.sub(r":([a-z_]+)", lambda token: values.get(token[1], ""), pattern)
        )
        if (
            collection == "pages"
            and not front.text("permalink")
            and name.lower() in ("index", "readme")
        ):
            return [route_of(paths.parent(path)), route]
        return [route, *("/" + each.lstrip("/") for each in front.values("redirect_from"))]

    def ids(self, site: Site, path: str, front: FrontMatter) -> list[str]:
        """`post_url` names a post by its path below `_posts`, or by its name."""
        return (
            [path.rpartition("_posts/")[2].rpartition(".")[0], paths.stem(path)]
            if "_posts/" in path
            else []
        )

    def files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        pages = site.mounts[0].folder
        if ref.kind == INCLUDE:
            return (
                within([paths.child(pages, "_includes")], address)
                if ref.tie == AS_CODE
                else beside(source, address)
            )
        if ref.kind == PAGE:
            return within([pages, paths.child(pages, site.option("collections"))], address)
        # GitHub Pages turns a link to a Markdown file into one to its page.
        is_rooted = address.startswith("/") or ref.tie == FROM_ROOT
        return (
            []
            if is_route(address)
            else within([pages], address)
            if is_rooted
            else beside(source, address)
        )

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        found = super().locate(workspace, site, source, ref)
        is_themed = found.dangles and ref.kind == INCLUDE and ref.tie == AS_CODE
        return Resolution(Reach.UNKNOWN, cause="the theme may bring it") if is_themed else found


GENERATOR = Jekyll()
