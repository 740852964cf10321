"""One finding for the references that fail alike, with the likely cause."""

from typing import NamedTuple

from mnemo.core.model.findings import Aside, Problem, Severity
from mnemo.core.model.refs import Resolution
from mnemo.core.refs.kind import Cited, Fault, Form
from mnemo.features.links.evidence.peers import ENOUGH_PEERS, Peers

HERD_RULE = "dangling-herd"
# As a problem's `at_most`: the rule warns, unless the user has raised it.
AS_CONFIGURED: Severity = "reject"
# Fewer are listed one by one.
_MIN_MERGED = 3


class Herd(NamedTuple):
    """References that fail alike."""

    # What messages call them.
    noun: str
    peers: Peers
    # Why they may work all the same, if a build is known to make what they lead to.
    cause: str = ""


class Member(NamedTuple):
    cited: Cited
    sought: Resolution
    # What is reported if it is listed by itself.
    problem: Problem


def herd_problems(herd: Herd, members: list[Member], is_audit: bool) -> list[Problem]:
    """Give one problem for a herd's members, or their own remarks if they are few.

    An audit warns of a herd that may be real rot, however few of its members are reported here. A
    change that only adds to one gets a remark.
    """
    may_be_rot = is_audit and any(member.sought.dangles for member in members)
    if len(members) < _MIN_MERGED and not may_be_rot:
        return _problems_of(members)
    workspace, path, ref = members[0].cited
    peers = herd.peers
    place = f" {peers.place(workspace, path)}" if peers.where or not herd.cause else ""
    if herd.cause:
        message = f"each of {len(members):,} {herd.noun}{place} was not found, but {herd.cause}"
        fault = Fault(message, "check them in the built site")
        return [merged(_problems_of(members), f"{herd.noun}{place}", fault, "info")]

    counted = f"{peers.missing:,} of {peers.total:,} {herd.noun}{place} lead nowhere"
    kind = workspace.kind_of(ref)
    explained = kind.explain_herd([member.cited for member in members])
    cause = explained or Fault(_likely_cause(herd, members), kind.herd_hint())
    fault = Fault(f"{counted}: {cause.message}", cause.hint)
    severity = AS_CONFIGURED if may_be_rot or (is_audit and explained) else "info"
    return [merged(_problems_of(members), f"{herd.noun}{place}", fault, severity)]


def arriving_herds(form: Form, members: list[Member]) -> list[Problem]:
    """Give one warning for new files' references of one form, if a setting explains them.

    They have no committed peers yet, as when a site's pages are first added. Without such a
    setting each stays as it was judged, or six invented links would excuse each other.
    """
    workspace, _, ref = members[0].cited
    explained = None
    if len(members) >= ENOUGH_PEERS:
        explained = workspace.kind_of(ref).explain_herd([member.cited for member in members])
    if explained is None:
        return _problems_of(members)
    message = f"{len(members):,} {form.noun} in new files lead nowhere: {explained.message}"
    return [merged(_problems_of(members), form.noun, Fault(message, explained.hint), AS_CONFIGURED)]


def _likely_cause(herd: Herd, members: list[Member]) -> str:
    """Say why a herd may fail, where no setting is known to resolve it."""
    first = members[0]
    workspace, _, ref = first.cited
    if caveat := workspace.kind_of(ref).caveat(first.cited, first.sought):
        return caveat.cause
    if not herd.peers.is_destination:
        return "they are stale, or mean something that mnemo cannot see"
    if workspace.find(herd.peers.where):
        return "they are stale, or that page gets anchors which mnemo cannot see"
    return "that folder is gone, or a build or another site supplies it"


def _problems_of(members: list[Member]) -> list[Problem]:
    return [member.problem for member in members]


def merged(members: list[Problem], subject: str, fault: Fault, at_most: Severity) -> Problem:
    """Give a problem at the first member, which lists the others."""
    first, *others = sorted(members, key=lambda one: one.place)
    notes = tuple(Aside(problem.place, problem.subject) for problem in others)
    return Problem(
        HERD_RULE,
        first.place,
        subject,
        fault.message,
        fault.hint,
        notes=notes,
        at_most=at_most,
        role=first.role,
        also_at=tuple(problem.place for problem in others),
    )
