"""What `query`, `graph` and the editor say of store."""

from mnemo.core.lookup import Lookup


class StoreLookup(Lookup):
    pass
