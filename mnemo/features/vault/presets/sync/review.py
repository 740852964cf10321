"""How a digest lists a session's steps, and keeps whole those that wait for a person."""

import json
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence

from mnemo.core.index.cache import digest
from mnemo.features.vault.layout import Layout
from mnemo.features.vault.presets.sync.manifest import Entity
from mnemo.features.vault.presets.sync.names import in_markdown
from mnemo.features.vault.presets.sync.steplines import REVIEW, STEP_LINE
from mnemo.features.vault.presets.sync.steps import FIELD_THRESHOLD, THRESHOLDS, Action, Step
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.notefile import NoteFile

# Unlike anything that a reviewer would type, so that their lines are told from these.
_FENCE = "  ~~~~~"
_QUOTE_MARK = "  ¦"
# In the digest's front matter, a hash of each entity that has been held, and of each that a person
# has accepted.
HELD = "held"
ACCEPTED = "accepted"
_HASH_DIGITS = 11
_FIELDS_ON_STEP_LINE = {"type", "title", "confidence"}


def step_line(step: Step, name: str, reason: str = "") -> str:
    """Return a digest's line for a step: `- **create** task NAME · confidence 0.5 · REASON`."""
    entity = step.entity
    parts = [f"- **{step.action}** {entity.type} {name}", f"confidence {entity.confidence:g}"]
    if entity.evidence_turn is not None:
        parts.append(f"turn {entity.evidence_turn}")
    if reason:
        parts.append(reason)
    elif step.is_accepted:
        parts.append(ACCEPTED)
    return " · ".join(parts)


def is_about(line: str, entity: Entity) -> bool:
    """Tell whether a digest's line lists a step for an entity of this type and title.

    Such a line reads `- **create** task Fire the kiln · confidence 0.5`.
    """
    if not STEP_LINE.fullmatch(line):
        return False
    _action, _, rest = prose.comparable_text(line).partition(" ")
    # A link's label lacks the title's brackets, as do the held items of an older mnemo.
    for name in (in_markdown(entity.title), prose.label(entity.title)):
        if rest.startswith(prose.comparable_text(f"{entity.type} {name} · confidence")):
            return True
    return False


def quoted(lines: Iterable[str]) -> list[str]:
    """Return the lines as a code block for under a step's line, where nothing in them links."""
    marked = [f"{_QUOTE_MARK} {line}".rstrip() for line in lines]
    if not marked:
        return []
    return [_FENCE, *marked, _FENCE]


def is_quoted(line: str) -> bool:
    """Tell whether the line is part of a code block that `quoted` made."""
    return line == _FENCE or line.startswith(_QUOTE_MARK)


def held_because(layout: Layout, step: Step, private: Container[str] = ()) -> str:
    """Return, for the user, why a step is left for review or skipped, or "" if it is applied.

    The numbers are the confidence that the action needs. No `private` note is named.
    """
    if step.is_applied:
        return ""
    if step.action == Action.CREATE:
        return f"creating needs {THRESHOLDS[Action.CREATE]:g}"
    if step.action == Action.UPDATE:
        return f"updating needs {THRESHOLDS[Action.UPDATE]:g}"
    if step.action == Action.HOLD_FIELDS:
        return f"changing its fields needs {FIELD_THRESHOLD:g}, and front matter"
    if step.action == Action.SKIP:
        return step.reason
    if step.action == Action.AMBIGUOUS and step.candidates:
        names = []
        for path in step.candidates:
            if path in private:
                names.append("an uncommitted note")
            else:
                names.append(f"`{layout.relative(path)}`")
        return f"it may be {', '.join(names)}"
    return "left to a person"


def list_for_review(
    note: NoteFile, steps: Sequence[Step], reasons: Sequence[str], later_headings: Sequence[str]
) -> list[str]:
    """Update the "Needs Review" section of the digest `note` with the steps that were not applied.

    `reasons` has one for each step, empty if it was applied. An entity's item from an earlier sync
    is replaced. Return lines that quote the fields which only that earlier item had, so none is
    lost.
    """
    listed = note.body(REVIEW)
    held_before = note.front_matter.values(HELD)
    held_now = []
    lines = []
    for step, reason in zip(steps, reasons, strict=True):
        if not reason:
            continue
        held_hash = entity_hash(step.entity)
        held_now.append(held_hash)
        is_listed = any(is_about(line, step.entity) for line in listed)
        # A person dismisses an item by deleting it.
        was_dismissed = held_hash in held_before and not is_listed
        if not was_dismissed:
            lines.append(step_line(step, in_markdown(step.entity.title), reason))
            lines += quoted(_field_lines(step.entity))

    leftover_fields = _remove_review_items(note, [step.entity for step in steps])
    note.append(REVIEW, lines, later_headings)
    note.drop_if_empty(REVIEW)
    # By these hashes, a later sync tells a dismissed item from a new one.
    note.extend(HELD, held_now)
    note.extend(ACCEPTED, [entity_hash(step.entity) for step in steps if step.is_accepted])

    leftover_lines = []
    for title, fields in leftover_fields.items():
        leftover_lines.append(f"- Held for “{in_markdown(title)}”, and not given again:")
        leftover_lines += quoted(fields)
    return leftover_lines


def _field_lines(entity: Entity) -> list[str]:
    """Return `key: JSON` for each field that the manifest gave and the step's line omits."""
    given = entity.model_dump(exclude_unset=True, exclude=_FIELDS_ON_STEP_LINE)
    return [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in given.items()]


def entity_hash(entity: Entity) -> str:
    """Return a short id for all that the manifest says of an entity, to store in a digest."""
    return "h" + digest(entity.model_dump_json(exclude_unset=True).encode())[:_HASH_DIGITS]


def _remove_review_items(note: NoteFile, entities: Sequence[Entity]) -> dict[str, list[str]]:
    """Remove from a digest's "Needs Review" the items about these entities, which are synced anew.

    An item quotes its entity's fields as `key: value` lines. Return, by title, those that the new
    entity does not set, so that the caller can keep them.
    """
    section = note.section(REVIEW)
    if section is None:
        return {}
    kept = []
    leftover_fields = defaultdict(list)
    entity = None
    for line in note.body(REVIEW):
        # Quoted lines belong to the item above them.
        if not is_quoted(line):
            entity = _entity_listed_by(line, entities)
        if entity is None:
            kept.append(line)
        elif line.startswith(_QUOTE_MARK):
            field = line.removeprefix(_QUOTE_MARK).strip()
            key, _, _value = field.partition(":")
            # `action` was an instruction to the earlier sync, and not information to keep.
            if key not in entity.model_fields_set and key != "action":
                leftover_fields[entity.title].append(field)
    note.splice(section.start, section.own_end, kept)
    return leftover_fields


def _entity_listed_by(line: str, entities: Sequence[Entity]) -> Entity | None:
    """Return the first of the entities that a digest's line is about, or None."""
    for entity in entities:
        if is_about(line, entity):
            return entity
    return None
