"""Time mnemo on generated workspaces, and against its peers on any checkouts that are named."""

import argparse
import os
import platform
import subprocess
import tempfile
from pathlib import Path

from benchmark import suites
from benchmark.timing import Case, measure
from environment import BIN, ROOT, prepare

_GENERATED = {"workspace": suites.generated, "vault": suites.vaults}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="*", type=Path, help="their mnemo caches are deleted")
    parser.add_argument("--runs", type=int, default=11, choices=range(1, 100), metavar="N")
    parser.add_argument("--only", choices=[*_GENERATED, "checkouts"], help="run one suite")
    options = parser.parse_args()
    prepare("benchmark")
    python = str(BIN / "python")
    # An installed package has its bytecode; a checkout may not.
    subprocess.run([python, "-m", "compileall", "-q", str(ROOT / "mnemo")], check=True)
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    floor = {suites.FLOOR: Case([python, "-c", "import click, pygit2"], ROOT)}
    for name, build in _GENERATED.items():
        if options.only in (None, name):
            with tempfile.TemporaryDirectory() as scratch:
                _report(build(Path(scratch), BIN), floor, options.runs)
    for folder in options.checkouts:
        _report(suites.checkout(folder.resolve(), BIN), floor, options.runs)


def _report(suite: suites.Suite, floor: dict[str, Case], runs: int) -> None:
    timings = measure(floor | suite.cases, runs)
    print("\n| Work | Median | Peak memory |\n|---|---|---|")
    for name, timing in timings.items():
        print(f"| {name} | {timing.seconds * 1000:,.0f} ms | {timing.megabytes:.0f} MB |")
    print("\n| Work | Against | Ratio | Target |\n|---|---|---|---|")
    for work, against, target in suite.ratios:
        ratio = timings[work].seconds / timings[against].seconds
        verdict = "" if ratio <= target else ", missed"
        print(f"| {work} | {against} | {ratio:.2f} | {target:g}{verdict} |", flush=True)


if __name__ == "__main__":
    main()
