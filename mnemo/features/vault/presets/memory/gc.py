"""The `vault gc` commands on an agent's memory folder, where each memory is a Markdown file.

Nothing is deleted, and each command can be undone.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import log
from typing import Any, NamedTuple

from mnemo.core.model.findings import Outcome
from mnemo.core.model.wording import plural
from mnemo.features.vault.presets.memory.folder import EVERGREEN, Folder, Memory
from mnemo.features.vault.upkeep.naming import slug, words_of

_REPORT_HEADER = ("MEMORY", "TIER", "HITS", "IDLE", "WINDOW", "STATUS")

_MIN_WORD_LENGTH = 3
# How much more a word counts in a memory's name or description than in its body.
_HEADLINE_WEIGHT = 3
_MAX_TERMS_SHOWN = 5


class _Relevance(NamedTuple):
    memory: Memory
    score: float
    # The shared words that count most.
    terms: list[str]


def _count_of_memories(count: int) -> str:
    return plural(count, "memory", "memories")


def _finish(folder: Folder, participle: str, memories: Sequence[Memory], apply: bool) -> Outcome:
    """End a `vault gc` command: plan its queued edits, write them if `apply`, and sum them up.

    `memories` are the agent's memory files that it changed, and `participle` says how. The summary
    is, for example, `Archived: 2 memories.` or `To be archived: 2 memories.`
    """
    folder.plan_changes()
    heading = participle if apply else f"To be {participle.lower()}"
    summary = f"{heading}: {_count_of_memories(len(memories))}."
    data = {"memories": [memory.name for memory in memories]}
    # mnemo's rules do not see a folder that git ignores, so there is nothing to check.
    return folder.plan.finish(summary, apply, data, checked=not folder.is_ignored)


def initialise(folder: Folder, *, apply: bool) -> Outcome:
    """Add `tier`, `last_used` and `hits` to the front matter of each memory file that lacks them.

    These fields track how an agent uses the file, so that an unused one can be archived later.
    """
    today = folder.plan.today
    changed = []
    for memory in folder.memories:
        defaults: dict[str, str | int] = {"tier": memory.tier, "last_used": today, "hits": 0}
        missing = {
            key: value for key, value in defaults.items() if not memory.note.front_matter.text(key)
        }
        folder.set_fields(memory, **missing)
        if missing:
            changed.append(memory)
    return _finish(folder, "Initialised", changed, apply)


def report(folder: Folder) -> Outcome:
    """List an agent's memory files, how much each is used, and whether it is due for archiving."""
    today = folder.plan.today
    rows = [_report_row(memory, today) for memory in folder.memories]
    stale = [row for row in rows if row["status"] == "stale"]
    summary = f"{_count_of_memories(len(rows))}, {len(stale)} stale."
    lines = _table([_REPORT_HEADER, *(row.values() for row in rows)])
    return Outcome(summary, tuple(lines), {"memories": rows}, remarks=tuple(folder.plan.remarks))


def _report_row(memory: Memory, today: str) -> dict[str, Any]:
    """Describe one memory file for `vault gc report`, in the order of the report's columns."""
    tier = memory.tier
    # How long it may go unused before it is archived, which an evergreen one never is.
    window_days = None if tier == EVERGREEN else memory.window_days
    return {
        "name": memory.name,
        "tier": tier,
        "hits": memory.hits,
        "idle_days": memory.idle_days(today),
        "window_days": window_days,
        "status": _status(memory, today),
    }


def _status(memory: Memory, today: str) -> str:
    """Return a memory file's STATUS for `vault gc report`. A `stale` one is due for archiving."""
    if memory.is_archived:
        return "archived"
    if memory.idle_days(today) is None:
        return "undated"
    if memory.is_stale(today):
        return "stale"
    return "kept"


