"""The pages and statuses that follow from the concepts."""

import re
from collections import Counter
from collections.abc import Container, Iterable

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.wording import plural
from mnemo.features.vault import links
from mnemo.features.vault.presets.mason import wiki
from mnemo.features.vault.presets.mason.days import read_meta_json
from mnemo.features.vault.presets.mason.departures import follow_moved_and_removed_pages
from mnemo.features.vault.presets.mason.log import fold_log
from mnemo.features.vault.presets.mason.summaries import (
    CONCEPTS_HEADING,
    Summaries,
    first_link_target,
    summary_of,
)
from mnemo.features.vault.presets.mason.wiki import CONCEPT, MOC, STATE, SYNTHESIS
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.naming import DAY, first_day_in
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.features.vault.upkeep.plan import Plan

_RELATED_SYNTHESIS = "Related Synthesis"
_HOME_TITLE = "Memory Mason Home"
_STATS = "Vault Stats"
_ACTIVE_TAGS = "Active Tags"
_RECENT = "Recently Updated"
_MAX_RECENT = 10

# A link to one of the wiki's pages, such as `[[concepts/gas]]`.
_PAGE_LINK = rf"\[\[(?:[^\]|]*/)?(?:{'|'.join(wiki.FOLDERS.values())})/[^\]]+\]\]"
# The home page's generated lines: `- Concepts: 12`, `- [[atlas/kiln]] - 5 concepts`, and a link.
_STAT_LINE = re.compile(rf"- (?:{'|'.join(wiki.LABELS.values())}|Last compile): \S+")
_TAG_LINE = re.compile(rf"- {_PAGE_LINK} - [0-9,]+(?: concepts?)?")
_RECENT_LINE = re.compile(rf"- {_PAGE_LINK}")

_INDEX_HEADER = ["| Type | Article | Summary | Updated |", "|------|---------|---------|---------|"]
_INDEX_HEADER_START = re.compile(r"(?i)\| *type *\| *article")
_DAY_IN_LAST_CELL = re.compile(rf"{DAY}(?= *\| *\Z)")


def refresh_mason(plan: Plan) -> None:
    """Plan `mnemo vault refresh` for a Memory Mason vault."""
    follow_moved_and_removed_pages(plan)
    refresh_pages(plan)
    fold_log(plan)


def refresh_pages(
    plan: Plan, compiled_at: str = "", openings_replaced: Container[str] = ()
) -> None:
    """Update all that is generated from the concept pages: statuses, tag maps, home page and index.

    A compile passes its time, and the pages whose opening paragraph it has replaced, so that the
    summaries quoted from them are replaced too.
    """
    plan.workspace.preload(wiki.pages(plan.workspace, CONCEPT))
    summaries = Summaries(plan)
    summaries.requote(openings_replaced)
    # Each step asks for the workspace anew, to read what the one before wrote.
    _refresh_statuses(plan, plan.workspace)
    _refresh_maps(plan, plan.workspace)
    _refresh_home(
        plan, plan.workspace, compiled_at or read_meta_json(plan, STATE).get("last_compile")
    )
    _refresh_index(plan, plan.workspace)
    # Store a hash of each summary as it is now quoted, to notice later if a person rewords it. A
    # refresh that changed nothing skips this, so that it writes no file at all.
    if plan.draft.writes or compiled_at:
        summaries.save()


def _refresh_statuses(plan: Plan, workspace: Workspace) -> None:
    """Set each concept page's `status` to the maturity that it qualifies for, such as `growing`.

    A status that is not one of Memory Mason's was chosen by a person, and stays.
    """
    summed_up = set()
    for synthesis in wiki.pages(workspace, SYNTHESIS):
        summed_up.update(wiki.cited_concepts(workspace, synthesis))
    for path in wiki.pages(workspace, CONCEPT):
        status = workspace.front_matter(path).text("status")
        earned = wiki.earned_status(workspace, path, may_be_evergreen=path in summed_up)
        if status not in wiki.STATUSES or status == earned:
            continue
        if note := plan.open(path):
            note.set("status", earned)
            plan.save(path, note, plan.today)


def _refresh_maps(plan: Plan, workspace: Workspace) -> None:
    """Add the missing links to each tag's map of content, the page that lists its concepts.

    A map is created once enough concepts have the tag. It also links to the tag's synthesis.
    """
    for tag in wiki.all_tags(workspace):
        path = wiki.page_path(workspace, MOC, tag)
        concepts = wiki.tagged(workspace, tag)
        note = plan.open(path)
        if note is None:
            if len(concepts) < wiki.MAP_CONCEPTS:
                continue
            note = _new_map(plan, path, tag)
        linked = set(links.linked_files(workspace, path))
        synthesis = wiki.page_path(workspace, SYNTHESIS, tag)
        for heading, pages in ((CONCEPTS_HEADING, concepts), (_RELATED_SYNTHESIS, [synthesis])):
            items = []
            for page in pages:
                # A path has roles only if the file exists, and the synthesis may not.
                if page not in linked and workspace.roles(page):
                    items.append(f"- {plan.link(page)} - {summary_of(workspace, page)}")
            note.append(heading, items, before=(_RELATED_SYNTHESIS, "Related Tags"))
        plan.save(path, note, plan.today)


