"""`mnemo vault log`: adding an entry to a wiki's log. No line that is there is changed."""

import re

from mnemo.core.config.patterns import is_glob
from mnemo.core.engine.gate import Gate
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Outcome
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import first_and_others
from mnemo.features.vault import links
from mnemo.features.vault.upkeep import inputs, prose
from mnemo.features.vault.upkeep.locate import vault_gate
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.features.vault.upkeep.plan import Plan, planning
from mnemo.features.vault.wiki.log_page import LogPage

_OPERATION = r"[\w+/-]+(?: [\w+/()-]+)*"


class _Logged(inputs.Strict):
    operation: str
    text: str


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
        if not LogPage(plan.draft.workspace, path, note).add(operation, text):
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
