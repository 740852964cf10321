"""Following the pages that a person has renamed, archived or deleted."""

import re
from collections.abc import Mapping
from typing import Any

from mnemo.engine.sides import Side, side_with
from mnemo.extract.formats.obsidian import attachment
from mnemo.extract.formats.obsidian.wikilinks import WIKILINK_PATTERN, split_wikilink
from mnemo.index.change import Change
from mnemo.index.layout import fold
from mnemo.index.vault import links
from mnemo.model import paths
from mnemo.model.text import Lines
from mnemo.presets.mason import summaries, wiki
from mnemo.presets.mason.additions import NAME, addition_key
from mnemo.presets.mason.callouts import RELATED
from mnemo.presets.mason.context import rewrite_context
from mnemo.presets.mason.days import days_in, read_record, read_table, write_record, write_table
from mnemo.presets.mason.statements import GAVE, Record, Records, Statement, key_of
from mnemo.presets.mason.wiki import MANIFEST
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.naming import slug
from mnemo.presets.upkeep.plan import Plan

# A map's item, or a row of the index, up to the end of its link.
_ENTRY = re.compile(rf"(?:[-*+] |\|[^|]*\| *){WIKILINK_PATTERN}")
_RELATION = re.compile(rf"- {WIKILINK_PATTERN}(?: - Shares the tags .*| - Topic map)?")
# By its old path, where a page is now. Empty if it is no longer one of the wiki's pages.
Fates = Mapping[str, str]


def follow_departures(plan: Plan) -> None:
    """A link to a page that was never there is somebody's plan, and stays."""
    head = _head(plan)
    fates = _fates(plan, _uncommitted_moves(plan, head) if head else {})
    if not fates:
        return
    _update_records(plan, fates)
    workspace = plan.workspace
    lists = wiki.listings(workspace)
    syntheses = wiki.pages(workspace, wiki.SYNTHESIS)
    for page in (*lists, *syntheses):
        _follow_in(plan, page, fates, drops_entries=page in lists)
    _unrelate(plan, fates)
    rewrite_context(plan, lambda line: _relinked(plan, line, fates, unlink=True))
    if head:
        plan.repair_links([*lists, *syntheses], head)


def _head(plan: Plan) -> Side | None:
    gate = plan.draft.gate
    if gate.repository is None:
        return None
    return side_with(gate.loader, gate.git.snapshot(gate.git.head), plan.draft.base.config)


def _uncommitted_moves(plan: Plan, head: Side) -> dict[str, str]:
    draft, config = plan.draft, plan.draft.base.config
    change = Change(draft.gate.workspace(head), draft.workspace, config, config)
    gone = (path for path in change.paths if not draft.base.snapshot.node(path))
    return {path: change.new_path(path) for path in gone}


def _fates(plan: Plan, moves: Mapping[str, str]) -> dict[str, str]:
    """Git knows of a move until it is committed. The manifest and the state know every page."""
    layout, workspace, quoted = plan.layout, plan.workspace, read_table(plan, summaries.TABLE)
    days = read_record(plan, MANIFEST)[wiki.MANIFEST_DAYS].values()
    lists = (pages for day in days for pages in _page_lists(day))
    listed = {page for pages in lists for page in pages if page.endswith(".md")}
    known = {*moves, *filter(None, (paths.join(layout.root, page) for page in (*quoted, *listed)))}
    gone = [p for p in sorted(known) if wiki.page_kind(layout, p) and not workspace.find(p)]
    fates = {}
    for old in gone:
        kind = wiki.page_kind(layout, old)
        present = wiki.pages(workspace, kind)
        if moves.get(old) in present:
            fates[old] = moves[old]
            continue
        alike = [
            page
            for page in present
            if page not in known
            and _is_same_page(plan, old, page, quoted.get(layout.relative(old)))
        ]
        fates[old] = alike[0] if len(alike) == 1 else ""
    return fates


def _is_same_page(plan: Plan, old: str, page: str, summary: str | None) -> bool:
    if slug(paths.stem(old)) in wiki.own_names(page, plan.workspace.front(page)):
        return True
    return summary == key_of(summaries.summary_of(plan.workspace, page))


