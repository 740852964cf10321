"""Signs that a workspace needs attention. They advise, and never reject."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from itertools import islice
from statistics import median
from typing import Any

from mnemo.core.index.extraction import Extractor
from mnemo.core.index.scope import Scope
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import Claim, Claims
from mnemo.core.model.roles import Role
from mnemo.core.model.text import Lines
from mnemo.core.snapshot.dates import today
from mnemo.features.vault.presets.signals import sums_up_others
from mnemo.features.vault.scope import layout_of
from mnemo.features.vault.settings import Vault
from mnemo.prose.claims import read_claims
from mnemo.views.edges import Links

Signal = dict[str, Any]
STALE_DAYS = 90
_PRUNE_AT, _CHALLENGE_AT = 10, 3
# A folder is thin beside siblings that typically hold this many times its notes.
_THIN_RATIO = 4
_ALIKE = 0.75
_MAX_COMPARED = 200


def _hides_secrets(scope: Scope, path: str) -> bool:
    return scope.doc_options(path).secrets


CLAIMS = Extractor("claims", read_claims, Claims, _hides_secrets)


def topical(workspace: Workspace, files: Iterable[str]) -> list[str]:
    """The files that say something themselves, unlike indexes, logs and raw captures."""
    layout = layout_of(workspace.scope)
    return [
        path
        for path in files
        if (roles := workspace.roles(path)).isdisjoint((Role.DIGEST, Role.RELEASES))
        and (
            not (layout.is_entry_point(path) or layout.is_log(path))
            if layout and Role.CURATED in roles
            else Role.LINKS in roles
        )
    ]


def stale_notes(
    workspace: Workspace, links: Links, notes: Sequence[str], dates: Mapping[str, date]
) -> list[Signal]:
    """Long unchanged, and with no link from a note that has changed since."""
    vault = workspace.inputs.get(Vault)
    cutoff = today() - timedelta(vault.stale_days if vault else STALE_DAYS)
    fresh = {workspace.show(path) for path, day in dates.items() if day >= cutoff}
    alive = fresh | {to for source, to in links.edges if source in fresh}
    return [
        {"path": workspace.show(path), "last_changed": dates[path].isoformat()}
        for path in notes
        if workspace.show(path) not in alive
    ]


def thin_folders(workspace: Workspace, notes: Sequence[str]) -> list[Signal]:
    notes = [path for path in notes if not sums_up_others(workspace, path)]
    sizes = Counter(folder for path in notes for folder in paths.ancestors(path)[:-1])
    families = defaultdict(list)
    for folder in sizes:
        families[paths.parent(folder)].append(folder)
    found = []
    for siblings in families.values():
        smallest, *others = sorted(sizes[folder] for folder in siblings)
        typical = median(others) if others else smallest
        thin = (folder for folder in siblings if sizes[folder] * _THIN_RATIO <= typical)
        found += [
            {"folder": workspace.show(f), "notes": sizes[f], "typical": round(typical)}
            for f in thin
        ]
    return sorted(found, key=lambda signal: str(signal["folder"]))


def contradictions(workspace: Workspace, notes: Sequence[str]) -> list[Signal]:
    """Open callouts, and pairs of statements that differ in little but a negation."""
    callouts = [
        {"kind": "callout", "statements": [_statement(workspace, path, mark.start, mark.end)]}
        for path in notes
        for mark in workspace.note(path).contradictions
    ]
    pairs = (
        {
            "kind": "negation",
            "statements": [
                _statement(workspace, path, claim.start, claim.end) for path, claim in pair
            ],
        }
        for pair in _opposites(workspace, notes)
    )
    return [*callouts, *pairs]


def _opposites(workspace: Workspace, notes: Sequence[str]) -> Iterator[Sequence[tuple[str, Claim]]]:
    # What was replaced is expected to disagree with what replaced it.
    current = [
        path
        for path in notes
        if workspace.front(path).text("status") not in ("superseded", "archived", "rejected")
        and not ((status := workspace.doc(path).status) and status.state != "active")
    ]
    workspace.preload(current, CLAIMS)
    # By polarity and first two terms, the first place of each wording.
    groups: defaultdict[tuple[bool, str], dict[str, tuple[str, Claim]]] = defaultdict(dict)
    for path in current:
        for claim in (workspace.facts(CLAIMS, path) or Claims()).claims:
            subject = " ".join(claim.terms.split(" ", 2)[:2])
            groups[claim.negated, subject].setdefault(claim.terms, (path, claim))
    for (negated, subject), denials in groups.items():
        assertions = groups.get((False, subject), {}) if negated else {}
        candidates = list(islice(assertions, _MAX_COMPARED))
        for terms, (path, denial) in denials.items():
            alike = (each for each in candidates if _overlap(each, terms) >= _ALIKE)
            match = terms if terms in assertions else next(alike, None)
            other, assertion = assertions[match] if match else (path, denial)
            if other != path:
                yield (other, assertion), (path, denial)


def _overlap(one: str, other: str) -> float:
    left, right = set(one.split()), set(other.split())
    return len(left & right) / len(left | right)


def _statement(workspace: Workspace, path: str, start: int, end: int) -> Signal:
    text = workspace.masked_text(path)
    words = " ".join(text[start:end].decode(errors="replace").split())
    return {"path": workspace.show(path), "line": Lines(text).position(start)[0], "text": words}


def next_action(signals: Mapping[str, Sequence[object]], orphans: int) -> str | None:
    due = {
        "reconcile": signals["contradictions"],
        "prune": orphans >= _PRUNE_AT,
        "challenge": len(signals["stale_notes"]) >= _CHALLENGE_AT or signals["thin_folders"],
        "emerge": signals["synthesis_tags"],
        "compile": signals["uncompiled_days"],
    }
    return next((action for action, reason in due.items() if reason), None)
