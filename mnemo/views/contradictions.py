"""Statements that may contradict each other, and callouts that say that some do."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from mnemo.core.index.extraction import Extractor
from mnemo.core.index.scope import Scope
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import ACTIVE, Claims
from mnemo.core.model.findings import Place
from mnemo.core.model.text import Lines
from mnemo.prose.claims import read_claims
from mnemo.views.signals import Signal

# Two claims are alike if they share this part of their terms.
_ALIKE = 0.75
# A denial is compared with only so many assertions about its subject, to bound the time.
_MAX_COMPARED = 200
# A claim's subject is taken to be its first terms, this many.
_SUBJECT_TERMS = 2
_RETIRED_STATUSES = ("superseded", "archived", "rejected")

# By subject and then by all its terms, the first place where a claim is made.
_ClaimsBySubject = defaultdict[str, dict[str, Place]]


def _hides_secrets(scope: Scope, path: str) -> bool:
    return scope.doc_options(path).secrets


CLAIMS = Extractor("claims", read_claims, Claims, _hides_secrets)


def contradictions(workspace: Workspace, notes: Sequence[str]) -> list[Signal]:
    """List the open callouts, and the pairs of statements that differ in little but a negation."""
    signals: list[Signal] = []
    for path in notes:
        for callout in workspace.note(path).contradictions:
            statement = _statement(workspace, Place(path, callout.start, callout.end))
            signals.append({"kind": "callout", "statements": [statement]})
    # What was replaced is expected to disagree with what replaced it.
    current = [path for path in notes if not _is_retired(workspace, path)]
    for assertion, denial in _opposites(workspace, current):
        statements = [_statement(workspace, assertion), _statement(workspace, denial)]
        signals.append({"kind": "negation", "statements": statements})
    return signals


def _is_retired(workspace: Workspace, path: str) -> bool:
    """Tell whether a doc's front matter, or its status as a decision, says it no longer holds."""
    if workspace.front_matter(path).text("status") in _RETIRED_STATUSES:
        return True
    status = workspace.doc(path).status
    return status is not None and status.state != ACTIVE


def _opposites(workspace: Workspace, notes: Sequence[str]) -> Iterator[tuple[Place, Place]]:
    """Yield pairs of an assertion and a like claim, in another note, that is negated."""
    assertions, denials = _claims_by_subject(workspace, notes)
    for subject, denied in denials.items():
        for terms, denial in denied.items():
            assertion = _like_claim(terms, assertions[subject])
            if assertion and assertion.path != denial.path:
                yield assertion, denial


def _claims_by_subject(
    workspace: Workspace, notes: Sequence[str]
) -> tuple[_ClaimsBySubject, _ClaimsBySubject]:
    """Return the claims of these notes that assert something, and those that deny something."""
    workspace.preload(notes, CLAIMS)
    assertions: _ClaimsBySubject = defaultdict(dict)
    denials: _ClaimsBySubject = defaultdict(dict)
    for path in notes:
        facts = workspace.facts(CLAIMS, path) or Claims()
        for claim in facts.claims:
            subject = " ".join(claim.terms.split(" ")[:_SUBJECT_TERMS])
            claims = denials if claim.negated else assertions
            claims[subject].setdefault(claim.terms, Place(path, claim.start, claim.end))
    return assertions, denials


def _like_claim(terms: str, claims: dict[str, Place]) -> Place | None:
    """Return the place of the claim with just these terms, or else of the first that is alike."""
    if terms in claims:
        return claims[terms]
    words = set(terms.split())
    for candidate in islice(claims, _MAX_COMPARED):
        candidate_words = set(candidate.split())
        if len(words & candidate_words) / len(words | candidate_words) >= _ALIKE:
            return claims[candidate]
    return None


def _statement(workspace: Workspace, place: Place) -> Signal:
    """Quote the words at a place on one line, without secrets, and say where they stand."""
    text = workspace.masked_text(place.path)
    words = text[place.start : place.end].decode(errors="replace").split()
    line, _ = Lines(text).position(place.start)
    return {"path": workspace.show(place.path), "line": line, "text": " ".join(words)}
