"""Renaming a section, together with every reference to it."""

import re
from collections.abc import Iterator, Mapping

from mnemo.edit.rewriter import Rewriter
from mnemo.edit.textfile import rewritten, text_of
from mnemo.edit.transaction import Draft
from mnemo.engine.note_repairs import relinked_note
from mnemo.extract.facts import SECTION, Reference, Section
from mnemo.extract.formats.store import bare_id
from mnemo.extract.scanners.references import is_citable_in_prose
from mnemo.extract.scanners.sections import split_number
from mnemo.index.change import references
from mnemo.index.links import anchor_page, anchored_headings
from mnemo.index.names import Target
from mnemo.index.scope import Role
from mnemo.index.sections import Lookup, all_sections, resolve_section
from mnemo.index.vault.links import linkers
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.errors import RefusedError
from mnemo.model.findings import Place
from mnemo.store.records import Moves, follow_in_store, record_moves


def find_section(workspace: Workspace, section_id: str, doc: str | None) -> Target:
    """The one section that a command's argument means."""
    if doc is not None and not (workspace.scope.has_outline(doc) and workspace.roles(doc)):
        raise RefusedError(f"{workspace.show(doc)} is not one of `workspace.docs`")
    found = [each for each in all_sections(workspace, section_id) if doc in (None, each.path)]
    found = [each for each in found if each.path == workspace.inputs.store] or found
    if not found:
        where = workspace.show(doc) if doc else "any doc or the store"
        raise RefusedError(f"§{section_id} is not a section of {where}")
    if len(found) > 1:
        options = ", ".join(f"§{target.id} in {workspace.show(target.path)}" for target in found)
        raise RefusedError(
            f"§{section_id} is ambiguous: {options}", hint="give its full id, or --doc"
        )
    return found[0]


def rename_section(draft: Draft, target: Target, new: str) -> Rewriter:
    workspace, rewriter = draft.workspace, Rewriter(draft)
    store = workspace.inputs.store
    # A record that has the id of one doc's heading annotates it, and follows it.
    headings = [each for each in all_sections(workspace, target.id) if each.path != store]
    if target.path == store and len(headings) == 1 and headings[0].id == target.id:
        target = headings[0]
    if target.path == store:
        moves = record_moves(draft, target, new)
    else:
        moves = _rename_in_doc(rewriter, target, bare_id(new))
    if workspace.scope.has_store:
        records, count = follow_in_store(draft, moves)
        moves |= records
        rewriter.count += count
    meant = dict(_resolved(rewriter))
    for (path, reference), lookup in meant.items():
        renamed = [moves[each[:2]] for each in lookup.targets if each[:2] in moves]
        if renamed and (lookup.loose or len(lookup.targets) > 1):
            rewriter.leave(Place(path, *reference[2:4]), f"§{reference.id} only loosely names it")
        elif renamed:
            spelling = (
                renamed[0] if reference.id == lookup.targets[0].id else paths.name(renamed[0])
            )
            if not is_citable_in_prose(spelling):
                spelling = renamed[0]
            if spelling != reference.id:
                rewriter.replace_id(Place(path, *reference[2:4]), reference.id, spelling)
    rewriter.flush()
    _follow_in_orphan_ledger(draft, moves)
    _require_same_meaning(draft, meant, moves)
    return rewriter


def _resolved(rewriter: Rewriter) -> Iterator[tuple[tuple[str, Reference], Lookup]]:
    for path in rewriter.files():
        for reference in references(rewriter.workspace, path):
            if reference.kind == SECTION:
                yield (path, reference), resolve_section(rewriter.workspace, path, reference)


