"""What a change has done to shipped releases. They may be corrected, but not lost."""

import re
from collections.abc import Iterable, Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import Located
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import Entry
from mnemo.core.model.findings import Aside, Problem
from mnemo.core.model.wording import REVIEW, join_with_and, plural
from mnemo.features.ledger import releases, shipping
from mnemo.features.ledger.addresses import leads_to_a_deleted_file, relinked
from mnemo.features.ledger.comparison import Comparison, Pair
from mnemo.features.ledger.furniture import without_page_furniture
from mnemo.features.ledger.layout import blocks_of_entry, is_only_laid_out_anew, normalised
from mnemo.features.ledger.losses import (
    amend_hint,
    lost_items_except_footer,
    needs_review,
    report_losses,
)
from mnemo.features.ledger.merges import dropped_by_file
from mnemo.features.ledger.quoting import (
    MAX_SHOWN,
    added_item_aside,
    link_asides,
    loss_asides,
    old_item_aside,
    shift_aside,
    where_it_was,
)
from mnemo.features.ledger.structure import Restructured, restructured
from mnemo.prose.dates import DATE, WEEKDAY
from mnemo.prose.entries import RELEASE

# The words of a heading that only say that it is a release's.
_HEADING_FILLER = frozenset(("v", "version", "release", "released", "on", "date"))


def report_changed_release(comparison: Comparison, old: Located, new: Located) -> Iterator[Problem]:
    """Report a release that was edited: as a loss, a correction, or a repeated version.

    A pre-release such as 2.0-rc1 may hand its items to the notes of 2.0, and then only those that
    were dropped on the way are reported.
    """
    change = comparison.change
    if final := releases.folded_into(comparison, Pair(old, new)):
        yield from _report_folded_release(comparison, old, final)
        return
    revision = releases.Revision({}, {}, [], [], [])
    is_reworded = old.entry.items != new.entry.items
    if is_reworded and not is_only_laid_out_anew(change.before, old, change.after, new):
        revision = releases.classify_missing_items(comparison, old, new)
        revision = without_page_furniture(comparison, old, new, revision)
    if not revision.lost:
        yield from _report_amended_release(change, old, new, revision)
        return
    original = releases.intact_copy(comparison, old, new)
    if original is None:
        # What a merge drops of the other side's late additions has a finding of its own.
        dropped = set(change.once(dropped_by_file, "").get(new.path, ()))
        if not dropped.issuperset(normalised(old.entry.items[index]) for index in revision.lost):
            yield from _report_lost_items(comparison, old, new, revision.lost)
        return
    # The old release is intact, so `new` is a duplicate, unless it belongs to another package.
    headings = change.after.headings(new.path)
    is_same_package = original.entry.key == new.entry.key
    if is_same_package and releases.are_siblings(headings, original.entry, new.entry):
        problem = _duplicate_version_problem(original, new)
        shipped = [entry for _, entry in comparison.releases_before(old.path)]
        is_meant = shipping.is_numbered_afresh(change, new, shipped)
        yield problem._replace(at_most="warn") if is_meant else problem


def _report_lost_items(
    comparison: Comparison, old: Located, new: Located, lost: dict[int, str]
) -> Iterator[Problem]:
    """Report the items that a release has lost. That only warns if there is a good reason."""
    name, items = old.entry.id, plural(len(lost), "item")
    if _are_dead_pointers(comparison.change, old, lost):
        message, hint = f"{name} lost {items} whose link leads to a deleted file", REVIEW
    elif _is_not_out_yet(comparison, old):
        message = f"{name}, which has no tag yet, lost {items}"
        hint = f"if {name} has shipped, restore the text"
    else:
        yield from report_losses(comparison.change, Pair(old, new), lost)
        return
    asides = tuple(loss_asides(Pair(old, new), list(lost)))
    yield Problem("release-amended", new.place(), name, message, hint, asides)


