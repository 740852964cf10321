"""The hook script of one clone, which runs after any hook that was there."""

import os
import re
import shlex
import sys

from mnemo.model.errors import MnemoError
from mnemo.setup.hooks.command import reachable

_SIGNATURE = "# Installed by `mnemo install-hooks`."
_EARLIER = ".before-mnemo"
_CHECK = "mnemo_check "
# pre-commit reads the first line itself, and on Windows finds no `/bin/sh`.
_HEAD = """\
#!/usr/bin/env sh
{signature}
earlier="$(dirname "$0")/{name}{earlier}"
if [ -x "$earlier" ]; then
    {run_earlier} || exit $?
fi
"""
_BODY = """
mnemo_run() {{
    if [ -x {python} ]; then
        {python} -P -m mnemo check --workspace "$1"
    else
        mnemo check --workspace "$1"
    fi
}}

mnemo_check() {{
    if {unless}; then
        return
    elif [ -d "$1" ]; then
        mnemo_run "$1"
    elif git cat-file -e "HEAD:${{1#./}}" 2>/dev/null; then
        # This change moves or deletes the whole workspace.
        mkdir -p "$1" && mnemo_run "$1"
        set -- "$1" $?
        rmdir -p "$1" 2>/dev/null
        return "$2"
    else
        echo "mnemo: there is no $1 to check; if it moved, run install-hooks there" >&2
    fi
}}

{checks}
"""


# A hook that every repository shares leaves those alone that do not use mnemo.
_NOT_CONFIGURED = '[ ! -e "$1/mnemosyne.toml" ] && [ ! -e "$1/.mnemosyne/config.toml" ]'
# pre-commit and prek keep a hook that they replace under this name, and still run it.
LEGACY = ".legacy"
_RUN_BY_FRAMEWORK = (
    '[ "${0%.legacy}" != "$0" ] && grep -qs "mnemo check" .pre-commit-config.y*ml prek.toml'
)


def add(path: str, workspace: str, *, is_shared: bool = False) -> str:
    """Gives the hook that runs first, if there is one."""
    existing, earlier = read(path), path + _EARLIER
    if os.path.lexists(path) and _SIGNATURE not in existing:
        _make_room(earlier)
        os.rename(path, earlier)
        existing = ""
    # One repository can hold several workspaces.
    checks = {*_checks(existing), _check_line(workspace)}
    body = _BODY.format(
        python=own_python(),
        unless=_NOT_CONFIGURED if is_shared else _RUN_BY_FRAMEWORK,
        checks="\n".join(sorted(checks)),
    )
    _write(path, _head(path, _SIGNATURE) + body + _added_by_user(existing))
    return earlier if os.path.lexists(earlier) else ""


def _make_room(earlier: str) -> None:
    """Whatever overwrote mnemo's hook has most often written its own again."""
    if os.path.lexists(earlier):
        path = earlier.removesuffix(_EARLIER)
        if read(earlier) != read(path):
            raise MnemoError(
                f"{path} and {earlier} both hold hooks that are not mnemo's",
                "merge them into one, then run this again",
            )
        os.remove(earlier)


def remove(path: str, workspace: str) -> bool:
    """Gives whether it was there."""
    script, line = read(path), _check_line(workspace)
    if line not in _checks(script):
        return False
    # A framework that renames the hook leaves the earlier one under its first name.
    names = (path + _EARLIER, path.removesuffix(LEGACY) + _EARLIER)
    earlier = next(filter(os.path.lexists, names), None)
    if len(_checks(script)) > 1:
        _write(path, script.replace(line + "\n", ""))
    elif _added_by_user(script).strip():
        _write(path, _head(path, "") + _added_by_user(script))
    elif earlier:
        os.replace(earlier, path)
    else:
        os.remove(path)
    return True


def interpreter(script: str, workspace: str) -> str | None:
    """The Python with which this script checks the workspace, if it is mnemo's and does."""
    named = re.search(r"(?m)^ +(.+) -P -m mnemo check", script)
    is_own = _check_line(workspace) in _checks(reachable(script))
    return shlex.split(named[1])[0] if named and is_own else None


def is_own(script: str) -> bool:
    return _SIGNATURE in script


def _check_line(workspace: str) -> str:
    return f"{_CHECK}{shlex.quote('./' + workspace)} || exit $?"


def _checks(script: str) -> list[str]:
    return [line for line in script.splitlines() if line.startswith(_CHECK) and is_own(script)]


def _added_by_user(script: str) -> str:
    return script.rpartition("\n" + _CHECK)[2].partition("\n")[2]


def _head(path: str, signature: str) -> str:
    name, run_earlier = os.path.basename(path), _invocation(path + _EARLIER)
    return _HEAD.format(signature=signature, name=name, earlier=_EARLIER, run_earlier=run_earlier)


def _write(path: str, script: str) -> None:
    with open(path, "w", encoding="utf-8", errors="surrogateescape", newline="\n") as file:
        file.write(script)
    os.chmod(path, 0o755)


def own_python() -> str:
    """This interpreter, as a word for git's shell."""
    return shlex.quote(sys.executable.replace(os.sep, "/"))


def _invocation(path: str) -> str:
    """Shell hooks such as husky's go by their own name, so they are run under the old one."""
    script = "" if os.path.islink(path) else read(path)
    words = script.partition("\n")[0].removeprefix("#!").replace("/", " ").split()
    by_name = re.search(r"(?m)basename.*\$\{?0|\$\{0##|^\s*(?:\.|source) .*\$\{?0", script)
    # Those that look for their real file must be run as they are.
    by_file = re.search("BASH_SOURCE|readlink|realpath", script)
    if words[-1:] in (["sh"], ["bash"]) and by_name and not by_file:
        return f"""{words[-1]} -c 'earlier=$1; shift; . "$earlier"' "$0" "$earlier" "$@\""""
    return '"$earlier" "$@"'


def read(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="surrogateescape") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return ""
