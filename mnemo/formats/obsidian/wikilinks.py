"""Obsidian's own syntax: wikilinks, comments, and the text in which neither counts."""

import re
from collections.abc import Iterator

from mnemo.core.model.facts import FrontMatter, Outline
from mnemo.core.model.refs import NOTE_LINK, WIKILINK, Ref
from mnemo.core.model.spans import Span, Spans
from mnemo.core.model.text import line_start, nfc
from mnemo.formats.markdown import html, parser
from mnemo.formats.markdown.frontmatter import front_matter_span
from mnemo.formats.markdown.outline import is_local, read_outline

# `[[target|shown]]` or `![[target]]`. The group is what stands between the brackets.
WIKILINK_PATTERN = r"!?\[\[(?!\[)((?:[^\[\]\n]++|\[(?!\[)|\](?!\]))++)\]\]"
_WIKILINK = re.compile(WIKILINK_PATTERN.encode())
_CODE_TAGS = ("code", "pre", "kbd", "samp", "tt")
# `[words](address)` or `[words](<address>)`.
_MARKDOWN_LINK = r"\[[^\[\]]*\]\((?:<([^<>]+)>|([^\s<>]+))\)"
_QUOTED_MARKDOWN_LINK = rb"""(["'])(\[[^\[\n].*?\))\1"""
# No file name holds a bracket, and a template's variable names none yet.
_NAMES_NO_FILE = r"\A[^#]*[\[\]]|\{\{|<%"
# How far back to look for the start of a comment's line.
_MAX_INDENT = 80


class Markup:
    """An Obsidian note, parsed with its `%%` comments overwritten by `%` signs."""

    def __init__(self, utf8: bytes) -> None:
        """Parse a note. If it has `%% comments %%`, overwrite them and parse it again."""
        header = front_matter_span(utf8)
        # The offset after the front matter.
        self.body = header.body if header else 0
        self.utf8 = utf8
        self.outline = self._parse()
        self.comments = list(self._comments())
        if self.comments:
            # An unclosed code fence inside a comment would make the text after it parse as code.
            text = bytearray(utf8)
            for start, end in self.comments:
                text[start:end] = re.sub(rb"\S", b"%", utf8[start:end])
            self.utf8 = bytes(text)
            self.outline = self._parse()

    def _parse(self) -> Outline:
        """Return the note's Markdown outline, and set `breaks` and `literal` on the way."""
        self._literal: list[Span] = [(0, self.body)]
        # Where a line ends and its paragraph goes on.
        self.breaks: set[int] = set()
        outline = read_outline(self.utf8, self._note_code_and_breaks)
        # Where links and tags do not count: front matter, code, maths and raw HTML.
        self.literal = Spans((*self._literal, *outline.html, *self._html_code(outline)))
        return outline

    def _note_code_and_breaks(self, events: parser.Events) -> parser.Events:
        """Pass the parser's events on unchanged, recording code and maths in `_literal` on the way.

        The offsets of line breaks within paragraphs, which are bare strings, go into `breaks`.
        """
        for pair in events:
            event, span = pair
            if type(event) is str:
                self.breaks.add(span["start"])
            elif "Text" in event:
                # Most events are text, and this spares them the tests below.
                pass
            elif "Start" in event:
                if type(event["Start"]) is dict and "CodeBlock" in event["Start"]:
                    self._literal.append((span["start"], span["end"]))
            elif "Code" in event or "DisplayMath" in event:
                self._literal.append((span["start"], span["end"]))
            elif "InlineMath" in event and not self.utf8[span["end"] : span["end"] + 1].isdigit():
                # With a digit after the closing `$`, it is no maths but prices, as in `$5-$10`.
                self._literal.append((span["start"], span["end"]))
            yield pair

    def _html_code(self, outline: Outline) -> Iterator[Span]:
        """Yield the span of each HTML element, such as `<code>`, that makes code of its content."""
        opening = None
        for span in outline.html:
            for tag in html.tags(self.utf8, *span):
                if tag.name not in _CODE_TAGS:
                    continue
                if not tag.closing:
                    opening = tag
                elif opening:
                    yield opening.start, tag.end
                    opening = None

    def _comments(self) -> Iterator[Span]:
        """Yield the span of each `%% comment %%` that opens outside code."""
        start = self.utf8.find(b"%%", self.body)
        while start >= 0:
            end = self._comment_end(start)
            if end is None:
                start = self.utf8.find(b"%%", start + len(b"%%"))
            else:
                yield start, end
                start = self.utf8.find(b"%%", end)

    def _comment_end(self, start: int) -> int | None:
        """Return where the comment ends that the `%%` at `start` opens, or None if it opens none.

        Only a comment that opens a line may outlast its paragraph, or be left unclosed.
        """
        utf8 = self.utf8
        if start in self.literal or utf8[start - 1 : start] == b"\\":
            return None
        before = utf8[max(line_start(utf8, start), start - _MAX_INDENT) : start]
        opens_line = not before.strip(b" \t>")
        closing = utf8.find(b"%%", start + len(b"%%"))
        if closing < 0:
            return len(utf8) if opens_line else None
        if opens_line or b"\n\n" not in utf8[start:closing]:
            return closing + len(b"%%")
        return None

    def wikilinks(self) -> Iterator[Ref]:
        """Yield the wikilinks and embeds in the note's body, outside code and comments."""
        utf8 = self.utf8
        if b"[[" not in utf8:
            return
        for match in _WIKILINK.finditer(utf8, self.body):
            start, end = match.span()
            brackets = match.start(1) - len(b"[[")
            is_escaped = utf8[brackets - 1 : brackets] == b"\\"
            # `[[1]](https://…)` is a Markdown link that shows `[1]`.
            is_citation = utf8.startswith(b"(http", end)
            if is_escaped or is_citation or brackets in self.literal:
                continue
            if link := _wikilink_ref(match[1].decode(), start, end):
                yield link


