"""Break random links in some clones, and count how many mnemo and lychee notice."""

import argparse
import json
import random
import re
import subprocess
import tempfile
from pathlib import Path

from benchmark.workspaces import git
from environment import BIN, prepare

# Fenced code, comments and code spans come first, so that no link in them is taken.
_LINK = r"(?s)```.*?```|<!--.*?-->|`[^`\n]*`|\]\((?![a-z]+:|//)([^()\s<>{}]+)\)"


def _run(folder: Path, program: str, *arguments: str) -> str:
    command = [str(BIN / program), *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


def _lychee(folder: Path, files: list[str]) -> set[tuple[str, int]]:
    options = ("--offline", "--include-fragments", "--root-dir", str(folder), "--format", "json")
    errors = json.loads(_run(folder, "lychee", *options, *files))["error_map"]
    return {(path, each["span"]["line"]) for path in errors for each in errors[path]}


def _trial(folder: Path, count: int) -> tuple[int, int, int]:
    """How many links were broken, how many mnemo rejects, and how many are new to lychee."""
    _run(folder, "mnemo", "init")
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "--message", "Configure")
    docs = (path for path in sorted(folder.rglob("*.md")) if not path.is_symlink())
    texts = {
        path.relative_to(folder).as_posix(): path.read_bytes().decode("latin-1") for path in docs
    }
    by_line = {
        (path, text.count("\n", 0, link.start()) + 1): link
        for path, text in texts.items()
        for link in re.finditer(_LINK, text)
        if link[1]
    }
    chosen = sorted(random.Random(0).sample(sorted(by_line), min(count, len(by_line))))
    files = sorted({path for path, _ in chosen})
    known = _lychee(folder, files)
    for path, line in reversed(chosen):
        link = by_line[path, line]
        at = link.start(1) + len(re.sub(r"(?:\.\w{1,4}|/)\Z", "", link[1]))
        texts[path] = f"{texts[path][:at]}-gone{texts[path][at:]}"
        (folder / path).write_bytes(texts[path].encode("latin-1"))
    findings = json.loads(_run(folder, "mnemo", "check", "--worktree", "--format", "json"))[
        "findings"
    ]
    rejected = {(each["path"], each["line"]) for each in findings if each["severity"] == "reject"}
    noticed = _lychee(folder, files) - known
    return len(chosen), len(rejected.intersection(chosen)), len(noticed.intersection(chosen))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path, help="each is copied, and left as it is")
    parser.add_argument("--links", type=int, default=30, help="how many to break in each")
    options = parser.parse_args()
    prepare("benchmark")
    print("| Clone | Broken | mnemo | lychee |\n|---|---:|---:|---:|")
    for clone in options.clones:
        with tempfile.TemporaryDirectory() as scratch:
            git(Path(scratch), "clone", "--shared", str(clone.resolve()), ".")
            counts = _trial(Path(scratch).resolve(), options.links)
        print(f"| {clone.name} | {' | '.join(map(str, counts))} |", flush=True)


if __name__ == "__main__":
    main()
