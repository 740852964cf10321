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
from mnemo.features.links.sites.site import Mount, Site
from mnemo.formats import doc_format
from mnemo.formats.facts import Setting

# The sorts of content. Each has a plug-in of its own.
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

    mount: Mount
    # Where its translations are kept, below `i18n/LOCALE/`.
    translations: str


class Docusaurus(Generator):
    title = "Docusaurus"
    suffixes = (".md", ".mdx", ".js", ".jsx", ".ts", ".tsx")
    adds_base = True

    def merge_settings(
        self, root: str, files: Mapping[str, Sequence[Setting]]
    ) -> Iterator[Setting]:
        """Yield the main file's settings, and each list of versions under its file's name."""
        for index, (path, settings) in enumerate(files.items()):
            if index == 0:
                yield from settings
            elif path.endswith("versions.json"):
                for setting in settings:
                    yield setting._replace(keys=(paths.name(path), *setting.keys))

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site:
        contents: list[_Content] = []
        for sort, options in _content_plugins(settings):
            contents.extend(_contents_of_plugin(root, sort, options, settings))
        translations = _translated_locales(workspace, root, settings)
        mounts = [content.mount for content in contents]
        generated = _generated_routes(settings, mounts)
        for locale in translations:
            mounts += [_translated_mount(root, locale, content) for content in contents]
        if not mounts:
            mounts = [Mount(paths.child(root, "docs"))]

        markdown = formats.MDX
        if settings.text("markdown", "format", if_computed="") in ("md", "detect"):
            markdown = formats.MARKDOWN
        locales = ("", *translations) if translations else ()
        return Site(
            "docusaurus",
            root,
            tuple(mounts),
            static=tuple(folders_named(root, settings.values("staticDirectories") or ["static"])),
            base=settings.base("baseUrl") or "/",
            slugs="docusaurus",
            markdown=markdown,
            locales=locales,
            generated=generated,
            options=((_TRAILING_SLASH, settings.text("trailingSlash", if_computed="")),),
        )

    def routes(self, site: Site, mount: Mount, stem: str, front: FrontMatter) -> list[str]:
        if "/_" in f"/{stem}":
            # A name that starts with an underscore marks a partial, which is only imported.
            return []
        inner = _route_in_mount(mount, stem, front)
        route = route_of(mount.route, paths.join("", inner.lstrip("/")) or "")
        trailing_slash = site.option(_TRAILING_SLASH)
        if trailing_slash == "true" or (trailing_slash != "false" and inner.endswith("/")):
            return [route]
        return [route.rstrip("/") or "/"]

    def implied_routes(self, site: Site, path: str) -> list[str]:
        """Return the route of the blog's list of posts, if the page is a post."""
        mount = site.mount_of(path)
        if mount and mount.kind == _BLOG:
            return [mount.route]
        return []

    def ids(self, site: Site, path: str, front: FrontMatter) -> list[str]:
        """Return the id by which a sidebar names a doc, such as `guides/setup`."""
        mount = site.mount_of(path)
        if mount is None or mount.kind != _DOCS:
            return []
        stem = without_suffix(paths.relative(path, mount.folder))
        *folders, name = _unnumbered_steps(stem, front)
        doc_id = "/".join((*folders, front.text("id") or name))
        return [id_namespace(mount.folder) + doc_id]

    def navigation(self, site: Site, path: str, settings: Settings) -> Iterator[Ref]:
        """Yield the links of the navbar and the footer, and the docs that a sidebar lists."""
        if path == site.files[0]:
            for setting in settings.under("themeConfig"):
                if setting.keys[-1] == "to":
                    yield ref_at(setting, LINK, LOOSE)
        for mount in site.mounts:
            if mount.sidebar == path and not mount.fallback:
                yield from _sidebar_refs(mount, settings)

    def redirects(self, site: Site, settings: Settings) -> Iterator[tuple[str, str]]:
        yield from super().redirects(site, settings)
        # A category's index is generated, at the slug that its sidebar gives.
        for slug in settings.ending_in("link", "slug"):
            for mount in site.mounts:
                yield route_of(mount.route, slug.value), SOMEWHERE

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the files that an address may name: beside the page, or from a root for a doc."""
        if address.endswith((".md/", ".mdx/")):
            address = address.removesuffix("/")
        if address.startswith("@site/"):
            return paths_from([site.root], address.removeprefix("@site/"))
        if (
            ref.kind == PAGE
            or is_route(address)
            or (ref.notation == IN_HTML and doc_format(address))
        ):
            return []

        mount = site.mount_of(source) or site.mounts[0]
        folder = paths.parent(source)
        nearby = [folder]
        if mount.fallback:
            # A translation also sees the files beside its original.
            nearby.append(mount.fallback + folder[len(mount.folder) :])
        if address.startswith(("./", "../")):
            return paths_from(nearby, address)

        roots = []
        if doc_format(address):
            roots = [root for root in (mount.folder, mount.fallback) if root]
            roots.append(site.root)
        if address.startswith("/"):
            return paths_from(roots, address)
        return paths_from(nearby + roots, address)

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Locate a reference. A translation's links stay in its language, where they can."""
        mount = site.mount_of(source)
        if mount and mount.fallback and ref.kind == LINK and ref.text.startswith("/"):
            locale = mount.route.split("/")[1]
            localized = ref._replace(text=f"/{locale}{ref.text}")
            translation = super().locate(workspace, site, source, localized)
            if translation.reach == Reach.FOUND:
                return translation
        return super().locate(workspace, site, source, ref)


