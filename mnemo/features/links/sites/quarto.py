"""Quarto: links name source files, and `_quarto.yml` lists chapters and menus."""

import re
from collections.abc import Iterator

from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import FROM_ROOT, LINK, LOOSE, PAGE, Reach, Ref, Resolution, Target
from mnemo.features.links.addresses import decoded_path
from mnemo.features.links.scope import site_of
from mnemo.features.links.sites.generator import (
    Generator,
    folders_named,
    paths_from,
    paths_rooted_or_beside,
    ref_at,
    with_endings,
)
from mnemo.features.links.sites.routes import site_key
from mnemo.features.links.sites.selection import Selection
from mnemo.features.links.sites.settings import Settings, is_index
from mnemo.features.links.sites.site import Doubt, PageFolder, Site, Unknown
from mnemo.formats import doc_format
from mnemo.formats.facts import Setting

# By site, the ids that a cross reference such as `@sec-setup` names in any page.
_SECTIONS = NameKind("cited section", bool)
_SOURCES = (".qmd", ".md", ".Rmd", ".rmd", ".ipynb")
# The keys under `book` and `website` whose values, or whose lists' items, may be pages.
_NAVIGATION_KEYS = r"chapters|appendices|part|references|contents|section|href|file|left|right|menu"
# What Quarto may make of a source, besides a web page, and the figures of its code.
_RENDERED = r"\.(?:pdf|docx|pptx|epub|tex|ipynb)\Z|(?:\A|/)[^/]*+(?<=_files)/"
# Quarto renders no doc of these names.
_NEVER_RENDERED = ("**/README.md", "**/CLAUDE.md", "**/AGENTS.md")


class Quarto(Generator):
    title = "Quarto"
    suffixes = (".qmd", ".md")
    adds_base = True
    is_read_on_github = True

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site:
        """Return the site or the book that `_quarto.yml` describes."""
        doubts = [
            Doubt(Unknown.ANCHORS, "Quarto makes anchors of code and of cross references"),
            Doubt(Unknown.ROUTES, "Quarto's formats and listings, which are not read, may add it"),
        ]
        for key in ("pre-render", "post-render"):
            if settings.under("project", key):
                doubts.append(Doubt(Unknown.FILES, f"the `{key}` script may add it"))
        return Site(
            "quarto",
            root,
            (PageFolder(root),),
            static=(root,),
            slugs="pandoc",
            doubts=tuple(doubts),
            # Pandoc takes a heading's text for a label.
            may_define_labels=True,
            selection=_selection(root, settings),
        )

    def routes(
        self, site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
    ) -> list[str]:
        """Return a page's route, which `output-file` may set, and then its aliases."""
        folder = paths.parent(stem)
        name = front.text("output-file").strip("\"'").removesuffix(".html") or paths.name(stem)
        routes = [f"/{paths.child(folder, name)}.html"]
        for alias in front.values("aliases"):
            routes += [f"/{path}" for path in paths_rooted_or_beside("", stem, alias)]
        return routes

    def navigation(self, site: Site, path: str, settings: Settings) -> Iterator[Ref]:
        """Yield the chapters, and the pages in the sidebar, the navbar and the footer."""
        for setting in _listed_pages(settings):
            yield ref_at(setting, PAGE, FROM_ROOT)

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the file at an address and, for `a.html`, the sources that are not indexed."""
        if ref.kind == PAGE:
            return paths_from([site.root], address)
        named = paths_rooted_or_beside(site.root, source, address)
        if named and address.endswith(".html"):
            unread = [suffix for suffix in _SOURCES if suffix not in self.suffixes]
            return named + with_endings([named[0].removesuffix(".html")], unread)
        return named

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Return the file that a reference leads to. A download or a figure may be rendered."""
        if ref.kind == PAGE and ref.notation == LOOSE:
            return _cited_section(workspace, site, source, ref.text.removeprefix("@"))
        located = super().locate(workspace, site, source, ref)
        address = decoded_path(ref.text)
        if located.reach == Reach.NO_FILE and ref.kind == LINK and re.search(_RENDERED, address):
            return Resolution(Reach.UNKNOWN, cause="Quarto may render it")
        return located


def _cited_section(workspace: Workspace, site: Site, source: str, name: str) -> Resolution:
    """Return the section with this id, in the page `source` if it has one, or else in another."""
    pages = [page for page, _ in workspace.files_defining(_SECTIONS, site_key(site, name))]
    if not pages:
        return Resolution(Reach.UNKNOWN, cause="a notebook or code may define it")
    page = source if source in pages else pages[0]
    return Resolution(Reach.FOUND, (Target(page, name),))


def _section_ids(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Yield an index entry for each id in a Quarto page that a cross reference can name."""
    site = site_of(workspace.scope, path)
    if site is None or site.kind != "quarto" or not doc_format(path):
        return
    for anchor in workspace.doc(path).anchors:
        if anchor.startswith("sec-"):
            yield _SECTIONS, site_key(site, anchor), True


def _listed_pages(settings: Settings) -> Iterator[Setting]:
    """Yield the settings of a book or a website that name one source file."""
    for setting in (*settings.under("book"), *settings.under("website")):
        own_key = [key for key in setting.keys if not is_index(key)][-1]
        names_source = setting.value.endswith(_SOURCES) and "*" not in setting.value
        if names_source and re.fullmatch(_NAVIGATION_KEYS, own_key):
            yield setting


def _selection(root: str, settings: Settings) -> Selection:
    """Return the docs that are pages: each `.qmd`, and the `.md` files that the project renders."""
    listed = [setting.value for setting in _listed_pages(settings)]
    rendered = settings.values("project", "render")
    if settings.text("project", "type") == "website" and not rendered:
        rendered = ["**/*.md"]
    names = ["**/*.qmd"]
    for name in (*listed, *rendered):
        # A glob with `!` excludes, and Quarto has none with braces.
        if not name.endswith(".qmd") and not re.search("[!{]", name):
            names.append(name)
    exceptions = [name for name in _NEVER_RENDERED if paths.name(name) not in listed]
    return Selection(tuple(folders_named(root, names)), tuple(folders_named(root, exceptions)))


GENERATOR: Generator = Quarto(definers=[_section_ids])
