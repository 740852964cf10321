"""The words that entries' publishable copies leave out, and stars for them in a quoted text."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mnemo.core.model.similarity import lined_up
from mnemo.core.model.text import nfc
from mnemo.features.store.publishable import diverged_fields, published

# Keeps a letter as wide as its escape, `\u00e9`, so that positions stay.
_PADDING = "\ue000"
# A finding may be censored twice, so the stars of a hidden word count as a word.
_WORD = re.compile(rf"(?:[^\W_]|[\u0300-\u036f{_PADDING}])+|(?<![\w*])\*{{2,}}(?![\w*])")
_JSON_ESCAPE = r'\\u[dD][89abAB][0-9a-fA-F]{2}\\u[0-9a-fA-F]{4}|\\u[0-9a-fA-F]{4}|\\["\\/bfnrt]'
# How the page writes a line break and some signs.
_PAGE_ESCAPE = r"<br>|&#[0-9]+;"
_ELLIPSIS = "…"
# Stands for the missing neighbour of a text's first or last word.
_EDGE = ""


class HiddenWords:
    """The words that frozen fields have at a place where their copies do not.

    One that its copy lacks altogether is hidden everywhere. One that the copy has elsewhere is
    hidden only beside a word that it stood next to: the "Blue" of "Blue Heron", not of "Blue team".
    """

    def __init__(self) -> None:
        self._all: set[str] = set()
        self._everywhere: set[str] = set()
        # Pairs of neighbours, in which the first or the second word is hidden.
        self._first_of: set[tuple[str, str]] = set()
        self._second_of: set[tuple[str, str]] = set()

    def add(self, entries: Mapping[str, dict[str, Any]]) -> None:
        """Hide what these changelog entries have redacted."""
        # Keys are shown anyway, so a word of theirs is hidden only in its place.
        in_keys = set(_words(list(entries)))
        for entry in entries.values():
            for field in diverged_fields(entry):
                self._add_field(entry.get(field), published(entry).get(field), in_keys)

    def _add_field(self, frozen: Any, copy: Any, in_keys: set[str]) -> None:
        words, shown = _words(frozen), _words(copy)
        in_copy = set(shown)
        for before, word, after in _left_out(words, shown):
            self._all.add(word)
            has_no_neighbour = before == after == _EDGE
            if word not in in_keys and (word not in in_copy or has_no_neighbour):
                self._everywhere.add(word)
            if before != _EDGE:
                self._second_of.update([(before, word), ("*" * len(before), word)])
            if after != _EDGE:
                self._first_of.update([(word, after), (word, "*" * len(after))])

    def starred(self, text: str) -> str:
        r"""Return the text with stars for the hidden words.

        It may be JSON, a line of the page or a plain quotation, and `\tanner` is another word in
        the first than in the last. So it is read in each way.
        """
        if not self._all:
            return text
        as_json = re.sub(_JSON_ESCAPE, _decoded, text)
        as_page = re.sub(_PAGE_ESCAPE, lambda escape: " " * len(escape[0]), text)
        characters = list(text)
        for reading in {text, as_json, as_page}:
            for start, end in self._spans(reading):
                characters[start:end] = "*" * (end - start)
        return "".join(characters)

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Yield the start and end of each hidden word, also where an ellipsis cuts the text."""
        matches = list(_WORD.finditer(text))
        words = [_EDGE, *(_plain(match[0]) for match in matches), _EDGE]
        for index, match in enumerate(matches):
            before, word, after = words[index : index + 3]
            if text.startswith(_ELLIPSIS, match.end()):
                is_hidden = any(hidden.startswith(word) for hidden in self._all)
            elif text.endswith(_ELLIPSIS, 0, match.start()):
                is_hidden = word in self._all
            else:
                is_in_place = (before, word) in self._second_of or (word, after) in self._first_of
                is_hidden = is_in_place or word in self._everywhere
            if is_hidden:
                yield match.span()


def _words(value: str | Sequence[str] | None) -> list[str]:
    """List the words of a field, which may be a list or missing, with `_EDGE` around each text."""
    texts = [value] if isinstance(value, str) else value or ()
    words = [_EDGE]
    for text in texts:
        words += [*map(_plain, _WORD.findall(text)), _EDGE]
    return words


def _left_out(words: list[str], shown: list[str]) -> Iterator[list[str]]:
    """Yield each of the words that `shown` lacks at its place, between its two neighbours."""
    for run in lined_up(words, shown):
        if run.is_same:
            continue
        for index in range(run.old_start, run.old_end):
            if words[index] != _EDGE:
                yield words[index - 1 : index + 2]


def _plain(word: str) -> str:
    return nfc(word.replace(_PADDING, ""))


def _decoded(escape: re.Match[str]) -> str:
    """Return what a JSON escape stands for, at the escape's own width."""
    characters: str = json.loads(f'"{escape[0]}"')
    if _WORD.fullmatch(characters):
        return characters.ljust(len(escape[0]), _PADDING)
    return " " * len(escape[0])
