"""Docusaurus: docs, blogs and pages, in versions and languages."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mnemo import formats
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import IN_HTML, LINK, LOOSE, PAGE, Notation, Reach, Ref, Resolution
from mnemo.features.links.addresses import is_route
from mnemo.features.links.sites.generator import (
    ANY_ROUTE,
    Generator,
    folders_named,
    paths_from,
    ref_at,
)
from mnemo.features.links.sites.redirects import SOMEWHERE
from mnemo.features.links.sites.routes import id_namespace, without_suffix
from mnemo.features.links.sites.settings import (
    Settings,
    Unread,
    is_call,
    is_index,
    plain_keys,
    route_of,
)
from mnemo.features.links.sites.site import PageFolder, Site
from mnemo.formats import doc_format
from mnemo.formats.facts import Setting

# The kinds of content. Each has a plug-in of its own.
_DOCS, _BLOG, _PAGES = "docs", "blog", "pages"
_DEFAULT_FOLDER_AND_ROUTE = {
    _DOCS: ("docs", "docs"),
    _BLOG: ("blog", "blog"),
    _PAGES: ("src/pages", "/"),
}
# The plug-ins that are known to add no page.
_KNOWN_PLUGINS = (
    r"content-(?:docs|blog|pages)|analytics|gtag|tag-manager|umami|plausible|posthog|search|sitemap"
    r"|pwa|image|sass|less|tailwind|mermaid|redirects|svgr|rsdoctor|llms|webpack|dotenv"
)
# The `01-` of `01-setup`, but not the start of a version or a date such as `1.2-notes`.
_NUMBER_PREFIX = r"\A(?![0-9]+[-_.][0-9])[0-9]+\s*[-_.]+\s*(?=[^-_.\s])"
# A post such as `2024-05-01-launch` or `news/2024/05/01/launch/index`.
_DATED_POST = (
    r"(?P<folder>.*?)(?P<year>[0-9]{4})[-/](?P<month>[0-9]{1,2})[-/](?P<day>[0-9]{1,2})"
    r"[-/]?(?P<name>.*?)(?:/index)?"
)
# The option that is "true", "false", or empty if each route keeps the ending that it has.
_TRAILING_SLASH = "trailing slash"


class _Content(NamedTuple):
    """A folder of pages in the default language."""

    page_folder: PageFolder
    # Where its translations are kept, below `i18n/LOCALE/`.
    translations: str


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
            contents.extend(_contents_of_plugin(root, kind, options, settings))
        translations = _translated_locales(workspace, root, settings)
        page_folders = [content.page_folder for content in contents]
        generated = _generated_routes(settings, page_folders)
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
            generated_prefixes=generated,
            options=((_TRAILING_SLASH, settings.text("trailingSlash", if_computed="")),),
        )

    def routes(
        self, site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
    ) -> list[str]:
        """Return a page's one route, ending as the site's `trailingSlash` setting says.

        `stem` is the page's path below `page_folder`, without its suffix.
        """
        if "/_" in f"/{stem}":
            # A name that starts with an underscore marks a partial, which is only imported.
            return []
        inner = _route_below_folder(page_folder, stem, front)
        route = route_of(page_folder.route, paths.join("", inner.lstrip("/")) or "")
        trailing_slash = site.option(_TRAILING_SLASH)
        # If the setting is absent, the route keeps the ending that the page's path or slug gave it.
        if trailing_slash == "true" or (trailing_slash != "false" and inner.endswith("/")):
            return [route]
        return [route.rstrip("/") or "/"]

    def implied_routes(self, site: Site, path: str) -> list[str]:
        """Return the route of the blog's list of posts, if the page is a post."""
        page_folder = site.page_folder_of(path)
        if page_folder and page_folder.kind == _BLOG:
            return [page_folder.route]
        return []

    def ids(self, site: Site, path: str, front: FrontMatter) -> list[str]:
        """Return the id by which a sidebar names a doc, such as `guides/setup`."""
        page_folder = site.page_folder_of(path)
        if page_folder is None or page_folder.kind != _DOCS:
            return []
        stem = without_suffix(paths.relative(path, page_folder.folder))
        *folders, name = _unnumbered_segments(stem, front)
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
        page_folder = site.page_folder_of(source)
        # Only a folder of translations has an `original_folder`, that of the untranslated pages.
        # Its route starts with its locale, as in `/fr/docs/`.
        if (
            page_folder
            and page_folder.original_folder
            and ref.kind == LINK
            and ref.text.startswith("/")
        ):
            locale = page_folder.route.split("/")[1]
            localized = ref._replace(text=f"/{locale}{ref.text}")
            translation = super().locate(workspace, site, source, localized)
            if translation.reach == Reach.FOUND:
                return translation
        return super().locate(workspace, site, source, ref)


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
    root: str, kind: str, options: Settings, settings: Settings
) -> Iterator[_Content]:
    """Yield the folders of pages that one content plug-in serves, each with its route.

    A blog or plain pages have one folder, and docs have one for each version. Each comes with the
    subfolder of `i18n/LOCALE/` that holds its translations. `options` are the plug-in's own.
    """
    default_folder, default_route = _DEFAULT_FOLDER_AND_ROUTE[kind]
    folder = options.folder(root, "path", default=default_folder)
    route = route_of(options.text("routeBasePath", default=default_route))
    translations = f"docusaurus-plugin-content-{kind}"
    # A second instance of a plug-in has its id in the names of its files.
    file_prefix = ""
    instance = options.text("id", default="default", if_computed="default")
    if instance != "default":
        translations += f"-{instance}"
        file_prefix = f"{instance}_"
    if kind != _DOCS:
        yield _Content(PageFolder(folder, route, kind), translations)
        return

    versions = settings.values(f"{file_prefix}versions.json")
    versioned = paths.child(root, f"{file_prefix}versioned")
    for version in ("current", *versions):
        version_route = route_of(route, _version_segment(options, version, versions))
        if version == "current":
            page_folder = PageFolder(folder, version_route, kind, _sidebar_file(root, options))
            yield _Content(page_folder, f"{translations}/current")
        else:
            name = f"version-{version}"
            sidebar = f"{versioned}_sidebars/{name}-sidebars.json"
            page_folder = PageFolder(f"{versioned}_docs/{name}", version_route, kind, sidebar)
            yield _Content(page_folder, f"{translations}/{name}")


