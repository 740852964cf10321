"""Turning the status that an agent wrote into one that the vault's queries know."""

import re

from mnemo.index.layout import Layout
from mnemo.model.errors import MnemoError
from mnemo.presets.sync.manifest import Entity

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
    """Empty if none is stated, or its type has no vocabulary. A value is never invented."""
    kinds = (
        kind for kind in layout.settings.types if entity.type in (kind.name, *kind.other_names)
    )
    allowed = next((values for kind in kinds for key, values in kind.enums if key == "status"), ())
    allowed = allowed or tuple(_SYNONYMS.get(entity.type, ()))
    written = "_".join(re.findall(r"[^\W_]+", (entity.status or "").casefold()))
    if not written or not allowed:
        return ""
    synonyms = _SYNONYMS.get(entity.type, {})
    for status in (written, *allowed):
        if status in allowed and written in (status, *synonyms.get(status, "").split()):
            return status
    raise MnemoError(f"`{field}.status` is `{written}`", f"use one of: {', '.join(allowed)}")


def first_status(entity: Entity, mode: str) -> str:
    """For a new note whose status was not stated."""
    is_planned = (entity.mode or mode) == "planning"
    if entity.type == "task":
        return "todo" if is_planned else "in_progress"
    return ("proposed" if is_planned else "accepted") if entity.type == "decision" else ""
