"""The sessions that digests record."""

from collections.abc import Iterator

from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model.roles import Role
from mnemo.features.digests.fields import digest_fields

# By the id as it is written, in digests whose front matter a command can edit.
SESSIONS = NameKind("session", bool)
# By the id in lower case, in any digest. The value is the id as it is written.
CLAIMED_SESSIONS = NameKind("claimed session", str)


def session_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Give the index a digest's `session_id`, so that the digests of one session are found."""
    if Role.DIGEST not in workspace.roles(path):
        return
    if session_id := workspace.front_matter(path).text("session_id"):
        # Only the name matters, so its value is a placeholder.
        yield SESSIONS, session_id, True
    if session_id := digest_fields(workspace, path).text("session_id"):
        yield CLAIMED_SESSIONS, session_id.lower(), session_id
