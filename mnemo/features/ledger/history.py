"""What a change has done to frozen text: what is recorded must stay recorded."""

from collections.abc import Iterable, Iterator
from os.path import commonprefix

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import Located
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.ordering import natural_order
from mnemo.core.model.roles import Role
from mnemo.core.model.secrets import redacted
from mnemo.core.model.similarity import RELATED_ITEM
from mnemo.core.model.wording import REVIEW, plural, quoted, shorten
from mnemo.core.rules import UNVERIFIED
from mnemo.features.ledger import releases
from mnemo.features.ledger.comparison import (
    Comparison,
    Pair,
    comparable,
    lost_items,
    unmatched_items,
)
from mnemo.features.ledger.likeness import SimilarTexts
from mnemo.features.ledger.names import ENTRY_IDS, LEDGERS
from mnemo.features.ledger.settings import Amendments, Ledgers
from mnemo.prose.ledger import CODE_ITEM, FROZEN_DECISION, LIST, NUMBERED, RECORD, RELEASE
from mnemo.prose.status_words import was_accepted

_MAX_SHOWN = 5
_QUOTE_LENGTH = 120
# A quote whose difference lies deeper than this starts some characters before it.
_DEEP_DIFFERENCE = 70
_QUOTE_LEAD = 30
# Stands in an amendment for the loss of the entry itself, or of a list's marker.
_EXISTENCE = "entry"


def history_problems(
    change: Change, before: list[Located], after: list[Located]
) -> Iterator[Problem]:
    """Report the frozen text that a change loses, rewrites or unfreezes.

    `before` and `after` are the frozen entries of the changed files, such as a changelog's. A new
    entry that is numbered below a committed one is reported too. A release is pending if it is
    marked as not yet released, and may then change freely.
    """
    comparison = Comparison(change, before, after)
    was_pending = releases.pending_in(change.before)
    is_pending = releases.pending_in(change.after)
    unreadable = set()
    for pair in comparison.pairs:
        old, new = pair
        if new is not None:
            is_withdrawn = is_pending(new) and not was_pending(old)
            if cause := _why_unfrozen(change, old, new, is_withdrawn):
                message = f"`{old.entry.id}` is not frozen from now on, because {cause}"
                yield _needs_review(new, old.entry.id, message)
            if new.entry.items != old.entry.items and not was_pending(old):
                yield from _report_changed_entry(comparison, old, new)
        elif not was_pending(old) and not releases.was_misnumbered(comparison, old):
            path = change.new_path(old.path)
            # If the file no longer parses, report that once, and not each entry as lost.
            if change.after.with_scope(change.before.scope).failure(path):
                unreadable.add(path)
            else:
                yield from _report_missing_entry(comparison, old)
    yield from map(_unreadable_file_problem, sorted(unreadable))
    for old, replacement in comparison.displaced:
        message = f"`{old.entry.id}` has moved to another file, and other text has taken its place"
        yield _needs_review(replacement, old.entry.id, message)
    yield from _report_entries_numbered_too_low(change, comparison.added)


def _report_changed_entry(comparison: Comparison, old: Located, new: Located) -> Iterator[Problem]:
    """Report frozen text whose items are not those that were committed.

    It is a changelog entry, a release, or a list under a `frozen-list` marker. A pre-release such
    as 2.0-rc1 may hand its items to the notes of 2.0, and then only those that were dropped on the
    way are reported.
    """
    pair = Pair(old, new)
    if final := releases.folded_into(comparison, pair):
        yield from _report_folded_release(comparison, old, final)
    elif old.entry.kind == LIST:
        yield from _report_changed_list(comparison, pair)
    elif old.entry.kind == RELEASE:
        yield from _report_changed_release(comparison, old, new)
    else:
        lost = _lost_items_except_footer(comparison, pair)
        yield from _report_losses(comparison.change, pair, lost)


def _report_missing_entry(comparison: Comparison, old: Located) -> Iterator[Problem]:
    """Report a committed changelog entry, release or frozen list that is gone.

    That is a loss, except in three cases where a release's items are now under another heading,
    which get at most a warning.
    """
    pair = Pair(old, None)
    if releases.was_draft(comparison, old):
        # It may never have shipped, as when `1.2.0` is turned back into `Unreleased`.
        yield _changed_heading_problem(comparison.change, old)
    elif final := releases.folded_into(comparison, pair):
        # It was a pre-release such as 2.0-rc1, and its notes were merged into those of 2.0.
        yield from _report_folded_release(comparison, old, final)
    elif reissued := releases.reissued_as(comparison, old):
        # The same items have another version, dated within days: 1.4.0 became 1.4.1.
        yield _changed_version_problem(old, reissued)
    elif old.entry.kind == LIST:
        yield from _report_changed_list(comparison, pair)
    else:
        lost = _lost_items_except_footer(comparison, pair)
        yield from _report_losses(comparison.change, pair, lost)


