"""The status of a decision or section, as people write it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from mnemo.core.model.facts import ACTIVE, SUPERSEDED, Field, FrontMatter, Mark, Status
from mnemo.core.model.refs import DECISION, LINK, Ref
from mnemo.formats.markdown.blocks import CODE, HEADING, PARAGRAPH, ROW, Block
from mnemo.formats.markdown.frontmatter import front_matter_span
from mnemo.prose.references import DASHES, decision_id
from mnemo.prose.status_words import (
    ONLY_A_PART,
    SUPERSEDED_WORD,
    Step,
    is_known,
    latest,
    state_of,
    steps,
)

_NAME = r"(?:(?:current|decision|adr|record) )?status"
# `Status: ` at the start of a line, or after another field, as in `2024-03-01 · Status: `.
_LABEL = (
    rf"(?im)(?:^[^\w\n]{{0,4}}|(?<=\s[·•|—–]\s)|(?<=[0-9][,;.]\s))(?:{_NAME}|state(?=:))"
    r"[ \t]*(?:[:：|=]|[-–—](?=\s))[\s|]*"
)
# Another field, such as `Date:`. `Superseded by:` is part of the status.
_NEXT_LABEL = r"(?:\n| \| )(?!Super[sc]eded.[Bb]y)[A-Z][A-Za-z_ -][\w -]{0,19}:"
# The heading of a section or a column: `2. Status`, `Status history`.
_TITLE = rf"(?i)[\W\d]*{_NAME}(?: history| log)?\W*"
_SUPERSEDED_BY = rf"(?i)\W{{0,4}}(?:this \w+ (?:is|was|has been) )?{SUPERSEDED_WORD}[ _-]by\b"
_SUPERSEDES_LINE = r"(?im)^\W{0,4}supersedes\b"
# How a template's field is left blank.
_BLANK_FIELD = r"(?i)[\W_]*+(?:\Z|(?:none|nothing|n/?a|nil|null|no|false|tb[ad]|not applicable)\b)"
_STATUS_REMARK = r"(?i)\W*(?:super[sc]ede|amend|accept|deprecat|propos|replac|retir|clarif)"
_LINK = r"\[([^\[\]]*+)\]\(([^)\s]{0,1000}+)\)"
# `[words](0007-gas.md)` or `0007-gas.md`. Each form has a group for the path.
_FILE_NAME = rb"\[[^\[\]\n]*+\]\(([\w./-]++(?<=\.md))\)|(?<![\w./:-])([\w./-]++(?<=\.md))"
# The number in `by 7`, `ADR-7` or `and 8`.
_SUCCESSOR = (
    rb"(?i)(?:by:?[\s\"'\[-]*|[A-Z]{2}(?:[ _-]|\xe2\x80[\x90-\x94])?|(?:,|and|/) ?)"
    rb"([0-9]{1,9}+[a-z]?+)(?!\w|[.-]\w)"
)
# Links, dates, sections and versions, whose digits are no decision's number.
_OTHER_NUMBERS = rf"{_LINK}|\d{{4}}-\d\d-\d\d|§\s?[\d.]+|\d+\.[\d.]+\d"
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


class _Statement(NamedTuple):
    """A block, and the characters in it that state a status."""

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
        _NAME, block.text[: block.bold_lead_length], re.IGNORECASE
    ):
        return re.match(rf"(?i){_NAME}\s*", block.text)
    return None


def section_status(block: Block) -> Status | None:
    """Return the status in a `Status:` line, if it says that its section is no longer in force."""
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
    """Return a status's `successors` and `links`: the `§` ids in it, or else what follows "by"."""
    if section_ids := re.findall(r"§\s?([\w./-]*\w)", text):
        return tuple(section_ids), ()
    # A successor that is not a section, such as an ADR or a link, is other rules' business.
    if named := re.search(r"(?i)\bby\s+(\S.*)", text):
        return (), (named[1],)
    return (), ()


