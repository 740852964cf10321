"""The short page that tells the next session where things stand."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from mnemo.core.model.errors import MnemoError
from mnemo.features.vault.presets.mason import wiki
from mnemo.features.vault.presets.mason.days import (
    Day,
    read_meta_json,
    read_state_table,
    write_meta_json,
)
from mnemo.features.vault.presets.mason.extraction import Context
from mnemo.features.vault.presets.mason.wiki import STATE
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.features.vault.upkeep.plan import Plan
from mnemo.formats.obsidian.note import count_words

# In the state, a hash of each line that was generated. Any other line is somebody's own.
_GENERATED_LINES = "context_lines"
# In the state, by heading, the day that the section comes from.
_SECTION_DAYS = "context_days"
_FOCUS = "Current Focus"
_DECISIONS = "Open Decisions"
_THREADS = "Active Threads"
_HEADINGS = (_FOCUS, _DECISIONS, _THREADS)
_MAX_CONCEPTS_IN_FOCUS = 10
_HASH_LENGTH = 12


def _hash(line: str) -> str:
    """Return the short hash by which the state remembers a generated line."""
    return hashlib.sha256(line.encode()).hexdigest()[:_HASH_LENGTH]


def write_context(plan: Plan, day: Day, context: Context | None, concepts: Sequence[str]) -> None:
    """Update `_meta/context.md`, which gives the next session the focus, decisions and threads.

    Each section comes from the newest day that has supplied it. A line that a person wrote stays,
    and one that they deleted is not restored by compiling the same day again.
    """
    path = plan.layout.path(wiki.CONTEXT)
    state = read_meta_json(plan, STATE)
    existing = plan.open(path)
    note = existing or _new_page(plan, path)
    # The hashes of the lines that mnemo wrote, and then of those that a person has deleted.
    generated = _generated_hashes(state, note)
    deleted: set[str] = set()
    if existing:
        deleted = generated - set(map(_hash, note.lines))

    section_days = _section_days(plan, state)
    for heading, lines in _sections(plan, day, context, concepts).items():
        section_day = str(section_days.get(heading, ""))
        if day.date < section_day:
            continue
        # The day that supplied this section is being compiled again.
        if day.date == section_day:
            # If the agent gives no focus this time, a placeholder must not replace its last.
            if _would_lose_focus(note, day, lines):
                continue
            lines = [line for line in lines if _hash(line) not in deleted]
        note.replace_generated(heading, lines, lambda line: _hash(line) in generated)
        generated.update(map(_hash, lines))
        section_days[heading] = day.date
    if context and section_days[_FOCUS] != day.date:
        plan.remarks.append(f"Kept the focus of {section_days[_FOCUS]}, which is newer.")

    was_compiled = day.date in state[wiki.STATE_DAYS]
    if was_compiled and note.text == plan.text(path):
        return
    plan.save(path, note, plan.now)
    remembered = generated & set(map(_hash, note.lines))
    is_all_new = set(section_days.values()) == {day.date} and not was_compiled
    if not is_all_new:
        # A day that still supplies a section may be compiled again, and must not restore these.
        remembered |= deleted
    tables = {_GENERATED_LINES: sorted(remembered), _SECTION_DAYS: section_days}
    write_meta_json(plan, STATE, state | tables)


def _new_page(plan: Plan, path: str) -> NoteFile:
    """Return a context page whose sections are empty."""
    fields = {"type": "meta", "title": "Session Context", "updated": plan.now}
    headings = [f"## {heading}" for heading in _HEADINGS]
    return NoteFile.new(plan.show(path), fields, *headings)


def _section_days(plan: Plan, state: Mapping[str, Any]) -> dict[str, Any]:
    """Return, by heading, the day that supplied each section of the context page.

    If the state file has no record of that, the newest compiled day is assumed for all.
    """
    if recorded := read_state_table(plan, _SECTION_DAYS):
        return recorded
    newest_day = max(state[wiki.STATE_DAYS], default="")
    return dict.fromkeys(_HEADINGS, newest_day)


def _sections(
    plan: Plan, day: Day, context: Context | None, concepts: Sequence[str]
) -> dict[str, list[str]]:
    """Return, by heading, the lines that a day supplies for the context page. Raise if too long.

    If the agent gave no `context`, there is only a focus, which links to the day's concepts.
    """
    sections = {_FOCUS: [_default_focus(plan, day, concepts)]}
    if context:
        if focus := prose.escaped_line(context.focus):
            sections[_FOCUS] = [focus]
        sections[_DECISIONS] = _bullets(context.open_decisions)
        sections[_THREADS] = _bullets(context.active_threads)

    texts = list(_HEADINGS)
    for lines in sections.values():
        texts += lines
    words = count_words(" ".join(texts).encode())
    if words > wiki.CONTEXT_WORDS:
        raise MnemoError(f"`context` has {words:,} words; the limit is {wiki.CONTEXT_WORDS}")
    return sections


def _default_focus(plan: Plan, day: Day, concepts: Sequence[str]) -> str:
    """Return the focus of a day that gives none, such as "2026-05-01 added [[concepts/gas]]."."""
    linked = ", ".join(map(plan.link, concepts[:_MAX_CONCEPTS_IN_FOCUS]))
    return f"{day.date} added {linked or 'nothing lasting'}."


def _bullets(items: Sequence[str]) -> list[str]:
    return [f"- {prose.escaped_line(item)}" for item in items if item.strip()]


def _would_lose_focus(note: NoteFile, day: Day, lines: list[str]) -> bool:
    """Tell whether `lines` is a placeholder that would replace a real "Current Focus" section.

    A real one is the agent's word to its next session, such as "Tuning the burner". If it gives
    none, the placeholder is `2026-05-01 added ...`. When it merges the same day's captures again
    without a focus, the earlier one must stay.
    """

    def is_default(focus: list[str]) -> bool:
        return any(line.startswith(f"{day.date} added ") for line in focus)

    present = note.body(_FOCUS)
    return is_default(lines) and any(present) and not is_default(present)


def _generated_hashes(state: Mapping[str, Any], note: NoteFile) -> set[str]:
    """Return the hashes of the generated lines of `_meta/context.md`, which may be replaced.

    That page, `note`, tells an agent's next session where things stand. A person wrote the rest.
    """
    recorded = state.get(_GENERATED_LINES)
    if isinstance(recorded, list):
        return set(map(str, recorded))
    hashes: set[str] = set()
    if recorded is None and state[wiki.STATE_DAYS]:
        # Days were compiled, yet mnemo, which stores these hashes when it compiles, has stored
        # none. So the Memory Mason tool wrote the page, and it regenerates every line each time.
        for heading in _HEADINGS:
            hashes.update(_hash(line) for line in note.body(heading) if line.strip())
    return hashes


def rewrite_context(plan: Plan, rewrite: Callable[[str], str]) -> None:
    """Pass each line that mnemo wrote on the context page through `rewrite`, to update its links.

    The new lines' hashes are stored, so that they are not later taken for a person's lines.
    """
    path = plan.layout.path(wiki.CONTEXT)
    note = plan.open(path)
    if note is None:
        return
    state = read_meta_json(plan, STATE)
    generated = _generated_hashes(state, note)
    rewritten = {line: rewrite(line) for line in note.lines if _hash(line) in generated}
    lines = [rewritten.get(line, line) for line in note.lines]
    if lines == note.lines:
        return
    note.splice(0, len(lines), lines)
    plan.save(path, note, plan.now)
    generated.update(map(_hash, rewritten.values()))
    write_meta_json(plan, STATE, state | {_GENERATED_LINES: sorted(generated)})