def without_comments(utf8: bytes) -> bytes:
    """Return a note with its `%%` comments overwritten by `%` signs, so that offsets are kept."""
    # Most notes have none, and need no parse.
    if b"%%" not in utf8:
        return utf8
    return Markup(utf8).utf8


def split_wikilink(inner: str) -> tuple[str, str]:
    """Split what is between a wikilink's brackets into its target and the words shown for it."""
    target, _, shown = inner.partition("|")
    # In a table, the bar is escaped.
    return nfc(target.strip().removesuffix("\\").strip()), shown.strip()


def links_in_text(text: str, start: int = 0, end: int = 0) -> Iterator[Ref]:
    """Yield the wikilinks in a plain text. Each is given the same place, `start` to `end`."""
    for match in re.finditer(WIKILINK_PATTERN, text):
        if link := _wikilink_ref(match[1], start, end):
            yield link


def markdown_link(value: str, start: int, end: int) -> Ref | None:
    """Return a property's value as a reference, if it is a Markdown link into the vault."""
    link = re.fullmatch(_MARKDOWN_LINK, value)
    if link is None:
        return None
    address = link[1] or link[2]
    if not is_local(address):
        return None
    return Ref(NOTE_LINK, address, start, end)


def property_links(utf8: bytes, front: FrontMatter) -> Iterator[Ref]:
    """Yield the links in a note's front matter, such as `up: "[[Index]]"`.

    As in Obsidian, a link must be a whole quoted value. The raw text is searched to get offsets,
    and a match counts only if it equals one of the parsed values.
    """
    parsed_values = set()
    for field in front.fields:
        for value in field.values:
            if "[" in value:
                parsed_values.add(value)
    if not parsed_values:
        return
    for quoted in re.compile(_QUOTED_MARKDOWN_LINK).finditer(utf8, 0, front.end):
        value = quoted[2].decode()
        link = markdown_link(value, *quoted.span(2))
        if link and value in parsed_values:
            yield link
    for match in _WIKILINK.finditer(utf8, 0, front.end):
        quote = utf8[match.start() - 1 : match.start()]
        if quote == b"'":
            value = match[0].decode().replace("''", "'")
        elif quote == b'"':
            value = match[0].decode().replace('\\"', '"')
        else:
            continue
        if value in parsed_values:
            yield from links_in_text(value, *match.span())


def _wikilink_ref(inner: str, start: int, end: int) -> Ref | None:
    """Return the reference for what is between a wikilink's brackets, if it can name a file."""
    target, _ = split_wikilink(inner)
    if not target or re.search(_NAMES_NO_FILE, target):
        return None
    return Ref(WIKILINK, target, start, end)
