"""Ranking notes for a query, with the reason for each hit."""

import re
import sqlite3
from collections import defaultdict
from contextlib import closing
from datetime import date
from typing import Any

from mnemo.engine.gate import Gate
from mnemo.index.digests import is_draft_digest
from mnemo.index.scope import Role
from mnemo.index.vault import links
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.errors import MnemoError
from mnemo.model.findings import Outcome
from mnemo.model.text import nfc
from mnemo.model.times import is_date
from mnemo.model.wording import plural
from mnemo.presets.upkeep.locate import vault_gate
from mnemo.presets.upkeep.prose import lead
from mnemo.snapshot.dates import last_changed, today

# Each column, and its weight in BM25.
_COLUMNS = {"title": 8.0, "tags": 4.0, "headings": 2.0, "fields": 1.0, "text": 1.0}
# What each adds to a BM25 score that is scaled to at most 1.
_TITLE_WEIGHT, _LINK_WEIGHT, _RECENCY_WEIGHT, _STATUS_WEIGHT = 0.4, 0.15, 0.1, 0.05
_SEEDS, _MAX_CANDIDATES, _MAX_TERMS = 3, 200, 32
_HALF_LIFE_DAYS = 30
_CURRENT = ("active", "accepted", "in_progress", "blocked", "growing", "evergreen")
_NOT_IN_FORCE = re.compile(
    "draft|proposed|declined|rejected|withdrawn|abandoned|cancell?ed"
    "|superseded|replaced|deprecated|obsolete|archived"
)
# Whatever became of a proposal, what holds of it is in another note.
_PROPOSALS = ("proposal", "patch-proposal")
_NAMING_FIELDS = ("title", "name", "aliases")
_STOP_WORDS = re.compile(r"a|an|and|are|did|do|does|for|how|in|is|of|on|or|the|to|was|we|what|why")


def read_vault(gate: Gate, query: str, limit: int = 10) -> Outcome:
    words = list(dict.fromkeys(re.findall(r"[^\s,;:!?()\"]*\w[^\s,;:!?()\"]*", query.casefold())))
    terms = [word for word in words if not _STOP_WORDS.fullmatch(word)] or words
    if not terms:
        raise MnemoError("the query has no words")
    with vault_gate(gate) as vault:
        hits = vault.read(lambda workspace: _rank(vault, workspace, terms[:_MAX_TERMS]))[:limit]
    found = {term for hit in hits if not hit["historical"] for term in hit["terms"]}
    coverage = (
        "high" if len(found) == len(terms) else "medium" if len(found) * 2 >= len(terms) else "low"
    )
    lines = tuple(
        f"{hit['path']}{' (historical)' * hit['historical']}\n"
        + f"  {hit['summary']}\n" * bool(hit["summary"])
        + f"  why: {'; '.join(hit['reasons'])}"
        for hit in hits
    )
    summary = f"{plural(len(hits), 'note')}; coverage is {coverage}."
    return Outcome(summary, lines, {"hits": hits, "coverage": coverage})


def _rank(gate: Gate, workspace: Workspace, terms: list[str]) -> list[dict[str, Any]]:
    layout, notes = workspace.scope.vault, workspace.files_with(Role.CURATED)
    workspace.preload(notes)
    scores, places = _bm25(workspace, notes, terms)
    best = max(scores.values(), default=1.0)
    # An index mentions everything, so it is rarely the answer.
    scores = {
        path: score / best / (1 + layout.is_entry_point(path)) for path, score in scores.items()
    }
    for path, columns in places.items():
        scores[path] += _TITLE_WEIGHT * list(columns.values()).count("title") / len(terms)
    ranked = sorted(scores, key=lambda path: (-scores[path], path))[:_MAX_CANDIDATES]
    seeds = [p for p in ranked if not layout.is_entry_point(p) and not _history(workspace, p)][
        :_SEEDS
    ]
    near: dict[str, str] = {}
    for seed in reversed(seeds):
        near |= dict.fromkeys(links.linkers(workspace, seed), f"links to {workspace.show(seed)}")
        near |= dict.fromkeys(
            links.linked_files(workspace, seed), f"linked from {workspace.show(seed)}"
        )
    extra = (
        p
        for p in sorted(near)
        if Role.CURATED in workspace.roles(p) and not layout.is_entry_point(p)
    )
    candidates = list(dict.fromkeys((*ranked, *extra)))[: _MAX_CANDIDATES * 2]
    dates, hits = _dates(gate, workspace, candidates), []
    for path in candidates:
        status, history = workspace.front(path).text("status"), _history(workspace, path)
        age = max(0, (today() - dates[path]).days)
        score = (
            scores.get(path, 0)
            + _LINK_WEIGHT * (path in near)
            + _STATUS_WEIGHT * (status in _CURRENT)
        )
        score += _RECENCY_WEIGHT * 0.5 ** (age / _HALF_LIFE_DAYS)
        reasons = [f"`{term}` in its {column}" for term, column in places[path].items()]
        reasons += filter(
            None,
            (near.get(path), f"updated {dates[path]}", history or (status and f"status {status}")),
        )
        hits.append(
            {
                "path": workspace.show(path),
                "score": round(score, 4),
                "historical": bool(history),
                "summary": lead(workspace.masked_text(path)),
                "terms": list(places[path]),
                "reasons": reasons,
            }
        )
    return sorted(
        hits, key=lambda hit: (hit["historical"], not hit["terms"], -hit["score"], hit["path"])
    )


