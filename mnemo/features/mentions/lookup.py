"""What `query`, `graph` and the editor say of mentions."""

from mnemo.core.lookup import Lookup


class MentionsLookup(Lookup):
    pass
