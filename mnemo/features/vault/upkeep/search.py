"""Ranking notes for a query, with the reason for each hit."""

import re
from collections.abc import Collection, Sequence
from datetime import date
from itertools import chain
from typing import NamedTuple

from mnemo.core.engine.gate import Gate
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Outcome
from mnemo.core.model.times import is_date
from mnemo.core.model.wording import plural
from mnemo.core.snapshot.dates import last_changed, today
from mnemo.features.digests.filing import is_draft_digest
from mnemo.features.vault import links
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.upkeep.fulltext import Matches, WordIndex, is_searched, word_index
from mnemo.features.vault.upkeep.locate import vault_gate
from mnemo.features.vault.upkeep.naming import DAY_LENGTH
from mnemo.features.vault.upkeep.prose import first_sentence_of

DEFAULT_LIMIT = 10
# What each adds to a BM25 score that is scaled to at most 1.
_TITLE_WEIGHT = 0.4
_LINK_WEIGHT = 0.15
_RECENCY_WEIGHT = 0.1
_STATUS_WEIGHT = 0.05
_HALF_LIFE_DAYS = 30
# The notes that are one link away from this many of the best matches are hits too.
_MAX_SEEDS = 3
_MAX_MATCHES = 200
_MAX_CANDIDATES = 400
_MAX_TERMS = 32

_CURRENT_STATUSES = ("active", "accepted", "in_progress", "blocked", "growing", "evergreen")
# How a status starts if its note is not in force, as in "superseded by 12".
_NOT_IN_FORCE = re.compile(
    "draft|proposed|declined|rejected|withdrawn|abandoned|cancell?ed"
    "|superseded|replaced|deprecated|obsolete|archived"
)
# Whatever became of a proposal, what holds of it is in another note.
_PROPOSAL_TYPES = ("proposal", "patch-proposal")
# A word with the signs that may be part of it, as in `c++` or `node.js`.
_QUERY_WORD = r"[^\s,;:!?()\"]*\w[^\s,;:!?()\"]*"
_STOP_WORDS = frozenset(
    "a an and are did do does for how in is of on or the to was we what why".split()
)


class Hit(NamedTuple):
    """A note that answers a query. These fields are also the keys of the JSON output."""

    path: str
    score: float
    historical: bool
    summary: str
    # The query's terms that the note holds. It has none if only a link led to it.
    terms: list[str]
    reasons: list[str]


class Query(NamedTuple):
    text: str
    # How many hits are wanted.
    limit: int


class _Candidate(NamedTuple):
    """A note that holds one of a query's terms, or is one link away from a top match."""

    path: str
    text_score: float
    # By term, the weightiest column that has it.
    columns: dict[str, str]
    # How a top match links to it, or "".
    link_reason: str


def search_vault(gate: Gate, query: str, limit: int = DEFAULT_LIMIT) -> Outcome:
    """Search the vault, and return the best notes and how much of the query they cover."""
    with vault_gate(gate) as vault:
        (hits,) = vault.read(lambda workspace: rank(vault, workspace, [Query(query, limit)]))
    return describe_hits(query, hits)


def describe_hits(query: str, hits: list[Hit]) -> Outcome:
    """Return a query's hits, and how much of it they cover, as people and programs see them."""
    coverage = _coverage(hits, _query_terms(query))
    summary = f"{plural(len(hits), 'note')}; coverage is {coverage}."
    data = {"hits": [hit._asdict() for hit in hits], "coverage": coverage}
    return Outcome(summary, tuple(map(_describe_hit, hits)), data)


def has_words(query: str) -> bool:
    return bool(_query_terms(query))


def _query_terms(query: str) -> list[str]:
    """Return a query's distinct words, without its stop words unless it has nothing else."""
    words = list(dict.fromkeys(re.findall(_QUERY_WORD, query.casefold())))
    terms = [word for word in words if word not in _STOP_WORDS]
    return terms or words


