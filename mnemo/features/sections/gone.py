"""The sections that a change removes, although their number or anchor still leads somewhere."""

from collections.abc import Iterator, Mapping

from mnemo.core.index.change import Change
from mnemo.core.index.contents import contents_of
from mnemo.core.model.refs import Def
from mnemo.features.links.names import ANCHORS
from mnemo.features.sections.moves import definitions, section_moves
from mnemo.prose.pairing import removed_sections


def reused_names(change: Change, old_path: str) -> Mapping[str, str]:
    """Map each id and anchor that outlives its section in a doc to that section's title."""
    return change.once(_reused_names, old_path)


def _reused_names(change: Change, old_path: str) -> dict[str, str]:
    before, after, new_path = change.before, change.after, change.new_path(old_path)
    if change.is_planned or old_path not in change.touched or not after.roles(new_path):
        return {}
    # A section that goes takes at least its title and a line of text, which few edits do.
    lost_lines = set(before.text(old_path).split(b"\n")) - set(after.text(new_path).split(b"\n"))
    if len(lost_lines) < 2:
        return {}
    sides = (
        (before.headings(old_path), after.headings(new_path), after.doc(new_path).anchors),
        (definitions(before, old_path), new_ids := definitions(after, new_path), _names(new_ids)),
    )
    reused = {}
    for old, new, names in sides:
        new_titles = {section.title for section in new}
        retitled = [section for section in old if section.title not in new_titles]
        if set(names).isdisjoint(_names(retitled)):
            continue
        for section in removed_sections(old, before.text(old_path), new, after.text(new_path)):
            reused.update(dict.fromkeys(set(section.names).intersection(names), section.title))
    return reused


def _names(sections: list[Def]) -> list[str]:
    return [name for section in sections for name in section.names]


def dropped_numbers(change: Change, old_path: str) -> list[str]:
    """List the numbers of the sections that a doc has lost, if no other section has taken them."""
    if old_path not in change.touched:
        return []
    kept = {section.id for section in change.after.doc(change.new_path(old_path)).sections}
    old_sections = change.before.doc(old_path).sections
    lost = [section.id for section in old_sections if section.number and section.id not in kept]
    return [number for number in lost if number not in section_moves(change, old_path)]


def keys_to_recheck(change: Change, path: str) -> Iterator[str]:
    """Give the index keys whose citers may mean a section that is gone."""
    ids = list(reused_names(change, path))
    yield from (ANCHORS.key(path, name) for name in ids)
    if dropped_numbers(change, path):
        ids += [section.id for section in change.before.doc(path).sections]
    for section_id in ids:
        yield from contents_of(change.before, path).keys_of_section(section_id)
