"""The rules that only decisions have: their statuses, and citations of those not in force."""

import re
import shlex
from collections.abc import Iterator
from string import ascii_lowercase

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import ACTIVE, SUPERSEDED, Status
from mnemo.core.model.findings import NOTICE, Aside, Place, Problem
from mnemo.core.model.refs import DECISION, Ref
from mnemo.core.model.roles import Role
from mnemo.core.rules import each_file, on_change
from mnemo.features.decisions.decision_series import DecisionSeries
from mnemo.features.decisions.naming import is_date, is_template
from mnemo.features.decisions.scope import decision_key, decision_label
from mnemo.features.decisions.settings import Decisions
from mnemo.prose.living import is_agent_file
from mnemo.prose.status_words import NOT_IN_FORCE, is_understood, was_accepted

# The stems of the words by which a sentence says that a decision is not in force.
_SAYS_NOT_IN_FORCE = (
    rb"(?i)reject|deprecat|declin|abandon|obsolet|super[sc]ed|replac|retir|former|withdr"
)
# Within this many bytes of a citation, a successor counts as named beside it.
_SUCCESSOR_REACH = 300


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
        message = f"the status `{status.phrase}` is unknown, so it counts as in force"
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


@each_file(Role.CITES_DECISIONS)
def inactive_in_instructions(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report the decisions that an agent's instructions cite although they are not in force."""
    if is_agent_file(path):
        yield from _inactive_citations(workspace, path)


@on_change
def newly_cited_in_code(change: Change) -> Iterator[Problem]:
    """Report the decisions that a source file starts to cite although they are not in force."""
    if not change.after.inputs.has(Decisions):
        return
    for path in change.paths:
        if Role.CODE not in change.after.roles(path):
            continue
        for problem in _inactive_citations(change.after, path):
            old_refs = change.before.refs(change.old_path(path))
            # `origin` is the cited number. A citation that the file already had is not reported.
            if not _cites(old_refs, number=problem.origin):
                yield problem


def _inactive_citations(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report each citation of a decision that is not in force.

    It is excused if its sentence has a word such as `rejected`, or a successor is cited nearby.
    """
    decisions = DecisionSeries(workspace)
    citations = [ref for ref in workspace.refs(path) if ref.kind == DECISION]
    for ref in citations:
        state = _inactive_state(decisions, ref.text, is_code=Role.CODE in workspace.roles(path))
        if state is None:
            continue
        succession = decisions.succession(ref.text)
        if _says_not_in_force(workspace.text(path), ref):
            continue
        if _has_successor_beside(ref, citations, succession):
            continue
        name = decisions.show(ref.text)
        if succession:
            state += f" by {decisions.show(succession[0])}"
        yield Problem(
            "citation-inactive",
            Place(path, ref.start, ref.end),
            name,
            f"{name} is {state}, and this does not say so",
            "cite a decision that is in force, or say what became of this one",
            (Aside(Place(decisions.files_defining(ref.text)[0].path), "the decision"),),
            origin=ref.text,
        )


def _inactive_state(decisions: DecisionSeries, number: str, *, is_code: bool) -> str | None:
    """Give the word that ends "ADR-7 is ..." if that decision is not in force, or else None.

    It is not in force if it is retired (superseded, or removed by a word such as `withdrawn`), or
    has a status such as `rejected`. In code, a retired one gives None, since the stricter rule
    `citation-superseded` reports it.
    """
    # Several files may have the number, as a decision and its translations do.
    states = set()
    for _, id_status in decisions.files_defining(number):
        if id_status.state == SUPERSEDED:
            states.add(SUPERSEDED)
        else:
            states.add(id_status.phrase)
    if decisions.is_retired(number):
        if is_code:
            return None
    elif not states or not states <= NOT_IN_FORCE:
        return None
    # If the files disagree, any of their words is true. `min` picks the same one in every run.
    return min(states)


def _says_not_in_force(text: bytes, citation: Ref) -> bool:
    """Tell whether the sentence of a citation has a word such as `rejected` or `former`."""
    from mnemo.prose.tense import sentence_around

    return bool(re.search(_SAYS_NOT_IN_FORCE, sentence_around(text, citation.start, citation.end)))


def _has_successor_beside(citation: Ref, citations: list[Ref], succession: list[str]) -> bool:
    """Tell whether a decision of `succession` is cited close to `citation`."""
    for neighbour in citations:
        distance = abs(neighbour.start - citation.start)
        if neighbour.text in succession and distance < _SUCCESSOR_REACH:
            return True
    return False