def _bm25(
    workspace: Workspace, notes: list[str], terms: list[str]
) -> tuple[dict[str, float], defaultdict[str, dict[str, str]]]:
    """Each matching note's score, and the weightiest column in which it has each term."""
    places: defaultdict[str, dict[str, str]] = defaultdict(dict)
    phrases = {term: f'"{_segmented(term)}"' for term in terms}
    columns = ", ".join(_COLUMNS)
    with closing(sqlite3.connect(":memory:")) as index:
        try:
            index.execute(f"CREATE VIRTUAL TABLE notes USING fts5({columns}, tokenize=porter)")
        except sqlite3.OperationalError:
            raise MnemoError(
                "this Python's SQLite has no FTS5", "use a Python from python.org"
            ) from None
        rows = (
            (number, *map(_segmented, _columns(workspace, path)))
            for number, path in enumerate(notes)
        )
        index.executemany(f"INSERT INTO notes(rowid, {columns}) VALUES (?, ?, ?, ?, ?, ?)", rows)
        for term, phrase in phrases.items():
            for column in _COLUMNS:
                for (row,) in index.execute("SELECT rowid FROM notes(?)", [f"{column}: {phrase}"]):
                    places[notes[row]].setdefault(term, column)
        ranking = (
            f"SELECT rowid, -bm25(notes, {', '.join(map(str, _COLUMNS.values()))}) FROM notes(?)"
        )
        found = index.execute(ranking, [" OR ".join(phrases.values())])
        return {notes[row]: score for row, score in found}, places


def _columns(workspace: Workspace, path: str) -> tuple[str, ...]:
    front, note = workspace.front(path), workspace.note(path)
    names = (paths.stem(path), *(value for key in _NAMING_FIELDS for value in front.values(key)))
    others = (each for each in front.fields if each.key not in (*_NAMING_FIELDS, "tags"))
    headings = "\n".join(heading.text for heading in note.headings)
    return (
        "\n".join(names),
        " ".join(note.tags),
        headings,
        "\n".join(value for field in others for value in field.values),
        workspace.masked_text(path)[front.end :].decode(),
    )


def _segmented(text: str) -> str:
    """These scripts put no space between words, so each character is made one."""
    text = text.encode(errors="replace").decode().replace("\0", " ")
    return (
        text
        if text.isascii()
        else re.sub("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]", r" \g<0> ", nfc(text))
    )


def _history(workspace: Workspace, path: str) -> str:
    """Why the note is not current truth, or empty if it is."""
    front = workspace.front(path)
    revisit = front.text("revisit_after")
    status = front.text("status")
    if front.text("type") in _PROPOSALS:
        return f"a proposal, with status {status or 'none'}"
    if _NOT_IN_FORCE.match(status.casefold()):
        return f"status {status}"
    if front.text("draft").casefold() == "true" or is_draft_digest(workspace, path):
        return "a draft"
    if workspace.scope.vault.is_archived(path):
        return "in an archive folder"
    return f"due for review since {revisit}" if is_date(revisit) and revisit < str(today()) else ""


def _dates(gate: Gate, workspace: Workspace, notes: list[str]) -> dict[str, date]:
    stated = {path: workspace.front(path).text("updated") for path in notes}
    dates = {path: date.fromisoformat(text[:10]) for path, text in stated.items() if is_date(text)}
    return dates | last_changed(gate.repository, workspace.snapshot, set(notes) - set(dates))
