"""Which memories a line of `MEMORY.md` lists, and which it only mentions."""

import re
from collections.abc import Container
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from mnemo.model import paths

_LINK = r"\[[^\[\]]*\]\(<?([^)#>]+\.md)|\[\[([^\]|#]+)"
_FILE_NAME = r"([\w./%-]+\.md)\b"
_ITEM = r"\A\s*(?:(?:[-*+]|[0-9]+[.)]) |\|)"
_SEPARATOR = re.compile(r"(?:[,;]? and |, |; | ?[·•] ?| [|/+&] )(?=[*_`]*\Z)")


class Part(NamedTuple):
    """One of several entries on a line, and what stands between it and the one before."""

    name: str
    separator: str
    text: str


def _mentions(line: str) -> list[re.Match[str]]:
    return list(re.finditer(_LINK, line)) or list(re.finditer(_FILE_NAME, line))


def _name(mention: re.Match[str]) -> str:
    return paths.name(unquote(mention[mention.lastindex or 0])).removesuffix(".md")


def names_in(line: str) -> list[str]:
    return list(map(_name, _mentions(line)))


def subject(line: str) -> str:
    """The memory whose entry this is: the one that opens the line, or a list item's only one."""
    found, named = _mentions(line), names_in(line)
    if not named:
        return ""
    before = re.sub(_ITEM, "", line[: found[0].start()], count=1)
    # A short label may stand first, as in `- Glazes: [notes](glaze.md)`.
    opens = re.fullmatch(r"\W*|[^.;]{,40}[:|—–-]\W*", before)
    return named[0] if opens or (re.match(_ITEM, line) and len(set(named)) == 1) else ""


def parts(line: str) -> list[Part]:
    """Of a line such as `- [A](a.md) · [B](b.md)`. The first one's separator opens the line."""
    found = _mentions(line)
    if len(found) < 2 or not subject(line) or line.lstrip().startswith("|"):
        return []
    first = len(line[: found[0].start()].rstrip("*_`"))
    gaps = [(0, first)]
    for earlier, later in pairwise(found):
        separator = _SEPARATOR.search(line, earlier.end(), later.start())
        if separator is None:
            return []
        gaps.append(separator.span())
    ends = [start for start, _ in gaps[1:]] + [len(line)]
    return [
        Part(_name(mention), line[start:middle], line[middle:end])
        for mention, (start, middle), end in zip(found, gaps, ends, strict=True)
    ]


def listed(line: str) -> list[str]:
    return [part.name for part in parts(line)] or list(filter(None, [subject(line)]))


def without(line: str, names: Container[str]) -> str | None:
    """What is left of a line of several entries. None if nothing is, or it is no such line."""
    every = parts(line)
    kept = [part for part in every if part.name not in names]
    if not kept:
        return None
    return every[0].separator + kept[0].text + "".join(p.separator + p.text for p in kept[1:])
