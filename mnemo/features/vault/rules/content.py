"""What a vault should not hold: secrets, raw material, open contradictions and stale notes."""

from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.roles import Role
from mnemo.core.model.times import is_date
from mnemo.core.model.wording import shorten
from mnemo.core.rules import each_file, field_place
from mnemo.features.vault.scope import attachment_in, secrets_in, vault_of

_RAW_TYPES = ("transcript", "raw-transcript", "raw-clip")


@each_file(Role.VAULT)
def secret(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report each piece of a file that looks like a password, a key or a token."""
    for name, start, end in secrets_in(workspace, path):
        # A secret's name is its kind, a space and a fingerprint.
        kind, _, _ = name.rpartition(" ")
        yield Problem(
            "secret",
            Place(path, start, end),
            name,
            f"this looks like a secret ({kind})",
            "remove it, and revoke it if it has been shared; say where it is kept instead",
        )


@each_file(Role.VAULT)
def raw_content(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report a transcript, or any file in a folder whose content is not to be committed."""
    if vault_of(workspace.scope).is_forbidden(path):
        subject, message = "folder", "this folder is for raw material, which is not committed"
    elif _is_transcript(workspace, path):
        subject, message = "transcript", "this is a transcript, not a curated note"
    else:
        return
    hint = "commit a summary instead; `git rm --cached` this file and list it in .gitignore"
    yield Problem("raw-content", Place(path), subject, message, hint)


def _is_transcript(workspace: Workspace, path: str) -> bool:
    """Tell whether a file reads like a transcript, or is a note whose type says that it is raw."""
    if Role.CURATED not in workspace.roles(path):
        return attachment_in(workspace, path).is_transcript
    return (
        workspace.note(path).is_transcript
        or workspace.front_matter(path).text("type") in _RAW_TYPES
    )


@each_file(Role.CURATED)
def contradiction(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report each callout with which a note marks a contradiction as open."""
    for text, start, end in workspace.note(path).contradictions:
        yield Problem(
            "contradiction",
            Place(path, start, end),
            shorten(text) or "callout",
            "this contradiction is still open",
            "decide which statement holds, then remove the callout",
        )


@each_file(Role.CURATED)
def stale_note(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report an empty note, and an active decision that has a `revisit_after` date.

    The second problem carries that date as `due`, and counts only once the date has passed.
    """
    front = workspace.front_matter(path)
    if workspace.doc(path).is_empty_note:
        yield Problem(
            "stale-note", Place(path), "empty", "this note is empty", "write it or delete it"
        )
    revisit = front.text("revisit_after")
    is_active = front.text("type") == "decision" and front.text("status") in ("active", "accepted")
    if is_active and is_date(revisit):
        yield Problem(
            "stale-note",
            field_place(workspace, path, "revisit_after"),
            "revisit_after",
            f"this decision was to be revisited after {revisit}",
            "confirm it and set a later date, or supersede it",
            due=revisit[:10],
        )
