"""The edits to Markdown text that mutations make."""

import re
import textwrap
from collections.abc import Sequence

from mnemo.core.model.errors import RefusedError
from mnemo.core.model.facts import Entry, LedgerOptions, Section
from mnemo.core.model.ordering import natural_order
from mnemo.core.model.refs import Splice
from mnemo.core.model.text import line_start
from mnemo.formats.markdown.blocks import HEADING, PARAGRAPH, ROW, Block, read_blocks
from mnemo.prose.entries import NUMBERED
from mnemo.prose.ledger import is_changelog_title, read_ledger
from mnemo.prose.status import labelled_status

# `Status: `, `**Status**: ` or `**Status:** `.
_STATUS_LABEL = rb"(?i)\**status\W*?:\**[ \t]*"


def body_span(text: bytes, section: Section, *, nested: bool = False) -> tuple[int, int]:
    """Return the span from the end of a section's heading to the next heading, or the text's end.

    With `nested`, the span includes the section's subsections.
    """
    headings = [block for block in read_blocks(text) if block.kind == HEADING]
    own_heading = next(heading for heading in headings if heading.end >= section.start)
    start = _content_end(text, own_heading.end)
    for heading in headings:
        is_included = nested and heading.level > own_heading.level
        if heading.start > own_heading.start and not is_included:
            return start, line_start(text, heading.start)
    return start, len(text)


def block_between(text: bytes, start: int, end: int, block: str) -> Splice:
    """Return the edit that puts `block` in the place of a span, with a blank line on each side."""
    start = _content_end(text, start)
    before = "\n\n" if start and block else ""
    after = "\n\n" if end < len(text) else "\n"
    return Splice(start, end, before + block + after)


def appended(text: bytes, end: int, block: str) -> Splice:
    """Return the edit that adds `block` after the last content before the offset `end`."""
    return block_between(text, end, end, block)


def tidy(body: str) -> str:
    """Return `body` with LF line ends, and no blank lines at either end. Indentation is kept."""
    return re.sub(r"\A\s*\n", "", body.replace("\r\n", "\n")).rstrip()


def with_status(text: bytes, section: Section, status: str) -> Splice:
    """Return the edit that sets a section's `Status:` line, adding one if it has none."""
    start, end = body_span(text, section)
    for block in read_blocks(text):
        if not start <= block.start < end:
            continue
        if span := _status_span(text, block):
            return Splice(*span, status)
    return Splice(start, start, f"\n\n**Status**: {status}")


def _status_span(text: bytes, block: Block) -> tuple[int, int] | None:
    """Return the span of the words after a block's `Status:` label, or None if it has none."""
    in_block = labelled_status(block)
    if not in_block:
        return None
    label = re.compile(_STATUS_LABEL).search(text, block.start, block.end)
    if not label:
        return None
    words_start, words_end = in_block
    if words_start < words_end:
        # Not the block's end: in `**Status: x**` the closing marker is still to come.
        _, end = block.span(words_start, words_end)
    else:
        end = block.end
    return label.end(), max(label.end(), _content_end(text, end))


def with_entry(text: bytes, options: LedgerOptions, headline: str, body: str) -> Splice:
    """Return the edit that adds an entry to a doc's changelog, styled like the newest one there.

    It goes first if the changelog runs from newest to oldest, and otherwise last.
    """
    blocks = read_blocks(text)
    ledger = read_ledger(text, blocks, options)
    numbered = [entry for entry in ledger.entries if entry.kind == NUMBERED]
    if not numbered:
        return _with_first_entry(text, blocks, options, _bullet_entry("- ", headline, body))
    # Rows and paragraphs may only sum up the full entries.
    entries = [entry for entry in numbered if not entry.is_brief] or numbered
    newest_first = natural_order(entries[0].id) > natural_order(entries[-1].id)
    newest = entries[0] if newest_first else entries[-1]
    # The block that the newest entry starts with.
    opening = next(block for block in reversed(blocks) if block.start <= newest.offsets[0])
    entry = _entry_like(text, opening, headline, body)
    gap = "\n" if opening.opens_item else "\n\n"
    if newest_first:
        start = line_start(text, opening.start)
        return Splice(start, start, entry + gap)
    end = _entry_end(text, blocks, newest)
    if end >= len(text):
        entry += "\n"
    return Splice(end, end, gap + entry)


