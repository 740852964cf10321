"""Destinations that something other than a site's generator will replace."""

import re

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths

# rustdoc's links to items: `fn@mill::beat()`. One such as `std::fmt` has already passed for a URL.
_RUST_ITEM = r"`?(?:[a-z]+@)?\w+(?:::\w+)+(?:!|\(\))?`?"
# What the user of a template is to fill in: `link`, `0005-example.md` or `yyyymmdd-title.md`.
_PLACEHOLDER = r"(?i)link|url|(?:[0-9]+-example|(?:[xyn]{3,4}|yyyymmdd)(?:-[\w-]+)?)\.md"
_TEMPLATE_NAME = r"(?i)(?<![a-z])template(?![a-z])"
# Log4brains brings these files itself.
_LOG4BRAINS_FILE = r"/l4b-static/.*"


def is_placeholder(workspace: Workspace, source: str, written: str) -> bool:
    """Return whether a link's destination is not meant to name a file of the repository.

    It may be a rustdoc item such as `mill::beat()`, a placeholder such as `url` in a template, or a
    file that Log4brains supplies. Such a link is not reported as broken.
    """
    if re.fullmatch(_RUST_ITEM, written):
        return True
    if re.fullmatch(_PLACEHOLDER, written) and re.search(_TEMPLATE_NAME, paths.name(source)):
        return True
    if re.fullmatch(_LOG4BRAINS_FILE, written):
        return _has_file_above(workspace, source, ".log4brains.yml")
    return False


def _has_file_above(workspace: Workspace, path: str, name: str) -> bool:
    """Return whether any folder above `path` holds an entry called `name`."""
    return any(workspace.find(paths.child(folder, name)) for folder in paths.ancestors(path))
