"""What is amiss in the vault, for a digest to record. Nothing is repaired."""

import re
from collections.abc import Container, Iterator

from mnemo.extract.facts import NoteFacts
from mnemo.index.scope import Role
from mnemo.index.vault import links
from mnemo.presets.upkeep.naming import DAY
from mnemo.presets.upkeep.plan import Plan

_MAX_OBSERVATIONS = 20


def observations(plan: Plan, private: Container[str]) -> list[str]:
    found = list(_observations(plan, private))
    if len(found) > _MAX_OBSERVATIONS:
        return [*found[:_MAX_OBSERVATIONS], f"- And {len(found) - _MAX_OBSERVATIONS} more."]
    return found or ["- None."]


def _observations(plan: Plan, private: Container[str]) -> Iterator[str]:
    workspace, layout = plan.workspace, plan.layout
    for path in workspace.files_with(Role.CURATED):
        if path in private:
            continue
        front, shown = workspace.front(path), f"`{layout.relative(path)}`"
        if workspace.doc(path).is_empty_note:
            yield f"- {shown} is empty."
        if path in links.unlinked(workspace, links.name_key(path)):
            yield f"- Nothing links to {shown}."
        if front.text("type") and not layout.is_entry_point(path):
            if not front.text("updated"):
                yield f"- {shown} has no `updated` date."
            elif front.text("updated")[:10] < max(_logged_days(workspace.note(path)), default=""):
                yield f"- The `updated` date of {shown} is older than its log."


def _logged_days(note: NoteFacts) -> Iterator[str]:
    return (
        day[0] for each in note.headings if (day := re.match(rf"{DAY}(?=.* — session-)", each.text))
    )
