"""A decision record as one frozen entry."""

import re
from collections.abc import Iterator, Sequence

from mnemo.core.model.facts import Entry
from mnemo.formats.markdown.blocks import HEADING, Block
from mnemo.prose.entries import FROZEN_DECISION, EntryBlocks, with_text

# The `ADR-0007: ` or `7. ` that a decision's title opens with.
_DECISION_NUMBER = r"^(?:[A-Za-z]+[ -]?)?[0-9]+[a-z]?\b\W*"
_BEFORE_LABEL = r"\n(?=\w[\w -]{1,20}:)"
_STATUS_FIELD = r"(?i)\W*(?:status|super[sc]ede|amend)"
# No sentence ends with one of these.
_OPEN_ENDING = r"(?:\b(?:by|and|the|of|on|in|at|to|for|with)|,|[sc]eded)\s*\Z"


def whole_file_entry(utf8: bytes, blocks: Sequence[Block], left_out: Sequence[Block]) -> Entry:
    """Return a decision record as one frozen entry, so that later edits to it can be reported.

    Its status and the number in its title may change, and are dropped. `left_out` has the blocks
    that state the status. The entry's id is empty, because the file's name gives it.
    """
    status_blocks = set(left_out)
    kept = []
    for index, block in enumerate(blocks):
        if block not in status_blocks and not re.fullmatch(r"(?i)\W*status\W*", block.text):
            kept.append(index)
    entry = with_text(utf8, blocks, EntryBlocks(FROZEN_DECISION, id="", blocks=kept))
    items, offsets = list(entry.items), list(entry.offsets)
    if items and blocks[kept[0]].kind == HEADING:
        items[0] = re.sub(_DECISION_NUMBER, "", items[0])
    # Other fields that share a block with the status, such as `Date:`, do stay frozen.
    for block in left_out:
        for field in _fields_beside_status(block):
            items.append(field)
            offsets.append(block.start)
    return entry._replace(items=tuple(items), offsets=tuple(offsets), footer_length=0)


def _fields_beside_status(block: Block) -> Iterator[str]:
    """Yield the text in a decision's status block that is not the status, and so stays frozen.

    For a paragraph with the lines `Status: accepted` and `Date: 2024-03-01`, that is the second.
    """
    fields = re.split(_BEFORE_LABEL, block.text)
    for field in fields:
        # A block with no further label opens with the status, whether or not it says `Status:`.
        if len(fields) == 1 or re.match(_STATUS_FIELD, field):
            field = _text_after_status(field)
        if field.strip():
            yield " ".join(field.split())


def _text_after_status(text: str) -> str:
    """Drop the status that opens a decision's `text`, and return the rest, which may not change.

    The status is the first line, as `Status: superseded by`, and the lines that it wraps onto. A
    line continues the one above if that ends in mid-sentence (as with "by" or a comma), or if it
    starts with a small letter, a digit or a bracket.
    """
    lines = text.split("\n")
    for index in range(1, len(lines)):
        previous, line = lines[index - 1], lines[index]
        is_wrapped = re.search(_OPEN_ENDING, previous) or re.match("[a-z0-9(]", line)
        if not is_wrapped:
            return "\n".join(lines[index:])
    return ""
