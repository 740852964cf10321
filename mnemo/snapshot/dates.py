"""When files last changed, by git's record, so that every clone gives the same answer."""

import re
from collections.abc import Collection
from datetime import UTC, date, datetime

from mnemo.snapshot.repository import Repository
from mnemo.snapshot.tree import Snapshot, changed_paths, underlying


def today() -> date:
    return datetime.now(UTC).date()


def committed_on(snapshot: Snapshot) -> date | None:
    base = underlying(snapshot)
    if not (base.commit and base.objects):
        return None
    time = re.search(rb"(?m)^committer .*> ([0-9]{1,11}) ", base.objects.read(base.commit))
    return datetime.fromtimestamp(int(time[1]), UTC).date() if time else None


def last_changed(
    repository: Repository | None, snapshot: Snapshot, files: Collection[str]
) -> dict[str, date]:
    """A file that is not committed as it stands has changed today."""
    dates = dict.fromkeys(files, today())
    if repository is None or repository.head is None:
        return dates
    edited = changed_paths(repository.snapshot(repository.head), snapshot)
    waiting = set(files).difference(edited)
    options = ("-z", "--no-renames", "--name-only", "--format=%x00/%at %ct")
    with repository.git.start("log", *options, repository.head, "--") as process:
        assert process.stdout is not None
        day, rest = today(), b""
        while waiting and (chunk := process.stdout.read(1 << 16)):
            *records, rest = (rest + chunk).split(b"\0")
            for record in records:
                name = record.removeprefix(b"\n").decode(errors="surrogateescape")
                # No path starts with a slash. A rebase renews only the later of the two times.
                if name.startswith("/"):
                    day = datetime.fromtimestamp(min(map(int, name[1:].split())), UTC).date()
                elif name in waiting:
                    waiting.remove(name)
                    dates[name] = day
        process.kill()
    return dates
