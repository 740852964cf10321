"""What the words of a status mean."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from mnemo.core.model.facts import ACTIVE, REMOVED, SUPERSEDED, Status
from mnemo.prose.dates import DATE, ISO_DATE

SUPERSEDED_WORD = r"super?[sc]ee?ded"
# The `phrase` of a record that is in force, although another replaces some of it.
PARTLY_SUPERSEDED = "superseded in part"
_POINT = r"(?:d|§ ?|(?:decision|point|section)s? )[0-9]"
# What follows a record's number when only some of it is meant: "'s cache", "for Linux", "§2".
ONLY_A_PART = (
    rf"(?i)\A\W*(?:s\b|for\b|on\b|where\b|in\b|{_POINT})"
    r"|§|\b(?:part\w*|only|section|except|clause)\b"
)
# As in "on hold" and "under review".
OPENS_A_PHRASE = frozenset(("in", "not", "on", "under"))
# The first words of statuses.
_PENDING = OPENS_A_PHRASE | frozenset(
    "proposed proposal draft open pending wip new idea review deferred postponed "
    "planned experimental exploring exploratory discussion discussing tentative provisional rfc "
    "submitted unconfirmed todo tbd parked paused".split()
)
_SETTLED = frozenset(
    "accepted approved adopted amended supersedes implemented final finalized finalised done "
    "active decided ratified complete completed agreed current effective enacted enforced shipped "
    "confirmed resolved released live stable locked settled partially partly".split()
) | {PARTLY_SUPERSEDED}
_OUTDATED = frozenset(("deprecated", "obsolete", "obsoleted", "superseded", "replaced"))
REFUSED = frozenset(("rejected", "declined", "abandoned", "cancelled", "canceled"))
NOT_IN_FORCE = REFUSED | {"deprecated", "obsolete", "obsoleted"}
_ONCE_ACCEPTED = _SETTLED | _OUTDATED
_KNOWN = _PENDING | _SETTLED | _OUTDATED | REFUSED

_PARTLY = r"(?:in part|partly|partially|\(?in part|\(?partial)"
# A record's number comes next, as in ` 7` or ` adr 7`, and not a date.
_BEFORE_NUMBER = r"(?=\W*(?:[a-z]+[\W_]{0,2})?[0-9]{1,9}\b(?![-./][0-9]))"
_SUPERSEDED = (
    rf"(?:{SUPERSEDED_WORD}|replaced(?: by| with|\W*\Z|{_BEFORE_NUMBER})"
    r"|(?:obsoleted?|deprecated|overridden|overruled|succeeded)\W+(?:by|in favou?r of)"
    rf"{_BEFORE_NUMBER})"
    rf"(?![a-z])(?!,? {_PARTLY})"
)
_REPLACED = rf"(?:{SUPERSEDED_WORD}|replaced)"
_IN_PART = r"(?:in parts?|part(?:ly|ial(?:ly)?))\b"
_PARTLY_SUPERSEDED = (
    rf"(?:{_IN_PART}|part),? {_REPLACED}|{_REPLACED}[ ,(—–]+(?:only )?{_IN_PART}"
    rf"|(?:amended {_IN_PART}|{_IN_PART} amended) by\b"
    # "superseded by adr 7 (in part)", but not "superseded by adr 7, partly because ...".
    rf"|{_REPLACED} by [^;:(—–]*?[ ,(—–]+(?:only )?{_IN_PART}(?! (?!only\b)\w)"
    # "superseded by adr 7 for d2 only".
    rf"|{_REPLACED} by \D{{0,12}}[0-9]+\W+"
    rf"(?:only for {_POINT}|(?:for )?{_POINT}[\w.]* only\W*(?:;|\Z))"
)
_REMOVED = rf"(?:retired|moot|removed|withdrawn|revoked)\b(?! {_PARTLY})"
# A choice that is struck out, or whose box is empty.
_UNTICKED = r"~~.*?~~|\[ \](?:(?!\[[xX ]\]).)*|[☐⬜][^☐⬜☑☒✅\n]*"
# What may stand before the word that matters: an emoji, a tick, a date, or "This ADR is now".
_LEAD_IN = (
    rf"(?i)(?::[a-z_+-]+:|\[x\]|{DATE}|[\W_]|(?:th(?:is|e) \w+ (?:is|was|has been)"
    r"|now|currently|later|then|since|and|but|fully|entirely)\b"
    r"(?=\W*(?:super|overrid|[a-z]+ed\b|[0-9])))*+"
)
_CLAUSE_BREAK = r"(?P<arrow>→|->|=>|⇒)|[;\n]|[,.] | [—–-] |\((?=[^\W\d])"
# A word with nothing but a date or an agent after it: "Accepted on 2024-03-01 by Ann".
_BARE_WORD = rf"(?i)\w+(?:[\W_]|on\b|{DATE})*(?:\Z|\n|(?<=\W)by\b|(?<=[;,→>]))"
_IN_EFFECT = r"in (?:effect|force|use)\b"
# These open with a word that would otherwise mean that the record is settled.
_STILL_A_DRAFT = r"(?:final|active) (?:draft|review|comment|call|discussion|dev)"
# "superseded by ADR-7", and what follows the number.
_NAMES_SUCCESSOR = r"(?is)\w+[\s_-]+(?:by|with)\b\D{0,40}[0-9]+\w*(?P<rest>.*)"
_MAX_STATUS_LENGTH = 2000
_MAX_PHRASE_LENGTH = 200


class Step(NamedTuple):
    """One step of a record's life, such as "Accepted on 2024-03-01"."""

    # `ACTIVE`, `SUPERSEDED` or `REMOVED`. A proposed or rejected record counts as `ACTIVE`.
    state: str
    # The word that names the step, in lower case, such as "accepted".
    word: str
    # Its index in the text of the status.
    start: int
    # Its ISO date, if it has one.
    day: str = ""
    # Nothing but a date, or who or what did it, goes with the word.
    is_bare: bool = False


