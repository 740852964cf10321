"""The commands on a memory folder. Nothing is deleted, and each can be undone."""

from collections import Counter
from collections.abc import Sequence
from math import log

from mnemo.model.findings import Outcome
from mnemo.model.wording import plural
from mnemo.presets.memory.folder import EVERGREEN, Folder, Memory
from mnemo.presets.upkeep.naming import slug, words_of

# The day of the last hit, so that a repeated command counts once.
_REINFORCED = "reinforced"


def _finish(folder: Folder, verb: str, memories: Sequence[Memory], apply: bool) -> Outcome:
    folder.settle()
    names = [memory.name for memory in memories]
    summary = (
        f"{verb if apply else f'To be {verb.lower()}'}: {plural(len(names), 'memory', 'memories')}."
    )
    return folder.plan.finish(summary, apply, {"memories": names}, checked=not folder.is_ignored)


def initialise(folder: Folder, *, apply: bool) -> Outcome:
    """Add the fields that a memory lacks."""
    today, changed = folder.plan.today, []
    for memory in folder.memories:
        defaults: dict[str, str | int] = {"tier": memory.tier, "last_used": today, "hits": 0}
        missing = {key: value for key, value in defaults.items() if not memory.note.front.text(key)}
        folder.set(memory, **missing)
        changed += [memory] * bool(missing)
    return _finish(folder, "Initialised", changed, apply)


def report(folder: Folder) -> Outcome:
    today = folder.plan.today
    rows = [
        {
            "name": memory.name,
            "tier": memory.tier,
            "hits": memory.hits,
            "idle_days": memory.idle(today),
            "window_days": None if memory.tier == EVERGREEN else memory.window,
            "status": _status(memory, today),
        }
        for memory in folder.memories
    ]
    table = [["MEMORY", "TIER", "HITS", "IDLE", "WINDOW", "STATUS"]]
    table += [["-" if cell is None else str(cell) for cell in row.values()] for row in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)
    stale = sum(row["status"] == "stale" for row in rows)
    summary = f"{plural(len(rows), 'memory', 'memories')}, {stale} stale."
    return Outcome(summary, tuple(lines), {"memories": rows}, remarks=tuple(folder.plan.remarks))


def _status(memory: Memory, today: str) -> str:
    if memory.is_archived or memory.idle(today) is None:
        return "archived" if memory.is_archived else "undated"
    return "stale" if memory.is_stale(today) else "kept"


def collect(folder: Folder, *, apply: bool) -> Outcome:
    stale = []
    for memory in (each for each in folder.memories if each.is_stale(folder.plan.today)):
        if folder.has_namesake(memory):
            cause = "an archived memory has its name, so rename one of the two"
            folder.plan.remarks.append(f"Left {memory.note.name} alone: {cause}")
        else:
            folder.archive(memory)
            stale.append(memory)
    return _finish(folder, "Archived", stale, apply)


def reinforce(folder: Folder, topics: Sequence[str], text: str, *, apply: bool) -> Outcome:
    """Count a use of each memory that is a topic, or whose name is in `text`."""
    plan, words = folder.plan, f"-{slug(text)}-"
    nameable = (m for m in folder.memories if not (m.is_archived and folder.has_namesake(m)))
    mentioned = [memory for memory in nameable if f"-{slug(memory.name)}-" in words]
    used = {memory.path: memory for memory in (*map(folder.named, topics), *mentioned)}.values()
    due = [m for m in used if m.is_archived or m.note.front.text(_REINFORCED) != plan.today]
    for memory in due:
        folder.set(memory, tier=memory.tier, last_used=plan.today, hits=memory.hits + 1)
        folder.set(memory, **{_REINFORCED: plan.today})
        if memory.is_archived:
            folder.restore(memory)
    return _finish(folder, "Reinforced", due, apply)


def rank(folder: Folder, text: str) -> Outcome:
    """A word counts for more if few memories have it, and threefold in a name or description."""
    wanted = {word for word in words_of(text) if len(word) > 2}
    found = [wanted.intersection(words_of(f"{m.name} {m.note.text}")) for m in folder.memories]
    holders = Counter(word for words in found for word in words)
    rarity = {word: log((len(found) + 1) / count) for word, count in holders.items()}
    scored = []
    for memory, words in zip(folder.memories, found, strict=True):
        named = words_of(f"{memory.name} {memory.note.front.text('description')}")
        weights = {word: rarity[word] * (3 if word in named else 1) for word in sorted(words)}
        terms = sorted(weights, key=weights.__getitem__, reverse=True)[:5]
        scored.append((round(sum(weights.values()), 2), memory, terms))
    best = sorted((row for row in scored if row[0]), key=lambda row: (-row[0], row[1].name))
    rows = [{"name": m.name, "score": score, "tier": m.tier, "terms": t} for score, m, t in best]
    lines = (f"{score:6.2f}  {memory.name}: {', '.join(terms)}" for score, memory, terms in best)
    summary = f"{plural(len(rows), 'memory', 'memories')} may be relevant."
    return Outcome(summary, tuple(lines), {"memories": rows}, remarks=tuple(folder.plan.remarks))


def promote(folder: Folder, name: str, *, apply: bool) -> Outcome:
    memory = folder.named(name)
    if memory.is_archived:
        folder.restore(memory)
    return _finish(folder, "Restored", [memory] * memory.is_archived, apply)


def archive(folder: Folder, name: str, *, apply: bool) -> Outcome:
    memory = folder.named(name)
    if not memory.is_archived:
        folder.archive(memory)
    return _finish(folder, "Archived", [memory] * (not memory.is_archived), apply)