def _version_segment(options: Settings, version: str, versions: list[str]) -> str:
    """Return the route segment for a version of the docs: the `1.0` of `/docs/1.0/setup`.

    The latest release has none, and the unreleased docs have `next`, unless `options` set a `path`
    for the version. `versions` lists the releases, the newest first.
    """
    newest = versions[0] if versions else "current"
    if version == options.text("lastVersion", default=newest, if_computed=newest):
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


def _generated_routes(settings: Settings, page_folders: list[PageFolder]) -> tuple[str, ...]:
    """Return the prefixes of the routes that a build adds with no source file, such as `/search/`.

    With an unknown plug-in or preset, computed redirects or an unknown base, any route may exist.
    """
    may_add_any = (
        settings.has_plugin_besides(_KNOWN_PLUGINS, "plugins")
        or settings.has_plugin_besides("classic", "presets")
        or settings.with_key("createRedirects")
        or not settings.base("baseUrl")
    )
    if may_add_any:
        return (ANY_ROUTE,)
    routes = ["/search/"]
    for page_folder in page_folders:
        routes += [f"{page_folder.route}tags/", f"{page_folder.route}category/"]
        if page_folder.kind == _BLOG:
            routes += [
                f"{page_folder.route}page/",
                f"{page_folder.route}archive/",
                f"{page_folder.route}authors/",
            ]
    return tuple(routes)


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


def _unnumbered_segments(stem: str, front: FrontMatter) -> list[str]:
    """Split a doc's path and drop its sorting numbers: `01-guide/02-setup` gives `guide`, `setup`.

    Front matter can keep the numbers with `parse_number_prefixes: false`.
    """
    segments = stem.split("/")
    if front.text("parse_number_prefixes") == "false":
        return segments
    return [re.sub(_NUMBER_PREFIX, "", segment) for segment in segments]


def _route_below_folder(page_folder: PageFolder, stem: str, front: FrontMatter) -> str:
    """Return the part of a page's route that follows its folder's route, such as `/blog/`.

    A `slug` in front matter sets it. The post `2024-05-01-launch` gives `2024/05/01/launch`.
    """
    if page_folder.kind == _DOCS:
        return _doc_route(stem, front)
    if slug := front.text("slug"):
        return slug
    if page_folder.kind == _BLOG:
        post = re.fullmatch(_DATED_POST, stem)
        if post:
            return f"{post['year']}/{post['month']}/{post['day']}/{post['folder']}{post['name']}"
    return re.sub(r"(?:\A|/)index\Z", "/", stem)


def _doc_route(stem: str, front: FrontMatter) -> str:
    """Return a doc's route below the docs' root, from its `slug`, its `id` or its path.

    A folder's index page, such as `guide/index`, gets the folder's route with a slash: `guide/`.
    """
    slug = front.text("slug")
    if slug.startswith("/"):
        return slug
    *folders, name = _unnumbered_segments(stem, front)
    if slug:
        last_segment = slug
    elif _is_category_index(stem):
        last_segment = ""
    else:
        last_segment = front.text("id") or name
    return "/".join((*folders, last_segment)) or "/"


def _is_category_index(stem: str) -> bool:
    """Return whether a doc is its folder's own page: `index`, `README`, or the folder's name."""
    *folders, name = stem.lower().split("/")
    if folders and name == folders[-1]:
        return True
    return name in ("index", "readme")


GENERATOR: Generator = Docusaurus()
