"""The pages' first sentences, as the index, the maps and the syntheses quote them."""

import re
from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

from mnemo.core.index.extraction import Extractor
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.secrets import find_secrets, masked
from mnemo.core.model.text import text_or_empty
from mnemo.features.vault import links
from mnemo.features.vault.presets.mason import wiki
from mnemo.features.vault.presets.mason.days import read_state_table, write_state_table
from mnemo.features.vault.presets.mason.statements import key_of
from mnemo.features.vault.presets.mason.wiki import CONCEPT, MOC, SYNTHESIS
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.naming import slug
from mnemo.features.vault.upkeep.notefile import NoteFile, is_indented
from mnemo.features.vault.upkeep.plan import Plan
from mnemo.formats.obsidian.wikilinks import links_in_text

# In the state, by page, a hash of the summary that it had when it was last quoted.
TABLE = "summaries"
CONCEPTS_HEADING = "Concepts"
# A row of the index: `| concept | [[concepts/gas]] | The summary. | 2026-05-01 |`.
_ROW = re.compile(r"\|[^|]*\| *\[\[.*?\]\] *\| (?P<summary>.*) \|[^|]*\| *")
# An item of a map or a synthesis: `- [[concepts/gas]] - The summary.`
_ITEM = re.compile(r"- \[\[.*?\]\] - (?P<summary>.*)")


class _Lead(NamedTuple):
    sentence: str = ""


def _read_lead(data: bytes, _options: None) -> _Lead:
    utf8 = text_or_empty(data)
    return _Lead(prose.first_sentence_of(masked(utf8, find_secrets(utf8))))


# `refresh` needs the first sentence of every page, and parses only those that have changed.
_LEAD = Extractor("first sentence", _read_lead, _Lead)


def summary_of(workspace: Workspace, page: str) -> str:
    """Return a page's first sentence, or its title if it has no prose."""
    lead = workspace.facts(_LEAD, page) or _Lead()
    return lead.sentence or prose.label(
        workspace.front_matter(page).text("title") or paths.stem(page)
    )


def first_link_target(workspace: Workspace, page: str, line: str) -> str:
    """Return the file that the first wikilink in a page's line reaches, or an empty string."""
    address = _first_address(line)
    match = None if address is None else links.resolve(workspace, page, address)
    return match.path if match else ""


# One refresh reads each line of the index and of the maps twice.
@lru_cache(maxsize=50_000)
def _first_address(line: str) -> str | None:
    link = next(links_in_text(line), None)
    return links.split_target(link)[0] if link else None


class Summaries:
    """Keeps each quoted summary in step with its page, unless somebody has reworded it."""

    def __init__(self, plan: Plan) -> None:
        """Read each page's present summary, and the stored hash of the one last quoted from it."""
        self._plan = plan
        self._workspace = plan.workspace
        self._recorded = read_state_table(plan, TABLE)
        pages = wiki.all_pages(self._workspace)
        self._workspace.preload(pages, _LEAD)
        self._current = {page: summary_of(self._workspace, page) for page in pages}

    def requote(self, openings_replaced: Container[str]) -> None:
        """Update the one-sentence page summaries that the index, tag maps and syntheses quote.

        One that a person has reworded stays, unless its page is in `openings_replaced`: the
        rewording may repeat an outdated first paragraph. A synthesis is spared even then, since its
        text may be the agent's own comment on the page.
        """
        listings = wiki.listings(self._workspace)
        for page in (*listings, *wiki.pages(self._workspace, SYNTHESIS)):
            note = self._plan.open(page)
            if note is None:
                continue
            forced = openings_replaced if page in listings else ()
            lines = [self._requoted(page, line, forced) for line in note.lines]
            note.splice(0, len(lines), lines)
            # A tag's map also loses the generated items of concepts that no longer have the tag.
            self._drop_untagged(page, note)
            self._plan.save(page, note, self._plan.today)

    def save(self) -> None:
        """Store a hash of each page's first sentence, which the index and tag maps now copy.

        If a copy later has another hash, a person has reworded it, and it is not overwritten.
        """
        plan = self._plan
        table = {}
        for page in wiki.all_pages(plan.workspace):
            summary = self._current.get(page) or summary_of(plan.workspace, page)
            table[plan.layout.relative(page)] = key_of(summary)
        write_state_table(plan, TABLE, dict(sorted(table.items())))

    def _requoted(self, page: str, line: str, forced: Container[str]) -> str:
        """Return an index row, or an item such as `- [[gas]] - Summary.`, with a fresh summary.

        `page` holds the line. Any other line is returned unchanged, and so is a summary that a
        person reworded, unless the linked page is in `forced`.
        """
        row = _ROW.fullmatch(line)
        entry = row or _ITEM.fullmatch(line)
        if entry is None:
            return line
        target = first_link_target(self._workspace, page, line)
        if target not in self._current:
            return line
        summary = self._current[target]
        if row:
            summary = summary.replace("|", "\\|")
        quoted = entry["summary"]
        if quoted != summary and (target in forced or self._is_generated(target, quoted)):
            start, end = entry.span("summary")
            return line[:start] + summary + line[end:]
        return line

    def _drop_untagged(self, page: str, note: NoteFile) -> None:
        """If `page` is a tag's map of content, remove from it the concepts that lost the tag.

        An item that somebody has reworded, or has written under, stays.
        """
        layout = self._plan.layout
        tag = slug(note.front_matter.text("tag"))
        section = note.section(CONCEPTS_HEADING)
        if not tag or section is None or wiki.page_kind(layout, page) != MOC:
            return
        lines = note.lines
        tagged = set(wiki.tagged(self._workspace, tag))
        for at in reversed(range(section.start, section.own_end)):
            target = first_link_target(self._workspace, page, lines[at])
            if target in tagged or wiki.page_kind(layout, target) != CONCEPT:
                continue
            item = _ITEM.fullmatch(lines[at])
            is_as_generated = item and item["summary"] == self._current.get(target)
            is_annotated = at + 1 < len(lines) and is_indented(lines[at + 1])
            if is_as_generated and not is_annotated:
                note.splice(at, at + 1, [])

    def _is_generated(self, page: str, quoted: str) -> bool:
        """Tell whether mnemo copied the summary `quoted` from `page`, and nobody reworded it.

        It is compared with the stored hash of the last one copied. If there is none, it is compared
        with the first sentence of each past version of the page.
        """
        key = key_of(quoted)
        if recorded := self._recorded.get(self._plan.layout.relative(page)):
            return bool(recorded == key)
        for version in self._plan.history.versions(page):
            if key_of(prose.first_sentence_of(version.note.text.encode())) == key:
                return True
        return False
