"""Finding where a book uses some names."""

from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from mnemo.core.model.text import nfc
from mnemo.features.vault.story.cast import Cast, name_of, pattern_for_any
from mnemo.features.vault.story.paragraphs import Paragraph
from mnemo.features.vault.story.words import (
    WORD,
    is_followed_as_a_verb,
    is_in_question,
    is_title,
    name_after,
    name_before,
)
from mnemo.formats.markdown.blocks import HEADING

Book = Mapping[str, Sequence[Paragraph]]


class Use(NamedTuple):
    name: str
    paragraph: Paragraph
    start: int
    end: int
    # Its capital may be only that of a sentence or heading, as in "Will you come?".
    may_be_ordinary: bool


class NameFinder:
    """Finds some names, but not as a part of a longer one: "Tam" is not in "Tam Holt"."""

    def __init__(self, names: Set[str], known: Cast, book: Book) -> None:
        self._names = names
        self._pattern = pattern_for_any({*names, *known.notes_by_name})
        self._ordinary = _ordinary_words(names, book)

    def uses_in(self, paragraphs: Sequence[Paragraph]) -> Iterator[Use]:
        for paragraph in paragraphs:
            for match in self._pattern.finditer(paragraph.text):
                name = name_of(match)
                start, end = match.span()
                if name in self._names and not self._is_verb(name, paragraph, start, end):
                    in_doubt = name in self._ordinary and not paragraph.stands_as_name(start, end)
                    yield Use(name, paragraph, start, end, in_doubt)

    def _is_verb(self, name: str, paragraph: Paragraph, start: int, end: int) -> bool:
        """Tell whether a word is spelt as a name only because it opens "Will it rain?".

        A short book may lack the word in lower case, so a question is evidence enough.
        """
        text = paragraph.text
        if " " in name or paragraph.stands_as_name(start, end):
            return False
        may_be_verb = name in self._ordinary or is_in_question(text, end)
        return may_be_verb and is_followed_as_a_verb(text, end)


def is_in_another_name(use: Use, known: Cast) -> bool:
    """Tell whether a name is joined to one that the cast lacks: "Anne Boleyn", "Mary Anne"."""
    if use.paragraph.block.kind == HEADING:
        return False
    text = use.paragraph.text
    for word in (name_before(text, use.start), name_after(text, use.end)):
        if word and not is_title(word) and word not in known.notes_by_word:
            return True
    return False


def _ordinary_words(names: Set[str], book: Book) -> set[str]:
    """Return those of the names that the book also writes in lower case, such as Will."""
    words = set()
    for paragraphs in book.values():
        for paragraph in paragraphs:
            for word in WORD.finditer(paragraph.text):
                if word[0].islower() and word.start() not in paragraph.addresses:
                    words.add(nfc(word[0]))
    return {name for name in names if name.lower() in words}
