"""Facts by blob: from memory, from the cache, or extracted."""

import contextlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

from mnemo.core.config.schema import Limit
from mnemo.core.index import extraction
from mnemo.core.index.cache import Cache, code_version, digest
from mnemo.core.index.codec import encode, rebuild
from mnemo.core.index.extraction import Extracted, Failure, Job
from mnemo.core.model.errors import MnemoError, UnreadableError
from mnemo.core.model.secrets import may_hold_secret
from mnemo.core.snapshot.objects import Objects, blob_id
from mnemo.core.snapshot.tree import Node
from mnemo.features.links.sites.landmarks import Landmarks

T = TypeVar("T")
# Below this many files, starting processes costs more than it saves.
_MIN_PARALLEL_JOBS = 150
# Wraps a long loop, given what it does and how many steps it has.
Progress = Callable[[Iterable[Any], str, int], Iterable[Any]]


def no_progress(steps: Iterable[T], _label: str, _total: int) -> Iterable[T]:
    return steps


@cache
def _family(name: str, options: object, limit: Limit) -> str:
    return digest(repr((code_version(), name, options, limit)).encode())


class Loader:
    def __init__(
        self,
        objects: Objects | None,
        store: Cache,
        progress: Progress = no_progress,
        parallel: bool = False,
    ) -> None:
        self._objects = objects
        self._cache = store
        self.progress = progress
        # A command's draft is about to be committed, but an editor's is replaced by the next.
        self.caches_drafts = True
        self._parallel = parallel
        self.landmarks = Landmarks(store)
        self._outcomes: dict[str, Extracted] = {}
        self._older: dict[str, Extracted] = {}
        self._disk_ids: dict[tuple[Node, Limit], str] = {}

    def load(self, job: Job) -> Extracted:
        key = self._key(job)
        if key not in self._outcomes:
            self._load_missing({key: job})
        return self._outcomes[key]

    def preload(self, jobs: Iterable[Job]) -> None:
        keyed = {self._key(job): job for job in jobs}
        self._load_missing({key: job for key, job in keyed.items() if key not in self._outcomes})

    def forget_unused(self) -> None:
        """Let go of the facts that have not been asked for since the last call."""
        self._older, self._outcomes = self._outcomes, {}
        self._disk_ids = {}

    def _key(self, job: Job) -> str:
        family = _family(job.extractor.name, job.options, job.limit)
        return family + (job.node.oid or self._content_id(job))

    def _content_id(self, job: Job) -> str:
        if (job.node, job.limit) not in self._disk_ids:
            try:
                found = blob_id(extraction.content(job, self._objects))
            except UnreadableError as error:
                found = digest(str(error).encode())
            self._disk_ids[job.node, job.limit] = found
        return self._disk_ids[job.node, job.limit]

    def _load_missing(self, missing: dict[str, Job]) -> None:
        for key in missing.keys() & self._older.keys():
            self._outcomes[key] = self._older[key]
            del missing[key]
        for key, data in self._cache.facts(list(missing)):
            if key in missing:
                self._outcomes[key] = _decode(missing.pop(key), data)
        jobs = list(missing.values())
        results = self.progress(self._extract(jobs), "Reading files", len(jobs))
        for (outcome, data), (key, job) in zip(results, missing.items(), strict=True):
            self._outcomes[key] = outcome
            # A file on disk may have changed since it was hashed.
            is_lasting = job.node.content is None or (
                self.caches_drafts and isinstance(job.node.content, bytes)
            )
            if self._cache.enabled and is_lasting:
                data = data or encode(outcome)
                if not (job.extractor.quotes and _may_hold_secret(data)):
                    self._cache.add_fact(key, data)

    def _extract(self, jobs: Sequence[Job]) -> Iterator[tuple[Extracted, bytes]]:
        done = 0
        if self._parallel and len(jobs) >= _MIN_PARALLEL_JOBS:
            from mnemo.core.index.workers import run_in_parallel

            for data in run_in_parallel(jobs, self._objects):
                yield _decode(jobs[done], data), data
                done += 1
        for job in jobs[done:]:
            yield self._run(job), b""

    def _run(self, job: Job) -> Extracted:
        with contextlib.suppress(MemoryError):
            return extraction.run(job, self._objects)
        # Not a finding, which would be cached: it depends on the machine and not on the file.
        raise MnemoError(
            f"cannot read {job.path}: out of memory",
            "allow the process more memory, split the file, or list it in `workspace.exclude`",
        )


def _may_hold_secret(data: bytes) -> bool:
    """The cache would keep it after git's history has been rewritten."""
    return may_hold_secret(data.replace(b'\\"', b'"'))


def _decode(job: Job, data: bytes) -> Extracted:
    facts, failure = json.loads(data)
    if failure is not None:
        return Extracted(failure=Failure(*failure))
    return Extracted(rebuild(job.extractor.result, facts))
