"""A note's facts, as Obsidian reads it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mnemo.core.model.facts import FrontMatter, Mark, NoteFacts, NoteHeading, Outline
from mnemo.core.model.refs import NOTE_LINK, Ref
from mnemo.core.model.spans import Spans
from mnemo.core.model.text import nfc
from mnemo.formats.markdown.frontmatter import parse_front_matter
from mnemo.formats.obsidian import queries
from mnemo.formats.obsidian.terminal_export import is_terminal_export
from mnemo.formats.obsidian.wikilinks import Markup, property_links

# ` ^id` at the end of a line or of a table's row.
_BLOCK_ID = re.compile(rb"\^(?<![^\s\])]\^)([A-Za-z0-9-]++)(?=[ \t|]*+$)", re.MULTILINE)
# `> [!contradiction] title`
_CONTRADICTION = rb"(?mi)^[ \t>*+-]*+(\[!contradiction\][+-]?[ \t]*(.*))"
_RESOLVED = rb"(?i)\W*resolved\b"
_TAG = re.compile(rb"#(?<!\S#)([\w/\x80-\xff-]++)")
# `**User:**`, `## Assistant` or `[10:02] ChatGPT said:`. The group is there for the person.
_SPEAKER = (
    rb"(?mi)^[ \t>#*\[-]*+(?:[0-9:T -]{5,20}\]? ?\**)?"
    rb"(?:(user|human|you(?= said))|assistant|ai|claude|chatgpt|codex)(?: said)?[*\]]*(?::|$)"
)
# What follows a label in a form, such as a name: a few words that end no sentence.
_FIELD_VALUE = rb"[* \t]*+(?:\S++[ \t]++){0,3}\S++(?<![.!?:])[ \t]*+(?:\n|\Z)"
# `[00:12:34] Name:`
_CUE = re.compile(rb"\n[\[(]?[0-9]{1,2}:[0-9]{2}:[0-9]{2}[0-9.]*+[\])]? +([^\n:]{1,40}):")
# A heading's closing hashes, and the `%` signs that stand for a comment.
_HEADING_NOISE = r"(?<!\S)#+\Z|%%+"
# Fewer turns than these are a quotation.
_TRANSCRIPT_TURNS, _RECORDED_TURNS = 3, 20


def read_note(text: bytes) -> Outline:
    """Read an Obsidian note: its Markdown outline, its links of every kind, and its `NoteFacts`.

    The links are wikilinks, Markdown links, and those in front matter and in Dataview queries.
    """
    markup = Markup(text)
    front = parse_front_matter(text)
    wikilinks = list(markup.wikilinks())
    in_wikilinks = Spans((link.start, link.end) for link in wikilinks)

    links: list[Ref] = []
    if front:
        links += property_links(markup.utf8, front)
    links += wikilinks
    for link in markup.outline.links:
        if link.start not in in_wikilinks:
            links.append(link._replace(kind=NOTE_LINK))
    links += queries.refs_in_note(markup.utf8)
    links.sort(key=lambda link: link.start)

    note = NoteFacts(
        headings=tuple(read_headings(markup)),
        block_ids=tuple(_block_ids(markup)),
        contradictions=tuple(_open_contradictions(markup)),
        tags=tuple(dict.fromkeys(_tags(markup, front, in_wikilinks))),
        words=count_words(markup.utf8[markup.body :]),
        is_transcript=_is_transcript(markup),
    )
    # Undefined labels are dropped, since `[[a]][[b]]` and `[[a]][1]` parse as `[text][label]`.
    return markup.outline._replace(
        links=links, undefined_labels=[], html=markup.comments + markup.outline.html, note=note
    )


def count_words(utf8: bytes) -> int:
    """Count the words of a text. Marks that stand alone, such as bullets, are not words."""
    return len(re.findall(rb"[\w\x80-\xff]\S*", utf8))


def read_headings(markup: Markup) -> Iterator[NoteHeading]:
    """Yield a note's Markdown headings as they are written, with their markup."""
    for heading in markup.outline.headings:
        # Level 0 is a heading in HTML.
        if not heading.level:
            continue
        source = markup.utf8[heading.start : heading.end].decode().strip()
        if source.startswith("#"):
            text = source.lstrip("#")
        else:
            text, _, _underline = source.rpartition("\n")
        text = re.sub(_HEADING_NOISE, "", text).strip()
        yield NoteHeading(heading.level, nfc(text), heading.start, heading.end)


