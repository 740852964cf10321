"""The ids of a series, such as `REQ-12`: how they are written, and what defines them."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from mnemo.core.model.facts import Member, Status
from mnemo.formats.markdown.blocks import CODE, HEADING, PARAGRAPH, ROW, Block
from mnemo.prose.references import DASHES, spellings
from mnemo.prose.status_words import may_name_successors, state_of

FILE, ITEM = "file", "item"
# `12`, `12a` or `12.3`.
NUMBER = r"[0-9]{1,9}+[a-z]?+(?:\.[0-9]{1,4}+)*+(?![A-Za-z0-9_])"
# What may precede the id that a block defines: a checkbox, then a bracket or an emoji.
_OPENING = r"(?:\[[ xX]\] )?[\W_]{0,3}"
# `REQ-3 depends on it` and `REQ-3, REQ-4` only start with a citation.
_CITATION_GOES_ON = r"[,/]|['’]s| (?:[a-z]|&)|-[0-9]"
# How many blocks below a heading may give its status.
_MAX_BLOCKS_TO_STATUS = 3
# Each citation of an id is taken apart several times.
_IDS_REMEMBERED = 4096


@cache
def id_pattern(prefixes: tuple[str, ...]) -> re.Pattern[str]:
    """Return a pattern for an id with any of the prefixes, such as `REQ-7` or `req_7`."""
    alternatives: list[str] = []
    for prefix in prefixes:
        alternatives += map(re.escape, spellings(prefix))
    any_prefix = "|".join(alternatives)
    return re.compile(rf"(?<![A-Za-z0-9_])(?<![A-Z]-)(?:{any_prefix})[-_{DASHES}]{NUMBER}")


def canonical(written: str, prefixes: Sequence[str]) -> str:
    """Return an id with a hyphen and its prefix as configured: `REQ-7` for `req_7`."""
    prefix, number = split_id(written)
    if prefix not in prefixes:
        for configured in prefixes:
            if prefix in spellings(configured):
                return f"{configured}-{number}"
    return f"{prefix}-{number}"


@lru_cache(maxsize=_IDS_REMEMBERED)
def split_id(written: str) -> tuple[str, str]:
    """Return the prefix and the number of an id: `req` and `7` for `req_7`."""
    hyphenated = re.sub(f"[_{DASHES}](?=[0-9][^_]*$)", "-", written)
    prefix, _, number = hyphenated.rpartition("-")
    return prefix, number


@lru_cache(maxsize=_IDS_REMEMBERED)
def member_key(written: str) -> str:
    """Return the form in which ids are compared: `REQ-7` for `REQ-007`."""
    prefix, number = split_id(written)
    unpadded = re.sub(r"^0+(?=[0-9])", "", number)
    return f"{prefix}-{unpadded}"


def id_in_name(name: str, prefixes: Sequence[str]) -> str:
    """Return the id that a file's name opens with, if any: `REQ-7` for `req7-login.md`."""
    for prefix in prefixes:
        if match := re.match(rf"(?i){re.escape(prefix)}[-_]?([0-9]{{1,9}}[a-z]?)[-_. ]", name):
            return f"{prefix}-{match[1]}"
    return ""


def read_members(blocks: Sequence[Block], prefixes: tuple[str, ...], size: int) -> Iterator[Member]:
    """Yield each place where a doc defines an id such as `REQ-12`, by opening a block with it.

    The block is a heading, a table row, a list item or a paragraph that opens in bold. `prefixes`
    are those of the series, such as `REQ`. `size` is the file's length in bytes.
    """
    opening = re.compile(f"{_OPENING}({id_pattern(prefixes).pattern})")
    heading_starts = [block.start for block in blocks if block.kind == HEADING]
    table_start = 0
    for index, block in enumerate(blocks):
        if index == 0 or blocks[index - 1].kind != ROW:
            table_start = block.start
        if block.kind == CODE:
            continue
        match = opening.match(block.text)
        if match is None:
            continue
        member_id = canonical(match[1], prefixes)
        span = block.span(*match.span(1))
        # `REQ-3 depends on it` and `REQ-3, REQ-4` start with an id but do not define it.
        is_citation = re.match(_CITATION_GOES_ON, block.text[match.end() :])
        if block.kind == HEADING:
            until = _next_heading_start(heading_starts, block.start, size)
            status = _first_status(
                blocks[index + 1 : index + 1 + _MAX_BLOCKS_TO_STATUS], until, prefixes
            )
            yield Member(member_id, HEADING, *span, until, group=block.level, status=status)
        elif block.kind == ROW and not is_citation:
            yield Member(member_id, ROW, *span, until=block.end, group=table_start)
        elif block.kind == PARAGRAPH and (
            block.bold_lead_length or (block.opens_item and not is_citation)
        ):
            list_start = block.enclosing_lists[-1] if block.enclosing_lists else -1
            yield Member(member_id, ITEM, *span, until=block.end, group=list_start)


def _next_heading_start(heading_starts: Sequence[int], offset: int, size: int) -> int:
    """Return where the first heading after `offset` starts, or `size` if there is none."""
    following = bisect_right(heading_starts, offset)
    if following == len(heading_starts):
        return size
    return heading_starts[following]


def _first_status(blocks: Sequence[Block], until: int, prefixes: tuple[str, ...]) -> Status | None:
    """Return the status in the first block with a `Status:` label before the offset `until`.

    An id with one of `prefixes` may be its successor, as in `Status: superseded by REQ-9`.
    """
    # Every check of a series imports this module, and few of them parse a doc.
    from mnemo.prose.status import labelled_status
    from mnemo.prose.successors import ids_before_remark

    for block in blocks:
        if block.start >= until:
            continue
        span = labelled_status(block)
        if span is None:
            continue
        start, end = span
        text = block.text[start:end]
        start_byte, end_byte = block.span(start, end)
        status = Status(*state_of(text), start=start_byte, end=end_byte)
        if not may_name_successors(status):
            return status
        cited = ids_before_remark(id_pattern(prefixes), text)
        return status._replace(successors=tuple(canonical(each, prefixes) for each in cited))
    return None
