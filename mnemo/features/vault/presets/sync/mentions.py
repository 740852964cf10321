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
from mnemo.features.vault.note_links import escaped_for_link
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
        """Prepare to link mentions of the names in `notes`, which maps a title or alias to a path.

        The notes in `unlinked` stay out of the commit, so a link to one would be broken.
        """
        self._plan = plan
        self._notes = notes
        self._unlinked = unlinked
        # How many mentions have become links.
        self.count = 0
        # So that `Kiln door` is matched whole, and not as `Kiln`.
        longest_first = sorted(notes, key=len, reverse=True)
        any_name = "|".join(map(re.escape, longest_first))
        self._mention = re.compile(f"{_NAME_START}(?:{any_name}){_NAME_END}")
        self._files_per_name = _count_files_per_name(plan, notes.values())

    def link(self, path: str, shown_text: str) -> str:
        """Return the shortest unambiguous wikilink to `path` that displays the text `shown_text`.

        A note that stays out of the commit must not be linked, so it gets the plain text.
        """
        label = prose.label(shown_text)
        if path in self._unlinked:
            return label
        # Unless exactly one file has this name, only the full path is safe.
        if self._files_per_name[links.name_key(path)] != 1:
            return self._plan.link(path, label)
        stem = paths.stem(path)
        if stem == label:
            return f"[[{stem}]]"
        return f"[[{stem}|{label}]]"

    def with_mentions_linked(self, text: str, own_path: str) -> str:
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


def _count_files_per_name(plan: Plan, notes: Iterable[str]) -> Counter[str]:
    """Count how many files will have each of these notes' file names after the sync.

    `notes` includes those still to be created. A short `[[Kiln]]` is safe only if the count is 1.
    """
    workspace = plan.workspace
    files = set(notes)
    for name in set(map(links.name_key, files)):
        for path, _ in workspace.files_defining(links.FILES, name):
            files.add(path)
    return Counter(map(links.name_key, files))


def pin_older_links(plan: Plan, created: Iterable[str]) -> None:
    """Give a full path to each existing wikilink that a newly created note would make ambiguous.

    If the sync creates `Tasks/Kiln.md`, a `[[Kiln]]` that meant `Projects/Kiln.md` is rewritten to
    name that path, so that it still opens the same note.
    """
    # The vault as it is on disk. The `created` notes are only planned, so it lacks them.
    before = plan.draft.workspace
    rewriter = Rewriter(plan.draft)
    for name in set(map(links.name_key, created)):
        sources = {source for source, _ in links.inbound(before, name)}
        for source in sources:
            # This rewrites only the links that resolve differently once the new notes exist.
            _pin_links_in(source, before, rewriter, plan.layout)
    rewriter.flush()
    # The rewriter wrote to the draft directly, which the plan does not notice.
    plan.drop_cached_workspace()


def _pin_links_in(source: str, before: Workspace, rewriter: Rewriter, layout: Layout) -> None:
    """Rewrite to a full path each link in `source` whose target the planned notes make uncertain.

    `before` is the vault without those notes. A link that the sync itself adds, or that was already
    broken, is left alone.
    """
    after = rewriter.workspace
    older_links = {link.text for link in links.links_in(before, source)}
    for link in links.links_in(after, source):
        if link.text not in older_links:
            continue
        original_target = links.target_of(before, source, link)
        if not original_target:
            continue
        address, _ = links.split_target(link)
        # The results differ if the link now opens another note, or merely fits one more.
        if links.resolve(before, source, address) != links.resolve(after, source, address):
            full_address = escaped_for_link(link, links.full_address(layout, original_target))
            _, hash_sign, fragment = link.text.partition("#")
            rewriter.readdress(source, link, full_address + hash_sign + fragment)
