"""Finding the folders that hold session digests."""

import re
from collections.abc import Iterable, Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.foreign import is_sample
from mnemo.core.model.roles import Role
from mnemo.formats import doc_format

# `sessions/_pending/a.md`, or once it is filed `sessions/2024-01/a.md`.
_DIGEST_PATH = r"(?P<folder>.+)/(?:_pending|[0-9]{4}-[0-9]{2})/[^/]+"
_SESSION_FIELD = rb"(?m)^session_id:"
_FRONT_MATTER_BYTES = 2000


def digest_folder(workspace: Workspace, path: str, name: str) -> str:
    """Give `sessions/` if a doc, whose `name` is `sessions/_pending/a.md`, has a `session_id`."""
    match = re.fullmatch(_DIGEST_PATH, name) if doc_format(name) else None
    if match and re.search(_SESSION_FIELD, workspace.text(path)[:_FRONT_MATTER_BYTES]):
        return f"{match['folder']}/"
    return ""


def unguarded_digests(workspace: Workspace, files: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield the digests that `digests.paths` lacks, each after its folder."""
    for path in files:
        if Role.DIGEST in workspace.roles(path):
            continue
        folder = digest_folder(workspace, path, workspace.show(path))
        if folder and not is_sample(folder):
            yield folder, path
