"""Hugo: links are URLs, unless `ref` or a theme turns a path into one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import IN_HTML, LINK, LOOSE, PAGE, Reach, Ref, Resolution
from mnemo.features.links.addresses import is_route, split_link
from mnemo.features.links.sites.generator import (
    ANY_ROUTE,
    Generator,
    folders_named,
    paths_beside,
    paths_from,
    ref_at,
    with_endings,
)
from mnemo.features.links.sites.options import (
    Option,
    is_on,
    option_list,
    option_table,
    switch,
    table_row,
)
from mnemo.features.links.sites.settings import Settings, route_of
from mnemo.features.links.sites.site import PageFolder, Site
from mnemo.formats import doc_format
from mnemo.formats.facts import Setting

# A placeholder in a pattern such as `/:year/:slug/`.
_PERMALINK_TOKEN = (
    r":(year|month|day|sections?|title|slugorfilename|slugorcontentbasename|slug|filename"
    r"|contentbasename)"
)
# The names of a folder's own page: a bundle's, and a section's list.
_FOLDER_PAGES = ("index", "_index")

# The names of a site's options.
_UGLY_URLS = "ugly urls"
_KEEPS_CASE = "keeps case"
_HAS_THEME = "has theme"
_HAS_LINK_HOOK = "has link hook"
_DEFAULT_LANGUAGE = "default language"
# A list of the languages whose routes start with their name.
_PREFIXED_LANGUAGES = "prefixed languages"
# Tables: a pattern of routes by section, and a folder of static files by its route.
_PERMALINKS = "permalink"
_STATIC_MOUNTS = "static"


class _Languages(NamedTuple):
    default: str
    names: list[str]
    is_default_prefixed: bool

    def prefix(self, language: str) -> str:
        """Return the `fr` of `/fr/setup/`, or "" for a default language that has no such prefix."""
        if self.is_default_prefixed or language != self.default:
            return language
        return ""


class _Folders(NamedTuple):
    # The pages, by their folder.
    page_folders: dict[str, PageFolder]
    # The static files that are served from the root, and those with a route of their own.
    static: list[str]
    static_mounts: list[Option]


class Hugo(Generator):
    title = "Hugo"
    suffixes = (".md", ".markdown", ".html", ".adoc", ".org", ".rst")
    adds_base = True

    def is_root(self, workspace: Workspace, root: str, file: str) -> bool:
        """Return whether `root` may be a Hugo site, as other tools have a `config.toml` too.

        It may if `file` is named like `hugo.toml`, or if `root` has one of Hugo's usual folders.
        """
        if paths.stem(file) == "hugo":
            return True
        entries = workspace.snapshot.children(root)
        return not {"content", "archetypes", "layouts"}.isdisjoint(entries)

    def merge_settings(
        self, root: str, files: Mapping[str, Sequence[Setting]]
    ) -> Iterator[Setting]:
        """Yield all settings. Those in a file such as `languages.toml` go under its name."""
        for path, settings in files.items():
            table = paths.name(path).partition(".")[0]
            for setting in settings:
                if table in ("hugo", "config") or setting.keys[:1] == (table,):
                    yield setting
                else:
                    yield setting._replace(keys=(table, *setting.keys))

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site | None:
        """Return the site that Hugo's settings describe, or None if they are another tool's."""
        if not _are_hugo_settings(settings):
            return None
        default_language = settings.text("defaultContentLanguage", default="en")
        pages = settings.folder(root, "contentDir", default="content")
        is_default_prefixed = settings.text("defaultContentLanguageInSubdir") == "true"
        languages = _Languages(default_language, settings.names("languages"), is_default_prefixed)
        folders = _site_folders(root, pages, settings, languages)
        # The first folder of pages counts as the main one, so those that exist go first.
        page_folders = sorted(
            folders.page_folders.values(),
            key=lambda page_folder: not workspace.find(page_folder.folder),
        )
        return Site(
            "hugo",
            root,
            tuple(page_folders),
            static=(*folders.static, paths.child(root, "assets")),
            base=settings.base("baseURL") or "/",
            slugs="hugo",
            generated_prefixes=_generated_routes(settings, languages),
            options=(*_options(workspace, root, settings, languages), *folders.static_mounts),
        )

    def pages_setting(self, file: str) -> tuple[str, ...]:
        return ("contentDir",)

    def routes(
        self, site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
    ) -> list[str]:
        """Return the route that a page's `url` or its path gives it, and then its aliases."""
        prefix, stem = _split_language(site, page_folder, stem)
        url = front.text("url")
        if url.startswith("/"):
            # A `url` that starts with a slash gets no language prefix.
            prefix = "/"
        if url.endswith(".html"):
            route = url
        elif url:
            route = route_of(url)
        else:
            route = _route_from_path(site, stem, front)

        own_route = prefix + route.lstrip("/")
        folder = paths.parent(own_route.strip("/"))
        routes = [own_route]
        for alias in front.values("aliases"):
            if alias.startswith("/"):
                routes.append(alias)
            elif alias:
                # A relative alias is resolved against the parent of the page's route.
                routes.append(f"/{paths.join(folder, alias)}")
        return routes

    def implied_routes(self, site: Site, path: str) -> list[str]:
        """Return the route of the page's top-level folder, which is a section with a list page."""
        page_folder = site.page_folder_of(path) or site.page_folders[0]
        section, slash, _ = paths.relative(path, page_folder.folder).partition("/")
        if not slash:
            return []
        return [_urlize(site, route_of(page_folder.route, section))]

    def ids(self, site: Site, path: str, front: FrontMatter) -> list[str]:
        """Return the page's bare name, by which Hugo's `ref` shortcode finds it from anywhere.

        For `setup/index.md` that is its folder's name: `setup` or `setup.md`.
        """
        name = paths.stem(path)
        if name in _FOLDER_PAGES:
            name = paths.name(paths.parent(path))
        return [name, f"{name}.md"]

    def navigation(self, site: Site, path: str, settings: Settings) -> Iterator[Ref]:
        """Yield the `pageRef` and the `url` of each menu entry in the settings file at `path`."""
        for setting in settings.all:
            key = setting.keys[-1]
            # Other settings have a `url` too. A menu's is under a `menu` key, or in `menus.toml`.
            is_menu_url = key == "url" and any("menu" in name for name in (path, *setting.keys))
            if is_menu_url or key.lower() == "pageref":
                # `LOOSE`: the value need not be a page of this site, so it is repaired when its
                # page moves, but not reported merely for being unknown.
                yield ref_at(setting, LINK, LOOSE)

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the files that an address in `source` may name, in the order to try them.

        Hugo finds a page by its file only for a `ref` shortcode, which has the kind `PAGE`, or for
        a Markdown link that a link render hook rewrites. Other links to pages are URLs, and give
        none.
        """
        own_folder = site.page_folder_of(source) or site.page_folders[0]
        roots = [page_folder.folder for page_folder in (own_folder, *site.page_folders)]
        if _is_asset(address):
            return _asset_files(site, source, address, roots)
        if ref.kind == PAGE:
            return _page_files(source, address, roots)
        is_full_route = address.startswith("/") and is_route(address)
        if ref.notation == IN_HTML or is_full_route or not is_on(site, _HAS_LINK_HOOK):
            return []
        return _page_files(source, address, roots)

    def built_url(self, site: Site, ref: Ref, address: str) -> str | None:
        """Return the URL to look up, or None for a `ref` shortcode that names a file.

        A `ref` without a suffix counts as a URL, since it also finds a section with no page.
        """
        if ref.kind == PAGE and not is_route(address):
            return None
        return address

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Return the file that a reference leads to, with two fallbacks for a missing `/address`.

        An asset may come from the theme, and a link render hook may find a page by its file's path.
        """
        located = super().locate(workspace, site, source, ref)
        address, _ = split_link(ref.text)
        if not located.dangles or not address.startswith("/"):
            return located
        if is_on(site, _HAS_THEME) and _is_asset(address):
            return Resolution(Reach.UNKNOWN, cause="the theme may bring it")
        if ref.kind == LINK and is_on(site, _HAS_LINK_HOOK):
            # A link hook finds a page by its path, as `ref` does.
            by_path = super().locate(workspace, site, source, ref._replace(kind=PAGE))
            if by_path.reach == Reach.FOUND:
                return by_path
        return located


