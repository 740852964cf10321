"""The hook script of one clone, which runs after any hook that was there."""

import os

from mnemo.core.model.errors import MnemoError
from mnemo.setup.hooks import script
from mnemo.setup.hooks.files import HookFiles

# pre-commit and prek keep a hook that they replace under this name, and still run it.
LEGACY = ".legacy"


def add(files: HookFiles, path: str, workspace: str, *, is_shared: bool = False) -> str:
    """Make the git hook at `path` mnemo's own script, which checks the workspace.

    Another hook that is there is renamed, and runs first. Return its new path, or "" if there is
    none. `is_shared` means that all the user's repositories run this hook.
    """
    earlier = path + script.EARLIER
    text = files.text(path)
    if not script.is_own(text):
        if files.exists(path):
            _set_aside(files, path, earlier)
        text = script.SHEBANG
    hook_name = os.path.basename(path)
    text = script.with_check(text, workspace, hook_name, files.text(earlier), is_shared=is_shared)
    files.write(path, text)
    if files.exists(earlier):
        return earlier
    return ""


def _set_aside(files: HookFiles, path: str, earlier: str) -> None:
    """Rename somebody else's hook to `earlier`, unless that would overwrite a different one."""
    # An identical copy is normal: a tool that overwrote mnemo's hook has reinstalled its own.
    if files.exists(earlier) and files.text(earlier) != files.text(path):
        raise MnemoError(
            f"{path} and {earlier} both hold hooks that are not mnemo's",
            "merge them into one, then run this again",
        )
    files.rename(path, earlier)


def remove(files: HookFiles, path: str, workspace: str) -> bool:
    """Take the workspace's check out of mnemo's hook at `path`. Return whether it was there.

    If nothing else is left in the script, it is deleted, and the hook that it had replaced gets
    its name back.
    """
    text = files.text(path)
    if not script.checks(text, workspace):
        return False
    earlier = _find_earlier_hook(files, path)
    remainder = script.without_check(text, workspace)
    without_call_to_earlier = script.without_earlier(remainder)
    if without_call_to_earlier.strip() == script.SHEBANG.strip():
        if earlier:
            files.rename(earlier, path)
        else:
            files.remove(path)
    elif earlier or script.is_own(without_call_to_earlier):
        # The lines that run the earlier hook stay while there is one, or while the script is still
        # mnemo's, as when it checks another workspace too.
        files.write(path, remainder)
    else:
        # Only lines that the user added are left, and there is no earlier hook to run.
        files.write(path, without_call_to_earlier)
    return True


def _find_earlier_hook(files: HookFiles, path: str) -> str | None:
    """Return the path of the hook that was set aside for mnemo's script at `path`, if any."""
    # pre-commit may have renamed mnemo's script to `<hook>.legacy`, but not the earlier hook.
    for hook_path in (path, path.removesuffix(LEGACY)):
        if files.exists(hook_path + script.EARLIER):
            return hook_path + script.EARLIER
    return None