def _unreadable_file_problem(path: str) -> Problem:
    """Give the problem for a file whose frozen entries cannot be checked, as it is unreadable."""
    message = "this file held frozen entries and cannot be read now"
    hint = "repair it, or restore it with `git restore --source=HEAD`"
    return Problem(
        "frozen-ledger", Place(path), "entries", message, hint, kind=UNVERIFIED, target=path
    )


def _needs_review(located: Located, entry_id: str, message: str) -> Problem:
    """Give a `policy-weakened` problem at an entry, which asks a reviewer to agree."""
    return Problem("policy-weakened", located.place(), entry_id, message, REVIEW)


def _why_unfrozen(change: Change, old: Located, new: Located, is_withdrawn: bool) -> str:
    """Return why the next change could rewrite an entry that was frozen, or "" if it could not.

    `is_withdrawn` says that this change marks a release as not released.
    """
    after = change.after
    # If the configuration stops covering the file, another rule reports that, so say nothing.
    may_be_unconfigured = change.before.scope.key != after.scope.key and new.path == old.path
    if old.entry.kind == FROZEN_DECISION and not was_accepted(after.doc(new.path).status):
        if may_be_unconfigured and not after.scope.doc_options(new.path).ledger.is_frozen_whole:
            return ""
        return "it is no longer accepted"
    if old.entry.kind == RELEASE and Role.RELEASES not in after.roles(new.path):
        if may_be_unconfigured:
            return ""
        return "this file is not in `ledger.releases`"
    if is_withdrawn:
        return "it is marked as not released"
    return ""


def _lost_items_except_footer(comparison: Comparison, pair: Pair) -> dict[int, str]:
    """Return the index and hash of each item that an entry lost, not counting a moved footer.

    Text after a closing `---` is read as the end of the file's last entry. When an entry is
    appended, that footer becomes the end of the new one, which is no loss.
    """
    entry = pair.old.entry
    lost = lost_items(pair)
    if not entry.footer_length:
        return lost
    new_footers: set[str] = set()
    for _, new_entry in comparison.new:
        if new_entry.footer_length:
            new_footers.update(map(comparable, new_entry.items[-new_entry.footer_length :]))
    for index in range(len(entry.items) - entry.footer_length, len(entry.items)):
        if comparable(entry.items[index]) in new_footers:
            lost.pop(index, None)
    return lost


def _is_amended_by(change: Change, entry_id: str) -> bool:
    """Say whether this very change adds an amendment for the entry."""
    added = set(change.new_config.policy(Amendments).rows) - set(
        change.old_config.policy(Amendments).rows
    )
    return any(amendment.entry == entry_id for amendment in added)


def _approved_hashes(change: Change, entry_id: str) -> set[str]:
    """Return the hashes of the items that `[[ledger_amendment]]` rows let this entry change.

    The set has `_EXISTENCE` if the entry may be deleted altogether.
    """
    approved: set[str] = set()
    for amendment in change.new_config.policy(Amendments).rows:
        if amendment.entry == entry_id:
            approved.update(amendment.items)
    return approved


def _report_losses(change: Change, pair: Pair, lost: dict[int, str]) -> Iterator[Problem]:
    """Report the losses of an entry that no amendment approves.

    `lost` has the index and hash of each lost item. A loss that only an amendment from an earlier
    change approves is shown for review.
    """
    old, new = pair
    entry_id = old.entry.id
    approved = _approved_hashes(change, entry_id)
    unapproved = {
        index: item_hash for index, item_hash in lost.items() if item_hash not in approved
    }
    unapproved_hashes = list(unapproved.values())
    if new is None and _EXISTENCE not in approved:
        # Deleting the entry needs an approval of its own, besides those for its items.
        unapproved_hashes.append(_EXISTENCE)
    if not unapproved_hashes:
        if lost and not _is_amended_by(change, entry_id):
            message = f"an earlier amendment lets `{entry_id}` change"
            yield _needs_review(new or old, entry_id, message)
        return
    if new is None:
        place = _where_it_was(change, old)
        message = f"the committed entry `{entry_id}` is gone (inclusion 0.00)"
    else:
        place = new.place()
        total = len(old.entry.items)
        # Rounded down, so that a loss never shows as 1.00.
        percent_kept = (total - len(unapproved)) * 100 // total
        share = f"{len(unapproved)} of its {plural(total, 'item')}"
        inclusion = f"inclusion {percent_kept / 100:.2f}"
        message = f"the committed entry `{entry_id}` lost {share} ({inclusion})"
    hint = (
        "restore the text and append a correction; "
        f"or, to change it on purpose, run `mnemo amend {quoted(entry_id)} --reason TEXT`"
    )
    asides = tuple(_loss_asides(pair, unapproved))
    yield Problem(
        "frozen-ledger", place, entry_id, message, hint, asides, parts=tuple(unapproved_hashes)
    )


