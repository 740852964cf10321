"""Statements that may contradict each other, and callouts that say that some do."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from mnemo.core.index.extraction import Extractor
from mnemo.core.index.scope import Scope
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import ACTIVE, Claims
from mnemo.core.model.findings import Place
from mnemo.core.model.roles import Role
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
    """Tell whether secrets are masked in this doc. The cached claims depend on that option."""
    return scope.doc_options(path).secrets


CLAIMS = Extractor("claims", read_claims, Claims, _hides_secrets)


def open_callouts(workspace: Workspace, files: Sequence[str]) -> list[Signal]:
    """List each unresolved `[!contradiction]` callout in the maintained notes among `files`."""
    signals: list[Signal] = []
    for path in files:
        if Role.CURATED not in workspace.roles(path):
            continue
        for callout in workspace.note(path).contradictions:
            statement = _quote_at(workspace, Place(path, callout.start, callout.end))
            signals.append({"kind": "callout", "statements": [statement]})
    return signals


def negations(workspace: Workspace, notes: Sequence[str]) -> list[Signal]:
    """List each pair of sentences that differ in little but a negation.

    An example is "The cache is shared" and "The cache is not shared".
    """
    signals: list[Signal] = []
    # What was replaced is expected to disagree with what replaced it.
    current = [path for path in notes if not _is_retired(workspace, path)]
    for assertion, denial in _opposing_claims(workspace, current):
        statements = [_quote_at(workspace, assertion), _quote_at(workspace, denial)]
        signals.append({"kind": "negation", "statements": statements})
    return signals


def _is_retired(workspace: Workspace, path: str) -> bool:
    """Tell whether a doc's front matter, or its status as a decision, says it no longer holds."""
    if workspace.front_matter(path).text("status") in _RETIRED_STATUSES:
        return True
    status = workspace.doc(path).status
    return status is not None and status.state != ACTIVE


def _opposing_claims(workspace: Workspace, notes: Sequence[str]) -> Iterator[tuple[Place, Place]]:
    """Yield the places of a sentence, and of a similar but negated one in another note."""
    assertions, denials = _claims_by_subject(workspace, notes)
    for subject, denied in denials.items():
        for terms, denial in denied.items():
            assertion = _find_similar_claim(terms, assertions[subject])
            if assertion and assertion.path != denial.path:
                yield assertion, denial


def _claims_by_subject(
    workspace: Workspace, notes: Sequence[str]
) -> tuple[_ClaimsBySubject, _ClaimsBySubject]:
    """Index the notes' short sentences: first the affirmative ones, then the negated ones.

    Each index maps a subject (the first few key words), then all the key words, to a place.
    Only sentences with the same subject then need to be compared.
    """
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


def _find_similar_claim(terms: str, claims: dict[str, Place]) -> Place | None:
    """Find a sentence with the same key words as `terms`, or else the first with nearly the same.

    `claims` maps each sentence's key words, joined by spaces, to its place, which is returned.
    """
    if terms in claims:
        return claims[terms]
    words = set(terms.split())
    for candidate in islice(claims, _MAX_COMPARED):
        candidate_words = set(candidate.split())
        if len(words & candidate_words) / len(words | candidate_words) >= _ALIKE:
            return claims[candidate]
    return None


def _quote_at(workspace: Workspace, place: Place) -> Signal:
    """Return the path, line number and text of `place`, on one line and with secrets masked."""
    text = workspace.masked_text(place.path)
    words = text[place.start : place.end].decode(errors="replace").split()
    line, _ = Lines(text).position(place.start)
    return {"path": workspace.show(place.path), "line": line, "text": " ".join(words)}
