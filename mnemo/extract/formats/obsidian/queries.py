"""The notes and folders that Dataview and Bases queries, and fields, name without a link."""

import re
from collections.abc import Iterator, Sequence

from mnemo.extract.facts import FrontMatter
from mnemo.model.refs import LOOSE, QUERY, Ref
from mnemo.model.text import nfc

_FENCE = rb"(?ms)^[ \t>]*(`{3,}|~{3,}) *(dataview|dataviewjs|base)[ \t]*\n(.*?)^[ \t>]*\1"
_LINK = rb"\[\[([^\[\]|#\n]+)"
_CALL = rb"""\b(?:inFolder|hasLink|link|file|dv\.pages?|dv\.view)\(\s*['"`]*+([^'"`#\[\n)]+)['"`]"""
_COMPARISON = rb"""file\.(?:folder|path|name)\s*(?:[=!]=?|,|\.\w+\()\s*\\?["']([^"'\\\n]+)"""
_SOURCES = rb"(?is)\bFROM\b(.*?)(?=\b(?:WHERE|SORT|GROUP BY|FLATTEN|LIMIT)\s|\Z)"


def in_note(utf8: bytes) -> Iterator[Ref]:
    if b"dataview" in utf8 or b"base\n" in utf8:
        for fence in re.finditer(_FENCE, utf8):
            yield from in_query(utf8, *fence.span(3))


def in_query(utf8: bytes, start: int, end: int) -> list[Ref]:
    found = [
        match
        for pattern in (_LINK, _CALL, _COMPARISON)
        for match in re.compile(pattern).finditer(utf8, start, end)
    ]
    for sources in re.compile(_SOURCES).finditer(utf8, start, end):
        found += re.compile(rb'"([^"\n]+)"').finditer(utf8, *sources.span(1))
    return sorted({_ref(match) for match in found}, key=lambda ref: ref.start)


def in_fields(utf8: bytes, front: FrontMatter, keys: Sequence[str]) -> Iterator[Ref]:
    ends = [field.start for field in front.fields[1:]] + [front.end]
    for field, end in zip(front.fields, ends, strict=False):
        for value in dict.fromkeys(field.values if field.key in keys else ()):
            whole = rb"""(?:[:,\[-]\s*["']?)(%s)(?=["']?\s*(?:[,\]#]|$))""" % re.escape(
                value.encode(errors="replace")
            )
            if value.strip() and "[" not in value:
                yield from map(_ref, re.compile(whole, re.MULTILINE).finditer(utf8, field.end, end))


def _ref(match: re.Match[bytes]) -> Ref:
    return Ref(QUERY, nfc(match[1].decode()), *match.span(1), tie=LOOSE)
