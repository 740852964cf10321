"""Break random links in some clones, and count how many mnemo and lychee notice."""

import argparse
import json
import random
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmark.workspaces import git
from environment import BIN, prepare

# Fenced code, comments and code spans come first, so that no link in them is taken.
_LINK = r"(?s)```.*?```|<!--.*?-->|`[^`\n]*`|\]\((?![a-z]+:|//)([^()\s<>{}]+)\)"
# The `.md` or `/` at the end of an address.
_ENDING = r"(?:\.\w{1,4}|/)\Z"
# Any bytes come through this encoding unchanged.
_ENCODING = "latin-1"

# A file's path, and a line's number.
_Line = tuple[str, int]


class _Counts(NamedTuple):
    broken: int
    rejected_by_mnemo: int
    new_to_lychee: int


def _run(folder: Path, program: str, *arguments: str) -> str:
    """Run a program of the virtual environment in `folder`, and return its output."""
    command = [str(BIN / program), *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


def _lychee(folder: Path, files: list[str]) -> set[_Line]:
    """Return the lines of `files` on which lychee finds a broken link."""
    options = ("--offline", "--include-fragments", "--root-dir", str(folder), "--format", "json")
    report = json.loads(_run(folder, "lychee", *options, *files))
    lines = set()
    for path, errors in report["error_map"].items():
        for error in errors:
            lines.add((path, error["span"]["line"]))
    return lines


def _mnemo(folder: Path) -> set[_Line]:
    """Return the lines on which mnemo rejects the uncommitted edits."""
    report = json.loads(_run(folder, "mnemo", "check", "--worktree", "--format", "json"))
    lines = set()
    for finding in report["findings"]:
        if finding["severity"] == "reject":
            lines.add((finding["path"], finding["line"]))
    return lines


def _local_links(folder: Path) -> dict[_Line, re.Match[str]]:
    """Return the last link within the repository on each line of its Markdown files."""
    links = {}
    for file in sorted(folder.rglob("*.md")):
        if file.is_symlink():
            continue
        path = file.relative_to(folder).as_posix()
        text = file.read_bytes().decode(_ENCODING)
        for link in re.finditer(_LINK, text):
            if link[1]:
                links[path, text.count("\n", 0, link.start()) + 1] = link
    return links


def _break_link(file: Path, link: re.Match[str]) -> None:
    """Rewrite a link in `file` so that it leads nowhere: `setup.md` becomes `setup-gone.md`."""
    text = file.read_bytes().decode(_ENCODING)
    offset = link.start(1) + len(re.sub(_ENDING, "", link[1]))
    file.write_bytes(f"{text[:offset]}-gone{text[offset:]}".encode(_ENCODING))


def _trial(folder: Path, count: int) -> _Counts:
    """Break up to `count` links in a clone, and count how many each tool notices."""
    _run(folder, "mnemo", "init")
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "--message", "Configure")
    links = _local_links(folder)
    chosen = sorted(random.Random(0).sample(sorted(links), min(count, len(links))))
    files = sorted({path for path, _ in chosen})
    broken_already = _lychee(folder, files)
    # From the end, so that the offsets of the other links hold.
    for path, line in reversed(chosen):
        _break_link(folder / path, links[path, line])
    rejected = _mnemo(folder).intersection(chosen)
    noticed = (_lychee(folder, files) - broken_already).intersection(chosen)
    return _Counts(len(chosen), len(rejected), len(noticed))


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
