"""Closeout's patch proposals: what one aims at, and whether that has changed."""

import codecs
import hashlib
import re
from typing import NamedTuple

from mnemo.extract.formats.obsidian.wikilinks import split_wikilink
from mnemo.index.scope import Role
from mnemo.index.vault import links
from mnemo.index.workspace import Workspace

PATCH, RECEIPT = "patch-proposal", "read-receipt"
PROPOSED = "proposed"


def is_open_patch(workspace: Workspace, path: str) -> bool:
    front = workspace.front(path)
    return (front.text("type"), front.text("status")) == (PATCH, PROPOSED)


def content_hash(utf8: bytes) -> str:
    return f"sha256:{hashlib.sha256(utf8).hexdigest()}"


def is_absolute(address: str) -> bool:
    return bool(re.match(r"(?:~|[A-Za-z]:)?[/\\]", address))


def patch_target(workspace: Workspace, proposal: str) -> str:
    """The note that `target_note` names beyond doubt, or empty."""
    written = workspace.front(proposal).text("target_note").replace("\\", "/")
    address = split_wikilink(written.removeprefix("[[").removesuffix("]]"))[0]
    match = links.resolve(workspace, proposal, address) if address else None
    if match is None and is_absolute(address):
        # The vault is somewhere else in each clone, so its longest ending counts.
        endings = (address[at.start() :] for at in re.finditer("/", address))
        match = next(filter(None, (links.resolve(workspace, proposal, e) for e in endings)), None)
    is_note = match and not match.rivals and Role.CURATED in workspace.roles(match.path)
    return match.path if match and is_note else ""


class Staleness(NamedTuple):
    field: str
    cause: str


def staleness(workspace: Workspace, proposal: str) -> Staleness | None:
    front, target = workspace.front(proposal), patch_target(workspace, proposal)
    if not target:
        cause = f"its target `{front.text('target_note')}` is not one note of this vault"
        return Staleness("target_note", cause)
    text = workspace.text(target)
    recorded = front.text("target_content_hash").lower()
    if recorded not in (content_hash(text), content_hash(codecs.BOM_UTF8 + text)):
        cause = f"{workspace.show(target)} has changed since it was written"
        return Staleness("target_content_hash", cause)
    return None
