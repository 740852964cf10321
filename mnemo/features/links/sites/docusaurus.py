"""Docusaurus: docs, blogs and pages, in versions and languages."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mnemo import formats
from mnemo.core.config.patterns import Patterns
from mnemo.core.index.workspace import Definition, Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import IN_HTML, LINK, LOOSE, PAGE, Notation, Reach, Ref, Resolution
from mnemo.features.links.addresses import is_route
from mnemo.features.links.scope import site_of
from mnemo.features.links.sites.docusaurus_doubts import docusaurus_doubts
from mnemo.features.links.sites.docusaurus_routes import (
    BLOG,
    BUILDS_PARTIALS,
    DOCS,
    KEEPS_NUMBERS,
    PAGES,
    TRAILING_SLASH,
    is_partial,
    page_routes,
    unnumbered_segments,
)
from mnemo.features.links.sites.doubts import may_rewrite_links
from mnemo.features.links.sites.generator import (
    Generator,
    folders_named,
    paths_from,
    ref_at,
)
from mnemo.features.links.sites.marks import Mark, is_marked
from mnemo.features.links.sites.options import (
    MAY_REWRITE_LINKS,
    Option,
    is_on,
    option_table,
    switch,
    table_row,
)
from mnemo.features.links.sites.redirects import SOMEWHERE
from mnemo.features.links.sites.routes import (
    generated_page,
    id_namespace,
    real_folder,
    without_suffix,
)
from mnemo.features.links.sites.settings import (
    Settings,
    Unread,
    is_call,
    is_index,
    plain_keys,
    route_of,
    written_settings,
)
from mnemo.features.links.sites.site import PageFolder, Site
from mnemo.formats import doc_format
from mnemo.formats.facts import Setting

_DEFAULT_FOLDER_AND_ROUTE = {
    DOCS: ("docs", "docs"),
    BLOG: ("blog", "blog"),
    PAGES: ("src/pages", "/"),
}
# The routes that a content plug-in adds below its own: each option's name and default.
_LIST_ROUTES = {
    DOCS: {"tagsBasePath": "tags"},
    BLOG: {
        "tagsBasePath": "tags",
        "archiveBasePath": "archive",
        "authorsBasePath": "authors",
        "pageBasePath": "page",
    },
    PAGES: {},
}
_CATEGORY_FILES = ("_category_.json", "_category_.yml", "_category_.yaml")
# A glob without the groups, negations and long choices that mnemo's own do not have.
_SIMPLE_GLOB = r"[^(!{]*(?:\{[^(!{]{0,200}\}[^(!{]*)?"

# The names of a site's options. These tables have a folder of pages for a value: by the id of a
# docs plug-in, and by each glob that excludes some of its files.
_LATEST_DOCS = "latest docs"
_EXCLUDED = "excluded"


class _Content(NamedTuple):
    """A folder of pages in the default language."""

    page_folder: PageFolder
    # Where its translations are kept, below `i18n/LOCALE/`.
    translations: str
    # Those of its plug-in.
    options: Settings


class Docusaurus(Generator):
    title = "Docusaurus"
    suffixes = (".md", ".mdx", ".js", ".jsx", ".ts", ".tsx")
    adds_base = True

    def merge_settings(
        self, root: str, files: Mapping[str, Sequence[Setting]]
    ) -> Iterator[Setting]:
        """Yield the main file's settings, and each `versions.json` list under its file's name.

        The main file is first in `files`. The remaining files are sidebars, which are left out.
        """
        for index, (path, settings) in enumerate(files.items()):
            if index == 0:
                yield from settings
            elif path.endswith("versions.json"):
                for setting in settings:
                    yield setting._replace(keys=(paths.name(path), *setting.keys))

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site:
        """Return the site that `docusaurus.config.js` describes.

        It has a folder of pages for each kind of content (docs, blog, pages) and each version of
        the docs, and a copy of each of those for every translated locale.
        """
        contents: list[_Content] = []
        for kind, options in _content_plugins(settings):
            contents.extend(_contents_of_plugin(workspace, root, kind, options, settings))
        translations = _translated_locales(workspace, root, settings)
        page_folders = [content.page_folder for content in contents]
        for locale in translations:
            page_folders += [_translated_folder(root, locale, content) for content in contents]
        if not page_folders:
            page_folders = [PageFolder(paths.child(root, "docs"))]

        # Docusaurus reads `.md` files as MDX unless it is told otherwise.
        markdown = formats.MDX
        if settings.text("markdown", "format", if_computed="") in ("md", "detect"):
            markdown = formats.MARKDOWN
        # The default locale comes first, and is "" because its routes have no prefix.
        locales = ("", *translations) if translations else ()
        return Site(
            "docusaurus",
            root,
            tuple(page_folders),
            static=tuple(folders_named(root, settings.values("staticDirectories") or ["static"])),
            base=settings.base("baseUrl") or "/",
            slugs="docusaurus",
            markdown=markdown,
            locales=locales,
            generated_prefixes=tuple(_generated_routes(contents)),
            doubts=tuple(docusaurus_doubts(workspace, root, settings)),
            options=tuple(_options(settings, contents)),
        )

    def routes(
        self, site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
    ) -> list[str]:
        return page_routes(site, page_folder, stem, front)

    def implied_routes(self, site: Site, path: str) -> list[str]:
        """Return the route of the blog's list of posts, if the page is a post."""
        page_folder = site.page_folder_of(path)
        if page_folder and page_folder.kind == BLOG:
            return [page_folder.route]
        return []

    def ids(self, site: Site, path: str, front: FrontMatter) -> list[str]:
        """Return the id by which a sidebar names a doc, such as `guides/setup`."""
        page_folder = site.page_folder_of(path)
        if page_folder is None or page_folder.kind != DOCS:
            return []
        stem = without_suffix(paths.relative(path, page_folder.folder))
        *folders, name = unnumbered_segments(site, page_folder, stem, front)
        doc_id = "/".join((*folders, front.text("id") or name))
        return [id_namespace(page_folder.folder) + doc_id]

    def navigation(self, site: Site, path: str, settings: Settings) -> Iterator[Ref]:
        """Yield the links of the navbar and the footer, and the docs that a sidebar lists."""
        # The navbar and the footer are in the main settings file, which is listed first.
        if path == site.files[0]:
            for setting in settings.under("themeConfig"):
                if setting.keys[-1] == "to":
                    # `LOOSE`: it is repaired when its page moves, but may lead to a route that
                    # mnemo cannot see.
                    yield ref_at(setting, LINK, LOOSE)
            yield from _navbar_docs(site, settings)
        for page_folder in site.page_folders:
            # A translation, which has an `original_folder`, shares the sidebar of its original.
            if page_folder.sidebar == path and not page_folder.original_folder:
                yield from _sidebar_refs(page_folder, settings)

    def redirects(self, site: Site, settings: Settings) -> Iterator[tuple[str, str]]:
        """Yield the old and new route of each redirect, and the routes of category index pages.

        Those pages have no source file, so each is given as a redirect to `SOMEWHERE`, which means
        that the route works but is not followed.
        """
        yield from super().redirects(site, settings)
        # A category's index is generated, at the slug that its sidebar gives.
        for slug in settings.ending_in("link", "slug"):
            for page_folder in site.page_folders:
                yield route_of(page_folder.route, slug.value), SOMEWHERE

    def why_left_out(self, workspace: Workspace, site: Site, path: str) -> str:
        """Return why a production build makes no page of a doc, or "" if it does."""
        page_folder = site.page_folder_of(path)
        if page_folder is None or not doc_format(path):
            return ""
        if is_marked(workspace, path, Mark.DRAFT):
            return "is a draft"
        inner_path = paths.relative(path, page_folder.folder)
        if is_partial(site, page_folder, inner_path):
            return "is a partial, as a name in its path starts with `_`"
        for glob, folder in option_table(site, _EXCLUDED):
            if folder == page_folder.folder and Patterns([glob]).matches(inner_path):
                return "is listed in `exclude`"
        return ""

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the files that an address in `source` may name, in the order to try them.

        It is relative to the page's folder. A path to a doc may also be relative to the folder of
        pages or to the site's root, unless it starts with `./` or `../`.
        """
        if address.endswith((".md/", ".mdx/")):
            address = address.removesuffix("/")
        if address.startswith("@site/"):
            return paths_from([site.root], address.removeprefix("@site/"))
        # A sidebar's doc id, a route and an `<a href="a.md">` are not looked up as files.
        if (
            ref.kind == PAGE
            or is_route(address)
            or (ref.notation == IN_HTML and doc_format(address))
        ):
            return []

        page_folder = site.page_folder_of(source) or site.page_folders[0]
        folder = paths.parent(source)
        nearby = [folder]
        if page_folder.original_folder:
            # A translation also sees the files beside its original.
            nearby.append(page_folder.original_folder + folder[len(page_folder.folder) :])
        if address.startswith(("./", "../")):
            return paths_from(nearby, address)

        roots = []
        if doc_format(address):
            roots = [root for root in (page_folder.folder, page_folder.original_folder) if root]
            roots.append(site.root)
        if address.startswith("/"):
            return paths_from(roots, address)
        return paths_from(nearby + roots, address)

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Return the file that a reference leads to, preferring the language of its own page.

        In a French page, `/docs/a` is tried as `/fr/docs/a` first.
        """
        if ref.kind != LINK:
            # A sidebar passes over a draft, and an import reads any file.
            return self.look_up(workspace, site, source, ref)
        page_folder = site.page_folder_of(source)
        # Only a folder of translations has an `original_folder`, that of the untranslated pages.
        # Its route starts with its locale, as in `/fr/docs/`.
        if page_folder and page_folder.original_folder and ref.text.startswith("/"):
            locale = page_folder.route.split("/")[1]
            localized = ref._replace(text=f"/{locale}{ref.text}")
            translation = super().locate(workspace, site, source, localized)
            if translation.reach == Reach.FOUND:
                return translation
        located = super().locate(workspace, site, source, ref)
        if not ref.is_plain_link or not _is_doc_outside(site, located):
            return located
        if is_on(site, MAY_REWRITE_LINKS) or self.why_left_out(workspace, site, source):
            return located
        shown = workspace.show(located.targets[0].path)
        cause = f"`{shown}` is in no folder of pages, so Docusaurus does not build it"
        return Resolution(Reach.NO_FILE, located.targets, cause=cause)


