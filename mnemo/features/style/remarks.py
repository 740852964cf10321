"""Remarks on the style of prose."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from mnemo.core.model.facts import Entry
from mnemo.core.model.spans import Spans
from mnemo.core.model.wording import shorten
from mnemo.features.style.facts import Remark, StyleOptions, StyleRemarks
from mnemo.formats.markdown.blocks import CODE, HEADING, PARAGRAPH, Block
from mnemo.formats.passage import Passage
from mnemo.prose.document import blocks_of, readable_text
from mnemo.prose.entries import LIST
from mnemo.prose.ledger import read_ledger

# The share of their words that two bullets have in common when one repeats the other.
_SIMILAR = 0.7
_MAX_COMPARED = 200
# `(1) `, `b) `, `②` or `Second,`.
_ENUMERATOR = (
    r"(?<![\w(])\(?(?:[1-9]|[a-e]|i{1,3}|iv)\)\s|[①-⑳]"
    r"|\b(?:First|Second|Third|Fourth|Finally|first|second|third|fourth)(?:ly)?,|(?:첫|둘|셋|넷)째"
)
_MIN_ENUMERATED = 3
_SENTENCE_END = r"[.!?](?<!e\.g\.)(?<!i\.e\.)(?<!\bvs\.)(?<!\bcf\.)[\"')\]”’]*(?=\s)|\Z"
_CJK_SENTENCE_END = rf"{_SENTENCE_END}|[。！？]"
# A URL, a file name, an email address or `a::b`.
_ADDRESS = r"(?<!\S)\S*(?:://|\w\.[a-z]|\w@\w|\w::\w)\S*"
_LATIN_LETTER = "[A-Za-z0-9_\u00c0-\u024f]"
# Chinese, Japanese and Korean put no space around a term, so their letters may touch one.
_NON_CJK_LETTER = "[^\\W\u3040-\ud7af]"
_SUBJECT_LENGTH = 40


def read_style(data: bytes, options: StyleOptions) -> StyleRemarks:
    """Return the style problems in a doc, as `Remark`s that are cached for its content.

    Changelog entries, and lists under a `<!-- mnemo: frozen-list NAME -->` comment, cannot be
    reworded once committed. Remarks on them are marked `frozen`, and so are reported only by the
    change that adds the text.
    """
    utf8 = readable_text(data, options.doc.secrets)[0] or b""
    blocks = blocks_of(utf8, options.doc)
    layout = read_ledger(utf8, blocks, options.doc.ledger)
    list_entries = [entry for entry in layout.entries if entry.kind == LIST]
    frozen_lists = Spans((entry.start, entry.until) for entry in list_entries)
    remarks = list(_long_sections(blocks, layout.history_blocks, options.section))
    for index, block in enumerate(blocks):
        if block.kind == CODE:
            continue
        for remark in prose_remarks(block, options, paragraph=block.kind == PARAGRAPH):
            is_frozen = index in layout.history_blocks or block.start in frozen_lists
            remarks.append(remark._replace(frozen=is_frozen))
    # These are on bullets that repeat another in a changelog entry, and come marked `frozen`.
    remarks += _repeats_in_entries(blocks, layout.entries)
    return StyleRemarks(tuple(remarks))


def _repeats_in_entries(blocks: Sequence[Block], entries: Sequence[Entry]) -> Iterator[Remark]:
    """Yield a remark on each bullet that nearly repeats another of the same changelog entry.

    A committed entry cannot be reworded, so the remarks are marked `frozen`: only the change that
    adds the bullet reports it.
    """
    bullet_at = {block.start: block for block in blocks if block.opens_item}
    for entry in entries:
        # This is a list that a `frozen-list` comment protects, and no changelog entry.
        if entry.kind == LIST:
            continue
        # The first offset is normally the entry's own heading or opening bullet.
        bullets = [bullet_at[start] for start in entry.offsets[1:] if start in bullet_at]
        for index, remark in repeated_bullets([bullet.text for bullet in bullets]):
            yield remark._replace(start=bullets[index].start, end=bullets[index].end, frozen=True)


def prose_remarks(passage: Passage, options: StyleOptions, *, paragraph: bool) -> Iterator[Remark]:
    """Yield the remarks on a passage's terms and, if it is a paragraph, on its length and form."""
    prose = passage.prose
    yield from _terminology(passage, prose, options.glossary)
    if not paragraph or not prose:
        return
    subject = shorten(passage.text, _SUBJECT_LENGTH)
    span = passage.span(0, len(prose))
    if len(prose) > options.paragraph:
        message = (
            f"this paragraph has {len(prose):,} characters; the limit is {options.paragraph:,}"
        )
        yield Remark("paragraph-length", subject, message, "split it", *span)
    yield from _long_sentences(passage, prose, options)
    enumerators = set(re.findall(_ENUMERATOR, prose))
    if len(enumerators) >= _MIN_ENUMERATED:
        message = f"this paragraph enumerates {len(enumerators)} items"
        yield Remark("prefer-bullets", subject, message, "make it a list", *span)