def _table(rows: Iterable[Iterable[object]]) -> list[str]:
    """Lay out the rows as lines of text, in left-aligned columns."""
    text_rows = [list(map(_cell_text, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*text_rows, strict=True)]
    lines = []
    for row in text_rows:
        padded = [cell.ljust(width) for cell, width in zip(row, widths, strict=True)]
        lines.append("  ".join(padded).rstrip())
    return lines


def _cell_text(value: object) -> str:
    if value is None:
        return "-"
    return str(value)


def collect(folder: Folder, *, apply: bool) -> Outcome:
    """Move to `archive/` each of an agent's memory files that has gone unused for too long."""
    archived = []
    for memory in folder.memories:
        if not memory.is_stale(folder.plan.today):
            continue
        if folder.is_both_live_and_archived(memory):
            cause = "an archived memory has its name, so rename one of the two"
            folder.plan.remarks.append(f"Left {memory.note.name} alone: {cause}")
        else:
            folder.archive(memory)
            archived.append(memory)
    return _finish(folder, "Archived", archived, apply)


def reinforce(folder: Folder, topics: Sequence[str], text: str, *, apply: bool) -> Outcome:
    """Record a use of each memory file named in `topics` or in `text`, which delays its archiving.

    An archived file is restored. The `reinforced` field has the day of the last use that counted,
    so that a use counts once a day.
    """
    today = folder.plan.today
    used = [folder.named(topic) for topic in topics] + _mentioned_in(folder, text)
    used_by_path = {memory.path: memory for memory in used}
    reinforced = []
    for memory in used_by_path.values():
        if not memory.is_archived and memory.note.front_matter.text("reinforced") == today:
            continue
        folder.set_fields(
            memory, tier=memory.tier, last_used=today, hits=memory.hits + 1, reinforced=today
        )
        if memory.is_archived:
            folder.restore(memory)
        reinforced.append(memory)
    return _finish(folder, "Reinforced", reinforced, apply)


def _mentioned_in(folder: Folder, text: str) -> list[Memory]:
    """Return the agent's memory files whose names occur in `text`, such as a session's handoff.

    If a live file and an archived one have the same name, only the live one is returned.
    """
    # The hyphens make only whole words match.
    words = f"-{slug(text)}-"
    mentioned = []
    for memory in folder.memories:
        is_shadowed = memory.is_archived and folder.is_both_live_and_archived(memory)
        if not is_shadowed and f"-{slug(memory.name)}-" in words:
            mentioned.append(memory)
    return mentioned


def rank(folder: Folder, text: str) -> Outcome:
    """List an agent's memory files that share words with `text`, the most relevant first."""
    ranking = _relevances(folder.memories, text)
    ranking.sort(key=lambda relevance: (-relevance.score, relevance.memory.name))
    rows = []
    lines = []
    for memory, score, terms in ranking:
        rows.append({"name": memory.name, "score": score, "tier": memory.tier, "terms": terms})
        lines.append(f"{score:6.2f}  {memory.name}: {', '.join(terms)}")
    summary = f"{_count_of_memories(len(rows))} may be relevant."
    return Outcome(summary, tuple(lines), {"memories": rows}, remarks=tuple(folder.plan.remarks))


def _relevances(memories: Sequence[Memory], text: str) -> list[_Relevance]:
    """Score each memory file by the words that it shares with `text`, and drop those that score 0.

    A word counts for more if few files have it (inverse document frequency), and if it is in the
    file's name or `description`.
    """
    wanted = {word for word in words_of(text) if len(word) >= _MIN_WORD_LENGTH}
    shared_words = {}
    memories_with: Counter[str] = Counter()
    for memory in memories:
        shared = wanted.intersection(words_of(f"{memory.name} {memory.note.text}"))
        shared_words[memory.path] = shared
        memories_with.update(shared)

    relevances = []
    for memory in memories:
        headline = words_of(f"{memory.name} {memory.note.front_matter.text('description')}")
        weights = {}
        for word in sorted(shared_words[memory.path]):
            weights[word] = log((len(memories) + 1) / memories_with[word])
            if word in headline:
                weights[word] *= _HEADLINE_WEIGHT
        score = round(sum(weights.values()), 2)
        if score:
            heaviest_first = sorted(weights, key=lambda word: weights[word], reverse=True)
            relevances.append(_Relevance(memory, score, heaviest_first[:_MAX_TERMS_SHOWN]))
    return relevances


def promote(folder: Folder, name: str, *, apply: bool) -> Outcome:
    """Move the agent's memory file of this name back out of `archive/`, if it is there."""
    memory = folder.named(name)
    restored = []
    if memory.is_archived:
        folder.restore(memory)
        restored.append(memory)
    return _finish(folder, "Restored", restored, apply)


def archive(folder: Folder, name: str, *, apply: bool) -> Outcome:
    """Move the agent's memory file of this name into `archive/`, however recently it was used."""
    memory = folder.named(name)
    archived = []
    if not memory.is_archived:
        folder.archive(memory)
        archived.append(memory)
    return _finish(folder, "Archived", archived, apply)
