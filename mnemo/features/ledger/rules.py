"""Frozen text that changes, entries that share an id, and entries that are not frozen."""

from collections import defaultdict
from collections.abc import Iterator

from mnemo.core.duplicates import duplicate_group
from mnemo.core.index.change import Change
from mnemo.core.index.contents import contents_of
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import Unprotected
from mnemo.core.model.findings import GUARDS_NOTHING, NOTICE, Place, Problem
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.core.model.wording import quoted
from mnemo.core.rules import each_file, each_name, on_change
from mnemo.features.ledger.changed_entries import entries_before_and_after
from mnemo.features.ledger.names import ENTRY_IDS, ROLES_WITH_ENTRIES
from mnemo.features.ledger.settings import Ledgers
from mnemo.prose.references import sub_entry_suffix


@on_change
def history(change: Change) -> Iterator[Problem]:
    """Report the frozen text, such as changelog entries, that a change loses or rewrites."""
    before, after = entries_before_and_after(change)
    # Most commits touch none, and are spared the import of all that compares entries.
    if not before and not after:
        return
    from mnemo.features.ledger.comparison import Comparison
    from mnemo.features.ledger.new_references import dangling_in_new_items
    from mnemo.features.ledger.order import backdated_releases, entries_numbered_too_low

    comparison = Comparison(change, before, after)
    yield from entries_numbered_too_low(change, comparison.added)
    yield from backdated_releases(change, comparison.added, after)
    yield from dangling_in_new_items(comparison)
    # Most of the others only add an entry.
    if edited := comparison.edited():
        from mnemo.features.ledger.history import history_problems

        yield from history_problems(comparison, edited)


@on_change
def dropped_in_merges(change: Change) -> Iterator[Problem]:
    """Report the items that one side of a merge added to a ledger, and the merge dropped."""
    if change.merges:
        from mnemo.features.ledger.merges import merge_problems

        yield from merge_problems(change)


@on_change
def unread_ledgers(change: Change) -> Iterator[Problem]:
    """Report the losses of a ledger that could not be read, or that has no known entry."""
    before = change.before
    for path in change.paths:
        roles = before.roles(path)
        if roles & ROLES_WITH_ENTRIES and before.failure(path):
            from mnemo.features.ledger.unread import replaced_unreadable

            yield from replaced_unreadable(change, path)
        elif any(miss.kind != "entry" for miss in _unprotected_in(before, path)):
            from mnemo.features.ledger.unread import lost_from_unknown_entries

            if not before.doc(path).has_entries:
                yield from lost_from_unknown_entries(change, path)


@each_file(Role.RELEASES)
def duplicate_unreleased(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report a second heading for unreleased changes, since a release would take only one."""
    for title, start, end in workspace.doc(path).repeated_unreleased:
        message = "there is a heading for unreleased changes above this one"
        hint = "put the items of both under one heading"
        yield Problem("duplicate-unreleased", Place(path, start, end), title, message, hint)


@each_name(ENTRY_IDS, Role.LEDGER)
def duplicate_entry(workspace: Workspace, entry_id: str) -> Iterator[Problem]:
    """Report the ledger entries that share an id, such as `Round 12`.

    Entries whose headlines mark them as different sub-entries of that id are no duplicates. Nor is
    a row or a paragraph that sums up a full entry.
    """
    defining_files = workspace.files_defining(ENTRY_IDS, entry_id)
    if sum(len(keys) for _, keys in defining_files) < 2:
        return
    prefix = workspace.inputs.of(Ledgers).entry_prefix
    places_by_name = defaultdict(list)
    for path, keys in defining_files:
        for headline, place in contents_of(workspace, path).entry_headlines(entry_id, keys):
            is_brief = not place.pointer and place.start in workspace.doc(path).brief_entries
            places_by_name[entry_id + sub_entry_suffix(headline, prefix), is_brief].append(place)
    for (name, _), places in places_by_name.items():
        message = f"more than one ledger entry is called `{name}`"
        hint = f"give the new entry the next number: `mnemo renumber-entry {quoted(name)} NUMBER`"
        yield from duplicate_group("duplicate-id", places, name, message, hint)


@each_file(Role.READ)
def unprotected_entries(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Give a notice for each part of a ledger or of release notes that is not frozen."""
    for unprotected in _unprotected_in(workspace, path):
        yield _notice(workspace, path, unprotected)


def _unprotected_in(workspace: Workspace, path: str) -> tuple[Unprotected, ...]:
    roles = workspace.roles(path)
    # A decision's own changelog tells of its drafts, and is no ledger of the project.
    is_ledger = roles & {Role.LEDGER, Role.RELEASES, Role.LOG}
    if roles & DOC_ROLES and is_ledger and Role.DECISION not in roles:
        return workspace.doc(path).unprotected
    return ()


def _notice(workspace: Workspace, path: str, unprotected: Unprotected) -> Problem:
    """Word the notice for text that looks like history but is not frozen, so edits go unreported.

    It is a changelog or log without entries, an entry without an id, or a release without a
    version. The messages use "protected" and "frozen" in the same sense.
    """
    opening = f"`{workspace.inputs.of(Ledgers).entry_prefix}N` or a date"
    place = Place(path, unprotected.start, unprotected.end)
    if unprotected.kind == "log":
        message = "nothing in this log is frozen, as no entry starts with its date"
        hint = "start an entry with a date, as in `## [2026-05-04] ingest | Glaze`"
        return Problem(NOTICE, place, unprotected.kind, message, hint, kind=GUARDS_NOTHING)
    if unprotected.kind == "changelog":
        message = (
            f"nothing under `{unprotected.title}` is protected, as no entry starts with {opening}"
        )
        return Problem(
            NOTICE, place, unprotected.kind, message, "for versions, set `ledger.releases`"
        )
    message = f"`{unprotected.title}` is not frozen"
    if unprotected.kind == "entry":
        return Problem(NOTICE, place, unprotected.kind, message, f"start an entry with {opening}")
    hint = "head a release with its version, as in `## 1.2.0`"
    if workspace.doc(path).has_entries:
        return Problem(NOTICE, place, unprotected.kind, message, hint)
    # Nothing at all in these release notes is frozen. This `kind` makes `mnemo doctor` fail.
    return Problem(
        NOTICE, place, unprotected.kind, "no release is found in it", hint, kind=GUARDS_NOTHING
    )
