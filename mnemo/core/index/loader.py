"""Facts by blob: from memory, from the cache, or extracted."""

import contextlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

from mnemo.core.config.schema import Limit
from mnemo.core.feature import Features
from mnemo.core.index import extraction
from mnemo.core.index.cache import Cache, code_version, digest
from mnemo.core.index.codec import encode, rebuild
from mnemo.core.index.extraction import Extracted, Failure, Job
from mnemo.core.model.errors import MnemoError, UnreadableError
from mnemo.core.model.secrets import may_hold_secret
from mnemo.core.snapshot.objects import Objects, blob_id
from mnemo.core.snapshot.tree import Node

T = TypeVar("T")

# Below this many files, starting processes costs more than it saves.
_MIN_PARALLEL_JOBS = 150

# Wraps a long loop, given what it does and how many steps it has.
Progress = Callable[[Iterable[Any], str, int], Iterable[Any]]


def no_progress(steps: Iterable[T], _label: str, _total: int) -> Iterable[T]:
    return steps


@cache
def _key_prefix(extractor_name: str, options: object, limit: Limit) -> str:
    """Hash all that a file's facts depend on besides its content, to start their cache key."""
    return digest(repr((code_version(), extractor_name, options, limit)).encode())


class Loader:
    def __init__(
        self,
        features: Features,
        objects: Objects | None,
        cache: Cache,
        progress: Progress = no_progress,
        parallel: bool = False,
    ) -> None:
        """Set up the loading of files' facts. `objects` reads git's blobs: None outside git."""
        self.features = features
        self.progress = progress
        # Whether to cache the facts of text that is only in memory. A command's is about to be
        # committed. The language server turns this off, since each keystroke replaces its text.
        self.caches_drafts = True
        self._objects = objects
        self._cache = cache
        self._parallel = parallel
        # By cache key, the results in use since the last `forget_unused`, and those from before it.
        self._outcomes: dict[str, Extracted] = {}
        self._older_outcomes: dict[str, Extracted] = {}
        # The hashes of the content of files that are not in git.
        self._disk_ids: dict[tuple[Node, Limit], str] = {}
        # The objects through which features cache their own data, by the function that built each.
        self._cache_clients: dict[object, Any] = {}

    def load(self, job: Job) -> Extracted:
        """Return one file's facts, or why it is unreadable: from memory, the cache or parsing."""
        key = self._key(job)
        if key not in self._outcomes:
            self._load_missing({key: job})
        return self._outcomes[key]

    def preload(self, jobs: Iterable[Job]) -> None:
        """Load many files' facts into memory in one batch, which is faster than one by one."""
        missing = {}
        for job in jobs:
            key = self._key(job)
            if key not in self._outcomes:
                missing[key] = job
        self._load_missing(missing)

    def cache_client(self, build: Callable[[Cache], T]) -> T:
        """Return `build(cache)`, built once per run, for a feature that caches its own data."""
        if build not in self._cache_clients:
            self._cache_clients[build] = build(self._cache)
        client: T = self._cache_clients[build]
        return client

    def forget_unused(self) -> None:
        """Let go of the facts that have not been asked for since the last call."""
        self._older_outcomes = self._outcomes
        self._outcomes = {}
        self._disk_ids = {}

    def _key(self, job: Job) -> str:
        """Return the cache key of a job's result: how the file is read, and its content's hash."""
        prefix = _key_prefix(job.extractor.name, job.options, job.limit)
        return prefix + (job.node.oid or self._content_id(job))

    def _content_id(self, job: Job) -> str:
        """Hash the content of a file that is not in git, or the error if it cannot be read."""
        if (job.node, job.limit) not in self._disk_ids:
            try:
                data = extraction.content(job.node, job.path, job.limit, self._objects)
                content_id = blob_id(data)
            except UnreadableError as error:
                content_id = digest(str(error).encode())
            self._disk_ids[job.node, job.limit] = content_id
        return self._disk_ids[job.node, job.limit]

    def _load_missing(self, missing: dict[str, Job]) -> None:
        """Put the result of each job in `_outcomes`, under its key, from the cheapest source.

        That is older results in memory, then the cache, and then parsing the file, whose result is
        queued for the cache. The jobs that need no parsing are removed from `missing`.
        """
        for key in missing.keys() & self._older_outcomes.keys():
            self._outcomes[key] = self._older_outcomes[key]
            del missing[key]
        for key, data in self._cache.facts(list(missing)):
            if key in missing:
                self._outcomes[key] = _decode(missing.pop(key), data)
        jobs = list(missing.values())
        results = self.progress(self._run_jobs(jobs), "Reading files", len(jobs))
        for (outcome, encoded), (key, job) in zip(results, missing.items(), strict=True):
            self._outcomes[key] = outcome
            if self._cache.enabled and self._may_cache(job.node):
                self._save(key, job, encoded or encode(outcome))

    def _may_cache(self, node: Node) -> bool:
        """Tell whether a file's facts may be cached. One on disk may have changed since."""
        is_in_git = node.content is None
        is_draft = isinstance(node.content, bytes)
        return is_in_git or (is_draft and self.caches_drafts)

    def _save(self, key: str, job: Job, encoded: bytes) -> None:
        """Queue a file's encoded facts for the cache, unless they may quote a secret."""
        # The cache would keep a secret after git's history has been rewritten. JSON's
        # escaping of quotes is undone, so that `password="..."` is recognised.
        if job.extractor.quotes and may_hold_secret(encoded.replace(b'\\"', b'"')):
            return
        self._cache.add_fact(key, encoded)

    def _run_jobs(self, jobs: Sequence[Job]) -> Iterator[tuple[Extracted, bytes]]:
        """Parse each job's file, and yield its facts or failure in the order of `jobs`.

        A large batch goes to worker processes, which send each result as JSON. That is yielded too,
        so it need not be encoded again for the cache. It is empty for a job run in this process.
        """
        done = 0
        if self._parallel and len(jobs) >= _MIN_PARALLEL_JOBS:
            from mnemo.core.index.workers import run_in_parallel

            for data in run_in_parallel(jobs, self._objects):
                yield _decode(jobs[done], data), data
                done += 1
        # The workers stop early if they cannot start or if one dies, so run whatever is left here.
        for job in jobs[done:]:
            yield self._run(job), b""

    def _run(self, job: Job) -> Extracted:
        """Parse one job's file in this process. Running out of memory ends the whole run."""
        with contextlib.suppress(MemoryError):
            return extraction.run(job, self._objects)
        # Not a finding, which would be cached: it depends on the machine and not on the file.
        raise MnemoError(
            f"cannot read {job.path}: out of memory",
            "allow the process more memory, split the file, or list it in `workspace.exclude`",
        )


def _decode(job: Job, data: bytes) -> Extracted:
    """Rebuild a job's facts or failure from the JSON that the cache or a worker has given."""
    facts, failure = json.loads(data)
    if failure is not None:
        return Extracted(failure=Failure(*failure))
    return Extracted(rebuild(job.extractor.result, facts))
