"""The notes and folders that Dataview and Bases queries, and fields, name without a link."""

import re
from collections.abc import Iterator, Sequence

from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import LOOSE, QUERY, Ref
from mnemo.core.model.text import nfc

# A fenced query, whose text is the third group.
_FENCE = rb"(?ms)^[ \t>]*(`{3,}|~{3,}) *(dataview|dataviewjs|base)[ \t]*\n(.*?)^[ \t>]*\1"
_LINK = rb"\[\[([^\[\]|#\n]+)"
# `inFolder("Projects")` or `dv.pages('"Projects"')`.
_CALL = rb"""\b(?:inFolder|hasLink|link|file|dv\.pages?|dv\.view)\(\s*['"`]*+([^'"`#\[\n)]+)['"`]"""
# `file.folder == "Projects"` or `file.path.startsWith("Projects")`.
_COMPARISON = rb"""file\.(?:folder|path|name)\s*(?:[=!]=?|,|\.\w+\()\s*\\?["']([^"'\\\n]+)"""
# Dataview's `FROM` clause, in which folders are quoted.
_FROM_CLAUSE = rb"(?is)\bFROM\b(.*?)(?=\b(?:WHERE|SORT|GROUP BY|FLATTEN|LIMIT)\s|\Z)"
_QUOTED = rb'"([^"\n]+)"'
# A whole value of YAML: after a key, a dash or a list's comma, and maybe in quotes.
_WHOLE_VALUE = rb"""(?m)(?:[:,\[-]\s*["']?)(%s)(?=["']?\s*(?:[,\]#]|$))"""


def refs_in_note(utf8: bytes) -> Iterator[Ref]:
    """Yield the notes and folders that a note's fenced Dataview and Bases queries name."""
    if b"dataview" in utf8 or b"base\n" in utf8:
        for fence in re.finditer(_FENCE, utf8):
            yield from refs_in_query(utf8, *fence.span(3))


def refs_in_query(utf8: bytes, start: int, end: int) -> list[Ref]:
    """Return the notes and folders that an Obsidian Dataview or Bases query names, in order.

    It may name one by a link, `[[Kiln]]`; a call, `inFolder("Projects")`; a comparison,
    `file.folder == "Projects"`; or the clause `FROM "Projects"`. The query is at `start:end`.
    """
    names: list[re.Match[bytes]] = []
    for pattern in (_LINK, _CALL, _COMPARISON):
        names += re.compile(pattern).finditer(utf8, start, end)
    for clause in re.compile(_FROM_CLAUSE).finditer(utf8, start, end):
        names += re.compile(_QUOTED).finditer(utf8, *clause.span(1))
    return sorted(set(map(_query_ref, names)), key=lambda ref: ref.start)


def refs_in_fields(utf8: bytes, front: FrontMatter, keys: Sequence[str]) -> Iterator[Ref]:
    """Yield a reference for each plain value of the front matter fields `keys`, which name notes.

    An example is `project: Kiln`. A value with a bracket is a link, and is read elsewhere.
    """
    # A field's values stand between its key and the next.
    ends = [field.start for field in front.fields[1:]] + [front.end]
    for field, end in zip(front.fields, ends, strict=False):
        if field.key not in keys:
            continue
        for value in dict.fromkeys(field.values):
            if value.strip() and "[" not in value:
                # Parsed values have no offsets, so each is sought again in the field's text.
                pattern = re.compile(_WHOLE_VALUE % re.escape(value.encode(errors="replace")))
                yield from map(_query_ref, pattern.finditer(utf8, field.end, end))


def _query_ref(match: re.Match[bytes]) -> Ref:
    """Return a reference to the note or folder in a match's first group.

    It is marked `LOOSE`, since such a name only may be an address.
    """
    return Ref(QUERY, nfc(match[1].decode()), *match.span(1), notation=LOOSE)
