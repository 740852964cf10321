"""The sessions that digests record."""

from collections.abc import Iterator

from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model.roles import Role

SESSIONS = NameKind("session", bool)


def session_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Give the index a digest's `session_id`, so that two digests of one session are found."""
    if Role.DIGEST not in workspace.roles(path):
        return
    if session_id := workspace.front_matter(path).text("session_id"):
        # Only the name matters, so its value is a placeholder.
        yield SESSIONS, session_id, True