def _long_sentences(passage: Passage, prose: str, options: StyleOptions) -> Iterator[Remark]:
    """Yield a remark on each sentence that has more characters than the options allow."""
    is_cjk = options.locale[:2].lower() in ("ja", "zh", "ko")
    sentence_end = _CJK_SENTENCE_END if is_cjk else _SENTENCE_END
    previous_end = 0
    for stop in re.finditer(sentence_end, prose):
        end = stop.end()
        length = len(prose[previous_end:end].lstrip())
        previous_end = end
        if length > options.sentence:
            start = end - length
            message = f"this sentence has {length:,} characters; the limit is {options.sentence:,}"
            subject = shorten(passage.text[start : start + 2 * _SUBJECT_LENGTH], _SUBJECT_LENGTH)
            yield Remark("sentence-length", subject, message, "split it", *passage.span(start, end))


def repeated_bullets(bullets: Sequence[str]) -> Iterator[tuple[int, Remark]]:
    """Yield the index of each bullet that has nearly the words of an earlier one, with a remark."""
    word_sets = [set(re.findall(r"\w+", text.casefold())) for text in bullets[:_MAX_COMPARED]]
    repeats = {}
    for (earlier, words), (later, later_words) in combinations(enumerate(word_sets), 2):
        if words and len(words & later_words) >= _SIMILAR * len(words | later_words):
            repeats[later] = earlier
    for later, earlier in sorted(repeats.items()):
        message = f"this bullet nearly repeats `{shorten(bullets[earlier], 60)}`"
        subject = shorten(bullets[later], _SUBJECT_LENGTH)
        yield later, Remark("boilerplate", subject, message, "merge the two")


def _terminology(
    passage: Passage, prose: str, glossary: Sequence[tuple[str, str]]
) -> Iterator[Remark]:
    """Yield a remark on each use of a spelling that the glossary replaces with a preferred term.

    `glossary` has pairs such as `("e-mail", "email")`. `prose` is the passage's text without code.
    """
    candidates = []
    for variant, term in glossary:
        # Looking for the first letter is a cheap way to rule out many variants.
        if variant != term and variant[:1] in prose:
            candidates.append((variant, term))
    if not candidates:
        return
    # Addresses and file names are not prose.
    plain = re.sub(_ADDRESS, _as_nuls, prose)
    for variant, term in candidates:
        # Only whole words match. CJK letters may touch one, as those scripts use no spaces.
        letter = _LATIN_LETTER if variant.isascii() else _NON_CJK_LETTER
        spaced_variant = r"\s+".join(map(re.escape, variant.split()))
        # The term is tried first, since it may hold the variant.
        pattern = rf"(?<!{letter})(?:(?P<term>{re.escape(term)})|{spaced_variant})(?!{letter})"
        for match in re.finditer(pattern, plain):
            if not match["term"]:
                message = f"write `{term}`, not `{variant}`"
                hint = "use the glossary's term, or put a name from code in backticks"
                yield Remark("terminology", variant, message, hint, *passage.span(*match.span()))


def _as_nuls(match: re.Match[str]) -> str:
    return "\0" * len(match[0])


def _long_sections(
    blocks: Sequence[Block], history_blocks: set[int], limit: int
) -> Iterator[Remark]:
    """Yield a remark on each heading with more than `limit` characters before the next heading.

    Code does not count, nor do changelog entries, whose indexes are in `history_blocks`.
    """
    lengths: dict[Block, int] = {}
    heading = None
    for index, block in enumerate(blocks):
        if block.kind == HEADING:
            heading = block
        elif heading is not None and block.kind != CODE and index not in history_blocks:
            lengths[heading] = lengths.get(heading, 0) + len(block)
    for heading, length in lengths.items():
        if length > limit:
            message = f"this section has {length:,} characters of prose; the limit is {limit:,}"
            hint = "split it into subsections"
            yield Remark("section-length", heading.text, message, hint, heading.start, heading.end)
