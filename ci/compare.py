"""Run two versions of mnemo over some clones, and show where their JSON differs."""

import argparse
import difflib
import io
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from environment import BIN, ROOT, prepare

_CONFIG = "mnemosyne.toml"
_QUERIES_OF_EACH_KIND = 8

Command = tuple[str, ...]


class Version(NamedTuple):
    name: str
    source: Path

    def run(self, clone: Path, command: Command) -> Any:
        """The command's JSON or, where it prints none, its exit status and message."""
        done = subprocess.run(
            [str(BIN / "python"), "-P", "-m", "mnemo", *command],
            cwd=clone,
            env={**os.environ, "PYTHONPATH": str(self.source)},
            capture_output=True,
            encoding="utf-8",
        )
        try:
            return json.loads(done.stdout)
        except ValueError:
            return {"status": done.returncode, "error": done.stderr}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", help="a revision of this repository")
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--new", metavar="REV", help="by default, this working tree")
    parser.add_argument("--commits", type=int, default=300, help="how much history to audit")
    options = parser.parse_args()
    prepare("languages")
    with tempfile.TemporaryDirectory() as scratch:
        old = _export(options.old, Path(scratch, "old"))
        new = _export(options.new, Path(scratch, "new")) if options.new else Version("new", ROOT)
        differing = sum(_compare(old, new, clone, options.commits) for clone in options.clones)
    return 1 if differing else 0


def _export(revision: str, folder: Path) -> Version:
    command = ["git", "archive", "--format=zip", revision, "mnemo", "rules"]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return Version(revision, folder)


def _compare(old: Version, new: Version, clone: Path, commits: int) -> int:
    """A clone with no configuration gets the old version's for as long as this takes."""
    lacks_config = not (clone / _CONFIG).exists()
    if lacks_config:
        old.run(clone, ("init",))
    same = differing = 0
    try:
        for command, expected in _answers(old, clone, commits):
            was, now = _lines(expected), _lines(new.run(clone, command))
            same, differing = same + (was == now), differing + (was != now)
            title = f"{clone.name}: mnemo {' '.join(command)}"
            sys.stdout.writelines(difflib.unified_diff(was, now, title, new.name, n=0))
    finally:
        if lacks_config:
            (clone / _CONFIG).unlink(missing_ok=True)
    print(f"{clone.name}: {same} answers are the same, and {differing} differ", flush=True)
    return differing


def _answers(old: Version, clone: Path, commits: int) -> Iterator[tuple[Command, Any]]:
    first = ["git", "rev-parse", "--verify", "--quiet", f"HEAD~{commits}"]
    is_longer = subprocess.run(first, cwd=clone, capture_output=True).returncode == 0
    history = f"HEAD~{commits}..HEAD" if is_longer else "HEAD"
    graph = old.run(clone, ("graph",))
    yield ("graph",), graph
    commands: list[Command] = [
        ("validate-workspace", "--format", "json"),
        ("audit-history", history, "--config", _CONFIG, "--format", "json"),
    ]
    for name in _names(old, clone, graph):
        commands.append(("query", "--include-related", "--include-changelog", "--json", "--", name))
    yield from ((command, old.run(clone, command)) for command in commands)


def _names(old: Version, clone: Path, graph: Any) -> Iterator[str]:
    """Files of each kind, what those cite, and sections."""
    by_kind: dict[str, list[str]] = {}
    for node in graph.get("nodes", ()):
        by_kind.setdefault(node["kind"], []).append(node["id"])
    cited: set[str] = set()
    for path in (path for files in by_kind.values() for path in _spread(files)):
        yield path
        view = old.run(clone, ("query", "--json", "--", path))
        refs = view.get("outbound_refs", ())
        cited.update(ref["to_target"] for ref in refs if ref["ref_kind"] != "link")
    yield from _spread(sorted(cited))
    yield from _spread(list(old.run(clone, ("query", "--list-sections", "--json"))))


def _spread(names: list[str]) -> list[str]:
    return names[:: max(1, len(names) // _QUERIES_OF_EACH_KIND)][:_QUERIES_OF_EACH_KIND]


def _lines(answer: Any) -> list[str]:
    """A line for each finding, node, edge or reference."""
    fields = answer.items() if isinstance(answer, dict) else [("answer", answer)]
    return [
        f"{key}: {json.dumps(item, ensure_ascii=False)}\n"
        for key, value in fields
        for item in (value if isinstance(value, list) else [value])
    ]


if __name__ == "__main__":
    sys.exit(main())
