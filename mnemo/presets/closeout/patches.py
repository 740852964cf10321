"""Validating and applying a patch proposal."""

import os
import re
from collections.abc import Callable

from mnemo.engine.gate import Gate
from mnemo.extract.formats.obsidian.wikilinks import WIKILINK_PATTERN, split_wikilink
from mnemo.index.layout import fold
from mnemo.index.scope import Role
from mnemo.model import paths
from mnemo.model.errors import MnemoError, RefusedError
from mnemo.model.findings import Outcome
from mnemo.presets.closeout import CLOSEOUT, proposals
from mnemo.presets.upkeep.locate import vault_gate
from mnemo.presets.upkeep.notefile import NoteFile
from mnemo.presets.upkeep.plan import Plan, planning

_CHANGE, _LINKS, _APPLIED = "Proposed change", "Links", "applied"
_UPDATE_FIELD = "update_frontmatter_field"
_WHOLE_FORMS = {"list": "bullets or `[a, b]`", "map": "`{a: 1, b: 2}`"}


def validate_patch(gate: Gate, written: str) -> Outcome:
    return apply_patch(gate, written, apply=False)._replace(changes=(), diff=())


def apply_patch(gate: Gate, written: str, *, apply: bool) -> Outcome:
    with vault_gate(gate, CLOSEOUT) as vault, planning(vault) as plan:
        path = _proposal(plan, written)
        shown, front = plan.show(path), plan.workspace.front(path)
        if front.text("status") == _APPLIED:
            return Outcome(f"{shown} is already applied.")
        target = _checked_target(plan, path)
        _require_inside(plan, front.text("target_note"), target)
        proposal, note = plan.open(path), plan.open(target)
        assert proposal and note
        _OPERATIONS[front.text("operation")](note, proposal, _change(proposal))
        sets_date = (front.text("operation"), front.text("field")) == (_UPDATE_FIELD, "updated")
        plan.save(target, note, "" if sets_date else plan.today)
        proposal.set("status", _APPLIED)
        plan.save(path, proposal, plan.today)
        summary = f"{shown} {'is applied to' if apply else 'is valid for'} {plan.show(target)}."
        return plan.finish(summary, apply, {"target": plan.show(target)})


def _require_inside(plan: Plan, written: str, target: str) -> None:
    """An absolute path that only ends like a note's is another file."""
    if proposals.is_absolute(written):
        name, top = written.removesuffix(".md"), plan.draft.gate.top
        from_root = os.path.join(top, plan.folder, name.lstrip("/"))
        meant = (os.path.realpath(f"{each}.md") for each in (os.path.expanduser(name), from_root))
        if os.path.realpath(os.path.join(top, target)) not in meant:
            raise RefusedError(f"`target_note`: {written} is not in this vault")


def _proposal(plan: Plan, written: str) -> str:
    gate, workspace = plan.draft.gate, plan.workspace
    options = (paths.join(folder, gate.relative(written)) for folder in (gate.start, plan.folder))
    found = (each for path in options if path and (each := workspace.find(path)))
    path = next((path for path, _ in found if Role.CURATED in workspace.roles(path)), None)
    if path is None:
        raise MnemoError(f"{written} is not a note of this vault")
    front = workspace.front(path)
    if front.error:
        raise RefusedError(f"{written}: the front matter is malformed: {front.error.text}")
    if front.text("type") != proposals.PATCH:
        raise RefusedError(f"{written}: `type` is not `{proposals.PATCH}`")
    return path


def _checked_target(plan: Plan, path: str) -> str:
    workspace, shown = plan.workspace, plan.show(path)
    front = workspace.front(path)
    if not proposals.is_open_patch(workspace, path):
        raise RefusedError(f"{shown}: `status` is not `{proposals.PROPOSED}`")
    if front.text("operation") not in _OPERATIONS:
        raise RefusedError(f"{shown}: `operation` must be one of: {', '.join(_OPERATIONS)}")
    if workspace.secrets(path) or workspace.note(path).is_transcript:
        raise RefusedError(
            f"{shown} holds a {'secret' if workspace.secrets(path) else 'transcript'}"
        )
    target = proposals.patch_target(workspace, path)
    if stale := proposals.staleness(workspace, path):
        now = target and proposals.content_hash(workspace.text(target))
        hint = f"review the change against the note, whose hash is now {now}" if now else ""
        raise RefusedError(f"{shown}: `{stale.field}`: {stale.cause}", hint=hint)
    return target


