"""The merges that a change consists of, or has on its way."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mnemo.core.snapshot.repository import Repository
from mnemo.core.snapshot.tree import Snapshot


class Merge(NamedTuple):
    # Where its parents forked.
    fork: Snapshot
    parents: tuple[Snapshot, ...]
    result: Snapshot


def merges_between(repository: Repository, bases: Iterable[str], head: str) -> Iterator[Merge]:
    """Yield the merges that `head` has and `bases` lack, if the clone has their forks."""
    listed = repository.git.run("rev-list", "--merges", "--parents", head, "--not", *bases, "--")
    for line in listed.splitlines():
        result, *parents = line.split()
        if fork := repository.merge_base(*parents):
            snapshots = tuple(map(repository.snapshot, parents))
            yield Merge(repository.snapshot(fork), snapshots, repository.snapshot(result))
