"""Just enough of Org mode to try a doc format that has nothing of Markdown's syntax."""

import re
from urllib.parse import quote, unquote

from mnemo.core.model.facts import Heading
from mnemo.core.model.refs import LINK, Ref
from mnemo.formats.markdown.blocks import HEADING, PARAGRAPH, Block
from mnemo.formats.markdown.outline import empty_outline


def read_outline(utf8):
    outline = empty_outline()
    for block in read_blocks(utf8):
        if block.kind == HEADING:
            outline.headings.append(Heading(block.level, block.text, block.start, block.end))
    for link in re.finditer(rb"\[\[file:([^\]]+)\]", utf8):
        url = quote(link[1].decode().replace("::#", "#"), safe="/#")
        outline.links.append(Ref(LINK, url, *link.span(1)))
    return outline


def read_blocks(utf8):
    blocks = []
    for line in re.finditer(rb"(?m)^(?:(?P<stars>\*+) |(?P<bullet>- ))?(?P<words>.+)", utf8):
        block = Block(HEADING if line["stars"] else PARAGRAPH, *line.span("words"), utf8)
        block.level = len(line["stars"] or b"")
        if line["bullet"]:
            block.opens_item = True
            block.enclosing_lists = block.enclosing_items = (line.start(),)
        block.add(line["words"].decode(), *line.span("words"))
        blocks.append(block)
    return blocks


def write_address(url):
    return unquote(url.replace("#", "::#"))
