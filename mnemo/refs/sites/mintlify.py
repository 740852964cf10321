"""Mintlify: routes mirror the files beside `docs.json`."""

import re
from collections.abc import Iterator

from mnemo.extract import formats
from mnemo.extract.facts import FrontMatter
from mnemo.index.sites import Mount, Site
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.refs import (
    FROM_ROOT,
    INCLUDE,
    PAGE,
    Ref,
)
from mnemo.refs.addresses import is_route
from mnemo.refs.sites.generator import Generator, beside, ref_at, within
from mnemo.refs.sites.settings import Settings, route_of


class Mintlify(Generator):
    title, adds_base = "Mintlify", True
    suffixes = (".mdx", ".md")

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site | None:
        if (
            settings.all
            and not settings.under("navigation")
            and "mintlify" not in settings.text("$schema", unknown="")
        ):
            return None
        has_api = any({"openapi", "asyncapi", "$ref"} & set(each.keys) for each in settings.all)
        return Site(
            "mintlify",
            root,
            (Mount(root),),
            (root, paths.child(root, "public")),
            slugs="mintlify",
            markdown=formats.MDX,
            generated=("/",) * has_api,
        )

    def routes(self, site: Site, mount: Mount, stem: str, front: FrontMatter) -> list[str]:
        return [f"/{stem}", *[route_of(paths.parent(stem))] * (paths.name(stem) == "index")]

    def implied_routes(self, site: Site, path: str) -> list[str]:
        """A folder's route leads to its first page."""
        return [
            route_of(folder)
            for folder in paths.ancestors(paths.relative(path, site.mounts[0].folder))
        ]

    def navigation(self, site: Site, path: str, settings: Settings) -> Iterator[Ref]:
        for each in settings.under("navigation"):
            # An entry such as `GET /users` is made from the API's description.
            if (each.keys[-2:-1] == ("pages",) or each.keys[-1] == "root") and not re.search(
                r"\A\S+ (?:\S+ )?/", each.value
            ):
                yield ref_at(each, PAGE, FROM_ROOT)

    def files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """A page is also served with `.md` after its route, and may be behind a symlink."""
        is_rooted = address.startswith("/") or ref.kind == PAGE
        found = within([site.mounts[0].folder], address) if is_rooted else beside(source, address)
        if is_route(address) or address.endswith(".md"):
            return [each.removesuffix(".md") + end for each in found for end in self.suffixes]
        return found

    def url(self, site: Site, ref: Ref, address: str) -> str | None:
        return None if ref.kind == INCLUDE else address


GENERATOR = Mintlify()