def _rename_in_doc(rewriter: Rewriter, target: Target, new: str) -> Moves:
    draft, workspace, path = rewriter.draft, rewriter.workspace, target.path
    sections = workspace.doc(path).sections
    index = next(i for i, section in enumerate(sections) if section.id == target.id)
    if sections[index].number:
        _renumber(rewriter, path, sections, index, new)
    elif not new or "\n" in new:
        raise RefusedError("a section without a number takes its new title, on one line")
    else:
        title = new.removeprefix(f"{paths.parent(target.id)}/")
        rewriter.replace(path, sections[index].start, sections[index].end, title)
    rewriter.flush()
    after = draft.change().after
    if len(after.doc(path).sections) != len(sections):
        raise RefusedError(f"`{new}` would change the doc's structure")
    headings = zip(anchored_headings(workspace, path), anchored_headings(after, path), strict=True)
    anchors = {old: now[0] for (_, was), (_, now) in headings for old in was if old not in now}
    for source, link, destination in rewriter.links():
        if destination.fragment in anchors and anchor_page(workspace, destination) == path:
            relinked = f"{link.text.partition('#')[0]}#{anchors[destination.fragment]}"
            rewriter.replace_link(Place(source, link.start, link.end), link.text, relinked)
    if Role.NOTE in workspace.roles(path):
        _follow_in_notes(rewriter, path)
    pairs = zip(sections, after.doc(path).sections, strict=True)
    return {(path, was.id): now.id for was, now in pairs if was.id != now.id}


def _follow_in_notes(rewriter: Rewriter, target: str) -> None:
    """A note links to a heading by its words, not by an anchor."""
    workspace, change = rewriter.workspace, rewriter.draft.change()
    for source in {target, *linkers(workspace, target)}:
        for link in workspace.note(source).links if Role.CURATED in workspace.roles(source) else ():
            if relinked := relinked_note(change, source, link):
                rewriter.replace_link(Place(source, link.start, link.end), link.text, relinked)


def _renumber(
    rewriter: Rewriter, path: str, sections: tuple[Section, ...], index: int, new: str
) -> None:
    """The subsections that carry the number go with it: 3.1 becomes 7.1."""
    old, new = sections[index].number, paths.name(new)
    if split_number(f"{new}. Title") != (new, "Title"):
        raise RefusedError(f"`{new}` is not a section number", hint="write one such as 7 or 7.2")
    family = {index}
    for position, section in enumerate(sections):
        if section.parent in family:
            family.add(position)
        if position in family and f"{section.number}.".startswith(f"{old}."):
            number = re.compile(re.escape(old).encode()).search(rewriter.text(path), section.start)
            assert number is not None
            rewriter.replace(path, *number.span(), new)


def _follow_in_orphan_ledger(draft: Draft, moves: Moves) -> None:
    config = draft.base.config
    spellings = {
        (path, paths.name(old)): paths.name(new) for (path, old), new in moves.items()
    } | moves
    rows = {
        i: spellings[row.doc, row.origin]
        for i, row in enumerate(config.orphans)
        if (row.doc, row.origin) in spellings
    }
    if rows:
        # Every mutation imports this module, and few need tomlkit.
        import tomlkit

        data = draft.read(config.path)
        document = tomlkit.parse(text_of(data, config.path))
        for index, origin in rows.items():
            document["orphan_ledger"][index]["from"] = origin
        draft.write(config.path, rewritten(data, tomlkit.dumps(document), config.path))


def _require_same_meaning(
    draft: Draft, meant: Mapping[tuple[str, Reference], Lookup], moves: Moves
) -> None:
    """A doc that is searched first may have the new id, or the new id may hide a later one."""
    before, after = draft.workspace, draft.change().after
    for path in {path for path, _ in meant}:
        for old, new in zip(references(before, path), references(after, path), strict=False):
            lookup = meant.get((path, old))
            if lookup is None or lookup.loose or len(lookup.targets) != 1:
                continue
            was, landed = lookup.targets[0], resolve_section(after, path, new).targets
            if landed and (was.path, moves.get(was[:2], was.id)) not in [
                each[:2] for each in landed
            ]:
                raise RefusedError(
                    f"§{new.id} in {after.show(path)} would lead to {after.show(landed[0].path)} "
                    f"§{landed[0].id}, not to the section that it means now",
                    hint="choose another id, or name the doc in that reference first",
                )