def _content_plugins(settings: Settings) -> Iterator[tuple[str, Settings]]:
    """Yield the sort and the options of each content plug-in, whether or not a preset brings it.

    A preset or a plug-in is written as `[name, options]`, so its options have the key `[1]`.
    """
    presets = [settings.within("presets", index, "[1]") for index in settings.names("presets")]
    for sort in _DEFAULT_FOLDER_AND_ROUTE:
        preset = Settings((), settings.unread)
        for candidate in presets:
            if candidate.under(sort):
                preset = candidate
                break
        if preset.is_computed(sort):
            settings.unread.append(Unread(f"`{sort}`"))
        if preset.text(sort, if_computed="") != "false":
            yield sort, preset.within(sort)
    plugins = zip(settings.names("plugins"), settings.plugin_names("plugins"), strict=True)
    for index, name in plugins:
        if content := re.search("content-(docs|blog|pages)", name):
            yield content[1], settings.within("plugins", index, "[1]")


def _contents_of_plugin(
    root: str, sort: str, options: Settings, settings: Settings
) -> Iterator[_Content]:
    """Yield the folder that a content plug-in serves or, for docs, one for each version."""
    default_folder, default_route = _DEFAULT_FOLDER_AND_ROUTE[sort]
    folder = options.folder(root, "path", default=default_folder)
    route = route_of(options.text("routeBasePath", default=default_route))
    translations = f"docusaurus-plugin-content-{sort}"
    # A second instance of a plug-in has its id in the names of its files.
    file_prefix = ""
    instance = options.text("id", default="default", if_computed="default")
    if instance != "default":
        translations += f"-{instance}"
        file_prefix = f"{instance}_"
    if sort != _DOCS:
        yield _Content(Mount(folder, route, sort), translations)
        return

    versions = settings.values(f"{file_prefix}versions.json")
    versioned = paths.child(root, f"{file_prefix}versioned")
    for version in ("current", *versions):
        version_route = route_of(route, _version_step(options, version, versions))
        if version == "current":
            mount = Mount(folder, version_route, sort, _sidebar_file(root, options))
            yield _Content(mount, f"{translations}/current")
        else:
            name = f"version-{version}"
            sidebar = f"{versioned}_sidebars/{name}-sidebars.json"
            mount = Mount(f"{versioned}_docs/{name}", version_route, sort, sidebar)
            yield _Content(mount, f"{translations}/{name}")


