"""The rules that only decisions have: their statuses and their numbers."""

import shlex
from collections.abc import Iterator
from string import ascii_lowercase

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import ACTIVE, Status
from mnemo.core.model.findings import NOTICE, Aside, Place, Problem
from mnemo.core.model.refs import DECISION, Ref
from mnemo.core.model.roles import Role
from mnemo.core.rules import each_file
from mnemo.features.decisions.decision_series import DecisionSeries
from mnemo.features.decisions.naming import is_date, is_template
from mnemo.features.decisions.scope import decision_key, decision_label
from mnemo.features.decisions.settings import Decisions
from mnemo.prose.status_words import NOT_IN_FORCE, is_understood, was_accepted


@each_file(Role.DECISION)
def unknown_status(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Give a notice for a decision whose status is not a word that mnemo knows.

    A missing status gets one only with `decisions.freeze`, which then does not protect the record.
    """
    status = workspace.doc(path).status
    if status is None or is_understood(status):
        return
    if is_template(decision_key(workspace.scope, path)):
        return
    is_frozen = workspace.inputs.of(Decisions).freeze
    if status.phrase:
        message = f"a status that opens with `{status.phrase}` is unknown, so it counts as in force"
    elif is_frozen:
        message = "no status is given, so it counts as in force"
    else:
        return
    if is_frozen:
        message += " and is not frozen"
    hint = "open the status with a word such as Proposed, Accepted or Superseded"
    yield Problem(NOTICE, Place(path, status.start, status.end), "status", message, hint)


@each_file(Role.DECISION)
def misnumbered(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report a record whose title or front matter gives it another number than its file's name."""
    record = workspace.doc(path).record
    own_number = decision_key(workspace.scope, path)
    if record is None or is_template(own_number) or is_date(own_number):
        return
    for number, start, end in record.numbers:
        # `0007a-gas.md` may be titled as a part of ADR-7.
        if number not in (own_number, own_number.rstrip(ascii_lowercase)):
            label = decision_label(workspace.scope, path)
            yield Problem(
                "decision-misnumbered",
                Place(path, start, end),
                number,
                f"this gives the number {number}, but the file's name makes it {label}",
                "give both the same number; citations go by the file's name",
            )
            return


@each_file(Role.DECISION)
def supersede_one_sided(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report an accepted decision that supersedes one which still reads as in force."""
    status = workspace.doc(path).status
    if status is None or not status.supersedes or not was_accepted(status):
        return
    decisions = DecisionSeries(workspace)
    own_number = decision_key(workspace.scope, path)
    for old_number, start, _ in status.supersedes:
        defining_files = decisions.files_defining(old_number)
        if len(defining_files) != 1 or old_number == own_number:
            continue
        old_path = defining_files[0].path
        old_status = workspace.doc(old_path).status
        if old_status is None or not _reads_as_accepted(old_status):
            continue
        # It is enough that the old record cites the new one anywhere.
        if _cites(workspace.doc(old_path).refs, own_number):
            continue
        old, new = decisions.show(old_number), decisions.show(own_number)
        yield Problem(
            "supersede-one-sided",
            Place(path, start, start + 1),
            old,
            f"{new} supersedes {old}, which still reads as {old_status.phrase}",
            f"run `mnemo supersede {shlex.join((old, new))}`, or say which part it supersedes",
            (Aside(Place(old_path, old_status.start, old_status.end), "its status"),),
        )


def _reads_as_accepted(status: Status) -> bool:
    """Tell whether a status says that its decision was accepted and is still in force."""
    return status.state == ACTIVE and status.phrase not in NOT_IN_FORCE and was_accepted(status)


def _cites(refs: tuple[Ref, ...], number: str) -> bool:
    """Tell whether one of the references cites the decision with this number."""
    return any(ref.kind == DECISION and ref.text == number for ref in refs)
