"""The status of a decision or section, as people write it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from mnemo.core.model.facts import ACTIVE, SUPERSEDED, Field, FrontMatter, Mark, Status
from mnemo.formats.markdown.blocks import CODE, HEADING, PARAGRAPH, ROW, Block
from mnemo.prose.references import decision_id
from mnemo.prose.status_words import (
    NOT_IN_FORCE,
    ONLY_A_PART,
    PARTLY_SUPERSEDED,
    SUPERSEDED_WORD,
    Step,
    is_known,
    latest,
    may_name_successors,
    state_of,
    steps,
)
from mnemo.prose.successors import decision_successors, ids_before_remark

_STATUS_NAME = r"(?:(?:current|decision|adr|record) )?status"
# `Status: ` at the start of a line, or after another field, as in `2024-03-01 · Status: `.
_LABEL = (
    rf"(?im)(?:^[^\w\n]{{0,4}}|(?<=\s[·•|—–]\s)|(?<=[0-9][,;.]\s))(?:{_STATUS_NAME}|state(?=:))"
    r"[ \t]*(?:[:：|=]|[-–—](?=\s))[\s|]*"
)
# Another field, such as `Date:`. `Superseded by:` is part of the status.
_NEXT_LABEL = r"(?:\n| \| )(?!Super[sc]eded.[Bb]y)[A-Z][A-Za-z_ -][\w -]{0,19}:"
# The heading of a section or a column: `2. Status`, `Status history`.
_STATUS_TITLE = rf"(?i)[\W\d]*{_STATUS_NAME}(?: history| log)?\W*"
_SUPERSEDED_BY = rf"(?i)\W{{0,4}}(?:this \w+ (?:is|was|has been) )?{SUPERSEDED_WORD}[ _-]by\b"
# A note near the top that retires the whole record, whatever its status still says.
_BANNER = (
    r"(?is)[^\w~\[☐]*(?:(?:note|warning|important|caution|update)\W+)?"
    r"(?P<subject>this (?:decision|record|adr) (?:is|was|has been) (?:now )?)?"
    rf"{SUPERSEDED_WORD} by\b[^\d\n]{{0,20}}[0-9]+\w*(?P<rest>.*)"
)
_SUPERSEDES_LINE = r"(?im)^\W{0,4}supersedes\b"
# How a template's field is left blank.
_BLANK_FIELD = r"(?i)[\W_]*+(?:\Z|(?:none|nothing|n/?a|nil|null|no|false|tb[ad]|not applicable)\b)"
_STATUS_REMARK = (
    r"(?i)\W*(?:(?:part(?:ial)?ly )?super[sc]ede|amend|accept|deprecat|propos|replac|retir|clarif)"
)
_SECTION_ID = r"§\s?[\w./-]*\w"
_TICKED = r"\[x\]|[☑☒✅]"
_LIMITED_TO_A_PART = r"§|\bpart|\bfor\b|\bsection|\bonly\b"
_CELL = r"(?:\A|(?<=\|)) *([^|]*?) *\|"
_STATUS_KEYS = ("status", "Status", "STATUS", "state")
_SUCCESSOR_KEYS = ("superseded_by", "superseded-by", "supersededBy")

# A table further down is about something else, such as the options.
_TABLE_REACH = 6
# How many of the first blocks may hold a `Supersedes` line.
_SUPERSEDES_REACH = 12
# How many blocks after a bare `Status:` may belong to its list.
_LIST_REACH = 11
_MAX_CANDIDATES = 3


class _StatusText(NamedTuple):
    """The characters of a block that give a status, such as `Accepted` in `Status: Accepted`."""

    block: Block
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.block.text[self.start : self.end]


def labelled_status(block: Block) -> tuple[int, int] | None:
    """Return the span of the text after a `Status:` label in the block, if it has one."""
    if "stat" not in block.text.lower():
        return None
    label = _status_label(block)
    if label is None:
        return None
    # With several cells after it, the label is the title of a column.
    if block.kind == ROW and "|" in block.text[label.end() :].strip(" |"):
        return None
    # A wrapped status runs on until the next `Label:` line.
    following = re.compile(_NEXT_LABEL).search(block.text, label.end())
    end = following.start() if following else len(block)
    return label.end(), end


def _status_label(block: Block) -> re.Match[str] | None:
    """Find `Status:` in a block, or an opening `Status` in bold, which needs no colon."""
    if block.kind == CODE:
        return None
    if label := re.search(_LABEL, block.text):
        return label
    if block.bold_lead_length and re.fullmatch(
        _STATUS_NAME, block.text[: block.bold_lead_length], re.IGNORECASE
    ):
        return re.match(rf"(?i){_STATUS_NAME}\s*", block.text)
    return None


def section_status(block: Block) -> Status | None:
    """Return the status in a block's `Status:` line, if it says superseded or removed.

    Otherwise the section is in force, and the result is None. Table rows are ignored.
    """
    span = labelled_status(block)
    if span is None or block.kind == ROW:
        return None
    start, end = span
    text = block.text[start:end]
    state, phrase = state_of(text)
    if state == ACTIVE:
        return None
    successors, links = _section_successors(text)
    return Status(state, phrase, successors, links, *block.span(start, end))


def with_named_successor(status: Status, block: Block) -> Status:
    """Return a section's status, with the successor if this later block is "Superseded by ..."."""
    if not re.match(_SUPERSEDED_BY, block.text):
        return status
    successors, links = _section_successors(block.text)
    return status._replace(successors=successors, links=links)


