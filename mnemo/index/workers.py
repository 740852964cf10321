"""Spreading a cold run's extraction over processes, since reading and parsing hold the GIL."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

from mnemo.index.codec import encode
from mnemo.index.extraction import Job, run
from mnemo.snapshot.git import Git
from mnemo.snapshot.objects import Objects

_MAX_WORKERS = 8
_BATCHES_PER_WORKER = 24

_jobs: Sequence[Job] = ()
_objects: Objects | None = None


def _worker_count() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MAX_WORKERS)


def run_in_parallel(jobs: Sequence[Job], objects: Objects | None) -> Iterator[bytes]:
    """Each job's encoded outcome, in order. It stops early where processes cannot be had."""
    workers = _worker_count()
    if workers == 1:
        return
    size = max(1, len(jobs) // (workers * _BATCHES_PER_WORKER))
    spans = [slice(start, start + size) for start in range(0, len(jobs), size)]
    location = (objects.git, objects.git_dir) if objects else None
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    # A forked worker has the jobs already. Sending them all to a spawned one as it starts would
    # block for ever if it died first.
    forks = context.get_start_method() == "fork"
    if not forks:
        # Or else a `signal.py` in the user's folder would be imported in the standard one's place.
        os.environ["PYTHONSAFEPATH"] = "1"
    try:
        pool = ProcessPoolExecutor(workers, context, _start, (jobs if forks else (), location))
    except (OSError, NotImplementedError):
        return
    try:
        for batch in pool.map(_run_batch, spans if forks else [jobs[span] for span in spans]):
            yield from batch
    except (OSError, BrokenExecutor, MemoryError):
        return
    finally:
        pool.shutdown(cancel_futures=True)


def _start(jobs: Sequence[Job], location: tuple[Git, str] | None) -> None:
    global _jobs, _objects
    # Ctrl-C is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.freeze()
    _jobs, _objects = jobs, location and Objects(*location)


def _end_with_parent() -> None:
    """Or else a worker whose parent was killed would hold the caller's pipes open for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_batch(batch: slice | Sequence[Job]) -> list[bytes]:
    jobs = _jobs[batch] if isinstance(batch, slice) else batch
    return [encode(run(job, _objects)) for job in jobs]
