"""Where the items of a ledger stand, and where their links lead. It is read only after an edit."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from mnemo.core.index.frozen import Located
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import Entry
from mnemo.core.model.spans import Spans
from mnemo.features.ledger.comparison import comparable
from mnemo.formats.markdown.blocks import CODE, PARAGRAPH, ROW, Block, is_heading
from mnemo.prose.document import blocks_of, readable_text
from mnemo.prose.entries import FROZEN_DECISION, LIST, RELEASE, item_text
from mnemo.prose.ledger import ledger_blocks

# What only sets words off from each other, and so changes with the layout.
_SEPARATOR = r"[:;,.](?=\s|\Z)|[()|]|(?<!\S)[-\u2013\u2014](?!\S)"
# What folds the text after it away under some words, or has a site's template leave it out.
_WRAPPER_TAG = (
    rb"<summary\b[^\n]*</summary>|\{%-? *(?:comment|if|unless)\b[^%\n]*%\}"
    rb"|(?P<closing></details>|\{%-? *end(?:comment|if|unless)\b)"
)


class Standing(NamedTuple):
    """Where an item stands in its entry."""

    # The subheadings, labels, table header and parent items above it, outermost first.
    under: tuple[str, ...]
    addresses: Sequence[str]
    # The offset of the numbered list in which it opens an item, if it does.
    numbered_list: int | None = None


def blocks_in(workspace: Workspace, path: str) -> Sequence[Block]:
    """Give a doc's blocks as its ledger is read."""
    return workspace.once_per_file(_read_blocks, path)


def _read_blocks(workspace: Workspace, path: str) -> Sequence[Block]:
    options = workspace.scope.doc_options(path)
    text, _ = readable_text(workspace.text(path), options.secrets)
    return ledger_blocks(text or b"", blocks_of(text or b"", options), options.ledger)


def blocks_of_entry(workspace: Workspace, located: Located) -> Sequence[Block]:
    """Give the blocks of an entry in a doc, from the one in which it starts."""
    path, entry = located
    blocks = blocks_in(workspace, path)
    first = max(0, bisect_right(blocks, entry.start, key=lambda block: block.start) - 1)
    return blocks[first : bisect_left(blocks, entry.until, key=lambda block: block.start)]


def standings(workspace: Workspace, located: Located) -> dict[int, Standing]:
    """Map the index of each item of an entry to where it stands.

    A footnote stands under the item that cites it. The footer belongs to the file, and is left out.
    """
    entry = located.entry
    if entry.pointer:
        return {}
    in_body = entry.offsets[: len(entry.offsets) - entry.footer_length]
    index_by_offset = {offset: index for index, offset in enumerate(in_body)}
    blocks = blocks_of_entry(workspace, located)
    text = workspace.text(located.path)
    surroundings = Surroundings(text)
    placed = {}
    citing_items: dict[str, str] = {}
    for block in blocks:
        index = index_by_offset.get(block.start)
        under = surroundings.above(block)
        words = ""
        if index is not None and not block.footnote and _is_own_block(entry, index, block):
            placed[index] = Standing(under, block.addresses, _numbered_list(text, block))
            words = entry.items[index]
            citing_items = dict.fromkeys(block.cited_footnotes, words) | citing_items
        elif entry.kind == RELEASE and is_heading(block):
            words = item_text(block)
        # Every item is under the entry's opening, be that a heading, a bullet or a row.
        if block is not blocks[0] or entry.kind == LIST:
            surroundings.note(block, words)
    for block in blocks_in(workspace, located.path) if citing_items else ():
        if block.footnote in citing_items and block.start in index_by_offset:
            under = (citing_items[block.footnote],)
            placed[index_by_offset[block.start]] = Standing(under, block.addresses)
    return placed


def _numbered_list(text: bytes, block: Block) -> int | None:
    if block.opens_item and re.compile(rb"\s*[0-9]").match(text, block.enclosing_items[-1]):
        return block.enclosing_lists[-1]
    return None


def _is_own_block(entry: Entry, index: int, block: Block) -> bool:
    """Tell whether an item is a whole block, unlike a field beside a decision's status."""
    return entry.kind != FROZEN_DECISION or entry.items[index] == item_text(block)


class _Label(NamedTuple):
    block: Block
    words: str


