"""Where lines that are added to a note's section go."""

import pytest

from mnemo.features.vault.upkeep.notefile import NoteFile


@pytest.mark.parametrize(
    ("before", "added", "after"),
    [
        ("- a\n\n---\nFooter", "- b", "- a\n- b\n\n---\nFooter"),
        ("- a\n***", "- b", "- a\n- b\n\n***"),
        ("\n---\nFooter", "- b", "\n- b\n\n---\nFooter"),
        ("---\n- a", "- b", "---\n- a\n- b"),
        ("```\n\n---\n```", "- b", "```\n\n---\n```\n\n- b"),
        ("| a |\n|---|", "- b", "| a |\n|---|\n\n- b"),
        ("| a |\n|---|", "| b |", "| a |\n|---|\n| b |"),
        ("- a", "| b |", "- a\n\n| b |"),
    ],
)
def test_appending(before, added, after):
    note = NoteFile("it", f"## Steps\n{before}\n")
    note.append("Steps", [added])
    assert note.text == f"## Steps\n{after}\n"
