"""The status of a decision or section, as people write it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile

from mnemo.extract.facts import ACTIVE, SUPERSEDED, FrontMatter, Mark, Status
from mnemo.extract.formats.markdown.blocks import CODE, HEADING, PARAGRAPH, ROW, Block
from mnemo.extract.formats.markdown.frontmatter import front_matter_span
from mnemo.extract.scanners.references import DASHES, decision_id
from mnemo.extract.scanners.status_words import (
    ONLY_A_PART,
    SUPERSEDED_WORD,
    Said,
    is_known,
    latest,
    state_of,
    steps,
)
from mnemo.model.refs import DECISION, IN_STATUS, LINK, Ref

_NAME = r"(?:(?:current|decision|adr|record) )?status"
_LABEL = (
    rf"(?im)(?:^[^\w\n]{{0,4}}|(?<=\s[·•|—–]\s)|(?<=[0-9][,;.]\s))(?:{_NAME}|state(?=:))"
    r"[ \t]*(?:[:：|=]|[-–—](?=\s))[\s|]*"
)
_NEXT_LABEL = r"(?:\n| \| )(?!Super[sc]eded.[Bb]y)[A-Z][A-Za-z_ -][\w -]{0,19}:"
_TITLE = rf"(?i)[\W\d]*{_NAME}(?: history| log)?\W*"
_SUPERSEDED_BY = rf"(?i)\W{{0,4}}(?:this \w+ (?:is|was|has been) )?{SUPERSEDED_WORD}[ _-]by\b"
_SUPERSEDES_LINE = r"(?im)^\W{0,4}supersedes\b"
# How a template's field is left blank.
_NOTHING = r"(?i)[\W_]*+(?:\Z|(?:none|nothing|n/?a|nil|null|no|false|tb[ad]|not applicable)\b)"
_STATUS_REMARK = r"(?i)\W*(?:super[sc]ede|amend|accept|deprecat|propos|replac|retir|clarif)"
_LINK = r"\[([^\[\]]*+)\]\(([^)\s]{0,1000}+)\)"
_FILE_NAME = rb"\[[^\[\]\n]*+\]\(([\w./-]++(?<=\.md))\)|(?<![\w./:-])([\w./-]++(?<=\.md))"
_SUCCESSOR = (
    rb"(?i)(?:by:?[\s\"'\[-]*|[A-Z]{2}(?:[ _-]|\xe2\x80[\x90-\x94])?|(?:,|and|/) ?)"
    rb"([0-9]{1,9}+[a-z]?+)(?!\w|[.-]\w)"
)

# A table further down is about something else, such as the options.
_OPENING_BLOCKS = 6

# A block, and the characters in it that state a status.
_Statement = tuple[Block, int, int]


def labelled_status(block: Block) -> tuple[int, int] | None:
    """Where the text after a `Status:` label stands in the block."""
    if "stat" not in block.text.lower():
        return None
    label = re.search(_LABEL, block.text) if block.kind != CODE else None
    if label is None and block.bold and re.fullmatch(_NAME, block.text[: block.bold], re.I):
        label = re.match(rf"(?i){_NAME}\s*", block.text)
    if label is None or (block.kind == ROW and "|" in block.text[label.end() :].strip(" |")):
        return None
    # A wrapped status runs on until the next `Label:` line.
    following = re.compile(_NEXT_LABEL).search(block.text, label.end())
    return label.end(), following.start() if following else len(block)


def section_status(block: Block) -> Status | None:
    """A section's `Status:` line, if it says that the section is no longer in force."""
    span = labelled_status(block)
    if span is None or block.kind == ROW:
        return None
    text = block.text[span[0] : span[1]]
    state, phrase = state_of(text)
    if state == ACTIVE:
        return None
    return Status(state, phrase, *_section_successors(text), *block.span(*span))


def with_named_successor(status: Status, block: Block) -> Status:
    """A paragraph below a section's status may say what superseded it."""
    if not re.match(_SUPERSEDED_BY, block.text):
        return status
    successors, links = _section_successors(block.text)
    return status._replace(successors=successors, links=links)


