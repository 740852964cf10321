"""Jekyll, which also builds GitHub Pages from Markdown that is written for GitHub."""

import re
from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import AS_CODE, FROM_ROOT, INCLUDE, LINK, PAGE, Reach, Ref, Resolution
from mnemo.features.links.addresses import decoded_path, is_route, on_github
from mnemo.features.links.sites.bases import with_base_as_written
from mnemo.features.links.sites.doubts import unread_plugin, unread_setting
from mnemo.features.links.sites.generator import Generator, paths_beside, paths_from, with_endings
from mnemo.features.links.sites.jekyll_routes import (
    COLLECTIONS_FOLDER,
    has_unread_defaults,
    is_included,
    is_listed,
    page_routes,
    patterns_of,
    route_options,
    split_stem,
)
from mnemo.features.links.sites.marks import Mark, is_marked
from mnemo.features.links.sites.options import Option, is_on, option_list
from mnemo.features.links.sites.routes import without_suffix
from mnemo.features.links.sites.settings import Settings
from mnemo.features.links.sites.site import Doubt, PageFolder, Site, Unknown
from mnemo.features.links.sites.urls import routes_meant
from mnemo.formats import doc_format

# The plug-ins that are known to add no page, or whose pages are allowed for.
_KNOWN_PLUGINS = (
    r"feed|seo|sitemap|redirect-from|emoji|mentions|avatar|gist|relative-links|remote-theme"
    r"|include-cache|metadata|github-pages|optional-front-matter|readme-index|default-layout"
    r"|titles-from-headings|last-modified|compose"
)
# Jekyll loads the gems of this group of a Gemfile, whatever its settings list.
_PLUGIN_GROUP = (
    rb"(?m)^group[ (]+:jekyll_plugins\b.*(?:\n(?!end\b|group\b).*)*+|^gem\b.*:jekyll_plugins"
)
_GEM = rb"""(?m)^[ \t]*gem[ (]+["']([\w-]+)"""
# The options of kramdown that change the ids of headings.
_ID_OPTIONS = ("auto_id_prefix", "auto_id_stripping", "transliterated_header_ids")
# GitHub Pages makes no page of these, unless they have front matter.
_COMMUNITY_FILE = (
    r"(?i)licen[cs]e|copying|code_of_conduct|contributing|issue_template|pull_request_template"
)
# The suffixes of the sources that Jekyll compiles, by that of their output.
_COMPILED_FROM = {"css": (".scss", ".sass"), "js": (".coffee",)}

# The names of a site's options. The first two are lists.
_EXCLUDED = "excluded"
_WITHOUT_OUTPUT = "without output"
_BUILDS_UNPUBLISHED = "builds unpublished"


class Jekyll(Generator):
    title = "Jekyll"
    suffixes = (".md", ".markdown", ".html")
    adds_base = True
    is_read_on_github = True

    def is_root(self, workspace: Workspace, root: str, file: str) -> bool:
        """Return False for Jupyter Book and Hexo, whose settings file has the same name."""
        return {"_toc.yml", "scaffolds"}.isdisjoint(workspace.snapshot.children(root))

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site | None:
        """Return the site that `_config.yml` describes, or None if that file is Hexo's."""
        if settings.under("source_dir"):
            # This key is Hexo's.
            return None
        pages = settings.folder(root, "source")
        return Site(
            "jekyll",
            root,
            (PageFolder(pages),),
            static=(pages,),
            base=settings.base("baseurl") or "/",
            slugs="kramdown",
            generated_prefixes=("/assets/", "/css/", "/feed/"),
            doubts=(*_route_doubts(workspace, root, pages, settings), *_anchor_doubts(settings)),
            options=(*route_options(settings), *_exclusion_options(settings)),
        )

    def routes(
        self, site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
    ) -> list[str]:
        return page_routes(site, stem, front)

    def ids(self, site: Site, path: str, front: FrontMatter) -> list[str]:
        """Return what `{% post_url %}` may call a post: its path without `_posts`, or its name."""
        if "_posts/" not in path:
            return []
        inner_path = paths.relative(path, site.page_folders[0].folder)
        above, _, below = without_suffix(inner_path).rpartition("_posts/")
        return list(dict.fromkeys((above + below, below, paths.stem(path), f"/{above}{below}")))

    def why_left_out(self, workspace: Workspace, site: Site, path: str) -> str:
        """Return why Jekyll neither builds nor copies a file, or "" if it does."""
        if is_marked(workspace, path, Mark.UNPUBLISHED) and not is_on(site, _BUILDS_UNPUBLISHED):
            return "has `published: false`"
        inner_path = paths.relative(path, site.page_folders[0].folder)
        if is_included(site, inner_path):
            return ""
        if is_listed(inner_path, option_list(site, _EXCLUDED)):
            return "is listed in `exclude`"
        collection = split_stem(site, inner_path).collection
        if collection in option_list(site, _WITHOUT_OUTPUT):
            return "is in a collection without `output: true`"
        if collection == "drafts" and collection not in patterns_of(site):
            return "is a draft"
        return ""

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the files that a Liquid tag or a plain link in `source` may name."""
        pages = site.page_folders[0].folder
        if ref.kind == INCLUDE and ref.inclusion == AS_CODE:
            # `{% include a.html %}`, which the parser tells from `include_relative` by `AS_CODE`.
            return paths_from([paths.child(pages, "_includes")], address)
        if ref.kind == INCLUDE:
            # `{% include_relative a.md %}`
            return paths_beside(source, address)
        if ref.kind == PAGE:
            # `{% link a.md %}` or `{% post_url a %}`
            collections = paths.child(pages, site.option(COLLECTIONS_FOLDER))
            return paths_from([pages, collections], address)
        if is_route(address):
            return []
        # GitHub Pages turns a link to a Markdown file into one to its page.
        if address.startswith("/") or ref.notation == FROM_ROOT:
            return paths_from([pages], address)
        return paths_beside(source, address)

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Return the file that a reference leads to, allowing for what the build supplies."""
        located = super().locate(workspace, site, source, ref)
        address = decoded_path(ref.text)
        if ref.kind == INCLUDE:
            # The parser marks `{% include %}` as `AS_CODE`, unlike `{% include_relative %}`.
            if located.dangles and ref.inclusion == AS_CODE:
                return Resolution(Reach.UNKNOWN, cause="the theme may bring it")
            return located
        if located.dangles and _is_made_from_a_file(workspace, site, source, ref, address):
            return Resolution(Reach.GUESSED)
        if ref.kind != LINK or doc_format(address) or on_github(workspace, source, ref.text).found:
            return located
        # The link is a URL that Jekyll leaves as it is, and that does not work on GitHub.
        if located.file and _is_community_file(workspace, site, located.file):
            cause = f"`{workspace.show(located.file)}` has no front matter, so it is no page"
            return Resolution(Reach.NO_FILE, located.targets, cause=cause)
        return with_base_as_written(site, ref, located)


