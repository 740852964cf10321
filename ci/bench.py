"""Time mnemo on generated workspaces, and against its peers on any checkouts that are named."""

import argparse
import os
import platform
import subprocess
import tempfile
from pathlib import Path

from benchmark import editor, growth, suites
from benchmark.timing import Case, measure
from environment import BIN, ROOT, prepare

_GENERATED = {"workspace": suites.generated, "vault": suites.vaults, "growth": growth.suite}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="*", type=Path, help="each is cloned, and left as it is")
    parser.add_argument("--runs", type=int, default=11, choices=range(1, 100), metavar="N")
    parser.add_argument(
        "--only", choices=[*_GENERATED, "editor", "checkouts"], help="run one suite"
    )
    options = parser.parse_args()
    prepare("benchmark", "lsp")
    python = str(BIN / "python")
    # An installed package has its bytecode; a checkout may not.
    subprocess.run([python, "-m", "compileall", "-q", str(ROOT / "mnemo")], check=True)
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    floor = {suites.FLOOR: Case([python, "-c", "import click, pygit2"], ROOT)}
    for name, build in _GENERATED.items():
        if options.only in (None, name):
            with tempfile.TemporaryDirectory() as scratch:
                _report(build(Path(scratch), BIN), floor, options.runs)
    if options.only in (None, "editor"):
        _report_editor(floor, options.runs)
    for folder in options.checkouts:
        with tempfile.TemporaryDirectory() as scratch:
            _report(suites.checkout(folder.resolve(), Path(scratch), BIN), floor, options.runs)


def _report_editor(floor: dict[str, Case], runs: int) -> None:
    """Print how soon the language server answers a keystroke, and how its memory grows."""
    with tempfile.TemporaryDirectory() as scratch:
        seconds, memory = editor.type_into_a_doc(Path(scratch), BIN)
    ratio = seconds / measure(floor, runs)[suites.FLOOR].seconds
    sizes = ", ".join(f"{megabytes:.0f}" for megabytes in memory)
    print(f"\nA keystroke, at the 95th percentile: {seconds * 1000:.0f} ms, {ratio:.2f} floors")
    print(f"Megabytes after each 1,000 edits: {sizes}")


def _report(suite: suites.Suite, floor: dict[str, Case], runs: int) -> None:
    """Time a suite's cases beside the start-up floor, and print its times and ratios as tables."""
    timings = measure(floor | suite.cases, runs)
    print("\n| Work | Median | Peak memory |\n|---|---|---|")
    for name, timing in timings.items():
        print(f"| {name} | {timing.seconds * 1000:,.0f} ms | {timing.megabytes:.0f} MB |")
    print("\n| Work | Against | Ratio |\n|---|---|---|")
    for work, against in suite.ratios:
        ratio = timings[work].seconds / timings[against].seconds
        print(f"| {work} | {against} | {ratio:.2f} |", flush=True)


if __name__ == "__main__":
    main()
