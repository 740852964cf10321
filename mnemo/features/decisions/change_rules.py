"""What a change takes from a record: its retiring status, or the decision itself."""

from collections.abc import Iterator, Sequence
from enum import IntEnum

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import DefiningFile
from mnemo.core.model.facts import ACTIVE, Status
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.refs import Target
from mnemo.core.model.roles import Role
from mnemo.core.rules import on_change
from mnemo.features.decisions.decision_series import DecisionSeries
from mnemo.features.decisions.members import MEMBERS, member_at, members_of
from mnemo.features.decisions.naming import is_date, is_template
from mnemo.features.decisions.references import MemberRef
from mnemo.features.decisions.scope import decision_key, decision_label
from mnemo.features.decisions.settings import Decisions
from mnemo.features.decisions.standing import IdStatus
from mnemo.prose.members import member_key
from mnemo.prose.status_words import NOT_IN_FORCE, is_understood, was_accepted

_RESTORE_STATUS = "restore its status; to bring a decision back, write a new one that says so"


class _Standing(IntEnum):
    """How firmly a status keeps code from citing its id."""

    IN_FORCE = 0
    # Rejected or deprecated.
    INACTIVE = 1
    RETIRED = 2


def _standing(status: Status | IdStatus) -> _Standing:
    if status.state != ACTIVE:
        return _Standing.RETIRED
    if status.phrase in NOT_IN_FORCE:
        return _Standing.INACTIVE
    return _Standing.IN_FORCE


def _mildest(files: Sequence[DefiningFile[IdStatus]]) -> DefiningFile[IdStatus]:
    """Give the file that decides an id's standing, since it is retired only if all retire it."""
    return min(files, key=lambda file: _standing(file.value))


def _reverted(place: Place, label: str, was: IdStatus, now: IdStatus) -> Problem:
    reads = f"reads as {now.phrase}" if now.phrase else "has no status"
    message = f"{label} was {was.phrase}, and now {reads}"
    return Problem("status-reverted", place, label, message, _RESTORE_STATUS)


@on_change
def decision_revived(change: Change) -> Iterator[Problem]:
    """Report a decision that may be cited again, or that no longer counts as once accepted."""
    before, after = DecisionSeries(change.before), DecisionSeries(change.after)
    for path in change.paths:
        if Role.DECISION not in change.after.roles(path):
            continue
        now = change.after.doc(path).status
        earlier = _earlier_records(change, before, path)
        if now is None or not earlier:
            continue
        was = _mildest(earlier).value
        old_path = change.old_path(path)
        is_revived = _standing(now) < _standing(was)
        if is_revived or _is_accepted_no_more(change, change.before.doc(old_path).status, now):
            label = after.show(decision_key(change.after.scope, path))
            yield _reverted(Place(path, now.start, now.end), label, was, IdStatus.of(now))


def _earlier_records(
    change: Change, before: DecisionSeries, path: str
) -> list[DefiningFile[IdStatus]]:
    """Give what a record was before a change: its own file, or else those that had its number."""
    old_path = change.old_path(path)
    is_same_record = old_path == path or change.moved_to(old_path) == path
    if is_same_record and Role.DECISION in change.before.roles(old_path):
        files = before.files_defining(decision_key(change.before.scope, old_path))
        return [file for file in files if file.path == old_path]
    number = decision_key(change.after.scope, path)
    # Records that are named by their day share it by chance.
    if is_date(number):
        return []
    # One that was renumbered has left its number free.
    return [
        file
        for file in before.files_defining(number)
        if decision_key(change.after.scope, change.moved_to(file.path) or file.path) == number
    ]


def _is_accepted_no_more(change: Change, was: Status | None, now: Status) -> bool:
    """Tell whether an accepted record became a draft, which a later change may delete unnoticed."""
    # With `decisions.freeze`, the rule for frozen text reports this.
    if not was_accepted(was) or was_accepted(now) or change.before.inputs.of(Decisions).freeze:
        return False
    return is_understood(now) and _standing(now) == _Standing.IN_FORCE


@on_change
def member_revived(change: Change) -> Iterator[Problem]:
    """Report an id of a `[[series]]` that was superseded or removed, and is in force again."""
    for path in change.paths:
        retired = set()
        for old in members_of(change.before, path):
            if old.status and old.status.state != ACTIVE:
                retired.add(member_key(old.id))
        for key in sorted(retired):
            new_path = change.new_path(path)
            new_key = MemberRef().renamed(change, Target(path, key))
            was = change.before.definition_in(MEMBERS, key, path)
            now = change.after.definition_in(MEMBERS, new_key, new_path)
            # A table or a list that repeats the id outlives its deleted definition.
            if not was or not now or now.form != was.form:
                continue
            member = member_at(change.after, Target(new_path, new_key))
            if member and was.state != ACTIVE and now.state == ACTIVE:
                yield _reverted(Place(new_path, member.start, member.end), member.id, was, now)


@on_change
def decision_lost(change: Change) -> Iterator[Problem]:
    """Report a record that is or was in force, and whose text the change deletes."""
    for path in change.paths:
        if not _is_worth_keeping(change, path) or not _has_shrunk_or_gone(change, path):
            continue
        from mnemo.features.decisions.survival import lives_on

        if lives_on(change, path):
            continue
        label = decision_label(change.before.scope, path)
        how = "emptied" if change.after.snapshot.is_file(path) else "deleted"
        yield Problem(
            "decision-deleted",
            Place(path),
            label,
            f"{label} is {how}, and with it what was decided and why",
            "restore it; if it no longer holds, mark it `Superseded by` another, or `Retired`",
            (Aside(Place(path), "the record as it was", before=True),),
        )


def _is_worth_keeping(change: Change, path: str) -> bool:
    """Tell whether a file recorded a decision that was taken, and that no stricter rule guards."""
    before = change.before
    if Role.DECISION not in before.roles(path) or is_template(decision_key(before.scope, path)):
        return False
    doc = before.doc(path)
    if doc.record is None or doc.record.is_stub:
        return False
    if was_accepted(doc.status):
        # `frozen-ledger` rejects its loss, and `mnemo amend` approves it.
        return not before.inputs.of(Decisions).freeze
    # A record with no known status counts as in force.
    return not is_understood(doc.status)


def _has_shrunk_or_gone(change: Change, path: str) -> bool:
    """Tell cheaply whether a record may have lost its text, which spares most edits a parse."""
    before, after = change.before, change.after
    if not after.snapshot.is_file(path):
        return True
    was, now = before.doc(path).record, after.doc(path).record
    # It is unreadable or no longer checked, and other rules report that.
    if was is None or now is None:
        return False
    if now.is_stub or (was.has_text and not now.has_text):
        return True
    return len(after.text(path)) < len(before.text(path)) // 2
