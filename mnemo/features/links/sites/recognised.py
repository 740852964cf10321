"""A generator that is only recognised: its links are read as a generic site's, and in doubt."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import FOREIGN, Ref, Resolution
from mnemo.features.links.sites.generator import folders_named, paths_from
from mnemo.features.links.sites.generic import Generic, page_route
from mnemo.features.links.sites.recognised_rows import PageList, RecognisedRow
from mnemo.features.links.sites.selection import Selection
from mnemo.features.links.sites.settings import Settings, route_of
from mnemo.features.links.sites.site import Doubt, PageFolder, Site, Unknown
from mnemo.formats import doc_format

# A key and its path in any syntax: `root: docs`, `"root": "docs"`, `PATH = "docs"`, `setRoot("a")`,
# `root: path.join(__dirname, "docs")` or a template that starts with `${__dirname}/`.
_SETTING = (
    r"""\b(?:%s)["']? *[:=(] *(?:[\w.]+\(__dirname, *)?["'`]?"""
    r"(?:\$\{__dirname\}/)?([\w./-]+)"
)
_COMMENT_LINE = r"(?m)^[ \t]*+(?:#|//).*"
# A path or a glob in a list. A comma ends it, but for one in `{md,yml}`.
_ENTRY = r"""(?:[^\s"',{}\\]|\{[^{}]*+\})++"""
# A glob with more commas would have too many choices.
_MAX_COMMAS = 9
_README = "README.md"


