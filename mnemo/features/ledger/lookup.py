"""What `query`, `graph` and the editor say of ledger."""

from mnemo.core.lookup import Lookup


class LedgerLookup(Lookup):
    pass
