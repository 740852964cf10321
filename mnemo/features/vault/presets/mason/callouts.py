"""A concept's key points and their callouts, as lines of its page."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mnemo.features.vault.presets.mason.statements import key_of
from mnemo.features.vault.upkeep.notefile import NoteFile

POINTS, DETAILS, RELATED = "Key Points", "Details", "Related"
_GAP = "> [!gap] Sparse capture: this was only mentioned in passing."
# Ours, or Memory Mason's.
_GENERATED_GAP = re.compile(r"> \[!gap\] Sparse capture.*(?:in passing|for enrichment)\.")
# These read back the callouts that this module writes.
_SUPERSESSION = re.compile(
    r" *> \[!note\] Superseded: previously “(?P<point>.*)” \(see .*\), now “(?P<claim>.*)”"
)
_CONTRADICTION = re.compile(
    r" *> \[!contradiction\] .*? says “(?P<claim>.*)”, but .*? says “(?P<point>.*)”"
)
_EARLIER = re.compile(r" *> \[!note\] Earlier, .*? said “(?P<point>.*)”")
# A page with this many key points is not sparse.
_ENOUGH_POINTS = 3
_BULLET = re.compile(r"[-*+] ")
# An indented line that is neither a callout nor a sub-point.
_WRAPPED_WORDS = r"\s+[^\s>*+-]"
_INDENTED = r"[ \t]"
_QUOTED = ">"


class Point(NamedTuple):
    """A bullet under "Key Points": its text, and the range of lines that it takes up."""

    text: str
    start: int
    # The line after its text, which may be wrapped. Callouts and sub-points run on until `end`.
    text_end: int
    end: int


def points_of(note: NoteFile) -> dict[str, Point]:
    """Return the bullets under the page's "Key Points", keyed by the hash of their text."""
    section = note.section(POINTS)
    if section is None:
        return {}
    lines = note.lines
    points = {}
    for start in range(section.start, section.own_end):
        if _BULLET.match(lines[start]):
            text_end = _end_of_run(lines, start, _WRAPPED_WORDS)
            _bullet, *words = " ".join(lines[start:text_end]).split()
            text = " ".join(words)
            end = _end_of_run(lines, start, _INDENTED)
            points[key_of(text)] = Point(text, start, text_end, end)
    return points


def supersessions(note: NoteFile) -> list[tuple[str, str]]:
    """Return, from the page's callouts, each old point and the claim that replaced it."""
    return [(match["point"], match["claim"]) for match in _callouts(note, _SUPERSESSION)]


def contradictions(note: NoteFile) -> list[tuple[str, str]]:
    """Return, from the page's callouts, each contradicted key point and the claim against it."""
    return [(match["point"], match["claim"]) for match in _callouts(note, _CONTRADICTION)]


def former_points(note: NoteFile) -> list[str]:
    """Return each outdated key point that a "Superseded" or "Earlier" callout quotes."""
    matches = _callouts(note, _SUPERSESSION) + _callouts(note, _EARLIER)
    return [match["point"] for match in matches]


def _callouts(note: NoteFile, pattern: re.Pattern[str]) -> list[re.Match[str]]:
    """Return a match for each line of the page that is this kind of callout."""
    return list(filter(None, map(pattern.fullmatch, note.lines)))


def supersede(note: NoteFile, old: Point, origin: str, claim: str) -> None:
    """Replace the bullet `old` by `claim`, with a callout that quotes it and cites its `origin`.

    The lines indented under the bullet are kept. If `claim` is empty, nothing replaces the bullet,
    and the callout and those lines move to the Details section.
    """
    under = note.lines[old.text_end : old.end]
    if not claim:
        note.splice(old.start, old.end, [])
        _add_to_details(note, [_earlier_callout(origin, old.text), *under])
        return
    callout = f"  > [!note] Superseded: previously “{old.text}” (see {origin}), now “{claim}”"
    # The claim may have a bullet already, and must not get a second.
    if key_of(claim) in points_of(note):
        note.splice(old.start, old.end, [])
        _put_under(note, key_of(claim), [*under, callout])
    else:
        note.splice(old.start, old.end, [f"- {claim}", *under, callout])


def quote_as_history(note: NoteFile, successor: str, origin: str, text: str) -> None:
    """Add an `Earlier, ORIGIN said “TEXT”` callout for a claim that is already outdated.

    It goes under the key point that replaced the claim, whose hash is `successor`.
    """
    _put_under(note, successor, [_earlier_callout(origin, text)])


def contradict(note: NoteFile, point: Point, origin: str, claim: str, source: str) -> None:
    """Add a `[!contradiction]` callout under a key point, which quotes it and the opposing claim.

    `origin` and `source` name where the point and the claim came from.
    """
    callout = f"  > [!contradiction] {source} says “{claim}”, but {origin} says “{point.text}”"
    note.splice(point.end, point.end, [callout])


def drop_contradictions(note: NoteFile, is_settled: Callable[[str, str], bool]) -> None:
    """Remove the contradiction callouts for which `is_settled(point's key, claim's key)` holds."""
    for at, line in reversed(list(enumerate(note.lines))):
        callout = _CONTRADICTION.fullmatch(line)
        if callout and is_settled(key_of(callout["point"]), key_of(callout["claim"])):
            note.splice(at, at + 1, [])


def _earlier_callout(origin: str, text: str) -> str:
    return f"  > [!note] Earlier, {origin} said “{text}”"


def _put_under(note: NoteFile, key: str, lines: Sequence[str]) -> None:
    """Add lines under the "Key Points" bullet with this hash, or to Details if there is none."""
    if point := points_of(note).get(key):
        note.splice(point.end, point.end, lines)
    else:
        _add_to_details(note, lines)


def _add_to_details(note: NoteFile, indented: Sequence[str]) -> None:
    """Add lines that were indented for a key point to the page's details, without the indent."""
    note.append(DETAILS, [line.removeprefix("  ") for line in indented], before=(RELATED,))


def _end_of_run(lines: list[str], start: int, continuation: str) -> int:
    """Return the number of the first line after `start` that does not match `continuation`."""
    end = start + 1
    while end < len(lines) and re.match(continuation, lines[end]):
        end += 1
    return end


def mark_gap(note: NoteFile, *, is_new: bool) -> None:
    """Add or remove the `[!gap]` callout, which warns that a concept's page has little behind it.

    A page is sparse if its confidence is low and it has few key points. Only a new page gets the
    callout, so that one which a person deleted does not come back.
    """
    is_sparse = (
        note.front_matter.text("confidence") == "low" and len(points_of(note)) < _ENOUGH_POINTS
    )
    if not is_sparse:
        _drop_gap_callouts(note)
    elif is_new:
        note.append(DETAILS, [_GAP])


def _drop_gap_callouts(note: NoteFile) -> None:
    """Remove the generated `> [!gap] Sparse capture` warnings from a page that is sparse no more.

    Each goes with the blank line above it. One that somebody has added to is theirs to remove.
    """
    lines = note.lines
    for at in reversed(range(len(lines))):
        if _GENERATED_GAP.fullmatch(lines[at]) and _end_of_run(lines, at, _QUOTED) == at + 1:
            start = at
            if not lines[at - 1]:
                start -= 1
            note.splice(start, at + 1, [])
