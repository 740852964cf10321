"""A documentation site, as far as it decides how its files are read and its links resolve."""

from typing import NamedTuple

from mnemo.extract import formats
from mnemo.model import paths


class Mount(NamedTuple):
    """A folder of pages, and the route that it is served at."""

    folder: str
    route: str = "/"
    # What the generator calls such a folder, where it has several sorts.
    sort: str = ""
    # The file that lists its pages, and the folder whose pages stand in for those that it lacks.
    sidebar: str = ""
    fallback: str = ""


class Site(NamedTuple):
    kind: str
    root: str
    mounts: tuple[Mount, ...]
    static: tuple[str, ...] = ()
    # The path that it is published under, or empty if that is not known.
    base: str = "/"
    slugs: str = "github"
    # The format of its `.md` files, or empty if they are no pages.
    markdown: str = formats.MARKDOWN
    # The default one first. A page that a language lacks is served in that one.
    locales: tuple[str, ...] = ()
    # How the routes start that a build adds. "/" stands for any.
    generated: tuple[str, ...] = ()
    # The generator's own settings, by name.
    options: tuple[tuple[str, str], ...] = ()
    # The files that hold its settings, its navigation and its redirects.
    files: tuple[str, ...] = ()
    # The settings that only running them would give.
    unread: tuple[str, ...] = ()

    def option(self, name: str) -> str:
        return next((value for key, value in self.options if key == name), "")

    def mount_of(self, path: str) -> Mount | None:
        inside = (each for each in self.mounts if paths.is_within(path, each.folder))
        return max(inside, key=lambda each: len(each.folder), default=None)
