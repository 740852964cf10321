"""What `init` and `doctor` say of ledger."""

from mnemo.core.setup import Setup


class LedgerSetup(Setup):
    pass
