"""A note's prose as its reader sees it, with the way back to the file."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.spans import Spans
from mnemo.features.vault import links
from mnemo.features.vault.story.words import is_inside_sentence
from mnemo.formats.markdown.blocks import HEADING, PARAGRAPH, ROW, Block, read_blocks
from mnemo.formats.obsidian.wikilinks import WIKILINK_PATTERN, split_wikilink, without_comments

_STRAIGHT_QUOTES = str.maketrans("’‘“”", "''\"\"")


def prose_blocks(workspace: Workspace, path: str) -> Iterator[Block]:
    """Yield a note's paragraphs, headings and table rows, with comments and secrets masked."""
    for block in read_blocks(without_comments(workspace.masked_text(path))):
        if block.kind in (PARAGRAPH, HEADING, ROW):
            yield block


class Paragraph:
    """A block's text with straight quotes, no code, and only the words of each wikilink.

    All that is taken out is padded, so that `block.span` still finds a place in the file.
    """

    def __init__(self, block: Block) -> None:
        self.block = block
        self._links = [(link.start, link.end, unquote(link.destination)) for link in block.links]
        prose = block.prose
        characters = list(prose)
        addresses = []
        for wikilink in re.finditer(WIKILINK_PATTERN, prose):
            start, end = wikilink.span()
            target, label = split_wikilink(wikilink[1])
            words = label or wikilink[1]
            indent = " " * wikilink[0].rindex(words)
            characters[start:end] = (indent + words).ljust(end - start)
            self._links.append((start, end, target))
            if not label:
                addresses.append((start, end))
        self.text = "".join(characters).translate(_STRAIGHT_QUOTES)
        # The wikilinks that show their own address, which the rules for links look after.
        self.addresses = Spans(addresses)

    def stands_as_name(self, start: int, end: int) -> bool:
        """Tell whether a capitalised word is possessive, or has no other reason for its capital."""
        if self.text.startswith("'s", end):
            return True
        return self.block.kind != HEADING and is_inside_sentence(self.text, start)

    def linked_notes(self, workspace: Workspace, path: str) -> Iterator[tuple[int, int, str]]:
        """Yield the start and end of each link that leads somewhere from `path`, with that file."""
        for start, end, destination in self._links:
            address, _, _fragment = destination.partition("#")
            if match := links.resolve(workspace, path, address):
                yield start, end, match.path


def paragraphs_in(workspace: Workspace, path: str) -> list[Paragraph]:
    return [Paragraph(block) for block in prose_blocks(workspace, path)]
