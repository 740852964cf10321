"""A source file's citations."""

import re
from collections.abc import Iterator
from functools import cache

from mnemo.core.model.facts import Source, SourceOptions, Syntax, Waiver
from mnemo.core.model.refs import COMMENT_LINK, DECISION, FROM_ROOT, LABEL, Ref
from mnemo.core.model.spans import Span
from mnemo.core.model.text import nfc, normalise
from mnemo.formats import DOC_FORMATS
from mnemo.formats.passage import Passage
from mnemo.formats.source import languages
from mnemo.formats.source.comments import comments_at
from mnemo.prose import waivers
from mnemo.prose.references import decision_id, scan

# What opens a line of a comment: `//`, `/*`, `*`, `#`, `--`, `;`, `%` or `!`.
_LINE_MARKER = rb"(?m)^[ \t]*(?://[/!]?|/\*+!?|\*+/?|#+[':]?|--+|;+|%+|!)"
_FENCE = rb"(?ms)^[ \t]*(```+|~~~+)[^`\n]*\n.*?^[ \t]*\1"
_CODE_SPAN = rb"(?s)(?<!`)(`++)(.{1,2000}?)(?<!`)\1(?!`)"
_URL = rb"(?<![\w+.-])[a-z][\w+.-]{0,30}://[^\s<>()`\"']+"
# `guide.md#setup`, or the `guide.md` of `[words](guide.md)`. `SUFFIX` stands for any doc's.
_DOC_LINK = (
    r"(?<![\w%./-])[\w%./-]+SUFFIX#[\w%\ufe0f-]+(?![\w%<{*-])"
    r"|(?<=\]\()[\w%./-]+SUFFIX(?=\))"
)
# :doc:`page` or :ref:`words <label>`
_SPHINX_ROLE = rb"(?<!`):(doc|ref):`(?:[^`<]{0,300}<)?(?![!~])([^`<>\n:]{1,300})>?`"
# A number like `0082`, as decisions have.
_PADDED_NUMBER = r"(?<![\w.])0[0-9]{2,}[a-z]?\b"
_RUN_OF_LINES = rb"(?:^[ \t]*+[^\n]++\n?)++"
_PARAGRAPH = rb"(?s).+?(?:\n\s*\n|\Z)"
_LINE = rb"[^\n]+"


def read_source(data: bytes, options: SourceOptions) -> Source:
    """Return the citations, links to docs and waivers in a source file's comments.

    The whole text is scanned as if it were comments when the language has no grammar installed, or
    `options.comment_only` is off. `mentioned` gets the words under which the index lists the file.
    """
    # Invalid UTF-8 is tolerated, unless the file has 0xA7: in Latin-1 that is `§`, a citation.
    utf8 = normalise(data, strict=b"\xa7" in data)
    if utf8 is None:
        return Source()
    mentioned: tuple[str, ...] = ()
    if utf8 and options.words:
        mentioned = options.words.words_in(utf8)
    offsets = _candidate_offsets(utf8, options.syntax)
    if not offsets:
        return Source(mentioned=mentioned)
    language = options.language or languages.language_of_script(utf8)
    root = languages.parse(language, utf8) if options.comment_only else None
    if root is None:
        source = _read_comments(utf8, _paragraphs(utf8), options.syntax)
        lacks_grammar = bool(language) and options.comment_only
        return source._replace(lacks_grammar=lacks_grammar, mentioned=mentioned)
    source = _read_comments(utf8, comments_at(root, utf8, language, offsets), options.syntax)
    return source._replace(mentioned=mentioned)


def _read_comments(utf8: bytes, comments: Iterator[Span], syntax: Syntax) -> Source:
    """Return the references and waivers in the comments at the byte spans `comments`.

    Each reference notes the index of its comment, so that rules can tell what is cited together.
    """
    refs: list[Ref] = []
    numbers: list[Ref] = []
    directives: list[Waiver] = []
    for index, (start, end) in enumerate(comments):
        passage = _comment_passage(utf8[start:end], start)
        cited = [*_citations(passage, syntax), *_sphinx_roles(utf8, start, end)]
        refs += (ref._replace(comment=index) for ref in cited)
        # Only beside a cited decision can a bare `0082` be taken for another one.
        if any(ref.kind == DECISION for ref in cited):
            numbers += (ref._replace(comment=index) for ref in _padded_numbers(passage))
        directives += waivers.read_waivers(utf8, start, end)
    return Source(tuple(refs), tuple(numbers), tuple(directives))


def _candidate_offsets(utf8: bytes, syntax: Syntax) -> list[int]:
    """Return the offsets at which a citation or a waiver might start, by cheap text searches.

    The list is empty if no citation is possible, and the caller then skips parsing the file.
    """
    offsets: list[int] = []
    for needle, pattern in _probes(syntax):
        if needle in utf8:
            offsets += (match.start() for match in pattern.finditer(utf8))
    if offsets:
        offsets += (match.start() for match in re.finditer(waivers.MARKER, utf8))
    return sorted(offsets)


