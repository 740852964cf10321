"""Session digests: filed ones are applied, and drafts are not."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from mnemo.core.duplicates import duplicate_group
from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.roles import Role
from mnemo.core.model.times import is_date, is_timestamp
from mnemo.core.rules import each_file, each_name, on_change
from mnemo.core.snapshot.dates import last_day_of_change
from mnemo.features.digests.fields import digest_fields, says
from mnemo.features.digests.filing import (
    APPLIED,
    DRAFTS_FOLDER,
    is_digest,
    is_draft_digest,
    is_filed_digest,
    month_of,
)
from mnemo.features.digests.names import CLAIMED_SESSIONS

_MALFORMED = "front matter"
_PLACEHOLDER = r"<.*>|\$?\{.*\}"


class _Fault(NamedTuple):
    """One thing that is wrong with a filed digest."""

    # What tells it from any other, before and after a change: a field, and its wrong value.
    identity: str
    place: Place
    # The end of the sentence "this digest is filed, but ...".
    words: str


@each_file(Role.DIGEST)
def digest_status(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report a session digest whose `status` disagrees with the folder that it lies in.

    A draft in `_pending` must not say `applied`, and a digest outside that folder must. All the
    faults of one digest share a finding.
    """
    if is_draft_digest(workspace, path):
        if says(digest_fields(workspace, path), "status", APPLIED):
            place = _field_place(workspace, path, "status")
            message = f"this draft in `{DRAFTS_FOLDER}` says that it is applied"
            hint = "file it in its month's folder, or set `status: draft`"
            yield Problem("digest-status", place, "draft", message, hint)
    elif faults := _faults(workspace, path):
        yield _filed_problem("filed", faults)


@on_change
def further_faults(change: Change) -> Iterator[Problem]:
    """Report each fault that a change adds to a filed digest that had one.

    The finding of `digest_status` is inherited then, and would hide it.
    """
    for path in change.paths:
        faults = _faults(change.after, path)
        if not faults:
            continue
        inherited = {fault.identity for fault in _faults(change.before, change.old_path(path))}
        for fault in faults:
            if inherited and fault.identity not in inherited:
                yield _filed_problem(fault.identity, [fault])


@on_change
def unaudited(change: Change) -> Iterator[Problem]:
    """Report a digest that stops being one."""
    before, after = change.before, change.after
    for path in change.paths:
        if Role.DIGEST not in after.roles(path) or not after.snapshot.is_file(path):
            continue
        is_lost = is_digest(before, change.old_path(path)) and not is_digest(after, path)
        if is_lost and not after.failure(path):
            message = "this file was a digest, and is no longer audited as one"
            hint = "restore its `session_id`, or keep it in its month's folder"
            yield Problem("policy-weakened", Place(path), "digest", message, hint)


@on_change
def overwritten(change: Change) -> Iterator[Problem]:
    """Report an applied digest whose file now holds another session's."""
    before, after = change.before, change.after
    for path in change.paths:
        if not _is_applied(before, path) or not _is_applied(after, path):
            continue
        old, new = (digest_fields(side, path).values("session_id")[0] for side in (before, after))
        if old.lower() != new.lower() and not after.files_defining(CLAIMED_SESSIONS, old.lower()):
            message = f"this was the digest of the session `{old}`, which now has none"
            place, hint = _field_place(after, path, "session_id"), "give each session its own file"
            yield Problem("digest-status", place, old, message, hint, at_most="warn")


@on_change
def applied_at_no_possible_time(change: Change) -> Iterator[Problem]:
    """Report a digest that a change says is applied in the future, or before its own month."""
    before, after = change.before, change.after
    for path in change.paths:
        if not after.snapshot.is_file(path) or not is_filed_digest(after, path):
            continue
        old_times = digest_fields(before, change.old_path(path)).values("applied_at")
        for time in digest_fields(after, path).values("applied_at"):
            if time in old_times or not is_date(time):
                continue
            day, month = date.fromisoformat(time[: len("2026-05-04")]), month_of(path)
            if day > last_day_of_change(before.snapshot, after.snapshot):
                words = f"`applied_at: {time}` is in the future"
            # The folder may be named for the local day, and the time be in UTC.
            elif month and (month - day).days > 1:
                words = f"`applied_at: {time}` is before the month of its folder"
            else:
                continue
            fault = _Fault("applied_at", _field_place(after, path, "applied_at"), words)
            yield _filed_problem(fault.identity, [fault])._replace(at_most="warn")


