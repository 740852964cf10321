"""Which files are session digests, and whether each is filed or a draft."""

import re

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import Doc
from mnemo.core.model.roles import Role

DRAFTS_FOLDER = "_pending"
APPLIED = "applied"
# `2026-05`.
_MONTH_FOLDER = r"[0-9]{4}-(?:0[1-9]|1[0-2])"
# `README`, `_index` or `May index`.
_INDEX_NAME = r"(?i)(?:^|[ _-])(?:index|readme)$"
# A line that starts with `session_id:` or `type: session`.
_DIGEST_FIELD = rb"(?m)^(?:session_id:|type:\s*[\"']?session\b)"


def is_digest(doc: Doc, path: str) -> bool:
    """Return whether a note is a session digest: an agent's record of one working session.

    Its front matter says so, or it lies in a month's folder such as `2026-05` and is no index.
    """
    front = doc.front_matter
    if front and (front.text("type") == "session" or front.field("session_id")):
        return True
    if re.search(_INDEX_NAME, paths.stem(path)):
        return False
    return bool(re.fullmatch(_MONTH_FOLDER, paths.name(paths.parent(path))))


def is_filed_digest(workspace: Workspace, path: str) -> bool:
    """Return whether `path` is an agent's session summary (a digest) that is no longer a draft.

    Moving one out of `_pending` files it, which claims that its tasks and decisions were copied
    into the vault. A digest with broken YAML counts, so that it is reported. A file that cannot be
    read at all does not.
    """
    if Role.DIGEST not in workspace.roles(path) or workspace.failure(path):
        return False
    if is_digest(workspace.doc(path), path) or _is_malformed_digest(workspace, path):
        return not _is_among_drafts(workspace, path)
    return False


def is_draft_digest(workspace: Workspace, path: str) -> bool:
    """Return whether `path` is an agent's session summary (a digest) still in `_pending`."""
    if Role.DIGEST not in workspace.roles(path) or not _is_among_drafts(workspace, path):
        return False
    return is_digest(workspace.doc(path), path)


def _is_among_drafts(workspace: Workspace, path: str) -> bool:
    return DRAFTS_FOLDER in paths.parent(workspace.show(path)).split("/")


def _is_malformed_digest(workspace: Workspace, path: str) -> bool:
    """Return whether a note's front matter is broken, but marks it as an agent's session summary.

    The mark is a line such as `session_id: s-1` or `type: session`, sought in the raw text.
    Otherwise a YAML error would let the note escape the checks on such summaries (digests).
    """
    front = workspace.front_matter(path)
    if not front.error:
        return False
    text = workspace.text(path)
    # Front matter that is never closed has no end, and then the whole text is searched.
    if front.end:
        text = text[: front.end]
    return bool(re.search(_DIGEST_FIELD, text))
