"""Prose that still uses a name which a change took from the cast."""

from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import plural
from mnemo.core.rules import on_change
from mnemo.features.vault import links
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.settings import Vault
from mnemo.features.vault.story.cast import (
    cast,
    note_names,
    pattern_for_any,
    spellings_in_prose,
    split_title,
)
from mnemo.features.vault.story.paragraphs import paragraphs_in
from mnemo.features.vault.story.uses import NameFinder, Use, is_in_another_name


@on_change
def retired_name(change: Change) -> Iterator[Problem]:
    """Report each note that still uses a name which a profile has lost, once for each profile."""
    retired = _retired_names(change)
    if not retired:
        return
    after = change.after
    book = {}
    for path in after.files_with(Role.CURATED):
        # A record of the past keeps the names of its day.
        if not vault_of(after.scope).is_log(path) and Role.DIGEST not in after.roles(path):
            book[path] = paragraphs_in(after, path)
    known = cast(after)
    finder = NameFinder(retired.keys(), known, book)
    for path, paragraphs in book.items():
        uses_by_profile: dict[str, list[Use]] = {}
        for use in finder.uses_in(paragraphs):
            is_link = use.start in use.paragraph.addresses
            if not is_link and not use.may_be_ordinary and not is_in_another_name(use, known):
                uses_by_profile.setdefault(retired[use.name], []).append(use)
        for profile, uses in uses_by_profile.items():
            yield _problem(change, path, profile, uses)


def _retired_names(change: Change) -> dict[str, str]:
    """Return the names that nobody has after the change, each with the old path of its profile."""
    before = cast(change.before)
    edited = change.touched.intersection(before.profiles)
    if not edited or not change.after.inputs.of(Vault).has_cast:
        return {}
    kept = _names_kept(change)
    retired = {}
    for name, notes in before.notes_by_name.items():
        profile = min(notes)
        # Front matter that does not parse is reported as such, and has lost no alias yet.
        if profile not in edited or change.after.front_matter(change.new_path(profile)).error:
            continue
        # "Tam" is still somebody's name while there is a Tam Reed.
        sought = name
        if name in before.short_names:
            # Nor does Captain Reed go when another Reed comes.
            _title, [sought] = split_title(name)
        is_part_of_a_name = pattern_for_any([sought]).search(kept)
        if not is_part_of_a_name and not links.notes_called(change.after, source="", name=name):
            retired[name] = profile
    return retired


def _names_kept(change: Change) -> str:
    """List the names of the cast and of the changed notes, which may only have left the cast."""
    names = set(cast(change.after).notes_by_name)
    for path in change.paths:
        if Role.NOTE in change.after.roles(path):
            names |= spellings_in_prose(note_names(change.after, path))
    return ", ".join(names)


def _problem(change: Change, path: str, profile: str, uses: list[Use]) -> Problem:
    """Return the problem of the note `path`, whose `uses` are of names that `profile` has lost."""
    first, *others = [Place(path, *use.paragraph.block.span(use.start, use.end)) for use in uses]
    name = uses[0].name
    message = f"nobody is called `{name}` after this change"
    if others:
        message += f"; this note has {plural(len(others), 'more use')} of an old name"
    hint = f"reword the passage, or restore {change.before.show(profile)}"
    if successor := cast(change.after).profiles.get(change.new_path(profile)):
        shown = change.after.show(change.new_path(profile))
        hint = f"write `{successor.names[0]}`, or keep `{name}` among the `aliases` of {shown}"
    aside = Aside(Place(profile), "the note that had the name", before=True)
    return Problem("retired-name", first, name, message, hint, (aside,), also_at=tuple(others))
