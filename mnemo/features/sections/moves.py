"""The sections of a doc to which a change gave another id."""

from collections import Counter
from collections.abc import Iterator, Mapping

from mnemo.core.index.change import Change
from mnemo.core.index.contents import contents_of
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import Def
from mnemo.prose.pairing import pair_sections, renamed_anchors, traits_of


def section_moves(change: Change, old_path: str) -> Mapping[str, str]:
    """Give the old and the new id of each section of a doc whose id changed."""
    return change.once(_section_moves, old_path)


def shifted_ids(change: Change, path: str) -> Iterator[str]:
    """Give the index keys of the old ids of a doc's sections that the change renumbered.

    Such an id may still exist but now mean another section, so its citers must be checked again.
    """
    for old_id in section_moves(change, path):
        yield from contents_of(change.before, path).keys_of_section(old_id)


def _section_moves(change: Change, old_path: str) -> Mapping[str, str]:
    """Map each section id that the change altered in a doc to the new id, as `3` to `4`.

    A command that plans a rename states the ids itself. Otherwise the old and the new sections are
    paired by their titles and text.
    """
    if change.is_planned:
        planned = change.planned_section_ids.items()
        return {old.name: new_id for old, new_id in planned if old.path == old_path}
    if old_path not in change.touched or not change.before.scope.has_citable_sections(old_path):
        return {}
    new_path = change.new_path(old_path)
    old, new = definitions(change.before, old_path), definitions(change.after, new_path)
    # Sections that are added at the end move no other.
    if _ids_and_titles(old) == _ids_and_titles(new[: len(old)]):
        return {}
    pairs = pair_sections(
        traits_of(old, change.before.text(old_path)), traits_of(new, change.after.text(new_path))
    )
    # An id that two sections had does not say which of them a reference meant.
    uses = Counter(section.names for section in old)
    unique = {was: now for was, now in pairs.items() if uses[old[was].names] == 1}
    return renamed_anchors(old, new, unique)


def definitions(workspace: Workspace, path: str) -> list[Def]:
    """Return a doc's sections as `Def`s, the form in which old and new ones are paired."""
    return [
        Def((section.id,), section.title, section.start, section.end, section.level, section.parent)
        for section in workspace.doc(path).sections
    ]


def _ids_and_titles(sections: list[Def]) -> list[tuple[tuple[str, ...], str]]:
    return [(section.names, section.title) for section in sections]
