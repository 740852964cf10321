"""The command that a tracked file gets, and finding it in a script."""

import posixpath
import re
import shlex

HOOKS = ("pre-commit", "pre-merge-commit")
_CALL = r"""(?m)^[^#\n]*?(?<![\w-])mnemo(?:\.exe)?["']? ((?:-\S+ \S+ )*check\b[^\n;|&]*)"""
_FOLDER = r"""(?:--workspace|-C|\bcd)[ =]+('[^']*'|"[^"]*"|[^\s;&|]+)"""
# Nothing below such a line runs.
END_OF_SCRIPT = r"(?m)^(?:exit\b|exec (?![0-9]*[<>])).*\n?"


def check_command(workspace: str) -> str:
    """It has no path of this machine's, so every clone needs `mnemo` on its PATH."""
    return f"mnemo check --workspace {shlex.quote(workspace)}" if workspace else "mnemo check"


def guard(workspace: str) -> str:
    """The same, to stand before other commands."""
    return f"{check_command(workspace)} || exit $?"


def reachable(script: str) -> str:
    end = re.search(END_OF_SCRIPT, script)
    return script[: end.end()] if end else script


def calls_check(script: str, workspace: str) -> bool:
    for call in re.finditer(_CALL, reachable(script)):
        folder = re.search(_FOLDER, call[0])
        if posixpath.normpath(folder[1].strip("'\"") if folder else ".") == (workspace or "."):
            return True
    return False
