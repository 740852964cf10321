"""Following the pages that a person has renamed, archived or deleted."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from mnemo.core.engine.sides import ConfiguredSnapshot, with_config
from mnemo.core.index.change import Change
from mnemo.core.model import paths
from mnemo.core.model.text import Lines
from mnemo.features.vault import attachment, links
from mnemo.features.vault.layout import casefold_nfc
from mnemo.features.vault.presets.mason import summaries, wiki
from mnemo.features.vault.presets.mason.additions import NAME, addition_key
from mnemo.features.vault.presets.mason.callouts import RELATED
from mnemo.features.vault.presets.mason.context import rewrite_context
from mnemo.features.vault.presets.mason.days import (
    days_in,
    read_meta_json,
    read_state_table,
    write_meta_json,
    write_state_table,
)
from mnemo.features.vault.presets.mason.statements import (
    PageRecord,
    PageRecords,
    Statement,
    StatementKind,
    key_of,
)
from mnemo.features.vault.presets.mason.wiki import MANIFEST
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.naming import slug
from mnemo.features.vault.upkeep.plan import Plan
from mnemo.formats.obsidian.wikilinks import WIKILINK_PATTERN, split_wikilink

# A map's item, or a row of the index, up to the end of its link.
_ENTRY = re.compile(rf"(?:[-*+] |\|[^|]*\| *){WIKILINK_PATTERN}")
# A line that mnemo writes under "Related", such as `- [[atlas/kiln]] - Topic map`.
_RELATION = re.compile(rf"- {WIKILINK_PATTERN}(?: - Shares the tags .*| - Topic map)?")
# By its old path, where a page is now. None if it is no longer one of the wiki's pages.
NewPaths = Mapping[str, str | None]


def follow_moved_and_removed_pages(plan: Plan) -> None:
    """Update mnemo's records and links for the wiki pages that a person has moved or removed.

    A link to a page that never existed is left alone, since somebody may mean to write that page.
    """
    head = _last_commit(plan)
    moves = _uncommitted_moves(plan, head) if head else {}
    new_paths = _find_moved_and_removed_pages(plan, moves)
    if not new_paths:
        return
    _update_records(plan, new_paths)

    workspace = plan.workspace
    listings = wiki.listings(workspace)
    syntheses = wiki.pages(workspace, wiki.SYNTHESIS)
    for page in (*listings, *syntheses):
        _update_links(plan, page, new_paths, drops_entries=page in listings)
    _drop_dead_relations(plan, new_paths)
    rewrite_context(plan, lambda line: _relinked(plan, line, new_paths, unlink=True))
    if head:
        # Repair any other link in these pages that has broken since the last commit.
        plan.repair_links([*listings, *syntheses], head)


def _last_commit(plan: Plan) -> ConfiguredSnapshot | None:
    """Return HEAD, read with the present configuration, or None outside a repository."""
    gate = plan.draft.gate
    if gate.repository is None:
        return None
    return with_config(gate.loader, gate.repo.snapshot(gate.repo.head), plan.draft.base.config)


def _uncommitted_moves(plan: Plan, head: ConfiguredSnapshot) -> dict[str, str]:
    """Map each file that is in HEAD but not on disk to its likely new path, or else to itself."""
    draft = plan.draft
    config = draft.base.config
    change = Change(draft.gate.workspace(head), draft.workspace, config, config)
    moves = {}
    for path in change.paths:
        if not draft.base.snapshot.node(path):
            moves[path] = change.new_path(path)
    return moves


def _find_moved_and_removed_pages(plan: Plan, moves: Mapping[str, str]) -> NewPaths:
    """Map each wiki page that is gone from its known path to its new path, or to None if removed.

    `moves` has the uncommitted moves that git shows. For any other, the new path is that of the
    only page of the same kind that mnemo has no record of and that has the old name or summary.
    """
    layout = plan.layout
    workspace = plan.workspace
    summary_keys = read_state_table(plan, summaries.TABLE)
    known = {*moves, *_recorded_pages(plan, summary_keys)}

    new_paths: dict[str, str | None] = {}
    for old in sorted(known):
        kind = wiki.page_kind(layout, old)
        if not kind or workspace.find(old):
            continue
        present = wiki.pages(workspace, kind)
        if moves.get(old) in present:
            new_paths[old] = moves[old]
            continue
        summary_key = summary_keys.get(layout.relative(old))
        unrecorded = [page for page in present if page not in known]
        alike = [page for page in unrecorded if _is_same_page(plan, old, page, summary_key)]
        new_paths[old] = alike[0] if len(alike) == 1 else None
    return new_paths


def _recorded_pages(plan: Plan, summarised: Iterable[str]) -> set[str]:
    """Return the path of every wiki page that mnemo has a record of, even if it is gone.

    They are the pages in the manifest and those in `summarised`, both relative to the vault's root.
    """
    names = set(summarised)
    for entry in read_meta_json(plan, MANIFEST)[wiki.MANIFEST_DAYS].values():
        for pages in _page_lists(entry):
            names.update(page for page in pages if page.endswith(".md"))
    recorded = set()
    for name in names:
        if path := paths.join(plan.layout.root, name):
            recorded.add(path)
    return recorded


def _is_same_page(plan: Plan, old: str, page: str, summary_key: str | None) -> bool:
    """Tell whether `page` is the missing page `old` after a move: it has its name or its summary.

    `summary_key` is the stored hash of the old page's first sentence, if there is one.
    """
    if slug(paths.stem(old)) in wiki.own_names(page, plan.workspace.front_matter(page)):
        return True
    return summary_key == key_of(summaries.summary_of(plan.workspace, page))


def _page_lists(entry: Mapping[str, Any]) -> list[list[str]]:
    """Return the lists of created and of updated pages in a day's entry of the manifest."""
    return [entry[key] for key in attachment.PAGE_LISTS if key in entry]


