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
    """A key point's words, and the lines of the page that it takes up."""

    text: str
    start: int
    # Its words may be wrapped. Its callouts and sub-points come after them.
    words_end: int
    end: int


def points_of(note: NoteFile) -> dict[str, Point]:
    """Return the bullets under the page's "Key Points", each under the `key_of` its words."""
    section = note.section(POINTS)
    if section is None:
        return {}
    lines = note.lines
    points = {}
    for start in range(section.start, section.own_end):
        if _BULLET.match(lines[start]):
            words_end = _end_of_run(lines, start, _WRAPPED_WORDS)
            _bullet, *words = " ".join(lines[start:words_end]).split()
            text = " ".join(words)
            end = _end_of_run(lines, start, _INDENTED)
            points[key_of(text)] = Point(text, start, words_end, end)
    return points


def supersessions(note: NoteFile) -> list[tuple[str, str]]:
    """Return, from the page's callouts, each old point and the claim that replaced it."""
    return [(match["point"], match["claim"]) for match in _callouts(note, _SUPERSESSION)]


def contradictions(note: NoteFile) -> list[tuple[str, str]]:
    """Return, from the page's callouts, each doubted point and the claim against it."""
    return [(match["point"], match["claim"]) for match in _callouts(note, _CONTRADICTION)]


def former_points(note: NoteFile) -> list[str]:
    """Return the words of the points that the page's callouts quote as no longer holding."""
    matches = _callouts(note, _SUPERSESSION) + _callouts(note, _EARLIER)
    return [match["point"] for match in matches]


def _callouts(note: NoteFile, pattern: re.Pattern[str]) -> list[re.Match[str]]:
    """Return a match for each line of the page that is this kind of callout."""
    return list(filter(None, map(pattern.fullmatch, note.lines)))


def supersede(note: NoteFile, old: Point, origin: str, claim: str) -> None:
    """Replace a key point by a claim, with a callout that quotes the point and cites its origin.

    All that was written under the point stays. If `claim` is empty, it goes among the details.
    """
    under = note.lines[old.words_end : old.end]
    if not claim:
        note.splice(old.start, old.end, [])
        _add_to_details(note, [_earlier_callout(origin, old.text), *under])
        return
    callout = f"  > [!note] Superseded: previously “{old.text}” (see {origin}), now “{claim}”"
    if key_of(claim) in points_of(note):
        note.splice(old.start, old.end, [])
        _put_under(note, key_of(claim), [*under, callout])
    else:
        note.splice(old.start, old.end, [f"- {claim}", *under, callout])


def file_as_history(note: NoteFile, successor: str, origin: str, text: str) -> None:
    """Quote an outdated claim in a callout, under the point whose key is `successor`."""
    _put_under(note, successor, [_earlier_callout(origin, text)])


def contradict(note: NoteFile, point: Point, origin: str, claim: str, source: str) -> None:
    """Add a callout under a point from `origin`, saying that `source` claims otherwise."""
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
    """Add lines under the key point with this key, or among the details if there is none."""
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
    """Give a sparse new page a `[!gap]` callout, and take it from a page that is not sparse.

    A page is sparse if its confidence is low and it has few key points.
    """
    is_sparse = (
        note.front_matter.text("confidence") == "low" and len(points_of(note)) < _ENOUGH_POINTS
    )
    if not is_sparse:
        _drop_gap_callouts(note)
    elif is_new:
        note.append(DETAILS, [_GAP])


def _drop_gap_callouts(note: NoteFile) -> None:
    """Remove the generated `[!gap]` callouts, each with the blank line above it.

    A callout that somebody has added to is theirs to remove.
    """
    lines = note.lines
    for at in reversed(range(len(lines))):
        if _GENERATED_GAP.fullmatch(lines[at]) and _end_of_run(lines, at, _QUOTED) == at + 1:
            start = at
            if not lines[at - 1]:
                start -= 1
            note.splice(start, at + 1, [])
