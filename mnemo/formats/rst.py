"""reStructuredText."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from mnemo.core.model.facts import Heading, Outline
from mnemo.core.model.refs import IN_HTML, LINK, TITLE, Ref
from mnemo.formats import sphinx
from mnemo.formats.markdown import html
from mnemo.formats.markdown.blocks import CODE, HEADING, PARAGRAPH, Block
from mnemo.formats.markdown.outline import empty_outline, is_local
from mnemo.formats.slugs import docutils_id
from mnemo.formats.source import languages

if TYPE_CHECKING:
    from tree_sitter import Node

# The grammar leaves a directive's content unparsed, so each level of them costs one more pass.
_MAX_NESTING = 8
_MAX_LEVEL = 6
_PARAGRAPH_NODES = ("paragraph", "term")
_CODE_NODES = ("literal_block", "doctest_block", "directive")

# An unindented line, and all up to the next one that follows a blank line.
_TOP_BLOCK = rb"(?s)\S.*?(?=\n\n+\S|\Z)"
_INNER_BULLET = rb"(?<=  )[-*+](?= )"
_ANY_MARKUP = rb"[^\w\n\x80-\xff]"
# `.. _name:`, or a title with its underline.
_TARGET_OR_TITLE = rb"(?m)^\.\. +_`?([^`\n]+?)`?:\s|^(\w[^`\n]*+)\n(?:={3,}|-{3,}|~{3,}|\^{3,})$"
# A role, link or literal, of which the group is shown; or the stars of emphasis.
_TITLE_MARKUP = r"(?::[\w:+-]+:)?`+~?([^`<]*)(?:<[^`>]*>)?`+_*|\*+"
# :doc:`target`
_ROLE = rb":(?P<name>[\w:]+):`(?P<content>[^`]+)`"
# `.. note::`
_DIRECTIVE_HEAD = rb"(?:\.\. +)?(?P<name>\S+?) ?::"
# _`inline`, or `.. _name: address`.
_TARGET = rb"_`(?P<inline>[^`]+)`|\.\. +_`?(?P<name>(?:[^:`\\]|\\.|:(?=\S))+)`?:\s*(?P<address>\S*)"
# `words <address>`_, or with two underscores.
_EMBEDDED_LINK = rb"`(?P<words>[^`<]*)<(?P<address>[^<>]+)>`(?P<underscores>__?)"
_NAME_OR_EMAIL = r"_\Z|[\s@]"
# `A title`_
_TITLE_LINK = rb"`([^`<]+)`_"
_INLINE_LITERAL = rb"(?s)``(.+?)``"


class _Adornment(NamedTuple):
    """How a title is underlined."""

    character: bytes
    has_overline: bool


def read_outline(utf8: bytes) -> Outline:
    """Return the headings, links, ids and labels of a reStructuredText doc."""
    outline = empty_outline()
    read_into(outline, utf8, 0, len(utf8))
    outline.ids.extend(_missed_ids(outline, utf8))
    outline.links.sort(key=lambda link: link.start)
    return outline


def _missed_ids(outline: Outline, utf8: bytes) -> list[str]:
    """Return the ids of the `.. _targets:` and titles that a regex finds and the outline lacks.

    The grammar skips text after a syntax error, and links to these would then seem broken.
    """
    ids = set()
    for target, title in re.findall(_TARGET_OR_TITLE, utf8):
        ids.add(docutils_id((target or title).decode()))
    ids.difference_update(outline.ids)
    ids.difference_update(docutils_id(heading.text) for heading in outline.headings)
    return sorted(ids)


def read_into(outline: Outline, utf8: bytes, base: int, stop: int, depth: int = 0) -> None:
    """Add the headings, ids, labels and links of the reStructuredText in a span to `outline`.

    The span is from `base` to `stop`. `depth` counts the directives that it is nested in.
    """
    adornments: list[_Adornment] = []
    for node in _nodes(utf8[base:stop]):
        kind = node.type
        start, end = base + node.start_byte, min(base + node.end_byte, stop)
        if kind == "section":
            outline.headings.append(_heading(node, base, adornments))
        elif kind == "comment":
            # `html` lists the spans in which a `mnemo: ignore` waiver may stand.
            outline.html.append((start, end))
        elif kind in ("target", "inline_target"):
            _read_target(outline, utf8, start, end)
        elif kind == "reference":
            _read_reference(outline, utf8, start, end)
        elif kind == "interpreted_text":
            if role := re.compile(_ROLE).match(utf8, start, end):
                sphinx.read_role(outline, role["name"], utf8, *role.span("content"))
        elif kind == "directive":
            _read_directive(outline, utf8, start, end, depth)


def _read_directive(outline: Outline, utf8: bytes, start: int, end: int, depth: int) -> None:
    """Add the ids, labels and links of a directive such as `.. note::` to the outline.

    The grammar leaves its content unparsed, so content that is prose is parsed here, up to a
    limited nesting `depth`.
    """
    head = re.compile(_DIRECTIVE_HEAD).match(utf8, start, end)
    if head is None:
        return
    name, argument_start = head["name"], head.end()
    if name == b"raw":
        for tag in html.tags(utf8, argument_start, end):
            if "id" in tag.attributes:
                outline.ids.append(tag.attributes["id"].text)
    sphinx.read_directive(outline, name, utf8, argument_start, end)
    if sphinx.holds_prose(name) and depth < _MAX_NESTING:
        # The rest of the first line and the lines below are indented differently, so each is parsed
        # apart.
        newline = utf8.find(b"\n", argument_start, end)
        content_start = end if newline < 0 else newline + 1
        read_into(outline, utf8, argument_start, content_start, depth + 1)
        read_into(outline, utf8, content_start, end, depth + 1)


def _nodes(utf8: bytes) -> Iterator["Node"]:
    """Parse a text and yield its nodes in order, leaving out what is inside directives."""
    if not utf8.strip():
        return
    root = languages.parse("rst", utf8 + b"\n")
    if root and root.has_error:
        # One fault can make the grammar give up on all that follows it.
        root = languages.parse("rst", re.sub(_TOP_BLOCK, _made_parsable, utf8) + b"\n")
    if root is None:
        return
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        if node.type != "directive":
            pending += reversed(node.named_children)


def _made_parsable(block: re.Match[bytes]) -> bytes:
    """Return a top-level block in a form that the grammar accepts, with its length unchanged.

    If it does not parse, its nested bullets are replaced by `x`, or failing that all its markup.
    One bad block then does not cost the rest of the doc.
    """
    if _parses(block[0]):
        return block[0]
    without_bullets = re.sub(_INNER_BULLET, b"x", block[0])
    if _parses(without_bullets):
        return without_bullets
    return re.sub(_ANY_MARKUP, b"x", block[0])


def _parses(utf8: bytes) -> bool:
    root = languages.parse("rst", utf8 + b"\n")
    return root is None or not root.has_error


def _heading(section: "Node", base: int, adornments: list[_Adornment]) -> Heading:
    """Return the heading of a section node. `base` is the offset of the parsed text in its file.

    In reStructuredText, the first style of underline in a doc is level 1, the second level 2, and
    so on. `adornments` lists the styles seen so far, and a new one is appended to it.
    """
    first_line, *_, underline = (section.text or b"").strip().split(b"\n")
    underline = underline.strip()
    adornment = _Adornment(underline[:1], has_overline=first_line.strip() == underline)
    if adornment not in adornments:
        adornments.append(adornment)
    level = min(_MAX_LEVEL, adornments.index(adornment) + 1)
    title = next(child for child in section.named_children if child.type == "title")
    written = (title.text or b"").decode()
    words = re.sub(_TITLE_MARKUP, lambda markup: (markup[1] or "").strip(), written)
    return Heading(level, words, base + title.start_byte, base + section.end_byte)


def _read_target(outline: Outline, utf8: bytes, start: int, end: int) -> None:
    """Add a target's id to the outline. `.. _name:` is also a label, `.. _name: path` a link."""
    target = re.compile(_TARGET).match(utf8, start, end)
    if target is None:
        return
    name = (target["inline"] or target["name"]).decode().replace("\\", "")
    outline.ids.append(docutils_id(name))
    if target["inline"]:
        return
    address = target["address"].decode()
    names_another_target = address.endswith("_") or address.startswith("`")
    if not address:
        outline.labels.append(sphinx.label_name(name))
    elif is_local(address) and not names_another_target and "@" not in address:
        # An `@` would make it an email address. `IN_HTML`: Sphinx leaves the address as written.
        outline.links.append(Ref(LINK, address, *target.span("address"), notation=IN_HTML))