def _update_records(plan: Plan, new_paths: NewPaths) -> None:
    """Update `_meta/manifest.json` and `_meta/state.json` for pages that were moved or removed.

    `new_paths` has None for a removed page. Its history is kept, so that merging the same captures
    into the wiki again does not bring the page back.
    """
    records = PageRecords(plan)
    # The manifest and the state name a page by its path from the vault's root.
    renamed = {}
    removed = set()
    for old, new in new_paths.items():
        if new:
            renamed[plan.layout.relative(old)] = plan.layout.relative(new)
        else:
            removed.add(plan.layout.relative(old))
    _update_manifest(plan, records, renamed, removed)

    for old, new in new_paths.items():
        if new:
            records.move(old, new)
    records.save()

    # The state also has, by page, a hash of the first sentence that the index quotes from it.
    summary_keys = {}
    for page, key in read_state_table(plan, summaries.TABLE).items():
        if page not in removed:
            summary_keys[renamed.get(page, page)] = key
    write_state_table(plan, summaries.TABLE, summary_keys)


def _update_manifest(
    plan: Plan, records: PageRecords, renamed: Mapping[str, str], removed: set[str]
) -> None:
    """Rename and drop pages in the manifest's lists of what each day wrote.

    For a dropped page, the day is noted in `records`, so that compiling it again does not restore
    the page.
    """
    manifest = read_meta_json(plan, MANIFEST)
    for date, entry in manifest[wiki.MANIFEST_DAYS].items():
        for pages in _page_lists(entry):
            kept = []
            for page in pages:
                if page in removed:
                    _remember_day(records.for_page(plan.layout.path(page)), page, date)
                elif page:
                    kept.append(renamed.get(page, page))
            pages[:] = kept
    if manifest != read_meta_json(plan, MANIFEST):
        write_meta_json(plan, MANIFEST, manifest)


