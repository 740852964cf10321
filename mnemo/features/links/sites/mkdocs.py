"""MkDocs, with Material, and Zensical: links name files, and the rest is left to the browser."""

import re
from collections.abc import Iterator, Mapping, Sequence

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import IN_HTML, INCLUDE, LINK, PAGE, Reach, Ref, Resolution
from mnemo.features.links.addresses import split_link
from mnemo.features.links.sites import mkdocs_markdown, mkdocs_plugins
from mnemo.features.links.sites.exclusions import fits_gitignore
from mnemo.features.links.sites.generator import Generator, paths_beside, paths_from, ref_at
from mnemo.features.links.sites.inheriting import lineage, merged
from mnemo.features.links.sites.mkdocs_zensical import file_naming_zensical, telling_file_names
from mnemo.features.links.sites.options import URLS_FROM_FILE, Option, is_on, option_list, switch
from mnemo.features.links.sites.redirects import SOMEWHERE
from mnemo.features.links.sites.settings import Settings, route_of
from mnemo.features.links.sites.site import PageFolder, Site
from mnemo.features.links.sites.urls import base_words
from mnemo.formats import doc_format
from mnemo.formats.facts import Setting

# The extensions that matter here, of those that Zensical turns on if its settings list none.
_ZENSICAL_EXTENSIONS = ("attr_list", "pymdownx.emoji")
# The lines that `exclude_docs` adds to.
_ALWAYS_EXCLUDED = ".*\n/templates/\n"

# The names of a site's options.
_DIRECTORY_URLS = "directory urls"
_RESOLVES_ABSOLUTE_LINKS = "resolves absolute links"
# It is empty in a site that has no translations.
_DEFAULT_LANGUAGE = "default language"
# A list of the folders that an included snippet's path is relative to.
_SNIPPET_FOLDERS = "snippet folders"
# A list of the routes of the files that every build of the site writes.
_BUILT_FILES = "built files"
# A list of regexes for the files that the theme and the plug-ins add to the folder of pages.
_ADDED_FILES = "added files"
_EXCLUDED, _DRAFTS = "exclude_docs", "draft_docs"
# These two are also keys, under which `merge_settings` tells what the files' names say.
_IS_ZENSICAL = "is zensical"
_FILE_WITH_NAV = "file with nav"


