"""VitePress: every link is a route, and routes mirror the files."""

import re
from collections.abc import Iterator

from mnemo.extract.facts import FrontMatter
from mnemo.extract.formats import doc_format
from mnemo.index.sites import Mount, Site
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.refs import (
    FROM_ROOT,
    IN_HTML,
    INCLUDE,
    LOOSE,
    PAGE,
    Ref,
)
from mnemo.refs.addresses import is_route
from mnemo.refs.sites.generator import Generator, beside, ref_at, within
from mnemo.refs.sites.routes import substituted
from mnemo.refs.sites.settings import Settings, is_index, plain_keys


class VitePress(Generator):
    title, adds_base = "VitePress", True

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site:
        pages = settings.folder(root, "srcDir")
        settings.text("rewrites")
        rewrites = [
            (each.keys[-1], each.value) for each in settings.under("rewrites") if each.is_literal
        ]
        if any(key[:1] == "[" for key in settings.names("rewrites")):
            settings.unread.append("`rewrites`")
        is_custom = settings.under("markdown", "anchor", "slugify")
        is_open = settings.text("ignoreDeadLinks", unknown="") == "true"
        return Site(
            "vitepress",
            root,
            (Mount(pages),),
            static=(paths.child(pages, "public"), paths.child(root, "public")),
            base=settings.base("base") or "/",
            slugs="any" if is_custom else "vitepress",
            generated=("/",) * (is_open or not settings.base("base")),
            options=tuple(rewrites),
        )

    def routes(self, site: Site, mount: Mount, stem: str, front: FrontMatter) -> list[str]:
        if stem.startswith(("public/", ".vitepress/")):
            return []
        rewritten = (substituted(old, new, f"{stem}.md") for old, new in site.options)
        return [f"/{next(filter(None, rewritten), stem).removesuffix('.md')}.html"]

    def navigation(self, site: Site, path: str, settings: Settings) -> Iterator[Ref]:
        bases = {each.keys[:-1]: each.value for each in settings.all if each.keys[-1:] == ("base",)}
        for each in settings.all:
            keys = plain_keys(each)
            if keys[-1:] == ("link",) and any(map(is_index, keys)) and "socialLinks" not in keys:
                above = (each.keys[:count] for count in range(len(each.keys), 1, -1))
                base = next(
                    (
                        bases[own]
                        for own in above
                        if own in bases and plain_keys(each._replace(keys=own))
                    ),
                    "",
                )
                # Where a list is used elsewhere, its base may be given there.
                is_sure = base or each.value.startswith("/")
                yield ref_at(each, PAGE, FROM_ROOT if is_sure else LOOSE, base)

    def files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        if ref.kind == INCLUDE:
            is_rooted = address.startswith("@")
            return (
                within([site.mounts[0].folder], address[1:])
                if is_rooted
                else beside(source, address)
            )
        if doc_format(address) or is_route(address):
            return []
        return (
            within([site.mounts[0].folder], address)
            if address[0] == "/"
            else beside(source, address)
        )

    def url(self, site: Site, ref: Ref, address: str) -> str | None:
        if ref.kind == INCLUDE:
            return None
        address = (
            ref.qualifier.rstrip("/") + "/" + address.lstrip("/") if ref.kind == PAGE else address
        )
        return address if ref.tie == IN_HTML else re.sub(r"\.md\Z", ".html", address)


GENERATOR = VitePress()
