"""Which files are a site's own, and which of those people keep up."""

import re

from mnemo.core.index.ignored import is_ignored
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.foreign import is_foreign, is_test_folder
from mnemo.core.model.roles import Role
from mnemo.core.snapshot.tree import FOLDER
from mnemo.features.links.moving.named_paths import path_named
from mnemo.features.links.scope import site_of, sites_of
from mnemo.features.links.sites.settings import written_settings
from mnemo.features.links.sites.site import Site
from mnemo.formats import PROSE
from mnemo.prose.living import is_historical_file

# Where generators look for templates and data without being told.
_TEMPLATE_FOLDERS = ("layouts", "data", "theme", "themes", "overrides")
# The files and folders in which a site at the repository's top may keep more of its settings.
_SETTINGS_NAME = r"(?i)sidebar|nav|menu|redirect"
_BUILT = (
    r"(?:\A|/)(?:dist|build|_build|_site|\.docusaurus|\.astro|\.next|cache)/"
    r"|[.-]lock(?:\.\w+)?\Z|\.min\.\w+\Z|\.(?:map|snap|xml)\Z|search[-_]?index"
)
# What a tool writes near the top of its output. A template computes the generator's name.
_BUILT_MARK = rb"""(?i)@generated|do not edit|<meta name=["']?generator["']? content=["']?\w"""
_HEAD_BYTES = 2000
# The lines of a minified bundle are longer than this on average.
_MINIFIED_LINE_BYTES = 1000
# A post is dated, but stays published, so its links must go on working.
_POST = r"(?:\A|/)_?(?:blog|posts|news)/"
_PAST_ROLES = {Role.RELEASES, Role.DECISION, Role.DIGEST, Role.STORE, Role.PAGE}


def own_places(workspace: Workspace, site: Site) -> set[str]:
    """Return the folders and files that make up a site."""
    places = {page_folder.folder for page_folder in site.page_folders}
    places.update(site.files, site.static)
    if site.root:
        return {site.root, *places}

    # The repository's top also holds the project that the site is about.
    if "" not in {page_folder.folder for page_folder in site.page_folders}:
        places.discard("")
    for file in site.files:
        for setting in written_settings(workspace, file):
            named = path_named(workspace, site, file, setting)
            if named and named.path and not _is_source_folder(workspace, named.path):
                places.add(named.path)
    for name in workspace.snapshot.children(""):
        if name in _TEMPLATE_FOLDERS or re.search(_SETTINGS_NAME, name):
            places.add(name)
    # `src/pages` has `src/components` beside it, and `.vitepress/config.ts` has a theme.
    for path in (*site.files, *(page_folder.folder for page_folder in site.page_folders)):
        places.add(path.partition("/")[0])
    return places


def _is_source_folder(workspace: Workspace, path: str) -> bool:
    """Tell whether a path is a folder with no template in it, such as the code of an API's docs."""
    node = workspace.snapshot.node(path)
    if node is None or node.kind != FOLDER:
        return False
    return not any(name.endswith(".html") for name in workspace.snapshot.children(path))


def is_kept_up(workspace: Workspace, site: Site, file: str) -> bool:
    """Tell whether a file in a site's places is written by hand, and describes the site today."""
    if file in site.files:
        return True
    if workspace.scope.is_excluded(file) or _is_of_another_site(workspace, site, file):
        return False
    inner_path = file.removeprefix(paths.child(site.root, ""))
    if is_foreign(inner_path) or any(map(is_test_folder, paths.parent(inner_path).split("/"))):
        return False
    if _is_history(workspace, file, inner_path):
        return False
    return not _is_built(workspace, file, inner_path)


def _is_of_another_site(workspace: Workspace, site: Site, file: str) -> bool:
    """Tell whether a file is a page of another site, or lies in one that is nested in this one."""
    if owner := site_of(workspace.scope, file):
        return owner != site
    for other in sites_of(workspace.scope):
        if len(other.root) > len(site.root) and paths.is_within(file, other.root):
            return True
    return False


def _is_history(workspace: Workspace, file: str, inner_path: str) -> bool:
    """Tell whether a file records the past, as a changelog does in any format."""
    if workspace.roles(file) & _PAST_ROLES:
        return True
    return is_historical_file(inner_path, PROSE) and not re.search(_POST, inner_path)


def _is_built(workspace: Workspace, file: str, inner_path: str) -> bool:
    """Tell whether a tool wrote a file, as it does a lock file or a site's output."""
    # A folder of pages may well be called `build`.
    is_page = site_of(workspace.scope, file) is not None and Role.LINKS in workspace.roles(file)
    if not is_page and re.search(_BUILT, inner_path):
        return True
    text = workspace.text(file)
    if not is_page and len(text) > _MINIFIED_LINE_BYTES * (text.count(b"\n") + 1):
        return True
    return bool(re.search(_BUILT_MARK, text[:_HEAD_BYTES])) or is_ignored(workspace, file)
