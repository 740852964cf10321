"""Statuses that a change takes back, so that what was retired may be cited again."""

from collections.abc import Iterator, Sequence
from enum import IntEnum

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import DefiningFile
from mnemo.core.model.facts import ACTIVE, Status
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.refs import Target
from mnemo.core.model.roles import Role
from mnemo.core.refs.graph import outbound
from mnemo.core.rules import on_change
from mnemo.features.decisions.decision_series import DecisionSeries
from mnemo.features.decisions.members import MEMBERS, member_at, members_of
from mnemo.features.decisions.naming import is_date
from mnemo.features.decisions.references import MemberRef
from mnemo.features.decisions.scope import decision_key, decision_label
from mnemo.features.decisions.series import configured_series
from mnemo.features.decisions.settings import Decisions
from mnemo.features.decisions.standing import IdStatus
from mnemo.prose.members import member_key
from mnemo.prose.status_words import NOT_IN_FORCE, OPENS_A_PHRASE, is_known, was_accepted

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
    reads, hint = f"reads as {now.phrase}", _RESTORE_STATUS
    if not now.phrase:
        reads = "has no status"
    elif not is_known(now.state, now.phrase):
        reads = "has a status that is not known, and so counts as in force"
    elif now.phrase in OPENS_A_PHRASE:
        reads = "reads as undecided"
    if _standing(was) == _Standing.IN_FORCE:
        hint = "restore its status; to end a decision, write `Superseded by` another, or `Retired`"
    message = f"{label} was {was.phrase}, and now {reads}"
    return Problem("status-reverted", place, label, message, hint)


@on_change
def decision_reverted(change: Change) -> Iterator[Problem]:
    """Report a decision that may be cited again, or that no longer counts as once accepted."""
    for path in change.paths:
        if Role.DECISION not in change.after.roles(path):
            continue
        now = change.after.doc(path).status
        earlier = _earlier_records(change, path)
        if now is None or not earlier:
            continue
        was = _mildest(earlier)
        place = Place(path, now.start, now.end)
        label = decision_label(change.after.scope, path)
        old_status = change.before.doc(change.old_path(path)).status
        if _standing(now) < _standing(was.value) or _is_accepted_no_more(change, old_status, now):
            yield _reverted(place, label, was.value, IdStatus.of(now))
        elif stranger := _unrelated_successor(change, was, path, now):
            message = f"{label} had another successor, and {stranger} does not mention it"
            hint = f"restore its status, or write in {stranger} that it supersedes {label}"
            yield Problem("status-reverted", place, label, message, hint)


def _earlier_records(change: Change, path: str) -> list[DefiningFile[IdStatus]]:
    """Give what a record was before a change: its own file, or else those that had its number."""
    decisions = DecisionSeries(change.before)
    if old_path := _former_path(change, path):
        files = decisions.files_defining(decision_key(change.before.scope, old_path))
        return [file for file in files if file.path == old_path]
    number = decision_key(change.after.scope, path)
    # Records that are named by their day share it by chance.
    if is_date(number):
        return []
    # One that was renumbered has left its number free.
    return [
        file
        for file in decisions.files_defining(number)
        if _number_after(change, file.path) == number
    ]


def _former_path(change: Change, path: str) -> str:
    """Give where a record was before the change, or "" if it is new."""
    if Role.DECISION in change.before.roles(path):
        return path
    for old_path in change.paths:
        if Role.DECISION in change.before.roles(old_path) and not change.after.roles(old_path):
            from mnemo.features.decisions.survival import heirs_of

            if path in change.once(heirs_of, old_path):
                return old_path
    return ""


def _number_after(change: Change, old_path: str) -> str:
    return decision_key(change.after.scope, change.moved_to(old_path) or old_path)


def _unrelated_successor(
    change: Change, was: DefiningFile[IdStatus], path: str, now: Status
) -> str:
    """Give a successor that a retired record gains although it had one, or else "".

    Naming it beside the retired record would excuse a citation. One that had replaced the record
    already, or that mentions it, is no surprise.
    """
    if _standing(was.value) != _Standing.RETIRED:
        return ""
    before, after = DecisionSeries(change.before), DecisionSeries(change.after)
    number = decision_key(change.after.scope, path)
    known: set[str] = set()
    for successor in before.succession(decision_key(change.before.scope, was.path)):
        for file in before.files_defining(successor):
            new_number = _number_after(change, file.path)
            known.update((successor, new_number, *after.succession(new_number)))
    if not known:
        return ""
    for successor in after.successors(number, path, IdStatus.of(now)):
        records = [file.path for file in after.files_defining(successor)]
        if successor not in known and not any(_mentions(change, each, path) for each in records):
            return after.show(successor)
    return ""


def _mentions(change: Change, record: str, other: str) -> bool:
    """Tell whether a record cites or links to the `other`, or says that it supersedes it."""
    workspace = change.after
    number = decision_key(workspace.scope, other)
    status = workspace.doc(record).status or Status()
    if any(predecessor.text == number for predecessor in status.supersedes):
        return True
    return any(edge.to.file == other for edge in outbound(workspace, record))


def _is_accepted_no_more(change: Change, was: Status | None, now: Status) -> bool:
    """Tell whether an accepted record reads as if it never was, or in words that are not known.

    A later change could delete a draft or a rejected record unnoticed.
    """
    # With `decisions.freeze`, the rule for frozen text reports this.
    is_frozen = change.before.inputs.of(Decisions).freeze
    return was_accepted(was) and bool(now.phrase) and not was_accepted(now) and not is_frozen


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
def member_redefined(change: Change) -> Iterator[Problem]:
    """Report a second definition of a retired id, after which its citations count as in force."""
    for path in change.paths:
        for member in members_of(change.after, path):
            key = member_key(member.id)
            series = configured_series(change.before, member.id)
            was = series.retired_definition(key, path)
            if was is None or was.path == change.old_path(path) or was.value.form != member.form:
                continue
            is_in_force = member.status is None or member.status.state == ACTIVE
            if is_in_force and not series.restarts_in_each_folder():
                now = IdStatus.of(member.status or Status())
                yield _reverted(Place(path, member.start, member.end), member.id, was.value, now)
