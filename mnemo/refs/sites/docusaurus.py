"""Docusaurus: docs, blogs and pages, in versions and languages."""

import re
from collections.abc import Iterator, Mapping, Sequence

from mnemo.extract import formats
from mnemo.extract.facts import FrontMatter, Setting
from mnemo.extract.formats import doc_format
from mnemo.index.sites import Mount, Site
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.refs import (
    IN_HTML,
    LINK,
    LOOSE,
    PAGE,
    Reach,
    Ref,
    Resolution,
)
from mnemo.refs.addresses import is_route
from mnemo.refs.sites.generator import Generator, ref_at, within
from mnemo.refs.sites.settings import Settings, is_index, plain_keys, route_of

_DOCS, _BLOG, _PAGES = "docs", "blog", "pages"
_FOLDERS = {_DOCS: ("docs", "docs"), _BLOG: ("blog", "blog"), _PAGES: ("src/pages", "/")}
# The plug-ins that are known to add no page.
_PLAIN = (
    r"content-(?:docs|blog|pages)|analytics|gtag|tag-manager|umami|plausible|posthog|search|sitemap"
    r"|pwa|image|sass|less|tailwind|mermaid|redirects|svgr|rsdoctor|llms|webpack|dotenv"
)
_NUMBER_PREFIX = r"\A(?![0-9]+[-_.][0-9])[0-9]+\s*[-_.]+\s*(?=[^-_.\s])"
_DATED = r"(.*?)([0-9]{4})[-/]([0-9]{1,2})[-/]([0-9]{1,2})[-/]?(.*?)(?:/index)?"


class Docusaurus(Generator):
    title, adds_base = "Docusaurus", True
    suffixes = (".md", ".mdx", ".js", ".jsx", ".ts", ".tsx")

    def merged(self, root: str, files: Mapping[str, Sequence[Setting]]) -> Iterator[Setting]:
        for index, (path, settings) in enumerate(files.items()):
            if not index or path.endswith("versions.json"):
                under = (paths.name(path),) * bool(index)
                yield from (each._replace(keys=(*under, *each.keys)) for each in settings)

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site:
        mounts = [
            mount
            for sort, options in _contents(settings)
            for mount in _mounts(root, sort, options, settings)
        ]
        default = settings.text("i18n", "defaultLocale", default="en", unknown="en")
        folder = paths.child(root, "i18n")
        locales = [each for each in workspace.snapshot.children(folder) if each != default]
        translated = [
            mount._replace(
                folder=f"{folder}/{locale}/{inner}",
                route=f"/{locale}{mount.route}",
                fallback=mount.folder,
            )
            for locale in sorted(locales)
            for mount, inner in mounts
        ]
        generated = [
            "/search/",
            *(f"{mount.route}{each}/" for mount, _ in mounts for each in ("tags", "category")),
        ]
        generated += (
            f"{m.route}{each}"
            for m, _ in mounts
            if m.sort == _BLOG
            for each in ("page/", "archive/", "authors/")
        )
        is_open = settings.has_other(_PLAIN, "plugins") or settings.has_other("classic", "presets")
        is_open |= any(
            "createRedirects" in each.keys for each in settings.all
        ) or not settings.base("baseUrl")
        return Site(
            "docusaurus",
            root,
            (*(mount for mount, _ in mounts), *translated) or (Mount(paths.child(root, "docs")),),
            static=tuple(
                each
                for name in settings.values("staticDirectories") or ["static"]
                for each in within([root], name)
            ),
            base=settings.base("baseUrl") or "/",
            slugs="docusaurus",
            markdown=formats.MDX
            if settings.text("markdown", "format", unknown="") not in ("md", "detect")
            else formats.MARKDOWN,
            locales=("", *sorted(locales)) if locales else (),
            generated=("/",) if is_open else tuple(generated),
            options=(("slash", settings.text("trailingSlash", unknown="")),),
        )

    def routes(self, site: Site, mount: Mount, stem: str, front: FrontMatter) -> list[str]:
        if "/_" in f"/{stem}":
            return []
        slug = front.text("slug")
        if mount.sort == _DOCS:
            route = _doc_route(stem, slug, front)
        elif mount.sort == _BLOG and not slug and (dated := re.fullmatch(_DATED, stem)):
            route = "/".join(dated.group(2, 3, 4)) + f"/{dated[1]}{dated[5]}"
        else:
            route = slug or re.sub(r"(?:\A|/)index\Z", "/", stem)
        has_slash = {"true": True, "false": False}.get(site.option("slash"), route.endswith("/"))
        full = route_of(mount.route, paths.join("", route.lstrip("/")) or "")
        return [full if has_slash else full.rstrip("/") or "/"]

    def implied_routes(self, site: Site, path: str) -> list[str]:
        mount = site.mount_of(path)
        return [mount.route] if mount and mount.sort == _BLOG else []

    def ids(self, site: Site, path: str, front: FrontMatter) -> list[str]:
        mount = site.mount_of(path)
        if mount is None or mount.sort != _DOCS:
            return []
        *folders, name = _steps(paths.relative(path, mount.folder).rpartition(".")[0], front)
        return [f"{mount.folder}\0" + "/".join((*folders, front.text("id") or name))]

    def navigation(self, site: Site, path: str, settings: Settings) -> Iterator[Ref]:
        if path == site.files[0]:
            yield from (
                ref_at(each, LINK, LOOSE)
                for each in settings.under("themeConfig")
                if each.keys[-1] == "to"
            )
        types = {each.keys[:-1]: each.value for each in settings.all if each.keys[-1:] == ("type",)}
        for mount in (each for each in site.mounts if each.sidebar == path and not each.fallback):
            for each in settings.all:
                keys = plain_keys(each)
                is_item = (
                    keys and is_index(keys[-1]) and not {"customProps", "keywords"} & set(keys)
                )
                if is_item or (
                    keys[-1:] == ("id",) and types.get(each.keys[:-1]) in ("doc", "ref")
                ):
                    # A function may make other ids of what it is given.
                    tie = LOOSE if any(key.endswith("()") for key in each.keys[1:]) else ""
                    yield ref_at(each, PAGE, tie, f"{mount.folder}\0")

    def redirects(self, site: Site, settings: Settings) -> Iterator[tuple[str, str]]:
        yield from super().redirects(site, settings)
        # A category's index is generated, at the slug that its sidebar gives.
        slugs = (each.value for each in settings.all if each.keys[-2:] == ("link", "slug"))
        yield from ((route_of(mount.route, slug), "#") for slug in slugs for mount in site.mounts)

    def files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        address = re.sub(r"(\.mdx?)/\Z", r"\1", address)
        if address.startswith("@site/"):
            return within([site.root], address.removeprefix("@site/"))
        if ref.kind == PAGE or is_route(address) or (ref.tie == IN_HTML and doc_format(address)):
            return []
        mount = site.mount_of(source) or site.mounts[0]
        here = [paths.parent(source)]
        here += [mount.fallback + here[0][len(mount.folder) :]] * bool(mount.fallback)
        roots = (
            [*filter(None, (mount.folder, mount.fallback)), site.root]
            if doc_format(address)
            else []
        )
        if address.startswith(("./", "../")):
            return within(here, address)
        return within(roots if address.startswith("/") else here + roots, address)

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        mount = site.mount_of(source)
        if mount and mount.fallback and ref.kind == LINK and ref.text.startswith("/"):
            # A translation's links stay in its language.
            local = ref._replace(text=f"/{mount.route.split('/')[1]}{ref.text}")
            if (found := super().locate(workspace, site, source, local)).reach == Reach.FOUND:
                return found
        return super().locate(workspace, site, source, ref)


