"""Changes whose cost could grow with the square of their size, each at two sizes."""

import random
from collections.abc import Callable
from pathlib import Path

from benchmark.suites import Ratio, Suite, forget_cache
from benchmark.timing import Case
from benchmark.workspaces import commit, git, prose

# Texts by path. In a change, an empty text deletes the file.
Files = dict[str, str]
_CONFIG = "mnemosyne.toml"


def _reworded_releases(count: int) -> tuple[Files, Files]:
    """Return the files before and after every item of `count` releases is reworded."""

    def notes(chance: random.Random) -> str:
        releases = []
        for minor in range(count, 0, -1):
            items = "".join(f"- {prose(chance, 10)}\n" for _ in range(20))
            releases.append(f"## 1.{minor}.0\n\n{items}\n")
        return "".join(releases)

    config = {_CONFIG: '[ledger]\nreleases = ["NEWS.md"]\n'}
    return config | {"NEWS.md": notes(random.Random(1))}, {"NEWS.md": notes(random.Random(2))}


def _moved_twins(count: int) -> tuple[Files, Files]:
    """Return the files before and after `count` docs of one name and text are moved."""
    before = {"README.md": "[One](old/1/index.md)\n"}
    after = {}
    for number in range(count):
        before[f"old/{number}/index.md"] = "# Same\n"
        after[f"old/{number}/index.md"] = ""
        after[f"new/{number}/index.md"] = "# Same\n"
    return before, after


def _entries_of_one_day(count: int) -> tuple[Files, Files]:
    """Return the files before and after `count` log entries of one date are reworded."""

    def log(chance: random.Random) -> str:
        entries = (f"- 2026-05-04: {prose(chance, 10)}\n" for _ in range(count))
        return "## Changelog\n\n" + "".join(entries)

    return {_CONFIG: "", "LOG.md": log(random.Random(1))}, {"LOG.md": log(random.Random(2))}


def _minified(kilobytes: int) -> tuple[Files, Files]:
    """Return the files before and after a script of one very long line is added."""
    code = "/* See Round 1. */" + 'a=b(c,[1,2],"d");e&&f();' * (kilobytes * 1000 // 24)
    return {_CONFIG: '[code_refs]\npaths = ["src/"]\n'}, {"src/bundle.js": code}


_SHAPES: dict[str, tuple[Callable[[int], tuple[Files, Files]], int]] = {
    "releases, every item reworded": (_reworded_releases, 100),
    "identical files moved": (_moved_twins, 4000),
    "entries of one day reworded": (_entries_of_one_day, 2000),
    "kB of minified code": (_minified, 10_000),
}


def _stage(folder: Path, change: Files) -> None:
    """Write the files of a change, delete those whose text is empty, and stage it all."""
    for name, text in change.items():
        file = folder / name
        if text:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, "utf-8")
        else:
            file.unlink()
    git(folder, "add", "--all")


def suite(scratch: Path, tools: Path) -> Suite:
    """Stage each change at its full size and at a tenth, and compare checks with no cache."""
    cases, ratios = {}, []
    for shape, (build, size) in _SHAPES.items():
        for count in (size, size // 10):
            before, after = build(count)
            folder = commit(scratch / f"{build.__name__}-{count}", before)
            _stage(folder, after)
            check = [str(tools / "mnemo"), "check"]
            cases[f"{count:,} {shape}"] = Case(check, folder, forget_cache(folder), (0, 1))
        ratios.append(Ratio(f"{size:,} {shape}", f"{size // 10:,} {shape}"))
    return Suite(cases, ratios)
