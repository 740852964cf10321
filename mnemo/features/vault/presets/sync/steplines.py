"""Reading back the lines on which a digest lists its session's steps."""

import re

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.roles import Role
from mnemo.features.digests.filing import is_filed_digest
from mnemo.features.vault.upkeep.notefile import NoteFile

REVIEW = "Needs Review"
# `- **create** task Fire the kiln · confidence 0.5 · creating needs 0.75`
STEP_LINE = re.compile(
    r"- \*\*(?P<action>[a-z]+)\*\* (?P<subject>.*) · confidence [0-9.e-]+(?: · .*)?"
)


def held_items(workspace: Workspace) -> list[str]:
    """Return a line for each action, such as creating a task, that a sync left to a person.

    They stand under "Needs Review" in the digest, the note that records a session's syncs, and
    `vault status` counts them as pending. An action that was skipped on purpose is left out.
    """
    items = []
    for path in workspace.files_with(Role.DIGEST):
        text = workspace.text(path).decode()
        # Filed means out of `_pending`. A draft in there is counted apart, as a whole.
        if REVIEW not in text or not is_filed_digest(workspace, path):
            continue
        for line in NoteFile(path, text).body(REVIEW):
            step = STEP_LINE.fullmatch(line)
            if step and step["action"] != "skip":
                items.append(f"{workspace.show(path)}: {step['action']} {step['subject']}")
    return items
