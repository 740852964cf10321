"""The hook script of one clone, which runs after any hook that was there."""

import os

from mnemo.model.errors import MnemoError
from mnemo.setup.hooks import script
from mnemo.setup.hooks.files import HookFiles

# pre-commit and prek keep a hook that they replace under this name, and still run it.
LEGACY = ".legacy"


def add(files: HookFiles, path: str, workspace: str, *, is_shared: bool = False) -> str:
    """Gives the hook that runs first, if there is one."""
    existing, earlier = files.text(path), path + script.EARLIER
    if not script.is_own(existing):
        if files.exists(path):
            _set_aside(files, path, earlier)
        existing = script.SHEBANG
    name = os.path.basename(path)
    text = script.with_check(existing, workspace, name, files.text(earlier), is_shared=is_shared)
    files.write(path, text)
    return earlier if files.exists(earlier) else ""


def _set_aside(files: HookFiles, path: str, earlier: str) -> None:
    # Whatever overwrote mnemo's hook has most often written its own again.
    if files.exists(earlier) and files.text(earlier) != files.text(path):
        raise MnemoError(
            f"{path} and {earlier} both hold hooks that are not mnemo's",
            "merge them into one, then run this again",
        )
    files.rename(path, earlier)


def remove(files: HookFiles, path: str, workspace: str) -> bool:
    """Gives whether it was there."""
    text = files.text(path)
    if not script.checks(text, workspace):
        return False
    # A framework that renames the hook leaves the earlier one under its first name.
    names = (path + script.EARLIER, path.removesuffix(LEGACY) + script.EARLIER)
    earlier = next(filter(files.exists, names), None)
    rest = script.without_check(text, workspace)
    own_lines = script.without_earlier(rest)
    if own_lines.strip() != script.SHEBANG.strip():
        is_in_use = earlier or script.is_own(own_lines)
        files.write(path, rest if is_in_use else own_lines)
    elif earlier:
        files.rename(earlier, path)
    else:
        files.remove(path)
    return True