def _block_ids(markup: Markup) -> Iterator[str]:
    """Yield, in lower case, each `^id` that a link such as `[[Note#^id]]` can point to.

    It must be outside code, and either end its paragraph or stand on a line of its own.
    """
    for match in _BLOCK_ID.finditer(markup.utf8, markup.body):
        opens_line = markup.utf8.startswith(b"\n", match.start() - 1)
        # `breaks` has the line ends after which the same paragraph goes on.
        ends_block = match.end() not in markup.breaks
        if match.start() not in markup.literal and (opens_line or ends_block):
            yield match[1].decode().lower()


def _open_contradictions(markup: Markup) -> Iterator[Mark]:
    """Yield the title and place of each `[!contradiction]` callout that is not resolved."""
    if b"[!" not in markup.utf8:
        return
    for callout in re.finditer(_CONTRADICTION, markup.utf8):
        title = callout[2]
        if callout.start(1) not in markup.literal and not re.match(_RESOLVED, title):
            yield Mark(title.decode().strip(), *callout.span(1))


def _tags(markup: Markup, front: FrontMatter | None, links: Spans) -> Iterator[str]:
    """Yield a note's tags: those in its front matter, then each `#tag` outside code and links."""
    if front:
        for tag in front.values("tags"):
            yield tag.lstrip("#")
    for match in _TAG.finditer(markup.utf8, markup.body):
        name, start = match[1], match.start()
        if not name.isdigit() and start not in markup.literal and start not in links:
            yield nfc(name.decode())


def _is_transcript(markup: Markup) -> bool:
    if _is_chat(markup) or _is_recording(markup):
        return True
    return is_terminal_export(markup.utf8, markup.body, markup.literal)


def _is_recording(markup: Markup) -> bool:
    """Tell whether a note is a recording's transcript, with lines like `[00:12:34] Ann: ...`.

    The speaker must change many times. Lines in code (`markup.literal`) do not count.
    """
    speakers = []
    for cue in _CUE.finditer(markup.utf8):
        if cue.end() - 1 not in markup.literal:
            speakers.append(cue[1])
    changes = 0
    for speaker, next_speaker in pairwise(speakers):
        if speaker != next_speaker:
            changes += 1
    return changes >= _RECORDED_TURNS


def _is_chat(markup: Markup) -> bool:
    """Tell whether a note is a pasted chat, in which an assistant often answers a person."""
    # Counting words is far cheaper than the search, and rules out most notes.
    lowered = markup.utf8.lower()
    if sum(map(lowered.count, (b"user", b"human", b"you said"))) < _TRANSCRIPT_TURNS:
        return False
    turns = []
    for turn in re.finditer(_SPEAKER, markup.utf8):
        if turn.end() - 1 not in markup.literal:
            turns.append(turn)
    answers = 0
    next_starts = [turn.start() for turn in turns[2:]] + [len(markup.utf8)]
    for (first, second), end in zip(pairwise(turns), next_starts, strict=False):
        # The pattern's group matches only a human speaker, such as `User:`.
        is_answer = first[1] is not None and second[1] is None
        if is_answer and not _is_record(markup.utf8, first, second, end):
            answers += 1
    return answers >= _TRANSCRIPT_TURNS


def _is_record(utf8: bytes, person: re.Match[bytes], assistant: re.Match[bytes], end: int) -> bool:
    """Tell whether two turns are fields of a record, as `User: deploy` and `Assistant: Bob` are.

    Each has a bare value, and other text, such as the next record's heading, follows before the
    next turn at `end`. In a chat of few words, one turn follows another.
    """
    field_value = re.compile(_FIELD_VALUE)
    answer = field_value.match(utf8, assistant.end())
    if answer is None or not field_value.match(utf8, person.end()):
        return False
    return bool(utf8[answer.end() : end].strip())
