"""Name resolution over one snapshot, reverse lookup and the cache."""
