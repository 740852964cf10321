"""Signs that Zensical builds a site whose settings are in `mkdocs.yml`."""

import re
from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths

# The files that may install the generator or run it, and the site's own settings.
_TELLING_NAMES = (
    r".*requirements.*\.(?:txt|in)|(?:pyproject|netlify|pixi)\.toml|Makefile|[Jj]ustfile"
    r"|(?:\.readthedocs|\.gitlab-ci|mkdocs)\.ya?ml"
)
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
    if workspace.find(own_settings := paths.child(root, "zensical.toml")):
        yield own_settings
    for folder in dict.fromkeys((root, paths.child(root, "docs"), "", _WORKFLOWS)):
        for name in sorted(workspace.snapshot.children(folder)):
            if folder == _WORKFLOWS or re.fullmatch(_TELLING_NAMES, name):
                yield paths.child(folder, name)