def _where_it_was(change: Change, old: Located) -> Place:
    """Return the place at which to report an entry that is gone: its file, or the store's table."""
    path = change.new_path(old.path)
    # If the file moved to where nothing is checked, report at its old path.
    if not change.after.roles(path):
        path = old.path
    return Place(path, pointer=old.place().pointer[:1])


def _loss_asides(pair: Pair, lost: Iterable[int]) -> Iterator[Aside]:
    """Quote the first few lost items, each with the new item that resembles it, if one does."""
    old, new = pair
    indexes = list(lost)
    added = list(unmatched_items(new.entry, old.entry)) if new else []
    for index in indexes[:_MAX_SHOWN]:
        item = old.entry.items[index]
        nearest = None
        if new is not None:
            nearest = SimilarTexts(new.entry.items, added).nearest(item, RELATED_ITEM)
        if new is None or nearest is None:
            yield _old_item_aside(old, index, "lost")
            continue
        added.remove(nearest)
        replacement = new.entry.items[nearest]
        yield Aside(old.place(index), f"lost: {_quote(item, replacement)}", before=True)
        yield Aside(new.place(nearest), f"now:  {_quote(replacement, item)}")
    if len(indexes) > _MAX_SHOWN:
        first_hidden = old.place(indexes[_MAX_SHOWN])
        yield Aside(first_hidden, f"and {len(indexes) - _MAX_SHOWN} more", before=True)


def _old_item_aside(old: Located, index: int, label: str) -> Aside:
    """Give a note for a finding that quotes an item as it was before the change."""
    return Aside(old.place(index), f"{label}: {_quote(old.entry.items[index])}", before=True)


def _added_item_aside(new: Located, index: int) -> Aside:
    return Aside(new.place(index), f"added: {_quote(new.entry.items[index])}")


def _quote(item: str, counterpart: str = "") -> str:
    """Return the item, shortened around the first place where it differs from `counterpart`."""
    item = redacted(item.removeprefix(CODE_ITEM))
    counterpart = redacted(counterpart.removeprefix(CODE_ITEM))
    difference = len(commonprefix([item, counterpart]))  # noqa: RUF071 (these are no paths)
    if difference > _DEEP_DIFFERENCE:
        word_start = item.rfind(" ", 0, difference - _QUOTE_LEAD) + 1
        if word_start > 0:
            return "…" + shorten(item[word_start:], _QUOTE_LENGTH)
    return shorten(item, _QUOTE_LENGTH)


def _report_changed_release(
    comparison: Comparison, old: Located, new: Located
) -> Iterator[Problem]:
    """Report a release whose items differ: as a loss, a correction, or a repeated version."""
    revision = releases.classify_missing_items(comparison, old, new)
    if not revision.lost:
        if revision.added or revision.moved or revision.corrected:
            yield _amended_release_problem(old, new, revision)
        return
    original = releases.intact_copy(comparison, old, new)
    if original is None:
        yield from _report_losses(comparison.change, Pair(old, new), revision.lost)
        return
    # The old release is intact, so `new` is a duplicate, unless it belongs to another package.
    headings = comparison.change.after.headings(new.path)
    is_same_package = original.entry.key == new.entry.key
    if is_same_package and releases.are_siblings(headings, original.entry, new.entry):
        yield _duplicate_version_problem(original, new)


def _amended_release_problem(old: Located, new: Located, revision: releases.Revision) -> Problem:
    """Give the problem for a shipped release that lost nothing, but whose items changed.

    It counts and quotes the items that were added, reworded, or moved elsewhere in the file.
    `revision.added` has all new text, including the new wording of a reworded item. `wholly_new`
    leaves those out, so that no item is counted twice.
    """
    version = old.entry.id
    kinds = {"added": revision.wholly_new, "reworded": revision.corrected, "moved": revision.moved}
    counts = [f"{plural(len(items), 'item')} {verb}" for verb, items in kinds.items() if items]
    asides = [_added_item_aside(new, index) for index in revision.wholly_new[:_MAX_SHOWN]]
    asides += [_old_item_aside(old, index, "moved") for index in revision.moved[:_MAX_SHOWN]]
    # This quotes the old wording of each reworded item beside the new.
    asides += _loss_asides(Pair(old, new), revision.corrected)
    hint = REVIEW
    if revision.added:
        hint = "if this is not a correction, move it under the unreleased heading"
    moved_items = [old.entry.items[index] for index in revision.moved]
    return Problem(
        "release-amended",
        new.place(min(revision.added, default=None)),
        version,
        f"{version} is already released, but has {' and '.join(counts)}",
        hint,
        tuple(asides),
        parts=(*revision.added.values(), *moved_items),
    )


