"""What a change has done to frozen text: what is recorded must stay recorded."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import Located
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import REVIEW, first_and_others, join_with_and, plural, quoted
from mnemo.core.rules import UNVERIFIED
from mnemo.features.ledger import shipping
from mnemo.features.ledger.addresses import with_urls_repaired
from mnemo.features.ledger.approvals import EXISTENCE, approved_items
from mnemo.features.ledger.comparison import Comparison, Pair, is_same, lost_items, unmatched_items
from mnemo.features.ledger.framing import framing_problems, with_added_cells
from mnemo.features.ledger.layout import is_only_laid_out_anew
from mnemo.features.ledger.losses import lost_items_except_footer, needs_review, report_losses
from mnemo.features.ledger.quoting import (
    MAX_SHOWN,
    added_item_aside,
    link_asides,
    old_item_aside,
    shift_aside,
    where_it_was,
)
from mnemo.features.ledger.release_history import report_changed_release, report_gone_releases
from mnemo.features.ledger.structure import Restructured, Shift, restructured
from mnemo.prose.entries import FROZEN_DECISION, LIST, RELEASE
from mnemo.prose.status_words import was_accepted

# More warnings of one rule than this, about one file, are the work of one sweeping edit.
_MAX_APART = 2
_UNLISTED = "this file is not in `ledger.releases`"


def history_problems(comparison: Comparison, edited: list[Pair]) -> Iterator[Problem]:
    """Report the frozen text that a change loses, rewrites or unfreezes.

    `edited` are the pairs whose entry is not just as it was. A release that is pending, as one that
    is marked as not yet released is, may change freely.
    """
    by_rule_and_file = defaultdict(list)
    for problem in _problems_of_entries(comparison, edited):
        if problem.rule in ("release-amended", "policy-weakened") or problem.at_most == "warn":
            by_rule_and_file[problem.rule, problem.place.path].append(problem)
        else:
            yield problem
    for problems in by_rule_and_file.values():
        yield from problems if len(problems) <= _MAX_APART else [_as_one(comparison, problems)]


def _as_one(comparison: Comparison, problems: list[Problem]) -> Problem:
    """Give one warning for many about the same file, with the others as its notes."""
    first, *others = problems
    more = plural(len(others), "other entry", "other entries")
    notes = [Aside(other.place, other.message) for other in others[:MAX_SHOWN]]
    return first._replace(
        subject=comparison.change.after.show(first.place.path),
        message=f"{first.message}; {more} in this file changed too",
        notes=(*first.notes, *notes),
        parts=tuple(part for problem in problems for part in (problem.subject, *problem.parts)),
    )


def _problems_of_entries(comparison: Comparison, edited: list[Pair]) -> Iterator[Problem]:
    change = comparison.change
    was_pending = shipping.pending_in(change, change.before)
    is_pending = shipping.pending_in(change, change.after)
    gone = defaultdict(list)
    unfrozen = defaultdict(list)
    for old, new in edited:
        if new is None:
            if not was_pending(old):
                gone[old.path].append(old)
            continue
        if cause := _why_unfrozen(change, old, new, is_pending(new) and not was_pending(old)):
            unfrozen[new.path, cause].append(new)
        if old.entry.kind == FROZEN_DECISION:
            from mnemo.features.ledger.record_fields import record_field_problems

            yield from record_field_problems(change, old, new)
        if not is_same(old.entry, new.entry) and not was_pending(old):
            old = with_added_cells(with_urls_repaired(old, new), new)
            problems = list(_report_changed_entry(comparison, old, new))
            yield from problems or framing_problems(change, old, new)
    for (_, cause), entries in unfrozen.items():
        who = first_and_others([f"`{entry.id}`" for _, entry in entries], "release")
        message = f"{who} {'is' if len(entries) == 1 else 'are'} not frozen from now on"
        problem = needs_review(entries[0], entries[0].entry.id, f"{message}, because {cause}")
        yield problem._replace(hint="run `mnemo init --update`") if cause == _UNLISTED else problem
    for path, entries in gone.items():
        shipped = [old for old in comparison.releases_before(path) if not was_pending(old)]
        yield from _report_gone_entries(comparison, entries, shipped)
    for old, replacement in comparison.displaced:
        message = f"`{old.entry.id}` has moved to another file, and other text has taken its place"
        yield needs_review(replacement, old.entry.id, message)


def _report_changed_entry(comparison: Comparison, old: Located, new: Located) -> Iterator[Problem]:
    """Report frozen text that does not say what was committed.

    It is a changelog entry, a decision, a release, or a list under a `frozen-list` marker.
    """
    change, pair = comparison.change, Pair(old, new)
    if old.entry.kind == LIST:
        yield from _report_changed_list(comparison, pair)
        return
    if old.entry.kind == RELEASE:
        yield from report_changed_release(comparison, old, new)
        return
    lost = lost_items_except_footer(comparison, pair)
    if lost and is_only_laid_out_anew(change.before, old, change.after, new):
        lost = {}
    changes = restructured(change, old, new)
    if lost := lost | _displaced(old, changes.shifts):
        yield from report_losses(change, pair, lost, changes.shifts)
    elif any(changes):
        yield _reframed_problem(new, changes)


def _displaced(old: Located, shifts: Iterable[Shift]) -> dict[int, str]:
    """Give the index and hash of each item that has left its subheading or its parent.

    It means something else where it is now, so the entry has lost it.
    """
    indexes = [shift.old_index for shift in shifts if shift.left]
    hashes = unmatched_items(old.entry, None) if indexes else {}
    return {index: hashes[index] for index in indexes}


def _reframed_problem(new: Located, changes: Restructured) -> Problem:
    """Give the warning for an entry whose items have another label, order or link."""
    edits = []
    if changes.shifts:
        edits.append(f"{plural(len(changes.shifts), 'item')} under a new subheading or parent")
    if changes.links:
        edits.append(f"{plural(len(changes.links), 'link')} changed")
    if changes.reordered:
        edits.append("its numbered items in another order")
    asides = [shift_aside(new, shift) for shift in changes.shifts[:MAX_SHOWN]]
    return Problem(
        "frozen-ledger",
        new.place(),
        new.entry.id,
        f"the committed entry `{new.entry.id}` has {join_with_and(edits)}",
        f"{REVIEW}, or restore it and append a correction",
        (*asides, *link_asides(new, changes)),
        at_most="warn",
    )


def _report_gone_entries(
    comparison: Comparison, gone: list[Located], shipped: list[Located]
) -> Iterator[Problem]:
    """Report the entries that one file no longer has. `shipped` are all the releases it had."""
    change = comparison.change
    path = change.new_path(gone[0].path)
    # If the file no longer parses, report that once, and not each entry as lost.
    if change.after.with_scope(change.before.scope).failure(path):
        yield _unreadable_file_problem(path)
        return
    for old in gone:
        pair = Pair(old, None)
        if old.entry.kind == LIST:
            yield from _report_changed_list(comparison, pair)
        elif old.entry.kind != RELEASE:
            yield from report_losses(change, pair, lost_items_except_footer(comparison, pair))
    if releases := [old for old in gone if old.entry.kind == RELEASE]:
        yield from report_gone_releases(comparison, releases, shipped)


def _unreadable_file_problem(path: str) -> Problem:
    """Give the problem for a file whose frozen entries cannot be checked, as it is unreadable."""
    message = "this file held frozen entries and cannot be read now"
    hint = "repair it, or restore it with `git restore --source=HEAD`"
    return Problem(
        "frozen-ledger", Place(path), "entries", message, hint, kind=UNVERIFIED, target=path
    )


def _why_unfrozen(change: Change, old: Located, new: Located, is_withdrawn: bool) -> str:
    """Return why the next change could rewrite an entry that was frozen, or "" if it could not.

    `is_withdrawn` says that this change marks a release as not released. A whole file that is no
    longer guarded has a finding of its own, so nothing is said of its entries.
    """
    after = change.after
    if old.entry.kind == FROZEN_DECISION and not was_accepted(after.doc(new.path).status):
        is_guarded = after.scope.doc_options(new.path).ledger.is_frozen_whole
        return "it is no longer accepted" if is_guarded else ""
    if old.entry.kind == RELEASE and Role.RELEASES not in after.roles(new.path):
        is_archived = new.path != change.new_path(old.path)
        return _UNLISTED if is_archived else ""
    if is_withdrawn:
        return "it is marked as not released, or dated in the future"
    return ""


def _report_changed_list(comparison: Comparison, pair: Pair) -> Iterator[Problem]:
    """Report a frozen list that changed, unless a new ledger entry or an amendment covers that."""
    # Any ledger entry that the change adds is taken to explain it.
    if comparison.added:
        return
    old, new = pair
    name = old.entry.id
    lost = lost_items(pair)
    if new is not None:
        lost |= _displaced(old, restructured(comparison.change, old, new).shifts)
    changed_hashes = list(lost.values())
    added: dict[int, str] = {}
    if new is None:
        changed_hashes.append(EXISTENCE)
    else:
        added = unmatched_items(new.entry, old.entry)
        # This is how an amendment names a member that was added.
        changed_hashes += [f"+{item_hash}" for item_hash in added.values()]
    approved = approved_items(comparison.change, old)
    unapproved = tuple(item_hash for item_hash in changed_hashes if item_hash not in approved)
    if not unapproved:
        return
    if new is None:
        place, fault = where_it_was(comparison.change, old), "lost its marker"
        asides = [Aside(old.place(), "the marker", before=True)]
    else:
        place, fault = new.place(), "changed its members"
        asides = [old_item_aside(old, index, "removed") for index in lost]
        asides += [added_item_aside(new, index) for index in added]
    yield Problem(
        "frozen-list",
        place,
        name,
        f"the frozen list `{name}` {fault}, and no new ledger entry says why",
        "add a changelog entry in the same change, "
        f"or run `mnemo amend {quoted(name)} --reason TEXT`",
        tuple(asides[: MAX_SHOWN * 2]),
        parts=unapproved,
    )
