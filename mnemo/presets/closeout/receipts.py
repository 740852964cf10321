"""What closes a read receipt. It links the notes that were read, so a link alone does not."""

import re

from mnemo.extract.facts import FrontMatter
from mnemo.index.scope import Role
from mnemo.index.vault import links
from mnemo.index.workspace import Workspace
from mnemo.model.refs import Ref
from mnemo.model.text import line_start
from mnemo.presets.closeout.proposals import PATCH, RECEIPT
from mnemo.presets.upkeep.naming import DAY

_NAMES_A_CLOSEOUT = re.compile(r"(?i)\bclose[- ]?out|\bclosed[ _-](?:by|with)")
# A receipt seldom reads these, so without dates a link to one is taken to close it.
_WRITTEN_AT_CLOSEOUT = ("session", "proposal", PATCH)


def is_closed(workspace: Workspace, receipt: str) -> bool:
    if any(_is_memory(workspace, each) for each in links.linkers(workspace, receipt)):
        return True
    read_on = _day(workspace.front(receipt), "created", "date", "updated")
    for link in links.links_in(workspace, receipt):
        note = links.target_of(workspace, receipt, link)
        if not _is_memory(workspace, note):
            continue
        front = workspace.front(note)
        changed_on = _day(front, "updated", "created")
        if read_on and changed_on:
            is_outcome = changed_on >= read_on
        else:
            is_outcome = front.text("type") in _WRITTEN_AT_CLOSEOUT
        if is_outcome or _NAMES_A_CLOSEOUT.search(_label(workspace, receipt, link)):
            return True
    return False


def _is_memory(workspace: Workspace, path: str) -> bool:
    if Role.CURATED not in workspace.roles(path):
        return False
    types = workspace.scope.vault.types_of(path, workspace.front(path))
    return any(kind.name != RECEIPT for kind in types)


def _day(front: FrontMatter, *keys: str) -> str:
    return next((found[0] for key in keys if (found := re.match(DAY, front.text(key)))), "")


def _label(workspace: Workspace, path: str, link: Ref) -> str:
    """The link's front matter key, or else its subheading and the words before it."""
    front, text = workspace.front(path), workspace.text(path)
    if link.start < front.end:
        return next((each.key for each in reversed(front.fields) if each.start <= link.start), "")
    above = [each for each in workspace.note(path).headings if each.start < link.start]
    heading = above[-1].text if above and above[-1].level > 1 else ""
    words = text[line_start(text, link.start) : link.start].decode(errors="replace")
    return f"{heading} {words.partition('[')[0]}"
