"""When files last changed, by git's record, so that every clone gives the same answer."""

import re
from collections.abc import Collection, Generator
from contextlib import closing
from datetime import UTC, date, datetime, timedelta

from mnemo.core.snapshot.repository import Repository
from mnemo.core.snapshot.tree import Snapshot, TreeSnapshot, changed_paths, underlying_tree

# The seconds in `committer Ann <ann@example.com> 1700000000 +0100`.
_COMMIT_TIME = rb"(?m)^committer .*> ([0-9]{1,11}) "
_CHUNK_BYTES = 64 * 1024


def today() -> date:
    return datetime.now(UTC).date()


def committed_on(snapshot: Snapshot) -> date | None:
    """Return the UTC day of a snapshot's commit (HEAD, for uncommitted files), or None."""
    base = underlying_tree(snapshot)
    if not (base.commit and base.objects):
        return None
    if match := re.search(_COMMIT_TIME, base.objects.read(base.commit)):
        return datetime.fromtimestamp(int(match[1]), UTC).date()
    return None


def last_day_of_change(before: Snapshot, after: Snapshot) -> date:
    """Return the latest day that it is anywhere when a change is made.

    Its own commit cannot set that back before its parent's.
    """
    day = today()
    if isinstance(after, TreeSnapshot):
        day = max(filter(None, (committed_on(before), committed_on(after))), default=day)
    return day + timedelta(days=1)


def last_changed(
    repository: Repository | None, snapshot: Snapshot, files: Collection[str]
) -> dict[str, date]:
    """Return, from git's log, the day on which each of `files` last changed.

    It is today for a file with uncommitted edits, and for every file outside git.
    """
    dates = dict.fromkeys(files, today())
    if repository is None or repository.head is None:
        return dates
    edited = changed_paths(repository.snapshot(repository.head), snapshot)
    undated = set(files).difference(edited)
    if not undated:
        return dates
    day = today()
    with closing(_log_records(repository, repository.head)) as records:
        for record in records:
            if record.startswith("/"):
                # A commit's `/AUTHOR_TIME COMMIT_TIME`. The earlier one survives a rebase.
                seconds = min(map(int, record.removeprefix("/").split()))
                day = datetime.fromtimestamp(seconds, UTC).date()
            # Any other record is a path that this commit changed. The newest commit comes first.
            elif record in undated:
                dates[record] = day
                undated.remove(record)
                if not undated:
                    break
    return dates


def _log_records(repository: Repository, commit: str) -> Generator[str, None, None]:
    """Yield, newest first, each commit's `/AUTHOR_TIME COMMIT_TIME` and then the paths it changed.

    No path starts with a slash. Closing the generator stops git, so old history is never read.
    """
    options = ("-z", "--no-renames", "--name-only", "--format=%x00/%at %ct")
    with repository.git.start("log", *options, commit, "--") as process:
        assert process.stdout is not None
        unfinished = b""
        try:
            while chunk := process.stdout.read(_CHUNK_BYTES):
                *records, unfinished = (unfinished + chunk).split(b"\0")
                for record in records:
                    yield record.removeprefix(b"\n").decode(errors="surrogateescape")
        finally:
            process.kill()
