"""Sections that stop holding code to anything: they lose their list of files, or their status."""

from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.contents import WrittenSection, contents_of
from mnemo.core.model.findings import Aside, Problem
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import plural
from mnemo.core.rules import on_change
from mnemo.features.sections.moves import section_moves


@on_change
def section_unguarded(change: Change) -> Iterator[Problem]:
    """Report a doc's section that outlives its `Implementations:` list or its retiring status."""
    for path in change.paths:
        for old, new in _guarded_sections(change, path):
            name = f"§{new.label}"
            if not new.is_in_force:
                continue
            if not old.is_in_force:
                message = f"{name} was {old.state}, and is now in force"
                hint = "restore its status, unless it really holds again"
                yield Problem("status-reverted", new.place, name, message, hint)
            elif old.bindings and new.bindings is None:
                yield Problem(
                    "implementations-dropped",
                    new.place,
                    name,
                    f"{name} lost its list of {plural(len(old.bindings), 'implementation')}, "
                    "so any file may cite it, and none has to",
                    "restore the list, or mark the section superseded or removed",
                    (Aside(old.place, "the section with its list", before=True),),
                )


def _guarded_sections(change: Change, path: str) -> Iterator[tuple[WrittenSection, WrittenSection]]:
    """Yield each section of a doc that listed files or was retired, with what it has become."""
    before, after = change.before, change.after
    # The store changes through commands, which have checks of their own.
    if Role.BINDINGS not in before.roles(path) or path in before.scope.record_stores:
        return
    old_sections = list(contents_of(before, path).sections())
    guarded = [old for old in old_sections if old.bindings or not old.is_in_force]
    if not guarded:
        return
    new_path = change.new_path(path)
    if Role.BINDINGS not in after.roles(new_path):
        return
    new_sections = list(contents_of(after, new_path).sections())
    moves = section_moves(change, path)
    for old in guarded:
        # It is deleted, and another has been renumbered into its place.
        if old.id not in moves and old.id in moves.values():
            continue
        namesakes = [new for new in new_sections if new.id == moves.get(old.id, old.id)]
        is_kept = any(_guards_alike(old, new) for new in namesakes)
        if namesakes and not is_kept:
            yield old, namesakes[0]


def _guards_alike(old: WrittenSection, new: WrittenSection) -> bool:
    return (old.is_in_force, old.bindings is None) == (new.is_in_force, new.bindings is None)
