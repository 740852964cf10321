"""New entries that are numbered below a committed one."""

from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import Located
from mnemo.core.model.findings import Problem
from mnemo.core.model.ordering import natural_order
from mnemo.features.ledger.names import ENTRY_IDS, LEDGERS
from mnemo.features.ledger.settings import Ledgers
from mnemo.prose.entries import NUMBERED, RECORD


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
