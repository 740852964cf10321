"""Adding mnemo to a clone's hooks, and taking it out. Both give a line for each thing done."""

import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager

from mnemo.edit.transaction import Draft, transaction
from mnemo.engine.gate import Gate
from mnemo.model import paths
from mnemo.model.errors import MnemoError
from mnemo.setup.hooks import driver, local, script
from mnemo.setup.hooks.clone import NOT_ON_PATH, Clone, is_listed
from mnemo.setup.hooks.command import HOOKS, check_command
from mnemo.setup.hooks.managers import Manager, TrackedScripts


def install(gate: Gate, *, may_share: bool = False) -> list[str]:
    with transaction(gate) as draft, _named_errors():
        clone = Clone(draft)
        if clone.is_shared and not may_share:
            raise MnemoError(
                f"`core.hooksPath` names {clone.folder}, whose hooks all your repositories share",
                "add `--global` to install there, or give this repository its own hooks with "
                "`git config core.hooksPath .git/hooks`",
            )
        manager = clone.manager
        lines = list(_add_to(manager, clone, draft)) if manager else []
        lines += (_add_own_script(clone, hook) for hook in HOOKS)
        attributes = driver.add_attributes(draft)
        draft.apply()
        if attributes:
            driver.configure(gate)
            lines.append(f"Installed the store's merge driver; commit {attributes}")
    return lines


def _add_own_script(clone: Clone, hook: str) -> str:
    """Unless a manager's hook reaches mnemo already."""
    path, obstacle = clone.own_path(hook), clone.obstacle(hook)
    if obstacle == NOT_ON_PATH:
        return f"{hook} fails until `mnemo` is on PATH, where pipx or `uv tool` can put it"
    if not obstacle and not script.is_own(clone.files.text(path)):
        return f"{paths.from_folder(clone.path(hook))} runs mnemo"
    if clone.is_tracked:
        raise MnemoError(f"the hook would not run: {obstacle}", "repair that file")
    earlier = local.add(clone.files, path, clone.workspace, is_shared=clone.is_shared)
    kept = f"; {os.path.basename(earlier)} runs first" if earlier else ""
    return f"Installed {paths.from_folder(path)}{kept}"


def _add_to(manager: Manager, clone: Clone, draft: Draft) -> Iterator[str]:
    if clone.is_tracked:
        # The first release put its script, with a path of this machine's, there too.
        _remove_own_scripts(clone)
    try:
        for hook in HOOKS:
            if not manager.has(hook):
                manager.add(hook)
    except MnemoError as error:
        advice = f"add `{check_command(clone.workspace)}` to its {' and '.join(HOOKS)} hooks"
        if clone.is_tracked:
            raise MnemoError(str(error), advice) from None
        draft.writes.clear()
        yield f"Warning: {error}. {manager.name} may overwrite mnemo's hook, so {advice}"
        return
    if isinstance(manager, TrackedScripts):
        for hook in HOOKS:
            draft.make_executable(paths.child(manager.path, hook))
    if draft.writes:
        files = shlex.join(paths.from_folder(draft.location(each)) for each in draft.writes)
        yield f"Added mnemo to {manager.name}. Share that with: git add {files}"


def uninstall(gate: Gate, *, may_share: bool = False) -> list[str]:
    with transaction(gate) as draft, _named_errors():
        clone = Clone(draft)
        lines = _remove_own_scripts(clone) if may_share or not clone.is_shared else []
        for manager in clone.managers:
            for hook in HOOKS:
                if is_listed(manager, hook):
                    manager.remove(hook)
        lines += (f"Removed mnemo from {path}" for path in draft.writes)
        lines += _what_still_runs(clone)
        draft.apply()
        if driver.unconfigure(gate):
            lines.append("Removed the store's merge driver")
    return lines


def _what_still_runs(clone: Clone) -> list[str]:
    for manager in clone.managers:
        if any(is_listed(manager, hook) for hook in HOOKS):
            return [f"{manager.path} still runs mnemo, in words of your own; remove those by hand"]
    is_kept = "\nmnemo_check " in clone.files.text(clone.own_path(HOOKS[0]))
    shown = paths.from_folder(clone.path(HOOKS[0]))
    if clone.obstacle(HOOKS[0]):
        return [f"{shown} has other lines that run mnemo, and those stay"] if is_kept else []
    remedy = "edit it by hand"
    if clone.is_shared:
        remedy = "add `--global`"
    elif clone.manager and clone.manager.activation:
        remedy = f"run `{clone.manager.activation}`"
    return [f"{shown} still runs mnemo; {remedy}"]


def _remove_own_scripts(clone: Clone) -> list[str]:
    lines = []
    for hook in HOOKS:
        for path in (clone.path(hook), clone.path(hook) + local.LEGACY):
            if local.remove(clone.files, path, clone.workspace):
                lines.append(f"Removed mnemo from {paths.from_folder(path)}")
    return lines


@contextmanager
def _named_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MnemoError(f"cannot read {error.filename}: {error.strerror}") from None