class MkDocs(Generator):
    title = "MkDocs"
    suffixes = (".md", ".markdown", ".ipynb")

    def merge_settings(
        self, root: str, files: Mapping[str, Sequence[Setting]]
    ) -> Iterator[Setting]:
        """Yield the main file's settings, and those that it inherits and does not override."""
        if not files:
            return
        main = next(iter(files))
        if main.endswith(".toml"):
            yield Setting((_FILE_WITH_NAV,), main)
            yield from _zensical_settings(files[main])
            return
        for file in lineage(main, files):
            if Settings(files[file]).under("nav"):
                yield Setting((_FILE_WITH_NAV,), file)
                break
        yield from merged(main, files)

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site:
        """Return the site that `mkdocs.yml` describes.

        Files among the pages, and those in the theme's `custom_dir`, are also served as they are.
        """
        pages = settings.folder(root, "docs_dir", default="docs")
        static = [pages]
        for folder in paths_from([root], settings.text("theme", "custom_dir", if_computed="")):
            if folder != root:
                static.append(folder)
        languages = _languages(settings)
        # The default locale comes first, and is "" because its routes have no prefix.
        locales = ("", *languages) if languages else ()
        doubts = (*mkdocs_plugins.doubts(settings), *mkdocs_markdown.doubts(settings))
        has_attributes = mkdocs_markdown.may_have_attributes(settings, doubts)
        return Site(
            "mkdocs",
            root,
            (PageFolder(pages),),
            static=tuple(static),
            base=settings.base("site_url", default=""),
            slugs=mkdocs_markdown.slug_style(settings, has_attributes),
            extensions=tuple(mkdocs_markdown.dialects(settings, has_attributes)),
            may_define_labels=mkdocs_plugins.may_define_labels(settings),
            locales=locales,
            generated_prefixes=mkdocs_plugins.generated_prefixes(settings),
            doubts=doubts,
            options=tuple(_options(root, settings)),
        )

    def pages_setting(self, file: str) -> tuple[str, ...]:
        """Return the keys of the setting for the folder of pages. Zensical's TOML nests it."""
        if file.endswith(".toml"):
            return ("project", "docs_dir")
        return ("docs_dir",)

    def routes(
        self, site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
    ) -> list[str]:
        """Return a page's route. `setup.fr` and `fr/setup` are both served at `/fr/setup/`."""
        bare_stem, _, language = stem.rpartition(".")
        if bare_stem and language in site.locales:
            stem = f"{language}/{bare_stem}"
        # The default language has no prefix in its routes.
        stem = stem.removeprefix(f"{site.option(_DEFAULT_LANGUAGE)}/")
        if paths.name(stem) in ("index", "README"):
            return [route_of(paths.parent(stem))]
        if is_on(site, _DIRECTORY_URLS):
            return [f"/{stem}/"]
        return [f"/{stem}.html"]

    def navigation(self, site: Site, path: str, settings: Settings) -> Iterator[Ref]:
        """Yield the pages in `nav`, and those that `redirect_maps` leads to."""
        if path == site.option(_FILE_WITH_NAV):
            for setting in (*settings.under("nav"), *settings.under("project", "nav")):
                # Plug-ins allow entries such as `... | guides/*.md`.
                is_glob = "*" in setting.value or "|" in setting.value
                if doc_format(setting.value) and not is_glob:
                    yield ref_at(setting, PAGE)
        for setting in settings.with_key("redirect_maps"):
            page = setting.value.partition("#")[0]
            # The reference covers the page's path without its fragment. Offsets count bytes.
            yield Ref(PAGE, page, setting.start, setting.start + len(page.encode()))

    def redirects(self, site: Site, settings: Settings) -> Iterator[tuple[str, str]]:
        """Yield the old and new route of the host's redirects and of those in `redirect_maps`.

        The latter lead to `SOMEWHERE`, which means that the old route works but is not followed.
        So do the routes of the files that the build writes, such as its sitemap.
        """
        yield from super().redirects(site, settings)
        for route in option_list(site, _BUILT_FILES):
            yield route, SOMEWHERE
        for setting in settings.with_key("redirect_maps"):
            old_stem = setting.keys[-1].removesuffix(".md")
            old_routes = self.routes(site, site.page_folders[0], old_stem, FrontMatter())
            yield old_routes[0], SOMEWHERE

    def why_left_out(self, workspace: Workspace, site: Site, path: str) -> str:
        """Return which setting or rule of MkDocs keeps a file among the pages out of the build."""
        if not site.page_folder_of(path):
            return ""
        inner_path = paths.relative(path, site.page_folders[0].folder)
        if lines := site.option(_EXCLUDED):
            if fits_gitignore(_ALWAYS_EXCLUDED + lines, inner_path):
                return f"is excluded by `{_EXCLUDED}`"
        elif "/." in f"/{inner_path}" or inner_path.startswith("templates/"):
            return "is hidden or among the templates"
        if fits_gitignore(site.option(_DRAFTS), inner_path):
            return f"is a draft by `{_DRAFTS}`"
        is_readme = paths.name(path) == "README.md" and not is_on(site, _IS_ZENSICAL)
        index = paths.child(paths.parent(path), "index.md")
        if is_readme and workspace.find(index) and not self.why_left_out(workspace, site, index):
            return "has an `index.md` beside it"
        return ""

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Return the file that a reference leads to, allowing for what else may make it work."""
        located = super().locate(workspace, site, source, ref)
        if located.reach != Reach.NO_FILE or ref.kind == INCLUDE:
            return located
        if _is_added(site, located.targets[0].path) and not workspace.find(located.targets[0].path):
            cause = "the theme or a plug-in adds such files"
            return Resolution(Reach.UNKNOWN, cause=cause, is_built=True)
        if cause := self._why_zensical_may_serve(workspace, site, source, ref):
            # It has no target, so that no repair is written for a generator that is only guessed.
            return Resolution(Reach.UNKNOWN, cause=cause, is_built=True)
        return located

    def _why_zensical_may_serve(
        self, workspace: Workspace, site: Site, source: str, ref: Ref
    ) -> str:
        """Return why a link that MkDocs does not find may be written for Zensical, or "".

        Zensical reads `mkdocs.yml` too, and takes every URL to be relative to its page's file.
        """
        options = (switch(_IS_ZENSICAL, True), switch(URLS_FROM_FILE, True), *site.options)
        if not super().locate(workspace, site._replace(options=options), source, ref).found:
            return ""
        if file := workspace.once_with_lookups(file_naming_zensical, site.root):
            return f"it works with Zensical, which `{workspace.show(file)}` points to"
        return ""

    def intended_path(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> str | None:
        """Return the path that a reference points at, or None if it may be Zensical's."""
        is_dead = super().locate(workspace, site, source, ref).reach == Reach.NO_FILE
        if is_dead and self._why_zensical_may_serve(workspace, site, source, ref):
            return None
        return super().intended_path(workspace, site, source, ref)

    def built_url(self, site: Site, ref: Ref, address: str) -> str | None:
        """Return a link's URL. Zensical takes `README.md` and `index.md` for their folder."""
        if ref.kind == LINK and is_on(site, _IS_ZENSICAL) and not address.startswith("/"):
            return re.sub(r"(?<![^/])(?:README|index)\.md\Z", "./", address)
        return super().built_url(site, ref, address)

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the files that a snippet or a link in `source` may name, in the order to try them.

        A link can only name a file in the folder of pages. With none, the caller tries it as a URL.
        """
        if ref.kind != LINK:
            # Only a link is a URL, in which `%20` is a space.
            address, _ = split_link(ref.text)
        if ref.kind == INCLUDE:
            snippets = paths_from(option_list(site, _SNIPPET_FOLDERS), address)
            if address.startswith("."):
                return paths_beside(source, address) + snippets
            return snippets
        # MkDocs leaves raw HTML as it is, and Zensical does not.
        if ref.notation == IN_HTML and not is_on(site, _IS_ZENSICAL):
            return []

        pages = site.page_folders[0].folder
        is_absolute = address.startswith("/")
        # A `PAGE` is an entry of `nav` or `redirect_maps`, which is relative to the folder of
        # pages.
        if ref.kind == PAGE or (is_absolute and is_on(site, _RESOLVES_ABSOLUTE_LINKS)):
            folder = ""
        elif is_absolute:
            return []
        else:
            folder = paths.relative(paths.parent(source), pages)
        # MkDocs knows no path that climbs out of the pages, even if it comes back in.
        inner_path = paths.join(folder, address.lstrip("/"))
        if inner_path is None or not (named := paths_from([pages], inner_path)):
            return []
        return _with_translations(site, source, named[0])


def _is_added(site: Site, path: str) -> bool:
    """Return whether the theme or a plug-in adds a file at this path among the pages."""
    inner_path = paths.relative(path, site.page_folders[0].folder)
    return any(re.fullmatch(pattern, inner_path) for pattern in option_list(site, _ADDED_FILES))


def _zensical_settings(written: Sequence[Setting]) -> Iterator[Setting]:
    """Yield the settings of a `zensical.toml` as MkDocs has them, with Zensical's defaults."""
    yield Setting((_IS_ZENSICAL,), "true")
    for setting in written:
        is_in_project = setting.keys[:1] == ("project",)
        yield setting._replace(keys=setting.keys[1:]) if is_in_project else setting
    if not Settings(written).with_key("markdown_extensions"):
        for name in _ZENSICAL_EXTENSIONS:
            yield Setting(("markdown_extensions", name), "")


