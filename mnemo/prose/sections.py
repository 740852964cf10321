"""A doc's sections and their ids."""

import re
from collections.abc import Iterator, Sequence

from mnemo.core.model.facts import Binding, Section
from mnemo.core.model.text import nfc
from mnemo.formats.markdown.blocks import HEADING, PARAGRAPH, Block

# What a numbered heading opens with: `2 `, `2.1. `, `§3a ` or `4.B) `.
_NUMBER = re.compile(
    r"\s*(?P<sign>§\s?)?(?P<number>[0-9]+(?:\.(?:[0-9]+|[A-Z](?![A-Za-z])))*+[a-z]?)"
    r"(?P<stop>[.:)](?![0-9]))?(?(stop)|(?=\s|\Z))\s*"
)
_IMPLEMENTATIONS = re.compile(r"(?m)^Implementations(?:[ \t]*:|[ \t]*$)")
_CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
# A line that opens with another label, such as `Owner:`.
_NEXT_LABEL = r"\n[A-Z][\w -]{1,20}:(?!\S)"
_INLINE_PATH = r"[^\s,]*[./][^\s,]*\w"
# The path that a list item opens with. What follows a code span (which is `\0`s in prose), a dash
# or a bracket is a remark; a path may hold spaces.
_PATH_AS_CODE = r"\0+(?::+[^\s,;]+)?(?=[,;.]?(?:\s|\Z))"
_PATH_AS_TEXT = r"\S.*?(?=[,;]?(?:\s+[-–—(]|:\s|\n|\s*\Z))"
_NO_PARENT = -1


def split_number(text: str) -> tuple[str, str]:
    """Return a heading's number, which may be empty, and its title."""
    match = _NUMBER.match(text)
    if match is None:
        return "", text.strip()
    return match["number"], text[match.end() :].strip()


def is_section_number(text: str) -> bool:
    """Say whether `text`, put before a title, would be read as the heading's number."""
    return split_number(f"{text}. Title") == (text, "Title")


def section_slug(title: str) -> str:
    """Return the id of a heading without a number: `kiln-timers` for `Kiln Timers!`.

    It must equal the id given by Rust Mnemosyne, the tool whose docs and stores mnemo reads.
    """
    dropped = "[^a-z0-9_-]" if title.isascii() else f"[^a-z0-9_{_CJK}-]"
    slug = ""
    for word in nfc(title).lower().split():
        if slug:
            slug += "-"
        slug += re.sub(dropped, "", word)
    return slug or "section"


def read_sections(blocks: Sequence[Block], in_ledger: set[int]) -> list[Section]:
    """Return a section for each heading, and for each paragraph that opens with a bold number.

    `in_ledger` has the indexes of the blocks in a changelog, where numbers are no section ids.
    """
    sections: list[Section] = []
    # Indexes into `sections`: the headings above this block, and the headings in quotations.
    enclosing: list[int] = []
    quoted: list[int] = []
    for index, block in enumerate(blocks):
        if block.kind == HEADING:
            while enclosing and sections[enclosing[-1]].level >= block.level:
                enclosing.pop()
            parent = enclosing[-1] if enclosing else _NO_PARENT
            enclosing.append(len(sections))
            if block.quoted:
                quoted.append(len(sections))
            sections.append(_heading_section(block, sections, parent, index in in_ledger))
        elif block.kind == PARAGRAPH and index not in in_ledger:
            parent = enclosing[-1] if enclosing else _NO_PARENT
            if section := _bold_section(block, sections, parent):
                sections.append(section)
            # Any other paragraph may give its section an `Implementations:` list or a status.
            elif enclosing:
                section = _with_bindings(sections[parent], blocks, index)
                sections[parent] = _with_status(section, block)
    # `claims_number` says that a heading's number is meant as its id, unlike in `## 3 ways`. A bare
    # number is if its siblings continue the count. A quoted heading's never is.
    for index in _numbered_in_sequence(sections):
        sections[index] = sections[index]._replace(claims_number=True)
    for index in quoted:
        sections[index] = sections[index]._replace(claims_number=False)
    return sections


def _heading_section(
    block: Block, sections: list[Section], parent: int, is_in_ledger: bool
) -> Section:
    """Return the section that a heading opens, under the one at the index `parent` of `sections`.

    Its id is its number or slug, after its parent's id: `2/timers`. In a changelog
    (`is_in_ledger`), its number is not taken to be meant as an id.
    """
    number, title = split_number(block.text)
    section_id = number or section_slug(title)
    # `## 2 Kiln` is cited as `§2`, without the id of the doc's title in front.
    has_top_level_id = parent == _NO_PARENT or (number and block.level == 2)
    if not has_top_level_id:
        section_id = f"{sections[parent].id}/{section_id}"
    claims_number = not is_in_ledger and _has_marked_number(block.text)
    span = block.span(0, len(block)) if len(block) else (block.start, block.start)
    return Section(section_id, number, title, block.level, parent, *span, claims_number)


def _has_marked_number(text: str) -> bool:
    """Say whether a text opens with a number such as `§3`, `3.` or `3.1`, unlike `3 ways`."""
    match = _NUMBER.match(text)
    if match is None:
        return False
    return bool(match["sign"] or match["stop"] or "." in match["number"])


