"""The files and folders that the values in a site's settings name."""

import re
from enum import Enum, auto
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.features.links.sites.settings import is_index, plain_keys
from mnemo.features.links.sites.site import Site
from mnemo.formats.facts import Setting

# A word such as `guide` may be a title or a route, so only these keys can name a folder.
FOLDER_KEY = r"(?i).*(?:dirs?|directory|directories|dirname|_path)|path|src|source|watch"


class Origin(Enum):
    """What a path in a site's settings is relative to."""

    ROOT = auto()
    # The folder of the settings file.
    OWN_FOLDER = auto()
    # A folder of pages or of static files.
    CONTENT = auto()


class NamedPath(NamedTuple):
    path: str
    # The folder that the setting is relative to, and which of the site's folders that is.
    base: str
    origin: Origin


def path_named(workspace: Workspace, site: Site, file: str, setting: Setting) -> NamedPath | None:
    """Return the existing file or folder that a value in the settings `file` names, or None.

    The value is taken to be relative to the first likely folder in which it exists.
    """
    value = setting.value
    key = _own_key(setting)
    if key == "base" and value.strip("/") and len(plain_keys(setting)) > 1:
        # A nested `base` is the folder of pages that a sidebar group's links are relative to.
        bases = [(site.page_folders[0].folder, Origin.CONTENT)]
        may_be_folder = True
    else:
        bases = _possible_bases(site, file, value)
        may_be_folder = bool(re.fullmatch(FOLDER_KEY, key)) and not value.startswith("/")

    for base, origin in bases:
        path = paths.join(base, value.lstrip("/") or ".")
        if path is None or not workspace.find(path):
            continue
        # A bare word such as `guide` may be a title, so it only counts under a key like `docs_dir`.
        names_file = workspace.snapshot.is_file(path) and re.search("[./]", value)
        if names_file or may_be_folder:
            return NamedPath(path, base, origin)
        return None
    return None


def _own_key(setting: Setting) -> str:
    """Return a setting's last key. For an item of a list, that is the list's key."""
    for key in reversed(plain_keys(setting)):
        if not is_index(key):
            return key
    return ""


def _possible_bases(site: Site, file: str, value: str) -> list[tuple[str, Origin]]:
    """Return the folders that a path in the settings `file` may be relative to, likeliest first."""
    if value.startswith("/"):
        # `/logo.png` is in a static folder.
        return [(folder, Origin.CONTENT) for folder in site.static]
    return [
        (site.root, Origin.ROOT),
        (paths.parent(file), Origin.OWN_FOLDER),
        (site.page_folders[0].folder, Origin.CONTENT),
    ]
