"""What a decision record says besides its status: the number in its title, and whether more."""

import re
from collections.abc import Iterator, Sequence

from mnemo.core.model.facts import FrontMatter, Mark, Record, Status
from mnemo.formats.markdown.blocks import HEADING, Block, is_heading
from mnemo.prose.references import DASHES, decision_id

_NUMBER = r"(?P<number>[0-9]{1,9}[a-z]?)"
# What ends a title's number: `7. Gas`, `7: Gas` or `7 — Gas`, and not `7.1`, `7-bit` or `7 ways`.
_AFTER_NUMBER = rf"\s*\Z|[.)](?:\s|\Z)|\s*[:：|\]]|\s+[-{DASHES}]|[—–]\D"
_SPELLED_OUT = r"(?i:(?:architectur\w+ )?decision(?: record)?:?) #?"
_ID_KEYS = ("id", "number", "adr")
# What stands where the text is yet to be written.
_PLACEHOLDER = (
    r"(?i)[\W_]*+(?:(?:todo|tb[acd]|wip|placeholder|lorem ipsum)\b.{0,60}|to be \w+|coming soon"
    r"|stub|reserved|n/a|none|empty|removed|deleted|\w?)[\W_]*+"
)
# `Date: 2024-03-01` and its like say nothing of what was decided.
_METADATA = r"(?im)^[^\w\n]*+(?:date|status|deciders?|authors?|tags)\b[ :|].*"
# A field of front matter with this many words may hold the decision itself.
_SENTENCE_WORDS = 5


def read_record(
    blocks: Sequence[Block],
    status: Status,
    status_blocks: Sequence[Block],
    front: FrontMatter,
    prefix: str,
) -> Record:
    """Return the facts of a decision record. `prefix` is what decisions are cited by."""
    headings = [block for block in blocks if is_heading(block)]
    has_text = any(body_texts(blocks, status_blocks)) or _has_sentence(front)
    return Record(
        numbers=tuple(_own_numbers(headings, front, prefix)),
        has_text=has_text,
        is_stub=not has_text and not _is_title_and_status(blocks, status, status_blocks, front),
        is_blank=not front.fields and not any(re.search(r"\w", block.text) for block in blocks),
    )


def _is_title_and_status(
    blocks: Sequence[Block], status: Status, status_blocks: Sequence[Block], front: FrontMatter
) -> bool:
    """Tell whether a record has just a title and a status, which is enough to record a decision.

    A template's empty section, or a `TBD`, shows that more was to come.
    """
    titles = list(front.values("title"))
    for block in blocks:
        if block in status_blocks or not re.search(r"\w", re.sub(_METADATA, "", block.text)):
            continue
        if block.kind != HEADING:
            return False
        if not re.fullmatch(r"(?i)\W*status\W*", block.text):
            titles.append(block.text)
    return bool(status.phrase) and 0 < len(titles) <= 1 + bool(front.field("title"))


def body_texts(blocks: Sequence[Block], status_blocks: Sequence[Block]) -> Iterator[str]:
    """Yield the text of a record, less its headings, status, dates and placeholders."""
    for block in blocks:
        if block.kind == HEADING or block.hidden:
            continue
        text = re.sub(_METADATA, "", block.text)
        if block in status_blocks:
            # The decision may follow its status with no blank line between.
            text = "\n".join(text.split("\n")[1:])
        if not re.fullmatch(_PLACEHOLDER, text):
            yield text


def _has_sentence(front: FrontMatter) -> bool:
    for field in front.fields:
        is_long = len(" ".join(field.values).split()) >= _SENTENCE_WORDS
        if is_long and field.key.lower() not in ("title", "status"):
            return True
    return False


def _own_numbers(headings: Sequence[Block], front: FrontMatter, prefix: str) -> Iterator[Mark]:
    """Yield the numbers that a record gives itself, in its front matter and in its title."""
    for field in front.fields:
        key = field.key.lower()
        if field.shape != "scalar" or key not in ("title", *_ID_KEYS):
            continue
        # A bare `id: 12` may be any tool's key.
        if number := _number_of_title(field.values[0], prefix, may_be_bare=key != "id"):
            yield Mark(number, field.start, field.end)
    if not headings:
        return
    title, *others = headings
    # `# 1. Context` is no title if `# 2. Decision` follows it.
    stands_alone = title.level == 1 and all(other.level > 1 for other in others)
    may_be_bare = stands_alone and not front.field("title")
    if number := _number_of_title(title.text, prefix, may_be_bare=may_be_bare):
        yield Mark(number, title.start, title.end)


def _number_of_title(title: str, prefix: str, *, may_be_bare: bool) -> str:
    """Return the `7` of `ADR-0007: Gas`, `0007 Gas` or, if it `may_be_bare`, `7. Gas`. Else ""."""
    marked = rf"(?i:{re.escape(prefix)}|adr)[\s#_{DASHES}-]*|(?=0[0-9])"
    # "ADR-7 revisited" is about that record, whereas "ADR-7 Use gas" is that record.
    match = re.match(rf"\W*(?:{marked}){_NUMBER}(?:{_AFTER_NUMBER}|\s+[A-Z])", title)
    if match is None and may_be_bare:
        match = re.match(rf"(?:{_SPELLED_OUT}|(?![0-9]{{4}})){_NUMBER}(?:{_AFTER_NUMBER})", title)
    return decision_id(match["number"]) if match else ""