def _new_map(plan: Plan, path: str, tag: str) -> NoteFile:
    """Return a map of content for a tag, which lists nothing yet."""
    title = wiki.tag_title(tag)
    fields = {"title": title, "type": MOC, "tag": tag, "created": plan.today, "updated": plan.today}
    opening = f"The concepts that have the tag `{tag}`."
    return NoteFile.new(path, fields, f"# {title}", "## Summary", opening)


def _refresh_home(plan: Plan, workspace: Workspace, compiled_at: object) -> None:
    """Rewrite the home page's generated lines: the counts, the maps and the recent pages."""
    path = wiki.stored(workspace, wiki.HOME)
    note = plan.open(path) or _new_home(plan, path)
    pages = wiki.all_pages(workspace)
    pages.pop(path, None)
    note.replace_generated(_STATS, _stat_lines(pages, compiled_at), _STAT_LINE.fullmatch)
    note.replace_generated(_ACTIVE_TAGS, _tag_lines(plan, workspace, pages), _TAG_LINE.fullmatch)
    note.replace_generated(_RECENT, _recent_lines(plan, workspace, pages), _RECENT_LINE.fullmatch)
    plan.save(path, note, plan.today)


def _new_home(plan: Plan, path: str) -> NoteFile:
    """Return a home page whose sections are empty."""
    fields = {"title": _HOME_TITLE, "type": MOC, "created": plan.today, "updated": plan.today}
    headings = (f"# {_HOME_TITLE}", f"## {_STATS}", f"## {_ACTIVE_TAGS}", f"## {_RECENT}")
    return NoteFile.new(path, fields, *headings)


def _stat_lines(kinds_by_page: dict[str, str], compiled_at: object) -> list[str]:
    """Return the bullets that count each kind of page, and give the time of the last compile."""
    counts = Counter(kinds_by_page.values())
    lines = [f"- {label}: {counts[kind]}" for kind, label in wiki.LABELS.items()]
    lines.append(f"- Last compile: {prose.label(str(compiled_at or 'never'))}")
    return lines


def _tag_lines(plan: Plan, workspace: Workspace, pages: Container[str]) -> list[str]:
    """Return a bullet for each tag whose map is among `pages`, with its number of concepts."""
    lines = []
    for tag in wiki.all_tags(workspace):
        tag_map = wiki.page_path(workspace, MOC, tag)
        if tag_map in pages:
            count = len(wiki.tagged(workspace, tag))
            lines.append(f"- {plan.link(tag_map)} - {plural(count, 'concept')}")
    return lines


def _recent_lines(plan: Plan, workspace: Workspace, pages: Iterable[str]) -> list[str]:
    """Return a bullet for each of the pages updated last. Ties are in order of path."""
    recent = sorted(pages)
    recent.sort(key=lambda page: workspace.front_matter(page).text("updated"), reverse=True)
    return [f"- {plan.link(page)}" for page in recent[:_MAX_RECENT]]


def _refresh_index(plan: Plan, workspace: Workspace) -> None:
    """Update the dates in the index's rows, and add a row for each page that it lacks.

    A row that is there keeps its summary, which someone may have reworded.
    """
    path = wiki.stored(workspace, wiki.INDEX)
    pages = wiki.all_pages(workspace)
    note = plan.open(path) or NoteFile.new(path, {}, "# Memory Mason Index")
    lines = [_redated_row(workspace, path, line, pages) for line in note.lines]
    note.splice(0, len(lines), lines)

    linked = set(links.linked_files(workspace, path))
    rows = []
    for page, kind in pages.items():
        if page not in linked:
            summary = summary_of(workspace, page).replace("|", "\\|")
            updated = _updated_day(workspace, page)
            rows.append(f"| {kind} | {plan.link(page)} | {summary} | {updated} |")
    _add_rows(note, rows)
    plan.save(path, note, plan.today)


def _updated_day(workspace: Workspace, page: str) -> str:
    """Return the day in a page's `updated` field, or an empty string."""
    return first_day_in(workspace.front_matter(page).text("updated"))


def _redated_row(workspace: Workspace, index: str, line: str, pages: Container[str]) -> str:
    """Return a row of the index with its page's `updated` day. Any other line is unchanged."""
    if not line.startswith("|"):
        return line
    page = first_link_target(workspace, index, line)
    if page not in pages:
        return line
    if updated := _updated_day(workspace, page):
        return _DAY_IN_LAST_CELL.sub(updated, line)
    return line


def _add_rows(index: NoteFile, rows: list[str]) -> None:
    """Add rows to the end of the index's table, starting a table if there is none."""
    lines = index.lines
    for at, line in enumerate(lines):
        if _INDEX_HEADER_START.match(line):
            end = at
            while end < len(lines) and lines[end].startswith("|"):
                end += 1
            index.splice(end, end, rows)
            return
    if rows:
        index.splice(len(lines), len(lines), ["", *_INDEX_HEADER, *rows])