@cache
def _probes(syntax: Syntax) -> list[tuple[bytes, re.Pattern[bytes]]]:
    """Return a `(needle, pattern)` pair for each kind of citation, to find candidates cheaply.

    The needle is a substring that every such citation has, such as `.md`. The pattern matches the
    needle and what must follow it, and is only run on a file that has the needle.
    """
    probes = [("§", ""), (":doc:`", ""), (":ref:`", "")]
    probes += [(suffix, "[#)]") for suffix in _linked_suffixes()]
    # Changelog entries are cited by a prefix and a number, as in `Round 7`.
    entry_words = syntax.entry_prefix.split()
    if len(entry_words) == 1:
        probes.append((entry_words[0], r"[^A-Za-z0-9]*[0-9]"))
    elif entry_words:
        # A line may wrap between the words, so only the first is sought.
        probes.append((entry_words[0], ""))
    for scanner in syntax.scanners:
        probes += [(marker, scanner.follows_in_code) for marker in scanner.markers]
    compiled = []
    for needle, must_follow in probes:
        pattern = re.escape(needle) + must_follow
        compiled.append((needle.encode(), re.compile(pattern.encode())))
    return compiled


def _paragraphs(utf8: bytes) -> Iterator[Span]:
    """Yield the span of each fenced block and each run of non-blank lines.

    They are scanned in place of comments in a file that is not parsed with a grammar.
    """
    for match in re.finditer(_FENCE + b"|" + _RUN_OF_LINES, utf8):
        yield match.span()


def _comment_passage(comment: bytes, base: int) -> Passage:
    """Return a source comment as a `Passage` that can be scanned for citations.

    Markers such as `//` and fenced blocks become spaces, so offsets are kept. Code spans and URLs
    are marked literal, so nothing in them is a citation. `base` is the comment's offset in its
    file.
    """
    text = re.sub(_LINE_MARKER, _as_spaces, comment)
    text = re.sub(_FENCE, _as_spaces, text)
    passage = Passage()
    position = 0
    for start, shown, end in _literals(text):
        passage.add(text[position:start].decode(), base + position, base + start)
        passage.add(shown.decode(), base + start, base + end, literal=True)
        position = end
    passage.add(text[position:].decode(), base + position, base + len(text))
    return passage


def _as_spaces(match: re.Match[bytes]) -> bytes:
    return b" " * len(match[0])


def _literals(text: bytes) -> Iterator[tuple[int, bytes, int]]:
    """Yield the start, the shown text and the end of each code span and URL in a comment."""
    # A code span may wrap within a paragraph. With an unpaired backtick, spans are sought line by
    # line instead, or all the prose after it would be taken for code.
    backticks_pair_up = len(re.findall(rb"`+", text)) % 2 == 0
    unit_pattern = _PARAGRAPH if backticks_pair_up else _LINE
    literal = re.compile(_CODE_SPAN + b"|" + _URL)
    for unit in re.finditer(unit_pattern, text):
        for match in literal.finditer(text, *unit.span()):
            code = match[2]
            yield match.start(), code or match[0], match.end()


def _citations(passage: Passage, syntax: Syntax) -> list[Ref]:
    """Return the ids that a comment cites, and its links to docs."""
    refs = scan(passage, syntax, comment=True)
    # A feature's own syntax, such as `@see(guide.md#setup)`, is one reference and not two.
    taken_spans = {(ref.start, ref.end) for ref in refs}
    for link in _doc_links(passage):
        if (link.start, link.end) not in taken_spans:
            refs.append(link)
    return refs


def _doc_links(passage: Passage) -> Iterator[Ref]:
    """Yield a comment's links to docs, such as `guide.md#setup`."""
    suffixes = [suffix for suffix in _linked_suffixes() if suffix in passage.text]
    if not suffixes:
        return
    any_suffix = "|".join(map(re.escape, suffixes))
    for match in re.finditer(_DOC_LINK.replace("SUFFIX", f"(?:{any_suffix})"), passage.prose):
        yield Ref(COMMENT_LINK, nfc(match[0]), *passage.span(*match.span()))


@cache
def _linked_suffixes() -> list[str]:
    """Return the suffixes of the docs that a comment can link to, such as `.md`."""
    suffixes: list[str] = []
    for row in DOC_FORMATS.values():
        if row.is_linked_from_comments:
            suffixes += row.suffixes
    return suffixes


def _sphinx_roles(utf8: bytes, start: int, end: int) -> Iterator[Ref]:
    """Yield a reference for each Sphinx `:doc:` or `:ref:` role in the comment at this span.

    Sphinx renders docstrings into pages, so these are real links to a page or a label.
    """
    for role in re.compile(_SPHINX_ROLE).finditer(utf8, start, end):
        kind = COMMENT_LINK if role[1] == b"doc" else LABEL
        yield Ref(kind, role[2].decode(), *role.span(2), notation=FROM_ROOT)


def _padded_numbers(passage: Passage) -> Iterator[Ref]:
    """Yield the numbers that may mean a decision, such as both in `ADR 0040, replaced by 0082`."""
    for match in re.finditer(_PADDED_NUMBER, passage.text):
        yield Ref(DECISION, decision_id(match[0]), *passage.span(*match.span()))
