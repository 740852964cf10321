"""The marks in front matter that keep a page out of a build, such as `draft: true`.

They are indexed, so that a link depends on its page's mark and not on every edit of that page.
"""

from collections.abc import Iterator
from enum import Enum

from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model.facts import FrontMatter

# By mark and page.
_MARKED = NameKind("marked page", bool)


class Mark(Enum):
    """A key of front matter, with the value that makes it a mark."""

    DRAFT = "draft: true"
    HEADLESS = "headless: true"
    UNPUBLISHED = "published: false"


def mark_definitions(path: str, front: FrontMatter) -> Iterator[Definition]:
    """Yield an index entry for each mark in a page's front matter."""
    written = set()
    for field in front.fields:
        if field.shape == "scalar":
            # Front matter that was not parsed as YAML still has its comments.
            value = field.values[0].partition(" #")[0].strip()
            written.add(f"{field.key}: {value.lower()}")
    for mark in Mark:
        if mark.value in written:
            yield _MARKED, f"{mark.name} {path}", True


def is_marked(workspace: Workspace, path: str, mark: Mark) -> bool:
    """Return whether a site's page has the mark in its front matter."""
    return workspace.is_defined(_MARKED, f"{mark.name} {path}")