def decision_status(
    blocks: Sequence[Block], front: FrontMatter | None, prefix: str
) -> tuple[Status, list[Block]]:
    """Return a decision's status, and the blocks that state it.

    A status in the front matter wins over one in the text. With neither, a "Superseded by" line
    or field is enough. `prefix` is what decisions are cited by, such as `ADR`.
    """
    front = front or FrontMatter()
    statements = _statements(blocks)
    banners = [block for block in blocks if _is_superseded_banner(block)]
    filled_banners = [banner for banner in banners if not _is_blank_banner(banner)]
    declared_successors = _declared_successors(front)
    # The texts that may name successors.
    sources: list[str] = []
    status = Status()
    if field := _status_field(front):
        text = " → ".join(field.values)
        status = Status(*state_of(text), start=field.start, end=field.end)
        sources.append(text)
    elif statements:
        status, text = _stated_status(statements, filled_banners)
        sources.append(text)
    if not status.phrase and (filled_banners or declared_successors):
        status = Status(SUPERSEDED, "superseded")
    if status.state != ACTIVE:
        sources += declared_successors
        sources += [_with_links(banner, 0, len(banner)) for banner in filled_banners]
        status = _with_successors(status, sources, prefix)
    status = status._replace(supersedes=tuple(_predecessors(blocks, statements, front, prefix)))
    return status, _status_blocks(statements) + banners


def _is_superseded_banner(block: Block) -> bool:
    """Say whether a block opens with "Superseded by", and is not a choice left unticked."""
    if block.kind == CODE or not re.match(_SUPERSEDED_BY, block.text):
        return False
    return not block.text.startswith(("[ ]", "☐"))


def _is_blank_banner(banner: Block) -> bool:
    """Say whether a "Superseded by" line names nothing, as in "Superseded by: none"."""
    successor = re.sub(_SUPERSEDED_BY, "", banner.text, count=1)
    return bool(re.match(_BLANK_FIELD, successor))


def _declared_successors(front: FrontMatter) -> list[str]:
    """Return the values of the front matter's `superseded_by` that are not left blank."""
    values: list[str] = []
    for key in _SUCCESSOR_KEYS:
        values += front.values(key)
    return [value for value in values if not re.match(_BLANK_FIELD, value)]


def _status_field(front: FrontMatter) -> Field | None:
    for key in _STATUS_KEYS:
        field = front.field(key)
        if field and field.values:
            return field
    return None


def _stated_status(statements: list[_Statement], banners: list[Block]) -> tuple[Status, str]:
    """Return the status that the statements give, and its text with the links written out.

    `banners` are the doc's "Superseded by" lines.
    """
    (block, start, end), step = _current_step(statements)
    if step.word:
        start += step.start
    state = step.state
    # adr-tools leaves "Accepted" in place in some versions, and adds a line below it.
    has_banner_below = not set(banners).isdisjoint(later.block for later in statements[1:])
    says_how_much = re.match(r"super[sc]eded|amend|part", step.word)
    if has_banner_below and not says_how_much:
        state = SUPERSEDED
    start_byte, end_byte = block.span(start, end)
    status = Status(state, step.word, start=start_byte, end=end_byte)
    return status, _with_links(block, start, end)


def _status_blocks(statements: list[_Statement]) -> list[Block]:
    """Return the first statement's block, and those of the others that are about the status too.

    A `Status` section may go on with ordinary text.
    """
    if not statements:
        return []
    blocks = [statements[0].block]
    for statement in statements[1:]:
        text = statement.block.text
        if re.match(_STATUS_REMARK, text) or text.startswith("[ ]") or _later_steps(statement):
            blocks.append(statement.block)
    return blocks


def _predecessors(
    blocks: Sequence[Block], statements: list[_Statement], front: FrontMatter, prefix: str
) -> Iterator[Mark]:
    """Yield the decisions that this one replaces whole, as in "Supersedes ADR-3 and ADR-4"."""
    number = (
        rf"\W{{0,2}}(?:{re.escape(prefix)}[\s#-]*)?([0-9]{{1,9}}[a-z]?)\b(?![.-][0-9])\W{{0,2}}?"
    )
    # After a word such as "partly", it is no claim to the whole.
    claim = rf"(?i)(?<!ly )\bsupersedes\b[ :|]*(?P<list>(?:{number}(?:,? and |, )?)+)(?P<rest>.*)"
    for text, offset in sorted(_supersedes_texts(blocks, statements, front)):
        match = re.search(claim, text)
        if match is None or re.search(ONLY_A_PART, match["rest"]):
            continue
        for written in re.findall(number, match["list"]):
            yield Mark(decision_id(written), offset, offset)


