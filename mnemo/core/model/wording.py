"""Small helpers for messages."""

import re
import shlex
from collections.abc import Iterable, Sequence

from mnemo.core.model.secrets import redacted
from mnemo.core.model.similarity import closest

REVIEW = "make sure that a reviewer agrees"
FIX_COMMAND = "mnemo fix --apply"
# What a shell acts on even between double quotes.
_SPECIAL_IN_DOUBLE_QUOTES = r'[$`"\\!]'


def plural(count: int, noun: str, many: str = "") -> str:
    """Return a count with its noun: `1 file`, `1,200 files`. `many` is an irregular plural."""
    if count == 1:
        return f"{count} {noun}"
    if many:
        return f"{count:,} {many}"
    return f"{count:,} {noun}s"


def first_and_others(names: Sequence[str], noun: str) -> str:
    """Name the first of several things and count the rest: `a.md and 2 other files`."""
    if len(names) == 1:
        return names[0]
    return f"{names[0]} and {plural(len(names) - 1, f'other {noun}')}"


def shorten(text: str, limit: int = 100) -> str:
    """Return `text` on one line of at most `limit` characters, with its credentials masked."""
    text = " ".join(redacted(text).split())
    if len(text) <= limit:
        return text
    return text[: limit - 1] + "…"


def quoted(word: str) -> str:
    """Quote one word of a command that will be pasted into a shell.

    Double quotes are preferred, since they also work in Windows' shells.
    """
    if re.search(_SPECIAL_IN_DOUBLE_QUOTES, word):
        return shlex.quote(word)
    return f'"{word}"'


def did_you_mean(word: str, candidates: Iterable[str]) -> str:
    """Return a hint that names the candidate closest to `word`, or nothing if none is close."""
    if match := closest(word, candidates):
        return f"did you mean `{match}`?"
    return ""


def join_with_and(parts: Sequence[str]) -> str:
    """Join one or more phrases as a sentence lists them: `a, b and c`."""
    *leading, last = parts
    if not leading:
        return last
    return f"{', '.join(leading)} and {last}"