def _change(proposal: NoteFile) -> str:
    section = proposal.section(_CHANGE)
    text = "\n".join(proposal.lines[section.start : section.end] if section else ()).strip("\n")
    if not text.strip():
        raise RefusedError(f"{proposal.name} has no text under `## {_CHANGE}`")
    return text.rstrip()


def _unfenced(change: str) -> str:
    fenced = re.fullmatch(r"(?s)(`{3,})\w*\n(.*)\n\1|`([^`]+)`", change.strip())
    return (fenced[2] or fenced[3] if fenced else change).strip()


def _required(proposal: NoteFile, key: str) -> str:
    if not (value := proposal.front.text(key)):
        raise RefusedError(f"{proposal.name}: `{key}` is missing")
    return value


def _append(note: NoteFile, title: str, change: str) -> None:
    section = note.section(title)
    if section is None:
        raise RefusedError(f"{note.name} has no section `{title}`")

    def outline() -> list[str]:
        return [each.title for each in note.sections() if each.level <= section.level]

    before = outline()
    note.insert(section.end if change.startswith("#") else section.own_end, change.split("\n"))
    if outline() != before:
        raise RefusedError(f"the change would not stay inside the section `{title}` of {note.name}")


def _append_to_section(note: NoteFile, proposal: NoteFile, change: str) -> None:
    _append(note, _required(proposal, "section").lstrip("# "), change)


def _update_frontmatter_field(note: NoteFile, proposal: NoteFile, change: str) -> None:
    key = _required(proposal, "field")
    field = note.front.field(key)
    if field is None:
        raise RefusedError(f"{note.name} has no front matter field `{key}`")
    value = _unfenced(change).removeprefix(f"{key}:").strip()
    lines = [line.strip() for line in value.split("\n") if line.strip()]
    if field.shape != "scalar" and all(line.startswith(("- ", "* ")) for line in lines):
        note.set(key, [_unquoted(line[2:].strip()) for line in lines])
    elif "\n" in value:
        raise RefusedError(f"{proposal.name}: the new `{key}` must be on one line, or be bullets")
    elif re.fullmatch(WIKILINK_PATTERN, value) or re.match(
        r"[^\"'\[{].*(?:: | #)|[#*&!|>%@]", value
    ):
        # As YAML this would not be the text that was meant.
        note.set(key, value)
    else:
        note.set_source(key, value)
    now = note.front.field(key)
    if field.shape in _WHOLE_FORMS and (now is None or now.shape != field.shape):
        raise RefusedError(
            f"{proposal.name}: `{key}` is a {field.shape} in {note.name}, and the change is not",
            hint=f"write all that it is to hold, as {_WHOLE_FORMS[field.shape]}",
        )


def _unquoted(item: str) -> str:
    quoted = re.fullmatch(r"\"[^\"\\]*\"|'[^']*'", item)
    return item[1:-1] if quoted else item


def _add_wikilink(note: NoteFile, proposal: NoteFile, change: str) -> None:
    text = re.sub(r"\A[-*+] ", "", _unfenced(change))
    found = re.findall(WIKILINK_PATTERN, text)
    if len(found) != 1 or "\n" in text:
        raise RefusedError(f"{proposal.name}: the change must be one line with one wikilink")
    present = re.findall(WIKILINK_PATTERN, "\n".join(note.body(_LINKS)))
    if fold(split_wikilink(found[0])[0]) not in (fold(split_wikilink(each)[0]) for each in present):
        _append(note, _LINKS, f"- {text}")


_OPERATIONS: dict[str, Callable[[NoteFile, NoteFile, str], None]] = {
    "append_to_section": _append_to_section,
    _UPDATE_FIELD: _update_frontmatter_field,
    "add_wikilink": _add_wikilink,
}