def _coverage(hits: list[Hit], terms: list[str]) -> str:
    """Rate the share of the query's terms that the hits hold: "high" is all, "medium" half.

    Historical notes, such as superseded or archived ones, do not count.
    """
    covered = set()
    for hit in hits:
        if not hit.historical:
            covered.update(hit.terms)
    if len(covered) == len(terms):
        return "high"
    if len(covered) >= len(terms) / 2:
        return "medium"
    return "low"


def _describe_hit(hit: Hit) -> str:
    """Return the lines that show a hit to a person."""
    text = hit.path
    if hit.historical:
        text += " (historical)"
    if hit.summary:
        text += f"\n  {hit.summary}"
    return f"{text}\n  why: {'; '.join(hit.reasons)}"


def rank(gate: Gate, workspace: Workspace, queries: Sequence[Query]) -> list[list[Hit]]:
    """Return each query's hits, best first. The index and git's log are read once for them all."""
    if not all(has_words(query.text) for query in queries):
        raise MnemoError("the query has no words")
    with word_index(workspace) as index:
        candidates = [_find_candidates(workspace, index, query.text) for query in queries]
    notes = {candidate.path for candidate in chain.from_iterable(candidates)}
    dates = _update_dates(gate, workspace, notes)
    return [
        _best_hits(workspace, of_query, dates, query.limit)
        for query, of_query in zip(queries, candidates, strict=True)
    ]


def _find_candidates(workspace: Workspace, index: WordIndex, query: str) -> list[_Candidate]:
    """Return the notes that hold a query's terms, and those one link away from the best few."""
    terms = _query_terms(query)[:_MAX_TERMS]
    matches = index.find(terms)
    scores = _text_scores(workspace, matches, len(terms))
    ranked = sorted(scores, key=lambda path: (-scores[path], path))[:_MAX_MATCHES]
    workspace.preload(ranked)
    neighbours = _neighbours(workspace, _top_matches_to_follow(workspace, ranked))
    candidates = []
    for path in _with_neighbours(workspace, ranked, neighbours):
        columns = matches.columns.get(path, {})
        candidates.append(_Candidate(path, scores.get(path, 0), columns, neighbours.get(path, "")))
    return candidates


def _best_hits(
    workspace: Workspace, candidates: list[_Candidate], dates: dict[str, date], limit: int
) -> list[Hit]:
    """Return the first `limit` candidates as hits. Only those are parsed for a summary."""
    hits = {
        candidate.path: _make_hit(workspace, candidate, dates[candidate.path])
        for candidate in candidates
    }
    best = []
    for path in sorted(hits, key=lambda path: _hit_order(hits[path]))[:limit]:
        summary = first_sentence_of(workspace.masked_text(path))
        best.append(hits[path]._replace(summary=summary))
    return best


def _hit_order(hit: Hit) -> tuple[bool, bool, float, str]:
    """Return a sort key: current notes first, then text matches before linked notes, by score."""
    is_only_linked = not hit.terms
    return hit.historical, is_only_linked, -hit.score, hit.path


def _text_scores(workspace: Workspace, matches: Matches, term_count: int) -> dict[str, float]:
    """Score each match by its words: BM25 scaled to at most 1, and a bonus for title terms."""
    layout = vault_of(workspace.scope)
    best = max(matches.scores.values(), default=1.0)
    scores = {}
    for path, score in matches.scores.items():
        scores[path] = score / best
        if layout.is_entry_point(path):
            # An index mentions everything, so it is rarely the answer.
            scores[path] /= 2
    for path, columns in matches.columns.items():
        terms_in_title = list(columns.values()).count("title")
        scores[path] += _TITLE_WEIGHT * terms_in_title / term_count
    return scores


