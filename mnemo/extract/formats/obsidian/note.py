"""A note's facts, as Obsidian reads it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mnemo.extract.facts import FrontMatter, Mark, NoteFacts, NoteHeading, Outline
from mnemo.extract.formats.markdown.frontmatter import parse_front_matter
from mnemo.extract.formats.obsidian import queries
from mnemo.extract.formats.obsidian.wikilinks import Markup, property_links
from mnemo.extract.spans import Spans
from mnemo.model.refs import NOTE_LINK
from mnemo.model.text import nfc

_BLOCK_ID = re.compile(rb"\^(?<![^\s\])]\^)([A-Za-z0-9-]++)(?=[ \t|]*+$)", re.MULTILINE)
_CALLOUT = rb"(?mi)^[ \t>*+-]*+(\[!contradiction\][+-]?[ \t]*(.*))"
_TAG = re.compile(rb"#(?<!\S#)([\w/\x80-\xff-]++)")
_SPEAKER = (
    rb"(?mi)^[ \t>#*\[-]*+(?:[0-9:T -]{5,20}\]? ?\**)?"
    rb"(?:(user|human|you(?= said))|assistant|ai|claude|chatgpt|codex)(?: said)?[*\]]*(?::|$)"
)
_CUE = re.compile(rb"\n[\[(]?[0-9]{1,2}:[0-9]{2}:[0-9]{2}[0-9.]*+[\])]? +([^\n:]{1,40}):")
# Fewer turns than these are a quotation.
_TRANSCRIPT_TURNS, _RECORDED_TURNS = 3, 20


def read_note(text: bytes) -> Outline:
    markup, front = Markup(text), parse_front_matter(text)
    outline, wikilinks = markup.outline, list(markup.wikilinks())
    taken = Spans((link.start, link.end) for link in wikilinks)
    others = (link._replace(kind=NOTE_LINK) for link in outline.links if link.start not in taken)
    properties = property_links(markup.utf8, front) if front else ()
    note = NoteFacts(
        tuple(read_headings(markup)),
        tuple(_block_ids(markup)),
        tuple(_contradictions(markup)),
        tuple(dict.fromkeys(_tags(markup, front, taken))),
        count_words(markup.utf8[markup.body :]),
        _is_chat(markup) or _is_recording(markup),
    )
    links = sorted(
        (*properties, *wikilinks, *others, *queries.in_note(markup.utf8)),
        key=lambda link: link.start,
    )
    # `[[a]][[b]]` and `[[a]][1]` only look like labels.
    return outline._replace(
        links=links, undefined_labels=[], html=markup.comments + outline.html, note=note
    )


def count_words(utf8: bytes) -> int:
    return len(re.findall(rb"[\w\x80-\xff]\S*", utf8))


def read_headings(markup: Markup) -> Iterator[NoteHeading]:
    for heading in markup.outline.headings:
        source = markup.utf8[heading.start : heading.end].decode().strip()
        if heading.level:
            text = source.lstrip("#") if source.startswith("#") else source.rpartition("\n")[0]
            text = re.sub(r"(?<!\S)#+\Z|%%+", "", text).strip()
            yield NoteHeading(heading.level, nfc(text), heading.start, heading.end)


def _block_ids(markup: Markup) -> Iterator[str]:
    for match in _BLOCK_ID.finditer(markup.utf8, markup.body):
        is_alone = markup.utf8.startswith(b"\n", match.start() - 1)
        if match.start() not in markup.literal and (is_alone or match.end() not in markup.breaks):
            yield match[1].decode().lower()


def _contradictions(markup: Markup) -> Iterator[Mark]:
    if b"[!" in markup.utf8:
        for match in re.finditer(_CALLOUT, markup.utf8):
            if match.start(1) not in markup.literal and not re.match(
                rb"(?i)\W*resolved\b", match[2]
            ):
                yield Mark(match[2].decode().strip(), *match.span(1))


def _tags(markup: Markup, front: FrontMatter | None, links: Spans) -> Iterator[str]:
    yield from (tag.lstrip("#") for tag in (front.values("tags") if front else ()))
    for match in _TAG.finditer(markup.utf8, markup.body):
        if not (match[1].isdigit() or match.start() in markup.literal or match.start() in links):
            yield nfc(match[1].decode())


def _is_recording(markup: Markup) -> bool:
    cues = [m[1] for m in _CUE.finditer(markup.utf8) if m.end() - 1 not in markup.literal]
    return sum(one != two for one, two in pairwise(cues)) >= _RECORDED_TURNS


def _is_chat(markup: Markup) -> bool:
    lowered = markup.utf8.lower()
    if sum(map(lowered.count, (b"user", b"human", b"you said"))) < _TRANSCRIPT_TURNS:
        return False
    turns = [m for m in re.finditer(_SPEAKER, markup.utf8) if m.end() - 1 not in markup.literal]
    answered = sum(bool(one[1] and not two[1]) for one, two in pairwise(turns))
    return answered >= _TRANSCRIPT_TURNS
