"""What a user passes to closeout's commands: the names of notes, and text to keep."""

import re
from collections.abc import Mapping

from mnemo.core.engine.gate import Gate
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError, RefusedError
from mnemo.core.model.roles import Role
from mnemo.core.model.secrets import redacted
from mnemo.core.model.wording import first_and_others
from mnemo.features.vault import links
from mnemo.features.vault.scope import vault_of

# A control character other than a tab or a line break, or a byte that was not UTF-8.
_NOT_TEXT = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")


def files_named(workspace: Workspace, written: str) -> list[str]:
    """Return the files that a path from the workspace's root, or else a link's name, may mean."""
    if path := _file_at(workspace, workspace.inputs.root, written):
        return [path]
    layout = vault_of(workspace.scope)
    name = written.removeprefix("[[").removesuffix("]]")
    # The name is read as it would be in a note at the vault's root.
    return links.notes_called(workspace, layout.path("note.md"), name)


def find_note(gate: Gate, workspace: Workspace, written: str, field: str) -> str:
    """Return the one maintained note that the argument `field` names, by its path or its name."""
    if nearby := _file_at(workspace, gate.start, gate.relative(written)):
        files = [nearby]
    else:
        files = files_named(workspace, paths.with_slashes(written))
    notes = [path for path in files if Role.CURATED in workspace.roles(path)]
    if not notes:
        raise MnemoError(f"`{field}`: {written} is not a note of this vault")
    if len(notes) > 1:
        fitting = first_and_others([workspace.show(path) for path in notes], "note")
        raise MnemoError(f"`{field}`: {written} fits {fitting}", "give the whole path")
    return notes[0]


def require_type(workspace: Workspace, path: str, note_type: str) -> None:
    """Raise unless a note's front matter can be read, and gives this `type`."""
    front = workspace.front_matter(path)
    shown = workspace.show(path)
    if front.error:
        raise RefusedError(f"{shown}: the front matter is malformed: {front.error.text}")
    if front.text("type") != note_type:
        raise RefusedError(f"{shown}: `type` is not `{note_type}`")


def wikilink_to(workspace: Workspace, source: str, note: str, field: str) -> str:
    """Return a link from `source` to the note that the argument `field` named."""
    address = links.address_for(workspace, source, note)
    if not links.is_safe_in_wikilink(address):
        raise RefusedError(
            f"`{field}`: no wikilink can name {workspace.show(note)}", hint="rename it"
        )
    return f"[[{address}]]"


def _file_at(workspace: Workspace, folder: str, relative: str) -> str:
    """Return the file that a path from `folder` leads to, or "" if it leads to none."""
    path = paths.join(folder, relative)
    found = workspace.find(path) if path else None
    if found and workspace.snapshot.is_file(found.path):
        return found.path
    return ""


def text_to_keep(written: str, field: str) -> str:
    """Return the argument `field` with LF line ends. Raise unless a note may hold it."""
    text = written.replace("\r\n", "\n").strip("\n").rstrip()
    if not text:
        raise MnemoError(f"`{field}` is empty")
    if _NOT_TEXT.search(text):
        raise MnemoError(f"`{field}` holds a control character, or is not UTF-8")
    # The check of the planned note comes too late: in a file's name, a secret is not recognised.
    if redacted(text) != text:
        raise RefusedError(f"`{field}` holds what looks like a secret")
    return text


def the_one_given(options: Mapping[str, str | None]) -> str:
    """Return the name of the only option that has a value. Raise if there is not exactly one."""
    given = [name for name, value in options.items() if value is not None]
    if len(given) != 1:
        raise MnemoError(f"give exactly one of {', '.join(f'`{name}`' for name in options)}")
    return given[0]
