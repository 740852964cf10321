"""Spreading a cold run's extraction over processes, since reading and parsing hold the GIL."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

from mnemo.core.index.codec import encode
from mnemo.core.index.extraction import Job, run
from mnemo.core.snapshot.git import Git
from mnemo.core.snapshot.objects import Objects

_MAX_WORKERS = 8
_BATCHES_PER_WORKER = 24

# These are set in each worker process.
_jobs: Sequence[Job] = ()
_objects: Objects | None = None


def _worker_count() -> int:
    """Return how many processes to start: one for each core that this process may use."""
    cores = os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    return min(cores, _MAX_WORKERS)


def run_in_parallel(jobs: Sequence[Job], objects: Objects | None) -> Iterator[bytes]:
    """Run the jobs in worker processes, and yield each one's encoded outcome, in order.

    It stops early where processes cannot be had, which leaves the other jobs to the caller.
    """
    workers = _worker_count()
    if workers == 1:
        return
    size = max(1, len(jobs) // (workers * _BATCHES_PER_WORKER))
    spans = [slice(start, start + size) for start in range(0, len(jobs), size)]
    location = (objects.git, objects.git_dir) if objects else None
    start_method = "fork" if sys.platform == "linux" else "spawn"
    context = multiprocessing.get_context(start_method)
    batches: Sequence[slice | Sequence[Job]]
    if context.get_start_method() == "fork":
        # A forked worker has the jobs already, and need only be told which to run.
        inherited_jobs, batches = jobs, spans
    else:
        # Sending all the jobs to a spawned worker as it starts would block for ever if it died.
        inherited_jobs, batches = (), [jobs[span] for span in spans]
        # Or else a `signal.py` in the user's folder would be imported in the standard one's place.
        os.environ["PYTHONSAFEPATH"] = "1"
    try:
        pool = ProcessPoolExecutor(workers, context, _set_up_worker, (inherited_jobs, location))
    except (OSError, NotImplementedError):
        return
    try:
        for outcomes in pool.map(_run_batch, batches):
            yield from outcomes
    except (OSError, BrokenExecutor, MemoryError):
        return
    finally:
        pool.shutdown(cancel_futures=True)


def _set_up_worker(jobs: Sequence[Job], location: tuple[Git, str] | None) -> None:
    """Prepare a new worker process, with its own handle on the repository at `location`."""
    global _jobs, _objects
    # Ctrl-C is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # Spare the garbage collector from scanning all that the worker starts with.
    gc.freeze()
    _jobs = jobs
    _objects = Objects(*location) if location else None


def _end_with_parent() -> None:
    """Wait for the parent process to end, and then end this worker.

    Or else a worker whose parent was killed would hold the caller's pipes open for ever.
    """
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_batch(batch: slice | Sequence[Job]) -> list[bytes]:
    """Run some jobs in a worker. A slice picks them from those that it inherited."""
    jobs = _jobs[batch] if isinstance(batch, slice) else batch
    return [encode(run(job, _objects)) for job in jobs]
