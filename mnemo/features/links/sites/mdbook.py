"""mdBook: `.md` becomes `.html`, and only the chapters in `SUMMARY.md` are built."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import INCLUDE, LINK, Reach, Ref, Resolution
from mnemo.features.links.addresses import on_github, split_link
from mnemo.features.links.names import INCLUDED
from mnemo.features.links.scope import site_of
from mnemo.features.links.sites.generator import ANY_ROUTE, Generator, paths_beside
from mnemo.features.links.sites.options import is_on, switch
from mnemo.features.links.sites.redirects import SOMEWHERE
from mnemo.features.links.sites.settings import Settings
from mnemo.features.links.sites.site import PageFolder, Site

_SUMMARY = "SUMMARY.md"
# The files that a summary links to.
_CHAPTERS = NameKind("chapter", bool)
# The preprocessors that are known to add no chapter and no anchor.
_KNOWN_PREPROCESSORS = r"links|index|mermaid|katex|toc|alerts|open-on-gh|svgbob|gettext|emojicodes"
# The switch of a site that has any other preprocessor.
_MAY_ADD_CHAPTERS = "may add chapters"


class MdBook(Generator):
    title = "mdBook"

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site:
        """Return the site that `book.toml` describes.

        An unknown preprocessor may add chapters, and then any route may exist.
        """
        pages = settings.folder(root, "book", "src", default="src")
        may_add_chapters = settings.has_plugin_besides(_KNOWN_PREPROCESSORS, "preprocessor")
        # These are prefixes, and a route is compared with a slash at its end.
        generated = (ANY_ROUTE,) if may_add_chapters else ("/print.html/", "/toc.html/")
        return Site(
            "mdbook",
            root,
            (PageFolder(pages),),
            static=(pages, root),
            base=settings.base("output", "html", "site-url", default=""),
            slugs="mdbook",
            generated_prefixes=generated,
            options=(switch(_MAY_ADD_CHAPTERS, may_add_chapters),),
        )

    def summaries(self, site: Site) -> list[str]:
        return [_summary_of(site)]

    def pages_setting(self, file: str) -> tuple[str, ...]:
        return ("book", "src")

    def routes(
        self, site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
    ) -> list[str]:
        """Return a page's route: its path with `.html`, where a README becomes `index.html`."""
        if paths.name(stem).lower() == "readme":
            stem = paths.child(paths.parent(stem), "index")
        return [f"/{stem}.html"]

    def redirects(self, site: Site, settings: Settings) -> Iterator[tuple[str, str]]:
        """Yield the old and new route of the host's redirects and of `output.html.redirect`.

        The latter lead to `SOMEWHERE`, which means that the old route works but is not followed.
        One for a single `#fragment` is skipped, as it does not redirect the page.
        """
        yield from super().redirects(site, settings)
        for setting in settings.under("output", "html", "redirect"):
            old_route = setting.keys[-1]
            if "#" not in old_route:
                yield "/" + old_route.lstrip("/"), SOMEWHERE

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the file that an include or the summary names. Any other link is a URL."""
        if ref.kind == INCLUDE or source == _summary_of(site):
            return paths_beside(source, address)
        return []

    def built_url(self, site: Site, ref: Ref, address: str) -> str | None:
        """Return a link's URL in the book, where `.md` becomes `.html`. An include has none."""
        if ref.kind != LINK:
            return None
        return re.sub(r"\.md\Z", ".html", address)

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Return the file that a reference leads to, counting a page that is not built as missing.

        mdBook only builds the pages that SUMMARY.md lists. That is not checked for includes and the
        summary's own links, or if there is no summary, or a preprocessor may add chapters.
        """
        summary = _summary_of(site)
        names_a_file = ref.kind == INCLUDE or source == summary
        if names_a_file or is_on(site, _MAY_ADD_CHAPTERS) or not workspace.find(summary):
            return super().locate(workspace, site, source, ref)
        if not _is_built(workspace, source):
            # What is not built is only read on GitHub.
            return on_github(workspace, source, ref.text)

        located = super().locate(workspace, site, source, ref)
        file = located.file or ""
        is_page = file.endswith(".md") and site.page_folder_of(file)
        if is_page and not workspace.is_defined(_CHAPTERS, file):
            cause = f"`{workspace.show(file)}` is not in {_SUMMARY}, so mdBook does not build it"
            return Resolution(Reach.NO_FILE, located.targets, cause=cause)
        return located


def _summary_of(site: Site) -> str:
    return paths.child(site.page_folders[0].folder, _SUMMARY)


def _is_built(workspace: Workspace, path: str) -> bool:
    """Return whether a file's text is in the book, as a chapter or included in one."""
    return workspace.is_defined(_CHAPTERS, path) or workspace.is_defined(INCLUDED, path)


def chapter_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Yield each file that a book's summary links to, for the index to keep as a chapter."""
    if paths.name(path) != _SUMMARY:
        return
    site = site_of(workspace.scope, path)
    if site is None or site.kind != "mdbook":
        return
    for ref in workspace.doc(path).refs:
        if ref.kind == LINK:
            written, _ = split_link(ref.text)
            for file in paths_beside(path, unquote(written)):
                yield _CHAPTERS, file, True


GENERATOR: Generator = MdBook(definers=[chapter_names])
