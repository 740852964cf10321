"""Small helpers for messages."""

import re
import shlex
from collections.abc import Iterable

from mnemo.model.secrets import redacted

FIX_COMMAND = "mnemo fix --apply"


def plural(count: int, noun: str, many: str = "") -> str:
    return f"{count:,} {noun if count == 1 else many or noun + 's'}"


def shorten(text: str, limit: int = 100) -> str:
    text = " ".join(redacted(text).split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def quoted(word: str) -> str:
    """One word of a command that will be pasted. Double quotes also work in Windows' shells."""
    return shlex.quote(word) if re.search(r'[$`"\\!]', word) else f'"{word}"'


def closest(word: str, candidates: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The candidate that `word` is most likely a misspelling of."""
    from rapidfuzz import fuzz, process

    by_folded = {candidate.casefold(): candidate for candidate in sorted(candidates)}
    match = process.extractOne(
        word.casefold(), list(by_folded), scorer=fuzz.ratio, score_cutoff=cutoff * 100
    )
    return by_folded[match[0]] if match else None


def did_you_mean(word: str, candidates: Iterable[str]) -> str:
    match = closest(word, candidates)
    return f"did you mean `{match}`?" if match else ""
