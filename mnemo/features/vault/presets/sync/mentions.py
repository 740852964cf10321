"""Turning the plain mentions of a session's entities into wikilinks."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.spans import Spans
from mnemo.core.model.text import ByteOffsets
from mnemo.features.vault import links
from mnemo.features.vault.layout import Layout
from mnemo.features.vault.note_links import spelled
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.plan import Plan
from mnemo.formats.obsidian.wikilinks import WIKILINK_PATTERN, Markup
from mnemo.rewriting.rewriter import Rewriter

# Where a name must not become a link.
_NOT_PROSE = "|".join(
    (
        WIKILINK_PATTERN,
        r"\[[^\]\n]*\](?:\([^)\n]*\)|\[[^\]\n]*\])",  # [words](address) or [words][label]
        r"\S+(?:://|@)\S+",  # A URL or an email address.
        r"#\S+",  # A tag.
        r"^#+ .*",  # A heading.
    )
)
# These keep `Kiln` from matching in `Kilns`, `src/Kiln`, `Kiln-door` or `Kiln.py`.
_NAME_START = r"(?<![\w/.-])"
_NAME_END = r"(?![\w/-]|\.\w)"


class Linker:
    """Writes wikilinks to the notes of a session's entities.

    It is given only text that is about to be written, so nobody's own words are altered.
    """

    def __init__(self, plan: Plan, notes: Mapping[str, str], unlinked: Container[str]) -> None:
        """Prepare to link each name in `notes` to its path, unless that path is in `unlinked`."""
        self._plan = plan
        self._notes = notes
        self._unlinked = unlinked
        # How many mentions have become links.
        self.count = 0
        longest_first = sorted(notes, key=len, reverse=True)
        any_name = "|".join(map(re.escape, longest_first))
        self._mention = re.compile(f"{_NAME_START}(?:{any_name}){_NAME_END}")
        self._namesakes = _count_namesakes(plan, notes.values())

    def link(self, path: str, words: str) -> str:
        """Return the shortest unambiguous wikilink to `path` that shows `words`.

        A note that must not be linked gets the plain words.
        """
        label = prose.label(words)
        if path in self._unlinked:
            return label
        if self._namesakes[links.name_key(path)] != 1:
            return self._plan.link(path, label)
        stem = paths.stem(path)
        if stem == label:
            return f"[[{stem}]]"
        return f"[[{stem}|{label}]]"

    def linked(self, text: str, own_path: str) -> str:
        """Return the text with each entity's name in its prose turned into a wikilink.

        `own_path` is the note that the text goes into, which does not link to itself.
        """
        if not self._notes:
            return text
        literal_bytes = Markup(text.encode()).literal
        byte_offset = ByteOffsets(text)
        not_prose = Spans(match.span() for match in re.finditer(_NOT_PROSE, text, re.MULTILINE))

        def replace(mention: re.Match[str]) -> str:
            name = mention[0]
            path = self._notes[name]
            if path == own_path or path in self._unlinked:
                return name
            for position in (mention.start(), mention.end() - 1):
                if position in not_prose or byte_offset(position) in literal_bytes:
                    return name
            self.count += 1
            return self.link(path, name)

        return self._mention.sub(replace, text)


def _count_namesakes(plan: Plan, notes: Iterable[str]) -> Counter[str]:
    """Count, for the file name of each note, the files that will have it after the sync."""
    workspace = plan.workspace
    files = set(notes)
    for name in set(map(links.name_key, files)):
        for path, _ in workspace.files_defining(links.FILES, name):
            files.add(path)
    return Counter(map(links.name_key, files))


def pin_older_links(plan: Plan, created: Iterable[str]) -> None:
    """Rewrite the existing links that the `created` notes make ambiguous, to the path they meant.

    A new `Tasks/Kiln.md` would otherwise compete for each `[[Kiln]]` that meant an older note.
    """
    before = plan.draft.workspace
    rewriter = Rewriter(plan.draft)
    for name in set(map(links.name_key, created)):
        sources = {source for source, _ in links.inbound(before, name)}
        for source in sources:
            _pin_links_in(source, before, rewriter, plan.layout)
    rewriter.flush()
    plan.drop_cached_workspace()


def _pin_links_in(source: str, before: Workspace, rewriter: Rewriter, layout: Layout) -> None:
    """Give a full path to each older link in `source` that the plan makes resolve differently."""
    after = rewriter.workspace
    older_links = {link.text for link in links.links_in(before, source)}
    for link in links.links_in(after, source):
        if link.text not in older_links:
            continue
        meant = links.target_of(before, source, link)
        if not meant:
            continue
        address, _ = links.split_target(link)
        if links.resolve(before, source, address) != links.resolve(after, source, address):
            full_address = spelled(link, links.full_address(layout, meant))
            _, hash_sign, fragment = link.text.partition("#")
            rewriter.readdress(source, link, full_address + hash_sign + fragment)
