"""Telling text about the past, or about what is yet to be, from text about today."""

import re
from collections.abc import Iterable, Iterator

from mnemo.core.model.facts import Heading

# How many bytes a sentence is followed in each direction.
_REACH = 300
# A full stop, a blank line (also in a comment or a quotation), or a new item, row or heading.
# In a comment, each line may open with `#` or ` *`, so there a small letter goes on with it.
_SENTENCE_END = (
    rb"[.!?][)*_]*\s|\n[\s#/*>]*\n|\n(?:\s*(?:[-+|]|[0-9]+\.)|(?:  )*\*)\s|\n\s*[*#]\s(?![a-z`])"
)
_TAKEN_AWAY = (
    rb"(?:re)?moved|deleted|renamed|replaced|retired|dropped|split|merged|extracted|folded"
)
# "formerly", "was renamed", "ported from", "(removed)", or struck-out text.
_PAST = (
    rb"(?i)~~|\b(?:former(?:ly)?|previously|originally|historical(?:ly)?|no longer|any ?more"
    rb"|(?<!is )(?<!are )(?<!be )used to (?:be|live|have|exist|sit|hold|do)|now[- ](?:%s|gone)"
    rb"|(?:was|were|been|since)\s+(?:\w+ly\s+)?(?:%s|called|named|in|at)"
    rb"|(?:ported|%s|lifted|migrated|absorbed|adapted)\s+(?:here\s+|verbatim\s+)?(?:from|out of)"
    rb"|the\s+(?:old|deleted|removed|retired)|supersede[sd]|successor (?:of|to)|is gone)\b"
    rb"|\((?:was\b|(?:\w+ )?(?:removed|deleted)\b)|\bit was `|\b(?:must|should|will|to) be (?:%s)"
    % (_TAKEN_AWAY, _TAKEN_AWAY, _TAKEN_AWAY, _TAKEN_AWAY)
)
# "for example", "creates", "if", or a shell's `>` and `||`: what is named need not exist.
_INVENTED = (
    rb"(?i)\b(?:e\.g\b|(?:for )?example|such as|like|creat\w+|add|new|writ\w+|generat\w+|sav\w+|if"
    rb"|outputs?|not?|never|don't|will|optional\w*|planned|mkdir|touch|added|ensure)\b|> |\|\|"
)
_PAST_HEADING = (
    rb"(?i)\b(?:change ?log|history|release notes|migrat\w+ (?:from|guide|notes)|upgrading"
    rb"|what(?:'s)? (?:new|changed)|(?:19|20)[0-9]{2}-[0-9]{2}-[0-9]{2})\b"
    rb"|\A\W*(?:removed|migration|completed|done)\W*\Z"
)
# `Status: done` or `Date: 2024-03-01`, at the start of a line.
_FINISHED = (
    rb"(?im)^[\W_]{0,6}(?:status|state)[\W_]{1,12}(?:complete|done|landed"
    rb"|merged|closed|super[sc]eded|archived|historical|obsolete|abandoned|rejected|deprecated)"
    rb"|^[\W_]{0,6}(?:date|published|(?<=\*)created)[\W_]{1,8}(?:19|20)[0-9]{2}-"
)
# A design that was built may be its record, or the feature's page.
_IMPLEMENTED = rb"(?im)^[\W_]{0,6}(?:status|state)[\W_]{1,12}(?:implemented|shipped)"
_OPENING_BYTES = 1200


def sentence_around(utf8: bytes, start: int, end: int) -> bytes:
    """Return the sentence around the bytes from `start` to `end`, without those bytes.

    Callers search it for words such as "formerly". Code spans are emptied, so that a name in one is
    not taken for such a word.
    """
    return re.sub(rb"`[^`\n]*`", b"``", b"".join(sentence_halves(utf8, start, end)))


def sentence_halves(utf8: bytes, start: int, end: int) -> tuple[bytes, bytes]:
    """Return the part of a sentence that comes before a span, and the part that comes after."""
    sentence_end = re.compile(_SENTENCE_END)
    first = max(0, start - _REACH)
    for previous in sentence_end.finditer(utf8, first, start):
        first = previous.end()
    following = sentence_end.search(utf8, end, end + _REACH)
    last = following.start() if following else end + _REACH
    return utf8[first:start], utf8[end:last]


def speaks_of_the_past(utf8: bytes, start: int, end: int) -> bool:
    """Say whether the sentence around a mention tells how things were, as with "formerly"."""
    return bool(re.search(_PAST, sentence_around(utf8, start, end)))


def need_not_exist(utf8: bytes, start: int, end: int) -> bool:
    """Say whether the sentence around a mentioned path suggests that the path need not exist.

    It does with words such as "for example", "creates" or "if".
    """
    return bool(re.search(_INVENTED, sentence_around(utf8, start, end)))


def is_given_as_example(utf8: bytes, start: int) -> bool:
    """Say whether a mention follows "e.g." or "such as" in its part of a sentence."""
    # The stops of "e.g." end no sentence.
    nearby = utf8[max(0, start - _REACH) : start].replace(b"e.g.", b"e_g_")
    before, _ = sentence_halves(nearby, len(nearby), len(nearby))
    return bool(re.search(rb"(?i)(?:e_g_|for example|such as)[^;]*\Z", before))


def is_dated_or_marked_done(utf8: bytes) -> bool:
    """Say whether a doc opens with a line such as `Status: done` or `Date: 2024-03-01`.

    Such a doc is a record of its time, so the code that it mentions need no longer exist.
    """
    return bool(re.compile(_FINISHED).search(utf8, 0, _OPENING_BYTES))


def is_marked_implemented(utf8: bytes) -> bool:
    """Say whether a doc opens with `Status: Implemented`, as a record and a manual both may."""
    return bool(re.compile(_IMPLEMENTED).search(utf8, 0, _OPENING_BYTES))


def past_sections(headings: Iterable[Heading], doc_end: int) -> Iterator[tuple[int, int]]:
    """Yield the byte span of each section under a heading such as "History" or "Changelog".

    These may rightly mention code that is gone. A level 1 heading is the doc's title, and is
    ignored.
    """
    return sections_titled(_PAST_HEADING, headings, doc_end, from_level=2)


def sections_titled(
    pattern: bytes, headings: Iterable[Heading], doc_end: int, from_level: int = 1
) -> Iterator[tuple[int, int]]:
    """Yield the byte span of each section whose heading matches, with its subsections."""
    open_start: int | None = None
    open_level = 0
    for heading in headings:
        if open_start is not None and heading.level <= open_level:
            yield open_start, heading.start
            open_start = None
        matches = heading.level >= from_level and re.search(pattern, heading.text.encode())
        if open_start is None and matches:
            open_start, open_level = heading.start, heading.level
    if open_start is not None:
        yield open_start, doc_end
