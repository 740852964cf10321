"""Keeping a superseded claim out of a page's opening."""

from collections.abc import Sequence

from mnemo.features.vault.presets.mason.callouts import DETAILS, RELATED
from mnemo.features.vault.presets.mason.extraction import Conflict
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.naming import words_of
from mnemo.features.vault.upkeep.notefile import NoteFile

# A block that starts with one of these is a quote, a list, a table or code, and is left alone.
_NOT_PROSE = (">", "-", "*", "|", "`")


def opening_of(note: NoteFile) -> str:
    """Return the first block under the page's title, as one line. Empty if there is none."""
    start, end = _opening_span(note)
    return " ".join(note.lines[start:end])


def _opening_span(note: NoteFile) -> tuple[int, int]:
    """Return the first line of the first block under the title, and the line after that block."""
    titles = [section for section in note.sections() if section.level == 1]
    if not titles:
        return 0, 0
    title = titles[0]
    lines = note.lines
    start = title.start
    while start < title.own_end and not lines[start].strip():
        start += 1
    end = start
    while end < title.own_end and lines[end].strip():
        end += 1
    return start, end


def renew_opening(note: NoteFile, summary: str, superseding: Sequence[Conflict]) -> bool:
    """Replace a page's first paragraph after key points were superseded, and return whether it did.

    `summary` becomes the new paragraph. If that is empty, each sentence that states an old point is
    swapped for the new claim. The old paragraph is quoted under Details.
    """
    old = opening_of(note)
    if not old or old.startswith(_NOT_PROSE):
        return False
    new = "\n\n".join(prose.blocks(summary))
    if not new:
        new = " ".join(_corrected(sentence, superseding) for sentence in prose.sentences(old))
    start, end = _opening_span(note)
    # The new paragraph says nothing that the old one did not.
    if not prose.new_blocks([new], [*note.lines[start:end], old]):
        return False
    note.splice(start, end, new.split("\n"))
    note.append(DETAILS, [f"> [!note] The page used to open: “{old}”"], before=(RELATED,))
    return True


def _corrected(sentence: str, superseding: Sequence[Conflict]) -> str:
    """Return the claim that supersedes what a sentence says, or else the sentence itself."""
    for conflict in superseding:
        if _states_old_point(sentence, conflict):
            return prose.escaped_line(conflict.claim)
    return sentence


def _states_old_point(sentence: str, conflict: Conflict) -> bool:
    """Guess from shared words whether a sentence states the key point that `conflict` replaces.

    If "Fire to cone 6" becomes "Fire to cone 10", the sentence must have "6" and most of the old
    point's words, but not all of the new claim's.
    """
    words = set(words_of(sentence))
    old_words = set(words_of(conflict.point))
    new_words = set(words_of(conflict.claim))
    has_outdated_words = words.issuperset(old_words - new_words)
    is_on_same_subject = len(old_words & words) > len(old_words) / 2
    states_new_claim = words.issuperset(new_words)
    return has_outdated_words and is_on_same_subject and not states_new_claim
