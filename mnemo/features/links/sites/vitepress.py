"""VitePress: every link is a route, and routes mirror the files."""

import re
from collections.abc import Iterator, Mapping

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import (
    FROM_ROOT,
    IN_HTML,
    IN_LINK,
    INCLUDE,
    LOOSE,
    PAGE,
    Notation,
    Reach,
    Ref,
    Resolution,
)
from mnemo.features.links.addresses import decoded_path, is_route, on_github
from mnemo.features.links.sites.exclusions import fits_glob
from mnemo.features.links.sites.generator import (
    Generator,
    paths_beside,
    paths_from,
    paths_rooted_or_beside,
    ref_at,
)
from mnemo.features.links.sites.options import Option, option_list, option_table, table_row
from mnemo.features.links.sites.route_patterns import rewrite_route
from mnemo.features.links.sites.routes import serve, why_it_may_be_served
from mnemo.features.links.sites.settings import Settings, Unread, is_call, is_index, plain_keys
from mnemo.features.links.sites.site import PageFolder, Site, Unknown
from mnemo.features.links.sites.urls import routes_meant
from mnemo.features.links.sites.vitepress_doubts import doubts
from mnemo.formats import doc_format
from mnemo.formats.facts import Setting

# The table of a site's options that maps a pattern of files to the path that they are served at.
_REWRITES = "rewrite"
# The setting, and the list among a site's options, of the globs of files that are no pages.
_EXCLUDED = "srcExclude"


