"""The short page that tells the next session where things stand."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from mnemo.extract.formats.obsidian.note import count_words
from mnemo.model.errors import MnemoError
from mnemo.presets.mason import wiki
from mnemo.presets.mason.days import Day, read_record, read_table, write_record
from mnemo.presets.mason.extraction import Context
from mnemo.presets.mason.wiki import STATE
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.notefile import NoteFile
from mnemo.presets.upkeep.plan import Plan

# In the state, a hash of each line that was generated. Any other line is somebody's own.
_OWN_LINES = "context_lines"
# In the state, by heading, the day that the section comes from.
_DAYS = "context_days"
_FOCUS, _DECISIONS, _THREADS = _HEADINGS = "Current Focus", "Open Decisions", "Active Threads"
_MAX_NAMED = 10


def _hash(line: str) -> str:
    return hashlib.sha256(line.encode()).hexdigest()[:12]


def write_context(plan: Plan, day: Day, context: Context | None, concepts: Sequence[str]) -> None:
    """Each section comes from the newest day that has supplied it."""
    path, state = plan.layout.path(wiki.CONTEXT), read_record(plan, STATE)
    fields = {"type": "meta", "title": "Session Context", "updated": plan.now}
    headings = (f"## {each}" for each in _HEADINGS)
    existing = plan.open(path)
    note = existing or NoteFile.new(plan.show(path), fields, *headings)
    own = _own_lines(state, note)
    deleted = own - set(map(_hash, note.lines)) if existing else set()
    days = read_table(plan, _DAYS) or dict.fromkeys(
        _HEADINGS, max(state[wiki.STATE_DAYS], default="")
    )
    for heading, lines in _sections(plan, day, context, concepts).items():
        since = str(days.get(heading, ""))
        if day.date < since or (day.date == since and _would_lose_focus(note, day, lines)):
            continue
        if day.date == since:
            lines = [line for line in lines if _hash(line) not in deleted]
        note.replace_own(heading, lines, lambda line: _hash(line) in own)
        own.update(map(_hash, lines))
        days[heading] = day.date
    if context and days[_FOCUS] != day.date:
        plan.remarks.append(f"Kept the focus of {days[_FOCUS]}, which is newer.")
    was_compiled = day.date in state[wiki.STATE_DAYS]
    if was_compiled and note.text == plan.text(path):
        return
    plan.save(path, note, plan.now)
    own &= set(map(_hash, note.lines))
    is_all_new = set(days.values()) == {day.date} and not was_compiled
    if not is_all_new:
        # The day of a section that stays may be compiled again, and must not restore these.
        own |= deleted
    write_record(plan, STATE, state | {_OWN_LINES: sorted(own), _DAYS: days})


def _sections(
    plan: Plan, day: Day, context: Context | None, concepts: Sequence[str]
) -> dict[str, list[str]]:
    """Without a supplied context, the focus names the day's concepts and the threads stay."""
    named = ", ".join(map(plan.link, concepts[:_MAX_NAMED])) or "nothing lasting"
    focus = prose.line(context.focus) if context else ""
    sections = {_FOCUS: [focus or f"{day.date} added {named}."]}
    if context:
        lists = {_DECISIONS: context.open_decisions, _THREADS: context.active_threads}
        for heading, items in lists.items():
            sections[heading] = [f"- {prose.line(item)}" for item in items if item.strip()]
    supplied = (line for lines in sections.values() for line in lines)
    words = count_words(" ".join((*_HEADINGS, *supplied)).encode())
    if words > wiki.CONTEXT_WORDS:
        raise MnemoError(f"`context` has {words:,} words; the limit is {wiki.CONTEXT_WORDS}")
    return sections


def _would_lose_focus(note: NoteFile, day: Day, lines: list[str]) -> bool:
    """A day that is compiled again with no focus keeps the one that it was given."""

    def is_default(focus: list[str]) -> bool:
        return any(line.startswith(f"{day.date} added ") for line in focus)

    present = note.body(_FOCUS)
    return is_default(lines) and any(present) and not is_default(present)


def _own_lines(state: Mapping[str, Any], note: NoteFile) -> set[str]:
    recorded = state.get(_OWN_LINES)
    if recorded is None and state[wiki.STATE_DAYS]:
        # Memory Mason wrote this page, and rewrites it on every compile.
        return {_hash(line) for heading in _HEADINGS for line in note.body(heading) if line.strip()}
    return set(map(str, recorded)) if isinstance(recorded, list) else set()


def rewrite_context(plan: Plan, rewritten: Callable[[str], str]) -> None:
    """Change the generated lines, which then still count as generated."""
    path = plan.layout.path(wiki.CONTEXT)
    if note := plan.open(path):
        state = read_record(plan, STATE)
        own = _own_lines(state, note)
        changes = {line: rewritten(line) for line in note.lines if _hash(line) in own}
        if any(old != new for old, new in changes.items()):
            note.splice(0, len(note.lines), [changes.get(line, line) for line in note.lines])
            plan.save(path, note, plan.now)
            own.update(map(_hash, changes.values()))
            write_record(plan, STATE, state | {_OWN_LINES: sorted(own)})
