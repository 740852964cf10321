"""The half of a store's entry that may be shown, and the words that it leaves out.

From version 4, each frozen field of an entry has an editable `publishable_` copy, from which
words can be redacted.
"""

import hashlib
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
    """Return a changelog entry as it may be shown: its redactable `publishable_` fields, if any.

    They are returned under the original fields' names. An empty field is left out of the file, so
    in an entry that has any such copy, a field with no copy has been redacted whole.
    """
    if _COPIED.isdisjoint(entry):
        return entry
    return {field: entry[COPY + field] for field in ENTRY_FIELDS if entry.get(COPY + field)}


def with_copies(entry: dict[str, Any]) -> dict[str, Any]:
    """Return a new entry with a `publishable_` copy of each field, which can be redacted later."""
    return entry | {COPY + field: value for field, value in entry.items()}


def set_copy(entry: dict[str, Any], field: str, value: str | list[str]) -> None:
    """Set the publishable copy of one field. The other fields go on showing what they did."""
    copies = {name: published(entry).get(name) for name in ENTRY_FIELDS}
    copies[field] = value
    # The copies are written anew, so that they stand in the order of the fields.
    for name, copy in copies.items():
        entry.pop(COPY + name, None)
        if copy:
            entry[COPY + name] = copy
    # An entry with no copy at all would show its frozen text again.
    if _COPIED.isdisjoint(entry):
        entry[COPY + SUMMARY] = ""


def diverged_fields(entry: dict[str, Any]) -> list[str]:
    """List the fields of an entry that are shown otherwise than they are frozen."""
    shown = published(entry)
    if shown is entry:
        return []
    return [name for name in ENTRY_FIELDS if (entry.get(name) or None) != shown.get(name)]


def half_hash(entry: dict[str, Any], prefix: str = "") -> str:
    """Hash an entry's frozen half or, with the prefix `COPY`, its publishable half.

    It must equal Rust Mnemosyne's hash, since both programs read the same override rows.
    """
    half = {prefix + SUMMARY: entry.get(prefix + SUMMARY)}
    for name in ENTRY_LISTS:
        half[prefix + name] = entry.get(prefix + name) or []
    text = json.dumps(half, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()


def redacted_words(entries: dict[str, dict[str, Any]]) -> set[str]:
    """Return the words that were redacted from changelog entries, so that output can hide them.

    Those are the words that a field has and its `publishable_` copy lacks. A word that is in any
    entry's key is shown anyway, and does not count.
    """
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
    """Return the words of a field, which is a text, a list of texts, or missing."""
    if not isinstance(value, str):
        value = " ".join(value or ())
    return set(re.findall(r"[^\W_]+", value))


def without_words(text: str, words: set[str]) -> str:
    """Return the text with stars for these words, also where an ellipsis cuts one short."""
    if not words:
        return text

    def star_if_redacted(match: re.Match[str]) -> str:
        """Return a matched word as stars if it is redacted, and otherwise as it is."""
        written, ellipsis = match.groups()
        # The match is a JSON escape for a line break or a tab, and no word.
        if written is None:
            return match[0]
        # Decode any JSON escapes in the word.
        word = json.loads(f'"{written}"')
        is_cut_short = ellipsis and any(redacted.startswith(word) for redacted in words)
        if word in words or is_cut_short:
            return "*" * len(written) + ellipsis
        return match[0]

    return re.sub(_WRITTEN_WORD, star_if_redacted, text)