@on_change
def made_a_draft_again(change: Change) -> Iterator[Problem]:
    """Report a draft for a session that was applied, if it takes the filed digest's place."""
    before, after = change.before, change.after
    applied: set[str] = set()
    for path in change.paths:
        if _is_applied(before, path) and not after.snapshot.is_file(path):
            applied.update(digest_fields(before, path).values("session_id"))
    for path in change.paths if applied else ():
        if not after.snapshot.is_file(path) or not is_draft_digest(after, path):
            continue
        for session in applied.intersection(digest_fields(after, path).values("session_id")):
            message = "this digest was applied, and is a draft again"
            hint = "leave it filed, or its tasks and decisions will be applied twice"
            place = _field_place(after, path, "session_id")
            yield Problem("digest-status", place, session, message, hint, at_most="warn")


def _is_applied(workspace: Workspace, path: str) -> bool:
    is_filed = workspace.snapshot.is_file(path) and is_filed_digest(workspace, path)
    return is_filed and not _faults(workspace, path)


def _filed_problem(subject: str, faults: list[_Fault]) -> Problem:
    first = faults[0]
    if first.identity == _MALFORMED:
        # Its fields are only a guess until it is repaired.
        message = f"this digest's front matter is malformed: {first.words}"
        return Problem("digest-status", first.place, subject, message, "repair the YAML")
    return Problem(
        "digest-status",
        first.place,
        subject,
        f"this digest is filed, but {' and '.join(fault.words for fault in faults)}",
        f"finish applying it and say so in its front matter, or keep it in `{DRAFTS_FOLDER}`",
    )


def _faults(workspace: Workspace, path: str) -> list[_Fault]:
    """Return the faults of a filed digest. Any other file has none.

    It needs well-formed front matter with `status: applied`, an `applied_at` and a `session_id`.
    """
    if not is_filed_digest(workspace, path):
        return []
    front = digest_fields(workspace, path)
    faults = []
    if error := front.error:
        faults.append(_Fault(_MALFORMED, Place(path, error.start, error.end), error.text))
    for key in ("status", "applied_at", "session_id"):
        # `Status` may stand beside `status`, and malformed YAML may repeat a key.
        fields = [field for field in front.fields if field.key == key]
        if not fields:
            faults.append(_Fault(key, Place(path), _what_is_wrong(key, "")))
        for field in fields:
            value = field.values[0].strip() if field.shape == "scalar" else ""
            if words := _what_is_wrong(key, value):
                identity = f"{key} {value.lower()}".strip()
                faults.append(_Fault(identity, Place(path, field.start, field.end), words))
    return faults


def _what_is_wrong(key: str, value: str) -> str:
    """Return words for a message on a field of a filed digest, or "" if its value will do."""
    if not value:
        return "lacks `status: applied`" if key == "status" else f"has no `{key}`"
    if key == "status" and value.lower() != APPLIED:
        return f"its status is `{value}`"
    if key == "session_id" and re.fullmatch(_PLACEHOLDER, value):
        return f"`session_id: {value}` is a template's placeholder"
    if key == "applied_at" and not is_timestamp(value):
        return f"`applied_at: {value}` is not an ISO 8601 time"
    return ""


@each_name(CLAIMED_SESSIONS, Role.DIGEST)
def digest_duplicate(workspace: Workspace, session: str) -> Iterator[Problem]:
    """Report the digests that have the same `session_id`, in any letter case."""
    digests = workspace.files_defining(CLAIMED_SESSIONS, session)
    if len(digests) > 1:
        places = [_field_place(workspace, digest.path, "session_id") for digest in digests]
        message = f"more than one digest has `session_id: {digests[0].value}`"
        hint = "keep one digest a session; a draft is removed when it is filed"
        yield from duplicate_group("digest-duplicate", places, session, message, hint)


def _field_place(workspace: Workspace, path: str, key: str) -> Place:
    field = digest_fields(workspace, path).field(key)
    assert field is not None
    return Place(path, field.start, field.end)
