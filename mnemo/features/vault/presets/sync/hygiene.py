"""What is amiss in the vault, for a digest to record. Nothing is repaired."""

import re
from collections.abc import Container, Iterator

from mnemo.core.model.facts import NoteFacts
from mnemo.core.model.roles import Role
from mnemo.features.vault import links
from mnemo.features.vault.upkeep.naming import DAY
from mnemo.features.vault.upkeep.plan import Plan

_MAX_OBSERVATIONS = 20
# The day in a log entry's heading, such as `2026-05-26 17:30 — session-s-1`.
_LOG_ENTRY_DAY = re.compile(rf"{DAY}(?=.* — session-)")


def observations(plan: Plan, private: Container[str]) -> list[str]:
    """Return bullets that list empty, unlinked and wrongly dated notes, for a session's digest.

    The `private` notes are not committed, so the digest must not name them.
    """
    bullets: list[str] = []
    for path in plan.workspace.files_with(Role.CURATED):
        if path not in private:
            bullets += _observations_on(plan, path)
    if not bullets:
        return ["- None."]
    excess = len(bullets) - _MAX_OBSERVATIONS
    if excess > 0:
        return [*bullets[:_MAX_OBSERVATIONS], f"- And {excess} more."]
    return bullets


def _observations_on(plan: Plan, path: str) -> Iterator[str]:
    """Yield a bullet for each flaw of one note: it is empty, unlinked, or wrongly dated."""
    workspace, layout = plan.workspace, plan.layout
    front = workspace.front_matter(path)
    shown = f"`{layout.relative(path)}`"
    if workspace.doc(path).is_empty_note:
        yield f"- {shown} is empty."
    if path in links.notes_without_backlinks(workspace, links.name_key(path)):
        yield f"- Nothing links to {shown}."
    if front.text("type") and not layout.is_entry_point(path):
        updated = front.text("updated")
        if not updated:
            yield f"- {shown} has no `updated` date."
        elif updated[:10] < _last_logged_day(workspace.note(path)):
            yield f"- The `updated` date of {shown} is older than its log."


def _last_logged_day(note: NoteFacts) -> str:
    """Return the day of the newest session in a note's log, or "" if there is none."""
    days = []
    for heading in note.headings:
        if match := _LOG_ENTRY_DAY.match(heading.text):
            days.append(match[0])
    return max(days, default="")