def _are_hugo_settings(settings: Settings) -> bool:
    """Return whether a file such as `config.toml` is Hugo's, and not another tool's."""
    if settings.under("base_url"):
        # This is Zola's spelling, and its file has the same name.
        return False
    # With no settings to go by, the caller gets Hugo's defaults.
    if not settings.all:
        return True
    keys = map(str.lower, settings.names())
    return not {"baseurl", "title", "theme", "module"}.isdisjoint(keys)


def _site_folders(root: str, pages: str, settings: Settings, languages: _Languages) -> _Folders:
    """Return a Hugo site's folders of pages and of static files, with the routes that they have.

    They come from `contentDir`, `staticDir` and `module.mounts`. `pages` is the main `contentDir`.
    """
    route = f"/{languages.default}/" if languages.is_default_prefixed else "/"
    page_folders = {pages: PageFolder(pages, route)}
    for language in languages.names:
        if settings.under("languages", language, "contentDir"):
            folder = settings.folder(root, "languages", language, "contentDir")
            page_folders[folder] = PageFolder(folder, route_of(languages.prefix(language).lower()))

    static = folders_named(root, settings.values("staticDir") or ["static"])
    static_mounts = []
    for entry in settings.rows("module", "mounts"):
        # A `target` such as `content/blog` serves the `source` folder's pages at `/blog/`.
        component, _, route = entry.text("target").partition("/")
        language = _language_of_mount(entry)
        if component == "content":
            folder = entry.folder(root, "source")
            page_folders[folder] = PageFolder(folder, route_of(languages.prefix(language), route))
        elif component == "static" and route:
            folder = entry.folder(root, "source")
            # Files in `static` are served at `/`. These have a route of their own, so the pair of
            # route and folder is encoded as an entry for `Site.options`.
            static_mounts.append(table_row(_STATIC_MOUNTS, f"/{route}/", folder))
        elif component == "static":
            static.append(entry.folder(root, "source"))
    return _Folders(page_folders, static, static_mounts)