def _is_doc_outside(site: Site, located: Resolution) -> bool:
    """Return whether a link leads to Markdown that is neither a page nor a static file.

    The build copies any other file that a page links to.
    """
    path = located.file
    if not path or not path.endswith((".md", ".mdx")) or site.page_folder_of(path):
        return False
    # A setting that cannot be read may name its folder.
    return not site.unknown and not any(paths.is_within(path, folder) for folder in site.static)


def _content_plugins(settings: Settings) -> Iterator[tuple[str, Settings]]:
    """Yield the kind ("docs", "blog" or "pages") and the options of each content plug-in.

    Each kind comes once from the presets, unless it is set to `false`, and `plugins` may add more.
    A preset or a plug-in is written as `[name, options]`, so its options have the key `[1]`.
    """
    presets = [settings.within("presets", index, "[1]") for index in settings.names("presets")]
    for kind in _DEFAULT_FOLDER_AND_ROUTE:
        # A kind that no preset mentions has empty options, and so the defaults.
        preset = Settings((), settings.unread)
        for candidate in presets:
            if candidate.under(kind):
                preset = candidate
                break
        # Options such as `docs: makeOptions()` cannot be read without running them. Noting that
        # makes the site's missing links count as unverified, and not as broken.
        if preset.is_computed(kind):
            settings.unread.append(Unread(f"`{kind}`"))
        if preset.text(kind, if_computed="") != "false":
            yield kind, preset.within(kind)
    plugins = zip(settings.names("plugins"), settings.plugin_names("plugins"), strict=True)
    for index, name in plugins:
        if content := re.search("content-(docs|blog|pages)", name):
            yield content[1], settings.within("plugins", index, "[1]")