def _contents(settings: Settings) -> Iterator[tuple[str, Settings]]:
    """The options of each content plug-in, whether or not a preset brings it."""
    presets = [settings.within("presets", name, "[1]") for name in settings.names("presets")]
    for sort in _FOLDERS:
        options = next(
            (each for each in presets if each.under(sort)), Settings((), settings.unread)
        )
        if options.text(sort, unknown="") != "false":
            options.text(sort)
            yield sort, options.within(sort)
    for index, name in zip(settings.names("plugins"), settings.listed("plugins"), strict=True):
        if content := re.search("content-(docs|blog|pages)", name):
            yield content[1], settings.within("plugins", index, "[1]")


def _mounts(
    root: str, sort: str, options: Settings, settings: Settings
) -> Iterator[tuple[Mount, str]]:
    """Each folder, with where its translations are kept."""
    folder, route = _FOLDERS[sort]
    folder = options.folder(root, "path", default=folder)
    route = route_of(options.text("routeBasePath", default=route))
    name = options.text("id", default="default", unknown="default")
    prefix, inner = ("", "") if name == "default" else (f"{name}_", f"-{name}")
    inner = f"docusaurus-plugin-content-{sort}{inner}"
    if sort != _DOCS:
        yield Mount(folder, route, sort), inner
        return
    versions = settings.values(f"{prefix}versions.json")
    last = options.text(
        "lastVersion",
        default=next(iter(versions), "current"),
        unknown=next(iter(versions), "current"),
    )
    sidebar = next(iter(within([root], options.text("sidebarPath", unknown=""))), "")
    for version in ("current", *versions):
        step = "" if version == last else "next" if version == "current" else version
        mount = Mount(
            folder,
            route_of(route, options.text("versions", version, "path", default=step, unknown=step)),
            sort,
            sidebar,
        )
        if version != "current":
            version, versioned = f"version-{version}", paths.child(root, f"{prefix}versioned")
            mount = mount._replace(
                folder=f"{versioned}_docs/{version}",
                sidebar=f"{versioned}_sidebars/{version}-sidebars.json",
            )
        yield mount, f"{inner}/{version}"


def _steps(stem: str, front: FrontMatter) -> list[str]:
    is_kept = front.text("parse_number_prefixes") == "false"
    return [step if is_kept else re.sub(_NUMBER_PREFIX, "", step) for step in stem.split("/")]


def _doc_route(stem: str, slug: str, front: FrontMatter) -> str:
    *folders, name = _steps(stem, front)
    *above, own = stem.lower().split("/")
    if slug.startswith("/"):
        return slug
    is_index_page = not slug and own in ("index", "readme", *above[-1:])
    return "/".join((*folders, "" if is_index_page else slug or front.text("id") or name)) or "/"


GENERATOR = Docusaurus()
