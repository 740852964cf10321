"""A source file's citations."""

import re
from collections.abc import Iterator
from functools import cache

from mnemo.extract.facts import (
    Source,
    SourceOptions,
    Syntax,
    Waiver,
)
from mnemo.extract.formats.source import languages
from mnemo.extract.formats.source.comments import Span, comments_at
from mnemo.extract.mentions import words_in
from mnemo.extract.passage import Passage
from mnemo.extract.scanners import waivers
from mnemo.extract.scanners.references import decision_id, scan, spellings
from mnemo.model.refs import COMMENT_LINK, DECISION, FROM_ROOT, LABEL, Ref
from mnemo.model.text import nfc, normalise

_LINE_MARKER = rb"(?m)^[ \t]*(?://[/!]?|/\*+!?|\*+/?|#+[':]?|--+|;+|%+|!)"
_FENCE = rb"(?ms)^[ \t]*(```+|~~~+)[^`\n]*\n.*?^[ \t]*\1"
_CODE_SPAN = rb"(?s)(?<!`)(`++)(.{1,2000}?)(?<!`)\1(?!`)"
_URL = rb"(?<![\w+.-])[a-z][\w+.-]{0,30}://[^\s<>()`\"']+"
_DOC_LINK = (
    r"(?<![\w%./-])[\w%./-]+\.(?:md|markdown|mdx)#[\w%\ufe0f-]+(?![\w%<{*-])"
    r"|(?<=\]\()[\w%./-]+\.mdx?(?=\))"
)
_SPHINX_ROLE = rb"(?<!`):(doc|ref):`(?:[^`<]{0,300}<)?(?![!~])([^`<>\n:]{1,300})>?`"


def read_source(data: bytes, options: SourceOptions) -> Source:
    utf8 = normalise(data)
    mentioned = words_in(utf8, options.language) if utf8 and options.mentions else ()
    if utf8 is None or not (offsets := _candidates(utf8, options.syntax)):
        return Source(mentioned=mentioned)
    language = options.language or languages.language_of_script(utf8)
    root = languages.parse(language, utf8) if options.comment_only else None
    spans = _paragraphs(utf8) if root is None else comments_at(root, utf8, language, offsets)
    references: list[Ref] = []
    numbers: list[Ref] = []
    found: list[Waiver] = []
    for group, (start, end) in enumerate(spans):
        passage = _passage(utf8[start:end], start)
        cited = [*_citations(passage, options.syntax), *_roles(utf8, start, end)]
        references += (ref._replace(comment=group) for ref in cited)
        if any(ref.kind == DECISION for ref in cited):
            numbers += (ref._replace(comment=group) for ref in _numbers(passage))
        found += waivers.read_waivers(utf8, start, end)
    lacks_grammar = bool(language) and options.comment_only and root is None
    return Source(tuple(references), tuple(numbers), tuple(found), lacks_grammar, mentioned)


def _candidates(utf8: bytes, syntax: Syntax) -> list[int]:
    """Where a citation or a waiver might stand. A file with no citation is never parsed."""
    offsets = [
        match.start()
        for needle, pattern in _probes(syntax)
        if needle in utf8
        for match in pattern.finditer(utf8)
    ]
    if offsets:
        offsets += (match.start() for match in re.finditer(waivers.MARKER, utf8))
    return sorted(offsets)


@cache
def _probes(syntax: Syntax) -> list[tuple[bytes, re.Pattern[bytes]]]:
    probes = [("§", ""), (".md", r"x?[#)]"), (".markdown#", ""), (":doc:`", ""), (":ref:`", "")]
    if words := syntax.entry_prefix.split():
        probes.append((words[0], r"[^A-Za-z0-9]*[0-9]" if len(words) == 1 else ""))
    probes += ((each, r"s?[^A-Za-z0-9]*[0-9]") for each in spellings(syntax.decision_prefix))
    for prefix in syntax.series:
        probes += ((each, r"[^A-Za-z0-9]{1,3}[0-9]") for each in spellings(prefix))
    return [(word.encode(), re.compile((re.escape(word) + rest).encode())) for word, rest in probes]


def _paragraphs(utf8: bytes) -> Iterator[Span]:
    """Without a grammar, each run of non-blank lines, or fenced block, stands for a comment."""
    run_of_lines = rb"(?:^[ \t]*+[^\n]++\n?)++"
    return (match.span() for match in re.finditer(_FENCE + b"|" + run_of_lines, utf8))


def _passage(comment: bytes, base: int) -> Passage:
    text = re.sub(_LINE_MARKER, lambda marker: b" " * len(marker[0]), comment)
    text = re.sub(_FENCE, lambda block: b" " * len(block[0]), text)
    passage, position = Passage(), 0
    for start, inner, end in _literals(text):
        passage.add(text[position:start].decode(), base + position, base + start)
        passage.add(inner.decode(), base + start, base + end, literal=True)
        position = end
    passage.add(text[position:].decode(), base + position, base + len(text))
    return passage


def _literals(text: bytes) -> Iterator[tuple[int, bytes, int]]:
    """The code spans and URLs, each with the text that it shows."""
    # Spans may wrap, but one stray backtick must not turn the rest of the comment inside out.
    pieces = rb"(?s).+?(?:\n\s*\n|\Z)" if len(re.findall(rb"`+", text)) % 2 == 0 else rb"[^\n]+"
    literal = re.compile(_CODE_SPAN + b"|" + _URL)
    for piece in re.finditer(pieces, text):
        for match in literal.finditer(text, *piece.span()):
            yield match.start(), match[2] or match[0], match.end()


def _citations(passage: Passage, syntax: Syntax) -> list[Ref]:
    found = scan(passage, syntax, comment=True)
    if ".m" in passage.text:
        for match in re.finditer(_DOC_LINK, passage.prose):
            found.append(Ref(COMMENT_LINK, nfc(match[0]), *passage.span(*match.span())))
    return found


def _roles(utf8: bytes, start: int, end: int) -> Iterator[Ref]:
    """Sphinx puts a docstring into a page."""
    for role in re.compile(_SPHINX_ROLE).finditer(utf8, start, end):
        kind = COMMENT_LINK if role[1] == b"doc" else LABEL
        yield Ref(kind, role[2].decode(), *role.span(2), tie=FROM_ROOT)


def _numbers(passage: Passage) -> Iterator[Ref]:
    for match in re.finditer(r"(?<![\w.])0[0-9]{2,}[a-z]?\b", passage.text):
        yield Ref(DECISION, decision_id(match[0]), *passage.span(*match.span()))