def _languages(settings: Settings) -> list[str]:
    """Return the locales that the i18n plug-in lists."""
    locales = settings.ending_in("locale")
    return [locale.value for locale in locales if "languages" in locale.keys]


def _default_language(settings: Settings) -> str:
    """Return the locale of the i18n plug-in's row that has `default: true`, or else `en`."""
    default_rows = set()
    for setting in settings.ending_in("default"):
        if setting.value == "true":
            default_rows.add(setting.keys[:-1])
    for locale in settings.ending_in("locale"):
        if locale.keys[:-1] in default_rows:
            return locale.value
    return "en"


def _options(root: str, settings: Settings) -> Iterator[Option]:
    """Yield the names and values of the settings that decide routes and how links are looked up."""
    directory_urls = settings.text("use_directory_urls", default="true", if_computed="true")
    yield _DIRECTORY_URLS, directory_urls.lower()
    yield switch(_RESOLVES_ABSOLUTE_LINKS, "relative_to_docs" in settings.values("validation"))
    if _languages(settings):
        yield _DEFAULT_LANGUAGE, _default_language(settings)

    # `base_path` is the snippets extension's list of folders to include files from.
    bases = [setting.value for setting in settings.with_key("base_path") if setting.is_literal]
    for base in bases or ["."]:
        yield _SNIPPET_FOLDERS, paths.join(root, base.lstrip("/")) or ""

    for route in mkdocs_plugins.built_files(settings):
        yield _BUILT_FILES, route
    for pattern in mkdocs_plugins.added_files(settings):
        yield _ADDED_FILES, pattern
    for key in (_EXCLUDED, _DRAFTS, _IS_ZENSICAL, _FILE_WITH_NAV):
        yield key, settings.text(key, if_computed="")
    yield switch(URLS_FROM_FILE, bool(settings.under(_IS_ZENSICAL)))
    if not settings.is_computed("site_url"):
        names = [settings.text(key, if_computed="") for key in ("site_name", "repo_url")]
        yield base_words(*names)


def _with_translations(site: Site, source: str, path: str) -> list[str]:
    """Return the files that a link in `source` to `path` may mean with the i18n plug-in.

    The page's own language comes first, and then the default one. A language is either a suffix, as
    in `setup.fr.md`, or a folder, as in `fr/setup.md`. A site with no translations gives `[path]`.
    """
    default = site.option(_DEFAULT_LANGUAGE)
    if not default:
        return [path]
    stem, _, suffix = path.rpartition(".")
    files = []
    source_language = paths.stem(source).rpartition(".")[2]
    if source_language in site.locales:
        files.append(f"{stem}.{source_language}.{suffix}")
    files += [path, f"{stem}.{default}.{suffix}"]

    pages = site.page_folders[0].folder
    inner_path = paths.relative(path, pages)
    first_segment, _, rest = inner_path.partition("/")
    if first_segment in site.locales:
        inner_path = rest
    files += [paths.child(pages, f"{default}/{inner_path}"), paths.child(pages, inner_path)]
    return files


GENERATOR: Generator = MkDocs(definers=[telling_file_names])
