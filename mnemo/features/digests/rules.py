"""Session digests: filed ones are applied, and drafts are not."""

from collections.abc import Iterator

from mnemo.core.duplicates import duplicate_group
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.roles import Role
from mnemo.core.model.times import is_timestamp
from mnemo.core.rules import each_file, each_name, field_place
from mnemo.features.digests.filing import APPLIED, DRAFTS_FOLDER, is_draft_digest, is_filed_digest
from mnemo.features.digests.names import SESSIONS


@each_file(Role.DIGEST)
def digest_status(workspace: Workspace, path: str) -> Iterator[Problem]:
    front = workspace.front(path)
    if is_draft_digest(workspace, path):
        if front.text("status") == APPLIED:
            message = f"this draft in `{DRAFTS_FOLDER}` says that it is applied"
            hint = "file it in its month's folder, or set `status: draft`"
            yield Problem(
                "digest-status", field_place(workspace, path, "status"), "draft", message, hint
            )
    elif not is_filed_digest(workspace, path):
        return
    elif front.error:
        place = Place(path, front.error.start, front.error.end)
        message = f"this digest's front matter is malformed: {front.error.text}"
        yield Problem("digest-status", place, "front matter", message, "repair the YAML")
    elif faults := dict(_faults(front)):
        yield Problem(
            "digest-status",
            field_place(workspace, path, next(iter(faults))),
            "filed",
            f"this digest is filed, but {' and '.join(faults.values())}",
            f"finish applying it and say so in its front matter, or keep it in `{DRAFTS_FOLDER}`",
        )


def _faults(front: FrontMatter) -> Iterator[tuple[str, str]]:
    status, applied_at = front.text("status"), front.text("applied_at")
    if status != APPLIED:
        yield "status", f"its status is `{status}`" if status else "lacks `status: applied`"
    if not applied_at:
        yield "applied_at", "has no `applied_at`"
    elif not is_timestamp(applied_at):
        yield "applied_at", f"`applied_at: {applied_at}` is not an ISO 8601 time"
    if not front.text("session_id"):
        yield "session_id", "has no `session_id`"


@each_name(SESSIONS, Role.DIGEST)
def digest_duplicate(workspace: Workspace, session: str) -> Iterator[Problem]:
    holders = [path for path, _ in workspace.holders(SESSIONS, session)]
    if len(holders) > 1:
        places = [field_place(workspace, p, "session_id") for p in holders]
        message = f"more than one digest has `session_id: {session}`"
        hint = "keep one digest a session; a draft is removed when it is filed"
        yield from duplicate_group("digest-duplicate", places, session, message, hint)
