"""The paths that a branch once held."""

from typing import NamedTuple

from mnemo.core.model import paths
from mnemo.core.snapshot.repository import Repository


class Departure(NamedTuple):
    """The commit in which a path was deleted or moved away."""

    commit: str
    # Where it went with its content unchanged, if it did.
    new: str = ""


def departures(repository: Repository) -> dict[str, Departure]:
    """Map each path that was ever deleted or moved to the last commit in which that happened.

    A folder is listed when a file left it. Some of the paths have come back since.
    """
    if repository.head is None:
        return {}
    # Only identical files count as moved, so that no blob is read or fetched.
    options = ("-z", "-m", "--first-parent", "-M100%", "--diff-filter=DR", "--name-status")
    # Git prints `/COMMIT`, and for each of its files `D`, path or `R100`, old path, new path.
    records = iter(repository.git.records("log", *options, "--format=/%h", repository.head, "--"))
    latest: dict[str, Departure] = {}
    commit = ""
    for record in map(str.strip, records):
        if record.startswith(("D", "R")):
            old = next(records)
            new = next(records) if record.startswith("R") else ""
            latest.setdefault(old, Departure(commit, new))
            for folder in paths.ancestors(old):
                latest.setdefault(folder, Departure(commit))
        elif record:
            commit = record.removeprefix("/")
    return latest
