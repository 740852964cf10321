"""What `query`, `graph` and the editor say of vault."""

from mnemo.core.lookup import Lookup


class VaultLookup(Lookup):
    pass
