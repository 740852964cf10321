"""MkDocs, with Material: links name files, and anything else is left to the browser."""

import re
from collections.abc import Iterator, Mapping, Sequence

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import IN_HTML, INCLUDE, PAGE, Ref
from mnemo.features.links.sites.generator import (
    ANY_ROUTE,
    Generator,
    paths_beside,
    paths_from,
    ref_at,
)
from mnemo.features.links.sites.options import MAKES_FILES, Option, is_on, option_list, switch
from mnemo.features.links.sites.redirects import SOMEWHERE
from mnemo.features.links.sites.settings import Settings, route_of
from mnemo.features.links.sites.site import PageFolder, Site
from mnemo.formats import doc_format
from mnemo.formats.facts import Setting

# The plug-ins that are known to add no page, or whose pages are allowed for below.
_KNOWN_PLUGINS = (
    r"search|social|mike|minify|redirects|git|awesome|literate-nav|section-index|mkdocstrings"
    r"|autorefs|i18n|macros|include|exclude|glightbox|tags|blog|meta|privacy|offline|optimize"
    r"|typeset|rss|info|llmstxt|mermaid|markdownextradata|markdown-exec|table-reader|htmlproofer"
    r"|new-tab|print-site|coverage|spellcheck|group"
)
# The variants and arguments of pymdownx's slug function that mnemo does not imitate.
_OTHER_PYMDOWNX_SLUGS = "encoded|gfm|ascii|fold|true"

# The names of a site's options.
_DIRECTORY_URLS = "directory urls"
_RESOLVES_ABSOLUTE_LINKS = "resolves absolute links"
# It is empty in a site that has no translations.
_DEFAULT_LANGUAGE = "default language"
# A list of the folders that an included snippet's path is relative to.
_SNIPPET_FOLDERS = "snippet folders"


class MkDocs(Generator):
    title = "MkDocs"
    suffixes = (".md", ".markdown", ".ipynb")

    def merge_settings(
        self, root: str, files: Mapping[str, Sequence[Setting]]
    ) -> Iterator[Setting]:
        """Yield the main file's settings, and then those of the file that it inherits from."""
        main = next(iter(files.values()), ())
        for setting in main:
            if setting.keys[:1] == ("project",):
                # Zensical keeps the same settings in one table.
                yield setting._replace(keys=setting.keys[1:])
            else:
                yield setting
        for setting in main:
            if setting.keys != ("INHERIT",):
                continue
            parent = paths.join(root, setting.value) or ""
            if parent in files:
                yield from files[parent]
            else:
                # The inherited file is not read, and may add pages or change anchors. A made-up
                # hook and slug function make the site allow for both.
                yield Setting(("hooks", "[0]"), setting.value)
                yield Setting(("slugify",), setting.value)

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
        return Site(
            "mkdocs",
            root,
            (PageFolder(pages),),
            static=tuple(static),
            base=settings.base("site_url", default=""),
            slugs=_slug_style(settings),
            may_define_labels=_may_define_labels(settings),
            locales=locales,
            generated_prefixes=_generated_routes(settings),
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
        # Only the `nav` of the main settings file, which is listed first, counts.
        if path == site.files[0]:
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
        """
        yield from super().redirects(site, settings)
        for setting in settings.with_key("redirect_maps"):
            old_stem = setting.keys[-1].removesuffix(".md")
            old_routes = self.routes(site, site.page_folders[0], old_stem, FrontMatter())
            yield old_routes[0], SOMEWHERE

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the files that a snippet or a link in `source` may name, in the order to try them.

        A link can only name a file in the folder of pages. With none, the caller tries it as a URL.
        """
        if ref.kind == INCLUDE:
            snippets = paths_from(option_list(site, _SNIPPET_FOLDERS), address)
            if address.startswith("."):
                return paths_beside(source, address) + snippets
            return snippets
        # MkDocs leaves raw HTML as it is.
        if ref.notation == IN_HTML:
            return []

        pages = site.page_folders[0].folder
        is_absolute = address.startswith("/")
        # A `PAGE` is an entry of `nav` or `redirect_maps`, which is relative to the folder of
        # pages.
        if ref.kind == PAGE or (is_absolute and is_on(site, _RESOLVES_ABSOLUTE_LINKS)):
            named = paths_from([pages], address)
        elif is_absolute:
            return []
        else:
            named = paths_beside(source, address)
        if not named or not paths.is_within(named[0], pages):
            return []
        return _with_translations(site, source, named[0])


def _has_listed(settings: Settings, key: str, word: str) -> bool:
    """Return whether the list at `key` has a plug-in or an extension with `word` in its name."""
    return any(word in name for name in settings.plugin_names(key))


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


def _generated_routes(settings: Settings) -> tuple[str, ...]:
    """Return the prefixes of the routes that a build adds by itself, such as `/assets/`."""
    routes = ["/assets/", "/search/"]
    if _has_listed(settings, "plugins", "blog"):
        routes.append("/blog/")
    # mike publishes other versions beside the site, and coverage adds a report of many pages.
    if _has_listed(settings, "plugins", "mike") or _has_listed(settings, "plugins", "coverage"):
        routes.append(ANY_ROUTE)
    return tuple(routes)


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

    # An unknown plug-in or a hook may add files, so that no missing one is certain.
    has_other_plugin = settings.has_plugin_besides(_KNOWN_PLUGINS, "plugins")
    yield switch(MAKES_FILES, has_other_plugin or bool(settings.under("hooks")))


def _may_define_labels(settings: Settings) -> bool:
    """Return whether something outside a page may define the `label` of its `[text][label]`."""
    if settings.with_key("auto_append"):
        return True
    return any(_has_listed(settings, "plugins", name) for name in ("mkdocstrings", "autorefs"))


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


def _slug_style(settings: Settings) -> str:
    """Return the name of the style in which the site turns headings into anchors.

    It is "any" for a separator or a slug function that mnemo does not imitate.
    """
    for separator in settings.ending_in("toc", "separator"):
        if separator.value != "-":
            return "any"
    slugify = _heading_slugify(settings)
    if not slugify:
        if _has_listed(settings, "markdown_extensions", "emoji"):
            return "mkdocs-emoji"
        return "mkdocs"
    if "slugify_unicode" in slugify:
        return "mkdocs-unicode"
    if "pymdownx.slugs" not in slugify or re.search(_OTHER_PYMDOWNX_SLUGS, slugify):
        return "any"
    if re.search(r"lower|uslugify\b", slugify):
        return "pymdownx-lower"
    return "pymdownx"


def _heading_slugify(settings: Settings) -> str:
    """Return the slug function for headings with its arguments, or "" if none is set."""
    values = []
    for setting in settings.with_key("slugify"):
        # Tabs and plug-ins have a `slugify` of their own.
        if "pymdownx.tabbed" not in setting.keys and "plugins" not in setting.keys:
            values.append(setting.value)
    return " ".join(values)


GENERATOR: Generator = MkDocs()
