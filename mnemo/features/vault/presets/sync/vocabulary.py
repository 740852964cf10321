"""The types of entities, and turning a status that an agent wrote into one that queries know."""

import re
from collections.abc import Sequence

from mnemo.core.model.errors import MnemoError
from mnemo.features.vault.layout import Layout
from mnemo.features.vault.presets.sync.manifest import Entity

# The types that have a status, which changes as the work goes on.
WORK_TYPES = ("task", "blocker", "decision")
# An entity of one of these types matches a note of any of them.
REFERENCE_TYPES = ("research", "reference", "entity")

_WORD = re.compile(r"[^\W_]+")
# By type, its default statuses, each with the other words that agents write for it.
_SYNONYMS = {
    "task": {
        "todo": "to_do planned planning open pending new backlog not_started next queued",
        "in_progress": "inprogress doing started wip ongoing active working underway in_review",
        "blocked": "stuck waiting on_hold paused stalled",
        "done": "complete completed finished closed shipped fixed resolved merged",
    },
    "blocker": {
        "blocked": "open active stuck waiting todo in_progress",
        "done": "resolved cleared closed fixed unblocked",
    },
    "decision": {
        "proposed": "draft open pending considering suggested planned",
        "accepted": "made decided approved adopted agreed active final done",
        "superseded": "replaced deprecated obsolete",
        "rejected": "declined dropped abandoned",
    },
}


def stated_status(layout: Layout, entity: Entity, field: str) -> str:
    """Return the entity's status in the vault's own words: a task's `WIP` gives `in_progress`.

    Return "" if none is stated, or its type has no statuses. An unknown status is an error, whose
    message uses `field`, the entity's place in the manifest, such as `entities[2]`.
    """
    allowed = _allowed_statuses(layout, entity.type)
    written = "_".join(_WORD.findall((entity.status or "").casefold()))
    if not written or not allowed:
        return ""
    if written in allowed:
        return written
    synonyms = _SYNONYMS.get(entity.type, {})
    for status in allowed:
        if written in synonyms.get(status, "").split():
            return status
    raise MnemoError(f"`{field}.status` is `{written}`", f"use one of: {', '.join(allowed)}")


def _allowed_statuses(layout: Layout, entity_type: str) -> Sequence[str]:
    """Return the statuses that the vault's settings allow for a type, or else the default ones."""
    defaults = tuple(_SYNONYMS.get(entity_type, ()))
    for note_type in layout.settings.types:
        if entity_type == note_type.name or entity_type in note_type.other_names:
            enums = dict(note_type.enums)
            if "status" in enums:
                return enums["status"] or defaults
    return defaults


def is_planned(entity: Entity, session_mode: str) -> bool:
    """Tell whether the entity is only planned, by its own mode or else by its session's."""
    return (entity.mode or session_mode) == "planning"


def first_status(entity: Entity, session_mode: str) -> str:
    """Return the status to assume for a new note that states none, or "" if its type has none."""
    if is_planned(entity, session_mode):
        by_type = {"task": "todo", "decision": "proposed"}
    else:
        by_type = {"task": "in_progress", "decision": "accepted"}
    return by_type.get(entity.type, "")
