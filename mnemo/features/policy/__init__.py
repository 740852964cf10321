"""The gate itself: files that it cannot read, paths that guard nothing, and lost checks."""
