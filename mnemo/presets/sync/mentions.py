"""Turning the plain mentions of a session's entities into wikilinks."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping

from mnemo.edit.rewriter import Rewriter
from mnemo.extract.formats.obsidian.wikilinks import WIKILINK_PATTERN, Markup
from mnemo.extract.spans import Spans
from mnemo.index.vault import links
from mnemo.model import paths
from mnemo.model.text import ByteOffsets
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.plan import Plan
from mnemo.refs.notes import spelled

# Links of every kind, addresses, tags and headings.
_NO_PROSE = (
    rf"{WIKILINK_PATTERN}|\[[^\]\n]*\](?:\([^)\n]*\)|\[[^\]\n]*\])|\S+(?:://|@)\S+|#\S+|^#+ .*"
)


class Linker:
    """It is given only text that is about to be written, so nobody's own words are altered."""

    def __init__(self, plan: Plan, notes: Mapping[str, str], unlinked: Container[str]) -> None:
        """`notes` gives the note for each name. Those that are `unlinked` stay plain words."""
        self._plan, self._notes, self._unlinked = plan, notes, unlinked
        self.count = 0
        names = sorted(notes, key=len, reverse=True)
        self._mention = re.compile(
            rf"(?<![\w/.-])(?:{'|'.join(map(re.escape, names))})(?![\w/-]|\.\w)"
        )
        workspace, wanted = plan.workspace, set(notes.values())
        keys = set(map(links.name_key, wanted))
        wanted.update(path for key in keys for path, _ in workspace.holders(links.FILES, key))
        self._namesakes = Counter(map(links.name_key, wanted))

    def link(self, path: str, words: str) -> str:
        stem, words = paths.stem(path), prose.label(words)
        if path in self._unlinked:
            return words
        if self._namesakes[links.name_key(path)] != 1:
            return self._plan.link(path, words)
        return f"[[{stem}]]" if stem == words else f"[[{stem}|{words}]]"

    def linked(self, text: str, own: str) -> str:
        if not self._notes:
            return text
        literal, offsets = Markup(text.encode()).literal, ByteOffsets(text)
        taken = Spans(match.span() for match in re.finditer(_NO_PROSE, text, re.MULTILINE))

        def replace(match: re.Match[str]) -> str:
            path, ends = self._notes[match[0]], (match.start(), match.end() - 1)
            if path == own or path in self._unlinked:
                return match[0]
            if any(end in taken or offsets(end) in literal for end in ends):
                return match[0]
            self.count += 1
            return self.link(path, match[0])

        return self._mention.sub(replace, text)


def pin_older_links(plan: Plan, created: Iterable[str]) -> None:
    """A new note makes its namesake's links ambiguous. Those get the path that they meant."""
    before, rewriter = plan.draft.workspace, Rewriter(plan.draft)
    for name in set(map(links.name_key, created)):
        for source in {source for source, _ in links.inbound(before, name)}:
            old = {link.text for link in links.links_in(before, source)}
            for link in links.links_in(rewriter.workspace, source):
                meant = links.target_of(before, source, link) if link.text in old else ""
                address = links.split_target(link)[0]
                if meant and links.resolve(before, source, address) != links.resolve(
                    rewriter.workspace, source, address
                ):
                    address = spelled(link, links.full_address(plan.layout, meant))
                    pinned = address + "".join(link.text.partition("#")[1:])
                    rewriter.readdress(source, link, pinned)
    rewriter.flush()
    plan.forget()
