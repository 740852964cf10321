"""Starlight: Astro's pages, and docs that fall back to the default language."""

import re
from collections.abc import Iterator, Mapping, Sequence

from mnemo.extract.facts import FrontMatter, Setting
from mnemo.extract.formats import doc_format
from mnemo.extract.slugs import github_slug
from mnemo.index.sites import Mount, Site
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.refs import (
    FROM_ROOT,
    INCLUDE,
    LOOSE,
    PAGE,
    Ref,
)
from mnemo.refs.addresses import is_route
from mnemo.refs.sites.generator import Generator, beside, ref_at, within
from mnemo.refs.sites.settings import Settings, is_index, plain_keys, route_of

# The plug-ins and integrations that are known to add no page.
_PLAIN = (
    r"\A(?:starlight|mdx|markdoc|react|preact|vue|svelte|solid\w*|sitemap|tailwind|icon)\("
    r"|valid|docsearch|zoom|theme|llms|mermaid|expressive|catppuccin"
)


class Starlight(Generator):
    title = "Starlight"
    suffixes = (".md", ".mdx", ".mdoc", ".astro", ".html", ".js", ".ts")

    def merged(self, root: str, files: Mapping[str, Sequence[Setting]]) -> Sequence[Setting]:
        return next(iter(files.values()), ())

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site | None:
        source = settings.folder(root, "srcDir", default="src")
        calls = [each for each in settings.all if each.value.startswith("starlight(")]
        if settings.all and not calls:
            return None
        own = settings.within(*plain_keys(calls[0])) if calls else settings
        docs = paths.child(source, "content/docs")
        locales = own.names("locales")
        if not locales and own.under("locales"):
            # They come from another file, so the folders must tell.
            folders = workspace.snapshot.children(docs)
            locales = [
                each for each in sorted(folders) if re.fullmatch(r"[a-z]{2}(?:-\w{2,4})?", each)
            ]
        default = own.text("defaultLocale", default="root", unknown="root")
        is_open = own.has_other(_PLAIN, "plugins") or settings.has_other(_PLAIN, "integrations")
        return Site(
            "starlight",
            root,
            (Mount(docs, sort="docs"), Mount(paths.child(source, "pages"))),
            static=(settings.folder(root, "publicDir", default="public"),),
            base=settings.base("base"),
            slugs="astro",
            locales=(default * (default in locales and default != "root"), *locales)
            if locales
            else (),
            generated=("/",) * is_open,
        )

    def routes(self, site: Site, mount: Mount, stem: str, front: FrontMatter) -> list[str]:
        if paths.name(stem).startswith("_"):
            return []
        if mount.sort:
            stem = front.text("slug") or "/".join(map(github_slug, stem.split("/")))
        return [route_of(re.sub(r"(?:\A|/)index\Z", "", stem))]

    def navigation(self, site: Site, path: str, settings: Settings) -> Iterator[Ref]:
        default = "".join(site.locales[:1])
        for each in settings.all:
            keys = ("", "", *plain_keys(each))
            above, last = keys[:-1], keys[-1]
            is_item = is_index(last) and above[-1] in ("items", "sidebar")
            if ("sidebar" in above or path != site.files[0]) and (
                is_item or last in ("slug", "link")
            ):
                # A function may make other slugs of what it is given.
                is_plain = {key for key in each.keys if key.endswith("()")} <= {
                    "defineConfig()",
                    "starlight()",
                }
                yield ref_at(
                    each, PAGE, FROM_ROOT if is_plain and path == site.files[0] else LOOSE, default
                )

    def redirects(self, site: Site, settings: Settings) -> Iterator[tuple[str, str]]:
        yield from super().redirects(site, settings)
        for each in settings.under("redirects"):
            _, source, *inner = (*plain_keys(each), "destination")
            if source.startswith("/") and inner[:1] == ["destination"]:
                yield source, each.value

    def files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        if ref.kind == INCLUDE:
            return beside(source, address)
        if ref.kind == PAGE or is_route(address) or doc_format(address):
            return []
        return within([site.root], address) if address.startswith("/") else beside(source, address)

    def url(self, site: Site, ref: Ref, address: str) -> str | None:
        if ref.kind == PAGE:
            return f"/{ref.qualifier}/{address}".removesuffix("/index")
        return super().url(site, ref, address)


GENERATOR = Starlight()
