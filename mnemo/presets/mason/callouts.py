"""A concept's key points and their callouts, as lines of its page."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mnemo.presets.mason.statements import key_of
from mnemo.presets.upkeep.notefile import NoteFile

POINTS, DETAILS, RELATED = "Key Points", "Details", "Related"
_GAP = "> [!gap] Sparse capture: this was only mentioned in passing."
# Ours, or Memory Mason's.
_GENERATED_GAP = re.compile(r"> \[!gap\] Sparse capture.*(?:in passing|for enrichment)\.")
_SUPERSESSION = re.compile(r" *> \[!note\] Superseded: previously “(.*)” \(see .*\), now “(.*)”")
_CONTRADICTION = re.compile(r" *> \[!contradiction\] .*? says “(.*)”, but .*? says “(.*)”")
_EARLIER = re.compile(r" *> \[!note\] Earlier, .*? said “(.*)”")
_ENOUGH_POINTS = 3
_BULLET = re.compile(r"[-*+] ")


class Point(NamedTuple):
    text: str
    start: int
    # Its words may be wrapped. Its callouts and sub-points come after them.
    words_end: int
    end: int


def points_of(note: NoteFile) -> dict[str, Point]:
    """By `key_of`."""
    lines, section = note.lines, note.section(POINTS)
    found = {}
    for at in range(section.start, section.own_end) if section else ():
        if _BULLET.match(lines[at]):
            words_end = _end(lines, at, r"\s+[^\s>*+-]")
            text = " ".join(" ".join(lines[at:words_end]).split()[1:])
            found[key_of(text)] = Point(text, at, words_end, _end(lines, at, r"[ \t]"))
    return found


def supersessions(note: NoteFile) -> list[tuple[str, str]]:
    """Each old point, and the claim that replaced it."""
    return [(found[1], found[2]) for found in map(_SUPERSESSION.fullmatch, note.lines) if found]


def contradictions(note: NoteFile) -> list[tuple[str, str]]:
    """Each doubted point, and the claim against it."""
    return [(found[2], found[1]) for found in map(_CONTRADICTION.fullmatch, note.lines) if found]


def former_points(note: NoteFile) -> list[str]:
    earlier = (found[1] for found in map(_EARLIER.fullmatch, note.lines) if found)
    return [*(old for old, _ in supersessions(note)), *earlier]


def supersede(note: NoteFile, old: Point, origin: str, claim: str) -> None:
    """The old point's words stay, with all that was written under it. `claim` may be empty."""
    under = note.lines[old.words_end : old.end]
    if not claim:
        note.splice(old.start, old.end, [])
        _put_under(note, "", [_earlier(origin, old.text), *under])
        return
    callout = f"  > [!note] Superseded: previously “{old.text}” (see {origin}), now “{claim}”"
    if key_of(claim) in points_of(note):
        note.splice(old.start, old.end, [])
        _put_under(note, key_of(claim), [*under, callout])
    else:
        note.splice(old.start, old.end, [f"- {claim}", *under, callout])


def file_as_history(note: NoteFile, successor: str, origin: str, text: str) -> None:
    _put_under(note, successor, [_earlier(origin, text)])


def contradict(note: NoteFile, point: Point, origin: str, claim: str, source: str) -> None:
    callout = f"  > [!contradiction] {source} says “{claim}”, but {origin} says “{point.text}”"
    note.splice(point.end, point.end, [callout])


def drop_contradictions(note: NoteFile, is_settled: Callable[[str, str], bool]) -> None:
    for at, line in reversed(list(enumerate(note.lines))):
        found = _CONTRADICTION.fullmatch(line)
        if found and is_settled(key_of(found[2]), key_of(found[1])):
            note.splice(at, at + 1, [])


def _earlier(origin: str, text: str) -> str:
    return f"  > [!note] Earlier, {origin} said “{text}”"


def _put_under(note: NoteFile, key: str, lines: Sequence[str]) -> None:
    """Among the details, if the page has no such point."""
    if point := points_of(note).get(key):
        note.splice(point.end, point.end, lines)
    else:
        note.append(DETAILS, [line.removeprefix("  ") for line in lines], before=(RELATED,))


def _end(lines: list[str], at: int, continuation: str) -> int:
    rest = range(at + 1, len(lines))
    return next((i for i in rest if not re.match(continuation, lines[i])), len(lines))


def mark_gap(note: NoteFile, *, is_new: bool) -> None:
    """A callout that somebody has added to is theirs to remove."""
    if note.front.text("confidence") != "low" or len(points_of(note)) >= _ENOUGH_POINTS:
        lines = note.lines
        for at in reversed(range(len(lines))):
            if _GENERATED_GAP.fullmatch(lines[at]) and _end(lines, at, ">") == at + 1:
                note.splice(at - (not lines[at - 1]), at + 1, [])
    elif is_new:
        note.append(DETAILS, [_GAP])