class VitePress(Generator):
    title = "VitePress"
    adds_base = True

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site:
        """Return the site that `.vitepress/config` describes.

        Its `rewrites`, which serve a file at another path, are kept among the site's options.
        """
        pages = settings.folder(root, "srcDir")
        has_computed_key = any(key.startswith("[") for key in settings.names("rewrites"))
        if settings.is_computed("rewrites") or has_computed_key:
            # Computed rewrites may serve a page anywhere, so a link to a missing route counts as
            # unverified. They do not change a page's anchors, which are still checked.
            settings.unread.append(Unread("`rewrites`", leaves_unknown=Unknown.PAGES))
        rewrites = []
        for setting in settings.under("rewrites"):
            if setting.is_literal:
                rewrites.append(table_row(_REWRITES, setting.keys[-1], setting.value))

        slugs = "any" if settings.under("markdown", "anchor", "slugify") else "vitepress"
        return Site(
            "vitepress",
            root,
            (PageFolder(pages),),
            static=(paths.child(pages, "public"), paths.child(root, "public")),
            base=settings.base("base") or "/",
            slugs=slugs,
            generated_prefixes=tuple(_routes_served_elsewhere(settings)),
            doubts=tuple(doubts(settings)),
            options=(*rewrites, *_exclusions(settings)),
        )

    def routes(
        self, site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
    ) -> list[str]:
        """Return a page's route, after the first of the site's `rewrites` that matches it."""
        if stem.startswith(("public/", ".vitepress/")):
            # These folders hold static files and settings, which are not pages.
            return []
        served_path = stem
        for pattern, template in option_table(site, _REWRITES):
            if rewritten := rewrite_route(pattern, template, f"{stem}.md"):
                served_path = rewritten
                break
        return [f"/{served_path.removesuffix('.md')}.html"]

    def navigation(self, site: Site, path: str, settings: Settings) -> Iterator[Ref]:
        """Yield the `link` of each item of the nav bar and the sidebars, with its group's base."""
        bases = {setting.keys[:-1]: setting.value for setting in settings.ending_in("base")}
        # An item with a `target` leaves VitePress's router, often for another app on the host.
        leaving = {setting.keys[:-1] for setting in settings.ending_in("target")}
        for setting in settings.all:
            keys = plain_keys(setting)
            if keys[-1:] != ("link",) or "socialLinks" in keys or not any(map(is_index, keys)):
                continue
            base = _nearest_base(setting, bases)
            # A relative link may get its base where its list is used. So it is `LOOSE`, which
            # means that it is no fault if it is not found.
            is_rooted = base or setting.value.startswith("/")
            is_page = is_rooted and setting.keys[:-1] not in leaving
            notation: Notation = FROM_ROOT if is_page else LOOSE
            yield ref_at(setting, PAGE, notation, base)

    def why_left_out(self, workspace: Workspace, site: Site, path: str) -> str:
        """Return that `srcExclude` names a page. It has no say over other files."""
        globs = tuple(option_list(site, _EXCLUDED))
        if not globs or not path.endswith(self.suffixes) or not site.page_folder_of(path):
            return ""
        if fits_glob(globs, paths.relative(path, site.page_folders[0].folder)):
            return f"is excluded by `{_EXCLUDED}`"
        return ""

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Return the file that a reference leads to. A plug-in may copy one that is only linked."""
        located = super().locate(workspace, site, source, ref)
        if not located.dangles or ref.kind == INCLUDE:
            return located
        if cause := self._why_doc_may_be_served(workspace, site, source, ref):
            return Resolution(Reach.UNKNOWN, cause=cause, is_built=True)
        if ref.surrounding != IN_LINK:
            return located
        as_on_github = on_github(workspace, source, ref.text)
        is_asset = as_on_github.file and not doc_format(as_on_github.file)
        if is_asset and (doubt := site.doubt_about(Unknown.ROUTES)):
            return Resolution(Reach.UNKNOWN, as_on_github.found, cause=doubt)
        return located

    def _why_doc_may_be_served(
        self, workspace: Workspace, site: Site, source: str, ref: Ref
    ) -> str:
        """Return which dynamic route may serve a link such as `a.md`, which is a URL too, or ""."""
        url = self.built_url(site, ref, decoded_path(ref.text)) or ""
        if not url.endswith(".html"):
            return ""
        for route in routes_meant(workspace, site, source, ref, url).routes:
            if serve(workspace, site, route):
                # A page has that route, and the build leaves it out.
                return ""
            if cause := why_it_may_be_served(workspace, site, route):
                return cause
        return ""

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the file that an include or an asset names.

        A link that is clicked is a URL. The build bundles an image, but copies no linked file.
        """
        pages = site.page_folders[0].folder
        if ref.kind == INCLUDE and address.startswith("@"):
            # `@/a.md` is relative to the folder of pages.
            return paths_from([pages], address.removeprefix("@"))
        if ref.kind == INCLUDE:
            return paths_beside(source, address)
        if ref.surrounding == IN_LINK or doc_format(address) or is_route(address):
            return []
        return paths_rooted_or_beside(pages, source, address)

    def built_url(self, site: Site, ref: Ref, address: str) -> str | None:
        """Return a link's URL as it is built, with `.html` for `.md`. An include has none."""
        if ref.kind == INCLUDE:
            return None
        if ref.kind == PAGE:
            # This is a link of the nav bar or a sidebar, and its qualifier is its group's `base`.
            address = ref.qualifier.rstrip("/") + "/" + address.lstrip("/")
        if ref.notation == IN_HTML:
            # VitePress leaves raw HTML as it is.
            return address
        return re.sub(r"\.md\Z", ".html", address)


def _exclusions(settings: Settings) -> list[Option]:
    """Return the globs that `srcExclude` surely has, and not those of a condition's branch."""
    globs = []
    for setting in settings.under(_EXCLUDED):
        if setting.is_literal and setting.keys[-2:-1] == (_EXCLUDED,):
            globs.append(setting.value.removeprefix("./"))
    if any(glob.startswith("!") for glob in globs):
        return []
    return [(_EXCLUDED, glob) for glob in globs]


def _routes_served_elsewhere(settings: Settings) -> Iterator[str]:
    """Yield the start of each route that `ignoreDeadLinks` lists, as text or as a regex."""
    for setting in settings.under("ignoreDeadLinks"):
        written = setting.value.replace("\\", "")
        if not setting.is_literal:
            written = written.removeprefix("/").removeprefix("^")
        if route := re.match(r"(?:/[\w-]+)+", written):
            yield route[0]


def _nearest_base(link: Setting, bases: Mapping[tuple[str, ...], str]) -> str:
    """Return the `base` of the innermost sidebar group around a link, or "" if none has one.

    `bases` maps the keys of a table to its `base`. The outermost table, even inside
    `defineConfig()`, is skipped, because its `base` is that of the whole site.
    """
    for depth in range(len(link.keys), 1, -1):
        table = link.keys[:depth]
        if table in bases and not all(map(is_call, table)):
            return bases[table]
    return ""


GENERATOR: Generator = VitePress()
