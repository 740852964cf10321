"""Starlight: Astro's pages, and docs that fall back to the default language."""

import re
from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import FROM_ROOT, LOOSE, PAGE, Notation, Ref
from mnemo.features.links.sites.astro import (
    DOCS,
    Astro,
    astro_site,
    content_settings,
    starlight_options,
)
from mnemo.features.links.sites.doubts import unread_setting
from mnemo.features.links.sites.generator import Generator, ref_at
from mnemo.features.links.sites.marks import Mark, is_marked
from mnemo.features.links.sites.routes import real_folder
from mnemo.features.links.sites.settings import Settings, is_call, is_index, plain_keys
from mnemo.features.links.sites.site import PageFolder, Site, Unknown

# A folder such as `fr` or `pt-br`.
_LOCALE_FOLDER = r"[a-z]{2}(?:-\w{2,4})?"
# The functions that leave the slugs in their arguments as they are.
_KNOWN_CALLS = ("defineConfig()", "starlight()")


class Starlight(Astro):
    title = "Starlight"

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site | None:
        """Return the site that `astro.config` describes, or None if it does not use Starlight.

        It is an Astro site whose collection `docs` is served from the root.
        """
        # With no settings to go by, the caller gets Starlight's defaults.
        starlight = starlight_options(settings) if settings.all else settings
        if starlight is None:
            return None
        source = settings.folder(root, "srcDir", default="src")
        docs = real_folder(workspace, paths.child(source, "content/docs"))
        site = astro_site(workspace, root, settings)
        other_folders = [
            page_folder for page_folder in site.page_folders if page_folder.folder != docs
        ]
        doubts = site.doubts
        loader = content_settings(workspace, source).ending_in(
            "docs", "defineCollection()", "loader"
        )
        if loader and loader[0].value != "docsLoader()":
            doubts += (unread_setting(Unknown.ROUTES, "docs.loader"),)
        return site._replace(
            kind="starlight",
            page_folders=(PageFolder(docs, kind=DOCS), *other_folders),
            locales=_locales(workspace, docs, starlight),
            doubts=doubts,
        )

    def why_left_out(self, workspace: Workspace, site: Site, path: str) -> str:
        """Return why a doc is not built. In other collections, `draft` means what the site says."""
        page_folder = site.page_folder_of(path)
        if page_folder and page_folder.kind == DOCS and is_marked(workspace, path, Mark.DRAFT):
            return "is a draft"
        return ""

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

    def built_url(self, site: Site, ref: Ref, address: str) -> str | None:
        """Return a reference's URL in the built site, or None if it only names a file."""
        if ref.kind == PAGE:
            # This is a sidebar's slug, and its qualifier is the default locale: `/en/setup`.
            return f"/{ref.qualifier}/{address}".removesuffix("/index")
        return super().built_url(site, ref, address)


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
