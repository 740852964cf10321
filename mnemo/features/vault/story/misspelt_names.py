"""Words that a change brings into a story, and that are one edit from a name in its cast."""

import calendar
import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.keys import key
from mnemo.core.index.workspace import NameKind, Workspace
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.roles import Role
from mnemo.core.model.similarity import one_edit_from
from mnemo.core.model.text import nfc
from mnemo.core.rules import each_file, on_change
from mnemo.features.vault import links
from mnemo.features.vault.story.cast import Cast, cast
from mnemo.features.vault.story.paragraphs import Paragraph, paragraphs_in
from mnemo.features.vault.story.words import (
    WHOLE_WORD,
    WORD,
    is_title,
    name_after,
    name_before,
    word_before,
)
from mnemo.formats.markdown.blocks import HEADING

# No note defines these. Each looks up its words that resemble a name, so that the index lists it.
_LOOKALIKES = NameKind("lookalike", bool)
# Almost any short word is one edit from Jo or Meg.
_SHORTEST_NAME = 4
# From this length, few ordinary words and few other names are one edit away.
_DISTINCTIVE_LENGTH = 6
_CALENDAR = frozenset((*calendar.month_name, *calendar.day_name))


class _Occurrence(NamedTuple):
    paragraph: Paragraph
    start: int
    end: int


@each_file(Role.CURATED)
def index_lookalikes(workspace: Workspace, path: str) -> Sequence[Problem]:
    """Record which words like a name a note has, so that `misspelt_name` need not read the book."""
    if cast(workspace).profiles:
        for word in _lookalikes(workspace, path):
            workspace.is_defined(_LOOKALIKES, word)
    return ()


@on_change
def misspelt_name(change: Change) -> Iterator[Problem]:
    """Report each word that is new to the vault and seems a slip for a name, once for each note."""
    after = change.after
    known = cast(after)
    if not known.profiles:
        return
    for path in change.paths:
        if Role.CURATED not in after.roles(path):
            continue
        suspects = {}
        for word, name in _lookalikes(after, path).items():
            if word in _words(after, path) and not change.once(_is_known_word, word):
                suspects[word] = name
        for word, occurrences in _occurrences(after, path, suspects).items():
            if _is_slip(known, word, suspects[word], occurrences):
                yield _problem(known, path, word, suspects[word], occurrences)


def _words(workspace: Workspace, path: str) -> frozenset[str]:
    """Return all the words of a file, those of its front matter too."""
    return workspace.once_per_file(_read_words, path)


def _read_words(workspace: Workspace, path: str) -> frozenset[str]:
    text = nfc(workspace.text(path).decode()).replace("’", "'")
    whole_words = set(WHOLE_WORD.findall(text))
    return frozenset(whole_words.union(WORD.findall(" ".join(whole_words))))


def _lookalikes(workspace: Workspace, path: str) -> dict[str, str]:
    """Map a note's words that are one edit from a name to that name. Each is given a capital."""
    names = cast(workspace).notes_by_word
    capitalised = {word[0].upper() + word[1:] for word in _words(workspace, path)}
    candidates = list(capitalised - names.keys())
    lookalikes = {}
    for name in sorted(names):
        if len(name) >= _SHORTEST_NAME:
            for word in one_edit_from(name, candidates):
                # "We'll" is no slip for Wells, nor for any other name of one piece.
                if WORD.fullmatch(word) or not WORD.fullmatch(name):
                    lookalikes[word] = name
    return lookalikes


def _is_known_word(change: Change, word: str) -> bool:
    """Tell whether a word is a note's name, is ordinary, or was in the vault before."""
    before, after = change.before, change.after
    if word in _CALENDAR or is_title(word) or links.notes_called(after, source="", name=word):
        return True
    users = after.files_that_looked_up([key(_LOOKALIKES.name, word)])
    # Most are settled by the changed notes, so those are read first.
    for note in (*change.paths, *sorted(users)):
        if Role.CURATED not in before.roles(note) | after.roles(note):
            continue
        if word.lower() in _words(after, note) or word in _words(before, note):
            return True
    return False


def _occurrences(
    workspace: Workspace, path: str, words: dict[str, str]
) -> dict[str, list[_Occurrence]]:
    """Return where a note's prose has each of the words."""
    occurrences: dict[str, list[_Occurrence]] = {}
    if not words:
        return occurrences
    for paragraph in paragraphs_in(workspace, path):
        for match in _words_or_pieces(paragraph.text, words):
            word = nfc(match[0])
            if word in words and match.start() not in paragraph.addresses:
                occurrences.setdefault(word, []).append(_Occurrence(paragraph, *match.span()))
    return occurrences


def _words_or_pieces(text: str, sought: Container[str]) -> Iterator[re.Match[str]]:
    """Yield a text's words. One such as "Jean-Luk" comes in pieces, unless it is sought."""
    for whole in WHOLE_WORD.finditer(text):
        if nfc(whole[0]) in sought:
            yield whole
        else:
            yield from WORD.finditer(text, *whole.span())


def _is_slip(known: Cast, word: str, name: str, occurrences: list[_Occurrence]) -> bool:
    """Tell whether the way in which a note uses `word` shows that it stands for `name`."""
    # The Bennets, Bethy, and Andrew beside Andrews.
    relatives = (word.removesuffix("s"), word.removesuffix("y"), f"{word}s")
    if any(relative in known.notes_by_word for relative in relatives):
        return False
    neighbours = set()
    for occurrence in occurrences:
        if occurrence.paragraph.block.kind != HEADING:
            neighbours |= _rest_of_name(known, occurrence)
    if neighbours:
        # "Tam Ried" is Tam Reed, but "Jane Ried" is somebody else.
        bearers = known.notes_by_word[name]
        return all(bearers & known.notes_by_word.get(other, set()) for other in neighbours)
    is_distinctive = min(len(word), len(name)) >= _DISTINCTIVE_LENGTH
    if is_distinctive:
        return True
    # Short names that differ in their initial, as Harry and Barry do, are different names.
    if word[0] != name[0]:
        return False
    return any(paragraph.stands_as_name(start, end) for paragraph, start, end in occurrences)


def _rest_of_name(known: Cast, occurrence: _Occurrence) -> set[str]:
    """Return the words beside a word that make one name with it, other than a title."""
    text = occurrence.paragraph.text
    before = word_before(text, occurrence.start)
    if before not in known.notes_by_word:
        before = name_before(text, occurrence.start)
    beside = (before, name_after(text, occurrence.end))
    return {word for word in beside if word and not is_title(word)}


def _problem(
    known: Cast, path: str, word: str, name: str, occurrences: list[_Occurrence]
) -> Problem:
    """Return the problem of a note that has `word` for `name`."""
    first, *others = [
        Place(path, *paragraph.block.span(start, end)) for paragraph, start, end in occurrences
    ]
    message = f"`{word}` is new to the vault, and one edit from `{name}`"
    if others:
        message += f"; this note has it {len(occurrences)} times"
    hint = f"write `{name}`; if this is somebody else, commit it and it is known from then on"
    aside = Aside(Place(min(known.notes_by_word[name])), "the note")
    return Problem("misspelt-name", first, word, message, hint, (aside,), also_at=tuple(others))
