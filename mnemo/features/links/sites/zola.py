"""Zola: `@/` names a page by its file, and any other link is a URL."""

import re
from collections.abc import Iterator

from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import IN_HTML, Reach, Ref, Resolution, Target
from mnemo.core.snapshot.tree import FILE
from mnemo.features.links.addresses import decoded_path, is_route
from mnemo.features.links.scope import site_of
from mnemo.features.links.sites.generator import Generator, folders_named, paths_from
from mnemo.features.links.sites.options import option_list
from mnemo.features.links.sites.routes import routes_of, serve, site_key
from mnemo.features.links.sites.settings import Settings, route_of
from mnemo.features.links.sites.site import PageFolder, Site
from mnemo.features.links.sites.urls import routes_meant
from mnemo.formats.slugs import zola_slug

_INTERNAL = "@/"
_SECTION, _BUNDLE = "_index", "index"
# The `2024-05-01-` of a post's name, which may have a time too.
_DATE = r"\A[0-9]{4}-[0-9]{2}-[0-9]{2}(?:T[0-9:.]+(?:Z|[+-][0-9:]{5}))? ?[-_](?=.)"
# A later page of a section's list, compiled Sass, and the search index.
_BUILT = r"/page/[0-9]+/?\Z|\.(?:css|js|json)\Z"
# By site, the pages whose route is a transliteration that mnemo cannot make.
_UNSPELLED = NameKind("page without a known route", bool)
# The options.
_LANGUAGE, _THEME, _SLUGIFY, _KEEPS_DATES = "language", "theme", "slugify", "keeps dates"


class Zola(Generator):
    title = "Zola"

    def is_root(self, workspace: Workspace, root: str, file: str) -> bool:
        """Return whether `root` has Zola's folder of pages, as other tools have a `config.toml`."""
        return "content" in workspace.snapshot.children(root)

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site | None:
        """Return the site that `config.toml` describes, or None if that file is another tool's."""
        if settings.all and not settings.under("base_url"):
            return None
        languages = _other_languages(workspace, root, settings)
        theme = settings.text("theme")
        return Site(
            "zola",
            root,
            (PageFolder(paths.child(root, "content")),),
            static=tuple(folders_named(root, ["static"])),
            base=settings.base("base_url"),
            slugs="zola" if settings.text("slugify", "anchors", default="on") == "on" else "any",
            generated_prefixes=("/processed_images/", *_taxonomy_routes(settings, languages)),
            options=(
                *((_LANGUAGE, language) for language in languages),
                (_THEME, theme),
                (_SLUGIFY, settings.text("slugify", "paths", default="on")),
                (_KEEPS_DATES, settings.text("slugify", "paths_keep_dates")),
            ),
        )

    def routes(
        self, site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
    ) -> list[str]:
        """Return a page's route and then its aliases, or nothing if its slug cannot be told."""
        stem, language = _split_language(site, stem)
        aliases = ["/" + alias.lstrip("/") for alias in front.values("aliases")]
        if paths.name(stem) == _SECTION:
            return [route_of(language, paths.parent(stem)), *aliases]
        if stated := _text(front, "path"):
            return [route_of(stated), *aliases]
        if paths.name(stem) == _BUNDLE:
            stem = paths.parent(stem)
        slug = _slug(site, paths.name(stem), front)
        if not slug:
            return []
        return [route_of(language, paths.parent(stem), slug), *aliases]

    def why_left_out(self, workspace: Workspace, site: Site, path: str) -> str:
        """Return why a page is not built: it is a draft, in one, or not rendered."""
        if not path.endswith(".md"):
            return ""
        front = workspace.front_matter(path)
        if _text(front, "draft").lower() == "true":
            return "is a draft"
        if _text(front, "render").lower() == "false":
            return "has `render = false`"
        for folder in paths.ancestors(path):
            section = paths.child(folder, f"{_SECTION}.md")
            if not site.page_folder_of(folder) or not workspace.find(section):
                continue
            if _text(workspace.front_matter(section), "draft").lower() == "true":
                return "is in a section that is a draft"
        return ""

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the page that `@/guide/setup.md` names. Zola leaves any other link as a URL."""
        if _is_internal(ref, address) and address.endswith(".md"):
            return paths_from([site.page_folders[0].folder], address.removeprefix(_INTERNAL))
        return []

    def built_url(self, site: Site, ref: Ref, address: str) -> str | None:
        """Return a link's URL, or None for a link with `@/`, which only names a file."""
        if _is_internal(ref, address):
            return None
        return super().built_url(site, ref, address)

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Return the file that a reference leads to, which may be an asset beside a page."""
        located = super().locate(workspace, site, source, ref)
        address = decoded_path(ref.text)
        if located.reach not in (Reach.NO_FILE, Reach.UNKNOWN) or _is_internal(ref, address):
            return located
        if not address.endswith(".md"):
            for route in routes_meant(workspace, site, source, ref, address).routes:
                if asset := _asset_at(workspace, site, route):
                    return Resolution(Reach.FOUND, (Target(asset),))
        if located.file or address.endswith(".md"):
            # It is a draft, or a page's source, which is never served.
            return located
        if cause := _why_it_may_be_served(workspace, site, address):
            return Resolution(Reach.UNKNOWN, cause=cause)
        return located


def _is_internal(ref: Ref, address: str) -> bool:
    return address.startswith(_INTERNAL) and ref.notation != IN_HTML


def _text(front: FrontMatter, key: str) -> str:
    """Return a field of front matter. That in YAML may not have been parsed, and have quotes."""
    return front.text(key).strip("\"'")


def _other_languages(workspace: Workspace, root: str, settings: Settings) -> list[str]:
    """Return the site's languages besides the default one."""
    languages = set(settings.names("languages"))
    # A language's table may be empty, and then has no setting to be found by.
    for file in ("zola.toml", "config.toml"):
        text = workspace.text(paths.child(root, file)).decode()
        languages.update(re.findall(r"(?m)^\[languages\.([\w-]+)", text))
    return sorted(languages - {settings.text("default_language", default="en")})


