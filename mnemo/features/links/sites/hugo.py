"""Hugo: links are URLs, unless `ref` or a theme turns a path into one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import IN_HTML, LINK, LOOSE, PAGE, Reach, Ref, Resolution, Target
from mnemo.core.snapshot.tree import FOLDER
from mnemo.features.links.addresses import decoded_path, is_route, split_link
from mnemo.features.links.scope import site_of
from mnemo.features.links.sites.bases import with_base_as_written
from mnemo.features.links.sites.generator import Generator, folders_named, ref_at
from mnemo.features.links.sites.hugo_builds import (
    build_definitions,
    is_draft_by_cascade,
    is_never_rendered,
)
from mnemo.features.links.sites.hugo_doubts import cascades_routes, hugo_doubts, render_hooks
from mnemo.features.links.sites.hugo_files import (
    STATIC_MOUNTS,
    asset_files,
    is_asset,
    own_folder_first,
    page_files,
)
from mnemo.features.links.sites.hugo_routes import (
    DEFAULT_LANGUAGE,
    PREFIXED_LANGUAGES,
    page_routes,
    route_options,
    urlize,
)
from mnemo.features.links.sites.marks import Mark, is_marked
from mnemo.features.links.sites.options import Option, is_on, option_list, switch, table_row
from mnemo.features.links.sites.routes import routes_of, site_key, unread_routes
from mnemo.features.links.sites.settings import Settings, route_of
from mnemo.features.links.sites.site import PageFolder, Site
from mnemo.formats import doc_format
from mnemo.formats.facts import Setting

# The names of a folder's own page: a bundle's, and a section's list.
_FOLDER_PAGES = ("index", "_index")

# The names of a site's options.
_HAS_THEME = "has theme"
_HAS_LINK_HOOK = "has link hook"
# Hugo, or a hook, may put the site's base before a rooted link.
_MAY_ADD_BASE = "may add base"
_BUILDS_DRAFTS = "builds drafts"
# Lists: the regexes of `ignoreFiles`, and the stems of the files that output formats write.
_IGNORED = "ignored"
_OUTPUT_STEMS = "output stems"

# By site, the pages by their paths and bare names in lower case.
_CASELESS = NameKind("caseless page", bool)
# A regex with no group and at most two repeats. Another could take very long to match.
_SIMPLE_REGEX = r"[^(*+?{]*(?:[*+?][^(*+?{]*){0,2}"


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
    suffixes = (".md", ".markdown", ".html", ".adoc", ".org", ".rst", ".gotmpl")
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
        _add_theme_pages(workspace, root, settings, folders.page_folders, pages)
        # The first folder of pages counts as the main one, so those that exist go first.
        page_folders = sorted(
            folders.page_folders.values(),
            key=lambda page_folder: not workspace.find(page_folder.folder),
        )
        hooks = render_hooks(workspace, root)
        options = _options(settings, languages, has_link_template="link" in hooks)
        return Site(
            "hugo",
            root,
            tuple(page_folders),
            static=(*folders.static, paths.child(root, "assets")),
            base=settings.base("baseURL") or "/",
            slugs="hugo",
            generated_prefixes=_generated_routes(settings, languages),
            doubts=tuple(hugo_doubts(workspace, root, settings, hooks)),
            options=(*options, *folders.static_mounts),
        )

    def pages_setting(self, file: str) -> tuple[str, ...]:
        return ("contentDir",)

    def routes(
        self, site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
    ) -> list[str]:
        return page_routes(site, page_folder, stem, front)

    def implied_routes(self, site: Site, path: str) -> list[str]:
        """Return the route of the page's top-level folder, which is a section with a list page."""
        page_folder = site.page_folder_of(path) or site.page_folders[0]
        section, slash, _ = paths.relative(path, page_folder.folder).partition("/")
        if not slash:
            return []
        return [urlize(site, route_of(page_folder.route, section))]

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
            # `LOOSE`: the value need not be a page of this site, so it is repaired when its
            # page moves, but not reported merely for being unknown.
            if is_menu_url:
                yield ref_at(setting, LINK, LOOSE)
            elif key.lower() == "pageref" and not _is_for_translation(site, path, setting):
                # It names a page as `ref` does, and not by its URL.
                yield ref_at(setting, PAGE, LOOSE)

    def why_left_out(self, workspace: Workspace, site: Site, path: str) -> str:
        """Return why Hugo builds no page from a doc, or "" if it does."""
        page_folder = site.page_folder_of(path)
        if page_folder is None or not doc_format(path):
            return ""
        if is_marked(workspace, path, Mark.DRAFT) and not is_on(site, _BUILDS_DRAFTS):
            return "is a draft"
        if not is_on(site, _BUILDS_DRAFTS) and is_draft_by_cascade(workspace, page_folder, path):
            return "is a draft by its section's `cascade`"
        if is_never_rendered(workspace, page_folder, path):
            return "has `render: never`"
        if is_marked(workspace, path, Mark.HEADLESS):
            return "is headless"
        if any(re.search(regex, f"/{path}") for regex in option_list(site, _IGNORED)):
            return "matches `ignoreFiles`"
        if bundle := _bundle_holding(workspace, page_folder, path):
            return f"is a resource of the bundle `{workspace.show(bundle)}`"
        return ""

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the files that an address in `source` may name, in the order to try them.

        Hugo finds a page by its file only for a `ref` shortcode, which has the kind `PAGE`, or for
        a Markdown link that a link render hook rewrites. Other links to pages are URLs, and give
        none.
        """
        if is_asset(address):
            roots = [page_folder.folder for page_folder in own_folder_first(site, source)]
            return asset_files(site, source, address, roots)
        if ref.kind == PAGE:
            return page_files(site, source, address)
        is_full_route = address.startswith("/") and is_route(address)
        if ref.notation == IN_HTML or is_full_route or not is_on(site, _HAS_LINK_HOOK):
            return []
        return page_files(site, source, address)

    def built_url(self, site: Site, ref: Ref, address: str) -> str | None:
        """Return the URL to look up, or None for a `ref` shortcode that names a file.

        A `ref` without a suffix counts as a URL, since it also finds a section with no page.
        """
        if ref.kind == PAGE and not is_route(address):
            return None
        return address

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Return the file that a reference leads to, as a URL or as Hugo looks pages up."""
        located = super().locate(workspace, site, source, ref)
        address, _ = split_link(ref.text)
        if ref.kind == PAGE and self._is_found_by_url(site, source, ref, located):
            located = Resolution(Reach.UNKNOWN, cause="it is a page's URL, where a path is wanted")
        if located.reach in (Reach.NO_FILE, Reach.UNKNOWN):
            located = self._page_by_path(workspace, site, source, ref) or located
        if not is_on(site, _MAY_ADD_BASE) and ref.kind == LINK:
            located = with_base_as_written(site, ref, located)
        if not located.dangles or is_route(address) or ref.kind == PAGE:
            return located
        if is_on(site, _HAS_THEME) and address.startswith("/") and is_asset(address):
            return Resolution(Reach.UNKNOWN, cause="the theme may bring it")
        if paths.stem(address) in option_list(site, _OUTPUT_STEMS):
            return Resolution(Reach.UNKNOWN, cause="`outputs` may add it")
        return located

    def _is_found_by_url(self, site: Site, source: str, ref: Ref, located: Resolution) -> bool:
        """Return whether a `ref` has reached a page by neither its path nor its name."""
        if located.reach != Reach.FOUND:
            return False
        page = located.targets[0].path
        address = decoded_path(ref.text)
        if address in self.ids(site, page, FrontMatter()):
            return False
        # A page may be in any format, and in a language other than that of `source`.
        files = self.candidate_files(site, source, ref, address)
        return _without_suffixes(page) not in map(_without_suffixes, files)

    def _page_by_path(
        self, workspace: Workspace, site: Site, source: str, ref: Ref
    ) -> Resolution | None:
        """Return the page that `ref` or a link hook finds by its path, in any case, or None."""
        is_hooked = ref.kind == LINK and ref.notation != IN_HTML and is_on(site, _HAS_LINK_HOOK)
        if ref.kind != PAGE and not is_hooked:
            return None
        written, fragment = split_link(ref.text)
        address = unquote(written)
        names = self.candidate_files(site, source, ref._replace(kind=PAGE), address)
        if ref.kind == PAGE:
            names.append(address)
        for name in names:
            pages = workspace.files_defining(_CASELESS, site_key(site, name.lower()))
            if len(pages) != 1 or self.why_left_out(workspace, site, pages[0].path):
                continue
            # A theme may have no hook, so a path must not stand in for a route that is not known.
            if ref.kind == PAGE or routes_of(workspace, site, pages[0].path):
                return Resolution(Reach.FOUND, (Target(pages[0].path, fragment),))
        return None


