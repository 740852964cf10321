"""A file's mentions, and the few words under which the index lists it for them.

Every file gives its words, at the cost of some searches. Only one whose word a change concerns
is read in full.
"""

import re
from collections.abc import Iterator

from mnemo.extract.facts import Mentioned, Mentions
from mnemo.extract.formats import INSTRUCTIONS, PROSE, RST
from mnemo.extract.formats.masking import fences
from mnemo.extract.formats.source.comments import comments_holding
from mnemo.extract.scanners import mentions as scanner
from mnemo.extract.scanners import tense, waivers
from mnemo.extract.spans import Spans
from mnemo.model.paths import word_of
from mnemo.model.refs import LINES, SNIPPET, SYMBOL, Ref
from mnemo.model.text import line_end, normalise

DOCS = (PROSE, INSTRUCTIONS, RST)
# The word of a doc that has a fenced block.
HAS_SNIPPETS = "```"

_SHELL = re.compile(
    rb"(?i)\s*(?:(?:ba|z|fi)?sh|shell\S*|console|terminal|powershell|te?xt)?(?:\s.*)?"
)
_RST_BLOCK = re.compile(
    rb"(?m)^( *)(?:\.\. +(?:code\S*|sourcecode|(version\w+|deprecated)):: *(.*)"
    rb"|(?!\.\. ).*::)\n((?:\n|\1 +.*\n)+)"
)
# Words are cached, and one like this may be a credential.
_TOKEN = r"(?:[A-Za-z][0-9]+[A-Za-z].*){2}|[a-z][A-Z]{2}.*[a-z][A-Z]{2}|[A-Z0-9]{20}"
_LAST_STEP = re.compile(
    rb"/(?<=[\w.\])\x80-\xff]/)[.@$\[(]*+([\w\x80-\xff-]++)[\w.\])\x80-\xff-]*+"
    rb"(?!/[\w.\x80-\xff-]++(?![*{<]))(?!/?['\"](?!['\"]))"
)
_NUMBERED = re.compile(rb"\.[A-Za-z]\w{0,9}+(?::L?|#L)[0-9]")
_NAME_BEFORE = re.compile(rb"[.@$\[(]*([\w\x80-\xff-]+)[\w.\])\x80-\xff-]*\Z")
_OTHER_URL = re.compile(rb"://(?!raw\.|\S*/(?:blob|tree|raw|edit|branch)/)\S+")
_LINKED_NAME = re.compile(rb"\]\(\.?([\w\x80-\xff-]++)(?!:)")
_IMPORTED_NAME = re.compile(rb"@\.?([\w\x80-\xff-]++)\.")
_NAME_IN_COMMENT = re.compile(
    rb"`((?:\w+(?:\.|::))*\w+(?:\(\))?|[\w.-]+|(?:p?npm|yarn|bun|make|just) [^`\n]+)`"
)


def numbered(word: str) -> str:
    """What a path is also listed under, where it has line numbers."""
    return f"{word}:"


def read_mentioned(data: bytes, language: str) -> Mentioned:
    return Mentioned(words_in(normalise(data) or b"", language))


def words_in(utf8: bytes, language: str) -> tuple[str, ...]:
    text = _OTHER_URL.sub(b"", utf8) if b"://" in utf8 else utf8
    found = set(_LAST_STEP.findall(text))
    for suffix in _NUMBERED.finditer(text):
        if name := _NAME_BEFORE.search(text, max(0, suffix.start() - 100), suffix.start()):
            found.update((name[1], name[1] + b":"))
    if language not in DOCS:
        pieces = set(_NAME_IN_COMMENT.findall(text)) if b"`" in text else set()
    else:
        pieces = set(scanner.CODE_SPAN.findall(text))
        for pattern in (_LINKED_NAME, _IMPORTED_NAME):
            found.update(pattern.findall(text))
        pieces.update(scanner.API_REFERENCE.findall(text))
        for is_shell, start, end in code_blocks(text, language):
            found.add(HAS_SNIPPETS.encode())
            pieces.update(text[start:end].split(b"\n") if is_shell else ())
    words = {word.decode(errors="replace") for word in found}
    for ref in (ref for piece in pieces for ref in scanner.in_code(piece.strip(), 0)):
        if ref.kind == SYMBOL:
            words.update(re.findall(r"[\w$]+", ref.text))
        elif ref.kind != LINES:
            words.add(word_of(ref.text))
    return tuple(sorted(w for w in words if len(w) < 20 or not re.search(_TOKEN, w)))


def read_mentions(data: bytes, language: str) -> Mentions:
    """Docs, sections and notes about the past are left out."""
    utf8 = normalise(data) or b""
    if language in DOCS:
        is_past = language != INSTRUCTIONS and tense.is_finished(utf8)
        found = [] if is_past else list(_in_doc(utf8, language))
    else:
        offsets = (each.start() for each in re.finditer(rb"/(?<=[\w.]/)\w|`\w|:(?<=\w:)\d", utf8))
        spans = enumerate(comments_holding(utf8, language, offsets))
        notes = _RST_BLOCK.finditer(utf8) if b".. version" in utf8 or b".. deprec" in utf8 else ()
        past = Spans(note.span() for note in notes if note[2])
        found = [
            ref._replace(comment=number)
            for number, (start, end) in spans
            for ref in scanner.in_prose(utf8[start:end], start)
            if ref.start not in past
        ]
    waived = waivers.read_waivers(utf8, 0, len(utf8)) if waivers.MARKER in utf8 else ()
    return Mentions(tuple(sorted(found, key=lambda ref: ref.start)), tuple(waived))


def _in_doc(utf8: bytes, language: str) -> Iterator[Ref]:
    prose, in_blocks = bytearray(utf8), list[Ref]()
    for is_shell, start, end in code_blocks(utf8, language):
        prose[start:end] = b"\n" * (end - start)
        if is_shell is None:
            continue
        in_blocks.append(Ref(SNIPPET, "", start, end))
        for line in re.compile(rb"\S.*").finditer(utf8, start, end if is_shell else start):
            named = scanner.in_code(line[0], line.start())
            in_blocks += (ref for ref in named if ref.kind != SYMBOL)
    text = re.sub(rb"(?s)<!--.*?(?:-->|\Z)", scanner.blanked, bytes(prose))
    past = Spans(tense.past_sections(text))
    found = (*in_blocks, *scanner.in_prose(text, 0))
    return (ref for ref in found if ref.start not in past)


def code_blocks(utf8: bytes, language: str) -> Iterator[tuple[bool | None, int, int]]:
    """The content of each code block, and whether it is shell. None is for a note on the past."""
    if language == RST:
        for block in _RST_BLOCK.finditer(utf8):
            is_shell = block[3] is not None and bool(_SHELL.fullmatch(block[3]))
            yield None if block[2] else is_shell, *block.span(4)
    elif b"```" in utf8 or b"~~~" in utf8:
        for opening, end, _ in fences(utf8, 0, len(utf8)):
            start = min(line_end(utf8, opening.end()) + 1, end)
            yield bool(_SHELL.fullmatch(opening[2])), start, end
