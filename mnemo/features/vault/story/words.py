"""What the words around a capital say of it: is it a name, and is it all of one?"""

import re

from mnemo.core.model.text import nfc
from mnemo.features.vault.settings import DEFAULT_PRESET, load_preset

# Accents that are saved apart from their letters.
ACCENTS = r"\u0300-\u036f"
WORD = re.compile(rf"[^\W\d_]+(?:[{ACCENTS}]+[^\W\d_]*)*")
# A word with any that are joined to it, as in Jean-Luc and O'Brien, but not a possessive's "s".
WHOLE_WORD = re.compile(rf"{WORD.pattern}(?:(?:-|'(?!s\b)){WORD.pattern})*")
_TITLES = frozenset(load_preset(DEFAULT_PRESET)["story"]["titles"])
# The word before a place, and the full stop that it has if it is "Mr.".
_WORD_BEFORE = re.compile(rf"(?<!\w)(?P<word>\w[\w{ACCENTS}]*)(?P<stop>\.?)(?:\s+|-)\Z")
_WORD_AFTER = re.compile(rf"(?:\s+|-)((?:\w'(?=[A-Z]))?[\w{ACCENTS}]+)")
# A subject or an object, which follows a verb: "Will it", "Mark my words".
_AFTER_A_VERB = re.compile(
    r"\s+(?:I|you|he|she|it|we|they|there|me|him|her|us|them|the|an?|this|that|these|those"
    r"|my|your|his|its|our|their|(?:some|any|every)(?:one|body|thing))\b"
)
_REST_OF_QUESTION = re.compile(r"[^.!?]*\?")
# A line break is left out: in verse and in notes, each line may open with a capital.
_INSIDE_SENTENCE = re.compile(rf"[\w{ACCENTS},;][^\S\n]+\Z")
_LOOKBEHIND = 60
_LONGEST_ABBREVIATION = len("Mrs")


def is_title(word: str) -> bool:
    return word.removesuffix(".") in _TITLES


def is_abbreviation(word: str) -> bool:
    """Tell whether a word is a title that may have a full stop, such as Dr."""
    return is_title(word) and len(word) <= _LONGEST_ABBREVIATION


def word_before(text: str, start: int) -> str:
    """Return the word just before `start`, or "" if punctuation comes between."""
    before = _WORD_BEFORE.search(text, max(0, start - _LOOKBEHIND), start)
    if before is None:
        return ""
    word = before["word"]
    if before["stop"] and not is_abbreviation(word):
        return ""
    return nfc(word)


def name_before(text: str, start: int) -> str:
    """Return the title or name just before `start`: the Queen of "Queen Anne". "Then" is none."""
    word = word_before(text, start)
    if is_title(word):
        return word
    if _is_capitalised(word) and is_inside_sentence(text, _start_of_word_before(text, start)):
        return word
    return ""


def _start_of_word_before(text: str, start: int) -> int:
    before = _WORD_BEFORE.search(text, max(0, start - _LOOKBEHIND), start)
    return before.start() if before else start


def name_after(text: str, end: int) -> str:
    """Return the capitalised word just after `end`, such as the Boleyn of "Anne Boleyn"."""
    after = _WORD_AFTER.match(text, end)
    if after and _is_capitalised(after[1]):
        return nfc(after[1])
    return ""


def is_inside_sentence(text: str, start: int) -> bool:
    """Tell whether the word at `start` would have no capital, if it were not a name."""
    if _INSIDE_SENTENCE.search(text, max(0, start - _LOOKBEHIND), start):
        return True
    return is_title(word_before(text, start))


def is_followed_as_a_verb(text: str, end: int) -> bool:
    """Tell whether the word that ends at `end` has one such as "it" or "the" after it."""
    return bool(_AFTER_A_VERB.match(text, end))


def is_in_question(text: str, offset: int) -> bool:
    return bool(_REST_OF_QUESTION.match(text, offset))


def _is_capitalised(word: str) -> bool:
    """Tell whether a word is written as a name is. "I" is not."""
    return word[:1].isupper() and not word.isupper()
