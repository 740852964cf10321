"""Any other generator: the routes that most of them give a folder of pages."""

import re

from mnemo.extract.facts import FrontMatter
from mnemo.index.sites import Mount, Site
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.refs import (
    Ref,
)
from mnemo.refs.addresses import is_route
from mnemo.refs.sites.generator import Generator, beside, within
from mnemo.refs.sites.settings import Settings, route_of

_INDEXES = ("index", "_index", "readme", "page", "+page")


class Generic(Generator):
    title, is_read_on_github = "documentation", True
    suffixes = (".md", ".mdx", ".markdown", ".mdoc", ".html")

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site:
        return Site("generic", root, (Mount(root),), (root,), slugs="any", generated=("/",))

    def routes(self, site: Site, mount: Mount, stem: str, front: FrontMatter) -> list[str]:
        given = (front.text(key) for key in ("permalink", "slug", "url") if front.text(key))
        named = [each if each[0] == "/" else route_of(paths.parent(stem), each) for each in given]
        plain = page_route(stem)
        return list(dict.fromkeys((plain, route_of(stem), f"/{stem}.html", plain.lower(), *named)))

    def files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        # Zola starts a path from the content's root with `@/`.
        is_rooted = address.startswith(("/", "@/"))
        found = (
            within([site.mounts[0].folder], address.lstrip("@"))
            if is_rooted
            else beside(source, address)
        )
        if not is_route(address):
            return found
        ends = (f"{name}{end}" for name in ("", "/index", "/README") for end in (".md", ".mdx"))
        return [path.removesuffix(".html") + end for end in ends for path in found]


def page_route(stem: str) -> str:
    """Without a folder's own page name, groups such as `(guides)`, and numbers that only sort."""
    steps = [
        re.sub(r"\A[0-9]+[-_.](?=\D)", "", step)
        for step in stem.split("/")
        if not re.fullmatch(r"\(.*\)", step)
    ]
    return route_of(*(steps[:-1] if steps and steps[-1].lower() in _INDEXES else steps))


GENERATOR = Generic()
