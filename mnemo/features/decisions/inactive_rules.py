"""Citations that lend authority to a decision which is not in force."""

import re
from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import SUPERSEDED
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.refs import COMMENT_LINK, DECISION, Ref
from mnemo.core.model.roles import Role
from mnemo.core.refs.kind import resolve
from mnemo.core.rules import each_file, on_change
from mnemo.features.decisions.decision_series import DecisionSeries
from mnemo.features.decisions.scope import decision_key
from mnemo.features.decisions.settings import Decisions
from mnemo.prose.living import is_agent_file
from mnemo.prose.status_words import NOT_IN_FORCE

# The stems of the words by which a sentence says that a decision is not in force.
_SAYS_NOT_IN_FORCE = (
    rb"(?i:reject|deprecat|declin|abandon|obsolet|super[sc]ed|replac|retir|former|withdr)"
)
# The words before a citation that give the decision as a reason for what the code does.
_APPEALS_TO_IT = rb"(?i)(?:, as|\bper|\baccording to|\brequired by|\bfollowing)\s+\Z"
# `ADR-3 (since withdrawn)`, or `ADR-3, which was rejected`.
_SAYS_SO_AT_ONCE = rb"\W+(?:(?:which|is|was|now|since)\s+)*" + _SAYS_NOT_IN_FORCE
# Within this many bytes of a citation, a successor counts as named beside it.
_SUCCESSOR_REACH = 300
# A line of a comment with no word, which ends a paragraph.
_EMPTY_LINE = rb"\n[^\w\n]*\n"


@each_file(Role.CITES_DECISIONS)
def inactive_in_instructions(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report the decisions that an agent's instructions cite although they are not in force."""
    if is_agent_file(path):
        yield from _inactive_citations(workspace, path)


@on_change
def newly_inactive_in_code(change: Change) -> Iterator[Problem]:
    """Report the comments that come to cite a decision which is not in force.

    Either the citation is new, or the change has deprecated or rejected the decision under it.
    """
    before, after = change.before, change.after
    if not after.inputs.has(Decisions):
        return
    files = set(change.paths)
    if any(Role.DECISION in after.roles(path) for path in change.paths):
        files.update(change.affected)
    for path in sorted(files):
        if Role.CODE not in after.roles(path):
            continue
        for problem in _inactive_citations(after, path):
            # `origin` is the cited number.
            old_citations = _citations(before, change.old_path(path))
            was_cited = any(ref.text == problem.origin for ref in old_citations)
            if not was_cited or not _inactive_state(DecisionSeries(before), problem.origin):
                yield problem


def _citations(workspace: Workspace, path: str) -> list[Ref]:
    """List a file's citations of decisions. A comment's link to one gets its number as `text`."""
    citations = []
    for ref in workspace.refs(path):
        if ref.kind == DECISION:
            citations.append(ref)
        elif ref.kind == COMMENT_LINK:
            record = resolve(workspace, path, ref).file
            if record and Role.DECISION in workspace.roles(record):
                citations.append(ref._replace(text=decision_key(workspace.scope, record)))
    return citations


def _inactive_citations(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report each citation of a decision that is not in force.

    It is excused if its sentence has a word such as `rejected`, or a successor is cited nearby.
    """
    decisions = DecisionSeries(workspace)
    citations = _citations(workspace, path)
    for ref in citations:
        state = _inactive_state(decisions, ref.text)
        if state is None or _says_not_in_force(workspace.text(path), ref):
            continue
        succession = decisions.succession(ref.text)
        successors = [other for other in citations if other.text in succession]
        if Role.CODE in workspace.roles(path) and decisions.is_retired(ref.text):
            if _is_settled_in_code(workspace.text(path), ref, citations, successors):
                continue
        elif any(abs(other.start - ref.start) < _SUCCESSOR_REACH for other in successors):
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


def _is_settled_in_code(text: bytes, ref: Ref, citations: list[Ref], successors: list[Ref]) -> bool:
    """Tell whether a comment's citation of a retired decision needs no warning.

    It needs none if its paragraph names a successor, or if `citation-superseded` rejects it. That
    rule reads ids and not links, and is content with a successor anywhere in the comment.
    """
    in_comment = [other for other in successors if other.comment == ref.comment]
    if not in_comment:
        same = [
            other for other in citations if (other.comment, other.text) == (ref.comment, ref.text)
        ]
        return any(other.kind == DECISION for other in same)
    for other in in_comment:
        start, end = sorted((ref.start, other.start))
        if not re.search(_EMPTY_LINE, text[start:end]):
            return True
    return False


def _inactive_state(decisions: DecisionSeries, number: str) -> str | None:
    """Give the word that ends "ADR-7 is ..." if that decision is not in force, or else None.

    It is not in force if it is retired (superseded, or removed by a word such as `withdrawn`), or
    has a status such as `rejected`.
    """
    # Several files may have the number, as a decision and its translations do.
    states = set()
    for _, id_status in decisions.files_defining(number):
        if id_status.state == SUPERSEDED:
            states.add(SUPERSEDED)
        else:
            states.add(id_status.phrase)
    if not decisions.is_retired(number) and (not states or not states <= NOT_IN_FORCE):
        return None
    # If the files disagree, any of their words is true. `min` picks the same one in every run.
    return min(states)


def _says_not_in_force(text: bytes, citation: Ref) -> bool:
    """Tell whether the sentence of a citation has a word such as `rejected` or `former`.

    In "other yarn is rejected, as ADR-3 requires", that word is not about the decision.
    """
    from mnemo.prose.tense import sentence_around

    if re.search(_APPEALS_TO_IT, sentence_around(text, citation.start, len(text))):
        return bool(re.compile(_SAYS_SO_AT_ONCE).match(text, citation.end))
    return bool(re.search(_SAYS_NOT_IN_FORCE, sentence_around(text, citation.start, citation.end)))
