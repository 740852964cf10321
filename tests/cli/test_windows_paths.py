"""Paths as they are typed on Windows, by imitating two of its traits. Git and the disk stay real."""

import ntpath
import os
from types import SimpleNamespace

import pytest

from harness import TOML
from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.gate import Gate
from mnemo.core.model import paths
from mnemo.features import FEATURES


@pytest.fixture
def backslashes(monkeypatch):
    """mnemo's own path functions see Windows' `os.path`."""
    windows = SimpleNamespace(path=SimpleNamespace(**vars(os.path) | {"sep": ntpath.sep}))
    monkeypatch.setattr(paths, "os", windows)


@pytest.fixture
def corrected_case(monkeypatch):
    """`realpath` spells each name that exists as the disk does, and `normcase` lowers it."""
    realpath = os.path.realpath

    def as_on_disk(location, **options):
        folder, name = os.path.split(realpath(location, **options))
        if not name:
            return folder
        folder = as_on_disk(folder)
        entries = os.listdir(folder) if os.path.isdir(folder) else []
        stored = {entry.lower(): entry for entry in entries}
        return os.path.join(folder, stored.get(name.lower(), name))

    monkeypatch.setattr(os.path, "realpath", as_on_disk)
    monkeypatch.setattr(os.path, "normcase", str.lower)


@pytest.mark.parametrize("is_absolute", [False, True])
@pytest.mark.parametrize(
    ("old", "new", "moved"),
    [("docs/a.md", "docs/A.md", "docs/A.md"), ("docs", "Docs", "Docs/a.md")],
)
def test_a_move_that_changes_only_the_case(repo, corrected_case, old, new, moved, is_absolute):
    repo.commit({TOML: "", "docs/a.md": "[me](/docs/a.md)\n", "b.md": "[a](docs/a.md)\n"})
    folder = repo.root if is_absolute else ""
    repo.ok("mv", os.path.join(folder, old), os.path.join(folder, new))
    assert repo.git("ls-files", "*.md").split() == sorted([moved, "b.md"])
    assert (repo.read("b.md"), repo.read(moved)) == (f"[a]({moved})\n", f"[me](/{moved})\n")


def test_a_folder_in_the_wrong_case_is_not_called_a_symlink(docs, corrected_case):
    assert "is spelled `docs`" in docs.fails(2, "mv", "SPEC.md", "Docs/SPEC.md")


def test_nor_is_a_file_in_the_wrong_case(docs, corrected_case):
    with Gate(FEATURES, docs.root) as gate:
        draft = Draft(gate)
        draft.write("spec.md", b"New")
    assert list(draft.writes) == ["spec.md"]


@pytest.mark.parametrize(
    "command",
    [
        r"query adr\0002-wool.md",
        r"query .\src\yarn.py",
        r"mv --dry-run src\yarn.py src\deep\yarn.py",
        "mv --dry-run src\\yarn.py new\\",
        r"validate adr\0002-wool.md",
        r"graph --topic .\adr",
    ],
)
def test_backslashes_read_as_slashes(adrs, backslashes, command):
    assert adrs.ok(*command.split()) == adrs.ok(*command.replace("\\", "/").split())


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (r"supersede adr\0001-linen.md adr\0002-wool.md", "ADR-0001 is superseded by ADR-0002"),
        (r"renumber-decision adr\0002-wool.md 7", "adr/0007-wool.md"),
    ],
)
def test_backslashes_in_the_path_of_a_decision(adrs, backslashes, command, said):
    assert said in adrs.ok(*command.split()).out


@pytest.mark.skipif(os.name == "nt", reason="no name has a backslash there")
def test_elsewhere_a_backslash_is_part_of_a_name(repo):
    assert "path: a\\b.md" in repo.commit({"a\\b.md": ""}).ok("query", "a\\b.md").out
