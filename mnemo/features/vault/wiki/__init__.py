"""A plain wiki: pages that an agent compiles from raw sources, with an index and a log."""
