"""The half of a store's entry that may be shown, and the words that it leaves out.

From version 4, each frozen field of an entry has an editable `publishable_` copy, from which
words can be redacted.
"""

import json
import re
from collections.abc import Iterable
from typing import Any

SUMMARY = "decision_summary"
ENTRY_LISTS = ("changes_bullets", "verification_bullets", "impact_refs", "carry_forward_bullets")
ENTRY_FIELDS = (SUMMARY, *ENTRY_LISTS)
COPY = "publishable_"
COPIES_VERSION = 4
_COPIED = frozenset(COPY + field for field in ENTRY_FIELDS)
# In JSON, a word may follow an escaped line break or hold an escaped letter.
_WRITTEN_WORD = r"\\[ntr]|((?:[^\W_]|\\u[0-9a-fA-F]{4})+)(…?)"


def published(entry: dict[str, Any]) -> dict[str, Any]:
    """The fields that every output shows.

    An empty field is left out of the file, so in an entry that has any copy, a field with no copy
    has been redacted whole.
    """
    if _COPIED.isdisjoint(entry):
        return entry
    return {field: entry[COPY + field] for field in ENTRY_FIELDS if entry.get(COPY + field)}


def with_copies(entry: dict[str, Any]) -> dict[str, Any]:
    return entry | {COPY + field: value for field, value in entry.items()}


def redacted_words(entries: dict[str, dict[str, Any]]) -> set[str]:
    """Those that a frozen field has and its copy lacks. An entry's key is always shown."""
    words: set[str] = set()
    for entry in entries.values():
        shown = published(entry)
        for field in ENTRY_FIELDS:
            if entry.get(field) != shown.get(field):
                words |= _words(entry.get(field)) - _words(shown.get(field))
    if not words:
        return words
    return words - _words(entries.keys())


def _words(value: str | Iterable[str] | None) -> set[str]:
    text = value if isinstance(value, str) else " ".join(value or ())
    return set(re.findall(r"[^\W_]+", text))


def without_words(text: str, words: set[str]) -> str:
    """The text with stars for these words, also where one is cut short."""

    def replace(match: re.Match[str]) -> str:
        written, ellipsis = match.groups()
        if written is None:
            return match[0]
        word = json.loads(f'"{written}"')
        is_cut = ellipsis and any(each.startswith(word) for each in words)
        return "*" * len(written) + ellipsis if word in words or is_cut else match[0]

    return re.sub(_WRITTEN_WORD, replace, text) if words else text
