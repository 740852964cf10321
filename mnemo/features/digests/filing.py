"""Which files are session digests, and whether each is filed or a draft."""

import re
from datetime import date

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.roles import Role
from mnemo.features.digests.fields import digest_fields, says

DRAFTS_FOLDER = "_pending"
APPLIED = "applied"
# `2026-05`.
_MONTH_FOLDER = r"[1-9][0-9]{3}-(?:0[1-9]|1[0-2])"
# `README`, `_index` or `May index`.
_INDEX_NAME = r"(?i)(?:^|[ _-])(?:index|readme)$"


def is_filed_digest(workspace: Workspace, path: str) -> bool:
    """Return whether `path` is an agent's session summary (a digest) that is no longer a draft.

    Moving one out of `_pending` files it, which claims that its tasks and decisions were copied
    into the vault.
    """
    return is_digest(workspace, path) and not _is_among_drafts(workspace, path)


def is_draft_digest(workspace: Workspace, path: str) -> bool:
    """Return whether `path` is an agent's session summary (a digest) still in `_pending`."""
    return is_digest(workspace, path) and _is_among_drafts(workspace, path)


def is_digest(workspace: Workspace, path: str) -> bool:
    """Return whether a note is a session digest: an agent's record of one working session.

    Its front matter says so, or it lies in a month's folder such as `2026-05` and is no index. One
    with broken YAML counts, so that it is reported. A file that cannot be read at all does not.
    """
    if Role.DIGEST not in workspace.roles(path) or workspace.failure(path):
        return False
    front = digest_fields(workspace, path)
    if says(front, "type", "session") or front.field("session_id"):
        return True
    if re.search(_INDEX_NAME, paths.stem(path)):
        return False
    return month_of(path) is not None


def month_of(path: str) -> date | None:
    """Return the first day of the month whose folder, such as `2026-05`, a file lies in."""
    folder = paths.name(paths.parent(path))
    return date.fromisoformat(f"{folder}-01") if re.fullmatch(_MONTH_FOLDER, folder) else None


def _is_among_drafts(workspace: Workspace, path: str) -> bool:
    return DRAFTS_FOLDER in paths.parent(workspace.show(path)).lower().split("/")
