"""Small helpers for messages."""

from collections.abc import Iterable

FIX_COMMAND = "mnemo fix --apply"


def plural(count: int, noun: str, many: str = "") -> str:
    return f"{count:,} {noun if count == 1 else many or noun + 's'}"


def shorten(text: str, limit: int = 100) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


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