def _bold_section(block: Block, sections: list[Section], parent: int) -> Section | None:
    """Return the section that a paragraph opens with a bold number, as in `**2.1 Timers**`.

    The result is None for any other paragraph. `parent` is the index in `sections` of the heading
    that it is under. Such a section has level 0, as it is no heading.
    """
    if not block.bold_lead_length:
        return None
    bold_text = block.text[: block.bold_lead_length]
    match = _NUMBER.match(bold_text)
    if match is None:
        return None
    number, title = split_number(bold_text)
    section_id, parent_number = number, ""
    if parent != _NO_PARENT:
        section_id = f"{sections[parent].id}/{number}"
        parent_number = sections[parent].number
    if match["sign"]:
        # `**§2.1 Timers**` cites a section, unless it goes on with the numbering around it.
        if block.enclosing_items or not parent_number or not number.startswith(parent_number + "."):
            return None
    elif title and not _has_marked_number(bold_text):
        # In `**3 ways to fire**`, the number is only a count.
        return None
    return Section(section_id, number, title, 0, parent, *block.span(0, block.bold_lead_length))


def _numbered_in_sequence(sections: list[Section]) -> Iterator[int]:
    """Yield the index of each heading whose number is one more or less than a sibling's.

    That shows the `3` of `## 3 Glazing` to be a section number, unlike that of `## 3 ways`.
    """
    parent_and_number = {}
    for index, section in enumerate(sections):
        # A longer number is a year or a code.
        if section.level and section.number.isdigit() and len(section.number) <= 2:
            parent_and_number[index] = (section.parent, int(section.number))
    existing = set(parent_and_number.values())
    for index, (parent, number) in parent_and_number.items():
        if (parent, number - 1) in existing or (parent, number + 1) in existing:
            yield index


def _with_bindings(section: Section, blocks: Sequence[Block], index: int) -> Section:
    """Return `section` with the files that a bold `Implementations:` label lists added to it.

    The label is sought in the paragraph `blocks[index]`. Without one, the section is unchanged.
    """
    block = blocks[index]
    if not block.bold_starts:
        return section
    for label in _IMPLEMENTATIONS.finditer(block.text):
        if label.start() not in block.bold_starts:
            continue
        declared = tuple(_bindings(blocks, index, label.end()))
        # A list of plain words, as in `Implementations: Rust, Go`, is not about files.
        rest_of_line = block.text[label.end() :].partition("\n")[0]
        if not declared and re.search(r"\w+,", rest_of_line):
            return section
        earlier = section.bindings or ()
        return section._replace(bindings=earlier + declared)
    return section


def _with_status(section: Section, block: Block) -> Section:
    """Return `section`, updated with what the paragraph `block` in it says of its status.

    The first `Status:` line that retires the section sets the status. If that names no successor, a
    later "Superseded by ..." paragraph may.
    """
    # Few paragraphs speak of a status, and the others are spared the import.
    if section.status is None and "stat" not in block.text.lower():
        return section
    from mnemo.prose.status import section_status, with_named_successor

    if section.status is None:
        # Under the doc's title, or a `Status` heading, the status is that of the whole doc.
        if section.level <= 1 or section.title.lower() == "status":
            return section
        if status := section_status(block):
            return section._replace(status=status)
    elif not section.status.successors and not section.status.links:
        return section._replace(status=with_named_successor(section.status, block))
    return section


def _bindings(blocks: Sequence[Block], index: int, label_end: int) -> Iterator[Binding]:
    """Yield the paths after an `Implementations:` label, in its paragraph and in a list below."""
    paragraph = blocks[index]
    next_label = re.compile(_NEXT_LABEL).search(paragraph.text, label_end)
    end = next_label.start() if next_label else len(paragraph)
    for path in re.compile(_INLINE_PATH).finditer(paragraph.text, label_end, end):
        yield _binding(paragraph, *path.span())
    if next_label:
        return
    for item in _items_below(blocks, index):
        match = re.match(_PATH_AS_CODE, item.prose) or re.match(_PATH_AS_TEXT, item.text)
        if match:
            yield _binding(item, *match.span())


def _items_below(blocks: Sequence[Block], index: int) -> Iterator[Block]:
    """Yield the first block of each item in the list that directly follows the block at `index`."""
    depth = len(blocks[index].enclosing_lists) + 1
    if index + 1 == len(blocks) or len(blocks[index + 1].enclosing_lists) < depth:
        return
    the_list = blocks[index + 1].enclosing_lists[:depth]
    for position in range(index + 1, len(blocks)):
        block = blocks[position]
        if block.enclosing_lists[:depth] != the_list:
            return
        if block.opens_item and len(block.enclosing_lists) == depth:
            yield block


def _binding(block: Block, start: int, end: int) -> Binding:
    """Read the block's text from `start` to `end` as `file`, `file:symbol` or `file::symbol()`."""
    file, _, symbol = block.text[start:end].partition(":")
    return Binding(nfc(file), symbol.lstrip(":").removesuffix("()"), *block.span(start, end))
