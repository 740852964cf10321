"""Keeping a superseded claim out of a page's opening."""

from collections.abc import Sequence

from mnemo.presets.mason.callouts import DETAILS, RELATED
from mnemo.presets.mason.extraction import Conflict
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.naming import words_of
from mnemo.presets.upkeep.notefile import NoteFile


def opening_of(note: NoteFile) -> str:
    start, end = _span(note)
    return " ".join(note.lines[start:end])


def _span(note: NoteFile) -> tuple[int, int]:
    """The lines of the first block under the title."""
    title, lines = next((each for each in note.sections() if each.level == 1), None), note.lines
    if title is None:
        return 0, 0
    start = next((at for at in range(title.start, title.own_end) if lines[at].strip()), title.start)
    end = next((at for at in range(start, title.own_end) if not lines[at].strip()), title.own_end)
    return start, end


def renew_opening(note: NoteFile, summary: str, superseding: Sequence[Conflict]) -> bool:
    """The new summary takes its place; without one, each claim takes its old sentence's."""
    old, (start, end) = opening_of(note), _span(note)
    new = "\n\n".join(prose.blocks(summary)) or " ".join(
        next((prose.line(each.claim) for each in superseding if _states(sentence, each)), sentence)
        for sentence in prose.sentences(old)
    )
    if not old or old[0] in ">-*|`" or not prose.not_among([new], [*note.lines[start:end], old]):
        return False
    note.splice(start, end, new.split("\n"))
    note.append(DETAILS, [f"> [!note] The page used to open: “{old}”"], before=(RELATED,))
    return True


def _states(sentence: str, conflict: Conflict) -> bool:
    """It has the words that only the old point has, and is about the same thing."""
    words, old, new = (set(words_of(t)) for t in (sentence, conflict.point, conflict.claim))
    return old - new <= words and len(old & words) * 2 > len(old) and not new <= words
