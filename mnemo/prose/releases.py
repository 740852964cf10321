"""The headings of release notes."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mnemo.core.model.facts import Mark
from mnemo.formats.markdown.blocks import Block, is_heading, section_of
from mnemo.prose.dates import DATE, WEEKDAY

# `2`, `1.2.0`, `1.2.0-rc.1` or `1.2.post1`.
_VERSION = r"((?>[0-9]+(?:\.[0-9]+)*(?:(?:[-+]|\.?[A-Za-z])(?:[\w.+-]*\w)?)?))(?!\w)"
# A heading that opens with its version: `v2`, `[1.2.0]` or `7 (2024-03-01)`. A "2.0 migration
# guide" is no release.
VERSION_FIRST = (
    r"\[?(?:[Vv]ersion\s+|[Vv]|(?=[0-9]+\.[0-9]|(?<=\[)[0-9]{1,3}\]|[0-9]{1,3} \([0-9]{4}-))"
    rf"{_VERSION}(?!.*\b(?i:migration|upgrad(?:e|ing)) (?i:guide|notes)\Z)"
)
# A version after a name, a date, an emoji or a tag's prefix, as in `kiln-core v1.2.0`. No plain
# words go on from it.
_VERSION_LATER = (
    r"(.{1,80}?)(?:(?<![^\W_])(?i:v\.?|version |release )|(?<![^\W_])(?<!\.)(?=[0-9]+\.[0-9]))"
    rf"{_VERSION}(?!\s+(?!(?i:released?|on|is|final|stable|lts|beta|alpha|rc)\b|{DATE})[^\W\d])"
)
# Words before a version that make the heading a topic, as in "Upgrading to 2.0".
_TOPIC = (
    r"(?i)\b(?:migrat|upgrad|updat|bump|drop|support|requir|remov|deprecat|port|compat|breaking"
    r"|unreleas|upcoming|next|planned|roadmap|in (?:dev|progress))\w*[\s:]|\bunreleased\b"
    r"|\b(?:from|to|with|before|after|since|than|step|phase|section)\W*\Z"
)
UNRELEASED = r"(?i)\W*(?:unreleased|upcoming|next|in (?:development|progress)|main|master|head)\b"
_CATEGORY = r"(?i)\W*(?:⚠\W*)?(?:bug ?fixes|features|performance|reverts|breaking changes)"
_UNRELEASED_HEADING = r"(?i:\W*unreleased)"
# What stands before a version and is no package's name: an emoji's code, a date, or "Release".
_NOT_A_PACKAGE = rf"(?i):\w+:|{WEEKDAY}?{DATE}|\b(?:release|version)d?\b"
_DAY_HEADING = rf"\W*(?:[Rr]eleased? )?{WEEKDAY}?({DATE})"
_MAX_HEADING_LENGTH = 200


class Release(NamedTuple):
    version: str
    # The package, where the heading names one.
    package: str
    # The indexes of its heading and of the blocks under it.
    blocks: list[int]


def read_releases(blocks: Sequence[Block]) -> Iterator[Release]:
    """Yield a release for each heading that gives a version.

    A release is yielded at its heading, and its `blocks` fill up as the iteration goes on.
    """
    current: Release | None = None
    # The heading of the current release, or of the "Unreleased" section that the block is in.
    open_heading: Block | None = None
    # What comes right below that heading.
    first_below: Block | None = None
    for index, block in enumerate(blocks):
        if index and blocks[index - 1] is open_heading:
            first_below = block
        if is_heading(block):
            if open_heading and _ends_release(block, open_heading, first_below):
                current = open_heading = None
            if release := _release_opened_by(blocks, index, open_heading):
                current, open_heading = release, block
                yield release
            elif re.match(_UNRELEASED_HEADING, block.text):
                current, open_heading = None, block
        if current:
            current.blocks.append(index)


def first_release_heading(blocks: Sequence[Block]) -> int:
    """Return the index at which the releases with headings start, or else the number of blocks.

    The heading for unreleased changes above them counts as the first.
    """
    unreleased = len(blocks)
    for index, block in enumerate(blocks):
        if not is_heading(block):
            continue
        if _release_opened_by(blocks, index, enclosing_heading=None):
            return min(index, unreleased)
        if re.match(_UNRELEASED_HEADING, block.text):
            unreleased = min(index, unreleased)
    return len(blocks)


def _release_opened_by(
    blocks: Sequence[Block], index: int, enclosing_heading: Block | None
) -> Release | None:
    """Return the release that the heading at `index` opens, with no blocks yet, or None.

    The heading starts with a version (`v1.2.0`), or has one after a name or date (`kiln v1.2.0`).
    `enclosing_heading` is that of the release or "Unreleased" section that it is under, if any.
    """
    if blocks[index].hidden:
        return None
    text = _heading_text(blocks[index])
    if match := re.match(VERSION_FIRST, text):
        return Release(match[1], package="", blocks=[])
    match = re.match(_VERSION_LATER, text)
    if match is None:
        return None
    before_version, version = match.groups()
    # "Upgrading to 2.0" has a version, but is no release.
    if re.search(_TOPIC, before_version):
        return None
    package = _package_name(before_version)
    if not re.search(DATE, text):
        # `Python 3.12` within a release is a topic, and `Kiln 2.0` above releases is a title.
        is_topic = enclosing_heading and package
        if is_topic or _has_releases_below(blocks, index, before_version):
            return None
    return Release(version, package, blocks=[])


def _heading_text(heading: Block) -> str:
    return heading.text.strip()[:_MAX_HEADING_LENGTH]


def _package_name(before_version: str) -> str:
    """Return the package that the words before a version name: `kiln-core` for `Kiln Core v`."""
    words = re.sub(_NOT_A_PACKAGE, " ", before_version).casefold()
    return "-".join(re.findall(r"[^\W_]+", words))


def _has_releases_below(blocks: Sequence[Block], heading_index: int, before_version: str) -> bool:
    """Say whether a heading like `Kiln 2.0` has releases under it, and so is only their title.

    It has if a subheading opens with a version, with "Unreleased", or with the same words as this
    heading has `before_version` (here `Kiln `) and then a version.
    """
    pattern = f"{VERSION_FIRST}|{_UNRELEASED_HEADING}|{re.escape(before_version)}[0-9v]"
    for index in section_of(blocks, heading_index):
        if is_heading(blocks[index]) and re.match(pattern, _heading_text(blocks[index])):
            return True
    return False


def _ends_release(heading: Block, release: Block, first_below: Block | None) -> bool:
    """Say whether a heading has the rank of a release's or a higher one, and is no category of it.

    Some generators put a patch release and its `Bug Fixes` at the same level. In reStructuredText,
    one misplaced underline can rank every `Added` above the release that it directly follows.
    """
    if heading.level > release.level:
        return False
    # At `#` or `##`, it ends the release whatever it says.
    if heading.level <= 2:
        return True
    if heading.level == release.level:
        return not re.match(_CATEGORY, heading.text)
    is_like_first = first_below is not None and first_below.level == heading.level
    return not is_like_first or bool(re.search("[0-9]", heading.text))


def repeated_unreleased(blocks: Sequence[Block]) -> Iterator[Mark]:
    """Yield each heading for unreleased changes that repeats one under the same parent heading."""
    # By level, the words of such headings since the last heading of a higher rank.
    seen: dict[int, set[str]] = {}
    for block in filter(is_heading, blocks):
        seen = {level: titles for level, titles in seen.items() if level <= block.level}
        if re.match(_UNRELEASED_HEADING, block.text):
            title = " ".join(re.findall(r"\w+", block.text.casefold()))
            if title in seen.setdefault(block.level, set()):
                yield Mark(title, *block.span(0, len(block)))
            seen[block.level].add(title)


def dated_releases(blocks: Sequence[Block]) -> Iterator[Release]:
    """Yield a release for each heading that is a day, for notes that have no versions."""
    release_end = 0
    for index, block in enumerate(blocks):
        if index < release_end or not is_heading(block):
            continue
        if day := re.match(_DAY_HEADING, block.text):
            release_end = section_of(blocks, index).stop
            yield Release(day[1], package="", blocks=list(range(index, release_end)))
