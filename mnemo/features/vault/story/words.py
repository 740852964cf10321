"""What the words around a capital say of it: is it a name, and is it all of one?"""

import re

from mnemo.features.vault.settings import DEFAULT_PRESET, load_preset

# Letters, with any accents that are saved apart from them.
WORD = re.compile(r"[^\W\d_]+(?:[\u0300-\u036f]+[^\W\d_]*)*")
_TITLES = frozenset(load_preset(DEFAULT_PRESET)["story"]["titles"])
# The word before a place, and the full stop that it has if it is "Mr.".
_WORD_BEFORE = re.compile(r"(?<!\w)(?P<word>\w+)(?P<stop>\.?)(?:\s+|-)\Z")
_WORD_AFTER = re.compile(r"(?:\s+|-)(\w+)")
# A line break is left out: in verse and in notes, each line may open with a capital.
_INSIDE_SENTENCE = re.compile(r"[\w,;][^\S\n]+\Z")
_LOOKBEHIND = 60
_LONGEST_ABBREVIATION = len("Mrs")


def is_title(word: str) -> bool:
    return word.removesuffix(".") in _TITLES


def word_before(text: str, start: int) -> str:
    """Return the word just before `start`, or "" if punctuation comes between."""
    before = _WORD_BEFORE.search(text, max(0, start - _LOOKBEHIND), start)
    if before is None:
        return ""
    word = before["word"]
    is_abbreviated = is_title(word) and len(word) <= _LONGEST_ABBREVIATION
    if before["stop"] and not is_abbreviated:
        return ""
    return word


def name_before(text: str, start: int) -> str:
    """Return the title or name just before `start`: the Queen of "Queen Anne". "Then" is none."""
    word = word_before(text, start)
    if is_title(word):
        return word
    if _is_capitalised(word) and is_inside_sentence(text, text.rindex(word, 0, start)):
        return word
    return ""


def name_after(text: str, end: int) -> str:
    """Return the capitalised word just after `end`, such as the Boleyn of "Anne Boleyn"."""
    after = _WORD_AFTER.match(text, end)
    if after and _is_capitalised(after[1]):
        return after[1]
    return ""


def is_inside_sentence(text: str, start: int) -> bool:
    """Tell whether the word at `start` would have no capital, if it were not a name."""
    if _INSIDE_SENTENCE.search(text, max(0, start - _LOOKBEHIND), start):
        return True
    return is_title(word_before(text, start))


def _is_capitalised(word: str) -> bool:
    """Tell whether a word is written as a name is. "I" is not."""
    return word[:1].isupper() and not word.isupper()
