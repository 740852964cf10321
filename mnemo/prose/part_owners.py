"""Telling from the words around `Step 3` or a quoted title which doc it is a part of."""

import re
from typing import NamedTuple

from mnemo.core.model.refs import LINKED, NAMED, NEAR, Naming
from mnemo.formats import DOC_SUFFIX, doc_format
from mnemo.formats.markdown.outline import is_local
from mnemo.formats.passage import Passage
from mnemo.prose.references import names_a_standard

# What follows a citation of the doc that holds it.
HERE = r"[\s,(]+(?:above|below|earlier|later)\b"
# How many characters before a citation may say whose it is.
LOOK_BEHIND = 200

_FILE_NAME = rf"(?<![\w%./:@-])[\w%./-]+{DOC_SUFFIX}"
# What may stand between a doc's name and its part: `'s `, `, `, ` (`, ` > ` or `, under the `.
_AFTER_NAME = (
    r"(?:['’]s)?(?:[\s,:(>-]|[–—]|→)*+"
    r"(?:(?:see|under|in)\s+)?(?:the\s+)?(?:(?:[Ss]ection|§)\s*)?\Z"
)
# A bare name such as `README` may be any shouted word, so less may stand after it.
_AFTER_BARE_NAME = r"(?:['’]s)?[\s,(]*(?:[Ss]ection\s*|§\s*)?"
_PREPOSITION = r"(?:\s*\([^()]{1,60}\))?,?\s+(?P<word>of|in|from)\s+(?:the\s+|our\s+)?"
_THIS = r"(?:this|these)\b|(?:\w+\s+){1,2}(?:above|below)\b"
_WRITING = (
    r"(?:guide|manual|doc(?:ument(?:ation)?)?s?|skill|spec(?:ification)?|paper|book|plan|standard"
    r"|tutorial|workflow|file|page|template|licen[cs]e|\w*sheet|report|contract)\b"
)
# After `in` or `from`, a name or a kind of writing: `in PEP 8`, `from the install guide`.
_ANOTHER_TEXT = rf"[A-Z\0\"“]|(?:\S+\s+){{0,3}}{_WRITING}"
# Before a section, such words may be its owner: `the vendor's datasheet (section 3)`.
_OWNING_WORDS = rf"(?i)\b(?:the|an?|\w+['’]s)\s+(?:\S+\s+)?{_WRITING}"
# A doc to read, unlike the one that is worked on in `if a.md exists, go to step 3`.
_DOC_TO_READ = rf"\b(?i:in|see|per|read|follow)\s+(?P<name>{_FILE_NAME})"
_SENTENCE_END = r"[.!?]\s"


class Owner(NamedTuple):
    """The words that say which doc a part is in. They are empty if nothing does."""

    text: str = ""
    # `LINKED` for a link, `NAMED` for a doc's name, `NEAR` for words that may be there by chance.
    naming: Naming = ""


# What `above` or `of this guide` says. A link to `#` leads to the doc that holds it.
THIS_DOC = Owner("#", LINKED)


def owner_of(passage: Passage, start: int, end: int, *, is_section: bool) -> Owner | None:
    """Return the doc that the citation at this span is of, or None if that is some other text.

    `is_section` says that it is called a section, and so is surely a part of something written.
    """
    if link := passage.link_at(start):
        return _linked(link.destination)
    preposition = re.compile(_PREPOSITION).match(passage.text, end)
    if preposition and not re.compile(_THIS).match(passage.text, preposition.end()):
        if owner := _name_at(passage, preposition.end(), is_section=is_section):
            return owner
        is_another = re.compile(_ANOTHER_TEXT).match(passage.prose, preposition.end())
        if preposition["word"] == "of" or is_another or passage.link_at(preposition.end()):
            return None
    elif preposition or re.compile(HERE).match(passage.text, end):
        return THIS_DOC
    return _owner_before(passage, start, is_section=is_section)


def _linked(destination: str) -> Owner | None:
    """Return a link's destination as a part's doc, or None if it is a URL."""
    if destination.startswith("#") or is_local(destination):
        return Owner(destination, LINKED)
    return None


