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


class Timing(NamedTuple):
    seconds: float
    # Of the largest single process.
    megabytes: float


def measure(cases: Mapping[str, Case], repetitions: int) -> dict[str, Timing]:
    """Median time and peak memory. The first round only warms the caches."""
    samples: dict[str, list[Timing]] = {name: [] for name in cases}
    for _ in range(repetitions + 1):
        for name, case in cases.items():
            samples[name].append(_run(case))
    return {
        name: Timing(
            statistics.median(t.seconds for t in runs[1:]), max(t.megabytes for t in runs[1:])
        )
        for name, runs in samples.items()
    }


def _run(case: Case) -> Timing:
    case.prepare()
    # A child's peak memory starts from its parent's, so a small process does the spawning.
    report = subprocess.run(
        [sys.executable, "-S", __file__, *case.command],
        cwd=case.folder,
        capture_output=True,
        text=True,
        check=True,
    )
    seconds, kilobytes, status = report.stdout.split()
    if int(status) not in case.statuses:
        sys.exit(f"{' '.join(case.command)} exited with {status} in {case.folder}\n{report.stderr}")
    return Timing(float(seconds), int(kilobytes) / (1e6 if sys.platform == "darwin" else 1e3))


if __name__ == "__main__":
    start = time.perf_counter()
    process = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
    _, wait_status, usage = os.wait4(process.pid, 0)
    print(time.perf_counter() - start, usage.ru_maxrss, os.waitstatus_to_exitcode(wait_status))