def _page_lists(day: Mapping[str, Any]) -> list[list[str]]:
    return [day[key] for key in attachment.PAGE_LISTS if key in day]


def _update_records(plan: Plan, fates: Fates) -> None:
    """A page's record outlives it, so that its days do not bring it back."""
    manifest, records, layout = read_record(plan, MANIFEST), Records(plan), plan.layout
    names = {
        layout.relative(old): layout.relative(new) if new else "" for old, new in fates.items()
    }
    removed = {old for old, new in names.items() if not new}
    for date, day in manifest[wiki.MANIFEST_DAYS].items():
        for pages in _page_lists(day):
            for page in pages:
                if page in removed:
                    _remember_day(records.of(layout.path(page)), page, date)
            pages[:] = filter(None, (names.get(page, page) for page in pages))
    if manifest != read_record(plan, MANIFEST):
        write_record(plan, MANIFEST, manifest)
    for old, new in fates.items():
        if new:
            records.move(old, new)
    records.save()
    quoted = read_table(plan, summaries.TABLE).items()
    kept = {names.get(page, page): key for page, key in quoted if page not in removed}
    write_table(plan, summaries.TABLE, kept)


def _remember_day(record: Record, page: str, listed_as: str) -> None:
    for day in days_in([listed_as]):
        record.add(Statement(day, GAVE, addition_key(NAME, paths.stem(page))))


def _follow_in(plan: Plan, page: str, fates: Fates, *, drops_entries: bool) -> None:
    note = plan.open(page)
    if note is None:
        return
    workspace = plan.draft.workspace
    positions = Lines(workspace.text(page))
    linking = {positions.position(link.start)[0] - 1 for link in links.links_in(workspace, page)}
    lines = note.lines
    for at in sorted(linking, reverse=True):
        entry = _ENTRY.match(lines[at])
        if drops_entries and entry and _fate_of(plan, entry[1], fates) == "":
            del lines[at]
        else:
            lines[at] = _relinked(plan, lines[at], fates)
    note.splice(0, len(note.lines), lines)
    plan.save(page, note, plan.today)


def _unrelate(plan: Plan, fates: Fates) -> None:
    """Drop the concepts' generated links to the pages that are no more."""
    workspace = plan.draft.workspace
    names = {links.name_key(old) for old, new in fates.items() if not new}
    pages = {page for name in names for page, _ in workspace.holders(links.LINKERS, name)}
    for page in sorted(pages.intersection(wiki.pages(workspace, wiki.CONCEPT))):
        if note := plan.open(page):
            note.replace_own(RELATED, [], lambda line: _is_dead_relation(plan, line, fates))
            plan.save(page, note, plan.today)


def _is_dead_relation(plan: Plan, line: str, fates: Fates) -> bool:
    item = _RELATION.fullmatch(line)
    return item is not None and _fate_of(plan, item[1], fates) == ""


def _fate_of(plan: Plan, inside: str, fates: Fates) -> str | None:
    """None if the link with this text inside it means none of the pages that left."""
    layout, address = plan.layout, _address(inside)
    match = links.resolve(plan.draft.workspace, layout.path(wiki.INDEX), address)
    if match and not layout.is_archived(match.path):
        return None
    ending = f"/{fold(address).removesuffix('.md')}"
    meant = (old for old in fates if fold(f"/{links.full_address(layout, old)}").endswith(ending))
    return next((fates[old] for old in meant), None)


def _address(inside: str) -> str:
    return split_wikilink(inside)[0].partition("#")[0]


def _relinked(plan: Plan, line: str, fates: Fates, *, unlink: bool = False) -> str:
    def replace(link: re.Match[str]) -> str:
        new = _fate_of(plan, link[1], fates)
        if new:
            return link[0].replace(_address(link[1]), links.full_address(plan.layout, new), 1)
        return prose.unlinked(link[0]) if unlink and new == "" else link[0]

    return re.sub(WIKILINK_PATTERN, replace, line)