def _supersedes_texts(
    blocks: Sequence[Block], statements: list[_Statement], front: FrontMatter
) -> Iterator[tuple[str, int]]:
    """Yield each text that may say what the record supersedes, and the offset to report it at."""
    candidates = {statement.block for statement in statements}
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


def _statements(blocks: Sequence[Block]) -> list[_Statement]:
    """Return the statements of the doc's first `Status:` line, column or section.

    One in words that no status has gives way to a later one.
    """
    fallback: list[_Statement] = []
    for statements in islice(_candidates(blocks), _MAX_CANDIDATES):
        if not statements:
            continue
        _, step = _current_step(statements)
        if is_known(step.state, step.word):
            return statements
        if not fallback:
            fallback = statements
    return fallback


def _current_step(statements: list[_Statement]) -> tuple[_Statement, Step]:
    """Return the statement that gives the record's present status, and that step of it.

    A list or a table may give a record's history, or the choices with one of them ticked.
    """
    stated_in: dict[Step, _Statement] = {}
    for statement in statements:
        new_steps = _later_steps(statement) if stated_in else steps(statement.text)
        for step in new_steps:
            stated_in.setdefault(step, statement)
    current = latest(list(stated_in))
    return stated_in.get(current, statements[0]), current


def _later_steps(statement: _Statement) -> tuple[Step, ...]:
    """Return the steps in a statement after the first, or none if it is only a remark.

    A step of the history has a date or a tick, or is a table's row. One that leaves the record
    active may also be a plain list item.
    """
    history = steps(statement.text)
    if not history:
        return ()
    first, block = history[0], statement.block
    if not is_known(first.state, first.word):
        return ()
    is_marked = bool(first.day or block.kind == ROW or re.match(_TICKED, block.text))
    if first.state == ACTIVE:
        is_step = first.is_bare and (is_marked or block.opens_item)
    elif re.search(_LIMITED_TO_A_PART, statement.text[first.start :]):
        is_step = False
    else:
        is_step = is_marked and (first.is_bare or first.state == SUPERSEDED)
    if not is_step:
        return ()
    return history


def _candidates(blocks: Sequence[Block]) -> Iterator[list[_Statement]]:
    """Yield the statements of each place that may give the doc's status, from the top.

    A list may be empty. Nothing after a `Status` section is looked at.
    """
    for index, block in enumerate(blocks):
        if block.kind == HEADING and re.fullmatch(_TITLE, block.text):
            body = list(takewhile(lambda below: below.kind != HEADING, blocks[index + 1 :]))
            yield _status_column(body)
            yield _section_statements(body)
            return
        # "tatus" stands for both "Status" and "status".
        if "tatus" not in block.text and not re.search("TATUS|State:", block.text):
            continue
        span = labelled_status(block)
        if span and _Statement(block, *span).text:
            yield [_Statement(block, *span)]
        elif block.kind == PARAGRAPH and (span or re.fullmatch(_TITLE, block.text)):
            yield _statements_below(blocks, index)
        opens_table = block.kind == ROW and (index == 0 or blocks[index - 1].kind != ROW)
        if opens_table and index < _TABLE_REACH:
            yield _status_column(blocks[index:])


def _section_statements(body: list[Block]) -> list[_Statement]:
    """Return a statement for each block of a `Status` section, less any `Status:` label."""
    statements = []
    for block in body:
        if block.text.strip():
            span = labelled_status(block) or (0, len(block))
            statements.append(_Statement(block, *span))
    return statements


