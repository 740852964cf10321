"""A concept's callouts: contradicted and superseded points, and thin evidence."""

import re
from collections.abc import Callable

from mnemo.model.errors import MnemoError
from mnemo.model.wording import did_you_mean
from mnemo.presets.mason.extraction import Conflict
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.notefile import NoteFile

POINTS, DETAILS, RELATED = "Key Points", "Details", "Related"
_GAP = "> [!gap] Sparse capture: this was only mentioned in passing."
# Ours, or Memory Mason's.
_GENERATED_GAP = re.compile(r"> \[!gap\] Sparse capture.*(?:in passing|for enrichment)\.")
_ENOUGH_POINTS = 3
_BULLET = re.compile(r"[-*+] ")


def note_conflict(
    note: NoteFile, conflict: Conflict, source: str, origin_of: Callable[[str], str], field: str
) -> None:
    """The old point's words stay on the page either way."""
    claim, lines, points = prose.line(conflict.claim), note.lines, _points(note)
    if conflict.supersedes and any(line.endswith(f"), now “{claim}”") for line in lines):
        return
    at = _find(points, conflict.point, f"`{field}` is not one key point of {note.name}")
    old, origin = points[at], origin_of(points[at])
    end = _end(lines, at, r"[ \t]")
    opening = re.compile(
        rf"  > \[!contradiction\] \S+ says “{re.escape(claim)}”, but \S.* says “{re.escape(old)}”"
    )
    is_stated = prose.gist(claim) in map(prose.gist, points.values())
    if conflict.supersedes:
        rest = [line for line in lines[_words_end(lines, at) : end] if not opening.fullmatch(line)]
        callout = f"  > [!note] Superseded: previously “{old}” (see {origin}), now “{claim}”"
        note.splice(at, end, [f"- {claim}", *rest, callout])
        # An earlier contradiction listed the claim as a point of its own.
        twins = [i for i, text in _points(note).items() if i != at and text == claim]
        for twin in reversed(twins):
            if _end(note.lines, twin, r"[ \t]") == twin + 1:
                note.splice(twin, twin + 1, [])
    elif not any(map(opening.fullmatch, lines[at:end])):
        note.splice(
            end, end, [f"  > [!contradiction] {source} says “{claim}”, but {origin} says “{old}”"]
        )
        note.append(POINTS, [] if is_stated else [f"- {claim}"])


def _points(note: NoteFile) -> dict[int, str]:
    lines, section = note.lines, note.section(POINTS)
    numbers = range(section.start, section.own_end) if section else ()
    starts = (at for at in numbers if _BULLET.match(lines[at]))
    return {at: " ".join(" ".join(lines[at : _words_end(lines, at)]).split()[1:]) for at in starts}


def _find(points: dict[int, str], written: str, fault: str) -> int:
    wanted = prose.gist(written)
    found = [at for at in points if prose.gist(points[at]) == wanted]
    found = found or [at for at in points if wanted in prose.gist(points[at])]
    if len(found) != 1:
        raise MnemoError(fault, did_you_mean(written, points.values()))
    return found[0]


def _end(lines: list[str], at: int, continuation: str) -> int:
    rest = range(at + 1, len(lines))
    return next((i for i in rest if not re.match(continuation, lines[i])), len(lines))


def _words_end(lines: list[str], at: int) -> int:
    """A point's words may be wrapped; its callouts and sub-points are not among them."""
    return _end(lines, at, r"\s+[^\s>*+-]")


def mark_gap(note: NoteFile, *, is_new: bool) -> None:
    """A callout that somebody has added to is theirs to remove."""
    if note.front.text("confidence") != "low" or len(_points(note)) >= _ENOUGH_POINTS:
        lines = note.lines
        for at in reversed(range(len(lines))):
            if _GENERATED_GAP.fullmatch(lines[at]) and _end(lines, at, ">") == at + 1:
                note.splice(at - (not lines[at - 1]), at + 1, [])
    elif is_new:
        note.append(DETAILS, [_GAP])
