"""The finding for an entry that is gone, or that has lost items."""

from collections.abc import Iterator, Sequence

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import Located
from mnemo.core.model.findings import Problem
from mnemo.core.model.wording import REVIEW, plural, quoted
from mnemo.features.ledger.approvals import EXISTENCE, approved_items, is_amended_now
from mnemo.features.ledger.comparison import Comparison, Pair, comparable, lost_items
from mnemo.features.ledger.quoting import MAX_SHOWN, loss_asides, shift_aside, where_it_was
from mnemo.features.ledger.structure import Shift


def needs_review(located: Located, entry_id: str, message: str) -> Problem:
    """Give a `policy-weakened` problem at an entry, which asks a reviewer to agree."""
    return Problem("policy-weakened", located.place(), entry_id, message, REVIEW)


def amend_hint(name: str) -> str:
    return f"to change it on purpose, run `mnemo amend {quoted(name)} --reason TEXT`"


def lost_items_except_footer(comparison: Comparison, pair: Pair) -> dict[int, str]:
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


def report_losses(
    change: Change, pair: Pair, lost: dict[int, str], shifts: Sequence[Shift] = ()
) -> Iterator[Problem]:
    """Report the losses of an entry that no amendment approves.

    `lost` has the index and hash of each lost item, and `shifts` those of them that stand elsewhere
    in the entry now. A loss that only an earlier change's amendment approves is shown for review.
    """
    old, new = pair
    entry_id = old.entry.id
    approved = approved_items(change, old)
    unapproved = {
        index: item_hash for index, item_hash in lost.items() if item_hash not in approved
    }
    unapproved_hashes = list(unapproved.values())
    if new is None and EXISTENCE not in approved:
        # Deleting the entry needs an approval of its own, besides those for its items.
        unapproved_hashes.append(EXISTENCE)
    if not unapproved_hashes or (new is None and entry_id in approved):
        if lost and not is_amended_now(change, old):
            message = f"an earlier amendment lets `{entry_id}` change"
            yield needs_review(new or old, entry_id, message)
        return
    shifted = {shift.old_index: shift for shift in shifts if shift.old_index in unapproved}
    asides = list(loss_asides(pair, [index for index in unapproved if index not in shifted]))
    if new is None:
        place = where_it_was(change, old)
        message = f"the committed entry `{entry_id}` is gone (inclusion 0.00)"
    else:
        place = new.place()
        total = len(old.entry.items)
        # Rounded down, so that a loss never shows as 1.00.
        percent_kept = (total - len(unapproved)) * 100 // total
        share = f"{len(unapproved)} of its {plural(total, 'item')}"
        inclusion = f"inclusion {percent_kept / 100:.2f}"
        message = f"the committed entry `{entry_id}` lost {share} ({inclusion})"
        asides += [shift_aside(new, shift) for shift in list(shifted.values())[:MAX_SHOWN]]
    hint = f"restore the text and append a correction; or, {amend_hint(entry_id)}"
    problem = Problem("frozen-ledger", place, entry_id, message, hint, tuple(asides))
    yield problem._replace(kind=old.entry.kind, parts=tuple(unapproved_hashes))
