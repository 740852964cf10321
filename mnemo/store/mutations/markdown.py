"""The edits to Markdown text that mutations make."""

import re
import textwrap
from collections.abc import Sequence

from mnemo.extract.facts import LedgerOptions, Section
from mnemo.extract.formats.markdown.blocks import HEADING, PARAGRAPH, Block, read_blocks
from mnemo.extract.scanners.ledger import NUMBERED, is_changelog_title, read_ledger
from mnemo.extract.scanners.references import natural_order
from mnemo.extract.scanners.status import labelled_status
from mnemo.model.errors import RefusedError
from mnemo.model.refs import Splice
from mnemo.model.text import line_start


def body_span(text: bytes, section: Section, *, nested: bool = False) -> tuple[int, int]:
    """From a heading's end to the next heading, or with `nested` the next that is not below it."""
    headings = [block for block in read_blocks(text) if block.kind == HEADING]
    own = next(block for block in headings if block.end >= section.start)
    later = (b for b in headings if b.start > own.start and (not nested or b.level <= own.level))
    following = next(later, None)
    return _content_end(text, own.end), line_start(text, following.start) if following else len(
        text
    )


def block_between(text: bytes, start: int, end: int, block: str, gap: str = "\n\n") -> Splice:
    """Put `block` in the place of a span, with one blank line on each side."""
    start = _content_end(text, start)
    lead = gap if start and block else ""
    return Splice(start, end, lead + block + ("\n\n" if end < len(text) else "\n"))


def appended(text: bytes, end: int, block: str, gap: str = "\n\n") -> Splice:
    return block_between(text, end, end, block, gap)


def tidy(body: str) -> str:
    return re.sub(r"\A\s*\n", "", body.replace("\r\n", "\n")).rstrip()


def with_status(text: bytes, section: Section, status: str) -> Splice:
    start, end = body_span(text, section)
    for block in read_blocks(text):
        if start <= block.start < end and (span := labelled_status(block)):
            label = re.compile(rb"(?i)(\**)status\W*?:\**[ \t]*").search(
                text, block.start, block.end
            )
            last = block.span(*span)[1] if span[0] < span[1] else block.end
            if label:
                # In `**Status: x**` the closing marker is still to come.
                return Splice(label.end(), max(label.end(), _content_end(text, last)), status)
    return Splice(start, start, f"\n\n**Status**: {status}")


def with_entry(text: bytes, options: LedgerOptions, headline: str, body: str) -> Splice:
    """A new entry, written as the doc's other entries are and at the end where they grow."""
    blocks = read_blocks(text)
    entries = [each for each in read_ledger(text, blocks, options).entries if each.kind == NUMBERED]
    if not entries:
        titles = (
            b for b in blocks if b.kind == HEADING and is_changelog_title(b.text, options.titles)
        )
        title, entry = next(titles, None), _bullet_entry("- ", headline, body)
        if title is None:
            return appended(text, len(text), f"## {options.titles[0]}\n\n{entry}")
        section = Section("", "", "", title.level, -1, title.start + 1, title.end)
        return appended(text, body_span(text, section)[1], entry)
    newest_first = natural_order(entries[0].id) > natural_order(entries[-1].id)
    model = entries[0] if newest_first else entries[-1]
    opening = next(block for block in blocks if block.start == model.offsets[0])
    start = line_start(text, opening.start)
    if opening.kind == HEADING:
        listed = "\n".join(_as_list(body, "-"))
        entry, gap = f"{'#' * opening.level} {headline}\n\n{listed}", "\n\n"
    else:
        marker = re.match(rb"\s*[-*+] ", text[start:])
        entry, gap = _bullet_entry(marker[0].decode() if marker else "- ", headline, body), "\n"
    if newest_first:
        return Splice(start, start, entry + gap)
    end = _entry_end(text, blocks, model.until, model.footer)
    return Splice(end, end, gap + entry + ("" if end < len(text) else "\n"))


def _entry_end(text: bytes, blocks: Sequence[Block], until: int, footer: int) -> int:
    rules = [block.start for block in blocks if block.kind == "rule" and footer]
    return _content_end(text, rules[-1] if rules else until)


def _bullet_entry(marker: str, headline: str, body: str) -> str:
    lines = (line and " " * len(marker) + line for line in _as_list(body, marker.strip()))
    return "\n".join((marker + headline, *lines))


def _as_list(body: str, marker: str) -> list[str]:
    """Each paragraph becomes a bullet. Wrapping, nesting and code stay as they are written."""
    utf8 = textwrap.dedent(tidy(body)).encode()
    lines = utf8.decode().split("\n")
    for block in read_blocks(utf8):
        first = utf8.count(b"\n", 0, block.start)
        if block.kind == HEADING:
            raise RefusedError("an entry's body cannot hold a heading", hint="make it a bullet")
        if block.opens_item and len(block.items) == 1:
            lines[first] = re.sub(r"\A[-*+](?= )", marker, lines[first])
        elif block.kind == PARAGRAPH and not (block.items or block.quoted or block.footnote):
            own = range(first, utf8.count(b"\n", 0, _content_end(utf8, block.end)) + 1)
            for index in own:
                lines[index] = f"{marker if index == first else ' '} {lines[index].lstrip()}"
    return lines


def _content_end(text: bytes, offset: int) -> int:
    return len(text[:offset].rstrip())
