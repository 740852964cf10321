"""Remarks on the style of prose."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from mnemo.extract.document import blocks_of, readable_text
from mnemo.extract.facts import Remark, StyleOptions, StyleRemarks
from mnemo.extract.formats.markdown.blocks import CODE, HEADING, PARAGRAPH, Block
from mnemo.extract.passage import Passage
from mnemo.extract.scanners.ledger import LIST, read_ledger
from mnemo.model.wording import shorten

_SIMILAR = 0.7
_MAX_COMPARED = 200
_ENUMERATOR = (
    r"(?<![\w(])\(?(?:[1-9]|[a-e]|i{1,3}|iv)\)\s|[①-⑳]"
    r"|\b(?:First|Second|Third|Fourth|Finally|first|second|third|fourth)(?:ly)?,|(?:첫|둘|셋|넷)째"
)


def read_style(data: bytes, options: StyleOptions) -> StyleRemarks:
    utf8 = readable_text(data, options.doc.secrets)[0] or b""
    blocks = blocks_of(utf8, options.doc)
    layout = read_ledger(utf8, blocks, options.doc.ledger)
    lists = [range(entry.start, entry.until) for entry in layout.entries if entry.kind == LIST]
    remarks = list(_long_sections(blocks, layout.past, options.section))
    for index, block in enumerate(blocks):
        frozen = index in layout.past or any(block.start in span for span in lists)
        if block.kind != CODE:
            found = prose_remarks(block, options, paragraph=block.kind == PARAGRAPH)
            remarks += (remark._replace(frozen=frozen) for remark in found)
    bullets = {block.start: block for block in blocks if block.opens_item}
    for entry in layout.entries:
        own = [
            bullets[start] for start in entry.offsets[1:] if start in bullets and entry.kind != LIST
        ]
        for index, remark in repeated_bullets([block.text for block in own]):
            remarks.append(remark._replace(start=own[index].start, end=own[index].end, frozen=True))
    return StyleRemarks(tuple(remarks))


def prose_remarks(passage: Passage, options: StyleOptions, *, paragraph: bool) -> Iterator[Remark]:
    prose = passage.prose
    yield from _terminology(passage, prose, options.glossary)
    if not paragraph or not prose:
        return
    opening, whole = shorten(passage.text, 40), passage.span(0, len(prose))
    if len(prose) > options.paragraph:
        message = (
            f"this paragraph has {len(prose):,} characters; the limit is {options.paragraph:,}"
        )
        yield Remark("paragraph-length", opening, message, "split it", *whole)
    stops = "|[。！？]" if options.locale[:2].lower() in ("ja", "zh", "ko") else ""
    start = 0
    for stop in re.finditer(
        rf"[.!?](?<!e\.g\.)(?<!i\.e\.)(?<!\bvs\.)(?<!\bcf\.)[\"')\]”’]*(?=\s){stops}|\Z", prose
    ):
        start += len(prose[start : stop.end()]) - len(prose[start : stop.end()].lstrip())
        if (length := stop.end() - start) > options.sentence:
            message = f"this sentence has {length:,} characters; the limit is {options.sentence:,}"
            subject = shorten(passage.text[start : start + 80], 40)
            yield Remark(
                "sentence-length", subject, message, "split it", *passage.span(start, stop.end())
            )
        start = stop.end()
    if (count := len(set(re.findall(_ENUMERATOR, prose)))) >= 3:
        message = f"this paragraph enumerates {count} items"
        yield Remark("prefer-bullets", opening, message, "make it a list", *whole)


def repeated_bullets(bullets: Sequence[str]) -> Iterator[tuple[int, Remark]]:
    words = [set(re.findall(r"\w+", text.casefold())) for text in bullets[:_MAX_COMPARED]]
    alike = {
        later: earlier
        for (earlier, one), (later, other) in combinations(enumerate(words), 2)
        if one and len(one & other) >= _SIMILAR * len(one | other)
    }
    for later, earlier in sorted(alike.items()):
        message = f"this bullet nearly repeats `{shorten(bullets[earlier], 60)}`"
        yield later, Remark("boilerplate", shorten(bullets[later], 40), message, "merge the two")


def _terminology(
    passage: Passage, prose: str, glossary: Sequence[tuple[str, str]]
) -> Iterator[Remark]:
    present = [
        (variant, term) for variant, term in glossary if variant != term and variant[:1] in prose
    ]
    # Addresses and file names are not prose.
    plain = re.sub(r"(?<!\S)\S*(?:://|\w\.[a-z]|\w@\w|\w::\w)\S*", _blot, prose) if present else ""
    for variant, term in present:
        letter = "[A-Za-z0-9_\u00c0-\u024f]" if variant.isascii() else "[^\\W\u3040-\ud7af]"
        spaced = r"\s+".join(map(re.escape, variant.split()))
        pattern = rf"(?<!{letter})(?:({re.escape(term)})|{spaced})(?!{letter})"
        for match in re.finditer(pattern, plain):
            if not match[1]:
                message = f"write `{term}`, not `{variant}`"
                hint = "use the glossary's term, or put a name from code in backticks"
                yield Remark("terminology", variant, message, hint, *passage.span(*match.span()))


def _blot(match: re.Match[str]) -> str:
    return "\0" * len(match[0])


def _long_sections(blocks: Sequence[Block], past: set[int], limit: int) -> Iterator[Remark]:
    lengths: dict[Block, int] = {}
    heading = None
    for index, block in enumerate(blocks):
        if block.kind == HEADING:
            heading = block
        elif heading is not None and block.kind != CODE and index not in past:
            lengths[heading] = lengths.get(heading, 0) + len(block)
    for heading, length in lengths.items():
        if length > limit:
            message = f"this section has {length:,} characters of prose; the limit is {limit:,}"
            hint = "split it into subsections"
            yield Remark("section-length", heading.text, message, hint, heading.start, heading.end)