def _contents_of_plugin(
    workspace: Workspace, root: str, kind: str, options: Settings, settings: Settings
) -> Iterator[_Content]:
    """Yield the folders of pages that one content plug-in serves, each with its route.

    A blog or plain pages have one folder, and docs have one for each version. Each comes with the
    subfolder of `i18n/LOCALE/` that holds its translations. `options` are the plug-in's own.
    """
    default_folder, default_route = _DEFAULT_FOLDER_AND_ROUTE[kind]
    folder = real_folder(workspace, options.folder(root, "path", default=default_folder))
    route = route_of(options.text("routeBasePath", default=default_route))
    translations = f"docusaurus-plugin-content-{kind}"
    # A second instance of a plug-in has its id in the names of its files.
    file_prefix = ""
    instance = _instance(options)
    if instance != "default":
        translations += f"-{instance}"
        file_prefix = f"{instance}_"
    if kind != DOCS:
        yield _Content(PageFolder(folder, route, kind), translations, options)
        return

    versions = _versions(options, settings)
    versioned = paths.child(root, f"{file_prefix}versioned")
    for version in ("current", *versions):
        version_route = route_of(route, _version_segment(options, version, versions))
        if version == "current":
            page_folder = PageFolder(folder, version_route, kind, _sidebar_file(root, options))
            yield _Content(page_folder, f"{translations}/current", options)
        else:
            name = f"version-{version}"
            sidebar = f"{versioned}_sidebars/{name}-sidebars.json"
            page_folder = PageFolder(f"{versioned}_docs/{name}", version_route, kind, sidebar)
            yield _Content(page_folder, f"{translations}/{name}", options)


