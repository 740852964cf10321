"""Timing whole processes in turn, so that a busy machine slows all of them alike."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class Case(NamedTuple):
    command: Sequence[str]
    folder: Path
    # Runs, untimed, before each repetition.
    prepare: Callable[[], object] = lambda: None
    statuses: tuple[int, ...] = (0,)
    # Gives the standard input, after `prepare` has run.
    given: Callable[[], str] = str


class Timing(NamedTuple):
    seconds: float
    # Of the largest single process.
    megabytes: float


def measure(cases: Mapping[str, Case], repetitions: int) -> dict[str, Timing]:
    """Return each case's median time and peak memory. The first round only warms the caches."""
    samples: dict[str, list[Timing]] = {name: [] for name in cases}
    for _ in range(repetitions + 1):
        for name, case in cases.items():
            samples[name].append(_run(case))
    timings = {}
    for name, (_warm_up, *runs) in samples.items():
        seconds = statistics.median(run.seconds for run in runs)
        timings[name] = Timing(seconds, max(run.megabytes for run in runs))
    return timings


def _run(case: Case) -> Timing:
    """Run a case once and return its timing, or end the benchmark if its status is wrong."""
    case.prepare()
    # A child's peak memory starts from its parent's, so a small process does the spawning.
    report = subprocess.run(
        [sys.executable, "-S", __file__, *case.command],
        cwd=case.folder,
        input=case.given(),
        capture_output=True,
        text=True,
        check=True,
    )
    seconds, peak_memory, status = report.stdout.split()
    if int(status) not in case.statuses:
        sys.exit(f"{' '.join(case.command)} exited with {status} in {case.folder}\n{report.stderr}")
    # macOS counts bytes, and Linux kilobytes.
    per_megabyte = 1e6 if sys.platform == "darwin" else 1e3
    return Timing(float(seconds), int(peak_memory) / per_megabyte)


if __name__ == "__main__":
    start = time.perf_counter()
    process = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
    _, wait_status, usage = os.wait4(process.pid, 0)
    print(time.perf_counter() - start, usage.ru_maxrss, os.waitstatus_to_exitcode(wait_status))
