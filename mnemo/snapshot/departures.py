"""The paths that a branch once held."""

from typing import NamedTuple

from mnemo.model import paths
from mnemo.snapshot.repository import Repository


class Departure(NamedTuple):
    commit: str
    # Where it went with its content unchanged, if it did.
    new: str = ""


def departures(repository: Repository) -> dict[str, Departure]:
    """The last time that each file left, or a file of each folder. Some have come back since."""
    if repository.head is None:
        return {}
    # Only identical files count as moved, so that no blob is read or fetched.
    options = ("-z", "-m", "--first-parent", "-M100%", "--diff-filter=DR", "--name-status")
    records = iter(repository.git.records("log", *options, "--format=/%h", repository.head, "--"))
    found, commit = dict[str, Departure](), ""
    for record in map(str.strip, records):
        if record[:1] in ("D", "R"):
            old = next(records)
            found.setdefault(old, Departure(commit, next(records) if record[0] == "R" else ""))
            for folder in paths.ancestors(old):
                found.setdefault(folder, Departure(commit))
        elif record:
            commit = record[1:]
    return found
