"""Run two versions of mnemo over some clones, and show where their answers differ."""

import argparse
import difflib
import hashlib
import io
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from environment import BIN, ROOT, prepare

_CONFIG = "mnemosyne.toml"
_QUERIES_OF_EACH_KIND = 8
_MOVES_OF_EACH_KIND = 3
_DOC_SUFFIXES = (".md", ".mdx", ".rst", ".adoc")
_SOURCE_SUFFIXES = tuple(
    ".c .cpp .cs .ex .go .java .js .kt .php .py .rb .rs .sh .swift .ts".split()
)

Command = tuple[str, ...]
# `status` and `errors`, and then `json` or else `output`. For `init` there is `written` too.
Answer = dict[str, Any]
_INIT: Command = ("init",)


class Version(NamedTuple):
    name: str
    # The folder that holds its `mnemo` package.
    source: Path

    def run(self, clone: Path, command: Command) -> Answer:
        """Run a command in `clone`, and return its exit status and all that it prints."""
        process = subprocess.run(
            [str(BIN / "python"), "-P", "-m", "mnemo", *command],
            cwd=clone,
            env={**os.environ, "PYTHONPATH": str(self.source)},
            capture_output=True,
            encoding="utf-8",
            errors="backslashreplace",
        )
        answer: Answer = {"status": process.returncode, "errors": process.stderr}
        try:
            answer["json"] = json.loads(process.stdout)
        except ValueError:
            answer["output"] = process.stdout
        if command == _INIT:
            answer["written"] = _take_config(clone)
        return answer


class Baseline:
    """The old version's answers in one clone. Given a `folder`, it works each out only once."""

    def __init__(self, version: Version, clone: Path, folder: Path | None) -> None:
        self._version = version
        self._clone = clone
        self._folder = folder
        self._inputs = (version.name, str(clone), _clone_state(clone))

    def answer(self, command: Command) -> Answer:
        """Return the answer that was kept for a command, or else run the command and keep that."""
        if self._folder is None:
            return self._version.run(self._clone, command)
        key = hashlib.sha256(ascii((self._inputs, command)).encode()).hexdigest()[:20]
        file = self._folder / self._clone.name / f"{key}.json"
        try:
            answer: Answer = json.loads(file.read_bytes())
        except (FileNotFoundError, ValueError):
            answer = self._version.run(self._clone, command)
            # A negative status is a signal, which says nothing about mnemo.
            if answer["status"] >= 0:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(json.dumps(answer), encoding="utf-8")
        return answer


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", help="a revision of this repository")
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--new", metavar="REV", help="by default, this working tree")
    parser.add_argument("--commits", type=int, default=300, help="how much history to audit")
    parser.add_argument(
        "--answers", metavar="DIR", type=Path, help="keep the old version's answers here for reuse"
    )
    options = parser.parse_args()
    prepare("languages")
    differing = 0
    with tempfile.TemporaryDirectory() as scratch:
        old = _export(options.old, Path(scratch, "old"))
        new = Version("new", ROOT)
        if options.new:
            new = _export(options.new, Path(scratch, "new"))
        for clone in map(Path.resolve, options.clones):
            baseline = Baseline(old, clone, options.answers)
            differing += _compare(baseline, new, clone, options.commits)
    if differing:
        return 1
    return 0


def _git(folder: Path, *arguments: str) -> bytes:
    return subprocess.check_output(["git", *arguments], cwd=folder)


def _export(revision: str, folder: Path) -> Version:
    """Unpack a revision of mnemo into `folder`. It is named by its id, since a branch may move."""
    commit = _git(ROOT, "rev-parse", "--verify", f"{revision}^{{commit}}").decode().strip()
    archive = _git(ROOT, "archive", "--format=zip", commit, "mnemo", "rules")
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return Version(commit, folder)


def _clone_state(clone: Path) -> str:
    """Return a hash of a clone's HEAD, uncommitted edits, untracked names and configuration."""
    state = _git(clone, "rev-parse", "HEAD")
    state += _git(clone, "status", "--porcelain", "--untracked-files=all")
    state += _git(clone, "diff", "--no-ext-diff", "HEAD")
    if (clone / _CONFIG).exists():
        state += (clone / _CONFIG).read_bytes()
    return hashlib.sha256(state).hexdigest()


def _take_config(clone: Path) -> str | None:
    """Remove the configuration that `init` wrote and return its text, or None if it wrote none."""
    file = clone / _CONFIG
    if not file.exists():
        return None
    text = file.read_bytes().decode()
    file.unlink()
    return text