def _instance(options: Settings) -> str:
    """Return the id that tells a plug-in from others of its kind."""
    return options.text("id", default="default", if_computed="default")


def _versions(options: Settings, settings: Settings) -> list[str]:
    """Return the released versions of the docs plug-in with these `options`, the newest first."""
    instance = _instance(options)
    if instance == "default":
        return settings.values("versions.json")
    return settings.values(f"{instance}_versions.json")


def _latest_version(options: Settings, versions: list[str]) -> str:
    """Return the version of the docs that is served without a segment of its own."""
    newest = versions[0] if versions else "current"
    return options.text("lastVersion", default=newest, if_computed=newest)


def _version_segment(options: Settings, version: str, versions: list[str]) -> str:
    """Return the route segment for a version of the docs: the `1.0` of `/docs/1.0/setup`.

    The latest release has none, and the unreleased docs have `next`, unless `options` set a `path`
    for the version. `versions` lists the releases, the newest first.
    """
    if version == _latest_version(options, versions):
        segment = ""
    elif version == "current":
        segment = "next"
    else:
        segment = version
    return options.text("versions", version, "path", default=segment, if_computed=segment)


def _sidebar_file(root: str, options: Settings) -> str:
    """Return the file that `sidebarPath` names, or "" if that is not known."""
    if files := paths_from([root], options.text("sidebarPath", if_computed="")):
        return files[0]
    return ""


def _translated_locales(workspace: Workspace, root: str, settings: Settings) -> list[str]:
    """Return the locales that have a folder in `i18n/`, apart from the default one."""
    default = settings.text("i18n", "defaultLocale", default="en", if_computed="en")
    folders = workspace.snapshot.children(paths.child(root, "i18n"))
    return sorted(set(folders) - {default})


def _translated_folder(root: str, locale: str, content: _Content) -> PageFolder:
    """Return a content folder's counterpart in one locale, which falls back to the original."""
    return content.page_folder._replace(
        folder=paths.child(root, f"i18n/{locale}/{content.translations}"),
        route=f"/{locale}{content.page_folder.route}",
        original_folder=content.page_folder.folder,
    )


