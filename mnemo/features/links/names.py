"""The names that links lead to."""

from mnemo.core.index.workspace import LocalKind, NameKind, Workspace
from mnemo.core.model.facts import Doc


def _anchors(_workspace: Workspace, _path: str, doc: Doc) -> dict[str, bool]:
    """Return a doc's anchors as names that a link's fragment can look up. They need no value."""
    return dict.fromkeys(doc.anchors, True)


ANCHORS = LocalKind("anchor", _anchors)
# The files that a site's page may take its text from, and the labels that Sphinx pages define.
INCLUDED = NameKind("included", bool)
LABELS = NameKind("label", bool)
