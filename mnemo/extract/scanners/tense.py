"""Telling text about the past, or about what is yet to be, from text about today."""

import re
from collections.abc import Iterator

_REACH = 300
_SENTENCE_END = rb"[.!?][)*_]*\s|\n[\s#/*>]*\n|\n\s*(?:[-*+|#]|[0-9]+\.)\s(?![a-z`])"
_TAKEN = rb"(?:re)?moved|deleted|renamed|replaced|retired|dropped|split|merged|extracted|folded"
_PAST = (
    rb"(?i)~~|\b(?:former(?:ly)?|previously|originally|historical(?:ly)?|no longer|any ?more"
    rb"|(?<!is )(?<!are )(?<!be )used to (?:be|live|have|exist|sit|hold|do)|now[- ](?:%s|gone)"
    rb"|(?:was|were|been|since)\s+(?:\w+ly\s+)?(?:%s|called|named|in|at)"
    rb"|(?:ported|%s|lifted|migrated|absorbed|adapted)\s+(?:here\s+|verbatim\s+)?(?:from|out of)"
    rb"|the\s+(?:old|deleted|removed|retired)|supersede[sd]|successor (?:of|to)|is gone)\b"
    rb"|\((?:was\b|(?:\w+ )?(?:removed|deleted)\b)|\bit was `|\b(?:must|should|will|to) be (?:%s)"
    % (_TAKEN, _TAKEN, _TAKEN, _TAKEN)
)
_INVENTED = (
    rb"(?i)\b(?:e\.g\b|(?:for )?example|such as|like|creat\w+|add|new|writ\w+|generat\w+|sav\w+|if"
    rb"|outputs?|not?|never|don't|will|optional\w*|planned|mkdir|touch|added|ensure)\b|> |\|\|"
)
_PAST_HEADING = (
    rb"(?i)\b(?:change ?log|history|release notes|migrat\w+ (?:from|guide|notes)|upgrading"
    rb"|what(?:'s)? (?:new|changed)|(?:19|20)[0-9]{2}-[0-9]{2}-[0-9]{2})\b"
    rb"|\A\W*(?:removed|migration|completed|done)\W*\Z"
)
_FINISHED = (
    rb"(?im)^[\W_]{0,6}(?:status|state)[\W_]{1,12}(?:implemented|complete|done|shipped|landed"
    rb"|merged|closed|super[sc]eded|archived|historical|obsolete|abandoned|rejected|deprecated)"
    rb"|^[\W_]{0,6}(?:date|published|(?<=\*)created)[\W_]{1,8}(?:19|20)[0-9]{2}-"
)
_OPENING_BYTES = 1200


def sentence_around(utf8: bytes, start: int, end: int) -> bytes:
    """Without its code spans, whose words are names."""
    floor = max(0, start - _REACH)
    first = max(
        (each.end() for each in re.compile(_SENTENCE_END).finditer(utf8, floor, start)),
        default=floor,
    )
    following = re.compile(_SENTENCE_END).search(utf8, end, end + _REACH)
    last = following.start() if following else end + _REACH
    return re.sub(rb"`[^`\n]*`", b"``", utf8[first:start] + utf8[end:last])


def speaks_of_the_past(utf8: bytes, start: int, end: int) -> bool:
    return bool(re.compile(_PAST).search(sentence_around(utf8, start, end)))


def may_be_invented(utf8: bytes, start: int, end: int) -> bool:
    """Whether the sentence gives an example, or has something made."""
    return bool(re.compile(_INVENTED).search(sentence_around(utf8, start, end)))


def is_finished(utf8: bytes) -> bool:
    """Whether a doc opens by saying that it is done with, or by giving its date."""
    return bool(re.compile(_FINISHED).search(utf8, 0, _OPENING_BYTES))


def past_sections(prose: bytes) -> Iterator[tuple[int, int]]:
    start, level = -1, 0
    for heading in re.finditer(rb"(?m)^(#{1,6}) +(.*)", prose):
        if start >= 0 and len(heading[1]) <= level:
            yield start, heading.start()
            start = -1
        if start < 0 and len(heading[1]) > 1 and re.compile(_PAST_HEADING).search(heading[2]):
            start, level = heading.start(), len(heading[1])
    if start >= 0:
        yield start, len(prose)
