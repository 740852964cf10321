"""mdBook: `.md` becomes `.html`, and only the chapters in `SUMMARY.md` are built."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import INCLUDE, LINK, LOOSE, PAGE, Reach, Ref, Resolution, Target
from mnemo.features.links.addresses import on_github, split_link
from mnemo.features.links.scope import site_of
from mnemo.features.links.sites.doubts import plugin_list_doubts, unread_setting
from mnemo.features.links.sites.generator import Generator, paths_beside, ref_at
from mnemo.features.links.sites.options import Option, option_list
from mnemo.features.links.sites.redirects import SOMEWHERE
from mnemo.features.links.sites.routes import routes_of
from mnemo.features.links.sites.settings import Settings
from mnemo.features.links.sites.site import Doubt, PageFolder, Site, Unknown
from mnemo.features.links.sites.urls import base_words, routes_meant

_SUMMARY = "SUMMARY.md"
# The list, among a site's options, of the routes with a `#fragment` that are redirected.
_REDIRECTED_FRAGMENTS = "redirected fragments"
# The files that a summary links to.
_CHAPTERS = NameKind("chapter", bool)
# The preprocessors that are known to add no chapter and no anchor.
_KNOWN_PREPROCESSORS = (
    r"\A(?:links|index|mermaid|katex|toc|alerts|open-on-gh|svgbob|gettext|emojicodes)\Z"
)


class MdBook(Generator):
    title = "mdBook"

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site:
        """Return the site that `book.toml` describes."""
        pages = settings.folder(root, "book", "src", default="src")
        title = settings.text("book", "title")
        repository = settings.text("output", "html", "git-repository-url")
        return Site(
            "mdbook",
            root,
            (PageFolder(pages),),
            static=(pages, root),
            base=settings.base("output", "html", "site-url", default=""),
            slugs="mdbook",
            # A route is compared with a slash at its end.
            generated_prefixes=("/print.html/", "/toc.html/"),
            doubts=tuple(_doubts(settings)),
            options=(base_words(title, repository), *_redirected_fragments(settings)),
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

    def redirects_fragment(self, workspace: Workspace, site: Site, page: str, name: str) -> bool:
        redirected = option_list(site, _REDIRECTED_FRAGMENTS)
        return any(f"{route}#{name}" in redirected for route in routes_of(workspace, site, page))

    def navigation(self, site: Site, path: str, settings: Settings) -> Iterator[Ref]:
        """Yield where each redirect leads. Its qualifier is the folder of the old route."""
        for setting in settings.under("output", "html", "redirect"):
            old_route, _ = split_link(setting.keys[-1])
            yield ref_at(setting, PAGE, LOOSE, paths.parent(old_route.lstrip("/")))

    def own_addresses(self, workspace: Workspace, site: Site, ref: Ref, target: str) -> list[str]:
        """Return a page's address for a redirect that is relative to its old route."""
        if ref.kind != PAGE or ref.text.startswith("/"):
            return []
        routes = routes_of(workspace, site, target)
        return [paths.relative(route[1:], ref.qualifier) for route in routes]

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the file that an include or the summary names. Any other link is a URL."""
        if ref.kind == INCLUDE or source == _summary_of(site):
            return paths_beside(source, address)
        return []

    def built_url(self, site: Site, ref: Ref, address: str) -> str | None:
        """Return a link's URL in the book, where `.md` becomes `.html`. An include has none."""
        if ref.kind == PAGE:
            return _redirect_url(site, ref.qualifier, address)
        if ref.kind != LINK:
            return None
        return re.sub(r"\.md\Z", ".html", address)

    def why_left_out(self, workspace: Workspace, site: Site, path: str) -> str:
        """Return that the summary lacks a page, unless a preprocessor may add chapters."""
        if not path.endswith(".md") or site.doubt_about(Unknown.FILES):
            return ""
        if workspace.is_defined(_CHAPTERS, path) or not workspace.find(_summary_of(site)):
            return ""
        return f"is not in {_SUMMARY}"

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Return the file that a reference leads to, which for `index.md` may be the first chapter.

        A link that climbs out of the book may reach another book on the same host.
        """
        located = super().locate(workspace, site, source, ref)
        if located.reach not in (Reach.NO_FILE, Reach.UNKNOWN) or source == _summary_of(site):
            return located
        written, fragment = split_link(ref.text)
        url = self.built_url(site, ref, unquote(written))
        if url is None:
            return located
        routes = routes_meant(workspace, site, source, ref, url).routes
        if routes[:1] in (["/"], ["/index.html"]) and (first := _first_chapter(workspace, site)):
            return Resolution(Reach.FOUND, (Target(first, fragment),))
        if routes or not located.dangles:
            return located
        as_on_github = on_github(workspace, source, ref.text)
        if as_on_github.file and not site_of(workspace.scope, as_on_github.file):
            # It means a file of the repository, and no book has that.
            return located
        return Resolution(Reach.UNKNOWN, as_on_github.found, cause="it may lead to another book")


def _redirected_fragments(settings: Settings) -> Iterator[Option]:
    for setting in settings.under("output", "html", "redirect"):
        if "#" in setting.keys[-1]:
            yield _REDIRECTED_FRAGMENTS, "/" + setting.keys[-1].lstrip("/")


def _redirect_url(site: Site, folder: str, address: str) -> str | None:
    """Return the URL that a redirect in `folder` leads to, or None if it climbs out of the book."""
    if address.startswith("/"):
        return address
    route = paths.join(folder, address)
    if route is None:
        return None
    return (site.base or "/") + route


def _doubts(settings: Settings) -> Iterator[Doubt]:
    """Yield what may change a book's chapters or their anchors, and is not read."""
    anything = Unknown.PAGES | Unknown.ANCHORS
    yield from plugin_list_doubts(settings, _KNOWN_PREPROCESSORS, anything, "preprocessor")
    # One of the default preprocessors is what makes `index.html` of a README.
    if settings.text("build", "use-default-preprocessors") == "false":
        yield unread_setting(Unknown.PAGES, "use-default-preprocessors")


def _summary_of(site: Site) -> str:
    return paths.child(site.page_folders[0].folder, _SUMMARY)


def _chapters(workspace: Workspace, summary: str) -> Iterator[str]:
    """Yield each file that a book's summary links to, in order."""
    for ref in workspace.doc(summary).refs:
        if ref.kind == LINK:
            written, _ = split_link(ref.text)
            yield from paths_beside(summary, unquote(written))


def _first_chapter(workspace: Workspace, site: Site) -> str | None:
    """Return the file that is also written as the book's `index.html`, if there is one."""
    summary = workspace.find(_summary_of(site))
    chapter = next(_chapters(workspace, summary.path), None) if summary else None
    return chapter if chapter and workspace.find(chapter) else None


def chapter_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Yield each file that a book's summary links to, for the index to keep as a chapter."""
    if paths.name(path) != _SUMMARY:
        return
    site = site_of(workspace.scope, path)
    if site is None or site.kind != "mdbook":
        return
    for file in _chapters(workspace, path):
        yield _CHAPTERS, file, True


GENERATOR: Generator = MdBook(definers=[chapter_names])
