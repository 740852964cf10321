"""The status of a decision or section, as people write it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile

from mnemo.extract.facts import ACTIVE, REMOVED, SUPERSEDED, FrontMatter, Mark, Status
from mnemo.extract.formats.markdown.blocks import CODE, HEADING, PARAGRAPH, ROW, Block
from mnemo.extract.formats.markdown.frontmatter import front_matter_span
from mnemo.extract.scanners.references import decision_id
from mnemo.model.refs import DECISION, IN_STATUS, LINK, Ref

_LABEL = r"(?im)(?:^[^\w\n]{0,4}|(?<=\s[·•]\s))status[ \t]*[:：|][\s|]*"
_PARTLY = r"(?:in part|partly|partially|\(?in part|\(?partial)"
_SUPERSEDED = rf"(?:fully |entirely )?(?:super[sc]eded|replaced by)\b(?!,? {_PARTLY})"
_REMOVED = rf"(?:retired|moot|removed|withdrawn)\b(?! {_PARTLY})"
_SUPERSEDED_BY = r"(?i)\W{0,4}super[sc]eded[ -]by\b"
_SUPERSEDES_LINE = r"(?im)^\W{0,4}supersedes\b"
_ONLY_A_PART = (
    r"(?i)\A\W*(?:s\b|for\b|on\b|where\b|in\b)|§|\b(?:part\w*|only|section|except|clause)\b"
)
# How a template's field is left blank.
_NOTHING = r"(?i)[\W_]*+(?:\Z|(?:none|nothing|n/?a|nil|null|no|false|tb[ad]|not applicable)\b)"
_KNOWN_WORD = (
    r"accept|activ|adopt|amend|approv|current|decided|deprecat|done|draft|final|implement|part"
    r"|propos|reject|replac|super[sc]ed"
)
_STATUS_REMARK = r"(?i)\W*(?:super[sc]ede|amend|accept|deprecat|propos|replac|retir|clarif)"
_LINK = r"\[([^\[\]]*+)\]\(([^)\s]{0,1000}+)\)"
_FILE_NAME = rb"\[[^\[\]\n]*+\]\(([\w./-]++(?<=\.md))\)|(?<![\w./:-])([\w./-]++(?<=\.md))"
_SUCCESSOR = (
    rb"(?i)(?:by:?[\s\"'\[-]*|[A-Z]{2}[ -]?|(?:,|and|/) ?)([0-9]{1,9}+[a-z]?+)(?!\w|[.-]\w)"
)

# A block, and the characters in it that state a status.
_Statement = tuple[Block, int, int]


def state_of(text: str) -> tuple[str, str]:
    """The state that a status's leading phrase gives, and the phrase's first word."""
    text = re.sub(r"~~.*?~~", "", text)
    phrase = " ".join(re.sub(r"^[\W_]+", "", text).lower().replace("-", " ").split())
    word = re.split(r"\W", phrase, maxsplit=1)[0]
    if re.match(_SUPERSEDED, phrase):
        return SUPERSEDED, word
    return (REMOVED if re.match(_REMOVED, phrase) else ACTIVE), word


def labelled_status(block: Block) -> tuple[int, int] | None:
    """Where the text after a `Status:` label stands in the block."""
    label = re.search(_LABEL, block.text) if block.kind != CODE else None
    if label is None or (block.kind == ROW and _is_column_title(block, label.end())):
        return None
    # A wrapped status runs on until the next `Label:` line.
    following = re.compile(r"\n(?!Super[sc]eded.[Bb]y)[A-Z][\w -]{1,20}:").search(
        block.text, label.end()
    )
    return label.end(), following.start() if following else len(block)


def _is_column_title(row: Block, after: int) -> bool:
    return row.text[after:].strip(" |").count("|") > 0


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
    banners = [b for b in blocks if b.kind != CODE and re.match(_SUPERSEDED_BY, b.text)]
    filled = [
        b for b in banners if not re.match(_NOTHING, re.sub(_SUPERSEDED_BY, "", b.text, count=1))
    ]
    status, sources = Status(), []
    fields = (front.field(key) for key in ("status", "Status", "STATUS") if front)
    if field := next((each for each in fields if each and each.values), None):
        status = Status(*state_of(field.values[0]), start=field.start, end=field.end)
        sources.append(field.values[0])
    elif statements:
        block, start, end = statements[0]
        first, last = block.span(start, end)
        status = Status(*state_of(block.text[start:end]), start=first, end=last)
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
    remarks = [block for block, _, _ in statements[1:] if re.match(_STATUS_REMARK, block.text)]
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
        if claim and not re.search(_ONLY_A_PART, claim[claim.lastindex or 0]):
            yield from (Mark(decision_id(n), start, start) for n in re.findall(one, claim[1]))


def _statements(blocks: Sequence[Block]) -> list[_Statement]:
    """The first `Status:` line or `Status` section. One in words that no status has gives way."""
    found = list(filter(None, islice(_candidates(blocks), 2)))
    return next(filter(_is_known, found), found[0] if found else [])


def _is_known(statements: list[_Statement]) -> bool:
    block, start, end = statements[0]
    state, word = state_of(block.text[start:end])
    return state != ACTIVE or bool(re.match(_KNOWN_WORD, word))


def _candidates(blocks: Sequence[Block]) -> Iterator[list[_Statement]]:
    for index, block in enumerate(blocks):
        if block.kind == HEADING and re.fullmatch(r"(?i)[\W\d]*status\W*", block.text):
            body = takewhile(lambda each: each.kind != HEADING, blocks[index + 1 :])
            yield [(b, *(labelled_status(b) or (0, len(b)))) for b in body if b.text.strip()]
            return
        if (span := labelled_status(block)) and span[0] < span[1]:
            yield [(block, *span)]
        elif span and block.kind == PARAGRAPH:
            below = (b for b in blocks[index + 1 : index + 2] if b.kind == PARAGRAPH and len(b))
            yield from ([(each, 0, len(each))] for each in below)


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
        lead = (
            rf"(?:(?:{re.escape(prefix)}|decision|record)s?[\s#-]*|(?:\bby[:-]?|→|->)\s*#?|\A\W*"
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
