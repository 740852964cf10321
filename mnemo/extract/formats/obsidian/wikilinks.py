"""Obsidian's own syntax: wikilinks, comments, and the text in which neither counts."""

import re
from collections.abc import Iterator

from mnemo.extract.facts import FrontMatter, Outline
from mnemo.extract.formats.markdown import html, parser
from mnemo.extract.formats.markdown.frontmatter import front_matter_span
from mnemo.extract.formats.markdown.outline import is_local, read_outline
from mnemo.extract.spans import Spans
from mnemo.model.refs import NOTE_LINK, WIKILINK, Ref
from mnemo.model.text import line_start, nfc

WIKILINK_PATTERN = r"!?\[\[(?!\[)((?:[^\[\]\n]++|\[(?!\[)|\](?!\]))++)\]\]"
_WIKILINK = re.compile(WIKILINK_PATTERN.encode())
_CODE_TAGS = ("code", "pre", "kbd", "samp", "tt")

Span = tuple[int, int]


class Markup:
    """A note, parsed with its `%%` comments blotted out."""

    def __init__(self, utf8: bytes) -> None:
        span = front_matter_span(utf8)
        self.body = span.body if span else 0
        self.utf8 = utf8
        self.outline = self._parse()
        self.comments = list(self._comments()) if b"%%" in utf8 else []
        if self.comments:
            # A comment may hold half a fence, so what is code can only be told without them.
            text = bytearray(utf8)
            for start, end in self.comments:
                text[start:end] = re.sub(rb"\S", b"%", utf8[start:end])
            self.utf8 = bytes(text)
            self.outline = self._parse()

    def _parse(self) -> Outline:
        self._literal: list[Span] = [(0, self.body)]
        # Where a line ends and its paragraph goes on.
        self.breaks: set[int] = set()
        outline = read_outline(self.utf8, self._watch)
        # Front matter, code, maths and raw HTML.
        self.literal = Spans((*self._literal, *outline.html, *self._html_code(outline)))
        return outline

    def _watch(self, events: parser.Events) -> parser.Events:
        for pair in events:
            event, span = pair
            if type(event) is str:
                self.breaks.add(span["start"])
            elif "Text" in event:
                pass
            elif "Start" in event:
                if type(event["Start"]) is dict and "CodeBlock" in event["Start"]:
                    self._literal.append((span["start"], span["end"]))
            elif "Code" in event or "DisplayMath" in event:
                self._literal.append((span["start"], span["end"]))
            elif "InlineMath" in event and not self.utf8[span["end"] : span["end"] + 1].isdigit():
                # A digit after the closing sign makes both of them prices.
                self._literal.append((span["start"], span["end"]))
            yield pair

    def _html_code(self, outline: Outline) -> Iterator[Span]:
        opened = None
        for span in outline.html:
            for tag in html.tags(self.utf8, *span):
                if tag.name in _CODE_TAGS:
                    if tag.closing and opened is not None:
                        yield opened, tag.end
                    opened = None if tag.closing else tag.start

    def _comments(self) -> Iterator[Span]:
        utf8, position = self.utf8, self.body
        while (start := utf8.find(b"%%", position)) >= 0:
            position = start + 2
            if start in self.literal or utf8[start - 1 : start] == b"\\":
                continue
            # Only one that opens a line may outlast its paragraph.
            opens_line = not utf8[max(line_start(utf8, start), start - 80) : start].strip(b" \t>")
            end = utf8.find(b"%%", position)
            if end < 0 and opens_line:
                end = len(utf8) - 2
            if end >= 0 and (opens_line or b"\n\n" not in utf8[start:end]):
                position = end + 2
                yield start, position

    def wikilinks(self) -> Iterator[Ref]:
        utf8 = self.utf8
        if b"[[" in utf8:
            for match in _WIKILINK.finditer(utf8, self.body):
                start, end = match.span()
                opening = match.start(1) - 2
                is_escaped = utf8[opening - 1 : opening] == b"\\"
                # `[[1]](https://…)` is a Markdown link that shows `[1]`.
                is_citation = utf8.startswith(b"(http", end)
                if not (is_escaped or is_citation or opening in self.literal):
                    yield from _link(match[1].decode(), start, end)


def without_comments(utf8: bytes) -> bytes:
    """The text with its `%%` comments blotted out. Most notes have none, and need no parse."""
    return Markup(utf8).utf8 if b"%%" in utf8 else utf8


def split_wikilink(inner: str) -> tuple[str, str]:
    """What is between the brackets, as its target and the words shown for it."""
    target, _, shown = inner.partition("|")
    return nfc(target.strip().removesuffix("\\").strip()), shown.strip()


def links_in_text(text: str, start: int = 0, end: int = 0) -> Iterator[Ref]:
    for match in re.finditer(WIKILINK_PATTERN, text):
        yield from _link(match[1], start, end)


def markdown_link(value: str, start: int, end: int) -> Ref | None:
    """A property's value, if it is a Markdown link into the vault."""
    link = re.fullmatch(r"\[[^\[\]]*\]\((?:<([^<>]+)>|([^\s<>]+))\)", value)
    address = link and (link[1] or link[2])
    return Ref(NOTE_LINK, address, start, end) if address and is_local(address) else None


def property_links(utf8: bytes, front: FrontMatter) -> Iterator[Ref]:
    """In front matter, a link is a whole value."""
    values = {value for field in front.fields for value in field.values if "[" in value}
    if values:
        for quoted in re.compile(rb"""(["'])(\[[^\[\n].*?\))\1""").finditer(utf8, 0, front.end):
            value = quoted[2].decode()
            if value in values and (link := markdown_link(value, *quoted.span(2))):
                yield link
        for match in _WIKILINK.finditer(utf8, 0, front.end):
            written, quote = match[0].decode(), utf8[match.start() - 1 : match.start()]
            value = written.replace("''", "'") if quote == b"'" else written.replace('\\"', '"')
            if quote in (b'"', b"'") and value in values:
                yield from links_in_text(value, *match.span())


def _link(inner: str, start: int, end: int) -> Iterator[Ref]:
    target = split_wikilink(inner)[0]
    # No file name holds a bracket, and a template's variable names none yet.
    if target and not re.search(r"\A[^#]*[\[\]]|\{\{|<%", target):
        yield Ref(WIKILINK, target, start, end)