def _language_of_mount(entry: Settings) -> str:
    """Return the language of an entry of Hugo's `module.mounts`, or "" if it names none.

    Hugo accepts it as `lang`, or in the list `sites.matrix.languages`.
    """
    if language := entry.text("lang"):
        return language
    if languages := entry.values("sites", "matrix", "languages"):
        return languages[0]
    return ""


def _options(
    workspace: Workspace, root: str, settings: Settings, languages: _Languages
) -> Iterator[Option]:
    """Yield the names and values of the settings that decide routes and how links are looked up.

    A link hook is a template that rewrites Markdown links, so that they can name a page's file.
    """
    yield _UGLY_URLS, settings.text("uglyURLs")
    yield _KEEPS_CASE, settings.text("disablePathToLower")

    has_theme = bool(settings.under("theme") or settings.under("module", "imports"))
    yield switch(_HAS_THEME, has_theme)
    # A theme may bring a link hook, and Hugo turns on its own for a site in several languages.
    may_have_hook = has_theme or len(languages.names) > 1
    yield switch(_HAS_LINK_HOOK, may_have_hook or _has_own_link_hook(workspace, root, settings))

    yield _DEFAULT_LANGUAGE, languages.default
    for language in languages.names:
        if prefix := languages.prefix(language):
            yield _PREFIXED_LANGUAGES, prefix.lower()
    for setting in settings.under("permalinks"):
        # Keep the URL patterns of ordinary pages: `permalinks.posts` or `permalinks.page.posts`.
        # `permalinks.section.posts` and the like are for Hugo's list pages.
        if len(setting.keys) == 2 or "page" in setting.keys:
            yield table_row(_PERMALINKS, setting.keys[-1], setting.value)


def _has_own_link_hook(workspace: Workspace, root: str, settings: Settings) -> bool:
    """Return whether the site sets up render hooks, or has a `render-link` template.

    Such a hook rewrites Markdown links, so that they can name a page by its file.
    """
    if settings.under("markup", "goldmark", "renderHooks"):
        return True
    layouts = workspace.snapshot.walk(paths.child(root, "layouts"))
    return any("render-link" in path for path in layouts)


def _generated_routes(settings: Settings, languages: _Languages) -> tuple[str, ...]:
    """Return the prefixes of the routes that a build adds for pagination and for taxonomies."""
    for setting in settings.under("module", "imports"):
        if "mounts" in setting.keys:
            # An imported module may bring pages of its own.
            return (ANY_ROUTE,)
    routes = ["/page/"]
    for taxonomy in settings.values("taxonomies") or ["tags", "categories"]:
        routes.append(f"/{taxonomy}/")
        for language in languages.names:
            routes.append(f"/{language}/{taxonomy}/")
    return tuple(routes)