def _are_dead_pointers(change: Change, old: Located, indexes: Iterable[int]) -> bool:
    """Tell whether each of these items is a paragraph such as "See the [full list](LOG.md)"."""
    blocks = {block.start: block for block in blocks_of_entry(change.before, old)}
    for index in indexes:
        block = blocks.get(old.entry.offsets[index])
        if block is None or block.enclosing_items or len(block.addresses) != 1:
            return False
        if not leads_to_a_deleted_file(change, old.path, block.addresses[0]):
            return False
    return True


def _is_not_out_yet(comparison: Comparison, old: Located) -> bool:
    """Tell whether both its date and the tags say that a release has only been prepared."""
    if not releases.may_be_unshipped(comparison, old):
        return False
    shipped = [entry for _, entry in comparison.releases_before(old.path)]
    return shipping.awaits_its_tag(comparison.change, old, shipped)


def _report_amended_release(
    change: Change, old: Located, new: Located, revision: releases.Revision
) -> Iterator[Problem]:
    """Report a shipped release that lost no item, if it says something else all the same.

    `revision.added` has all new text, including the new wording of a reworded item. `wholly_new`
    leaves those out, so that no item is counted twice.
    """
    changes = restructured(change, old, new)
    edits = [*_heading_edits(change, old, new), *_counted_edits(revision, changes)]
    if revision.has_lost_footer:
        edits.append("lost the file's last lines")
    if not edits:
        return
    asides = [added_item_aside(new, index) for index in revision.wholly_new[:MAX_SHOWN]]
    asides += [old_item_aside(old, index, "moved") for index in revision.moved[:MAX_SHOWN]]
    # This quotes the old wording of each reworded item beside the new.
    asides += loss_asides(Pair(old, new), revision.corrected)
    asides += [shift_aside(new, shift) for shift in changes.shifts[:MAX_SHOWN]]
    asides += link_asides(new, changes)
    hint = REVIEW
    if revision.wholly_new:
        hint = "if this is not a correction, move it under the unreleased heading"
    moved = [*revision.moved, *(shift.old_index for shift in changes.shifts)]
    yield Problem(
        "release-amended",
        new.place(min(revision.added, default=None)),
        old.entry.id,
        f"{old.entry.id} is already released, but has {join_with_and(edits)}",
        hint,
        tuple(asides),
        parts=(*revision.added.values(), *(old.entry.items[index] for index in moved)),
    )


def _counted_edits(revision: releases.Revision, changes: Restructured) -> Iterator[str]:
    """Yield a phrase, such as `2 items added`, for each kind of edit that a release has had."""
    kinds = (
        (revision.wholly_new, "item", "added"),
        (revision.corrected, "item", "reworded"),
        (revision.moved, "item", "moved"),
        (changes.shifts, "item", "regrouped"),
        (changes.reordered, "numbered item", "reordered"),
        (changes.links, "link", "changed"),
    )
    for edited, noun, verb in kinds:
        if edited:
            yield f"{plural(len(edited), noun)} {verb}"


def _heading_edits(change: Change, old: Located, new: Located) -> Iterator[str]:
    """Yield a phrase for a release's new date or link, and for words that its heading loses."""
    # A row or a bullet is an item itself.
    if old.entry.start in old.entry.offsets or old.entry.is_brief:
        return
    old_text, new_text = change.before.text(old.path), change.after.text(new.path)
    was, now = shipping.days_of(old_text, old.entry), shipping.days_of(new_text, new.entry)
    if was and not was & now:
        yield "another date" if now else "no date any more"
    _, _, remark = shipping.heading_of(old_text, old.entry).partition(old.entry.id)
    kept = _words(" ".join((shipping.heading_of(new_text, new.entry), *new.entry.items[:1])))
    if lost := [word for key, word in _words(remark).items() if key not in kept]:
        yield f"lost `{' '.join(lost)}` from its heading"
    old_links, new_links = _heading_links(change.before, old), _heading_links(change.after, new)
    if new_links and any(relinked(change, old.path, new.path, old_links, new_links)):
        yield "another link in its heading"


def _heading_links(workspace: Workspace, release: Located) -> list[str]:
    blocks = blocks_of_entry(workspace, release)
    return blocks[0].addresses if blocks else []