def _compare(baseline: Baseline, new: Version, clone: Path, commits: int) -> int:
    """Print where the versions differ in one clone, and return for how many commands they do.

    A clone with no configuration gets the old version's for as long as this takes.
    """
    lacks_config = not (clone / _CONFIG).exists()
    agreements = []
    try:
        if lacks_config:
            expected = baseline.answer(_INIT)
            agreements.append(_agrees(new, clone, _INIT, expected))
            if expected["written"] is not None:
                (clone / _CONFIG).write_bytes(expected["written"].encode())
        for command, expected in _old_answers(baseline, clone, commits):
            agreements.append(_agrees(new, clone, command, expected))
    finally:
        if lacks_config:
            (clone / _CONFIG).unlink(missing_ok=True)
    same, differing = agreements.count(True), agreements.count(False)
    print(f"{clone.name}: {same} answers are the same, and {differing} differ", flush=True)
    return differing


def _agrees(new: Version, clone: Path, command: Command, expected: Answer) -> bool:
    """Return whether the new version answers a command as `expected`, and print a diff if not."""
    old_lines, new_lines = _lines(expected), _lines(new.run(clone, command))
    title = f"{clone.name}: mnemo {' '.join(command)}"
    sys.stdout.writelines(difflib.unified_diff(old_lines, new_lines, title, new.name, n=0))
    return old_lines == new_lines


def _old_answers(baseline: Baseline, clone: Path, commits: int) -> Iterator[tuple[Command, Answer]]:
    """Yield each command that is compared, with the old version's answer to it."""
    graph = baseline.answer(("graph",))
    yield ("graph",), graph
    commands: list[Command] = [
        ("validate-workspace", "--format", "json"),
        ("audit-history", _last_commits(clone, commits), "--config", _CONFIG, "--format", "json"),
        ("doctor", "--format", "json"),
    ]
    for name in _names_to_query(baseline, graph.get("json", {})):
        commands.append(("query", "--include-related", "--include-changelog", "--json", "--", name))
    for path in _files_to_move(clone):
        file = PurePosixPath(path)
        # Another folder and another name, so that links from it change as well as links to it.
        destination = file.parent / "moved" / f"moved-{file.name}"
        commands.append(("mv", "--dry-run", "--", path, str(destination)))
    for command in commands:
        yield command, baseline.answer(command)


def _last_commits(clone: Path, count: int) -> str:
    """Return the range of the last `count` commits, or all of a history that is shorter."""
    command = ["git", "rev-parse", "--verify", "--quiet", f"HEAD~{count}"]
    if subprocess.run(command, cwd=clone, capture_output=True).returncode == 0:
        return f"HEAD~{count}..HEAD"
    return "HEAD"


def _names_to_query(baseline: Baseline, graph: dict[str, Any]) -> list[str]:
    """Return a sample of the graph's files of each kind, of what those cite, and of sections."""
    by_kind = defaultdict(list)
    for node in graph.get("nodes", ()):
        by_kind[node["kind"]].append(node["id"])
    files = []
    for paths in by_kind.values():
        files += _sample(paths, _QUERIES_OF_EACH_KIND)
    cited = set()
    for path in files:
        view = baseline.answer(("query", "--json", "--", path)).get("json", {})
        for ref in view.get("outbound_refs", ()):
            if ref["ref_kind"] != "link":
                cited.add(ref["to_target"])
    sections = baseline.answer(("query", "--list-sections", "--json")).get("json", ())
    return [
        *files,
        *_sample(sorted(cited), _QUERIES_OF_EACH_KIND),
        *_sample(list(sections), _QUERIES_OF_EACH_KIND),
    ]


def _files_to_move(clone: Path) -> list[str]:
    """Return a few of the clone's docs, and a few of its source files."""
    tracked = os.fsdecode(_git(clone, "ls-files", "-z")).split("\0")
    docs = [path for path in tracked if path.endswith(_DOC_SUFFIXES)]
    sources = [path for path in tracked if path.endswith(_SOURCE_SUFFIXES)]
    return _sample(docs, _MOVES_OF_EACH_KIND) + _sample(sources, _MOVES_OF_EACH_KIND)


def _sample(names: list[str], count: int) -> list[str]:
    """Return at most `count` of `names`, evenly spaced."""
    step = max(1, len(names) // count)
    return names[::step][:count]


def _lines(answer: Answer) -> list[str]:
    """Return an answer as lines to diff: one for each finding, node, edge or line of text."""
    fields: list[tuple[str, Any]] = []
    for key, value in answer.items():
        if isinstance(value, dict):
            fields += value.items()
        elif isinstance(value, str):
            fields.append((key, value.splitlines(keepends=True)))
        else:
            fields.append((key, value))
    lines = []
    for key, value in fields:
        items = value if isinstance(value, list) else [value]
        for item in items:
            lines.append(f"{key}: {json.dumps(item, ensure_ascii=False)}\n")
    return lines


if __name__ == "__main__":
    sys.exit(main())
