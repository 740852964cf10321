"""Reading back the lines on which a digest lists its session's steps."""

import re

from mnemo.index.digests import is_filed_digest
from mnemo.index.scope import Role
from mnemo.index.workspace import Workspace
from mnemo.presets.upkeep.notefile import NoteFile

REVIEW = "Needs Review"
STEP_LINE = re.compile(r"- \*\*([a-z]+)\*\* (.*) · confidence [0-9.e-]+(?: · .*)?")


def held_items(workspace: Workspace) -> list[str]:
    """Those that wait for a person. One that was skipped on purpose does not."""
    items: list[str] = []
    for path in workspace.files_with(Role.DIGEST):
        text = workspace.text(path).decode()
        if REVIEW in text and is_filed_digest(workspace, path):
            steps = map(STEP_LINE.fullmatch, NoteFile(path, text).body(REVIEW))
            held = (step for step in steps if step and step[1] != "skip")
            items += (f"{workspace.show(path)}: {step[1]} {step[2]}" for step in held)
    return items
