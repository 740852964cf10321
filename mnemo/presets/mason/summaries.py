"""The pages' first sentences, as the index, the maps and the syntheses quote them."""

import re
from collections.abc import Container

from mnemo.extract.formats.obsidian.wikilinks import links_in_text
from mnemo.index.vault import links
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.presets.mason import wiki
from mnemo.presets.mason.days import read_table, write_table
from mnemo.presets.mason.statements import key_of
from mnemo.presets.mason.wiki import CONCEPT, MOC, SYNTHESIS
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.naming import slug
from mnemo.presets.upkeep.notefile import NoteFile
from mnemo.presets.upkeep.plan import Plan

# In the state, by page, a hash of the summary that it had when it was last quoted.
TABLE = "summaries"
CONCEPTS_HEADING = "Concepts"
_ROW = re.compile(r"(\|[^|]*\| *\[\[.*?\]\] *\| )(.*)( \|[^|]*\| *)")
_ITEM = re.compile(r"(- \[\[.*?\]\] - )(.*)()")


def summary_of(workspace: Workspace, page: str) -> str:
    title = workspace.front(page).text("title") or paths.stem(page)
    return prose.lead(workspace.masked_text(page)) or prose.label(title)


class Summaries:
    """A quotation follows its page, unless somebody has reworded it."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._workspace = plan, plan.workspace
        self._recorded = read_table(plan, TABLE)
        pages = wiki.all_pages(self._workspace)
        self._current = {page: summary_of(self._workspace, page) for page in pages}

    def requote(self, reopened: Container[str]) -> None:
        """Where a page is `reopened`, even a reworded summary may hold a superseded claim."""
        plan, workspace = self._plan, self._workspace
        lists = wiki.listings(workspace)
        for page in (*lists, *wiki.pages(workspace, SYNTHESIS)):
            if note := plan.open(page):
                forced = reopened if page in lists else ()
                lines = [self._requoted(page, line, forced) for line in note.lines]
                note.splice(0, len(lines), lines)
                self._drop_untagged(page, note)
                plan.save(page, note, plan.today)

    def save(self) -> None:
        plan, table = self._plan, {}
        for page in wiki.all_pages(plan.workspace):
            summary = self._current.get(page) or summary_of(plan.workspace, page)
            table[plan.layout.relative(page)] = key_of(summary)
        write_table(plan, TABLE, dict(sorted(table.items())))

    def _requoted(self, page: str, line: str, forced: Container[str]) -> str:
        entry = _ROW.fullmatch(line) or _ITEM.fullmatch(line)
        target = self._target(page, line) if entry else ""
        if entry is None or target not in self._current:
            return line
        summary = self._current[target]
        if entry.re is _ROW:
            summary = summary.replace("|", "\\|")
        if entry[2] != summary and (target in forced or self._is_generated(target, entry[2])):
            return entry[1] + summary + entry[3]
        return line

    def _drop_untagged(self, page: str, note: NoteFile) -> None:
        tag, section = slug(note.front.text("tag")), note.section(CONCEPTS_HEADING)
        if not tag or section is None or wiki.page_kind(self._plan.layout, page) != MOC:
            return
        lines, tagged = note.lines, set(wiki.tagged(self._workspace, tag))
        for at in reversed(range(section.start, section.own_end)):
            item, target = _ITEM.fullmatch(lines[at]), self._target(page, lines[at])
            is_concept = wiki.page_kind(self._plan.layout, target) == CONCEPT
            is_annotated = at + 1 < len(lines) and lines[at + 1].startswith((" ", "\t"))
            is_own = item and item[2] == self._current.get(target) and not is_annotated
            if is_concept and is_own and target not in tagged:
                note.splice(at, at + 1, [])

    def _target(self, page: str, line: str) -> str:
        targets = (links.target_of(self._workspace, page, each) for each in links_in_text(line))
        return next(targets, "")

    def _is_generated(self, page: str, quoted: str) -> bool:
        if recorded := self._recorded.get(self._plan.layout.relative(page)):
            return bool(recorded == key_of(quoted))
        versions = self._plan.history.versions(page)
        return any(
            key_of(prose.lead(each.note.text.encode())) == key_of(quoted) for each in versions
        )