class Recognised(Generic):
    def __init__(self, row: RecognisedRow) -> None:
        super().__init__()
        self._row = row
        self.title = row.title

    def is_root(self, workspace: Workspace, root: str, file: str) -> bool:
        """Return whether a settings file is this generator's, and it has pages to publish."""
        if not self._row.sign.holds(workspace.snapshot, file):
            return False
        text = _settings_text(workspace, self._row, root)
        folders = _folders(workspace, self._row, root, text)
        return bool(_pages(workspace, self._row, root, text, folders))

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site:
        """Return the site at `root`, of which only the folders and the pages are known.

        Many such settings files are in a language that has no reader, so their text is searched.
        """
        row = self._row
        text = _settings_text(workspace, row, root)
        existing = _folders(workspace, row, root, text)
        folders = existing or [root]
        routes = [row.route.format(folder=paths.name(folder)) for folder in folders]
        if stated := _values_of(row.routed_by, text):
            routes[0] = stated[0]
        static = [*folders_named(root, row.static), *folders_named(folders[0], row.static)]
        cause = f"{row.title} builds the site, and its rules are not read"
        return Site(
            row.name,
            root,
            tuple(map(PageFolder, folders, map(route_of, routes))),
            static=tuple(dict.fromkeys((*static, *folders))),
            slugs="any",
            doubts=(Doubt(Unknown.PAGES | Unknown.ANCHORS, cause),),
            selection=Selection(
                pages=tuple(_pages(workspace, row, root, text, existing)),
                exceptions=() if row.shows_readme else (_README,),
            ),
        )

    def routes(
        self, site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
    ) -> list[str]:
        """Return the page's own route and then a generic site's, below that of its folder."""
        if self._row.is_flat:
            name = paths.name(stem)
            return [f"/{name.lower()}.html", f"/{name}.html"]
        routes = [_own_route(self._row, stem), *super().routes(site, page_folder, stem, front)]
        return [page_folder.route + route.removeprefix("/") for route in dict.fromkeys(routes)]

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the files that a generic site would try, or that which an alias names."""
        alias = self._row.root_alias
        if alias and address.startswith(alias):
            return paths_from([site.root], address.removeprefix(alias))
        return super().candidate_files(site, source, ref, address)

    def built_url(self, site: Site, ref: Ref, address: str) -> str | None:
        """Return a link's URL. In a flat site, a doc's bare name leads to its page."""
        if self._row.is_flat and doc_format(address) and "/" not in address:
            address = f"{paths.stem(address)}.html"
        return super().built_url(site, ref, address)

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Return the file that a reference leads to. One that is no path is not checked."""
        if self._is_no_path(ref):
            return FOREIGN
        return super().locate(workspace, site, source, ref)

    def intended_path(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> str | None:
        """Return the path that a reference points at, or None if a move must leave it alone."""
        # In a flat site, a link to what the build makes is the same from every folder.
        is_built_file = self._row.is_flat and not ref.text.startswith(".")
        if self._is_no_path(ref) or is_built_file:
            return None
        return super().intended_path(workspace, site, source, ref)

    def _is_no_path(self, ref: Ref) -> bool:
        return re.fullmatch(self._row.no_path, unquote(ref.text)) is not None


def _own_route(row: RecognisedRow, stem: str) -> str:
    """Return the route that a repair writes, and from which the page's relative URLs start."""
    # A folder such as `(guides)` only groups pages.
    segments = [segment for segment in stem.split("/") if not segment.startswith("(")]
    is_folder_page = bool(segments) and page_route(segments[-1]) == "/"
    if is_folder_page:
        segments.pop()
    route = page_route(stem) if row.drops_numbers else route_of(*segments)
    if route == "/" or (is_folder_page and row.ending):
        return route
    return route.removesuffix("/") + row.ending


def _settings_text(workspace: Workspace, row: RecognisedRow, root: str) -> str:
    """Return the text of the site's settings file without its lines of comment, or ""."""
    for name in row.files:
        # A doc, such as a summary, only shows that the site is there.
        if not doc_format(name) and (text := workspace.text(paths.child(root, name))):
            return re.sub(_COMMENT_LINE, "", text.decode())
    return ""


def _values_of(keys: str, text: str) -> list[str]:
    """Return the paths that a text gives to the settings whose names match the regex `keys`."""
    if not keys:
        return []
    return re.findall(_SETTING % keys, text)


def _folders(workspace: Workspace, row: RecognisedRow, root: str, text: str) -> list[str]:
    """Return the site's folders of pages that exist, the main one first. `text` is its settings."""
    names = _values_of(row.moved_by, text) or list(row.folders)
    names += _values_of(row.extended_by, text)
    folders: list[str] = []
    for name in names:
        folder = paths.join(root, name.lstrip("/") or ".")
        if folder is None or folder in folders or not workspace.snapshot.children(folder):
            continue
        # A further folder that holds the site itself is a source of code or data.
        if not folders or not paths.is_within(root, folder):
            folders.append(folder)
    return folders


def _pages(
    workspace: Workspace, row: RecognisedRow, root: str, settings_text: str, folders: list[str]
) -> list[str]:
    """Return the files, folders and globs of the docs that the generator publishes."""
    if row.page_list is None or not folders:
        return folders
    if row.page_list.file:
        text = workspace.text(paths.child(folders[0], row.page_list.file)).decode()
        entries = [row.page_list.file] if text else []
    else:
        text = settings_text
        entries = []
    entries += _entries(row.page_list, text)
    if not entries and row.page_list.is_optional:
        return folders
    globs = set()
    for folder in folders:
        for entry in entries:
            if (path := paths.join(folder, entry)) is not None:
                globs.add(_glob_for(workspace, root, path))
    return sorted(globs)


def _entries(page_list: PageList, text: str) -> Iterator[str]:
    """Yield the paths and globs in a list of pages."""
    for match in re.finditer(page_list.pattern, text):
        if not match.lastindex:
            continue
        listed = match[match.lastindex].strip()
        # One doc's path may hold spaces.
        is_one_doc = doc_format(listed) and listed.count(".") == 1
        for entry in [listed] if is_one_doc else re.findall(_ENTRY, listed):
            if entry.count(",") <= _MAX_COMMAS:
                # DocFX writes `**.md` for `**/*.md`.
                yield unquote(entry).replace("**.", "**/*.")


def _glob_for(workspace: Workspace, root: str, listed: str) -> str:
    """Return a glob for the docs that an entry of a list of pages stands for.

    A page brings the docs beside it, since a new one is often written before it is listed. That
    does not hold in the site's root, where a project keeps docs such as `CONTRIBUTING.md`.
    """
    if "*" in listed:
        return listed
    if workspace.snapshot.children(listed):
        return paths.child(listed, "*.md")
    if "." not in paths.name(listed):
        listed += ".md"
    if paths.parent(listed) == root or not doc_format(listed):
        return listed
    return paths.child(paths.parent(listed), "*.md")
