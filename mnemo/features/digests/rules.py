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
    """Report a session digest whose `status` disagrees with the folder that it lies in.

    A draft in `_pending` must not say `applied`, and a digest outside that folder must.
    """
    if is_draft_digest(workspace, path):
        yield from _check_draft(workspace, path)
    elif is_filed_digest(workspace, path):
        yield from _check_filed(workspace, path)


def _check_draft(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report a draft that claims to be applied."""
    if workspace.front_matter(path).text("status") == APPLIED:
        place = field_place(workspace, path, "status")
        message = f"this draft in `{DRAFTS_FOLDER}` says that it is applied"
        hint = "file it in its month's folder, or set `status: draft`"
        yield Problem("digest-status", place, "draft", message, hint)


def _check_filed(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report a digest outside the drafts folder whose front matter does not say it was applied.

    It needs `status: applied`, a valid `applied_at` and a `session_id`. All gaps share one finding.
    """
    front = workspace.front_matter(path)
    if front.error:
        place = Place(path, front.error.start, front.error.end)
        message = f"this digest's front matter is malformed: {front.error.text}"
        yield Problem("digest-status", place, "front matter", message, "repair the YAML")
    elif faults := _faults_by_field(front):
        first_field = next(iter(faults))
        yield Problem(
            "digest-status",
            field_place(workspace, path, first_field),
            "filed",
            f"this digest is filed, but {' and '.join(faults.values())}",
            f"finish applying it and say so in its front matter, or keep it in `{DRAFTS_FOLDER}`",
        )


def _faults_by_field(front: FrontMatter) -> dict[str, str]:
    """Return what is wrong with each field that a filed digest needs, as words for a message."""
    faults = {}
    status = front.text("status")
    if not status:
        faults["status"] = "lacks `status: applied`"
    elif status != APPLIED:
        faults["status"] = f"its status is `{status}`"
    applied_at = front.text("applied_at")
    if not applied_at:
        faults["applied_at"] = "has no `applied_at`"
    elif not is_timestamp(applied_at):
        faults["applied_at"] = f"`applied_at: {applied_at}` is not an ISO 8601 time"
    if not front.text("session_id"):
        faults["session_id"] = "has no `session_id`"
    return faults


@each_name(SESSIONS, Role.DIGEST)
def digest_duplicate(workspace: Workspace, session: str) -> Iterator[Problem]:
    """Report the digests that have the same `session_id`."""
    digests = workspace.files_defining(SESSIONS, session)
    if len(digests) > 1:
        places = [field_place(workspace, digest.path, "session_id") for digest in digests]
        message = f"more than one digest has `session_id: {session}`"
        hint = "keep one digest a session; a draft is removed when it is filed"
        yield from duplicate_group("digest-duplicate", places, session, message, hint)
