"""Following the pages that were renamed or deleted since the last commit."""

import re

from mnemo.engine.sides import side_with
from mnemo.extract.formats.obsidian import attachment
from mnemo.index.change import Change
from mnemo.index.vault import links
from mnemo.model.text import Lines
from mnemo.presets.mason import wiki
from mnemo.presets.mason.days import read_record, write_record
from mnemo.presets.mason.wiki import MANIFEST
from mnemo.presets.upkeep.plan import Plan

# What stands before the link in a map's item, or in a row of the index.
_OPENING = re.compile(r"[-*+] |\|[^|]*\| *")


def follow_departures(plan: Plan) -> None:
    """A link to a page that was never there is somebody's plan, and stays."""
    gate, after = plan.draft.gate, plan.draft.base
    if gate.repository is None:
        return
    before = side_with(gate.loader, gate.git.snapshot(gate.git.head), after.config)
    change = Change(gate.workspace(before), plan.draft.workspace, after.config, after.config)
    gone = (path for path in change.paths if not after.snapshot.node(path))
    fates = {path: change.new_path(path) for path in gone if wiki.page_kind(plan.layout, path)}
    if not fates:
        return
    _update_manifest(plan, fates)
    derived = [wiki.stored(plan.workspace, wiki.INDEX), *wiki.pages(plan.workspace, wiki.MOC)]
    plan.repair_links([*derived, *wiki.pages(plan.workspace, wiki.SYNTHESIS)], before)
    for page in derived:
        _drop_entries(plan, change, page, {old for old, new in fates.items() if old == new})


def _update_manifest(plan: Plan, fates: dict[str, str]) -> None:
    manifest, relative = read_record(plan, MANIFEST), plan.layout.relative
    names = {relative(old): relative(new) if new != old else "" for old, new in fates.items()}
    lists = [
        day[key]
        for day in manifest[wiki.MANIFEST_DAYS].values()
        for key in attachment.PAGE_LISTS
        if key in day
    ]
    if any(page in names for pages in lists for page in pages):
        for pages in lists:
            pages[:] = filter(None, (names.get(page, page) for page in pages))
        write_record(plan, MANIFEST, manifest)


def _drop_entries(plan: Plan, change: Change, page: str, deleted: set[str]) -> None:
    workspace, note = plan.workspace, plan.open(page)
    if note is None:
        return
    lines = Lines(workspace.text(page))
    for link in reversed(links.links_in(workspace, page)):
        number, column = lines.position(link.start)
        opens_entry = _OPENING.fullmatch(lines.line(number)[: column - 1])
        if opens_entry and links.target_of(change.before, page, link) in deleted:
            note.splice(number - 1, number, [])
    plan.save(page, note, plan.today)
