"""A doc's sections and their ids."""

import re
from collections.abc import Iterator, Sequence

from mnemo.extract.facts import Binding, Section
from mnemo.extract.formats.markdown.blocks import HEADING, PARAGRAPH, Block
from mnemo.extract.scanners.status import section_status, with_named_successor
from mnemo.model.text import nfc

_NUMBER = re.compile(
    r"\s*(?P<sign>§\s?)?(?P<number>[0-9]+(?:\.(?:[0-9]+|[A-Z](?![A-Za-z])))*+[a-z]?)"
    r"(?P<stop>[.:)](?![0-9]))?(?(stop)|(?=\s|\Z))\s*"
)
_IMPLEMENTATIONS = re.compile(r"(?m)^Implementations(?:[ \t]*:|[ \t]*$)")
_CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"


def split_number(text: str) -> tuple[str, str]:
    """A heading's number, if it has one, and its title."""
    match = _NUMBER.match(text)
    return (match["number"], text[match.end() :].strip()) if match else ("", text.strip())


def is_section_number(text: str) -> bool:
    return split_number(f"{text}. Title") == (text, "Title")


def section_slug(title: str) -> str:
    """The id segment that Rust Mnemosyne gives to a heading without a number."""
    dropped = "[^a-z0-9_-]" if title.isascii() else f"[^a-z0-9_{_CJK}-]"
    words = (re.sub(dropped, "", word) for word in nfc(title).lower().split())
    slug = ""
    for word in words:
        slug += f"-{word}" if slug else word
    return slug or "section"


def read_sections(blocks: Sequence[Block], in_ledger: set[int]) -> list[Section]:
    sections: list[Section] = []
    stack: list[int] = []
    quoted: list[int] = []
    for index, block in enumerate(blocks):
        logged = index in in_ledger
        if block.kind == HEADING:
            while stack and sections[stack[-1]].level >= block.level:
                stack.pop()
            sections.append(_heading(block, sections, stack[-1] if stack else -1, logged))
            stack.append(len(sections) - 1)
            quoted += stack[-1:] if block.quoted else ()
        elif block.kind == PARAGRAPH and not logged:
            if block.bold and (bold := _bold_number(block, sections, stack[-1] if stack else -1)):
                sections.append(bold)
            elif stack:
                sections[stack[-1]] = _annotated(sections[stack[-1]], blocks, index)
    sections = _claim_sequences(sections)
    for index in quoted:
        sections[index] = sections[index]._replace(claims_number=False)
    return sections


def _heading(block: Block, sections: list[Section], parent: int, logged: bool) -> Section:
    match = _NUMBER.match(block.text)
    number, title = split_number(block.text)
    segment = number or section_slug(title)
    is_root = parent < 0 or (number and block.level == 2)
    full_id = segment if is_root else f"{sections[parent].id}/{segment}"
    marked = bool(match and (match["sign"] or match["stop"] or "." in number)) and not logged
    span = block.span(0, len(block)) if len(block) else (block.start, block.start)
    return Section(full_id, number, title, block.level, parent, *span, marked)


def _bold_number(block: Block, sections: list[Section], parent: int) -> Section | None:
    match = _NUMBER.match(block.text[: block.bold])
    if match is None:
        return None
    number, title = split_number(block.text[: block.bold])
    above = sections[parent].number if parent >= 0 else ""
    if match["sign"]:
        # `**§2.1 Timers**` cites a section, unless it goes on with the numbering around it.
        if block.items or not above or not number.startswith(above + "."):
            return None
    elif title and not match["stop"] and "." not in number:
        return None
    full_id = f"{sections[parent].id}/{number}" if parent >= 0 else number
    return Section(full_id, number, title, 0, parent, *block.span(0, block.bold))


def _claim_sequences(sections: list[Section]) -> list[Section]:
    """`## 3 Glazing` has a section number if a sibling is numbered next to it."""
    numbers = {(s.parent, int(s.number)) for s in sections if s.level and _is_small(s.number)}
    return [
        section._replace(claims_number=True)
        if section.level
        and _is_small(section.number)
        and any((section.parent, int(section.number) + step) in numbers for step in (-1, 1))
        else section
        for section in sections
    ]


def _is_small(number: str) -> bool:
    return number.isdigit() and len(number) < 3


def _annotated(section: Section, blocks: Sequence[Block], index: int) -> Section:
    block = blocks[index]
    if block.bold_starts:
        for label in _IMPLEMENTATIONS.finditer(block.text):
            if label.start() in block.bold_starts:
                declared = tuple(_bindings(blocks, index, label.end()))
                # Words that are no paths show that the label means something else.
                words = block.text[label.end() :].partition("\n")[0]
                if declared or not re.search(r"\w+,", words):
                    section = section._replace(bindings=(section.bindings or ()) + declared)
                break
    if section.status is None and section.level > 1 and section.title.lower() != "status":
        return section._replace(status=found) if (found := section_status(block)) else section
    if section.status and not (section.status.successors or section.status.links):
        return section._replace(status=with_named_successor(section.status, block))
    return section


def _bindings(blocks: Sequence[Block], index: int, label_end: int) -> Iterator[Binding]:
    label = blocks[index]
    other = re.compile(r"\n[A-Z][\w -]{1,20}:(?!\S)").search(label.text, label_end)
    end = other.start() if other else len(label)
    for inline in re.compile(r"[^\s,]*[./][^\s,]*\w").finditer(label.text, label_end, end):
        yield _binding(label, *inline.span())
    if other:
        return
    depth = len(label.lists)
    first_list = blocks[index + 1].lists[: depth + 1] if index + 1 < len(blocks) else ()
    for position in range(index + 1, len(blocks)):
        block = blocks[position]
        if len(first_list) <= depth or block.lists[: depth + 1] != first_list:
            return
        # What follows a code span, a dash or a bracket is a remark; a path may hold spaces.
        item = re.match(r"\0+(?::+[^\s,;]+)?(?=[,;.]?(?:\s|\Z))", block.prose) or re.match(
            r"\S.*?(?=[,;]?(?:\s+[-–—(]|:\s|\n|\s*\Z))", block.text
        )
        if item and block.opens_item and len(block.lists) == depth + 1:
            yield _binding(block, *item.span())


def _binding(block: Block, start: int, end: int) -> Binding:
    file, _, symbol = block.text[start:end].partition(":")
    return Binding(nfc(file), symbol.lstrip(":").removesuffix("()"), *block.span(start, end))
