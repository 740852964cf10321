"""Mistype random links in some clones, and count how many mnemo and lychee notice."""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmark.workspaces import git
from environment import BIN, prepare

# By a doc's suffix, a pattern whose group is a local link's address, and a new link in that format.
# Code and comments come first in each, so that no link in them is taken.
_MARKDOWN = (
    r"(?s)```.*?```|<!--.*?-->|`[^`\n]*`|\]\((?![a-z]+:|//|`)([^()\s<>{}]+)\)",
    "[this]({address})",
)
_SYNTAX = {
    ".md": _MARKDOWN,
    ".mdx": _MARKDOWN,
    ".rst": (r"``[^`]*``|:(?:doc|ref):`(?:[^`<]*<)?([\w./-]+)>?`", ":{role}:`this <{address}>`"),
    ".adoc": (r"(?ms)^----$.*?^----$|\bxref:([^\s\[{}]+)\[", "xref:{address}[this]"),
}
# The `.md` or `/` at the end of an address.
_ENDING = r"(?:\.\w{1,4}|/)\Z"
_FREE_TAIL = r"\?|(?<=\.(?:png|svg|jpg|gif))#"
# Any bytes come through this encoding unchanged.
_ENCODING = "latin-1"

# A file's path, and a line's number.
_Line = tuple[str, int]
# Takes a file, a link's line and the link, and gives the line of the mistyped link.
_Mistype = Callable[[Path, int, re.Match[str]], int]


class _Counts(NamedTuple):
    mistyped: int
    rejected_by_mnemo: int
    rejected_or_warned_of: int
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


def _mnemo(folder: Path) -> tuple[set[_Line], set[_Line]]:
    """Return the lines on which mnemo rejects the uncommitted edits, and those it warns of."""
    report = json.loads(_run(folder, "mnemo", "check", "--worktree", "--format", "json"))
    lines: dict[str, set[_Line]] = {"reject": set(), "warn": set(), "info": set()}
    for finding in report["findings"]:
        lines[finding["severity"]].add((finding["path"], finding["line"]))
    return lines["reject"], lines["warn"]


def _local_links(folder: Path) -> dict[_Line, re.Match[str]]:
    """Return the last link within the repository on each line of its docs."""
    links = {}
    for file in sorted(folder.rglob("*")):
        if file.suffix not in _SYNTAX or file.is_symlink() or not file.is_file():
            continue
        path = file.relative_to(folder).as_posix()
        text = file.read_bytes().decode(_ENCODING)
        for link in re.finditer(_SYNTAX[file.suffix][0], text):
            if link[1]:
                links[path, text.count("\n", 0, _start_of(link)) + 1] = link
    return links


def _start_of(link: re.Match[str]) -> int:
    """Return where a link starts. Its text may open on an earlier line than its address."""
    if link[0].startswith("]"):
        return max(link.string.rfind("[", 0, link.start()), 0)
    return link.start()


def _mistyped(address: str) -> str:
    """Return an address that leads nowhere: `setup.md` gives `setup-gone.md`."""
    # A query, or an image's fragment, may be anything.
    end = re.search(_FREE_TAIL, address)
    path = address[: end.start()] if end else address
    stem = re.sub(_ENDING, "", path)
    return f"{stem}-gone{address.removeprefix(stem)}"


def _edit_link(file: Path, line: int, link: re.Match[str]) -> int:
    """Mistype a link where it stands, and return its line."""
    text = file.read_bytes().decode(_ENCODING)
    edited = text[: link.start(1)] + _mistyped(link[1]) + text[link.end(1) :]
    file.write_bytes(edited.encode(_ENCODING))
    return line


def _add_link(file: Path, _line: int, link: re.Match[str]) -> int:
    """Add a mistyped copy of a link in a new last paragraph, and return that one's line."""
    role = "doc" if link[0].startswith(":doc:") else "ref"
    new_link = _SYNTAX[file.suffix][1].format(address=_mistyped(link[1]), role=role)
    text = file.read_bytes().decode(_ENCODING) + f"\n\nRead {new_link} too.\n"
    file.write_bytes(text.encode(_ENCODING))
    return text.count("\n")


def _trial(folder: Path, count: int, mistype: _Mistype) -> _Counts:
    """Mistype up to `count` links in a clone, and count how many each tool notices."""
    _run(folder, "mnemo", "init")
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "--message", "Configure")
    links = _local_links(folder)
    chosen = sorted(random.Random(0).sample(sorted(links), min(count, len(links))))
    if not chosen:
        return _Counts(0, 0, 0, 0)
    files = sorted({path for path, _ in chosen})
    broken_already = _lychee(folder, files)
    mistyped = set()
    # From the end, so that the offsets of the other links hold.
    for path, line in reversed(chosen):
        mistyped.add((path, mistype(folder / path, line, links[path, line])))
    rejected, warned_of = _mnemo(folder)
    noticed = (rejected | warned_of) & mistyped
    for path, line in sorted(mistyped - noticed):
        address = (folder / path).read_bytes().decode(_ENCODING).split("\n")[line - 1]
        print(f"missed: {path}:{line}: {address.strip()[:200]}", file=sys.stderr)
    by_lychee = (_lychee(folder, files) - broken_already) & mistyped
    return _Counts(len(mistyped), len(rejected & mistyped), len(noticed), len(by_lychee))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path, help="each is copied, and left as it is")
    parser.add_argument("--links", type=int, default=30, help="how many to mistype in each")
    parser.add_argument("--new", action="store_true", help="add new links, and edit none")
    options = parser.parse_args()
    mistype = _add_link if options.new else _edit_link
    prepare("benchmark")
    print("| Clone | Mistyped | Rejected | Or warned of | lychee |\n|---|---:|---:|---:|---:|")
    for clone in options.clones:
        with tempfile.TemporaryDirectory() as scratch:
            git(Path(scratch), "clone", "--shared", str(clone.resolve()), ".")
            counts = _trial(Path(scratch).resolve(), options.links, mistype)
        print(f"| {clone.name} | {' | '.join(map(str, counts))} |", flush=True)


if __name__ == "__main__":
    main()
