"""What `query`, `graph` and the editor say of sections."""

from mnemo.core.lookup import Lookup


class SectionsLookup(Lookup):
    pass
