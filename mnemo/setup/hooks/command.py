"""The command that a tracked file gets, and finding it in a script."""

import contextlib
import json
import posixpath
import re
import shlex
from collections.abc import Callable, Iterator

PRE_COMMIT = "pre-commit"
HOOKS = (PRE_COMMIT, "pre-merge-commit")
# A line up to the end of a call that is in no comment, such as `cd docs && mnemo -C a check -q`.
_CALL = r"""(?m)^[^#\n]*?(?<![\w-])mnemo(?:\.exe)?["']? ((?:-\S+ \S+ )*check\b[^\n;|&]*)"""
# The folder in `--workspace docs`, `-C 'my docs'` or `cd docs`.
_FOLDER = r"""(?:--workspace|-C|\bcd)[ =]+('[^']*'|"[^"]*"|[^\s;&|]+)"""
# A call that is only the text of an `echo`, and what may follow one to lose its status.
_ONLY_PRINTED = r"\b(?:echo|printf) [^;|&]*mnemo[^;|&]*$"
_PIPE = r"(?:&[0-9] *)?\|(?!\|)"
_FORGIVEN = r"(?:&[0-9] *)?\|\| *(?:true\b|:|exit 0)"
# Nothing below an unindented `exit` or `exec` runs, unless it only redirects, as `exec 1>&2` does.
_END_OF_SCRIPT = r"(?m)^(?:exit\b|exec (?![0-9]*[<>])).*\n?"
# A word with a slash in it, such as `scripts/check.sh`.
_PATH_IN_SCRIPT = r"[\w.-]+(?:/[\w.-]+)+"
# `npm run docs:check`, `yarn lint` or `pnpm -s run lint`.
_PACKAGE_SCRIPT = r"\b(?:npm|pnpm|yarn|bun)(?: -\S+)*(?: run)?(?: -\S+)* ([\w:.-]+)"


def check_command(workspace: str) -> str:
    """Return the shell command that checks a workspace, for a file that all clones share.

    It has no path of this machine's, so every clone needs `mnemo` on its PATH.
    """
    if workspace:
        return f"mnemo check --workspace {shlex.quote(workspace)}"
    return "mnemo check"


def check_or_exit(workspace: str) -> str:
    """Return `mnemo check || exit $?`, so that later commands in a hook cannot hide a failure."""
    return f"{check_command(workspace)} || exit $?"


def reachable(script: str) -> str:
    """Return a shell script without the lines below an `exit` or `exec`, which never run."""
    if last_line := re.search(_END_OF_SCRIPT, script):
        return script[: last_line.end()]
    return script


def calls_check(script: str, workspace: str) -> bool:
    """Tell whether a shell script can refuse a commit by checking this workspace; "" is the top."""
    for call in re.finditer(_CALL, reachable(script)):
        checked_folder = "."
        if argument := re.search(_FOLDER, call[0]):
            checked_folder = posixpath.normpath(argument[1].strip("'\""))
        if checked_folder == (workspace or ".") and _can_refuse(call):
            return True
    return False


def _can_refuse(call: re.Match[str]) -> bool:
    """Tell whether a match for `mnemo check` is run, judges the commit, and may fail the script."""
    script = call.string
    is_printed = re.search(_ONLY_PRINTED, call[0])
    is_of_a_branch = "--base" in call[1] and "--worktree" not in call[1]
    is_piped = re.compile(_PIPE).match(script, call.end()) and "pipefail" not in script
    is_forgiven = re.compile(_FORGIVEN).match(script, call.end())
    return not (is_printed or is_of_a_branch or is_piped or is_forgiven)


def scripts_called_by(script: str, read: Callable[[str], str]) -> Iterator[str]:
    """Yield the repository's own scripts that some shell code runs: files, and package.json's.

    `read` gives the text at a path from the repository's top, or "" if there is none.
    """
    commands = re.sub(r"#.*", "", reachable(script))
    for path in re.findall(_PATH_IN_SCRIPT, commands):
        if ".." not in path:
            yield read(path)
    for name in re.findall(_PACKAGE_SCRIPT, commands):
        with contextlib.suppress(ValueError, LookupError, TypeError):
            yield str(json.loads(read("package.json"))["scripts"][name])