def _version_step(options: Settings, version: str, versions: list[str]) -> str:
    """Return the step that a version adds to its docs' routes. The last release adds none."""
    newest = versions[0] if versions else "current"
    if version == options.text("lastVersion", default=newest, if_computed=newest):
        step = ""
    elif version == "current":
        step = "next"
    else:
        step = version
    return options.text("versions", version, "path", default=step, if_computed=step)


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


def _translated_mount(root: str, locale: str, content: _Content) -> Mount:
    """Return a content folder's counterpart in one locale, which falls back to the original."""
    return content.mount._replace(
        folder=paths.child(root, f"i18n/{locale}/{content.translations}"),
        route=f"/{locale}{content.mount.route}",
        fallback=content.mount.folder,
    )


def _generated_routes(settings: Settings, mounts: list[Mount]) -> tuple[str, ...]:
    """Return how the routes start that a build adds, such as those of tags."""
    may_add_any = (
        settings.has_plugin_besides(_KNOWN_PLUGINS, "plugins")
        or settings.has_plugin_besides("classic", "presets")
        or settings.with_key("createRedirects")
        or not settings.base("baseUrl")
    )
    if may_add_any:
        return (ANY_ROUTE,)
    routes = ["/search/"]
    for mount in mounts:
        routes += [f"{mount.route}tags/", f"{mount.route}category/"]
        if mount.kind == _BLOG:
            routes += [f"{mount.route}page/", f"{mount.route}archive/", f"{mount.route}authors/"]
    return tuple(routes)


def _sidebar_refs(mount: Mount, settings: Settings) -> Iterator[Ref]:
    """Yield the doc ids in a sidebar: bare items of a list, and those of `{type: 'doc', id}`."""
    item_types = {setting.keys[:-1]: setting.value for setting in settings.ending_in("type")}
    for setting in settings.all:
        keys = plain_keys(setting)
        if not keys:
            continue
        is_bare_item = is_index(keys[-1]) and "customProps" not in keys and "keywords" not in keys
        is_doc_id = keys[-1] == "id" and item_types.get(setting.keys[:-1]) in ("doc", "ref")
        if is_bare_item or is_doc_id:
            # A function may make other ids of what it is given.
            notation: Notation = LOOSE if any(map(is_call, setting.keys[1:])) else ""
            yield ref_at(setting, PAGE, notation, id_namespace(mount.folder))


def _unnumbered_steps(stem: str, front: FrontMatter) -> list[str]:
    """Return the steps of a doc's path without their sorting numbers, unless it keeps them."""
    steps = stem.split("/")
    if front.text("parse_number_prefixes") == "false":
        return steps
    return [re.sub(_NUMBER_PREFIX, "", step) for step in steps]


def _route_in_mount(mount: Mount, stem: str, front: FrontMatter) -> str:
    """Return a page's route below that of its folder of content."""
    if mount.kind == _DOCS:
        return _doc_route(stem, front)
    if slug := front.text("slug"):
        return slug
    if mount.kind == _BLOG:
        post = re.fullmatch(_DATED_POST, stem)
        if post:
            return f"{post['year']}/{post['month']}/{post['day']}/{post['folder']}{post['name']}"
    return re.sub(r"(?:\A|/)index\Z", "/", stem)


def _doc_route(stem: str, front: FrontMatter) -> str:
    """Return a doc's route, from its slug, its id or its path. A folder's own ends in a slash."""
    slug = front.text("slug")
    if slug.startswith("/"):
        return slug
    *folders, name = _unnumbered_steps(stem, front)
    if slug:
        last_step = slug
    elif _is_category_index(stem):
        last_step = ""
    else:
        last_step = front.text("id") or name
    return "/".join((*folders, last_step)) or "/"


def _is_category_index(stem: str) -> bool:
    """Return whether a doc is its folder's own page: `index`, `README`, or the folder's name."""
    *folders, name = stem.lower().split("/")
    if folders and name == folders[-1]:
        return True
    return name in ("index", "readme")


GENERATOR: Generator = Docusaurus()
