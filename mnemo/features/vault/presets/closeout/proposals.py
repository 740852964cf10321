"""Closeout's patch proposals: which note one edits, and whether that has changed."""

import codecs
import hashlib
import re
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.roles import Role
from mnemo.features.vault import links
from mnemo.formats.obsidian.wikilinks import split_wikilink

PATCH = "patch-proposal"
RECEIPT = "read-receipt"
PROPOSED = "proposed"
# The start of `/vault/Kiln`, `~/vault/Kiln` or `C:\vault\Kiln`.
_ABSOLUTE_START = re.compile(r"(?:~|[A-Za-z]:)?[/\\]")


def is_open_patch(workspace: Workspace, path: str) -> bool:
    """Tell whether the note is a patch proposal that still waits to be applied."""
    front = workspace.front_matter(path)
    return front.text("type") == PATCH and front.text("status") == PROPOSED


def content_hash(utf8: bytes) -> str:
    """Return a note's hash in the form that a proposal's `target_content_hash` has."""
    return f"sha256:{hashlib.sha256(utf8).hexdigest()}"


def is_absolute(address: str) -> bool:
    return bool(_ABSOLUTE_START.match(address))


def patch_target(workspace: Workspace, proposal: str) -> str:
    """Return the path of the note that a patch proposal asks to edit, or "" if there is none.

    `proposal` is the path of a note that describes the edit, with a field such as
    `target_note: Kiln.md`. That must name exactly one file, and it must be a curated note: an
    attachment, a template or a raw capture cannot be patched.
    """
    written = workspace.front_matter(proposal).text("target_note").replace("\\", "/")
    address, _label = split_wikilink(written.removeprefix("[[").removesuffix("]]"))
    if not address:
        return ""
    match = links.resolve(workspace, proposal, address)
    if match is None and is_absolute(address):
        match = _resolve_by_ending(workspace, proposal, address)
    if match is None or match.ambiguous_paths or Role.CURATED not in workspace.roles(match.path):
        return ""
    return match.path


def _resolve_by_ending(workspace: Workspace, proposal: str, address: str) -> links.Match | None:
    """Find the vault's file for an absolute path, by dropping leading folders until one matches.

    `/home/ada/vault/Kiln` is tried whole, then as `/ada/vault/Kiln`, and so on to `/Kiln`. The
    vault is somewhere else in each clone, so the path's start means nothing.
    """
    for slash in re.finditer("/", address):
        if match := links.resolve(workspace, proposal, address[slash.start() :]):
            return match
    return None


class Staleness(NamedTuple):
    """The field of a proposal that no longer holds, and why."""

    field: str
    cause: str


def staleness(workspace: Workspace, proposal: str) -> Staleness | None:
    """Return why a proposal no longer fits its target, or None if the target is as it was."""
    front = workspace.front_matter(proposal)
    target = patch_target(workspace, proposal)
    if not target:
        cause = f"its target `{front.text('target_note')}` is not one note of this vault"
        return Staleness("target_note", cause)
    text = workspace.text(target)
    recorded = front.text("target_content_hash").lower()
    # The text has lost any byte order mark, which the proposal's author may have hashed.
    if recorded not in (content_hash(text), content_hash(codecs.BOM_UTF8 + text)):
        cause = f"{workspace.show(target)} has changed since it was written"
        return Staleness("target_content_hash", cause)
    return None
