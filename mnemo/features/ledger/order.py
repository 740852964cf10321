"""New entries that are numbered below a committed one, or dated back among shipped releases."""

from collections.abc import Iterator
from datetime import timedelta

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import Located
from mnemo.core.model.findings import Problem
from mnemo.core.model.ordering import natural_order
from mnemo.core.model.wording import REVIEW
from mnemo.core.snapshot.dates import last_day_of_change
from mnemo.features.ledger.names import ENTRY_IDS, LEDGERS
from mnemo.features.ledger.settings import Ledgers
from mnemo.prose.entries import NUMBERED, RECORD, RELEASE

# The notes of a release from another branch are copied in within this time.
_BACKPORT_DELAY = timedelta(days=90)
# A change that adds more releases than this brings in a history.
_MAX_BACKDATED = 2


def entries_numbered_too_low(change: Change, added: list[Located]) -> Iterator[Problem]:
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


def backdated_releases(
    change: Change, added: list[Located], all_new: list[Located]
) -> Iterator[Problem]:
    """Report each new release that stands between committed ones, with a date long past."""
    # A merge brings the releases of another branch, however old.
    if len(added) > _MAX_BACKDATED or change.merges:
        return
    for new in added:
        if new.entry.kind != RELEASE or not _is_between_committed(new, added, all_new):
            continue
        from mnemo.features.ledger.shipping import days_of

        last_day = last_day_of_change(change.before.snapshot, change.after.snapshot)
        days = days_of(change.after.text(new.path), new.entry)
        if days and max(days) < last_day - _BACKPORT_DELAY:
            message = f"{new.entry.id} is added among the shipped releases, with a date long past"
            yield Problem("release-amended", new.place(), new.entry.id, message, REVIEW)


def _is_between_committed(new: Located, added: list[Located], all_new: list[Located]) -> bool:
    starts = []
    for other in all_new:
        if other.path == new.path and other not in added:
            starts.append(other.entry.start)
    return bool(starts) and min(starts) < new.entry.start < max(starts)