def _generated_routes(contents: list[_Content]) -> Iterator[str]:
    """Yield the prefixes of the routes that have no source file, such as `/search/`."""
    yield "/search/"
    for page_folder, _, options in contents:
        if page_folder.kind == DOCS:
            yield f"{page_folder.route}category/"
        for key, default in _LIST_ROUTES[page_folder.kind].items():
            segment = options.text(key, if_computed="").strip("/")
            yield route_of(page_folder.route, segment or default)


def _options(settings: Settings, contents: list[_Content]) -> Iterator[Option]:
    """Yield the names and values of the settings that decide routes and which pages are built."""
    yield TRAILING_SLASH, settings.text("trailingSlash", if_computed="")
    yield switch(MAY_REWRITE_LINKS, may_rewrite_links(settings))
    for page_folder, translations, options in contents:
        if options.text("numberPrefixParser", if_computed="") == "false":
            yield KEEPS_NUMBERS, page_folder.folder
        globs = [] if options.is_computed("exclude") else options.values("exclude")
        # A list of the site's own replaces the default, unless it spreads that in.
        if globs and len(globs) == len(options.under("exclude")):
            yield BUILDS_PARTIALS, page_folder.folder
        for glob in globs:
            if re.fullmatch(_SIMPLE_GLOB, glob):
                yield table_row(_EXCLUDED, glob, page_folder.folder)
        if page_folder.kind != DOCS:
            continue
        instance = _instance(options)
        version = paths.name(translations).removeprefix("version-")
        if version == _latest_version(options, _versions(options, settings)):
            yield table_row(_LATEST_DOCS, instance, page_folder.folder)


def _navbar_docs(site: Site, settings: Settings) -> Iterator[Ref]:
    """Yield a reference for each `docId` of the navbar, which the latest version must have."""
    folders = dict(option_table(site, _LATEST_DOCS))
    instances = {setting.keys[:-1]: setting.value for setting in settings.ending_in("docsPluginId")}
    for setting in settings.ending_in("docId"):
        instance = instances.get(setting.keys[:-1], "default")
        if "navbar" in setting.keys and instance in folders:
            yield ref_at(setting, PAGE, qualifier=id_namespace(folders[instance]))


def _category_page(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Yield the route that a `_category_.json` gives its folder's generated index, if any."""
    if paths.name(path) not in _CATEGORY_FILES:
        return
    site = site_of(workspace.scope, path)
    if site is None or site.kind != "docusaurus":
        return
    if page_folder := site.page_folder_of(path):
        for slug in Settings(written_settings(workspace, path)).values("link", "slug"):
            yield generated_page(site, route_of(page_folder.route, slug))


def _sidebar_refs(page_folder: PageFolder, settings: Settings) -> Iterator[Ref]:
    """Yield a reference for each doc id in a sidebar: `'intro'` or `{type: 'doc', id: 'intro'}`.

    The ids are looked up among the docs of `page_folder`.
    """
    item_types = {setting.keys[:-1]: setting.value for setting in settings.ending_in("type")}
    for setting in settings.all:
        keys = plain_keys(setting)
        if not keys:
            continue
        # A string in a list is a doc id, except in a category's search `keywords` and in
        # `customProps`, which holds arbitrary data for the theme.
        is_bare_item = is_index(keys[-1]) and "customProps" not in keys and "keywords" not in keys
        is_doc_id = keys[-1] == "id" and item_types.get(setting.keys[:-1]) in ("doc", "ref")
        if is_bare_item or is_doc_id:
            # A function may change an id that it is given, so one that is not found is no fault.
            notation: Notation = LOOSE if any(map(is_call, setting.keys[1:])) else ""
            yield ref_at(setting, PAGE, notation, id_namespace(page_folder.folder))


GENERATOR: Generator = Docusaurus(definers=[_category_page])