def _with_first_entry(
    text: bytes, blocks: Sequence[Block], options: LedgerOptions, entry: str
) -> Splice:
    """Return the edit that puts an entry under the changelog's heading, adding that if need be."""
    for block in blocks:
        if block.kind == HEADING and is_changelog_title(block.text, options.titles):
            # A stand-in for `body_span`, which finds the heading by `start` alone. A heading's
            # block may start where the one before it ends, so point inside it.
            changelog = Section(
                id="",
                number="",
                title="",
                level=block.level,
                parent=-1,
                start=block.start + 1,
                end=block.end,
            )
            _, end = body_span(text, changelog)
            return appended(text, end, entry)
    return appended(text, len(text), f"## {options.titles[0]}\n\n{entry}")


def _entry_like(text: bytes, opening: Block, headline: str, body: str) -> str:
    """Return the Markdown of a new changelog entry, in the style of an existing one.

    `opening` is that entry's first block, whose kind, heading level or bullet marker is copied.
    """
    if opening.kind == ROW:
        raise RefusedError("this changelog is a table", hint="add the row by hand")
    if not opening.opens_item:
        bullets = "\n".join(_as_list(body, "-"))
        title = f"{'#' * opening.level} {headline}" if opening.level else f"**{headline}**"
        return f"{title}\n\n{bullets}"
    if bullet := re.match(rb"\s*[-*+] ", text[line_start(text, opening.start) :]):
        return _bullet_entry(bullet[0].decode(), headline, body)
    return _bullet_entry("- ", headline, body)


def _entry_end(text: bytes, blocks: Sequence[Block], entry: Entry) -> int:
    """Return the offset after the changelog's last entry, where a new one is to be inserted.

    If a `---` rule and a footer follow the entry, that is before the rule.
    """
    if entry.footer_length:
        for block in reversed(blocks):
            if block.kind == "rule":
                return _content_end(text, block.start)
    return _content_end(text, entry.until)


def _bullet_entry(marker: str, headline: str, body: str) -> str:
    """Write an entry as one bullet, with its body as a list nested below it."""
    indent = " " * len(marker)
    lines = [marker + headline]
    for line in _as_list(body, marker.strip()):
        if line:
            lines.append(indent + line)
        else:
            lines.append("")
    return "\n".join(lines)


def _as_list(body: str, marker: str) -> list[str]:
    """Return the lines of `body` as a list: each paragraph becomes a bullet with this marker.

    Wrapping, nesting and code stay as they are written.
    """
    text = textwrap.dedent(tidy(body))
    utf8 = text.encode()
    lines = text.split("\n")
    for block in read_blocks(utf8):
        if block.kind == HEADING:
            raise RefusedError("an entry's body cannot hold a heading", hint="make it a bullet")
        first_line = utf8.count(b"\n", 0, block.start)
        opens_outer_item = block.opens_item and len(block.enclosing_items) == 1
        is_nested = block.enclosing_items or block.quoted or block.footnote
        if opens_outer_item:
            lines[first_line] = re.sub(r"\A[-*+](?= )", marker, lines[first_line])
        elif block.kind == PARAGRAPH and not is_nested:
            last_line = utf8.count(b"\n", 0, _content_end(utf8, block.end))
            for index in range(first_line, last_line + 1):
                line_prefix = marker if index == first_line else " "
                lines[index] = f"{line_prefix} {lines[index].lstrip()}"
    return lines


def _content_end(text: bytes, offset: int) -> int:
    """Move an offset back over any white space before it."""
    return len(text[:offset].rstrip())
