"""The names of the journal's files. Every command looks for them, and few load the journal."""

import os

# The journal's file name before and after the write is committed.
PENDING = "write.pending"
COMMITTED = "write.journal"


def is_unfinished(folder: str) -> bool:
    """Tell whether `folder` holds the journal of a write that is under way or was interrupted."""
    return any(os.path.exists(os.path.join(folder, name)) for name in (COMMITTED, PENDING))