def _top_matches_to_follow(workspace: Workspace, ranked: list[str]) -> list[str]:
    """Return the best few of the `ranked` matches, whose linked notes become hits too.

    Indexes, which link to everything, and historical notes are skipped.
    """
    seeds = []
    for path in ranked:
        is_index = vault_of(workspace.scope).is_entry_point(path)
        if not is_index and not _why_historical(workspace, path):
            seeds.append(path)
    return seeds[:_MAX_SEEDS]


def _neighbours(workspace: Workspace, seeds: list[str]) -> dict[str, str]:
    """Map each file one link away from `seeds`, the best matches, to why it is a hit.

    The reason reads "links to a.md" or "linked from a.md".
    """
    reasons = {}
    # The best seed comes last, so that its reason is the one that stays.
    for seed in reversed(seeds):
        for path in links.files_linking_to(workspace, seed):
            reasons[path] = f"links to {workspace.show(seed)}"
        for path in links.linked_files(workspace, seed):
            reasons[path] = f"linked from {workspace.show(seed)}"
    return reasons


def _with_neighbours(
    workspace: Workspace, ranked: list[str], neighbours: Collection[str]
) -> list[str]:
    """Return the notes to score: the text matches in `ranked`, then the linked `neighbours`.

    A neighbour counts only if it is a searched note, and not an index.
    """
    layout = vault_of(workspace.scope)
    notes = list(ranked)
    for path in sorted(set(neighbours).difference(ranked)):
        if len(notes) == _MAX_CANDIDATES:
            break
        if is_searched(workspace, path) and not layout.is_entry_point(path):
            notes.append(path)
    return notes


def _make_hit(workspace: Workspace, candidate: _Candidate, updated: date) -> Hit:
    """Make a hit with no summary. A link, a current status and a recent update add to its score."""
    path, text_score, columns, link_reason = candidate
    status = workspace.front_matter(path).text("status")
    why_historical = _why_historical(workspace, path)

    score = text_score
    if link_reason:
        score += _LINK_WEIGHT
    if status in _CURRENT_STATUSES:
        score += _STATUS_WEIGHT
    age_in_days = max(0, (today() - updated).days)
    score += _RECENCY_WEIGHT * 0.5 ** (age_in_days / _HALF_LIFE_DAYS)

    reasons = [f"`{term}` in its {column}" for term, column in columns.items()]
    if link_reason:
        reasons.append(link_reason)
    reasons.append(f"updated {updated}")
    if why_historical:
        reasons.append(why_historical)
    elif status:
        reasons.append(f"status {status}")

    return Hit(
        path=workspace.show(path),
        score=round(score, 4),
        historical=bool(why_historical),
        summary="",
        terms=list(columns),
        reasons=reasons,
    )


def _why_historical(workspace: Workspace, path: str) -> str:
    """Say why a note may be out of date or not in force, such as "a draft", or "" if it is not.

    Search ranks such notes last, and shows the reason.
    """
    front = workspace.front_matter(path)
    status = front.text("status")
    if front.text("type") in _PROPOSAL_TYPES:
        return f"a proposal, with status {status or 'none'}"
    if _NOT_IN_FORCE.match(status.casefold()):
        return f"status {status}"
    if front.text("draft").casefold() == "true" or is_draft_digest(workspace, path):
        return "a draft"
    if vault_of(workspace.scope).is_archived(path):
        return "in an archive folder"
    revisit_after = front.text("revisit_after")
    if is_date(revisit_after) and revisit_after < str(today()):
        return f"due for review since {revisit_after}"
    return ""


def _update_dates(gate: Gate, workspace: Workspace, notes: set[str]) -> dict[str, date]:
    """Return when each note was updated: by its `updated` field, or else by its last change."""
    dates = {}
    for path in notes:
        stated = workspace.front_matter(path).text("updated")
        if is_date(stated):
            dates[path] = date.fromisoformat(stated[:DAY_LENGTH])
    undated = notes - set(dates)
    return dates | last_changed(gate.repository, workspace.snapshot, undated)