def _section_successors(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return what a retired section's status names as its successor, as `(section ids, others)`.

    "Superseded by §4" gives `(("4",), ())`, and "Superseded by ADR-7" gives `((), ("ADR-7",))`.
    """
    if cited := ids_before_remark(re.compile(_SECTION_ID), text):
        return tuple(section.removeprefix("§").strip() for section in cited), ()
    # Other rules check a successor that is not a section, so it is kept as written.
    if named := re.search(r"(?i)\bby\s+(\S.*)", text):
        return (), (named[1],)
    return (), ()


def decision_status(
    blocks: Sequence[Block], front: FrontMatter | None, prefix: str
) -> tuple[Status, list[Block]]:
    """Return a decision's status, and the blocks that state it.

    A status in the front matter wins over one in the text, unless only the text ends the decision.
    With neither, a "Superseded by" line or field is enough. `prefix` is what decisions are cited
    by, such as `ADR`.
    """
    front = front or FrontMatter()
    status_texts = _status_texts(blocks)
    banners = list(_banners(blocks))
    superseded_by_lines = [
        block for block in blocks if block in banners or _is_superseded_by_line(block)
    ]
    filled_lines = [line for line in superseded_by_lines if not _names_no_successor(line)]
    declared_successors = _declared_successors(front) + _successors_in_title(blocks)
    successor_texts: list[str] = []
    status = Status()
    if field := _status_field(front):
        # A list of values is read as a history, like `proposed → accepted`.
        text = " → ".join(field.values)
        step = latest(steps(text))
        status = Status(step.state, step.word, start=field.start, end=field.end)
        successor_texts.append(text[step.start :])
    if status_texts:
        in_body, text = _status_in_body(status_texts, filled_lines)
        ends_it = _has_ended(in_body) and not _has_ended(status)
        if field is None or (ends_it and _is_the_record_s_own(status_texts[0].block, blocks)):
            status, successor_texts = in_body, [text]
    if not status.phrase and (filled_lines or declared_successors):
        status = Status(SUPERSEDED, "superseded")
        if filled_lines and all(map(_supersedes_a_part, filled_lines)):
            status = Status(ACTIVE, PARTLY_SUPERSEDED)
    elif banners and status.state == ACTIVE and status.phrase != PARTLY_SUPERSEDED:
        status = status._replace(state=SUPERSEDED, phrase="superseded")
    if status.phrase == PARTLY_SUPERSEDED:
        # Each of several records may replace a part, in a line of its own.
        for block, start, end in status_texts[1:]:
            if _supersedes_a_part(block):
                successor_texts.append(_with_links(block, start, end))
    if may_name_successors(status):
        successor_texts += declared_successors
        successor_texts += [_with_links(line, 0, len(line)) for line in filled_lines]
        successors, links = decision_successors(successor_texts, prefix)
        status = status._replace(successors=successors, links=links)
    status = status._replace(supersedes=tuple(_predecessors(blocks, status_texts, front, prefix)))
    return status, _status_blocks(status_texts) + superseded_by_lines


def _is_the_record_s_own(status_block: Block, blocks: Sequence[Block]) -> bool:
    """Tell whether a status stands below the title or `Status`, and not below an option."""
    headings = [
        block for block in blocks if block.kind == HEADING and block.start < status_block.start
    ]
    return len(headings) < 2 or bool(re.fullmatch(_STATUS_TITLE, headings[-1].text))


def _has_ended(status: Status) -> bool:
    return status.state != ACTIVE or status.phrase in NOT_IN_FORCE


def _supersedes_a_part(block: Block) -> bool:
    """Say whether a block reads as "Superseded in part by 7" does."""
    _, word = state_of(block.text)
    return word == PARTLY_SUPERSEDED


def _banners(blocks: Sequence[Block]) -> Iterator[Block]:
    """Yield the first blocks that read as "Note: This decision has been superseded by ADR-7" does.

    Right below the title, and above any status in the text, "Superseded by ADR-7" is enough.
    """
    is_below_title = True
    for index, block in enumerate(blocks[:_TABLE_REACH]):
        if (index and block.kind == HEADING) or labelled_status(block):
            is_below_title = False
        match = re.match(_BANNER, block.text)
        if match is None or block.kind != PARAGRAPH or block.hidden:
            continue
        if _is_superseded_by_line(block) and _names_no_successor(block):
            continue
        if (match["subject"] or is_below_title) and not re.search(ONLY_A_PART, match["rest"]):
            yield block


def _is_superseded_by_line(block: Block) -> bool:
    """Say whether a block opens with "Superseded by", and is not a choice left unticked."""
    if block.kind == CODE or not re.match(_SUPERSEDED_BY, block.text):
        return False
    return not block.text.startswith(("[ ]", "☐"))


def _names_no_successor(line: Block) -> bool:
    """Say whether a "Superseded by" line names nothing, as in "Superseded by: none"."""
    successor = re.sub(_SUPERSEDED_BY, "", line.text, count=1)
    return bool(re.match(_BLANK_FIELD, successor))


def _declared_successors(front: FrontMatter) -> list[str]:
    """Return the values of the front matter's `superseded_by` that are not left blank."""
    values: list[str] = []
    for key in _SUCCESSOR_KEYS:
        values += front.values(key)
    return [value for value in values if not re.match(_BLANK_FIELD, value)]


def _successors_in_title(blocks: Sequence[Block]) -> list[str]:
    """Return the `ADR-3` of a title such as "Use linen (superseded by ADR-3)"."""
    if not blocks or blocks[0].kind != HEADING:
        return []
    return re.findall(rf"(?i)[(\[]{SUPERSEDED_WORD} by (\D{{0,12}}[0-9]+)[)\]]", blocks[0].text)


def _status_field(front: FrontMatter) -> Field | None:
    for key in _STATUS_KEYS:
        field = front.field(key)
        if field and field.values:
            return field
    return None


def _status_in_body(
    status_texts: list[_StatusText], superseded_by_lines: list[Block]
) -> tuple[Status, str]:
    """Return the current status that a decision's body gives, and the text that gives it.

    `status_texts` are the lines of its `Status` field or section. The returned text has its links
    as `[words](address)`, so that the caller can find successors in it.
    """
    (block, start, end), step = _current_step(status_texts)
    # In a history such as `Proposed → Accepted`, point at the current step.
    if step.word:
        start += step.start
    state = step.state
    # adr-tools leaves "Accepted" in place in some versions, and adds a line below it.
    is_superseded_below = any(
        later.block in superseded_by_lines and not _supersedes_a_part(later.block)
        for later in status_texts[1:]
    )
    # A status that opens with "Amended" or "Partly superseded" is more exact than that line.
    _, opening_word = state_of(status_texts[0].text)
    already_says_how_far_replaced = re.match(r"super[sc]eded|amend|part", opening_word)
    if is_superseded_below and not already_says_how_far_replaced:
        state = SUPERSEDED
    start_byte, end_byte = block.span(start, end)
    status = Status(state, step.word, start=start_byte, end=end_byte)
    return status, _with_links(block, start, end)


def _status_blocks(status_texts: list[_StatusText]) -> list[Block]:
    """Return the blocks that are about a decision's status, which may change after it is frozen.

    The first of `status_texts` always is. A `Status` section may go on with ordinary prose, so a
    later one counts only if it is like "Amended by 7", an unticked choice or a step of the history.
    """
    if not status_texts:
        return []
    blocks = [status_texts[0].block]
    for status_text in status_texts[1:]:
        text = status_text.block.text
        if re.match(_STATUS_REMARK, text) or text.startswith("[ ]") or _history_steps(status_text):
            blocks.append(status_text.block)
    return blocks


def _predecessors(
    blocks: Sequence[Block], status_texts: list[_StatusText], front: FrontMatter, prefix: str
) -> Iterator[Mark]:
    """Yield the number of each decision that this one replaces whole: "Supersedes ADR-3 and 4".

    Each comes with the offset at which that is said. `prefix` is what decisions are cited by, such
    as `ADR`. "Supersedes ADR-3 for Linux" replaces only a part, and is left out.
    """
    number = (
        rf"\W{{0,2}}(?:{re.escape(prefix)}[\s#-]*)?([0-9]{{1,9}}[a-z]?)\b(?![.-][0-9])\W{{0,2}}?"
    )
    # `(?<!ly )` rules out "partly supersedes" and "partially supersedes".
    supersedes_pattern = (
        rf"(?i)(?<!ly )\bsupersedes\b[ :|]*(?P<list>(?:{number}(?:,? and |, )?)+)(?P<rest>.*)"
    )
    for text, offset in sorted(_supersedes_texts(blocks, status_texts, front)):
        match = re.search(supersedes_pattern, text)
        if match is None or re.search(ONLY_A_PART, match["rest"]):
            continue
        for written in re.findall(number, match["list"]):
            yield Mark(decision_id(written), offset, offset)


def _supersedes_texts(
    blocks: Sequence[Block], status_texts: list[_StatusText], front: FrontMatter
) -> Iterator[tuple[str, int]]:
    """Yield each text that may say what a decision supersedes, and the offset to report it at.

    Those are its status blocks, a `Supersedes` line near the top, and its front matter's fields.
    """
    candidates = {status_text.block for status_text in status_texts}
    for block in blocks[:_SUPERSEDES_REACH]:
        if block.kind != CODE and re.search(_SUPERSEDES_LINE, block.text):
            candidates.add(block)
    for block in candidates:
        index = block.text.lower().find("supersedes")
        if index >= 0:
            offset, _ = block.span(index, index + 1)
            yield block.text, offset
    for field in front.fields:
        if field.key.lower() in ("status", "supersedes"):
            yield f"{field.key} {', '.join(field.values)}", field.start


def _status_texts(blocks: Sequence[Block]) -> list[_StatusText]:
    """Find where a decision's body gives its status, and return the lines or cells there.

    That is the first `Status:` line, table column or section with a known status such as
    "Accepted". If none of the first few has one, it is the first that has any text.
    """
    fallback: list[_StatusText] = []
    for status_texts in islice(_candidate_places(blocks), _MAX_CANDIDATES):
        if not status_texts:
            continue
        _, step = _current_step(status_texts)
        if is_known(step.state, step.word):
            return status_texts
        if not fallback:
            fallback = status_texts
    return fallback


def _current_step(status_texts: list[_StatusText]) -> tuple[_StatusText, Step]:
    """Return which of `status_texts` gives a decision's present status, and that status as a step.

    Together they may be a history ("Proposed 2024-01-05", "Accepted 2024-03-01"), in which each
    status is a step and the latest counts. They may also be choices with one of them ticked.
    """
    stated_in: dict[Step, _StatusText] = {}
    for status_text in status_texts:
        # Once a status has been found, later lines may be mere remarks, and are read more strictly.
        new_steps = _history_steps(status_text) if stated_in else steps(status_text.text)
        for step in new_steps:
            stated_in.setdefault(step, status_text)
    current = latest(list(stated_in))
    return stated_in.get(current, status_texts[0]), current


def _history_steps(status_text: _StatusText) -> tuple[Step, ...]:
    """Return the statuses in a later line of a `Status` section, or `()` if it is only a remark.

    "2024-03-01: Accepted" goes on with the history, and "Rejected the cache" does not. The line
    must be dated, ticked or a table row; a plain list item will do if it does not retire the
    decision.
    """
    history = steps(status_text.text)
    if not history:
        return ()
    first, block = history[0], status_text.block
    if not is_known(first.state, first.word):
        return ()
    if first.word == PARTLY_SUPERSEDED:
        return history
    is_dated_ticked_or_row = bool(first.day or block.kind == ROW or re.match(_TICKED, block.text))
    # `is_bare`: the status word has nothing after it but a date, or `by` someone.
    if first.state == ACTIVE:
        is_step = first.is_bare and (is_dated_ticked_or_row or block.opens_item)
    elif re.search(_LIMITED_TO_A_PART, status_text.text[first.start :]):
        # "Superseded by 7 for Linux" does not retire the whole decision.
        is_step = False
    else:
        is_step = is_dated_ticked_or_row and (first.is_bare or first.state == SUPERSEDED)
    if not is_step:
        return ()
    return history


def _candidate_places(blocks: Sequence[Block]) -> Iterator[list[_StatusText]]:
    """Yield the lines or cells of each place that may give a doc's status, from the top down.

    A place is a `Status:` line, the list under a bare `Status:`, a table's `Status` column or a
    `Status` section. A list may be empty. Nothing after such a section is looked at.
    """
    for index, block in enumerate(blocks):
        if block.kind == HEADING and re.fullmatch(_STATUS_TITLE, block.text):
            body = list(takewhile(lambda below: below.kind != HEADING, blocks[index + 1 :]))
            yield _status_column(body)
            yield _texts_in_section(body)
            return
        # A cheap test that skips most blocks. "tatus" matches both "Status" and "status".
        if "tatus" not in block.text and not re.search("TATUS|State:", block.text):
            continue
        span = labelled_status(block)
        if span and _StatusText(block, *span).text:
            yield [_StatusText(block, *span)]
        elif block.kind == PARAGRAPH and (span or re.fullmatch(_STATUS_TITLE, block.text)):
            yield _texts_below_label(blocks, index)
        opens_table = block.kind == ROW and (index == 0 or blocks[index - 1].kind != ROW)
        if opens_table and index < _TABLE_REACH:
            yield _status_column(blocks[index:])


def _texts_in_section(body: list[Block]) -> list[_StatusText]:
    """Return the text of each non-empty block of a `Status` section, after any `Status:` label."""
    status_texts = []
    for block in body:
        if block.text.strip():
            span = labelled_status(block) or (0, len(block))
            status_texts.append(_StatusText(block, *span))
    return status_texts


def _texts_below_label(blocks: Sequence[Block], label_index: int) -> list[_StatusText]:
    """Return the status that is written below a `Status:` label with nothing after its colon.

    That is the next paragraph or, if a list follows the label, each item of that list.
    """
    following = blocks[label_index + 1 : label_index + 1 + _LIST_REACH]
    if not following:
        return []
    first = following[0]
    if first.kind != PARAGRAPH or not first.text:
        return []
    # No new list starts after the label.
    if first.enclosing_lists == blocks[label_index].enclosing_lists:
        return [_StatusText(first, 0, len(first))]
    items = [
        block
        for block in following
        if block.enclosing_lists == first.enclosing_lists and block.text
    ]
    return [_StatusText(item, 0, len(item)) for item in items]


def _status_column(blocks: Sequence[Block]) -> list[_StatusText]:
    """Return the cells below the title `Status`, in the table that the blocks open with.

    The table must be about this record alone: it has one row, or it is a history by date.
    """
    table = list(takewhile(lambda block: block.kind == ROW, blocks))
    if not table:
        return []
    header, *rows = table
    titles = [cell.strip() for cell in header.text.split("|")]
    columns = [index for index, title in enumerate(titles) if re.fullmatch(_STATUS_TITLE, title)]
    is_history = any(re.fullmatch(r"(?i)date|when", title) for title in titles[:2])
    if not columns or (len(rows) > 1 and not is_history):
        return []
    column = columns[0]
    status_texts = []
    for row in rows:
        cells = list(re.finditer(_CELL, row.text))
        if column < len(cells) and cells[column].group(1):
            status_texts.append(_StatusText(row, *cells[column].span(1)))
    return status_texts


def _with_links(block: Block, start: int, end: int) -> str:
    """Return a block's text from `start` to `end`, with each link as `[words](address)`.

    Rendered text has lost the addresses. With them, it can be searched like a front matter value.
    """
    parts = []
    position = start
    for link in block.links:
        if position <= link.start and link.end <= end:
            parts.append(block.text[position : link.start])
            parts.append(f"[{block.text[link.start : link.end]}]({link.destination})")
            position = link.end
    parts.append(block.text[position:end])
    return "".join(parts)