def _name_at(passage: Passage, index: int, *, is_section: bool) -> Owner | None:
    """Return the doc that is named at `index`: by a link, a file's name, `README` or `spec`."""
    if link := passage.link_at(index):
        return _linked(link.destination)
    word = re.compile(r"[\w%./-]*\w(?!\w|:\S)").match(passage.text, index)
    if word is None:
        return None
    if doc_format(word[0]):
        return Owner(word[0], NAMED)
    # Neither the `IEEE` of `IEEE 754` nor the `Apache` of `the Apache License` is all of a name.
    goes_on = re.compile(r"[ -]?[0-9]| [A-Z]|['’]").match(passage.text, word.end())
    if not goes_on and (_is_shouted(word[0]) or (is_section and word[0].isalpha())):
        return Owner(word[0], NAMED)
    return None


def _is_shouted(word: str) -> bool:
    """Tell whether a word is written as a doc such as `README` or `USER_GUIDE` is named."""
    return bool(re.fullmatch(r"[A-Z][A-Z_-]{3,}", word))


def _owner_before(passage: Passage, index: int, *, is_section: bool) -> Owner | None:
    """Return the doc that the words before `index` give a citation, or None for another text."""
    first = max(0, index - LOOK_BEHIND)
    gap = re.compile(_AFTER_NAME).search(passage.text, first, index)
    assert gap is not None
    lead = passage.text[first : gap.start()]
    if lead and (link := passage.link_at(gap.start() - 1)):
        return _linked(link.destination)
    if name := re.search(rf"{_FILE_NAME}\Z", lead):
        return Owner(name[0], NAMED)

    last_word = re.search(r"(?<![\w./-])[\w-]+\Z", lead)
    word = last_word[0] if last_word else ""
    if _is_shouted(word) and re.fullmatch(_AFTER_BARE_NAME, gap[0]):
        return Owner(word, NAMED)
    is_adjacent = not gap[0].strip()
    sentence = re.split(_SENTENCE_END, passage.text[first:index])[-1]
    if gap[0].startswith(("'", "’")):
        return None
    if is_adjacent and _is_a_name(passage, gap.start(), word, sentence):
        return None
    if docs := re.findall(_DOC_TO_READ, sentence):
        return Owner(docs[-1], NEAR)
    if is_section and _names_some_text(passage, first, index):
        return None
    # The `spec` of `the spec section 3` may well be a doc's name.
    earlier_words = sentence.removesuffix(f"{word}{gap[0]}") if is_adjacent else sentence
    if is_section and (re.search(_OWNING_WORDS, earlier_words) or word in ("whose", "their")):
        return None
    if any(
        index - len(sentence) < link.end <= index and "://" in link.destination
        for link in passage.links
    ):
        return None
    if is_section and is_adjacent and word.isalpha():
        return Owner(word, NEAR)
    return Owner()


def _is_a_name(passage: Passage, end: int, word: str, sentence: str) -> bool:
    """Tell whether what ends at `end` says whose the part after it is, as `Task 2` or `GPL` does.

    `word` is the word that ends there, if one does, and it is the last of `sentence`.
    """
    is_code = end > 0 and passage.prose[end - 1] == "\0" and passage.text[end - 1] not in "|]"
    clause = re.split(r"[:|(\n—]", sentence.rstrip())[-1].strip()
    opens_clause = not re.search(r"\w.*\s", clause)
    has_capital = word != word.lower()
    is_acronym = len(word) > 1 and word.isupper()
    return is_code or word[-1:].isdigit() or is_acronym or (has_capital and not opens_clause)


def _names_some_text(passage: Passage, start: int, end: int) -> bool:
    """Tell whether this span names a doc, a standard or a site, whose section may come next."""
    for link in passage.links:
        if start < link.end <= end and not link.destination.startswith("#"):
            return True
    words = passage.text[start:end]
    return bool(re.search(rf"{DOC_SUFFIX}|://", words)) or names_a_standard(words)
