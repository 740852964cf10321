"""The short English statements of a doc, in a form in which opposites meet."""

import re
from collections.abc import Iterator
from functools import lru_cache

from mnemo.core.model.facts import Claim, Claims
from mnemo.formats.markdown.blocks import PARAGRAPH, Block, read_blocks
from mnemo.formats.obsidian.wikilinks import without_comments
from mnemo.prose.document import readable_text

_NEGATIONS = frozenset(("not", "never", "no", "cannot"))
# Two statements that differ only in these say the same.
_FILLERS = frozenset(
    "a an the is are was were be been do does did will would should must can always longer anymore "
    "any now currently".split()
)
# With one of these, the subject is elsewhere, or it holds only under a condition or for a time.
_CONTEXT_DEPENDENT_WORDS = frozenset(
    "it this that these those they he she there if when unless whether but yet only "
    "previously".split()
)
_MIN_TERMS = 2
_MAX_TERMS = 12
_MAX_SENTENCE_LENGTH = 160
_SENTENCE = r"\S(?:[^.!?]|[.!?](?=\S))*+[.!?]?"
_WORD = r"\w+(?:[.'-]\w+)*"
# `X, not Y` and `(no Y)` deny no subject's verb.
_CONTRAST = r"(?:\A|[^\w\s]|\band)\s*(?:no|not|never)\b"
# "series no 972", or the "Grant No." of "Grant No. 7", which is only taken for a sentence.
_NO_AS_NUMBER = r"\bno(?:\.?\Z| [0-9])"
_INFLECTION = r"(?<=\w\w)(?:ies|es|ed|e|y|(?<!s)s)$"


def read_claims(data: bytes, hide_secrets: bool) -> Claims:
    """Return a note's short factual sentences, so that notes that contradict can be found.

    Only paragraphs are read. Quotations, `%%` comments and lists that depend on their lead-in are
    skipped.
    """
    utf8, _ = readable_text(data, hide_secrets)
    claims: list[Claim] = []
    lead_in = ""
    for block in read_blocks(without_comments(utf8 or b"")):
        if not block.enclosing_items:
            lead_in = block.text
        elif _governs_its_list(lead_in):
            continue
        if block.kind == PARAGRAPH and not block.quoted:
            claims += _claims(block)
    return Claims(tuple(claims))


def _governs_its_list(lead_in: str) -> bool:
    """Tell whether the items of a list only complete the text above it, as they do `Don't:`."""
    if lead_in.rstrip().endswith(":"):
        return True
    words = re.findall(
        _WORD, _with_negations_spelled_out(lead_in[-_MAX_SENTENCE_LENGTH:].casefold())
    )
    return not _NEGATIONS.isdisjoint(words)


def _claims(block: Block) -> Iterator[Claim]:
    """Yield each short, unconditional statement of a paragraph, as its stemmed terms.

    "The kiln uses gas" and "The kiln doesn't use gas" get the same terms; the second is negated.
    """
    for sentence in re.finditer(_SENTENCE, block.text):
        if len(sentence[0]) > _MAX_SENTENCE_LENGTH or sentence[0].endswith(("?", ":")):
            continue
        text = _with_negations_spelled_out(sentence[0].casefold())
        words = re.findall(_WORD, text)
        # A sentence with a word such as "it" or "if" cannot be judged by itself.
        if len(words) <= _MIN_TERMS or not _CONTEXT_DEPENDENT_WORDS.isdisjoint(words):
            continue
        if re.search(_NO_AS_NUMBER, text):
            continue
        negations = [word for word in words if word in _NEGATIONS]
        # With two negations, or a contrast such as "gas, not wood", it is unclear what is denied.
        if len(negations) > 1 or (negations and re.search(_CONTRAST, text)):
            continue
        terms = [_stem(word) for word in words if word not in _FILLERS and word not in _NEGATIONS]
        if _MIN_TERMS <= len(terms) <= _MAX_TERMS:
            yield Claim(" ".join(terms), bool(negations), *block.span(*sentence.span()))


def _with_negations_spelled_out(text: str) -> str:
    """Turn contractions into the separate word "not": "doesn't" becomes "does not".

    "won't" and "can't" become a bare "not", since "will" and "can" are ignored anyway.
    """
    text = text.replace("’", "'")
    return text.replace("won't", "not").replace("can't", "not").replace("n't", " not")


@lru_cache(maxsize=10_000)
def _stem(word: str) -> str:
    """Return what the forms of a word share: "fir" for "fire", "fires" and "fired"."""
    if word in ("has", "had"):
        word = "have"
    return re.sub(_INFLECTION, "", word)