def _taxonomy_routes(settings: Settings, languages: list[str]) -> Iterator[str]:
    """Yield the route of each taxonomy, such as `/tags/`, in each language."""
    root = settings.text("taxonomy_root")
    for setting in settings.with_key("taxonomies"):
        if setting.keys[-1] == "name":
            for language in ("", *languages):
                yield route_of(language, root, zola_slug(setting.value) or setting.value)


def _split_language(site: Site, stem: str) -> tuple[str, str]:
    """Return `guide/setup` and `fr` for `guide/setup.fr`. The default language is ""."""
    rest, _, language = stem.rpartition(".")
    if rest and language in option_list(site, _LANGUAGE):
        return rest, language
    return stem, ""


def _slug(site: Site, name: str, front: FrontMatter) -> str:
    """Return the last segment of a page's route, or "" if it cannot be told."""
    if site.option(_KEEPS_DATES) != "true":
        name = re.sub(_DATE, "", name)
    name = _text(front, "slug") or name
    if site.option(_SLUGIFY) == "safe":
        return re.sub(r'[<>:"/\\|?*]', "", name.rstrip(" ."))
    if site.option(_SLUGIFY) == "off":
        return name
    return zola_slug(name)


def _asset_at(workspace: Workspace, site: Site, route: str) -> str | None:
    """Return the file that is served at `route` because it lies by a folder's own page."""
    for folder in paths.ancestors(route.lstrip("/")):
        served = serve(workspace, site, route_of(folder))
        page = served.file if served else None
        if page is None:
            continue
        kind = paths.name(page).partition(".")[0]
        inner_path = route.removeprefix(route_of(folder))
        # A section brings only the files that lie directly in its folder.
        if kind == _BUNDLE or (kind == _SECTION and "/" not in inner_path):
            asset = workspace.find(paths.child(paths.parent(page), inner_path))
            if asset and asset.kind == FILE:
                return asset.path
    return None


def _why_it_may_be_served(workspace: Workspace, site: Site, address: str) -> str:
    """Return why the build may serve something at a URL that was not found, or ""."""
    if re.search(_BUILT, address):
        return "the build may add it"
    if site.option(_THEME) and address.startswith("/") and not is_route(address):
        return "the theme may bring it"
    if workspace.is_defined(_UNSPELLED, site_key(site, "")):
        return "Zola transliterates the names of some pages here"
    return ""


def unspelled_pages(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Yield an entry for the index if a file is a page of Zola's whose route cannot be told."""
    site = site_of(workspace.scope, path)
    if site is None or site.kind != "zola" or not path.endswith(".md"):
        return
    if workspace.snapshot.is_file(path) and not routes_of(workspace, site, path):
        yield _UNSPELLED, site_key(site, ""), True


GENERATOR: Generator = Zola(definers=[unspelled_pages])
