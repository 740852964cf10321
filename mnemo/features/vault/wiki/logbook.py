"""`mnemo vault log`: adding an entry to a wiki's log. No line that is there is changed."""

import re
from datetime import date, datetime
from typing import NamedTuple

from mnemo.core.config.patterns import is_glob
from mnemo.core.engine.gate import Gate
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Outcome
from mnemo.core.model.roles import Role
from mnemo.core.model.text import Lines
from mnemo.core.model.wording import first_and_others
from mnemo.features.ledger.names import frozen_entries
from mnemo.features.vault import links
from mnemo.features.vault.upkeep import inputs, prose
from mnemo.features.vault.upkeep.locate import vault_gate
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.features.vault.upkeep.plan import Plan, planning
from mnemo.features.vault.wiki.log_forms import LogForm
from mnemo.prose.dates import possible_days
from mnemo.prose.entries import DATED

_FIRST_ENTRY = "## [2026-05-04] ingest | Title"
_OPERATION = r"[\w+/-]+(?: [\w+/()-]+)*"


class _Logged(inputs.Strict):
    operation: str
    text: str


class _Entry(NamedTuple):
    """The lines of a dated entry, counted from 0. `end` is the line after its last."""

    day: date
    start: int
    end: int


def log_operation(
    gate: Gate, operation: str, text: str, file: str | None, *, apply: bool
) -> Outcome:
    """Add an entry for today to the vault's log. Without `apply`, only plan it."""
    inputs.refuse_secrets(_Logged(operation=operation, text=text))
    operation, text = operation.strip(), prose.escaped_line(text).removeprefix("\\")
    if not re.fullmatch(_OPERATION, operation):
        raise MnemoError("`operation` must be a word or two, such as `ingest` or `lint`")
    if not text:
        raise MnemoError("`text` is empty", "say in one line what was done")
    with vault_gate(gate) as vault, planning(vault) as plan:
        path = _log_path(plan, file)
        note = plan.open(path) or NoteFile(plan.show(path), "# Log\n")
        entries = _entries(plan.draft.workspace, path, note.lines)
        if not _add(note, entries, operation, text):
            return plan.finish(f"{plan.show(path)} has that entry for today already.", apply)
        plan.write(path, note.text)
        verb = "Added" if apply else "Would add"
        return plan.finish(f"{verb} an entry to {plan.show(path)}.", apply)


def _log_path(plan: Plan, file: str | None) -> str:
    """Return the log that `file` names, or else the vault's only one, which may not exist yet.

    One that `vault.logs` lists by name comes before those that a glob matches, such as archives.
    """
    layout, workspace = plan.layout, plan.draft.workspace
    if file is not None:
        gate = plan.draft.gate
        path = paths.join(gate.start, gate.relative(file)) or ""
        if not layout.is_log(path) or not layout.is_note(path):
            raise MnemoError(f"`file` is {file}, which `vault.logs` does not list")
        return links.as_stored(workspace, path)
    named = [layout.path(log) for log in layout.settings.logs if not is_glob(log)]
    logs = [links.as_stored(workspace, path) for path in named if layout.is_note(path)]
    logs = logs or [path for path in workspace.files_with(Role.LOG) if layout.is_log(path)]
    if not logs:
        raise MnemoError("this vault has no log", 'add logs = ["log.md"] under [vault]')
    if len(logs) > 1:
        listed = first_and_others([plan.show(path) for path in logs], "file")
        raise MnemoError(f"this vault has several logs: {listed}", "name one with `--file`")
    return logs[0]


def _entries(workspace: Workspace, path: str, lines: list[str]) -> list[_Entry]:
    """Return a log's dated entries, from its top down."""
    if failure := workspace.failure(path):
        raise MnemoError(f"cannot read {workspace.show(path)}: {failure.cause}")
    positions = Lines(workspace.text(path))
    entries = []
    for _, entry in frozen_entries(workspace, path, with_drafts=True):
        if entry.kind == DATED and (days := possible_days(entry.id)):
            start, _ = positions.position(entry.start)
            end, _ = positions.position(entry.until - 1)
            while end > start and _is_gap(lines[end - 1]):
                end -= 1
            entries.append(_Entry(max(days), start - 1, end))
    return sorted(entries, key=lambda entry: entry.start)


def _add(note: NoteFile, entries: list[_Entry], operation: str, text: str) -> bool:
    """Put a new entry beside the newest, and in its form. Return False if it is there already."""
    now = datetime.now().astimezone()
    lines = note.lines
    if not entries:
        form = LogForm([_FIRST_ENTRY])
        note.insert(len(lines), [form.stamp(now) + form.after_stamp(operation, text)])
        return True
    is_newest_first = entries[0].day > entries[-1].day
    newest = entries[0] if is_newest_first else entries[-1]
    form = LogForm(lines[newest.start : newest.end])
    words = form.after_stamp(operation, text)
    for entry in entries:
        if entry.day == now.date() and any(
            line.endswith(words) for line in lines[entry.start : entry.end]
        ):
            return False

    if form.is_day_block and newest.day == now.date():
        note.insert(newest.end, [words])
        return True
    new = [form.stamp(now), "", words] if form.is_day_block else [form.stamp(now) + words]
    gap = _gap_between(entries[:2] if is_newest_first else entries[-2:], lines)
    if is_newest_first:
        note.splice(newest.start, newest.start, [*new, *gap])
    else:
        note.splice(newest.end, newest.end, [*gap, *new])
    return True


def _is_gap(line: str) -> bool:
    """Tell whether a line is blank, or is a rule."""
    return not line.strip(" -*_")


def _gap_between(entries: list[_Entry], lines: list[str]) -> list[str]:
    """Return the blank lines and rules that stand between two entries. With one, guess them."""
    start = end = entries[-1].start
    if len(entries) == 1:
        return [] if re.match(r"[-*+] |\|", lines[end]) else [""]
    while _is_gap(lines[start - 1]):
        start -= 1
    return lines[start:end]
