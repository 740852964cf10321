"""Wording for agents. Only the user may approve a change to frozen text, so none is told how."""

import re
from collections.abc import Iterable
from typing import Any

# The rules that guard what is recorded.
FROZEN_RULES = ("frozen-ledger", "frozen-list", "protected-deletion", "raw-changed")
_RESTORE = "restore it, and append a correction if one is needed; only the user may amend it"
# The part of a rule's page that says what to do, if that names the command.
_ADVICE_TO_AMEND = r"(?<=## What to do\n\n)[^#]*`mnemo\s+amend[^#]*"


def hint_for_agent(rule: str, hint: str, notes: Iterable[str]) -> str:
    """Return a finding's hint as an agent is to get it.

    For frozen text, that is an order to restore it, with what was lost if one of `notes` says so.
    """
    if rule not in FROZEN_RULES:
        return hint
    for note in notes:
        if note.startswith("lost:"):
            return f"{note}; {_RESTORE}"
    return _RESTORE


def with_hints_for_agent(data: Any) -> Any:
    """Return JSON data in which every finding, however deep, has its hint for an agent."""
    if isinstance(data, list | tuple):
        return [with_hints_for_agent(item) for item in data]
    if not isinstance(data, dict):
        return data
    if "rule" in data and "hint" in data:
        return data | {"hint": hint_for_agent(data["rule"], data["hint"], notes=())}
    return {key: with_hints_for_agent(value) for key, value in data.items()}


def page_for_agent(page: str) -> str:
    """Return a rule's page without its advice on how to amend."""
    return re.sub(_ADVICE_TO_AMEND, f"{_RESTORE.capitalize()}.\n\n", page)
