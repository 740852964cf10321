"""Changes whose cost could grow with the square of their size, each at two sizes."""

import random
from collections.abc import Callable
from pathlib import Path

from benchmark.suites import Ratio, Suite, forget_cache
from benchmark.timing import Case
from benchmark.workspaces import commit, git, prose

Files = dict[str, str]
_CONFIG = "mnemosyne.toml"


def _reworded_releases(count: int) -> tuple[Files, Files]:
    def notes(chance: random.Random) -> str:
        items = ("".join(f"- {prose(chance, 10)}\n" for _ in range(20)) for _ in range(count))
        return "".join(f"## 1.{count - n}.0\n\n{each}\n" for n, each in enumerate(items))

    config = {_CONFIG: '[ledger]\nreleases = ["NEWS.md"]\n'}
    return config | {"NEWS.md": notes(random.Random(1))}, {"NEWS.md": notes(random.Random(2))}


def _moved_twins(count: int) -> tuple[Files, Files]:
    files = [f"{n}/index.md" for n in range(count)]
    before, after = ({f"{top}/{name}": "# Same\n" for name in files} for top in ("old", "new"))
    return before | {"README.md": "[One](old/1/index.md)\n"}, after | dict.fromkeys(before, "")


def _entries_of_one_day(count: int) -> tuple[Files, Files]:
    def log(chance: random.Random) -> str:
        entries = (f"- 2026-05-04: {prose(chance, 10)}\n" for _ in range(count))
        return "## Changelog\n\n" + "".join(entries)

    return {_CONFIG: "", "LOG.md": log(random.Random(1))}, {"LOG.md": log(random.Random(2))}


def _minified(kilobytes: int) -> tuple[Files, Files]:
    code = "/* See Round 1. */" + 'a=b(c,[1,2],"d");e&&f();' * (kilobytes * 1000 // 24)
    return {_CONFIG: '[code_refs]\npaths = ["src/"]\n'}, {"src/bundle.js": code}


_SHAPES: dict[str, tuple[Callable[[int], tuple[Files, Files]], int]] = {
    "releases, every item reworded": (_reworded_releases, 100),
    "identical files moved": (_moved_twins, 4000),
    "entries of one day reworded": (_entries_of_one_day, 2000),
    "kB of minified code": (_minified, 10_000),
}


def suite(scratch: Path, tools: Path) -> Suite:
    cases, ratios = {}, []
    for shape, (build, size) in _SHAPES.items():
        for count in (size, size // 10):
            before, after = build(count)
            folder = commit(scratch / f"{build.__name__}-{count}", before)
            for name, text in after.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_text(text, "utf-8") if text else (folder / name).unlink()
            git(folder, "add", "--all")
            check = [str(tools / "mnemo"), "check"]
            cases[f"{count:,} {shape}"] = Case(check, folder, forget_cache(folder), (0, 1))
        ratios.append(Ratio(f"{size:,} {shape}", f"{size // 10:,} {shape}"))
    return Suite(cases, ratios)