def _remember_day(record: PageRecord, page: str, manifest_key: str) -> None:
    """Note in a deleted page's history that a day wrote it, so that the day cannot restore it.

    `manifest_key` is the day's key in the manifest. One that holds no date is ignored.
    """
    for day in days_in([manifest_key]):
        record.add(Statement(day, StatementKind.ADDED, addition_key(NAME, paths.stem(page))))


def _update_links(plan: Plan, page: str, new_paths: NewPaths, *, drops_entries: bool) -> None:
    """Rewrite the wikilinks in `page` that lead to a moved page.

    With `drops_entries`, also delete each list item or table row that starts with a link to a
    removed page, which is one that `new_paths` maps to None.
    """
    note = plan.open(page)
    if note is None:
        return
    workspace = plan.draft.workspace
    positions = Lines(workspace.text(page))
    linking_lines = set()
    for link in links.links_in(workspace, page):
        number, _column = positions.position(link.start)
        linking_lines.add(number - 1)

    lines = note.lines
    for at in sorted(linking_lines, reverse=True):
        entry = _ENTRY.match(lines[at])
        if drops_entries and entry and _links_to_removed_page(plan, entry[1], new_paths):
            del lines[at]
        else:
            lines[at] = _relinked(plan, lines[at], new_paths)
    note.splice(0, len(note.lines), lines)
    plan.save(page, note, plan.today)


def _drop_dead_relations(plan: Plan, new_paths: NewPaths) -> None:
    """Drop the generated links to removed pages from the concepts' "Related" sections."""

    def is_dead_relation(line: str) -> bool:
        relation = _RELATION.fullmatch(line)
        return relation is not None and _links_to_removed_page(plan, relation[1], new_paths)

    workspace = plan.draft.workspace
    linkers = set()
    for old, new in new_paths.items():
        if new is None:
            for page, _ in workspace.files_defining(links.LINKERS, links.name_key(old)):
                linkers.add(page)
    for page in sorted(linkers.intersection(wiki.pages(workspace, wiki.CONCEPT))):
        if note := plan.open(page):
            note.replace_generated(RELATED, [], is_dead_relation)
            plan.save(page, note, plan.today)


def _links_to_removed_page(plan: Plan, link_text: str, new_paths: NewPaths) -> bool:
    """Tell whether `[[link_text]]` means a page that has left the wiki, and not merely moved."""
    old = _old_target(plan, link_text, new_paths)
    return old is not None and new_paths[old] is None


def _old_target(plan: Plan, link_text: str, old_paths: Iterable[str]) -> str | None:
    """Return which of the moved or removed pages, `old_paths`, `[[link_text]]` named, or None.

    A link that still reaches a note outside the archive is not broken, so it gives None.
    """
    layout = plan.layout
    address = _address(link_text)
    match = links.resolve(plan.draft.workspace, layout.path(wiki.INDEX), address)
    if match and not layout.is_archived(match.path):
        return None
    # A wikilink may give only the end of a path: `[[gas]]` names `concepts/gas.md`.
    ending = f"/{casefold_nfc(address).removesuffix('.md')}"
    for old in old_paths:
        if casefold_nfc(f"/{links.full_address(layout, old)}").endswith(ending):
            return old
    return None


def _address(link_text: str) -> str:
    """Return the part of a wikilink that names a file: `a/b#Use|words` gives `a/b`."""
    target, _words = split_wikilink(link_text)
    return target.partition("#")[0]


def _relinked(plan: Plan, line: str, new_paths: NewPaths, *, unlink: bool = False) -> str:
    """Return a line with each wikilink to a moved page rewritten to the page's new path.

    `new_paths` has None for a removed page. If `unlink` is set, a link to one becomes plain text.
    """

    def replacement(match: re.Match[str]) -> str:
        link, link_text = match.group(0, 1)
        old = _old_target(plan, link_text, new_paths)
        if old is None:
            return link
        if new := new_paths[old]:
            return link.replace(_address(link_text), links.full_address(plan.layout, new), 1)
        if unlink:
            return prose.unlinked(link)
        return link

    return re.sub(WIKILINK_PATTERN, replacement, line)
