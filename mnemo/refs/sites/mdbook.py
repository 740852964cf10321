"""mdBook: `.md` becomes `.html`, and only the chapters in `SUMMARY.md` are built."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from mnemo.extract.facts import FrontMatter
from mnemo.index import names
from mnemo.index.names import Definition, defines
from mnemo.index.sites import Mount, Site
from mnemo.index.workspace import Kind, Workspace
from mnemo.model import paths
from mnemo.model.refs import (
    INCLUDE,
    LINK,
    Reach,
    Ref,
    Resolution,
)
from mnemo.refs.addresses import on_github, split_link
from mnemo.refs.sites.generator import Generator, beside
from mnemo.refs.sites.settings import Settings

_SUMMARY = "SUMMARY.md"
# The preprocessors that are known to add no chapter and no anchor.
_PLAIN = r"links|index|mermaid|katex|toc|alerts|open-on-gh|svgbob|gettext|emojicodes"


class MdBook(Generator):
    title = "mdBook"

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site:
        pages = settings.folder(root, "book", "src", default="src")
        is_open = settings.has_other(_PLAIN, "preprocessor")
        return Site(
            "mdbook",
            root,
            (Mount(pages),),
            static=(pages, root),
            base=settings.base("output", "html", "site-url", default=""),
            slugs="mdbook",
            generated=("/",) if is_open else ("/print.html/", "/toc.html/"),
            options=(("open", "true" * is_open),),
        )

    def summaries(self, site: Site) -> list[str]:
        return [paths.child(site.mounts[0].folder, _SUMMARY)]

    def pages_setting(self, file: str) -> tuple[str, ...]:
        return ("book", "src")

    def routes(self, site: Site, mount: Mount, stem: str, front: FrontMatter) -> list[str]:
        return [f"/{re.sub(r'(?i)(?<![^/])readme$', 'index', stem)}.html"]

    def redirects(self, site: Site, settings: Settings) -> Iterator[tuple[str, str]]:
        yield from super().redirects(site, settings)
        moved = settings.under("output", "html", "redirect")
        yield from (
            ("/" + each.keys[-1].lstrip("/"), "#") for each in moved if "#" not in each.keys[-1]
        )

    def files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        is_summary = source == paths.child(site.mounts[0].folder, _SUMMARY)
        return beside(source, address) if ref.kind == INCLUDE or is_summary else []

    def url(self, site: Site, ref: Ref, address: str) -> str | None:
        return re.sub(r"\.md\Z", ".html", address) if ref.kind == LINK else None

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        summary = paths.child(site.mounts[0].folder, _SUMMARY)
        if (
            ref.kind == INCLUDE
            or site.option("open")
            or source == summary
            or not workspace.find(summary)
        ):
            return super().locate(workspace, site, source, ref)
        if not workspace.is_defined(_CHAPTERS, source) and not workspace.is_defined(
            names.INCLUDED, source
        ):
            # What is not built is only read on GitHub.
            return on_github(workspace, source, ref.text)
        found = super().locate(workspace, site, source, ref)
        if (
            found.file
            and found.file.endswith(".md")
            and site.mount_of(found.file)
            and not workspace.is_defined(_CHAPTERS, found.file)
        ):
            cause = (
                f"`{workspace.show(found.file)}` is not in {_SUMMARY}, so mdBook does not build it"
            )
            return Resolution(Reach.NO_FILE, found.targets, cause=cause)
        return found


_CHAPTERS = Kind("chapter", bool)


@defines
def _chapters(workspace: Workspace, path: str) -> Iterator[Definition]:
    if (
        paths.name(path) == _SUMMARY
        and (site := workspace.scope.site_of(path))
        and site.kind == "mdbook"
    ):
        links = (
            unquote(split_link(ref.text)[0]) for ref in workspace.doc(path).refs if ref.kind == LINK
        )
        yield from ((_CHAPTERS, file, True) for link in links for file in beside(path, link))


GENERATOR = MdBook()
