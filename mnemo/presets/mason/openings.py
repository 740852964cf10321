"""Keeping a superseded claim out of a page's opening, and out of the pages that quote it."""

import re

from mnemo.extract.formats.obsidian.wikilinks import links_in_text
from mnemo.index.vault import links
from mnemo.presets.mason import wiki
from mnemo.presets.mason.callouts import DETAILS, RELATED
from mnemo.presets.mason.extraction import Concept, Conflict
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.naming import words_of
from mnemo.presets.upkeep.notefile import NoteFile
from mnemo.presets.upkeep.plan import Plan


def renew_opening(note: NoteFile, concept: Concept) -> bool:
    """The new summary takes its place; without one, each claim takes its old sentence's."""
    superseding = [each for each in concept.contradictions if each.supersedes]
    title = next((each for each in note.sections() if each.level == 1), None)
    if not (superseding and title):
        return False
    lines = note.lines
    start = next((at for at in range(title.start, title.own_end) if lines[at].strip()), title.start)
    end = next((at for at in range(start, title.own_end) if not lines[at].strip()), title.own_end)
    old = " ".join(lines[start:end])
    new = "\n\n".join(prose.blocks(concept.summary)) or " ".join(
        next((prose.line(each.claim) for each in superseding if _states(sentence, each)), sentence)
        for sentence in prose.sentences(old)
    )
    if not old or old[0] in ">-*|`" or not prose.not_among([new], [*lines[start:end], old]):
        return False
    note.splice(start, end, new.split("\n"))
    note.append(DETAILS, [f"> [!note] The page used to open: “{old}”"], before=(RELATED,))
    return True


def _states(sentence: str, conflict: Conflict) -> bool:
    """It has the words that only the old point has, and is about the same thing."""
    words, old, new = (set(words_of(t)) for t in (sentence, conflict.point, conflict.claim))
    return old - new <= words and len(old & words) * 2 > len(old) and not new <= words


def requote(plan: Plan, summaries: dict[str, str]) -> None:
    """Give these pages their new summaries in the index and the maps."""
    workspace = plan.workspace
    for page in (wiki.stored(workspace, wiki.INDEX), *wiki.pages(workspace, wiki.MOC)):
        if note := plan.open(page):
            for at, line in enumerate(note.lines):
                targets = (links.target_of(workspace, page, each) for each in links_in_text(line))
                row = re.fullmatch(r"(\|[^|]*\| *\[\[.*?\]\] *\| ).*( \|[^|]*\| *)", line)
                entry = row or re.fullmatch(r"(- \[\[.*?\]\] - ).*()", line)
                if entry and (summary := summaries.get(next(targets, ""))):
                    summary = summary.replace("|", "\\|") if row else summary
                    note.splice(at, at + 1, [entry[1] + summary + entry[2]])
            plan.save(page, note, plan.today)
