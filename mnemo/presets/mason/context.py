"""The short page that tells the next session where things stand."""

import hashlib
from collections.abc import Sequence

from mnemo.extract.formats.obsidian.note import count_words
from mnemo.model.errors import MnemoError
from mnemo.presets.mason import wiki
from mnemo.presets.mason.days import Day, read_record, write_record
from mnemo.presets.mason.extraction import Context
from mnemo.presets.mason.wiki import STATE
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.notefile import NoteFile
from mnemo.presets.upkeep.plan import Plan

# In the state, a hash of each line that was generated. Any other line is somebody's own.
_OWN_LINES = "context_lines"
_FOCUS, _DECISIONS, _THREADS = _HEADINGS = "Current Focus", "Open Decisions", "Active Threads"
_MAX_NAMED = 10


def _hash(line: str) -> str:
    return hashlib.sha256(line.encode()).hexdigest()[:12]


def write_context(plan: Plan, day: Day, context: Context | None, concepts: Sequence[str]) -> None:
    """Without a supplied context, the focus names the day's concepts and the threads stay."""
    path, state = plan.layout.path(wiki.CONTEXT), read_record(plan, STATE)
    fields = {"type": "meta", "title": "Session Context", "updated": plan.now}
    headings = (f"## {each}" for each in _HEADINGS)
    note = plan.open(path) or NoteFile.new(plan.show(path), fields, *headings)
    named = ", ".join(map(plan.link, concepts[:_MAX_NAMED])) or "nothing lasting"
    sections = {
        _FOCUS: [prose.line(context.focus if context else "") or f"{day.date} added {named}."]
    }
    if context:
        for heading, items in (
            (_DECISIONS, context.open_decisions),
            (_THREADS, context.active_threads),
        ):
            sections[heading] = [f"- {prose.line(item)}" for item in items if item.strip()]
    recorded = state.get(_OWN_LINES)
    own = set(map(str, recorded)) if isinstance(recorded, list) else set()
    if recorded is None and state[wiki.STATE_DAYS]:
        # Memory Mason wrote this page, and rewrites it on every compile.
        own = {_hash(line) for heading in _HEADINGS for line in note.body(heading) if line.strip()}
    for heading, lines in sections.items():
        note.replace_own(heading, lines, lambda line: _hash(line) in own)
    supplied = (line for lines in sections.values() for line in lines)
    words = count_words(" ".join((*_HEADINGS, *supplied)).encode())
    if words > wiki.CONTEXT_WORDS:
        raise MnemoError(f"`context` has {words:,} words; the limit is {wiki.CONTEXT_WORDS}")
    plan.save(path, note, plan.now)
    own.update(_hash(line) for lines in sections.values() for line in lines)
    write_record(
        plan, STATE, state | {_OWN_LINES: sorted(own.intersection(map(_hash, note.lines)))}
    )
