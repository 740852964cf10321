"""Signs that Zensical builds a site whose settings are in `mkdocs.yml`."""

import re
from collections.abc import Iterator

from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model import paths

# The files that may install the generator or run it, and the site's own settings.
_TELLING_NAMES = (
    r".*requirements.*\.(?:txt|in)|(?:pyproject|netlify|pixi|zensical)\.toml|Makefile"
    r"|[Jj]ustfile|(?:\.readthedocs|\.gitlab-ci|mkdocs)\.ya?ml"
)
# By their folder, such files. Only their paths are indexed.
_TELLING_FILES = NameKind("file that may name zensical", bool)
_WORKFLOWS = ".github/workflows"
# Its name outside a comment, or the setting of the theme that only it has.
_SIGN = rb"(?im)^[^#\n]*\bzensical\b|^ +variant: *[\"']?(?:classic|modern)\b"


def file_naming_zensical(workspace: Workspace, root: str) -> str:
    """Return a file which shows that Zensical may build the site at `root`, or "" if none does.

    This reads several files, so it is for a link that would otherwise be broken.
    """
    for path in _telling_files(workspace, root):
        if paths.name(path) == "zensical.toml" or re.search(_SIGN, workspace.text(path)):
            return path
    return ""


def _telling_files(workspace: Workspace, root: str) -> Iterator[str]:
    for folder in dict.fromkeys((root, paths.child(root, "docs"), "", _WORKFLOWS)):
        for file in workspace.files_defining(_TELLING_FILES, folder):
            yield file.path


def telling_file_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Yield a file that may name Zensical for the index, so that a new one is noticed."""
    folder = paths.parent(path)
    is_telling = folder == _WORKFLOWS or re.fullmatch(_TELLING_NAMES, paths.name(path))
    if is_telling and workspace.snapshot.is_file(path):
        yield _TELLING_FILES, folder, True