class _Stage(IntEnum):
    """How far along its life a record is."""

    UNDECIDED = 0
    SETTLED = 1
    PARTLY_SUPERSEDED = 2
    NOT_IN_FORCE = 3
    ENDED = 4


def was_accepted(status: Status | None) -> bool:
    """Say whether a record has been in force at some time, even if it no longer is."""
    return status is not None and (status.state != ACTIVE or status.phrase in _ONCE_ACCEPTED)


def may_name_successors(status: Status) -> bool:
    """Say whether a status retires its record, or a part of it."""
    return status.state != ACTIVE or status.phrase == PARTLY_SUPERSEDED


def is_understood(status: Status | None) -> bool:
    """Say whether there is a status, in words whose meaning is known."""
    return status is not None and is_known(status.state, status.phrase)


def is_known(state: str, word: str) -> bool:
    """Say whether a status was understood. One that was not has the default state, `ACTIVE`."""
    return state != ACTIVE or word in _KNOWN


def state_of(text: str) -> tuple[str, str]:
    """Return a status's state (active, superseded or removed), and the word that decides it.

    "Proposed → Accepted" gives `(ACTIVE, "accepted")`.
    """
    step = latest(steps(text))
    return step.state, step.word


@lru_cache(maxsize=64)
def steps(text: str) -> tuple[Step, ...]:
    """Split the text of a decision's status into the steps of its history.

    "Proposed → Accepted" has two steps, and "Accepted, rejected the cache" has one. A later clause
    counts if it is a lone status word with an arrow or a date, or says "superseded by 7".
    """
    # Blank out the choices that are struck out or unticked, keeping every index.
    text = re.sub(_UNTICKED, lambda match: " " * len(match[0]), text[:_MAX_STATUS_LENGTH])
    first = _step_at(text, 0)
    if not first.word:
        return ()
    history = [first]
    for boundary in re.compile(_CLAUSE_BREAK).finditer(text, first.start):
        step = _step_at(text, boundary.end())
        # This break only leads up to a step that has been read already.
        if step.start <= history[-1].start:
            continue
        is_marked_as_later = boundary["arrow"] or step.day
        is_history = step.is_bare and is_marked_as_later and _stage(step) > _Stage.UNDECIDED
        # A template's list of choices opens with "Proposed".
        supersedes_a_part = step.word == PARTLY_SUPERSEDED and first.word not in _PENDING
        if is_history or supersedes_a_part or _supersedes_whole_record(text, first, step):
            history.append(step)
    return tuple(history)


def latest(history: Sequence[Step]) -> Step:
    """Return a decision's current status among the steps of its `history`.

    That is the last by date if each has one, or else the most final: "superseded" over "accepted"
    over "proposed". An empty history gives an active step with no word.
    """
    if not history:
        return Step(ACTIVE, word="", start=0)
    if all(step.day for step in history):
        return max(history, key=lambda step: (step.day, _stage(step)))
    return max(history, key=_stage)