def _is_community_file(workspace: Workspace, site: Site, path: str) -> bool:
    """Return whether a doc such as `CONTRIBUTING.md` is copied as it is, and makes no page."""
    if not doc_format(path) or not re.fullmatch(_COMMUNITY_FILE, paths.stem(path)):
        return False
    inner_path = paths.relative(path, site.page_folders[0].folder)
    return not is_included(site, inner_path) and not workspace.text(path).startswith(b"---")


def _is_made_from_a_file(
    workspace: Workspace, site: Site, source: str, ref: Ref, address: str
) -> bool:
    """Return whether the build writes a link's file from one with another path.

    It compiles `look.scss` to `look.css`, and copies `_kilns/a.png` to `/kilns/a.png`.
    """
    pages = site.page_folders[0].folder
    collections = paths.child(pages, site.option(COLLECTIONS_FOLDER))
    sources = []
    for route in routes_meant(workspace, site, source, ref, address).routes:
        stem, _, suffix = route.rpartition(".")
        sources += with_endings(paths_from([pages], stem), _COMPILED_FROM.get(suffix, ()))
        if not is_route(route) and not doc_format(route):
            sources += _sources_in_collections(site, collections, route)
    return any(map(workspace.find, sources))


def _sources_in_collections(site: Site, folder: str, route: str) -> Iterator[str]:
    """Yield the files of the collections in `folder` that would be copied to `route`."""
    for name, pattern in patterns_of(site).items():
        prefix, has_path, _ = pattern.replace(":collection", name).partition(":path")
        if has_path and route.startswith(prefix):
            yield from paths_from([paths.child(folder, f"_{name}")], route.removeprefix(prefix))


def _exclusion_options(settings: Settings) -> Iterator[Option]:
    """Yield the names and values of the settings that decide which files are left out."""
    yield _BUILDS_UNPUBLISHED, settings.text("unpublished")
    for pattern in settings.values("exclude"):
        yield _EXCLUDED, pattern
    for name in settings.plugin_names("collections"):
        output = settings.text("collections", name, "output", default="false", if_computed="")
        # What a YAML alias or merge key brings is not known.
        is_alias = settings.is_computed("collections", name)
        is_merged = bool(settings.under("collections", name, "<<"))
        if output == "false" and name != "posts" and not is_alias and not is_merged:
            yield _WITHOUT_OUTPUT, name


def _route_doubts(
    workspace: Workspace, root: str, pages: str, settings: Settings
) -> Iterator[Doubt]:
    """Yield the plug-ins and the settings that may give a site routes which are not known."""
    # `gems` is the older name of `plugins`.
    plugins = [*settings.plugin_names("plugins"), *settings.plugin_names("gems")]
    for group in re.findall(_PLUGIN_GROUP, workspace.text(paths.child(root, "Gemfile"))):
        plugins += [gem.decode() for gem in re.findall(_GEM, group)]
    for name in plugins:
        if not re.search(_KNOWN_PLUGINS, name):
            yield unread_plugin(Unknown.ROUTES, name)
    for folder in paths_from([pages], settings.text("plugins_dir", default="_plugins")):
        if workspace.find(folder):
            yield unread_setting(Unknown.ROUTES, f"{paths.name(folder)}/")
    for key in ("paginate", "markdown_ext"):
        if settings.under(key):
            yield unread_setting(Unknown.ROUTES, key)
    if has_unread_defaults(settings):
        yield unread_setting(Unknown.ROUTES, "defaults")
    if not settings.under("url") and not settings.under("baseurl"):
        # A project site's base is the repository's name, which its settings need not say.
        yield Doubt(Unknown.ROUTES, "the settings have no `url` to say where the site is served")


def _anchor_doubts(settings: Settings) -> Iterator[Doubt]:
    """Yield the settings that make headings' ids differ from those of kramdown's GFM parser."""
    if settings.text("markdown", default="kramdown").lower() != "kramdown":
        yield unread_setting(Unknown.ANCHORS, "markdown")
    if settings.text("kramdown", "input", default="GFM").upper() != "GFM":
        yield unread_setting(Unknown.ANCHORS, "kramdown.input")
    for key in _ID_OPTIONS:
        if settings.text("kramdown", key) not in ("", "false"):
            yield unread_setting(Unknown.ANCHORS, f"kramdown.{key}")


GENERATOR: Generator = Jekyll()
