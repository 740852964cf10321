"""Taking an id and a date out of a headline, and leaving every other character as written."""

import re

from mnemo.prose.dates import DATE, WEEKDAY

# `2024-01-31` or `Released on Wed, 31 Jan 2024`.
_STAMP = rf"(?i:(?:released(?: on)?|(?:release )?date):? )?{WEEKDAY}?(?P<date>{DATE})"
# What parts a headline. A hyphen or a colon that touches the next word belongs to it, as in `-1`.
_SEPARATOR = r"\s*(?:[—–]|(?:[:.,|/]|-+)(?=\s|\Z))\s*"
_DASH = r"(?:[—–]\s*|\s(?:--?|[|/])\s+)"
# A date is the entry's own only if it is set off from the words, at their start or at their end.
_LEADING_DATES = (
    rf"\A[(\[]{_STAMP}[)\]]",
    rf"\A{_STAMP}(?=\s*(?:\Z|[—–|(\[]|[:/-]\s))",
)
_TRAILING_DATES = (
    rf"(?:{_DASH})?[(\[]{_STAMP}[)\]][.:]?\Z",
    rf"{_DASH}{_STAMP}[.:]?\Z",
)


def title_and_date(headline: str, entry_id: str) -> tuple[str, str]:
    """Return `Tides` and `2024-01-31` for `[v1.2] - Tides (2024-01-31)`. Either may be empty."""
    escaped_id = re.escape(entry_id)
    own_id = rf"(?i)\W*(?:v|version |{WEEKDAY})?{escaped_id}\b\]?"
    if re.fullmatch(DATE, entry_id):
        return without_opening(own_id, headline), ""
    words, date = _take_date(headline, _LEADING_DATES)
    words = without_opening(own_id, words)
    if date:
        return words, date
    # A name before the id, as in `kiln 1.2 - 2024-01-31 [YANKED]`, stays in the title.
    if named := re.match(rf".*?\b[Vv]?{escaped_id}\b\]?", words):
        rest, date = _take_date(_without_separator(words[named.end() :]), _LEADING_DATES)
        if date:
            return f"{named[0]} {rest}".strip(), date
    return _take_date(words, (*_LEADING_DATES, *_TRAILING_DATES))


def date_on_its_own(text: str) -> str:
    """Return the date of a line that says nothing else, as `Released 2024-01-31.`, or else ""."""
    match = re.fullmatch(rf"\W*{_STAMP}\W*", text)
    return match["date"] if match else ""


def without_opening(opening: str, words: str) -> str:
    """Drop what the pattern `opening` matches, if it does, with the separator that follows it."""
    if match := re.match(opening, words):
        return _without_separator(words[match.end() :])
    return words


def _without_separator(words: str) -> str:
    """Drop the one mark that sets `words` off from an id before them: `: -1` gives `-1`."""
    return re.sub(rf"\A{_SEPARATOR}", "", words).strip()


def _take_date(words: str, patterns: tuple[str, ...]) -> tuple[str, str]:
    """Return the words less the date that the first matching pattern finds, and that date."""
    for pattern in patterns:
        if match := re.search(pattern, words):
            before = words[: match.start()]
            after = _without_separator(words[match.end() :])
            return (before + after).strip(), match["date"]
    return words, ""