def _statements_below(blocks: Sequence[Block], label: int) -> list[_Statement]:
    """Return the paragraph or the list that follows the bare `Status:` at the index `label`."""
    following = blocks[label + 1 : label + 1 + _LIST_REACH]
    if not following:
        return []
    first = following[0]
    if first.kind != PARAGRAPH or not first.text:
        return []
    if first.enclosing_lists == blocks[label].enclosing_lists:
        return [_Statement(first, 0, len(first))]
    items = [
        block
        for block in following
        if block.enclosing_lists == first.enclosing_lists and block.text
    ]
    return [_Statement(item, 0, len(item)) for item in items]


def _status_column(blocks: Sequence[Block]) -> list[_Statement]:
    """Return the cells below the title `Status`, in the table that the blocks open with.

    The table must be about this record alone: it has one row, or it is a history by date.
    """
    table = list(takewhile(lambda block: block.kind == ROW, blocks))
    if not table:
        return []
    header, *rows = table
    titles = [cell.strip() for cell in header.text.split("|")]
    columns = [index for index, title in enumerate(titles) if re.fullmatch(_TITLE, title)]
    is_history = any(re.fullmatch(r"(?i)date|when", title) for title in titles[:2])
    if not columns or (len(rows) > 1 and not is_history):
        return []
    column = columns[0]
    statements = []
    for row in rows:
        cells = list(re.finditer(_CELL, row.text))
        if column < len(cells) and cells[column].group(1):
            statements.append(_Statement(row, *cells[column].span(1)))
    return statements


def _with_links(block: Block, start: int, end: int) -> str:
    """Return part of a block's text with its links written out again, as in front matter."""
    parts = []
    position = start
    for link in block.links:
        if position <= link.start and link.end <= end:
            parts.append(block.text[position : link.start])
            parts.append(f"[{block.text[link.start : link.end]}]({link.destination})")
            position = link.end
    parts.append(block.text[position:end])
    return "".join(parts)


def _with_successors(status: Status, sources: list[str], prefix: str) -> Status:
    """Return the status with the decision numbers and the links that the `sources` give."""
    # What announces a successor's number: "ADR-", "by ", "→ ", "[[", "Superseded: ", the start of
    # the text, or ", " before a padded number.
    lead = (
        rf"(?:(?:{re.escape(prefix)}|decision|record)s?[\s#-]*"
        r"|(?:\b(?:by|with|favou?r of)[:-]?|→|->)\s*#?|\A\W*"
        r"|\[\[|\A\W*super[sc]eded\s*[:(—–-]\s*|(?:,|\band|\bsee|/)\s*(?=0))"
    )
    numbers: list[str] = []
    links: list[str] = []
    for source in sources:
        # History in brackets, dates and issue numbers name no successor.
        text = re.split(r"\(was\b|\bsupersedes\b", source, flags=re.IGNORECASE)[0]
        links += [destination for _, destination in re.findall(_LINK, text)]
        text = re.sub(_OTHER_NUMBERS, " ", text)
        text = re.sub(f"[{DASHES}](?=[0-9])|_", "-", text)
        numbers += re.findall(rf"(?i){lead}([0-9]{{1,9}}[a-z]?)\b", text)
    successors = tuple(dict.fromkeys(map(decision_id, numbers)))
    return status._replace(successors=successors, links=tuple(dict.fromkeys(links)))


def status_refs(utf8: bytes, status: Status, statements: Iterable[Block]) -> Iterator[Ref]:
    """Yield the files that a record's front matter names, and the numbers of its successors."""
    header = front_matter_span(utf8)
    header_end = header.body if header else 0
    for link in re.compile(_FILE_NAME).finditer(utf8, 0, header_end):
        path = link[1] or link[2]
        yield Ref(LINK, path.decode(), *link.span(), in_status=True)
    spans = [(block.start, block.end) for block in statements]
    for start, end in sorted([(0, header_end), *spans]):
        for match in re.compile(_SUCCESSOR).finditer(utf8, start, end):
            number = decision_id(match[1].decode())
            if number in status.successors:
                yield Ref(DECISION, number, *match.span(1), in_status=True)