def _words(heading: str) -> dict[str, str]:
    """Map the words that tell something in a heading, in lower case, to their spelling."""
    words = re.findall(r"[^\W\d_]{2,}", re.sub(f"{WEEKDAY}?{DATE}", " ", heading))
    return {word.casefold(): word for word in words if word.casefold() not in _HEADING_FILLER}


def report_gone_releases(
    comparison: Comparison, gone: list[Located], shipped: list[Located]
) -> Iterator[Problem]:
    """Report the releases that one file no longer has. `shipped` are all that it had, top first.

    Several that are lost make one finding, which one amendment for the file approves.
    """
    change = comparison.change
    entries = [entry for _, entry in shipped]
    losses = []
    for old in gone:
        excuses = _report_unless_lost(comparison, old, entries)
        if excuses is not None:
            yield from excuses
            continue
        pair = Pair(old, None)
        for problem in report_losses(change, pair, lost_items_except_footer(comparison, pair)):
            if problem.rule == "frozen-ledger":
                losses.append((old, problem))
            else:
                yield problem
    if len(losses) < 2:
        yield from (problem for _, problem in losses)
        return
    versions = [old.entry.id for old, _ in losses]
    file = change.before.show(gone[0].path)
    message = f"{len(versions)} shipped releases are gone, from {versions[0]} to {versions[-1]}"
    hint = f"restore them, or move them to an archive file; or, {amend_hint(file)}"
    asides = [Aside(old.place(), f"lost: {old.entry.id}", before=True) for old, _ in losses]
    place = where_it_was(change, gone[0])
    problem = Problem("frozen-ledger", place, file, message, hint, tuple(asides[:MAX_SHOWN]))
    yield problem._replace(kind=RELEASE, parts=tuple(versions))


def _report_unless_lost(
    comparison: Comparison, old: Located, entries: list[Entry]
) -> list[Problem] | None:
    """Give the warnings, if any, for a release that only seems lost. Give None if it is lost."""
    change = comparison.change
    if releases.was_misnumbered(comparison, old):
        return []
    if shipping.is_withdrawn(change, old, entries):
        message = f"{old.entry.id} is withdrawn: it has no tag, and its version is taken back"
        return [_restore_if_shipped(change, old, message)]
    if releases.was_draft(comparison, old):
        # It may never have shipped, as when `1.2.0` is turned back into `Unreleased`.
        items = f"the items of {old.entry.id}, which may not have shipped"
        message = f"{items}, now stand under another heading"
        return [_restore_if_shipped(change, old, message)]
    if final := releases.folded_into(comparison, Pair(old, None)):
        # It was a pre-release such as 2.0-rc1, and its notes were merged into those of 2.0.
        return list(_report_folded_release(comparison, old, final))
    if reissued := releases.reissued_as(comparison, old):
        # The same items have another version, dated within days: 1.4.0 became 1.4.1.
        return [_changed_version_problem(old, reissued)]
    if releases.is_provisional(old.entry, entries):
        message = f"the notes of the pre-release {old.entry.id} are gone"
        hint = "make sure that the notes of its final release will have what still holds"
        return [_restore_if_shipped(change, old, message)._replace(hint=hint)]
    if _is_not_out_yet(comparison, old):
        message = f"{old.entry.id} is gone; unlike the releases before it, it has no tag"
        return [_restore_if_shipped(change, old, message)]
    if releases.is_still_written(change, old):
        message = f"`{old.entry.id}` is not frozen from now on, because it is not read as a release"
        problem = needs_review(old, old.entry.id, message)
        return [problem._replace(place=where_it_was(change, old))]
    return None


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
            tuple(loss_asides(Pair(old, None), dropped)),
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


def _restore_if_shipped(change: Change, old: Located, message: str) -> Problem:
    """Give the problem for a release that is gone, and that may not have shipped."""
    return Problem(
        "release-amended",
        where_it_was(change, old),
        old.entry.id,
        message,
        f"if {old.entry.id} has shipped, restore its heading",
        (Aside(old.place(), "the heading", before=True),),
    )
