"""reStructuredText."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mnemo.extract.facts import Heading, Outline
from mnemo.extract.formats import sphinx
from mnemo.extract.formats.markdown import html
from mnemo.extract.formats.markdown.blocks import CODE, HEADING, PARAGRAPH, Block
from mnemo.extract.formats.markdown.outline import is_local
from mnemo.extract.formats.source import languages
from mnemo.extract.slugs import docutils_id
from mnemo.model.refs import IN_HTML, LINK, TITLE, Ref

if TYPE_CHECKING:
    from tree_sitter import Node

# The grammar leaves a directive's content unparsed, so each level of them costs one more pass.
_MAX_NESTING = 8
_TOP_BLOCK = rb"(?s)\S.*?(?=\n\n+\S|\Z)"
_DEFINITION = rb"(?m)^\.\. +_`?([^`\n]+?)`?:\s|^(\w[^`\n]*+)\n(?:={3,}|-{3,}|~{3,}|\^{3,})$"
_TITLE_MARKUP = r"(?::[\w:+-]+:)?`+~?([^`<]*)(?:<[^`>]*>)?`+_*|\*+"


def read_outline(utf8: bytes) -> Outline:
    found = Outline([], [], [], [], [], [], [])
    read_into(found, utf8, 0, len(utf8))
    # Targets and titles are defined even where the grammar has lost its way.
    named = ((match[1] or match[2]).decode() for match in re.finditer(_DEFINITION, utf8))
    known = (*found.ids, *(docutils_id(heading.text) for heading in found.headings))
    found.ids.extend(sorted(set(map(docutils_id, named)).difference(known)))
    found.links.sort(key=lambda link: link.start)
    return found


def read_into(found: Outline, utf8: bytes, base: int, stop: int, depth: int = 0) -> None:
    levels: list[bytes] = []
    for node in _nodes(utf8[base:stop]):
        start, end, kind = base + node.start_byte, min(base + node.end_byte, stop), node.type
        if kind == "section":
            found.headings.append(_heading(node, base, levels))
        elif kind == "comment":
            found.html.append((start, end))
        elif kind in ("target", "inline_target"):
            _read_target(found, utf8, start, end)
        elif kind == "reference":
            _read_reference(found, utf8, start, end)
        elif kind == "interpreted_text":
            if role := re.compile(rb":([\w:]+):`([^`]+)`").match(utf8, start, end):
                sphinx.read_role(found, role[1], utf8, *role.span(2))
        elif kind == "directive" and (
            head := re.compile(rb"(?:\.\. +)?(\S+?) ?::").match(utf8, start, end)
        ):
            if head[1] == b"raw":
                ids = (tag.attributes.get("id") for tag in html.tags(utf8, head.end(), end))
                found.ids.extend(each.text for each in ids if each)
            if (
                sphinx.read_directive(found, head[1], utf8, head.end(), end)
                and depth < _MAX_NESTING
            ):
                below = utf8.find(b"\n", head.end(), end) + 1 or end
                read_into(found, utf8, head.end(), below, depth + 1)
                read_into(found, utf8, below, end, depth + 1)


def _nodes(utf8: bytes) -> Iterator["Node"]:
    root = languages.parse("rst", utf8 + b"\n") if utf8.strip() else None
    if root and root.has_error:
        # One fault can make the grammar give up on all that follows it.
        root = languages.parse("rst", re.sub(_TOP_BLOCK, _unless_faulty, utf8) + b"\n")
    pending = [root] if root else []
    while pending:
        yield (node := pending.pop())
        if node.type != "directive":
            pending += reversed(node.named_children)


def _unless_faulty(block: re.Match[bytes]) -> bytes:
    """A block that cannot be parsed loses its inner bullets or, if need be, all its markup."""
    for markup in (rb"(?!)", rb"(?<=  )[-*+](?= )", rb"[^\w\n\x80-\xff]"):
        text = re.sub(markup, b"x", block[0])
        root = languages.parse("rst", text + b"\n")
        if root is None or not root.has_error:
            break
    return text


def _heading(section: "Node", base: int, levels: list[bytes]) -> Heading:
    """A level is the order in which its adornment first came."""
    first, *_, last = (section.text or b"").strip().split(b"\n")
    adornment = last.strip()[:1] * (1 + (first.strip() == last.strip()))
    levels += [adornment] * (adornment not in levels)
    title = next(child for child in section.named_children if child.type == "title")
    words = re.sub(
        _TITLE_MARKUP, lambda match: (match[1] or "").strip(), (title.text or b"").decode()
    )
    return Heading(
        min(6, levels.index(adornment) + 1), words, base + title.start_byte, base + section.end_byte
    )


def _read_target(found: Outline, utf8: bytes, start: int, end: int) -> None:
    target = re.compile(rb"_`([^`]+)`|\.\. +_`?((?:[^:`\\]|\\.|:(?=\S))+)`?:\s*(\S*)").match(
        utf8, start, end
    )
    if target is None:
        return
    name, address = (target[1] or target[2]).decode().replace("\\", ""), (target[3] or b"").decode()
    found.ids.append(docutils_id(name))
    if target[2] and not address:
        found.labels.append(sphinx.label_name(name))
    elif (
        is_local(address) and not address.endswith("_") and address[0] != "`" and "@" not in address
    ):
        found.links.append(Ref(LINK, address, *target.span(3), tie=IN_HTML))


def _read_reference(found: Outline, utf8: bytes, start: int, end: int) -> None:
    if link := re.compile(rb"`([^`<]*)<([^<>]+)>`(__?)").fullmatch(utf8, start, end):
        address = link[2].decode()
        found.ids.extend([docutils_id(link[1].decode())] * (link[3] == b"_"))
        if is_local(address) and not re.search(r"_\Z|[\s@]", address):
            found.links.append(Ref(LINK, address, *link.span(2), tie=IN_HTML))
    elif title := re.compile(rb"`([^`<]+)`_").fullmatch(utf8, start, end):
        found.links.append(Ref(TITLE, title[1].decode(), *title.span(1)))


def read_blocks(utf8: bytes) -> list[Block]:
    """A directive counts as code, since it is kept whole."""
    blocks: list[Block] = []
    levels: list[bytes] = []
    items: list[Node] = []
    for node in _nodes(utf8):
        start, end = node.start_byte, min(node.end_byte, len(utf8))
        items = [item for item in items if start < item.end_byte]
        if node.type == "list_item":
            items.append(node)
        elif node.type == "section":
            heading = _heading(node, 0, levels)
            blocks.append(_prose(HEADING, utf8, heading.start, utf8.index(b"\n", heading.start)))
            blocks[-1].level, blocks[-1].end = heading.level, end
        elif node.type in ("paragraph", "term", "literal_block", "doctest_block", "directive"):
            block = _prose(
                PARAGRAPH if node.type in ("paragraph", "term") else CODE, utf8, start, end
            )
            block.items = tuple(item.start_byte for item in items)
            block.lists = tuple(item.parent.start_byte for item in items if item.parent)
            block.opens_item = bool(items) and not (blocks and blocks[-1].start >= block.items[-1])
            blocks.append(block)
    return blocks


def _prose(kind: str, utf8: bytes, start: int, end: int) -> Block:
    block = Block(kind, start, end, utf8)
    for literal in re.compile(rb"(?s)``(.+?)``|\Z").finditer(utf8, start, end):
        block.add(
            utf8[start : literal.start()].decode(), start, literal.start(), literal=kind == CODE
        )
        block.add((literal[1] or b"").decode(), *literal.span(), literal=True)
        start = literal.end()
    return block
