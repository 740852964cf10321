"""The ids of a series, such as `REQ-12`: where they are cited, and where they are defined."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache

from mnemo.extract.facts import Member, Status
from mnemo.extract.formats.markdown.blocks import CODE, HEADING, PARAGRAPH, ROW, Block
from mnemo.extract.formats.markdown.outline import is_local
from mnemo.extract.passage import Passage
from mnemo.extract.scanners.references import DASHES, is_part_of_a_name, spellings
from mnemo.extract.scanners.status import labelled_status
from mnemo.extract.scanners.status_words import state_of
from mnemo.model.refs import MEMBER, Ref

FILE, ITEM = "file", "item"
NUMBER = r"[0-9]{1,9}+[a-z]?+(?:\.[0-9]{1,4}+)*+(?![A-Za-z0-9_])"
_OPENING = r"(?:\[[ xX]\] )?[\W_]{0,3}"
# `REQ-3 depends on it` and `REQ-3, REQ-4` only start with a citation.
_GOES_ON = r"[,/]|['’]s| (?:[a-z]|&)|-[0-9]"


@cache
def id_pattern(prefixes: tuple[str, ...]) -> re.Pattern[str]:
    listed = "|".join(re.escape(each) for prefix in prefixes for each in spellings(prefix))
    return re.compile(rf"(?<![A-Za-z0-9_])(?<![A-Z]-)(?:{listed})[-_{DASHES}]{NUMBER}")


def canonical(written: str, prefixes: Sequence[str]) -> str:
    """`req_7` as `REQ-7`."""
    prefix, number = split_id(written)
    own = (each for each in prefixes if prefix in spellings(each))
    return f"{prefix if prefix in prefixes else next(own, prefix)}-{number}"


def split_id(written: str) -> tuple[str, str]:
    prefix, _, number = re.sub(f"[_{DASHES}](?=[0-9][^_]*$)", "-", written).rpartition("-")
    return prefix, number


def member_key(written: str) -> str:
    """`REQ-007` and `REQ-7` are one id."""
    prefix, number = split_id(written)
    return f"{prefix}-{re.sub(r'^0+(?=[0-9])', '', number)}"


def id_in_name(name: str, prefixes: Sequence[str]) -> str:
    """The id that a file's name opens with."""
    found = (
        (p, re.match(rf"(?i){re.escape(p)}[-_]?([0-9]{{1,9}}[a-z]?)[-_. ]", name)) for p in prefixes
    )
    return next((f"{prefix}-{number[1]}" for prefix, number in found if number), "")


def cited_members(passage: Passage, prefixes: tuple[str, ...]) -> Iterator[Ref]:
    for match in id_pattern(prefixes).finditer(passage.prose):
        link = passage.link_at(match.start())
        is_file = re.match(r"[\w-]*\.md\b", passage.text[match.end() : match.end() + 100])
        name = canonical(match[0], prefixes)
        is_name = name != match[0] and is_part_of_a_name(passage.text, *match.span())
        if not is_file and not is_name and (link is None or is_local(link.destination)):
            yield Ref(MEMBER, name, *passage.span(*match.span()))


def read_members(blocks: Sequence[Block], prefixes: tuple[str, ...], size: int) -> Iterator[Member]:
    opening = re.compile(f"{_OPENING}({id_pattern(prefixes).pattern})")
    headings, table = [block.start for block in blocks if block.kind == HEADING] + [size], 0
    for index, block in enumerate(blocks):
        table = table if index and blocks[index - 1].kind == ROW else block.start
        match = opening.match(block.text) if block.kind != CODE else None
        if match is None:
            continue
        name = canonical(match[1], prefixes)
        span, goes_on = block.span(*match.span(1)), re.match(_GOES_ON, block.text[match.end() :])
        if block.kind == HEADING:
            until = headings[bisect_right(headings, block.start, hi=len(headings) - 1)]
            body = [each for each in blocks[index + 1 : index + 4] if each.start < until]
            status = next(filter(None, (_status(each, prefixes) for each in body)), None)
            yield Member(name, HEADING, *span, until, block.level, status)
        elif block.kind == ROW and not goes_on:
            yield Member(name, ROW, *span, block.end, table)
        elif block.kind == PARAGRAPH and (block.bold or (block.opens_item and not goes_on)):
            yield Member(name, ITEM, *span, block.end, block.lists[-1] if block.lists else -1)


def _status(block: Block, prefixes: tuple[str, ...]) -> Status | None:
    span = labelled_status(block)
    if span is None:
        return None
    text = block.text[span[0] : span[1]]
    start, end = block.span(*span)
    successors = tuple(canonical(each, prefixes) for each in id_pattern(prefixes).findall(text))
    return Status(*state_of(text), successors, start=start, end=end)
