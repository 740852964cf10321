"""The short English statements of a doc, in a form in which opposites meet."""

import re
from collections.abc import Iterator
from functools import lru_cache

from mnemo.extract.document import readable_text
from mnemo.extract.facts import Claim, Claims
from mnemo.extract.formats.markdown.blocks import PARAGRAPH, Block, read_blocks
from mnemo.extract.formats.obsidian.wikilinks import without_comments

_NEGATIONS = frozenset(("not", "never", "no", "cannot"))
_FILLERS = frozenset(
    re.findall(
        r"\w+",
        """
    a an the is are was were be been do does did will would should must can always longer anymore
    any now currently""",
    )
)
# Their subject is elsewhere, or they hold only under a condition or for a time.
_UNSURE = frozenset(
    re.findall(
        r"\w+",
        """
    it this that these those they he she there if when unless whether but yet only previously""",
    )
)
_MIN_TERMS, _MAX_TERMS = 2, 12


def read_claims(data: bytes, hide_secrets: bool) -> Claims:
    utf8 = readable_text(data, hide_secrets)[0] or b""
    blocks = read_blocks(without_comments(utf8))
    prose = (block for block in blocks if block.kind == PARAGRAPH and not block.quoted)
    return Claims(tuple(claim for block in prose for claim in _claims(block)))


def _claims(block: Block) -> Iterator[Claim]:
    for sentence in re.finditer(r"\S(?:[^.!?]|[.!?](?=\S))*+[.!?]?", block.text):
        if len(sentence[0]) > 160 or sentence[0].endswith(("?", ":")):
            continue
        text = sentence[0].casefold().replace("’", "'")
        text = text.replace("won't", "not").replace("can't", "not").replace("n't", " not")
        words = re.findall(r"\w+(?:[.'-]\w+)*", text)
        if len(words) <= _MIN_TERMS or not _UNSURE.isdisjoint(words):
            continue
        negations = sum(word in _NEGATIONS for word in words)
        terms = [_stem(word) for word in words if word not in _FILLERS and word not in _NEGATIONS]
        # `X, not Y` and `(no Y)` deny no subject's verb.
        is_contrast = negations and re.search(r"(?:\A|[^\w\s]|\band)\s*(?:no|not|never)\b", text)
        is_statement = negations < 2 and not is_contrast
        if is_statement and _MIN_TERMS <= len(terms) <= _MAX_TERMS:
            yield Claim(" ".join(terms), bool(negations), *block.span(*sentence.span()))


@lru_cache(maxsize=10_000)
def _stem(word: str) -> str:
    return (
        "hav"
        if word in ("has", "had")
        else re.sub(r"(?<=\w\w)(?:ies|es|ed|e|y|(?<!s)s)$", "", word)
    )
