"""Any other generator: the routes that most of them give a folder of pages."""

import re

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import Ref
from mnemo.features.links.addresses import is_route
from mnemo.features.links.sites.generator import Generator, paths_beside, paths_from
from mnemo.features.links.sites.settings import Settings, route_of
from mnemo.features.links.sites.site import Doubt, PageFolder, Site, Unknown

# What generators call a folder's own page. Next.js has `page`, and SvelteKit `+page`.
_FOLDER_PAGES = ("index", "_index", "readme", "page", "+page")
# What may follow a route in the path of its page.
_PAGE_ENDINGS = (".md", ".mdx", "/index.md", "/index.mdx", "/README.md", "/README.mdx")
# The `01-` of `01-setup`.
_SORTING_NUMBER = r"\A[0-9]+[-_.](?=\D)"
# A folder such as `(guides)`, which groups pages but is not part of their routes.
_GROUP = r"\(.*\)"


class Generic(Generator):
    title = "documentation"
    suffixes = (".md", ".mdx", ".markdown", ".mdoc", ".html")
    is_read_on_github = True

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site:
        """Return a site for an unknown generator, whose pages and static files are all in `root`.

        Nothing is known of its build, so it may have any style of anchors, and may add any route.
        """
        return Site(
            "generic",
            root,
            (PageFolder(root),),
            static=(root,),
            slugs="any",
            doubts=(Doubt(Unknown.ROUTES | Unknown.ANCHORS, "the site's generator is not known"),),
        )

    def routes(
        self, site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
    ) -> list[str]:
        """Return each route that some generator would give the page, the likeliest first."""
        usual = page_route(stem)
        routes = [usual, route_of(stem), f"/{stem}.html", usual.lower()]
        for key in ("permalink", "slug", "url"):
            stated = front.text(key)
            if stated.startswith("/"):
                routes.append(stated)
            elif stated:
                routes.append(route_of(paths.parent(stem), stated))
        return list(dict.fromkeys(routes))

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the file at the address or, for a route, the pages that could be behind it."""
        # Several generators start a path from the folder of pages with `@/`.
        if address.startswith(("/", "@/")):
            named = paths_from([site.page_folders[0].folder], address.lstrip("@"))
        else:
            named = paths_beside(source, address)
        if not named or not is_route(address):
            return named
        stem = named[0].removesuffix(".html")
        return [stem + ending for ending in _PAGE_ENDINGS]


def page_route(stem: str) -> str:
    """Return a page's usual route: `/setup/` for `(guides)/01-setup/index`.

    Groups, numbers that only sort, and the name of a folder's own page are left out.
    """
    segments = []
    for segment in stem.split("/"):
        if not re.fullmatch(_GROUP, segment):
            segments.append(re.sub(_SORTING_NUMBER, "", segment))
    if segments and segments[-1].lower() in _FOLDER_PAGES:
        segments.pop()
    return route_of(*segments)


GENERATOR: Generator = Generic()
