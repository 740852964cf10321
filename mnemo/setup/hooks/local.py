"""The hook script of one clone, which runs after any hook that was there."""

import os

from mnemo.core.model.errors import MnemoError
from mnemo.setup.hooks import script
from mnemo.setup.hooks.files import HookFiles

# pre-commit and prek keep a hook that they replace under this name, and still run it.
LEGACY = ".legacy"


def add(files: HookFiles, path: str, workspace: str, *, is_shared: bool = False) -> str:
    """Make the hook at `path` mnemo's own script, which checks the workspace.

    Another hook that is there is renamed, and runs first. Return its path, or "" if there is none.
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
    # Whatever overwrote mnemo's hook has most often written its own again.
    if files.exists(earlier) and files.text(earlier) != files.text(path):
        raise MnemoError(
            f"{path} and {earlier} both hold hooks that are not mnemo's",
            "merge them into one, then run this again",
        )
    files.rename(path, earlier)


def remove(files: HookFiles, path: str, workspace: str) -> bool:
    """Take the workspace's check out of mnemo's script at `path`. Return whether it was there.

    If nothing else is left in the script, it goes, and the earlier hook gets its name back.
    """
    text = files.text(path)
    if not script.checks(text, workspace):
        return False
    earlier = _find_earlier_hook(files, path)
    remainder = script.without_check(text, workspace)
    bare_remainder = script.without_earlier(remainder)
    if bare_remainder.strip() == script.SHEBANG.strip():
        if earlier:
            files.rename(earlier, path)
        else:
            files.remove(path)
    elif earlier or script.is_own(bare_remainder):
        # The lines that run the earlier hook are still in use.
        files.write(path, remainder)
    else:
        files.write(path, bare_remainder)
    return True


def _find_earlier_hook(files: HookFiles, path: str) -> str | None:
    """Return the path of the hook that was set aside for mnemo's script at `path`, if any."""
    # A framework that renames mnemo's script leaves the earlier hook under its first name.
    for hook_path in (path, path.removesuffix(LEGACY)):
        if files.exists(hook_path + script.EARLIER):
            return hook_path + script.EARLIER
    return None