def _report_folded_release(
    comparison: Comparison, old: Located, final: Located
) -> Iterator[Problem]:
    """Report the items that a pre-release lost when it was folded into the release `final`."""
    if dropped := releases.dropped_items(comparison, old):
        yield Problem(
            "release-amended",
            final.place(),
            old.entry.id,
            f"{old.entry.id} is folded into {final.entry.id}, less {plural(len(dropped), 'item')}",
            REVIEW,
            tuple(_loss_asides(Pair(old, None), dropped)),
        )


def _changed_version_problem(old: Located, new: Located) -> Problem:
    """Give the problem for a release that has the same items under another version."""
    return Problem(
        "release-amended",
        new.place(),
        old.entry.id,
        f"{old.entry.id} is now headed {new.entry.id}, with the same items",
        f"if {old.entry.id} has shipped, restore its heading",
    )


def _duplicate_version_problem(first: Located, new: Located) -> Problem:
    """Give the problem for `new`, a second heading with the version of the release `first`."""
    return Problem(
        "duplicate-id",
        new.place(),
        new.entry.id,
        f"{new.entry.id} is already released, and this is a second heading for it",
        "give it its own version, or head it `Unreleased`",
        (Aside(first.place(), "the release"),),
    )


def _changed_heading_problem(change: Change, old: Located) -> Problem:
    """Give the problem for a release, perhaps not shipped, whose items got another heading."""
    return Problem(
        "release-amended",
        _where_it_was(change, old),
        old.entry.id,
        f"the items of {old.entry.id}, which may not have shipped, now stand under another heading",
        f"if {old.entry.id} has shipped, restore its heading",
        (Aside(old.place(), "the heading", before=True),),
    )


def _report_changed_list(comparison: Comparison, pair: Pair) -> Iterator[Problem]:
    """Report a frozen list that changed, unless a new ledger entry or an amendment covers that."""
    # Any ledger entry that the change adds is taken to explain it.
    if comparison.added:
        return
    old, new = pair
    name = old.entry.id
    lost = lost_items(pair)
    changed_hashes = list(lost.values())
    added: dict[int, str] = {}
    if new is None:
        changed_hashes.append(_EXISTENCE)
    else:
        added = unmatched_items(new.entry, old.entry)
        # This is how an amendment names a member that was added.
        changed_hashes += [f"+{item_hash}" for item_hash in added.values()]
    approved = _approved_hashes(comparison.change, name)
    unapproved = tuple(item_hash for item_hash in changed_hashes if item_hash not in approved)
    if not unapproved:
        return
    if new is None:
        place, fault = _where_it_was(comparison.change, old), "lost its marker"
        asides = [Aside(old.place(), "the marker", before=True)]
    else:
        place, fault = new.place(), "changed its members"
        asides = [_old_item_aside(old, index, "removed") for index in lost]
        asides += [_added_item_aside(new, index) for index in added]
    yield Problem(
        "frozen-list",
        place,
        name,
        f"the frozen list `{name}` {fault}, and no new ledger entry says why",
        "add a changelog entry in the same change, "
        f"or run `mnemo amend {quoted(name)} --reason TEXT`",
        tuple(asides[: _MAX_SHOWN * 2]),
        parts=unapproved,
    )


def _report_entries_numbered_too_low(change: Change, added: list[Located]) -> Iterator[Problem]:
    """Report each new entry whose number is below the highest one that was committed."""
    prefix = change.after.inputs.of(Ledgers).entry_prefix
    numbered = [new for new in added if new.entry.kind in (NUMBERED, RECORD)]
    if not numbered or not prefix:
        return
    # Under the empty name, the index has each ledger's highest id.
    ledgers = change.before.files_defining(LEDGERS, "")
    last_of_each_ledger = [name for _, name in ledgers if name.startswith(prefix)]
    last = max(last_of_each_ledger, key=natural_order, default="")
    for new in numbered:
        name = new.entry.id
        is_new = name.startswith(prefix) and not change.before.is_defined(ENTRY_IDS, name)
        if is_new and natural_order(name) < natural_order(last):
            message = f"the new entry `{name}` is numbered below the committed `{last}`"
            yield Problem("ledger-order", new.place(), name, message, f"number it after `{last}`")
