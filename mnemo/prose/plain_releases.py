"""Releases that have no heading: a line, a bullet or a row that opens with its version."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from mnemo.core.model.spans import Spans
from mnemo.core.model.text import line_start
from mnemo.formats.markdown.blocks import HEADING, PARAGRAPH, ROW, Block, is_heading, read_blocks
from mnemo.prose.damage import without_conflict_markers
from mnemo.prose.dates import DATE, WEEKDAY
from mnemo.prose.releases import UNRELEASED, VERSION_FIRST, Release, first_release_heading

# An unindented line that may hold a version. It is quick to find.
_CANDIDATE = (
    rb"(?m)^(?:\* (?=Noteworthy)|(?![\s#>|]|[-+*] |[0-9]+[.)] ))[^\n]{0,60}?[0-9]\.[0-9][^\n]*"
)
_UNRELEASED_LINE = rb"(?im)^[*_\[]*unreleased(?: changes)?[*_\]:]*$"
_DOTTED = r"[0-9]+(?:\.[0-9]+)+(?:[-+~.]?[A-Za-z0-9]+)*+"
# `1.2`, `**v1.2**`, `=== Version 1.2`, `Changes in 1.2`, GNU's `* Noteworthy changes in release
# 1.2` or Debian's `kiln (1.2-1) unstable;`.
_LEAD = (
    r"(?:=+ |\* )?[*_\[]*(?i:(?:\w+ )?changes (?:in|for) )?(?i:version:? |release |v\.? ?)?"
    r"|[a-z][a-z0-9+.-]* \((?=[^\s)]+\) [\w-]+;)"
)
# The version, with the date and the punctuation that may follow it.
_VERSION_LINE = (
    rf"(?:{_LEAD})(?P<version>{_DOTTED})(?P<gap>(?:\]\([^\s)]*\))?[^\w\n`<]*)"
    rf"(?P<date>(?i:released? (?:on )?)?{WEEKDAY}?{DATE}[^\w\n`<]*)?"
)
# With as many words after them, a line tells what has changed, and that is an item.
_ITEM_WORDS = 4


def with_version_lines(utf8: bytes, blocks: Sequence[Block]) -> Sequence[Block]:
    """Return the blocks of release notes, with a heading for each line that opens with a version.

    Only the text above the first release with a real heading is searched. If it has no such line,
    `blocks` itself is returned.
    """
    headed = first_release_heading(blocks)
    end = line_start(utf8, blocks[headed].start) if headed < len(blocks) else len(utf8)
    headings = list(_version_lines(utf8, end, blocks[:headed]))
    if not headings:
        return blocks
    headings = sorted([*headings, *_unreleased_lines(utf8, end)], key=lambda block: block.start)
    for heading in headings:
        # It outranks a `### Fixed` below it, but not the releases that have real headings.
        heading.level = blocks[headed].level if headed < len(blocks) else 1
    plain = read_blocks(_as_markdown(without_conflict_markers(utf8[:end]), headings))
    return sorted([*plain, *headings], key=lambda block: block.start) + list(blocks[headed:])


def _version_lines(utf8: bytes, end: int, blocks: Sequence[Block]) -> Iterator[Block]:
    """Yield a heading for each line before `end` that opens a release."""
    prose = Spans((block.start, block.end) for block in blocks if _may_hold_one(block))
    previous_end = -1
    for line in re.compile(_CANDIDATE).finditer(utf8, 0, end):
        text = line[0].decode().rstrip()
        opening = re.match(_VERSION_LINE, text)
        if opening is None or line.start() + opening.start("version") not in prose:
            continue
        rest = text[opening.end() :]
        if _is_sentence(opening, rest):
            continue
        # A wrapped sentence may put a version first on its line.
        stands_out = text.startswith(("**", "__")) or opening["date"]
        is_next_in_run = previous_end + 1 == line.start()
        if not (stands_out or is_next_in_run or _follows_blank_line(utf8, line.start())):
            continue
        previous_end = line.end()
        is_remark = "urgency=" in rest or ("(" in opening["gap"] and rest.endswith(")"))
        if len(re.findall(r"[^\W\d]{2,}", rest)) >= _ITEM_WORDS and not is_remark:
            text = opening[0]
        yield _heading(utf8, line.start(), text, opening.start("version"))


def _unreleased_lines(utf8: bytes, end: int) -> Iterator[Block]:
    for line in re.compile(_UNRELEASED_LINE).finditer(utf8, 0, end):
        if _follows_blank_line(utf8, line.start()):
            yield _heading(utf8, line.start(), line[0].decode(), 0)


def _may_hold_one(block: Block) -> bool:
    return block.kind == PARAGRAPH and not block.hidden and not block.quoted


def _is_sentence(opening: re.Match[str], rest: str) -> bool:
    """Tell whether a line goes on as `2.0 is a rewrite` does, with its version as the subject."""
    is_set_off = opening["date"] or opening["gap"].strip(" ,.") or len(opening["gap"]) > 2
    return not is_set_off and rest[:1].islower() and len(rest.split()) > 1


def _follows_blank_line(utf8: bytes, start: int) -> bool:
    """Tell whether the line above is blank or only a rule, or there is none."""
    return start == 0 or not utf8[line_start(utf8, start - 1) : start].strip(b" \t\n-=")


def _heading(utf8: bytes, start: int, text: str, version_index: int) -> Block:
    """Return a heading for the `text` at the offset `start`. Its words begin at the version."""
    heading = Block(HEADING, start, start + len(text.encode()), utf8)
    heading.add(text[version_index:], start + len(text[:version_index].encode()), heading.end)
    return heading


def _as_markdown(utf8: bytes, headings: list[Block]) -> bytes:
    """Return plain notes with their headings blanked and their items unindented, offsets kept.

    Items that are indented under their version would otherwise be one block of code.
    """
    text = bytearray(utf8)
    for start, end in pairwise([*(heading.end for heading in headings), len(utf8)]):
        indents = re.findall(rb"\n([ \t]+)\S", utf8[start:end])
        if indents and not re.search(rb"\n(?:[-+*] |[0-9]+[.)] |```)", utf8[start:end]):
            shared = b"\n[ \t]{%d}" % min(map(len, indents))
            text[start:end] = re.sub(shared, _to_line_above, utf8[start:end])
    for heading in headings:
        text[heading.start : heading.end] = b"\n" * (heading.end - heading.start)
    return bytes(text)


def _to_line_above(indent: re.Match[bytes]) -> bytes:
    return b" " * (len(indent[0]) - 1) + b"\n"


def listed_releases(blocks: Sequence[Block]) -> Iterator[Release]:
    """Yield a release for each row and each top-level bullet that opens with a version.

    A row's version may also follow its date. The release's `blocks` fill up as the iteration goes.
    """
    current: Release | None = None
    is_unreleased = False
    for index, block in enumerate(blocks):
        if is_heading(block):
            is_unreleased = bool(re.match(UNRELEASED, block.text))
        if current and (block.opens_item, len(block.enclosing_items)) in ((True, 1), (False, 0)):
            current = None
        is_bullet = block.opens_item and len(block.enclosing_items) == 1
        if (is_bullet or block.kind == ROW) and not block.hidden and not is_unreleased:
            text = re.sub(rf"\A{DATE} \| ", "", block.text)
            version = re.match(VERSION_FIRST, text)
            # A table of contents has only the versions, each a link.
            if version and not (block.links and len(block) == block.links[0].end):
                current = Release(version[1], package="", blocks=[])
                yield current
        if current:
            current.blocks.append(index)
