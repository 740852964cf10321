"""Starlight: Astro's pages, and docs that fall back to the default language."""

import re
from collections.abc import Iterator, Mapping, Sequence

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import FROM_ROOT, INCLUDE, LOOSE, PAGE, Notation, Ref
from mnemo.features.links.addresses import is_route
from mnemo.features.links.sites.generator import (
    ANY_ROUTE,
    Generator,
    paths_beside,
    paths_rooted_or_beside,
    ref_at,
)
from mnemo.features.links.sites.settings import Settings, is_call, is_index, plain_keys, route_of
from mnemo.features.links.sites.site import PageFolder, Site
from mnemo.formats import doc_format
from mnemo.formats.facts import Setting
from mnemo.formats.slugs import github_slug

# The plug-ins and integrations that are known to add no page.
_KNOWN_PLUGINS = (
    r"\A(?:starlight|mdx|markdoc|react|preact|vue|svelte|solid\w*|sitemap|tailwind|icon)\("
    r"|valid|docsearch|zoom|theme|llms|mermaid|expressive|catppuccin"
)
# A folder such as `fr` or `pt-br`.
_LOCALE_FOLDER = r"[a-z]{2}(?:-\w{2,4})?"
# The functions that leave the slugs in their arguments as they are.
_KNOWN_CALLS = ("defineConfig()", "starlight()")
_DOCS = "docs"


class Starlight(Generator):
    title = "Starlight"
    suffixes = (".md", ".mdx", ".mdoc", ".astro", ".html", ".js", ".ts")

    def merge_settings(
        self, root: str, files: Mapping[str, Sequence[Setting]]
    ) -> Iterator[Setting]:
        """Yield the settings of the main file alone. The others only hold sidebars."""
        yield from next(iter(files.values()), ())

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site | None:
        """Return the site that `astro.config` describes, or None if it does not use Starlight.

        Its pages are Starlight's in `src/content/docs`, and Astro's own in `src/pages`.
        """
        starlight = _starlight_options(settings)
        if starlight is None:
            return None
        source = settings.folder(root, "srcDir", default="src")
        docs = paths.child(source, "content/docs")
        has_other_plugin = starlight.has_plugin_besides(_KNOWN_PLUGINS, "plugins")
        has_other_integration = settings.has_plugin_besides(_KNOWN_PLUGINS, "integrations")
        # An unknown plug-in or integration may add any route.
        generated = (ANY_ROUTE,) if has_other_plugin or has_other_integration else ()
        return Site(
            "starlight",
            root,
            (PageFolder(docs, kind=_DOCS), PageFolder(paths.child(source, "pages"))),
            static=(settings.folder(root, "publicDir", default="public"),),
            base=settings.base("base"),
            slugs="astro",
            locales=_locales(workspace, docs, starlight),
            generated_prefixes=generated,
        )

    def routes(
        self, site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
    ) -> list[str]:
        """Return a page's route. Astro builds no file whose name starts with an underscore."""
        if paths.name(stem).startswith("_"):
            return []
        if page_folder.kind == _DOCS:
            stem = front.text("slug") or "/".join(map(github_slug, stem.split("/")))
        if paths.name(stem) == "index":
            stem = paths.parent(stem)
        return [route_of(stem)]

    def navigation(self, site: Site, path: str, settings: Settings) -> Iterator[Ref]:
        """Yield the slugs and links of the sidebar, in the main settings or a file of its own."""
        default_locale = site.locales[0] if site.locales else ""
        is_main_file = path == site.files[0]
        for setting in settings.all:
            keys = plain_keys(setting)
            if not _is_sidebar_entry(keys) or (is_main_file and "sidebar" not in keys):
                continue
            # A function, or the code that imports a sidebar's file, may change a slug. It is then
            # `LOOSE`, which means that it is no fault if it is not found.
            is_in_unknown_call = any(
                is_call(key) and key not in _KNOWN_CALLS for key in setting.keys
            )
            notation: Notation = FROM_ROOT if is_main_file and not is_in_unknown_call else LOOSE
            yield ref_at(setting, PAGE, notation, qualifier=default_locale)

    def redirects(self, site: Site, settings: Settings) -> Iterator[tuple[str, str]]:
        """Yield the host's redirects and Astro's: `{'/a': '/b'}` or `{'/a': {destination}}`."""
        yield from super().redirects(site, settings)
        for setting in settings.under("redirects"):
            match plain_keys(setting):
                case (_, old_route) | (_, old_route, "destination", *_):
                    if old_route.startswith("/"):
                        yield old_route, setting.value

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the file that an include or an asset names. A link to a page is a URL."""
        if ref.kind == INCLUDE:
            return paths_beside(source, address)
        # A `PAGE` is a sidebar's slug, which is looked up as a route too.
        if ref.kind == PAGE or is_route(address) or doc_format(address):
            return []
        return paths_rooted_or_beside(site.root, source, address)

    def built_url(self, site: Site, ref: Ref, address: str) -> str | None:
        """Return a reference's URL in the built site, or None if it only names a file."""
        if ref.kind == PAGE:
            # This is a sidebar's slug, and its qualifier is the default locale: `/en/setup`.
            return f"/{ref.qualifier}/{address}".removesuffix("/index")
        return super().built_url(site, ref, address)


def _starlight_options(settings: Settings) -> Settings | None:
    """Return what Astro's settings pass to `starlight()`, or None if they do not use it."""
    # With no settings to go by, the caller gets Starlight's defaults.
    if not settings.all:
        return settings
    for setting in settings.all:
        if setting.value.startswith("starlight("):
            return settings.within(*plain_keys(setting))
    return None


def _locales(workspace: Workspace, docs: str, starlight: Settings) -> tuple[str, ...]:
    """Return the default locale and then all the locales, or nothing for an untranslated site.

    The default is "" if its routes have no prefix, which Starlight calls the `root` locale.
    """
    locales = starlight.names("locales")
    if not locales and starlight.under("locales"):
        # They come from another file, so the folders must tell.
        folders = sorted(workspace.snapshot.children(docs))
        locales = [folder for folder in folders if re.fullmatch(_LOCALE_FOLDER, folder)]
    if not locales:
        return ()
    default = starlight.text("defaultLocale", default="root", if_computed="root")
    if default == "root" or default not in locales:
        default = ""
    return (default, *locales)


def _is_sidebar_entry(keys: tuple[str, ...]) -> bool:
    """Return whether keys lead to a `slug`, a `link`, or a bare slug in a list of items."""
    match keys:
        case (*_, "slug" | "link"):
            return True
        case (*_, "items" | "sidebar", last_key):
            return is_index(last_key)
    return False


GENERATOR: Generator = Starlight()