def _read_reference(outline: Outline, utf8: bytes, start: int, end: int) -> None:
    """Add a link to the outline: `` `words <address>`_ ``, or `` `A title`_ `` to a section."""
    if link := re.compile(_EMBEDDED_LINK).fullmatch(utf8, start, end):
        # With one underscore, a link also defines a target named by its words.
        if link["underscores"] == b"_":
            outline.ids.append(docutils_id(link["words"].decode()))
        address = link["address"].decode()
        # `IN_HTML` says that Sphinx leaves the address as it is written.
        if is_local(address) and not re.search(_NAME_OR_EMAIL, address):
            outline.links.append(Ref(LINK, address, *link.span("address"), notation=IN_HTML))
    elif title := re.compile(_TITLE_LINK).fullmatch(utf8, start, end):
        outline.links.append(Ref(TITLE, title[1].decode(), *title.span(1)))


def read_blocks(utf8: bytes) -> list[Block]:
    """Return a doc's headings, paragraphs and code. A directive is kept whole, as code."""
    blocks: list[Block] = []
    adornments: list[_Adornment] = []
    open_items: list[Node] = []
    for node in _nodes(utf8):
        start, end = node.start_byte, min(node.end_byte, len(utf8))
        # Keep only the list items that this node is still inside.
        open_items = [item for item in open_items if start < item.end_byte]
        if node.type == "list_item":
            open_items.append(node)
        elif node.type == "section":
            heading = _heading(node, 0, adornments)
            block = _block(HEADING, utf8, heading.start, utf8.index(b"\n", heading.start))
            block.level, block.end = heading.level, end
            blocks.append(block)
        elif node.type in _PARAGRAPH_NODES or node.type in _CODE_NODES:
            kind = PARAGRAPH if node.type in _PARAGRAPH_NODES else CODE
            block = _block(kind, utf8, start, end)
            if open_items:
                block.enclosing_items = tuple(item.start_byte for item in open_items)
                block.enclosing_lists = tuple(
                    item.parent.start_byte for item in open_items if item.parent
                )
                # It is its item's first block if the previous block started before that item.
                block.opens_item = not blocks or blocks[-1].start < block.enclosing_items[-1]
            blocks.append(block)
    if b"`_" in utf8:
        _add_named_addresses(utf8, blocks)
    return blocks


def _add_named_addresses(utf8: bytes, blocks: list[Block]) -> None:
    """Give each block the addresses of its named links, which are defined elsewhere in the doc."""
    address_by_name = {}
    for target in re.finditer(_TARGET, utf8):
        if target["address"]:
            address_by_name[target["name"].lower()] = target["address"].decode()
    for block in blocks if address_by_name else ():
        for name in re.compile(_TITLE_LINK).findall(utf8, block.start, block.end):
            if address := address_by_name.get(b" ".join(name.split()).lower()):
                block.addresses.append(address)


def _block(kind: str, utf8: bytes, start: int, end: int) -> Block:
    """Return a span as a block, in which what stands in double backticks is literal."""
    block = Block(kind, start, end, utf8)
    is_code = kind == CODE
    position = start
    for span in re.compile(_INLINE_LITERAL).finditer(utf8, start, end):
        block.add(utf8[position : span.start()].decode(), position, span.start(), literal=is_code)
        block.add(span[1].decode(), *span.span(), literal=True)
        position = span.end()
    block.add(utf8[position:end].decode(), position, end, literal=is_code)
    return block
