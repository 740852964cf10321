"""The headings of release notes."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mnemo.extract.formats.markdown.blocks import Block, is_heading, section_of
from mnemo.extract.scanners.dates import DATE, WEEKDAY

_NUMBER = r"((?>[0-9]+(?:\.[0-9]+)*(?:(?:[-+]|\.?[A-Za-z])(?:[\w.+-]*\w)?)?))(?!\w)"
_FIRST = (
    r"\[?(?:[Vv]ersion\s+|[Vv]|(?=[0-9]+\.[0-9]|(?<=\[)[0-9]{1,3}\]|[0-9]{1,3} \([0-9]{4}-))"
    rf"{_NUMBER}(?!.*\b(?i:migration|upgrad(?:e|ing)) (?i:guide|notes)\Z)"
)
# After a name, a date, an emoji or a tag's prefix. No plain words go on from it.
_LATER = (
    r"(.{1,80}?)(?:(?<![^\W_])(?i:v\.?|version |release )|(?<![^\W_])(?<!\.)(?=[0-9]+\.[0-9]))"
    rf"{_NUMBER}(?!\s+(?!(?i:released?|on|is|final|stable|lts|beta|alpha|rc)\b|{DATE})[^\W\d])"
)
_NO_NAME = (
    r"(?i)\b(?:migrat|upgrad|updat|bump|drop|support|requir|remov|deprecat|port|compat|breaking"
    r"|unreleas|upcoming|next|planned|roadmap|in (?:dev|progress))\w*[\s:]|\bunreleased\b"
    r"|\b(?:from|to|with|before|after|since|than|step|phase|section)\W*\Z"
)
UNRELEASED = r"(?i)\W*(?:unreleased|upcoming|next|in (?:development|progress)|main|master|head)\b"
_CATEGORY = r"(?i)\W*(?:⚠\W*)?(?:bug ?fixes|features|performance|reverts|breaking changes)"


class Release(NamedTuple):
    version: str
    # The package, where the heading names one.
    package: str
    blocks: list[int]


def read_releases(blocks: Sequence[Block]) -> Iterator[Release]:
    current: Release | None = None
    # The open release's heading, or that of what is unreleased.
    above: Block | None = None
    for index, block in enumerate(blocks):
        if is_heading(block):
            if above and block.level <= above.level and not _is_category(block, above):
                current = above = None
            if found := _opened(blocks, index, above):
                current, above = found, block
                yield current
            elif re.match(r"(?i)\W*unreleased", block.text):
                current, above = None, block
        if current:
            current.blocks.append(index)


def _opened(blocks: Sequence[Block], index: int, above: Block | None) -> Release | None:
    block = blocks[index]
    text = "" if block.hidden else block.text.strip()[:200]
    if plain := re.match(_FIRST, text):
        return Release(plain[1], "", [])
    named = re.match(_LATER, text)
    if named is None or re.search(_NO_NAME, named[1]):
        return None
    words = re.sub(rf"(?i):\w+:|{WEEKDAY}?{DATE}|\b(?:release|version)d?\b", " ", named[1])
    package = "-".join(re.findall(r"[^\W_]+", words.casefold()))
    if not re.search(DATE, text):
        # `Python 3.12` within a release is a topic, and `Kiln 2.0` above releases is a title.
        inside = (blocks[each] for each in section_of(blocks, index))
        titles = (each.text.strip()[:200] for each in inside if is_heading(each))
        is_title = any(
            re.match(f"{_FIRST}|(?i:\\W*unreleased)|{re.escape(named[1])}[0-9v]", t) for t in titles
        )
        if is_title or (above and package):
            return None
    return Release(named[2], package, [])


def _is_category(heading: Block, release: Block) -> bool:
    """Some generators put a patch release and its `Bug Fixes` at the same level."""
    return heading.level == release.level > 2 and bool(re.match(_CATEGORY, heading.text))


def dated_releases(blocks: Sequence[Block]) -> Iterator[Release]:
    """For notes with no versions, whose headings are days."""
    covered = 0
    for index, block in enumerate(blocks):
        day = is_heading(block) and re.match(
            rf"\W*(?:[Rr]eleased? )?{WEEKDAY}?({DATE})", block.text
        )
        if day and index >= covered:
            covered = section_of(blocks, index).stop
            yield Release(day[1], "", list(range(index, covered)))
