"""The pages and statuses that follow from the concepts."""

import re
from collections.abc import Container

from mnemo.extract.formats.obsidian.wikilinks import links_in_text
from mnemo.index.vault import links
from mnemo.index.workspace import Workspace
from mnemo.model.wording import plural
from mnemo.presets.mason import wiki
from mnemo.presets.mason.days import read_record
from mnemo.presets.mason.departures import follow_departures
from mnemo.presets.mason.log import fold_log
from mnemo.presets.mason.summaries import CONCEPTS_HEADING, Summaries, summary_of
from mnemo.presets.mason.wiki import CONCEPT, MOC, STATE, SYNTHESIS
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.naming import DAY
from mnemo.presets.upkeep.notefile import NoteFile
from mnemo.presets.upkeep.plan import Plan

_RECENT = 10
_INDEX_HEADER = ["| Type | Article | Summary | Updated |", "|------|---------|---------|---------|"]
_PAGE_LINK = rf"\[\[(?:[^\]|]*/)?(?:{'|'.join(wiki.FOLDERS.values())})/[^\]]+\]\]"


def refresh_mason(plan: Plan) -> None:
    follow_departures(plan)
    refresh_pages(plan)
    fold_log(plan)


def refresh_pages(plan: Plan, compiled_at: str = "", reopened: Container[str] = ()) -> None:
    """Each step reads what the one before wrote."""
    plan.workspace.preload(wiki.pages(plan.workspace, CONCEPT))
    summaries = Summaries(plan)
    summaries.requote(reopened)
    _statuses(plan, plan.workspace)
    _maps(plan, plan.workspace)
    _home(plan, plan.workspace, compiled_at or read_record(plan, STATE).get("last_compile"))
    _index(plan, plan.workspace)
    if plan.draft.writes or compiled_at:
        summaries.save()


def _statuses(plan: Plan, workspace: Workspace) -> None:
    for path in wiki.pages(workspace, CONCEPT):
        status, earned = workspace.front(path).text("status"), wiki.earned_status(workspace, path)
        if status in wiki.STATUSES and status != earned and (note := plan.open(path)):
            note.set("status", earned)
            plan.save(path, note, plan.today)


def _maps(plan: Plan, workspace: Workspace) -> None:
    for tag in wiki.all_tags(workspace):
        path, concepts = wiki.page_path(workspace, MOC, tag), wiki.tagged(workspace, tag)
        note = plan.open(path)
        if note is None and len(concepts) < wiki.MAP_CONCEPTS:
            continue
        title = tag.replace("-", " ").title()
        fields = {
            "title": title,
            "type": MOC,
            "tag": tag,
            "created": plan.today,
            "updated": plan.today,
        }
        opening = f"The concepts that have the tag `{tag}`."
        note = note or NoteFile.new(path, fields, f"# {title}", "## Summary", opening)
        linked = set(links.linked_files(workspace, path))
        synthesis = wiki.page_path(workspace, SYNTHESIS, tag)
        for heading, pages in ((CONCEPTS_HEADING, concepts), ("Related Synthesis", [synthesis])):
            missing = [page for page in pages if page not in linked and workspace.roles(page)]
            items = [f"- {plan.link(page)} - {summary_of(workspace, page)}" for page in missing]
            note.append(heading, items, before=("Related Synthesis", "Related Tags"))
        plan.save(path, note, plan.today)


def _home(plan: Plan, workspace: Workspace, compiled_at: object) -> None:
    path, title = wiki.stored(workspace, wiki.HOME), "Memory Mason Home"
    fields = {"title": title, "type": MOC, "created": plan.today, "updated": plan.today}
    note = plan.open(path) or NoteFile.new(
        path, fields, f"# {title}", "## Vault Stats", "## Active Tags", "## Recently Updated"
    )
    pages = {page: kind for page, kind in wiki.all_pages(workspace).items() if page != path}
    kinds = list(pages.values())
    stats = {
        "Concepts": kinds.count(CONCEPT),
        "Synthesis": kinds.count(SYNTHESIS),
        "MOCs": kinds.count(MOC),
    }
    lines = [f"- {name}: {number}" for name, number in stats.items()]
    lines.append(f"- Last compile: {prose.label(str(compiled_at or 'never'))}")
    note.replace_own(
        "Vault Stats", lines, re.compile(rf"- (?:{'|'.join(stats)}|Last compile): \S+").fullmatch
    )
    maps = ((tag, wiki.page_path(workspace, MOC, tag)) for tag in wiki.all_tags(workspace))
    tags = [
        f"- {plan.link(page)} - {plural(len(wiki.tagged(workspace, tag)), 'concept')}"
        for tag, page in maps
        if page in pages
    ]
    note.replace_own(
        "Active Tags", tags, re.compile(rf"- {_PAGE_LINK} - [0-9,]+(?: concepts?)?").fullmatch
    )
    recent = sorted(
        sorted(pages), key=lambda page: workspace.front(page).text("updated"), reverse=True
    )
    lines = [f"- {plan.link(page)}" for page in recent[:_RECENT]]
    note.replace_own("Recently Updated", lines, re.compile(rf"- {_PAGE_LINK}").fullmatch)
    plan.save(path, note, plan.today)


def _index(plan: Plan, workspace: Workspace) -> None:
    """A row that is there keeps its summary, which someone may have reworded."""
    path, pages = wiki.stored(workspace, wiki.INDEX), wiki.all_pages(workspace)
    note = plan.open(path) or NoteFile.new(path, {}, "# Memory Mason Index")

    def updated(page: str) -> str:
        return "".join(re.findall(DAY, workspace.front(page).text("updated"))[:1])

    def redated(line: str) -> str:
        page = next((links.target_of(workspace, path, link) for link in links_in_text(line)), "")
        is_row = line.startswith("|") and page in pages and updated(page)
        return re.sub(rf"{DAY}(?= *\| *\Z)", updated(page), line) if is_row else line

    note.splice(0, len(note.lines), list(map(redated, note.lines)))
    linked = set(links.linked_files(workspace, path))
    rows = [
        _row(kind, plan.link(page), summary_of(workspace, page).replace("|", "\\|"), updated(page))
        for page, kind in pages.items()
        if page not in linked
    ]
    _add_rows(note, rows)
    plan.save(path, note, plan.today)


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _add_rows(note: NoteFile, rows: list[str]) -> None:
    lines = note.lines
    end = next(
        (i for i, line in enumerate(lines) if re.match(r"(?i)\| *type *\| *article", line)), None
    )
    if end is not None:
        while end < len(lines) and lines[end].startswith("|"):
            end += 1
        note.splice(end, end, rows)
    elif rows:
        note.splice(len(lines), len(lines), ["", *_INDEX_HEADER, *rows])