def _section_successors(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    successors = tuple(re.findall(r"§\s?([\w./-]*\w)", text))
    # A successor that is not a section, such as an ADR or a link, is other rules' business.
    named = re.search(r"(?i)\bby\s+(\S.*)", text)
    return successors, (named[1],) if named and not successors else ()


def decision_status(
    blocks: Sequence[Block], front: FrontMatter | None, prefix: str
) -> tuple[Status, list[Block]]:
    """A decision's status, and the blocks that state it."""
    statements = list(_statements(blocks))
    said_so = (b for b in blocks if b.kind != CODE and re.match(_SUPERSEDED_BY, b.text))
    banners = [block for block in said_so if not block.text.startswith(("[ ]", "☐"))]
    filled = [
        b for b in banners if not re.match(_NOTHING, re.sub(_SUPERSEDED_BY, "", b.text, count=1))
    ]
    status, sources = Status(), []
    fields = (front.field(key) for key in ("status", "Status", "STATUS", "state") if front)
    if field := next((each for each in fields if each and each.values), None):
        sources.append(" → ".join(field.values))
        status = Status(*state_of(sources[0]), start=field.start, end=field.end)
    elif statements:
        (block, start, end), said = _current(statements)
        start += said.start * bool(said.word)
        first, last = block.span(start, end)
        status = Status(said.state, said.word, start=first, end=last)
        sources.append(_with_links(block, start, end))
        is_partly = re.match(r"super[sc]eded|amend|part", status.phrase)
        # adr-tools leaves "Accepted" in place in some versions, and adds a line below it.
        if not is_partly and not set(filled).isdisjoint(each for each, _, _ in statements[1:]):
            status = status._replace(state=SUPERSEDED)
    keys = ("superseded_by", "superseded-by", "supersededBy")
    values = (value for key in keys for value in (front.values(key) if front else ()))
    declared = [value for value in values if not re.match(_NOTHING, value)]
    if not status.phrase and (filled or declared):
        status = Status(SUPERSEDED, "superseded")
    if status.state != ACTIVE:
        sources += declared + [_with_links(block, 0, len(block)) for block in filled]
        status = _with_successors(status, sources, prefix)
    status = status._replace(supersedes=tuple(_predecessors(blocks, statements, front, prefix)))
    remarks = [
        block
        for block, start, end in statements[1:]
        if re.match(_STATUS_REMARK, block.text)
        or block.text[:3] == "[ ]"
        or _next_steps(block, start, end)
    ]
    return status, [block for block, _, _ in statements[:1]] + remarks + banners


def _predecessors(
    blocks: Sequence[Block], statements: list[_Statement], front: FrontMatter | None, prefix: str
) -> Iterator[Mark]:
    labelled = (b for b in blocks[:12] if b.kind != CODE and re.search(_SUPERSEDES_LINE, b.text))
    said = [
        (block.text, block.span(at, at + 1)[0])
        for block in {*labelled, *(each for each, _, _ in statements)}
        if (at := block.text.lower().find("supersedes")) >= 0
    ]
    for field in front.fields if front else ():
        if field.key.lower() in ("status", "supersedes"):
            said.append((f"{field.key} {', '.join(field.values)}", field.start))
    one = rf"\W{{0,2}}(?:{re.escape(prefix)}[\s#-]*)?([0-9]{{1,9}}[a-z]?)\b(?![.-][0-9])\W{{0,2}}?"
    for text, start in sorted(said):
        claim = re.search(rf"(?i)(?<!ly )\bsupersedes\b[ :|]*((?:{one}(?:,? and |, )?)+)(.*)", text)
        if claim and not re.search(ONLY_A_PART, claim[claim.lastindex or 0]):
            yield from (Mark(decision_id(n), start, start) for n in re.findall(one, claim[1]))


def _statements(blocks: Sequence[Block]) -> list[_Statement]:
    """The first `Status:` line, column or section. One in words that no status has gives way."""
    found = list(filter(None, islice(_candidates(blocks), 3)))
    known = (each for each in found if is_known((said := _current(each)[1]).state, said.word))
    return next(known, found[0] if found else [])


def _current(statements: list[_Statement]) -> tuple[_Statement, Said]:
    """A list or a table may give a record's history, or the choices with one of them ticked."""
    history: dict[Said, _Statement] = {}
    for statement in statements:
        block, start, end = statement
        found = _next_steps(*statement) if history else steps(block.text[start:end])
        history |= {said: statement for said in found if said not in history}
    said = latest(list(history))
    return history.get(said, statements[0]), said


def _next_steps(block: Block, start: int, end: int) -> tuple[Said, ...]:
    found = steps(block.text[start:end])
    if not found or not is_known(found[0].state, found[0].word):
        return ()
    first, rest = found[0], block.text[start + found[0].start : end]
    is_marked = first.day or block.kind == ROW or re.match(r"\[x\]|[☑☒✅]", block.text)
    if first.state == ACTIVE:
        return found if first.is_bare and (is_marked or block.opens_item) else ()
    is_partial = re.search(r"§|\bpart|\bfor\b|\bsection|\bonly\b", rest)
    return (
        found
        if is_marked and not is_partial and (first.is_bare or first.state == SUPERSEDED)
        else ()
    )


def _candidates(blocks: Sequence[Block]) -> Iterator[list[_Statement]]:
    for index, block in enumerate(blocks):
        if block.kind == HEADING and re.fullmatch(_TITLE, block.text):
            body = list(takewhile(lambda each: each.kind != HEADING, blocks[index + 1 :]))
            yield _column(body)
            yield [(b, *(labelled_status(b) or (0, len(b)))) for b in body if b.text.strip()]
            return
        if "tatus" not in block.text and not re.search("TATUS|State:", block.text):
            continue
        span = labelled_status(block)
        if span and span[0] < span[1]:
            yield [(block, *span)]
        elif block.kind == PARAGRAPH and (span or re.fullmatch(_TITLE, block.text)):
            below = [b for b in blocks[index + 1 : index + 2] if b.kind == PARAGRAPH and len(b)]
            if below and below[0].lists != block.lists:
                below = [b for b in blocks[index + 1 : index + 12] if b.lists == below[0].lists]
            yield [(each, 0, len(each)) for each in below if len(each)]
        if (
            block.kind == ROW
            and index < _OPENING_BLOCKS
            and not (index and blocks[index - 1].kind == ROW)
        ):
            yield _column(blocks[index:])


def _column(blocks: Sequence[Block]) -> list[_Statement]:
    """The cells below the title `Status`, in a table about this record alone."""
    rows = list(takewhile(lambda each: each.kind == ROW, blocks))
    titles = [cell.strip() for cell in rows[0].text.split("|")] if rows else []
    at = next((i for i, title in enumerate(titles) if re.fullmatch(_TITLE, title)), None)
    is_history = any(re.fullmatch(r"(?i)date|when", title) for title in titles[:2])
    if at is None or (len(rows) > 2 and not is_history):
        return []
    cells = (
        (row, cell)
        for row in rows[1:]
        for cell in islice(re.finditer(r"(?:\A|(?<=\|)) *([^|]*?) *\|", row.text), at, at + 1)
    )
    return [(row, *cell.span(1)) for row, cell in cells if cell[1]]


def _with_links(block: Block, start: int, end: int) -> str:
    """The text with its links written out again, as they would be in front matter."""
    parts, position = [], start
    for first, last, destination in block.links:
        if position <= first and last <= end:
            parts += [block.text[position:first], f"[{block.text[first:last]}]({destination})"]
            position = last
    return "".join(parts) + block.text[position:end]


def _with_successors(status: Status, sources: list[str], prefix: str) -> Status:
    numbers: list[str] = []
    links: list[str] = []
    for source in sources:
        # History in brackets, dates and issue numbers name no successor.
        source = re.split(r"\(was\b|\bsupersedes\b", source, flags=re.IGNORECASE)[0]
        links += [match[2] for match in re.finditer(_LINK, source)]
        rest = re.sub(rf"{_LINK}|\d{{4}}-\d\d-\d\d|§\s?[\d.]+|\d+\.[\d.]+\d", " ", source)
        rest = re.sub(f"[{DASHES}](?=[0-9])|_", "-", rest)
        lead = (
            rf"(?:(?:{re.escape(prefix)}|decision|record)s?[\s#-]*"
            r"|(?:\b(?:by|with|favou?r of)[:-]?|→|->)\s*#?|\A\W*"
            r"|\[\[|\A\W*super[sc]eded\s*[:(—–-]\s*|(?:,|\band|\bsee|/)\s*(?=0))"
        )
        numbers += re.findall(rf"(?i){lead}([0-9]{{1,9}}[a-z]?)\b", rest)
    successors = tuple(dict.fromkeys(map(decision_id, numbers)))
    return status._replace(successors=successors, links=tuple(dict.fromkeys(links)))


def status_refs(utf8: bytes, status: Status, statements: Iterable[Block]) -> Iterator[Ref]:
    """The files that a record's front matter names, and the numbers of its successors."""
    body = header.body if (header := front_matter_span(utf8)) else 0
    for link in re.compile(_FILE_NAME).finditer(utf8, 0, body):
        yield Ref(LINK, (link[1] or link[2]).decode(), *link.span(), tie=IN_STATUS)
    for span in sorted([(0, body), *((block.start, block.end) for block in statements)]):
        for number in re.compile(_SUCCESSOR).finditer(utf8, *span):
            if (name := decision_id(number[1].decode())) in status.successors:
                yield Ref(DECISION, name, *number.span(1), tie=IN_STATUS)
