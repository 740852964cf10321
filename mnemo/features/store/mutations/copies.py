"""Mutations of an entry's publishable copies, which are all that any output shows of it."""

from collections.abc import Sequence
from typing import Annotated

from mnemo.features.store.loading import ENTRIES
from mnemo.features.store.mutations.context import Edit, bullets_of
from mnemo.features.store.mutations.registry import LINES, Flag, Subject, mutation
from mnemo.features.store.mutations.sections import section_ids
from mnemo.features.store.publishable import SUMMARY, set_copy
from mnemo.features.store.reading.ledger import key_in_store

EntryId = Annotated[str, Flag("--entry", "Such as `Round 18`.")]
Bullets = Annotated[Sequence[str], Flag("--bullets-file", "One a line.", LINES)]


def _set_copy(edit: Edit, entry_id: str, field: str, value: str | list[str]) -> Subject:
    entries = edit.store.get(ENTRIES, {})
    key = key_in_store(edit.workspace, entry_id)
    set_copy(entries[key], field, value)
    return Subject("changelog_entry", key)


@mutation(tool=True)
def set_changelog_publishable_decision_summary(
    edit: Edit, entry_id: EntryId, value: Annotated[str, Flag("--value", "The text to show.")]
) -> Subject:
    """Reword what readers see of an entry's decision. The frozen text stays."""
    return _set_copy(edit, entry_id, SUMMARY, value.strip())


@mutation(tool=True)
def set_changelog_publishable_changes(edit: Edit, entry_id: EntryId, bullets: Bullets) -> Subject:
    """Reword what readers see of an entry's changes. The frozen text stays."""
    return _set_copy(edit, entry_id, "changes_bullets", bullets_of(bullets))


@mutation(tool=True)
def set_changelog_publishable_verification(
    edit: Edit, entry_id: EntryId, bullets: Bullets
) -> Subject:
    """Reword what readers see of an entry's verification. The frozen text stays."""
    return _set_copy(edit, entry_id, "verification_bullets", bullets_of(bullets))


@mutation(tool=True)
def set_changelog_publishable_impact_refs(
    edit: Edit, entry_id: EntryId, bullets: Bullets
) -> Subject:
    """Reword what readers see of the sections that an entry affects. The frozen text stays."""
    return _set_copy(edit, entry_id, "impact_refs", section_ids(bullets_of(bullets)))


@mutation(tool=True)
def set_changelog_publishable_carry_forward(
    edit: Edit, entry_id: EntryId, bullets: Bullets
) -> Subject:
    """Reword what readers see of what an entry leaves to do. The frozen text stays."""
    return _set_copy(edit, entry_id, "carry_forward_bullets", bullets_of(bullets))
