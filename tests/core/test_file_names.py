"""Names that mark a file as a backup, and names that some system would refuse."""

import pytest

from mnemo.core.model.paths import portable_stem
from mnemo.core.snapshot.renames import find_renames
from mnemo.core.snapshot.tree import FILE, Node, Overlay, TreeSnapshot


def moves_to(name):
    before, after = (
        Overlay(TreeSnapshot(None), {path: Node(FILE, content=b"Words.\n")})
        for path in ("a.md", name)
    )
    return find_renames(before, after, ["a.md", name]).moves


@pytest.mark.parametrize(
    "name",
    [
        *("a.md.backup", "a.md.orig", "a.md.old", "a.md.save", ".a.md.swp", "a.md.tmp"),
        *("a.md.bak2", "a.md.mnemo-unapplied", "a.md.~1~", "#a.md#"),
        *("a.bak.md", "a_backup.md", "a-orig.md"),
        *("a - Copy.md", "a copy 2.md", "a (copy).md", "a (1).md"),
    ],
)
def test_a_backup_is_no_move(name):
    assert moves_to(name) == {}


@pytest.mark.parametrize("name", ["backup.md", "old/a.md", "a (2026).md"])
def test_a_name_that_only_resembles_one(name):
    assert moves_to(name) == {"a.md": name}


@pytest.mark.parametrize("name", ["con", "PRN", "aux", "nul.txt", "com1", "lpt9"])
def test_a_windows_device_gets_a_prefix(name):
    assert portable_stem(name) == f"_{name}"


def test_joiners_stay_and_other_invisible_characters_go():
    assert portable_stem("a\u200db\u200cc\u200bd") == "a\u200db\u200cc d"
