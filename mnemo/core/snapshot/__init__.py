"""Read-only views of a commit, the index or the working tree."""
