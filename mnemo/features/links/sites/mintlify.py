"""Mintlify: routes mirror the files beside `docs.json`."""

import re
from collections.abc import Iterator

from mnemo import formats
from mnemo.core.index.ignored import ignore_file_matcher
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import FROM_ROOT, INCLUDE, PAGE, Ref, Resolution
from mnemo.features.links.addresses import is_route, on_github
from mnemo.features.links.sites.doubts import unread_setting
from mnemo.features.links.sites.generator import Generator, paths_beside, paths_from, ref_at
from mnemo.features.links.sites.settings import Settings, route_of
from mnemo.features.links.sites.site import PageFolder, Site, Unknown
from mnemo.formats.source.languages import language_of

# The keys that bring in pages from elsewhere: an API's description, another settings file, or
# another repository.
_KEYS_THAT_ADD_PAGES = ("openapi", "asyncapi", "graphql", "sdk", "$ref", "sourceRef")
# The repository's own files, which Mintlify passes over in any folder.
_COMMUNITY_FILE = r"(?i:readme|license|contributing|contribute)\.md|CHANGELOG\.md"
_SNIPPET_FOLDERS = ("snippets/", "_snippets/")
# Of source code, Mintlify publishes only what a browser may load.
_WEB_SUFFIXES = (".js", ".jsx", ".ts", ".tsx", ".css", ".html", ".json", ".yaml", ".yml", ".xml")
# An entry that is made from the API's description: `GET /users` or `api.json GET /users`.
_API_ENTRY = r"\A\S+ (?:\S+ )?/"


class Mintlify(Generator):
    title = "Mintlify"
    suffixes = (".mdx", ".md")
    adds_base = True

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site | None:
        """Return the site that `docs.json` describes, or None if that file is another tool's.

        If it brings in pages from elsewhere, such as an OpenAPI file, any route may exist.
        """
        if not _are_mintlify_settings(settings):
            return None
        unread_keys = [key for key in _KEYS_THAT_ADD_PAGES if settings.with_key(key)]
        return Site(
            "mintlify",
            root,
            (PageFolder(root),),
            static=(root, paths.child(root, "public")),
            slugs="mintlify",
            markdown=formats.MDX,
            doubts=tuple(unread_setting(Unknown.ROUTES, key) for key in unread_keys),
        )

    def routes(
        self, site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
    ) -> list[str]:
        """Return a page's routes: its path without a suffix and, for an `index`, its folder too."""
        routes = [f"/{stem}"]
        if paths.name(stem) == "index":
            routes.append(route_of(paths.parent(stem)))
        return routes

    def implied_routes(self, site: Site, path: str) -> list[str]:
        """Return the routes of the folders above a page. Each leads to its first page."""
        inner_path = paths.relative(path, site.page_folders[0].folder)
        return [route_of(folder) for folder in paths.ancestors(inner_path)]

    def navigation(self, site: Site, path: str, settings: Settings) -> Iterator[Ref]:
        """Yield the items of each `pages` list in `navigation`, and each group's `root`."""
        for setting in settings.under("navigation"):
            is_entry = setting.keys[-2:-1] == ("pages",) or setting.keys[-1] == "root"
            # An entry such as `GET /users` is made from the API's description, and has no file.
            if is_entry and not re.search(_API_ENTRY, setting.value):
                yield ref_at(setting, PAGE, FROM_ROOT)

    def why_left_out(self, workspace: Workspace, site: Site, path: str) -> str:
        """Return why Mintlify does not publish a file, or "" if it does."""
        root = site.page_folders[0].folder
        inner_path = paths.relative(path, root)
        is_ignored = workspace.once_per_file(ignore_file_matcher, paths.child(root, ".mintignore"))
        if is_ignored(inner_path):
            return "is listed in `.mintignore`"
        if re.fullmatch(_COMMUNITY_FILE, paths.name(path)):
            return "is named like a repository's own file"
        if path.endswith(self.suffixes):
            return "is a snippet" if inner_path.startswith(_SNIPPET_FOLDERS) else ""
        if language_of(path) and not path.endswith(_WEB_SUFFIXES):
            return "is source code"
        return ""

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the files that an address may name, in the order to try them.

        Both `/setup` and `/setup.md` give `setup.mdx` and `setup.md`, as Mintlify serves a page at
        either. A route is tried as a file because the caller follows symlinks in looking for files,
        and so also finds a page in a linked folder.
        """
        # A `PAGE` is an entry of `navigation`, which is relative to the root even without a slash.
        if address.startswith("/") or ref.kind == PAGE:
            named = paths_from([site.page_folders[0].folder], address)
        else:
            named = paths_beside(source, address)
        if named and (is_route(address) or address.endswith(".md")):
            stem = named[0].removesuffix(".md")
            return [stem + suffix for suffix in self.suffixes]
        return named

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Return the file that a reference leads to, even an unpublished one if it is for GitHub.

        Plain Markdown among the pages, such as `AGENTS.md`, is mostly read in the repository.
        """
        if source.endswith(".md") and on_github(workspace, source, ref.text).found:
            return self.look_up(workspace, site, source, ref)
        return super().locate(workspace, site, source, ref)

    def built_url(self, site: Site, ref: Ref, address: str) -> str | None:
        """Return the URL to look up, or None for an include, which only names a file."""
        if ref.kind == INCLUDE:
            return None
        return address


def _are_mintlify_settings(settings: Settings) -> bool:
    """Return whether a `docs.json` is Mintlify's, and not another tool's."""
    # With no settings to go by, the caller gets Mintlify's defaults.
    if not settings.all or settings.under("navigation"):
        return True
    return "mintlify" in settings.text("$schema", if_computed="")


GENERATOR: Generator = Mintlify()
