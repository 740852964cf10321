"""How a digest lists a session's steps, and keeps whole those that wait for a person."""

import json
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence

from mnemo.index.cache import digest
from mnemo.index.layout import Layout
from mnemo.presets.sync.manifest import Entity
from mnemo.presets.sync.reconcile import (
    AMBIGUOUS,
    CREATE,
    FIELD_THRESHOLD,
    HOLD_FIELDS,
    SKIP,
    THRESHOLDS,
    Step,
)
from mnemo.presets.sync.steplines import REVIEW, STEP_LINE
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.notefile import NoteFile

# Unlike anything that a reviewer would type, so that their lines are told from these.
_FENCE, _QUOTED = "  ~~~~~", "  ¦"
# In the digest's front matter, a hash of each entity that has been held.
_HELD = "held"
_ON_THE_LINE = {"type", "title", "confidence"}


def step_line(step: Step, name: str, reason: str = "") -> str:
    entity = step.entity
    turn = "" if entity.evidence_turn is None else f"turn {entity.evidence_turn}"
    parts = (f"- **{step.action}** {entity.type} {name}", f"confidence {entity.confidence:g}")
    return " · ".join(filter(None, (*parts, turn, reason)))


def is_about(line: str, entity: Entity) -> bool:
    if not STEP_LINE.fullmatch(line):
        return False
    name = prose.gist(f"{entity.type} {prose.label(entity.title)}")
    _action, _, rest = prose.gist(line).partition(" ")
    return rest.startswith(f"{name} · ")


def quoted(lines: Iterable[str]) -> list[str]:
    """As code under a step's line, where nothing links."""
    inner = [f"{_QUOTED} {each}".rstrip() for each in lines]
    return [_FENCE, *inner, _FENCE] if inner else []


def is_quoted(line: str) -> bool:
    return line == _FENCE or line.startswith(_QUOTED)


def held_because(layout: Layout, step: Step, private: Container[str] = ()) -> str:
    if step.is_applied:
        return ""
    if step.action in THRESHOLDS:
        verb = "creating" if step.action == CREATE else "updating"
        return f"{verb} needs {THRESHOLDS[step.action]:g}"
    if step.action == HOLD_FIELDS:
        return f"changing its fields needs {FIELD_THRESHOLD:g}, and front matter"
    if step.action == SKIP:
        return step.reason
    options = [
        "an uncommitted note" if each in private else f"`{layout.relative(each)}`"
        for each in step.candidates
    ]
    if options and step.action == AMBIGUOUS:
        return f"it may be {', '.join(options)}"
    return "left to a person"


def list_for_review(
    note: NoteFile, steps: Sequence[Step], reasons: Sequence[str], before: Sequence[str]
) -> list[str]:
    """What this manifest says of an entity replaces what an earlier one left open.

    Gives the lines that keep the fields which only the earlier one had.
    """
    held = [(step, reason) for step, reason in zip(steps, reasons, strict=True) if reason]
    listed, known = note.body(REVIEW), note.front.values(_HELD)
    lines = []
    for step, reason in held:
        is_listed = any(is_about(line, step.entity) for line in listed)
        # A person dismisses an item by deleting it.
        if is_listed or _hash(step.entity) not in known:
            lines.append(step_line(step, prose.label(step.entity.title), reason))
            lines += quoted(_fields(step.entity))
    unused = _drop_items(note, [step.entity for step in steps])
    note.append(REVIEW, lines, before)
    note.drop_if_empty(REVIEW)
    note.extend(_HELD, [_hash(step.entity) for step, _ in held])
    return unused


def _fields(entity: Entity) -> list[str]:
    given = entity.model_dump(exclude_unset=True, exclude=_ON_THE_LINE)
    return [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in given.items()]


def _hash(entity: Entity) -> str:
    return "h" + digest(entity.model_dump_json(exclude_unset=True).encode())[:11]


def _drop_items(note: NoteFile, entities: Sequence[Entity]) -> list[str]:
    section = note.section(REVIEW)
    if section is None:
        return []
    kept, entity = [], None
    unused: defaultdict[str, list[str]] = defaultdict(list)
    for line in note.body(REVIEW):
        if not is_quoted(line):
            entity = next((each for each in entities if is_about(line, each)), None)
        if entity is None:
            kept.append(line)
        elif line.startswith(_QUOTED):
            field = line.removeprefix(_QUOTED).strip()
            if field.partition(":")[0] not in (*entity.model_fields_set, "action"):
                unused[prose.title(entity.title)].append(field)
    note.splice(section.start, section.own_end, kept)
    lines: list[str] = []
    for title, fields in unused.items():
        lines += (f"- Held for “{prose.line(title)}”, and not given again:", *quoted(fields))
    return lines
