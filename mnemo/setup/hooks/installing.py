"""Adding mnemo to a clone's hooks, and taking it out. Both return a line for each thing done."""

import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager

from mnemo.core.edit.transaction import Draft, transaction
from mnemo.core.engine.gate import Gate
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.rewriting.settings_file import expecting_known_shape
from mnemo.setup.hooks import driver, local, script
from mnemo.setup.hooks.clone import NOT_ON_PATH, Clone, is_listed, skip_warning
from mnemo.setup.hooks.command import HOOKS, PRE_COMMIT, check_command
from mnemo.setup.hooks.managers.manager import Manager
from mnemo.setup.hooks.managers.scripts import TrackedScripts


def install(gate: Gate, *, may_share: bool = False) -> list[str]:
    """Make the clone's hooks run mnemo, and install merge drivers. Return lines to print.

    A folder of hooks that all the user's repositories share is refused, unless `may_share` is set.
    """
    with transaction(gate) as draft, _errors_as_cannot_read():
        clone = Clone(draft)
        if clone.is_shared and not may_share:
            raise MnemoError(
                f"`core.hooksPath` names {clone.folder}, whose hooks all your repositories share",
                "add `--global` to install there, or give this repository its own hooks with "
                "`git config core.hooksPath .git/hooks`",
            )
        lines = []
        manager = clone.manager
        if manager and not clone.is_checked_apart_from(manager, PRE_COMMIT):
            lines += _add_to_manager(manager, clone, draft)
        for hook in HOOKS:
            lines.append(_add_own_script(clone, hook))
        merge_drivers = driver.needed_drivers(draft.base.scope)
        for merge_driver in merge_drivers:
            driver.add_attributes(draft, merge_driver)
        draft.apply()
        for merge_driver in merge_drivers:
            driver.configure(gate, merge_driver)
            attributes_file = paths.from_folder(draft.location(driver.ATTRIBUTES_FILE))
            lines.append(f"Installed {merge_driver.title}; commit {attributes_file}")
    return lines


def _add_own_script(clone: Clone, hook: str) -> str:
    """Install or renew mnemo's script for one git hook, and return a line to print.

    Nothing is installed if the hook already calls mnemo some other way, as through husky.
    """
    path = clone.own_path(hook)
    if name := clone.configured_hook(hook):
        return f"git's setting hook.{name} runs mnemo for {hook}"
    why_not_run = clone.obstacle(hook)
    if why_not_run == NOT_ON_PATH:
        return f"{hook} fails until `mnemo` is on PATH, where pipx or `uv tool` can put it"
    if not why_not_run and not script.is_own(clone.files.text(path)):
        return f"{paths.from_folder(clone.path(hook))} runs mnemo"
    if clone.is_tracked:
        # mnemo's script holds a path of this machine's, so it must not go into a committed file.
        raise MnemoError(f"the hook would not run: {why_not_run}", "repair that file")
    earlier = local.add(clone.files, path, clone.workspace, is_shared=clone.is_shared)
    line = f"Installed {paths.from_folder(path)}"
    if earlier:
        line += f"; {os.path.basename(earlier)} runs first"
    return line


def _add_to_manager(manager: Manager, clone: Clone, draft: Draft) -> list[str]:
    """Add mnemo to the settings of the hook manager, such as husky. Return lines to print.

    Settings that cannot be edited give only a warning, since mnemo's own script is installed
    instead. That cannot be done if the hooks are committed files, so then it is an error.
    """
    if clone.is_tracked:
        # mnemo's first release put its script, with a local path in it, into committed hooks.
        _remove_own_scripts(clone)
    try:
        with expecting_known_shape(f"edit {manager.path}"):
            for hook in HOOKS:
                if not manager.runs_mnemo(hook):
                    manager.add(hook)
                manager.renew(hook)
    except MnemoError as error:
        advice = f"add `{check_command(clone.workspace)}` to its {' and '.join(HOOKS)} hooks"
        if clone.is_tracked:
            raise MnemoError(str(error), advice) from None
        # Drop the edits for any hook that was added before the failure.
        draft.writes.clear()
        return [f"Warning: {error}. {manager.name} may overwrite mnemo's hook, so {advice}"]
    if isinstance(manager, TrackedScripts):
        for hook in HOOKS:
            draft.make_executable(paths.child(manager.path, hook))
    lines = []
    if draft.writes:
        files = shlex.join(paths.from_folder(draft.location(path)) for path in draft.writes)
        lines.append(f"Added mnemo to {manager.name}. Share that with: git add {files}")
        if manager.remark:
            lines.append(manager.remark)
    for hook in HOOKS:
        if warning := skip_warning(manager, hook):
            lines.append(f"Warning: {warning}")
    return list(dict.fromkeys(lines))


def uninstall(gate: Gate, *, may_share: bool = False) -> list[str]:
    """Take mnemo out of the clone's hooks, and remove merge drivers. Return lines to print.

    Hooks that all the user's repositories share are left alone, unless `may_share` is set.
    """
    with transaction(gate) as draft, _errors_as_cannot_read():
        clone = Clone(draft)
        lines = []
        if may_share or not clone.is_shared:
            lines += _remove_own_scripts(clone)
        for manager in clone.managers:
            for hook in HOOKS:
                if is_listed(manager, hook):
                    manager.remove(hook)
        for path in draft.writes:
            lines.append(f"Removed mnemo from {path}")
        if warning := _what_still_runs_mnemo(clone):
            lines.append(warning)
        draft.apply()
        for merge_driver in driver.all_drivers(draft.base.scope):
            if driver.unconfigure(gate, merge_driver):
                lines.append(f"Removed {merge_driver.title}")
    return lines


def _what_still_runs_mnemo(clone: Clone) -> str:
    """Return a line about what will go on running mnemo after uninstalling, or "" if nothing."""
    for manager in clone.managers:
        if any(is_listed(manager, hook) for hook in HOOKS):
            return f"{manager.path} still runs mnemo, in words of your own; remove those by hand"
    shown_path = paths.from_folder(clone.path(PRE_COMMIT))
    # An obstacle is a reason why git would not run mnemo, as is intended here.
    if clone.obstacle(PRE_COMMIT):
        # This workspace is no longer checked, but another may be.
        if script.checks_any_workspace(clone.files.text(clone.own_path(PRE_COMMIT))):
            return f"{shown_path} has other lines that run mnemo, and those stay"
        return ""
    remedy = "edit it by hand"
    if clone.is_shared:
        remedy = "add `--global`"
    elif clone.manager and clone.manager.install_command:
        remedy = f"run `{clone.manager.install_command}`"
    return f"{shown_path} still runs mnemo; {remedy}"


def _remove_own_scripts(clone: Clone) -> list[str]:
    """Take this workspace's check out of each of mnemo's own scripts. Return lines to print."""
    lines = []
    for hook in HOOKS:
        for path in (clone.path(hook), clone.path(hook) + local.LEGACY):
            if local.remove(clone.files, path, clone.workspace):
                lines.append(f"Removed mnemo from {paths.from_folder(path)}")
    return lines


@contextmanager
def _errors_as_cannot_read() -> Iterator[None]:
    """Turn an `OSError` into a message for the user that names the file."""
    try:
        yield
    except OSError as error:
        raise MnemoError(f"cannot read {error.filename}: {error.strerror}") from None
