"""Adding mnemo to a clone's hooks, and taking it out. Both give a line for each thing done."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from mnemo.edit.transaction import Draft, transaction
from mnemo.engine.gate import Gate
from mnemo.model import paths
from mnemo.model.errors import MnemoError
from mnemo.setup.hooks import local
from mnemo.setup.hooks.clone import NOT_ON_PATH, Clone, is_listed
from mnemo.setup.hooks.command import HOOKS, check_command
from mnemo.setup.hooks.managers import Manager, TrackedScripts


def install(gate: Gate, *, may_share: bool = False) -> Iterator[str]:
    with transaction(gate) as draft, _named_errors():
        clone = Clone(draft)
        if clone.is_shared and not may_share:
            raise MnemoError(
                f"`core.hooksPath` names {clone.folder}, whose hooks all your repositories share",
                "add `--global` to install there, or give this repository its own hooks with "
                "`git config core.hooksPath .git/hooks`",
            )
        if manager := clone.manager:
            yield from _add_to(manager, clone, draft)
        for hook in HOOKS:
            path, obstacle = clone.own_path(hook), clone.obstacle(hook)
            is_current = not obstacle and not local.is_own(local.read(path))
            if obstacle == NOT_ON_PATH:
                yield f"{hook} fails until `mnemo` is on PATH, where pipx or `uv tool` can put it"
            elif is_current:
                yield f"{paths.from_folder(clone.path(hook))} runs mnemo"
            elif clone.is_tracked:
                raise MnemoError(f"the hook will not run: {obstacle}", "repair that file")
            else:
                os.makedirs(clone.folder, exist_ok=True)
                earlier = local.add(path, clone.workspace, is_shared=clone.is_shared)
                kept = f"; {os.path.basename(earlier)} runs first" if earlier else ""
                yield f"Installed {paths.from_folder(path)}{kept}"


def _add_to(manager: Manager, clone: Clone, draft: Draft) -> Iterator[str]:
    if clone.is_tracked:
        # The first release put its script, with a path of this machine's, there too.
        list(_remove_own_scripts(clone))
    try:
        for hook in HOOKS:
            if not manager.has(hook):
                manager.add(hook)
    except MnemoError as error:
        advice = f"add `{check_command(clone.workspace)}` to its {' and '.join(HOOKS)} hooks"
        if clone.is_tracked:
            raise MnemoError(str(error), advice) from None
        yield f"Warning: {error}. {manager.name} may overwrite mnemo's hook, so {advice}"
        return
    draft.apply()
    if isinstance(manager, TrackedScripts):
        for hook in HOOKS:
            location = os.path.join(clone.top, manager.path, hook)
            os.chmod(location, os.stat(location).st_mode | 0o111)
    if draft.writes:
        files = " ".join(paths.from_folder(os.path.join(clone.top, each)) for each in draft.writes)
        yield f"Added mnemo to {manager.name}. Share that with: git add {files}"


def uninstall(gate: Gate, *, may_share: bool = False) -> Iterator[str]:
    with transaction(gate) as draft, _named_errors():
        clone = Clone(draft)
        if may_share or not clone.is_shared:
            yield from _remove_own_scripts(clone)
        for manager in clone.managers:
            for hook in HOOKS:
                if is_listed(manager, hook):
                    manager.remove(hook)
        draft.apply()
        yield from (f"Removed mnemo from {path}" for path in draft.writes)
        for manager in clone.managers:
            if any(is_listed(manager, hook) for hook in HOOKS):
                yield f"{manager.path} still runs mnemo, in words of your own; remove those by hand"
                return
        if not clone.obstacle(HOOKS[0]):
            owner = clone.manager and clone.manager.activation
            remedy = "add `--global`" if clone.is_shared else owner and f"run `{owner}`"
            shown = paths.from_folder(clone.path(HOOKS[0]))
            yield f"{shown} still runs mnemo; {remedy or 'edit it by hand'}"


def _remove_own_scripts(clone: Clone) -> Iterator[str]:
    for hook in HOOKS:
        for path in (clone.path(hook), clone.path(hook) + local.LEGACY):
            if local.remove(path, clone.workspace):
                yield f"Removed mnemo from {paths.from_folder(path)}"


@contextmanager
def _named_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MnemoError(f"cannot write {error.filename}: {error.strerror}") from None