def _split_language(site: Site, page_folder: PageFolder, stem: str) -> tuple[str, str]:
    """Return the prefix of a page's route, and its stem without a language suffix.

    `setup.fr` gives `/fr/` and `setup`. A stem with no language takes its folder's route.
    """
    bare_stem, _, language = stem.rpartition(".")
    if bare_stem and language in option_list(site, _PREFIXED_LANGUAGES):
        return f"/{language}/", bare_stem
    if bare_stem and language == site.option(_DEFAULT_LANGUAGE):
        return "/", bare_stem
    return page_folder.route, stem


def _route_from_path(site: Site, stem: str, front: FrontMatter) -> str:
    """Return the route of a page that states no `url`, without its language's prefix."""
    *folders, name = stem.split("/")
    if name == "_index":
        # A section's list takes no slug, permalink or ugly URL.
        return _urlize(site, route_of(*folders))
    if name == "index":
        # `setup/index.md` is a page bundle, which is named after its folder.
        name = folders.pop() if folders else ""

    section = folders[0] if folders else "/"
    permalinks = dict(option_table(site, _PERMALINKS))
    if pattern := permalinks.get(section):
        route = route_of(_expand_permalink(pattern, folders, name, front))
    else:
        route = route_of(*folders, front.text("slug") or name)
    route = _urlize(site, route)
    # With `uglyURLs`, every page but the home page is served as `setup.html`, not `setup/`.
    if name and is_on(site, _UGLY_URLS):
        return route.removesuffix("/") + ".html"
    return route


def _urlize(site: Site, route: str) -> str:
    """Clean a route as Hugo does: `/My Post!/` becomes `/my-post/`."""
    hyphenated = re.sub(r"[\s-]*\s[\s-]*", "-", route)
    cleaned = re.sub(r"[^\w./~+@#-]", "", hyphenated)
    if is_on(site, _KEEPS_CASE):
        return cleaned
    return cleaned.lower()


def _expand_permalink(pattern: str, folders: list[str], name: str, front: FrontMatter) -> str:
    """Return a pattern such as `/:year/:slug/` with one page's values filled in."""
    slug = front.text("slug")
    title = front.text("title").strip("'\"").replace("/", "-")
    # Without a date in front matter, it is read from a name such as `2024-05-01-launch`.
    date = front.text("date").strip("'\"") or name
    numbers = re.findall(r"[0-9]+", date)
    section = folders[0] if folders else ""
    values = {
        "section": section,
        "sections": "/".join(folders),
        "title": title,
        "slug": slug or title,
        "filename": name,
        "contentbasename": name,
        "slugorfilename": slug or name,
        "slugorcontentbasename": slug or name,
    }
    values.update(zip(("year", "month", "day"), numbers, strict=False))
    return re.sub(_PERMALINK_TOKEN, lambda token: values.get(token[1], ""), pattern)


def _is_asset(address: str) -> bool:
    """Return whether an address names a file that is no page, such as an image."""
    return not is_route(address) and not doc_format(address)


def _asset_files(site: Site, source: str, address: str, roots: list[str]) -> list[str]:
    """Return the paths at which an asset that `source` links to, such as an image, may be.

    First come the static folders that are served at a route which the address starts with. Then
    `/a.png` is tried in each of `roots`, the folders of pages, and `a.png` beside `source`.
    """
    files = []
    for route, folder in option_table(site, _STATIC_MOUNTS):
        if address.startswith(route):
            files += paths_from([folder], address.removeprefix(route))
    if address.startswith("/"):
        return files + paths_from(roots, address)
    return files + paths_beside(source, address)


def _page_files(source: str, address: str, roots: list[str]) -> list[str]:
    """Return the files that Hugo's `ref` shortcode in `source` tries for an address, in order.

    It looks beside `source` and in `roots`, the folders of pages. In each place, a file in the
    language of `source`, such as `setup.fr.md`, comes first.
    """
    folders = []
    if not address.startswith("/"):
        folders.append(paths.parent(source))
        if paths.stem(source) == "index":
            # A bundle is one page, so its neighbours lie beside its folder.
            folders.append(paths.parent(paths.parent(source)))
    if not address.startswith(("./", "../")):
        folders += roots

    endings = [".md", "/_index.md", "/index.md"]
    if language := paths.stem(source).partition(".")[2]:
        endings = [f".{language}.md", f"/_index.{language}.md", f"/index.{language}.md", *endings]
    return with_endings(paths_from(folders, address.removesuffix(".md")), endings)


GENERATOR: Generator = Hugo()
