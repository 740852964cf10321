"""Which site each doc belongs to, and so how it is read and which anchors it has."""

from collections.abc import Iterator, Sequence

from mnemo import formats
from mnemo.core.config.patterns import Patterns
from mnemo.core.index.scope import Guard, Scope, ScopePart
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import DocOptions
from mnemo.core.model.roles import Role, Roles
from mnemo.features.links.settings import Links
from mnemo.features.links.sites import GENERIC, NO_SITE, generator_of
from mnemo.features.links.sites.landmarks import Landmarks
from mnemo.features.links.sites.site import Site, Unknown


class LinksPart(ScopePart):
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._settings = scope.inputs.of(Links)
        listed = self._settings.slug_paths
        # The files that the configured style of anchors applies to. The pattern "" matches all.
        self._slug_paths = Patterns([""] if listed is None else listed)
        self._set_sites(())

    def _set_sites(self, sites: Sequence[Site]) -> None:
        """Keep the sites, and index them by their folders of pages and by their settings files."""
        # As the `key`, they make cached results invalid when a site changes.
        self.sites = self.key = tuple(sites)
        self._by_pages_folder: dict[str, Site] = {}
        self._by_settings_file: dict[str, Site] = {}
        # `_site_around` fills this cache.
        self._by_folder: dict[str, Site | None] = {}
        for site in sites:
            self._by_pages_folder.update(
                {page_folder.folder: site for page_folder in site.page_folders}
            )
            self._by_settings_file.update(dict.fromkeys(site.files, site))

    def discover(self, workspace: Workspace) -> None:
        """Find the workspace's documentation sites, from settings files and from `[[sites]]`."""
        # These are the files, such as `mkdocs.yml`, whose names suggest a site's settings.
        landmarks = workspace.loader.cache_client(Landmarks).of(workspace.snapshot)
        if landmarks or self._settings.sites:
            from mnemo.features.links.sites.finding import find_sites

            self._set_sites(find_sites(workspace, sorted(landmarks)))

    def adjust_roles(self, path: str, roles: set[str]) -> None:
        """Add the role `NAVIGATION` to a site's settings file, so that its links are checked.

        That is only done if the site's pages are checked, which a made-up `index.md` in each folder
        tests.
        """
        site = self._by_settings_file.get(path)
        if site is None:
            return
        index = "index.md" if site.markdown else "index" + generator_of(site).suffixes[0]
        sample_pages = [paths.child(page_folder.folder, index) for page_folder in site.page_folders]
        if any(self._scope.doc_roles(page) for page in sample_pages):
            roles.add(Role.NAVIGATION)

    def guards(self, path: str, roles: Roles) -> Iterator[Guard]:
        if Role.LINKS not in roles:
            return
        yield Guard("checked as a doc", ("docs",))
        site = self.site_of(path)
        if site is None or not (site.kind == GENERIC or site.doubt_about(Unknown.FILES)):
            yield Guard("checked for links to missing pages", ("[[sites]]",))

    def options_for_doc(self, path: str, roles: Roles, options: DocOptions) -> DocOptions:
        """Return the parsing options with the doc's format, Markdown dialect and style of anchors.

        A site decides these for its pages. Docusaurus reads `.md` files as MDX, for example.
        """
        doc_format = formats.doc_format(path) or formats.MARKDOWN
        dialect = ""
        if site := self.site_of(path):
            dialect = " ".join((site.kind, *site.extensions))
            if doc_format == formats.MARKDOWN and site.markdown:
                doc_format = site.markdown
        slugs = self.slug_style(path)
        if (doc_format, dialect, slugs) == (options.format, options.dialect, options.slugs):
            return options
        return options._replace(format=doc_format, dialect=dialect, slugs=slugs)

    def site_of(self, path: str) -> Site | None:
        """Return the site that a file is a page or a settings file of, or None."""
        if not self.sites:
            return None
        site = self._by_settings_file.get(path) or self._site_publishing(path)
        # A `[[sites]]` row of the kind `NO_SITE` marks a folder that is only read on GitHub.
        if site is None or site.kind == NO_SITE:
            return None
        # Some sites, such as Sphinx without MyST, do not build Markdown files.
        if not site.markdown and formats.doc_format(path) == formats.MARKDOWN:
            return None
        return site

    def is_stated_as_no_site(self, path: str) -> bool:
        site = self._site_around(path)
        return site is not None and site.kind == NO_SITE

    def _site_publishing(self, path: str) -> Site | None:
        """Return the nearest site above a file, passing over those that do not select it."""
        site = self._site_around(path)
        while site and site.selection and formats.doc_format(path) and not site.selection.has(path):
            pages = site.page_folder_of(path)
            site = self._site_around(pages.folder) if pages and pages.folder else None
        return site

    def _site_around(self, path: str) -> Site | None:
        """Return the site of the nearest folder of pages above a file, or None. It is cached."""
        folder = paths.parent(path)
        if folder not in self._by_folder:
            self._by_folder[folder] = None
            for ancestor in paths.ancestors(path):
                if ancestor in self._by_pages_folder:
                    self._by_folder[folder] = self._by_pages_folder[ancestor]
                    break
        return self._by_folder[folder]

    def slug_style(self, path: str) -> str:
        """Return the name of the rule that turns a doc's headings into anchors, such as "github".

        reStructuredText and sites have their own. Other docs use `links.slugs` where it applies.
        """
        if formats.doc_format(path) == formats.RST:
            return "docutils"
        if site := self.site_of(path):
            return site.slugs
        if self._settings.slugs != "github" and self._slug_paths.matches(path):
            return self._settings.slugs
        return "github"


def _part(scope: Scope) -> LinksPart:
    """Return the links feature's state in a scope, which knows the workspace's sites."""
    part = scope.part(LinksPart)
    assert part is not None, "links are always checked"
    return part


def sites_of(scope: Scope) -> tuple[Site, ...]:
    """Return the workspace's documentation sites, both detected and configured."""
    return _part(scope).sites


def site_of(scope: Scope, path: str) -> Site | None:
    """Give the site whose folders hold the file, or whose settings it is."""
    return _part(scope).site_of(path)


def is_stated_as_no_site(scope: Scope, path: str) -> bool:
    """Tell whether a `[[sites]]` row says that only GitHub shows a doc."""
    return _part(scope).is_stated_as_no_site(path)


def slug_style(scope: Scope, path: str) -> str:
    """Give the name of the rule by which a doc's headings become anchors."""
    return _part(scope).slug_style(path)