def _without_suffixes(path: str) -> str:
    """Return `guide/setup` for `guide/setup.md` and for `guide/setup.fr.md`."""
    return re.sub(r"(?:\.[a-z]{2}(?:-\w+)?)?\.\w+\Z", "", path)


def _is_for_translation(site: Site, path: str, setting: Setting) -> bool:
    """Return whether a setting is for a language other than the default, as in `menus.fr.toml`."""
    language = paths.stem(path).partition(".")[2]
    if paths.stem(path) == "languages":
        language = setting.keys[0]
    elif setting.keys[0].lower() == "languages":
        language = setting.keys[1]
    return language.lower() not in ("", site.option(DEFAULT_LANGUAGE).lower())


def _page_definitions(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Yield a Hugo page's names in lower case, and what its `build` and `cascade` may do."""
    site = site_of(workspace.scope, path)
    if site is None or site.kind != "hugo" or not doc_format(path):
        return
    if workspace.snapshot.node(path) is None:
        return
    for name in (path, *GENERATOR.ids(site, path, FrontMatter())):
        yield _CASELESS, site_key(site, name.lower()), True
    yield from build_definitions(workspace, path)
    if paths.name(path).startswith("_index.") and cascades_routes(workspace.text(path)):
        cause = f"the `cascade` of `{workspace.show(path)}`, which is not read, may set it"
        yield unread_routes(site, "/", cause)


def _bundle_holding(workspace: Workspace, page_folder: PageFolder, path: str) -> str:
    """Return the `index.md` of the leaf bundle that a doc is a resource of, or "" if none."""
    for folder in paths.ancestors(path):
        if folder == page_folder.folder:
            break
        # `index.fr.md` is the bundle's own page too.
        if folder == paths.parent(path) and paths.name(path).startswith("index."):
            continue
        index = paths.child(folder, "index.md")
        if workspace.find(index) and not workspace.find(paths.child(folder, "_index.md")):
            return index
    return ""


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
            static_mounts.append(table_row(STATIC_MOUNTS, f"/{route}/", folder))
        elif component == "static":
            static.append(entry.folder(root, "source"))
    return _Folders(page_folders, static, static_mounts)


def _add_theme_pages(
    workspace: Workspace,
    root: str,
    settings: Settings,
    page_folders: dict[str, PageFolder],
    pages: str,
) -> None:
    """Add the themes' folders of pages, which are served as the main one, `pages`, is."""
    themes = settings.folder(root, "themesDir", default="themes")
    for theme in folders_named(themes, settings.values("theme")):
        folder = paths.child(theme, "content")
        found = workspace.find(folder)
        if found and found.kind == FOLDER:
            page_folders.setdefault(folder, page_folders[pages]._replace(folder=folder))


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
    settings: Settings, languages: _Languages, *, has_link_template: bool
) -> Iterator[Option]:
    """Yield the names and values of the settings that decide routes and how links are looked up.

    A link hook is a template that rewrites Markdown links, so that they can name a page's file.
    """
    yield from route_options(settings)
    yield DEFAULT_LANGUAGE, languages.default
    for language in languages.names:
        if prefix := languages.prefix(language):
            yield PREFIXED_LANGUAGES, prefix.lower()

    has_theme = bool(settings.under("theme") or settings.under("module", "imports"))
    yield switch(_HAS_THEME, has_theme)
    has_own_hook = bool(settings.under("markup", "goldmark", "renderHooks")) or has_link_template
    # A theme may bring a link hook, and Hugo turns on its own for a site in several languages.
    may_have_hook = has_own_hook or has_theme or len(languages.names) > 1
    yield switch(_HAS_LINK_HOOK, may_have_hook)
    rewrites_urls = "true" in (settings.text("canonifyURLs"), settings.text("relativeURLs"))
    yield switch(_MAY_ADD_BASE, may_have_hook or rewrites_urls)

    yield _BUILDS_DRAFTS, settings.text("buildDrafts")
    for regex in settings.values("ignoreFiles"):
        if _is_simple_regex(regex):
            yield _IGNORED, regex
    for stem in _output_stems(settings):
        yield _OUTPUT_STEMS, stem


def _is_simple_regex(regex: str) -> bool:
    """Return whether a regex from the settings is one that Python can match quickly."""
    try:
        return bool(re.fullmatch(_SIMPLE_REGEX, regex) and re.compile(regex))
    except re.error:
        return False


def _output_stems(settings: Settings) -> list[str]:
    """Return the stems of what a site writes besides HTML and RSS: `index` for `index.json`."""
    if {name.lower() for name in settings.values("outputs")} <= {"html", "rss"}:
        return []
    stems = ["index"]
    for name in settings.names("outputFormats"):
        stems += settings.values("outputFormats", name, "baseName")
    return stems


def _generated_routes(settings: Settings, languages: _Languages) -> tuple[str, ...]:
    """Return the prefixes of the routes that a build adds for output formats and taxonomies."""
    routes: list[str] = []
    for name in settings.names("outputFormats"):
        routes += map(route_of, settings.values("outputFormats", name, "path"))
    for taxonomy in settings.values("taxonomies") or ["tags", "categories"]:
        routes.append(f"/{taxonomy}/")
        for language in languages.names:
            routes.append(f"/{language}/{taxonomy}/")
    return tuple(route for route in routes if route != "/")


GENERATOR: Generator = Hugo(definers=[_page_definitions])
