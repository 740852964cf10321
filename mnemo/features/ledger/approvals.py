"""Which changes to frozen text the configuration's `[[ledger_amendment]]` rows approve."""

from collections.abc import Iterable

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import Located
from mnemo.core.model import paths
from mnemo.features.ledger.settings import Amendment, Amendments

# Stands in an amendment for the loss of the entry itself, or of a list's marker.
EXISTENCE = "entry"


def approved_items(change: Change, old: Located) -> set[str]:
    """Return the hashes of the items that amendments let an entry change.

    The set has `EXISTENCE` if the entry may be deleted, and its id if that goes for all its items.
    """
    approved: set[str] = set()
    for row in _rows_about(change, old, change.new_config.policy(Amendments).rows):
        approved.update(row.items)
    return approved


def is_amended_now(change: Change, old: Located) -> bool:
    """Say whether this very change adds an amendment for the entry."""
    earlier = set(change.old_config.policy(Amendments).rows)
    added = [row for row in change.new_config.policy(Amendments).rows if row not in earlier]
    return bool(_rows_about(change, old, added))


def _rows_about(change: Change, old: Located, rows: Iterable[Amendment]) -> list[Amendment]:
    """Pick the rows that name an entry, its file, or a folder that holds that."""
    files = {change.before.show(old.path), change.after.show(change.new_path(old.path))}
    about = []
    for row in rows:
        names_entry = row.entry == old.entry.id and (not row.file or row.file in files)
        folder = "" if row.entry == "." else row.entry
        if names_entry or any(paths.is_within(file, folder) for file in files):
            about.append(row)
    return about
