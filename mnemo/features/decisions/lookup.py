"""What `query`, `graph` and the editor say of decisions."""

from mnemo.core.lookup import Lookup


class DecisionsLookup(Lookup):
    pass
