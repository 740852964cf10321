"""Where a new proposal or receipt goes."""

from collections import Counter

from mnemo.core.index.ignored import is_ignored
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.roles import Role
from mnemo.features.vault.presets.closeout.proposals import PATCH, RECEIPT, is_absolute
from mnemo.features.vault.upkeep.naming import slug
from mnemo.features.vault.upkeep.plan import Plan

_FIRST_FOLDERS = {PATCH: "00_Inbox/Proposals", RECEIPT: "00_Inbox/Receipts"}
# Starts each file's name after the day, so that a proposal and a receipt never share a link's name.
_NAME_STARTS = {PATCH: "patch", RECEIPT: "read"}
# At four bytes a character, the name still fits the 255 bytes that file systems allow.
_MAX_SLUG_LENGTH = 50


def notes_of_type(workspace: Workspace, note_type: str) -> list[str]:
    """Return the maintained notes that have this `type`, in order."""
    notes = workspace.files_with(Role.CURATED)
    workspace.preload(notes)
    return [path for path in notes if workspace.front_matter(path).text("type") == note_type]


def new_note_path(plan: Plan, note_type: str, subject: str, into: str | None) -> str:
    """Return a free path for a proposal or a receipt, such as `2026-05-04-read-kiln-fuel.md`.

    It is in the folder `into`, from the vault's root, or else where the vault keeps such notes.
    """
    folder = _usual_folder(plan, note_type) if into is None else _named_folder(plan, into)
    name = slug(f"{_NAME_STARTS[note_type]} {subject}")[:_MAX_SLUG_LENGTH].rstrip("-")
    path = plan.free_path(paths.child(folder, f"{plan.today}-{name}"))
    _require_seen(plan, path)
    return path


def _named_folder(plan: Plan, written: str) -> str:
    folder = paths.join(plan.folder, paths.with_slashes(written))
    if folder is None or not paths.is_within(folder, plan.folder) or is_absolute(written):
        raise MnemoError(f"`into`: {written} is not a folder from the vault's root")
    return folder


def _usual_folder(plan: Plan, note_type: str) -> str:
    """Return the folder with the most notes of this type, archives aside, or else the default."""
    folders: Counter[str] = Counter()
    for path in notes_of_type(plan.draft.workspace, note_type):
        if not plan.layout.is_archived(path):
            folders[paths.parent(path)] += 1
    default = plan.layout.path(_FIRST_FOLDERS[note_type])
    return max(folders, key=folders.__getitem__, default=default)


def _is_ignored(plan: Plan, path: str) -> bool:
    if repository := plan.draft.gate.repository:
        # Git also knows the rules that are in no `.gitignore`.
        return bool(repository.git.ask("check-ignore", f"./{path}"))
    return is_ignored(plan.draft.workspace, path)


def _require_seen(plan: Plan, path: str) -> None:
    """Raise if a new note at `path` would be lost to `status`, the checks and the next command."""
    workspace = plan.draft.workspace
    hint = "name another folder with `--into`"
    if Role.CURATED not in workspace.scope.roles(path):
        raise MnemoError(f"{plan.show(path)} would be raw, a template, hidden or excluded", hint)
    for folder in paths.ancestors(path):
        if workspace.snapshot.is_file(folder):
            raise MnemoError(f"{plan.show(folder)} is a file", hint)
    if _is_ignored(plan, path):
        raise MnemoError(f"git would ignore {plan.show(path)}", hint)
