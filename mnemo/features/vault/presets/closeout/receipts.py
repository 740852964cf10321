"""What closes a read receipt. It links the notes that were read, so a link alone does not."""

import re

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import Ref
from mnemo.core.model.roles import Role
from mnemo.core.model.text import line_start
from mnemo.features.vault import links
from mnemo.features.vault.presets.closeout import CLOSEOUT
from mnemo.features.vault.presets.closeout.proposals import PATCH, RECEIPT
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.upkeep.naming import DAY

REASON_FIELD = "no_durable_memory"
# `closeout`, `Close-out`, `closed_by` or `Closed with`.
_NAMES_A_CLOSEOUT = re.compile(r"(?i)\bclose[- ]?out|\bclosed[ _-](?:by|with)")
# A receipt seldom reads these, so without dates a link to one is taken to close it.
_WRITTEN_AT_CLOSEOUT = ("session", "proposal", PATCH)


def is_open(workspace: Workspace, path: str) -> bool:
    """Tell whether a note is a read receipt that has neither a closeout nor a reason for none."""
    front = workspace.front_matter(path)
    if front.text("type") != RECEIPT or is_reason(front.text(REASON_FIELD)):
        return False
    return not _has_closeout(workspace, path)


def is_reason(text: str) -> bool:
    """Tell whether a `no_durable_memory` value says why. A bare `true` or `false` does not."""
    return text.lower() not in ("", "true", "false")


def _has_closeout(workspace: Workspace, receipt: str) -> bool:
    """Tell whether the work behind a read receipt wrote something back to the vault.

    A receipt is an agent's record of the notes it read for a task. It is closed if a note such as a
    decision or a session links to it. A link from the receipt may only show what was read, so it
    counts only if its target changed on or after the receipt's day, or if its label says that the
    target concluded the work, as in `Closed by [[Use gas]]`.
    """
    if any(
        can_close_receipt(workspace, source)
        for source in links.files_linking_to(workspace, receipt)
    ):
        return True
    read_on = _first_day(workspace.front_matter(receipt), "created", "date", "updated")
    for link in links.links_in(workspace, receipt):
        note = links.target_of(workspace, receipt, link)
        if not can_close_receipt(workspace, note):
            continue
        if _may_postdate_receipt(workspace.front_matter(note), read_on):
            return True
        if _NAMES_A_CLOSEOUT.search(_words_introducing(workspace, receipt, link)):
            return True
    return False


def can_close_receipt(workspace: Workspace, path: str) -> bool:
    """Tell whether a note is of a kind that can hold the result of an agent's task.

    It must have one of the vault's types, such as a decision or a session, and be no template or
    raw capture. A read receipt does not count, since it only records which notes were read.
    """
    if Role.CURATED not in workspace.roles(path):
        return False
    layout, front = vault_of(workspace.scope), workspace.front_matter(path)
    type_names = [note_type.name for note_type in layout.types_of(path, front)]
    if layout.preset != CLOSEOUT:
        # Closeout's types are not configured, as in a vault that only the environment names.
        type_names.append(front.text("type"))
    return any(name not in ("", RECEIPT) for name in type_names)


def _may_postdate_receipt(front: FrontMatter, read_on: str) -> bool:
    """Tell whether a note that a read receipt links to may have been written, not just read.

    A receipt lists the notes that an agent read for a task on the day `read_on`, and is reported
    unless the task wrote something back. The note with the front matter `front` counts if it
    changed on or after that day. If either day is unknown, it must be a session or a proposal,
    since those are written when a task ends.
    """
    changed_on = _first_day(front, "updated", "created")
    if read_on and changed_on:
        return changed_on >= read_on
    return front.text("type") in _WRITTEN_AT_CLOSEOUT


def _first_day(front: FrontMatter, *keys: str) -> str:
    """Return the `YYYY-MM-DD` of the first of these fields that starts with one, or ""."""
    for key in keys:
        if match := re.match(DAY, front.text(key)):
            return match[0]
    return ""


def _words_introducing(workspace: Workspace, path: str, link: Ref) -> str:
    """Return the text that labels a link, such as `Closed by` in `Closed by [[Use gas]]`.

    The label tells whether an agent's task produced the linked note, or only read it. In front
    matter it is the field's key. In the body it is the subheading above the link, and the start of
    its line up to the first `[`.
    """
    front = workspace.front_matter(path)
    if link.start < front.end:
        for field in reversed(front.fields):
            if field.start <= link.start:
                return field.key
        return ""

    above = [heading for heading in workspace.note(path).headings if heading.start < link.start]
    subheading = ""
    if above and above[-1].level > 1:
        subheading = above[-1].text
    text = workspace.text(path)
    before_link = text[line_start(text, link.start) : link.start].decode(errors="replace")
    before_any_link, _, _ = before_link.partition("[")
    return f"{subheading} {before_any_link}"