class Surroundings:
    """Follows a run of blocks, and knows what each one stands under."""

    def __init__(self, text: bytes) -> None:
        self._text = text
        self._headings: list[_Label] = []
        # A paragraph that is all bold, and one that ends in a colon.
        self._title: _Label | None = None
        self._lead_in: _Label | None = None
        self._header: _Label | None = None
        # The summaries of folded parts, and a template's conditions.
        self._wrappers: list[str] = []
        # By the offset of a list item, its first words.
        self._parents: dict[int, str] = {}

    def above(self, block: Block) -> tuple[str, ...]:
        """Return the words of all that the next block stands under, outermost first."""
        self._close_what_ends_at(block)
        labels = [*self._headings, self._title, self._header]
        # A lead-in introduces a list, a table or code, and not the paragraphs after those.
        if self._lead_in and not _is_paragraph_beside(block, self._lead_in.block):
            labels.append(self._lead_in)
        words = [*self._wrappers, *(label.words for label in labels if label), block.callout]
        words += [self._parents.get(item, "") for item in block.enclosing_items]
        return tuple(filter(None, words))

    def note(self, block: Block, words: str) -> None:
        """Take in the block that `above` was just asked about. With no `words` it labels none."""
        label = _Label(block, words)
        self._follow_wrappers(block)
        if is_heading(block):
            self._headings.append(label)
        elif block.opens_item:
            self._parents[block.enclosing_items[-1]] = words
        elif block.kind == ROW:
            self._header = self._header or label
        elif words and _is_title(block):
            self._title = label
        elif words and _is_lead_in(block):
            self._lead_in = label

    def _follow_wrappers(self, block: Block) -> None:
        if block.kind == CODE:
            return
        for tag in re.compile(_WRAPPER_TAG).finditer(self._text, block.start, block.end):
            if tag["closing"]:
                del self._wrappers[-1:]
            else:
                self._wrappers.append(re.sub("<[^>]*>", "", tag[0].decode()).strip())

    def _close_what_ends_at(self, block: Block) -> None:
        if is_heading(block):
            self._headings = [each for each in self._headings if each.block.level < block.level]
        if self._title and _ends_label(block, self._title.block):
            self._title = None
        if self._lead_in and _ends_label(block, self._lead_in.block):
            self._lead_in = None
        if self._lead_in and _is_lead_in(block):
            self._lead_in = None
        if block.kind != ROW or block.opens_table:
            self._header = None


def _is_title(block: Block) -> bool:
    """Tell whether a paragraph is all bold, and so serves as a heading."""
    is_paragraph = block.kind == PARAGRAPH and not block.opens_item
    return is_paragraph and block.bold_lead_length >= len(block.text.rstrip(": ")) > 0


def _is_lead_in(block: Block) -> bool:
    return block.kind == PARAGRAPH and not block.opens_item and block.text.rstrip().endswith(":")


def _is_paragraph_beside(block: Block, other: Block) -> bool:
    return block.kind == PARAGRAPH and block.enclosing_items == other.enclosing_items


def _ends_label(block: Block, label: Block) -> bool:
    is_inside = block.enclosing_items[: len(label.enclosing_items)] == label.enclosing_items
    return (
        not is_inside
        or is_heading(block)
        or (_is_title(block) and _is_paragraph_beside(block, label))
    )


def is_only_laid_out_anew(before: Workspace, old: Located, after: Workspace, new: Located) -> bool:
    """Tell whether an entry has the same words in the same order, in other kinds of block.

    A row may so become a bullet, or one paragraph two.
    """
    if old.entry.pointer or new.entry.pointer:
        return False
    old_blocks, new_blocks = _visible(before, old), _visible(after, new)
    # A side has no blocks if only the other side's settings let it be read.
    if not old_blocks or not new_blocks:
        return False
    if list(map(_shape, old_blocks)) == list(map(_shape, new_blocks)):
        return False
    is_release = old.entry.kind == RELEASE
    are_headed = is_heading(old_blocks[0]) and is_heading(new_blocks[0])
    # A release's heading is compared by itself.
    if is_release and are_headed and not old.entry.is_brief:
        old_blocks, new_blocks = old_blocks[1:], new_blocks[1:]
    return list(_words(old_blocks, is_release)) == list(_words(new_blocks, is_release))


def _visible(workspace: Workspace, located: Located) -> list[Block]:
    """List the blocks of an entry's items, with the headings of a release, and its footnotes."""
    offsets = set(located.entry.offsets)
    blocks = blocks_of_entry(workspace, located)
    is_release = located.entry.kind == RELEASE
    visible = [
        each for each in blocks if each.start in offsets or (is_release and is_heading(each))
    ]
    offsets.difference_update(block.start for block in visible)
    if offsets:
        visible += [each for each in blocks_in(workspace, located.path) if each.start in offsets]
    return visible


def _shape(block: Block) -> tuple[str, bool]:
    return block.kind, block.opens_item


def _words(blocks: Sequence[Block], is_release: bool) -> Iterator[str]:
    """Yield the words of some blocks. Code is one word, but plain release notes indent theirs."""
    for block in blocks:
        if block.kind == CODE and not is_release:
            yield item_text(block)
            continue
        characters = list(block.text.replace("\n", " "))
        # `prose` has the code blanked, in which every sign counts.
        signs = block.text if block.kind in (CODE, ROW) else block.prose
        for separator in re.finditer(_SEPARATOR, signs):
            characters[separator.start()] = " "
        yield from comparable("".join(characters)).split()


def items_in(workspace: Workspace, path: str, left_out: Sequence[Entry] = ()) -> Set[str]:
    """Return the text of every paragraph and list item in a file, outside `left_out` entries."""
    offsets_by_item = workspace.once_per_file(offsets_of_items, path)
    if not left_out:
        return offsets_by_item.keys()
    left_out_spans = Spans((entry.start, entry.until) for entry in left_out)
    items = set()
    for item, offsets in offsets_by_item.items():
        if any(offset not in left_out_spans for offset in offsets):
            items.add(item)
    return items


def offsets_of_items(workspace: Workspace, path: str) -> dict[str, list[int]]:
    """Map the normalised text of each block in a file to the offsets where it is."""
    offsets_by_item: dict[str, list[int]] = {}
    for block in blocks_in(workspace, path):
        if text := item_text(block):
            offsets_by_item.setdefault(normalised(text), []).append(block.start)
    return offsets_by_item


def normalised(item: str) -> str:
    """Return an item without its wrapping or leading `#`, to search for it in its file."""
    # A mistyped heading such as `###Added` is read as a paragraph, and may since be corrected.
    return comparable(item).lstrip("# ")
