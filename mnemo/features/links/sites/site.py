"""A documentation site, as far as it decides how its files are read and its links resolve."""

from enum import Flag, auto
from typing import NamedTuple

from mnemo import formats
from mnemo.core.model import paths
from mnemo.features.links.sites.selection import Selection


class Unknown(Flag):
    """What mnemo cannot know about a site, because only its build would tell."""

    NOTHING = 0
    # The routes that it serves.
    ROUTES = auto()
    # The source files that its build adds, such as a generated `api.md`.
    FILES = auto()
    # The anchors and labels that its pages define.
    ANCHORS = auto()
    PAGES = ROUTES | FILES


class Doubt(NamedTuple):
    """Something in a site that mnemo does not read, such as a plug-in."""

    about: Unknown
    # It follows "`a.md` was not found, but": "the plug-in `loom` may add it".
    cause: str


class PageFolder(NamedTuple):
    """A folder of pages, and the route that it is served at."""

    folder: str
    route: str = "/"
    # What the generator calls such a folder, where it has several kinds: "docs" or "blog".
    kind: str = ""
    # The file that lists its pages, such as `sidebars.js`.
    sidebar: str = ""
    # For a translation, the folder of the originals, which supplies the pages that it lacks.
    original_folder: str = ""


class Site(NamedTuple):
    # The name of its generator.
    kind: str
    # The folder that the paths in its settings are relative to.
    root: str
    # Its folders of pages, the main one first.
    page_folders: tuple[PageFolder, ...]
    # The folders whose files are served as they are.
    static: tuple[str, ...] = ()
    # The path that it is published under, or empty if that is not known.
    base: str = "/"
    # The name of the rule by which its headings become anchors.
    slugs: str = "github"
    # The rows of `DIALECTS` that its settings turn on, besides its generator's own.
    extensions: tuple[str, ...] = ()
    # The format of its `.md` files, or empty if they are no pages.
    markdown: str = formats.MARKDOWN
    # The default one first, which is "" if its routes have no prefix. A page that a language
    # lacks is served in the default one.
    locales: tuple[str, ...] = ()
    # Prefixes of the routes that a build adds, such as `/tags/`.
    generated_prefixes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    # A plug-in or a template may define the `label` of a page's `[text][label]`.
    may_define_labels: bool = False
    # The generator's own settings, by name.
    options: tuple[tuple[str, str], ...] = ()
    # The files that hold its settings, its navigation and its redirects.
    files: tuple[str, ...] = ()
    # What its computed settings hide.
    unknown: Unknown = Unknown.NOTHING
    # The settings that are to blame for `unknown`, as messages name them.
    unreadable_settings: tuple[str, ...] = ()
    # Which docs in its folders are pages, if not all are.
    selection: Selection | None = None

    def doubt_about(self, subject: Unknown) -> str:
        """Return why the site may have more routes, files or anchors than mnemo sees, or ""."""
        if self.unknown & subject:
            return "the site's settings cannot be read without running them"
        for doubt in self.doubts:
            if doubt.about & subject:
                return doubt.cause
        return ""

    def option(self, name: str) -> str:
        """Return the first value of one of the generator's own settings, or "" if it has none."""
        for key, value in self.options:
            if key == name:
                return value
        return ""

    def page_folder_of(self, path: str) -> PageFolder | None:
        """Return the innermost folder of pages that holds `path`, if any does."""
        enclosing = [
            page_folder
            for page_folder in self.page_folders
            if paths.is_within(path, page_folder.folder)
        ]
        return max(enclosing, key=lambda page_folder: len(page_folder.folder), default=None)
