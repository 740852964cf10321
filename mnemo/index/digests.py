"""Which files are session digests, and whether each is filed or a draft."""

import re

from mnemo.extract.facts import Doc, FrontMatter
from mnemo.index.scope import Role
from mnemo.index.workspace import Workspace
from mnemo.model import paths

DRAFTS_FOLDER = "_pending"
APPLIED = "applied"


def is_digest(doc: Doc, path: str) -> bool:
    front = doc.front_matter
    if front and (front.text("type") == "session" or front.field("session_id")):
        return True
    folder = paths.name(paths.parent(path))
    is_index = re.search(r"(?i)(?:^|[ _-])(?:index|readme)$", paths.stem(path))
    return bool(re.fullmatch(r"[0-9]{4}-(?:0[1-9]|1[0-2])", folder)) and not is_index


def is_filed_digest(workspace: Workspace, path: str) -> bool:
    if Role.DIGEST not in workspace.roles(path) or workspace.failure(path):
        return False
    meant = is_digest(workspace.doc(path), path) or _was_meant(
        workspace, path, workspace.front(path)
    )
    return meant and not _is_pending(workspace, path)


def is_draft_digest(workspace: Workspace, path: str) -> bool:
    is_audited = Role.DIGEST in workspace.roles(path) and _is_pending(workspace, path)
    return is_audited and is_digest(workspace.doc(path), path)


def _is_pending(workspace: Workspace, path: str) -> bool:
    return DRAFTS_FOLDER in paths.parent(workspace.show(path)).split("/")


def _was_meant(workspace: Workspace, path: str, front: FrontMatter) -> bool:
    """Whether malformed front matter would have made the note a digest."""
    marks = rb"(?m)^(?:session_id:|type:\s*[\"']?session\b)"
    return bool(front.error and re.search(marks, workspace.text(path)[: front.end or None]))
