"""Which memories a line of `MEMORY.md` lists, and which it only mentions."""

import re
from collections.abc import Container
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from mnemo.core.model import paths

# The start of `[Glazes](glaze.md)` or of `[[glaze]]`. Either way, one group has the address.
_LINK = re.compile(r"\[[^\[\]]*\]\(<?([^)#>]+\.md)|\[\[([^\]|#]+)")
_FILE_NAME = re.compile(r"([\w./%-]+\.md)\b")
# What opens a list item or a table row: `- `, `1. ` or `|`.
_ITEM_MARKER = re.compile(r"\A\s*(?:(?:[-*+]|[0-9]+[.)]) |\|)")
# Only punctuation, or a short label as in `- Glazes: [notes](glaze.md)`.
_LABEL = re.compile(r"\W*|[^.;]{,40}[:|—–-]\W*")
# What ends the text between two entries, such as `, ` or ` · `. Emphasis may follow it.
_SEPARATOR = re.compile(r"(?:[,;]? and |, |; | ?[·•] ?| [|/+&] )(?=[*_`]*\Z)")


class Part(NamedTuple):
    """One of several entries on a line, and what stands between it and the one before."""

    # The file name of the memory that the entry is for, without `.md`.
    name: str
    separator: str
    text: str


def _mentions(line: str) -> list[re.Match[str]]:
    """Return a line's links to notes or, if it has none, the bare `.md` file names in it."""
    if links := list(_LINK.finditer(line)):
        return links
    return list(_FILE_NAME.finditer(line))


def _memory_name(mention: re.Match[str]) -> str:
    """Return the name of the memory file that a link means: `archive/a%20b.md` gives `a b`."""
    # Group 2 is a wikilink's target, and group 1 any other address.
    address = mention[1] or mention[2]
    return paths.name(unquote(address)).removesuffix(".md")


def names_in(line: str) -> list[str]:
    """Return the name, without `.md`, of each memory file that a line of `MEMORY.md` mentions."""
    return [_memory_name(mention) for mention in _mentions(line)]


def subject(line: str) -> str:
    """Return the name of the memory file that a line of `MEMORY.md` is the index entry for, or "".

    `- [Glazes](glaze.md): recipes` gives `glaze`. The link must start the line, perhaps after a
    short label, or be the only file in a list item. A mention in running prose is no entry.
    """
    mentions = _mentions(line)
    if not mentions:
        return ""
    names = [_memory_name(mention) for mention in mentions]
    before_first = _ITEM_MARKER.sub("", line[: mentions[0].start()], count=1)
    opens_line = _LABEL.fullmatch(before_first)
    is_alone_in_item = _ITEM_MARKER.match(line) and len(set(names)) == 1
    if opens_line or is_alone_in_item:
        return names[0]
    return ""


def parts(line: str) -> list[Part]:
    """Split an index line such as `- [A](a.md) · [B](b.md)` into one part for each file.

    One file's entry can then be archived without the others. The first part's separator is the
    line's start, here `- `. A single entry, a table row or prose gives an empty list.
    """
    mentions = _mentions(line)
    is_table_row = line.lstrip().startswith("|")
    if len(mentions) < 2 or not subject(line) or is_table_row:
        return []
    # Emphasis that opens before the first link is part of its entry.
    separator = line[: mentions[0].start()].rstrip("*_`")
    start = len(separator)
    entries = []
    for mention, next_mention in pairwise(mentions):
        gap = _SEPARATOR.search(line, mention.end(), next_mention.start())
        if gap is None:
            return []
        entries.append(Part(_memory_name(mention), separator, line[start : gap.start()]))
        separator, start = gap[0], gap.end()
    entries.append(Part(_memory_name(mentions[-1]), separator, line[start:]))
    return entries


def listed(line: str) -> list[str]:
    """Return the names of the memory files that have an index entry on this line of `MEMORY.md`.

    `- [A](a.md) · [B](b.md)` lists both, but `- [A](a.md): see also [B](b.md)` lists only `a`.
    """
    if entries := parts(line):
        return [part.name for part in entries]
    if name := subject(line):
        return [name]
    return []


def without(line: str, names: Container[str]) -> str | None:
    """Remove the entries of the files in `names` from a line such as `- [A](a.md) · [B](b.md)`.

    Return None if the whole line goes: no entry remains, or it cannot be split into entries.
    """
    entries = parts(line)
    kept = [part for part in entries if part.name not in names]
    if not kept:
        return None
    opening = entries[0].separator
    text = opening + kept[0].text
    for part in kept[1:]:
        text += part.separator + part.text
    return text
