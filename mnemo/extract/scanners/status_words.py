"""What the words of a status mean."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from mnemo.extract.facts import ACTIVE, REMOVED, SUPERSEDED, Status
from mnemo.extract.scanners.dates import DATE, ISO_DATE

SUPERSEDED_WORD = r"super?[sc]ee?ded"
ONLY_A_PART = (
    r"(?i)\A\W*(?:s\b|for\b|on\b|where\b|in\b)|§|\b(?:part\w*|only|section|except|clause)\b"
)
_PENDING = frozenset(
    "proposed proposal draft open pending wip new idea review under in not deferred postponed on "
    "planned experimental exploring exploratory discussion discussing tentative provisional rfc "
    "submitted unconfirmed todo tbd parked paused".split()
)
_SETTLED = frozenset(
    "accepted approved adopted amended supersedes implemented final finalized finalised done "
    "active decided ratified complete completed agreed current effective enacted enforced shipped "
    "confirmed resolved released live stable locked settled partially partly".split()
)
_OUTDATED = frozenset(("deprecated", "obsolete", "obsoleted", "superseded", "replaced"))
_REFUSED = frozenset(("rejected", "declined", "abandoned", "cancelled", "canceled"))
NOT_IN_FORCE = _REFUSED | {"deprecated", "obsolete", "obsoleted"}

_PARTLY = r"(?:in part|partly|partially|\(?in part|\(?partial)"
_NUMBERED = r"(?=\W*(?:[a-z]+[\W_]{0,2})?[0-9]{1,9}\b(?![-./][0-9]))"
_SUPERSEDED = (
    rf"(?:{SUPERSEDED_WORD}|replaced(?: by| with|\W*\Z|{_NUMBERED})"
    rf"|(?:obsoleted?|deprecated|overridden|overruled|succeeded)\W+(?:by|in favou?r of){_NUMBERED})"
    rf"(?![a-z])(?!,? {_PARTLY})"
)
_REMOVED = rf"(?:retired|moot|removed|withdrawn|revoked)\b(?! {_PARTLY})"
_UNTICKED = r"~~.*?~~|\[ \](?:(?!\[[xX ]\]).)*|[☐⬜][^☐⬜☑☒✅\n]*"
# What may stand before the word that matters.
_LEAD_IN = (
    rf"(?i)(?::[a-z_+-]+:|\[x\]|{DATE}|[\W_]|(?:th(?:is|e) \w+ (?:is|was|has been)"
    r"|now|currently|later|then|since|and|but|fully|entirely)\b(?=\W*(?:super|[a-z]+ed\b|[0-9])))*+"
)
_CLAUSE = r"(→|->|=>|⇒)|[;\n]|[,.] | [—–-] |\((?=[^\W\d])"
_NOTHING_MORE = rf"(?i)\w+(?:[\W_]|on\b|{DATE})*(?:\Z|\n|(?<=\W)by\b|(?<=[;,→>]))"


class Said(NamedTuple):
    """One step of a record's life."""

    state: str
    word: str
    start: int
    day: str = ""
    # Nothing but a date, or who or what did it, goes with the word.
    is_bare: bool = False


def was_accepted(status: Status | None) -> bool:
    return status is not None and (status.state != ACTIVE or status.phrase in _SETTLED | _OUTDATED)


def is_readable(status: Status | None) -> bool:
    return status is not None and is_known(status.state, status.phrase)


def is_known(state: str, word: str) -> bool:
    return state != ACTIVE or any(
        word in each for each in (_SETTLED, _PENDING, _OUTDATED, _REFUSED)
    )


def state_of(text: str) -> tuple[str, str]:
    """The state that a status gives, and its deciding word."""
    said = latest(steps(text))
    return said.state, said.word


@lru_cache(maxsize=64)
def steps(text: str) -> tuple[Said, ...]:
    """The leading phrase, and those after it that carry its history on."""
    text = re.sub(_UNTICKED, lambda match: " " * len(match[0]), text[:2000])
    found = [_said(text, 0)]
    for boundary in re.compile(_CLAUSE).finditer(text, found[0].start):
        said = _said(text, boundary.end())
        is_history = said.is_bare and (boundary[1] or said.day) and _rank(said) > 0
        if said.start > found[-1].start and (is_history or _ends_it(text, found[0], said)):
            found.append(said)
    return tuple(found) if found[0].word else ()


def latest(history: Sequence[Said]) -> Said:
    """By date if each has one, and otherwise the furthest along."""
    is_dated = all(each.day for each in history)
    return max(
        history, key=lambda each: (each.day * is_dated, _rank(each)), default=Said(ACTIVE, "", 0)
    )


def _said(text: str, first: int) -> Said:
    lead = re.compile(_LEAD_IN).match(text, first)
    start = lead.end() if lead else first
    rest = text[start : start + 200]
    phrase = " ".join(re.sub("[-_]", " ", re.sub(ISO_DATE, "", rest.lower())).split())
    word = re.split(r"\W", phrase, maxsplit=1)[0]
    state = SUPERSEDED if re.match(_SUPERSEDED, phrase) else ACTIVE
    state = REMOVED if re.match(_REMOVED, phrase) else state
    if re.match(r"in (?:effect|force|use)\b", phrase):
        word = "active"
    elif re.match(r"(?:final|active) (?:draft|review|comment|call|discussion|dev)", phrase):
        word = "draft"
    day = re.search(ISO_DATE, text[first:start]) or re.match(rf"\w+\W+(?:on )?({ISO_DATE})", rest)
    is_bare = bool(re.match(_NOTHING_MORE, rest))
    return Said(state, word, start, day[0][-10:] if day else "", is_bare)


def _ends_it(text: str, first: Said, said: Said) -> bool:
    """As in `Deprecated, superseded by 7`. A template's list of choices opens with `Proposed`."""
    sentence = re.split(r"\.\s|\n\n|;", text[said.start :])[0]
    named = re.match(r"(?is)\w+[\s_-]+(?:by|with)\b\D{0,40}[0-9]+\w*(.*)", sentence)
    is_whole = named and not re.search(r"§|\bfor\b|\bpart", sentence[: named.start(1)])
    is_amended = first.word in ("partly", "partially", "superseded", "supersedes")
    return bool(
        named
        and is_whole
        and said.state == SUPERSEDED
        and first.word not in _PENDING
        and not is_amended
        and not re.search(ONLY_A_PART, re.sub(rf"\W*on {DATE}", "", named[1]))
    )


def _rank(said: Said) -> int:
    if said.state != ACTIVE:
        return 3
    return 2 if said.word in NOT_IN_FORCE else int(said.word in _SETTLED)
