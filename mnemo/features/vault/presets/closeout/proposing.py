"""Writing a patch proposal that `patch validate` and `patch apply` accept."""

import json
import re
from typing import NamedTuple

from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.gate import Gate
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError, RefusedError
from mnemo.core.model.findings import Outcome
from mnemo.features.vault.presets.closeout import CLOSEOUT, filing, operations, patches, proposals
from mnemo.features.vault.presets.closeout.arguments import (
    find_note,
    text_to_keep,
    the_one_given,
    wikilink_to,
)
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.locate import vault_gate
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.features.vault.upkeep.plan import Plan, planning


class Request(NamedTuple):
    """What a user asks `patch new` for. One of `section`, `field` and `link` is given."""

    target: str
    section: str | None = None
    field: str | None = None
    link: str | None = None
    text: str | None = None
    source: str | None = None
    into: str | None = None


class _Edit(NamedTuple):
    # The proposal's `operation`, and the field that this operation takes.
    fields: dict[str, str]
    # What stands under "Proposed change".
    change: str
    # The section, field or linked note, for the file's name.
    subject: str


def propose_patch(gate: Gate, request: Request, *, apply: bool) -> Outcome:
    """Write a proposal to edit a note. Raise if it could not be applied as the vault stands."""
    with vault_gate(gate, CLOSEOUT) as vault, planning(vault) as plan:
        target = find_note(vault, plan.workspace, request.target, "target")
        edit = _edit_for(plan, target, request)
        fields = {
            "target_note": plan.layout.relative(target),
            "target_content_hash": proposals.content_hash(plan.workspace.text(target)),
            **edit.fields,
        }
        path = _open_twin(plan, fields, edit.change)
        if path:
            summary = f"{plan.show(path)} already proposes this."
        else:
            subject = f"{paths.stem(target)} {edit.subject}"
            path = filing.new_note_path(plan, proposals.PATCH, subject, request.into)
            text = _proposal_text(plan, fields, edit.change, request.source)
            if not _changes_target(plan, path, text, target):
                summary = f"{plan.show(target)} has that already, so there is nothing to propose."
                return Outcome(summary, data={"proposal": None, "target": plan.show(target)})
            plan.write(path, text)
            summary = f"{plan.show(path)} proposes a change to {plan.show(target)}."
        data = {"proposal": plan.show(path), "target": plan.show(target)}
        return plan.finish(summary, apply, data)


def _edit_for(plan: Plan, target: str, request: Request) -> _Edit:
    kind = the_one_given({"section": request.section, "field": request.field, "link": request.link})
    if request.link is not None:
        return _link_edit(plan, target, request.link, request.text)
    if request.text is None:
        raise MnemoError(f"`text` is missing, and `{kind}` needs it")
    text = text_to_keep(request.text, "text")
    if request.section is not None:
        return _section_edit(text_to_keep(request.section, "section"), text)
    note = plan.open(target)
    assert note and request.field is not None
    return _field_edit(note, text_to_keep(request.field, "field"), text)


def _section_edit(section: str, text: str) -> _Edit:
    """Return the edit that appends Markdown to a section. Raise if some of it would be lost."""
    # A heading that follows shows whether the text leaves a code block or a comment open.
    page = NoteFile.new("", {}, f"## {operations.CHANGE_HEADING}", text, "## Next")
    if operations.change_in(page) != text:
        raise RefusedError(
            "`text` would not stay inside one section",
            hint="start its headings at `###`, and close its code blocks and comments",
        )
    return _Edit({"operation": operations.APPEND, "section": section}, text, section)


def _field_edit(note: NoteFile, key: str, text: str) -> _Edit:
    """Return the edit that sets a field. A single value is quoted if YAML would misread it."""
    if _needs_quotes(note, key, text):
        text = json.dumps(text, ensure_ascii=False)
    return _Edit({"operation": operations.UPDATE_FIELD, "field": key}, _fenced(text), key)


def _needs_quotes(note: NoteFile, key: str, text: str) -> bool:
    """Tell whether a field of one value would not get just `text`, as with `[soon]` or `null`.

    An empty field may become a list, so there only a text that is no YAML at all is quoted.
    """
    old_field = note.front_matter.field(key)
    if old_field is None or old_field.shape in ("list", "map"):
        return False
    copy = NoteFile(note.name, note.text)
    proposal = NoteFile.new("", {"field": key})
    try:
        operations.OPERATIONS[operations.UPDATE_FIELD](copy, proposal, _fenced(text))
    except RefusedError:
        return True
    return old_field.shape == "scalar" and copy.front_matter.text(key) != text


def _fenced(value: str) -> str:
    """Return a field's value as a code block, in which nothing is a heading or a comment."""
    fence = max(["``", *re.findall("`+", value)], key=len) + "`"
    return f"{fence}yaml\n{value}\n{fence}"


def _link_edit(plan: Plan, target: str, written: str, remark: str | None) -> _Edit:
    """Return the edit that adds a link to the note `written`, and after it any remark."""
    linked = find_note(plan.draft.gate, plan.workspace, written, "link")
    change = f"- {wikilink_to(plan.workspace, target, linked, 'link')}"
    if remark is not None:
        change += f": {prose.escaped_line(text_to_keep(remark, 'text'))}"
    return _Edit({"operation": operations.ADD_LINK}, change, paths.stem(linked))


def _open_twin(plan: Plan, fields: dict[str, str], change: str) -> str:
    """Return an open proposal that has these fields and this change, or "" if there is none."""
    workspace = plan.workspace
    for path in filing.notes_of_type(workspace, proposals.PATCH):
        front = workspace.front_matter(path)
        has_fields = all(front.text(key) == value.strip() for key, value in fields.items())
        if has_fields and proposals.is_open_patch(workspace, path):
            proposal = plan.open(path)
            if proposal and operations.change_in(proposal) == change:
                return path
    return ""


def _proposal_text(plan: Plan, edit: dict[str, str], change: str, source: str | None) -> str:
    fields = {"type": proposals.PATCH, "status": proposals.PROPOSED, **edit}
    fields |= {"created": plan.today, "updated": plan.today}
    if source is not None:
        fields["source"] = text_to_keep(source, "source")
    return NoteFile.new("", fields, f"## {operations.CHANGE_HEADING}", change).text


def _changes_target(plan: Plan, path: str, text: str, target: str) -> bool:
    """Try a proposal out as `patch apply` would, and tell whether it alters its target."""
    trial = Plan(Draft(plan.draft.gate, plan.draft.base), plan.folder)
    trial.write(path, text)
    patches.plan_patch(trial, path)
    trial.draft.verify()
    return target in trial.changes()
