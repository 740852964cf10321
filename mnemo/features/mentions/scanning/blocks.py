"""A doc's blocks of code, its prose and its headings, by searches that cost less than parsing."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from mnemo.core.model.facts import Heading
from mnemo.core.model.spans import Spans
from mnemo.core.model.text import line_end
from mnemo.formats import DOC_FORMATS, RST
from mnemo.formats.masking import fences

# The language of a code block that may hold commands. That may be none at all.
_SHELL = rb"(?i)\s*(?:(?:ba|z|fi)?sh|shell\S*|console|terminal|powershell|te?xt)?(?:\s.*)?"
# The indented text below `.. code:: sh`, `.. versionchanged:: 2.0` or a line that ends in `::`.
_RST_BLOCK = (
    rb"(?m)^( *)(?:\.\. +(?:code\S*|sourcecode|(?P<version_note>version\w+|deprecated))"
    rb":: *(?P<language>.*)|(?!\.\. ).*::)\n(?P<body>(?:\n|\1 +.*\n)+)"
)
_HTML_COMMENT = rb"(?s)<!--.*?(?:-->|\Z)"


class BlockKind(Enum):
    SHELL = auto()
    OTHER_CODE = auto()
    # reStructuredText's `versionchanged` or `deprecated`, which speaks of the past.
    VERSION_NOTE = auto()


class Block(NamedTuple):
    kind: BlockKind
    # Where its content starts and ends.
    start: int
    end: int
    language: bytes = b""


def code_blocks(utf8: bytes, language: str) -> Iterator[Block]:
    if language == RST:
        for block in re.finditer(_RST_BLOCK, utf8):
            if block["version_note"]:
                yield Block(BlockKind.VERSION_NOTE, *block.span("body"))
            else:
                yield _code(block["language"], *block.span("body"))
    elif language in DOC_FORMATS and (read := DOC_FORMATS[language].read_code_blocks):
        for code in read(utf8):
            yield _code(*code)
    elif b"```" in utf8 or b"~~~" in utf8:
        for opening, end, _ in fences(utf8, 0, len(utf8)):
            yield _code(opening[2], min(line_end(utf8, opening.end()) + 1, end), end)


def _code(language: bytes | None, start: int, end: int) -> Block:
    """Tell shell from other code. `language` is None for a block that has no place to give one."""
    is_shell = language is not None and re.fullmatch(_SHELL, language)
    kind = BlockKind.SHELL if is_shell else BlockKind.OTHER_CODE
    return Block(kind, start, end, language or b"")


def shell_lines(utf8: bytes, block: Block) -> Iterator[re.Match[bytes]]:
    """Yield a block's lines, with those that a `\\` continues joined. Spans are the block's."""
    return re.finditer(rb"\S.*", utf8[block.start : block.end].replace(b"\\\n", b"  "))


def version_notes(utf8: bytes) -> Spans:
    """Return where docstrings have a `.. versionchanged::` or `.. deprecated::` note."""
    if b".. version" not in utf8 and b".. deprec" not in utf8:
        return Spans(())
    return Spans(block.span() for block in re.finditer(_RST_BLOCK, utf8) if block["version_note"])


def prose_of(utf8: bytes, language: str, blocks: Iterable[Block]) -> bytes:
    """Give a doc with its blocks of code and its comments blanked out, so that offsets stay."""
    hidden = [(block.start, block.end) for block in blocks]
    if language in DOC_FORMATS:
        hidden += DOC_FORMATS[language].read_outline(utf8).html
    prose = bytearray(utf8)
    for start, end in hidden:
        prose[start:end] = b"\n" * (end - start)
    return re.sub(_HTML_COMMENT, lambda comment: b" " * len(comment[0]), bytes(prose))


def headings_in(utf8: bytes, language: str, prose: bytes) -> list[Heading]:
    """List a doc's headings. `prose` is the doc without its blocks of code."""
    if language in DOC_FORMATS:
        return list(DOC_FORMATS[language].read_outline(utf8).headings)
    headings = []
    for line in re.finditer(rb"(?m)^(#{1,6}) +(.*)", prose):
        headings.append(Heading(len(line[1]), line[2].decode(errors="replace"), *line.span()))
    return headings