def _step_at(text: str, clause_start: int) -> Step:
    """Read one stage of a status such as "Proposed → Accepted": the clause at `clause_start`.

    An emoji, a date or words such as "This ADR is now" are skipped to get to the status word.
    `is_bare` says that only a date or "by Ann" follows that word. It lets the caller tell a real
    stage from a remark such as "rejected the cache".
    """
    lead_in = re.compile(_LEAD_IN).match(text, clause_start)
    start = lead_in.end() if lead_in else clause_start
    written = text[start : start + _MAX_PHRASE_LENGTH]
    undated = re.sub(ISO_DATE, "", written.lower())
    phrase = " ".join(re.sub("[-_]", " ", undated).split())
    day = _day_of_step(text[clause_start:start], written)
    is_bare = bool(re.match(_BARE_WORD, written))
    if re.match(_PARTLY_SUPERSEDED, _first_sentence(phrase)):
        return Step(ACTIVE, PARTLY_SUPERSEDED, start, day, is_bare)
    return Step(_state(phrase), _deciding_word(phrase), start, day, is_bare)


def _first_sentence(phrase: str) -> str:
    """Give the first sentence of a phrase, without the `(0007-gas.md)` of its links."""
    return re.sub(r"(?<=\])\([^)]*\)", "", phrase).partition(". ")[0]


def _state(phrase: str) -> str:
    """Return the state that a status phrase, in lower case, puts its record in."""
    if re.match(_REMOVED, phrase):
        return REMOVED
    if re.match(_SUPERSEDED, phrase):
        return SUPERSEDED
    return ACTIVE


def _deciding_word(phrase: str) -> str:
    """Return the word that classifies a status phrase, which is normally its first.

    Two kinds of phrase would mislead: "in effect" gives "active", and "final review" gives "draft".
    """
    if re.match(_IN_EFFECT, phrase):
        return "active"
    if re.match(_STILL_A_DRAFT, phrase):
        return "draft"
    return re.split(r"\W", phrase, maxsplit=1)[0]


def _day_of_step(lead_in: str, phrase: str) -> str:
    """Return the ISO date that stands before a status phrase or after its first word, if any."""
    if match := re.search(ISO_DATE, lead_in):
        return match[0]
    if match := re.match(rf"\w+\W+(?:on )?({ISO_DATE})", phrase):
        return match[1]
    return ""


def _supersedes_whole_record(text: str, first: Step, later: Step) -> bool:
    """Say whether the clause `later` retires the whole record: "Deprecated, superseded by 7".

    It must name a successor by number, and not limit that to a part of the record. `first` is the
    opening clause of the same status, whose whole text is `text`.
    """
    if later.state != SUPERSEDED:
        return False
    # A template's list of choices opens with "Proposed".
    if first.word in _PENDING:
        return False
    # The opening clause already says what is superseded, so a later one only adds detail.
    if first.word in ("partly", "partially", "superseded", "supersedes", PARTLY_SUPERSEDED):
        return False
    sentence = re.split(r"\.\s|\n\n|;", text[later.start :])[0]
    match = re.match(_NAMES_SUCCESSOR, sentence)
    if match is None or re.search(r"§|\bfor\b|\bpart", sentence[: match.start("rest")]):
        return False
    # "on 2024-03-01" is dropped, since "on caching" would limit it to a part.
    rest = re.sub(rf"\W*on {DATE}", "", match["rest"])
    return not re.search(ONLY_A_PART, rest)


def _stage(step: Step) -> _Stage:
    """Rank a step of a decision's status history. Unless dates decide, the highest is current.

    From the top: `ENDED` is "superseded" or "withdrawn", `NOT_IN_FORCE` is "rejected" or
    "deprecated", then comes "superseded in part", `SETTLED` is "accepted", and `UNDECIDED` is
    "proposed" or an unknown word.
    """
    # `state` says only whether it was superseded or removed. The word tells the rest apart.
    if step.state != ACTIVE:
        return _Stage.ENDED
    if step.word in NOT_IN_FORCE:
        return _Stage.NOT_IN_FORCE
    if step.word == PARTLY_SUPERSEDED:
        return _Stage.PARTLY_SUPERSEDED
    if step.word in _SETTLED:
        return _Stage.SETTLED
    return _Stage.UNDECIDED
