"""The text of mnemo's own hook. It is edited block by block, so a user's lines stay in place."""

import re
import shlex
import sys
from pathlib import PurePath
from typing import NamedTuple

from mnemo.setup.hooks.command import reachable

EARLIER = ".before-mnemo"
# pre-commit reads the first line itself, and on Windows finds no `/bin/sh`.
SHEBANG = "#!/usr/bin/env sh\n"
_SIGNATURE = "# Installed by `mnemo install-hooks`.\n"
_CHECK = "mnemo_check "
_RUN_EARLIER = """\
earlier="$(dirname "$0")/<name>.before-mnemo"
if [ -x "$earlier" ]; then
    <invocation> || exit $?
fi
"""
_RUN = """
mnemo_run() {
    if [ -x <python> ]; then
        <python> -P -m mnemo check --workspace "$1"
    else
        mnemo check --workspace "$1"
    fi
}
"""
_CHECK_FOLDER = """
mnemo_check() {
    <skip>if [ -d "$1" ]; then
        mnemo_run "$1"
    elif git cat-file -e "HEAD:${1#./}" 2>/dev/null; then
        # This change moves or deletes the whole workspace.
        mkdir -p "$1" && mnemo_run "$1"
        set -- "$1" $?
        rmdir -p "$1" 2>/dev/null
        return "$2"
    else
        echo "mnemo: there is no $1 to check; if it moved, run install-hooks there" >&2
    fi
}

"""
_SKIP = "if {}; then\n        return\n    el"
# A hook that every repository shares leaves those alone that do not use mnemo.
_SKIP_UNCONFIGURED = _SKIP.format(
    '[ ! -e "$1/mnemosyne.toml" ] && [ ! -e "$1/.mnemosyne/config.toml" ]'
)
_SKIP_IF_FRAMEWORK_CHECKS = _SKIP.format(
    '[ "${0%.legacy}" != "$0" ] && grep -qs "mnemo check" .pre-commit-config.y*ml prek.toml'
)
_AS_IT_IS = '"$earlier" "$@"'
_UNDER_OLD_NAME = """{} -c 'earlier=$1; shift; . "$earlier"' "$0" "$earlier" "$@\""""
_THROUGH_LINK = (
    """(links=$(mktemp -d); trap 'rm -r "$links"' EXIT; named="$links/$(basename "$0" .legacy)"; """
    """ln -s "$(cd "$(dirname "$0")" && pwd)/${earlier##*/}" "$named" && "$named" "$@")"""
)
_BLANK = r"<(name|invocation|python|skip)>"


def _any_of(*texts: str) -> str:
    return "|".join(map(re.escape, texts))


# What any release may have put in each blank.
_FILLINGS = {
    "name": r"[\w.-]+",
    "invocation": _any_of(_AS_IT_IS, _THROUGH_LINK, *map(_UNDER_OLD_NAME.format, ("sh", "bash"))),
    "python": r"""(?:'[^'\n]*'|"'"|[^\s'"])+""",
    "skip": _any_of(_SKIP_UNCONFIGURED, _SKIP_IF_FRAMEWORK_CHECKS, ""),
}


class _Block(NamedTuple):
    template: str
    # What shows that the block is there, even if the user has edited it.
    trace: str

    def filled(self, values: dict[str, str]) -> str:
        return re.sub(_BLANK, lambda blank: values[blank[1]], self.template)

    def find_unedited(self, script: str) -> re.Match[str] | None:
        pattern = re.sub(
            _BLANK, lambda blank: f"(?:{_FILLINGS[blank[1]]})", re.escape(self.template.strip())
        )
        return re.search(rf"(?m)^{pattern}$", script)


_SIGNATURE_BLOCK = _Block(_SIGNATURE, _SIGNATURE.strip())
_EARLIER_BLOCK = _Block(_RUN_EARLIER, f'{EARLIER}"')
_FUNCTIONS = (_Block(_RUN, "mnemo_run()"), _Block(_CHECK_FOLDER, "mnemo_check()"))
_BLOCKS = (_SIGNATURE_BLOCK, _EARLIER_BLOCK, *_FUNCTIONS)


def is_own(script: str) -> bool:
    """Or what uninstalling left of one, which would call itself if it became the earlier hook."""
    return any(block.trace in script for block in _BLOCKS)


def with_check(script: str, workspace: str, name: str, earlier: str, *, is_shared: bool) -> str:
    """`script`, checking the workspace too. `earlier` is the text of the hook that runs first."""
    values = {
        "name": name,
        "invocation": _invocation(earlier),
        "python": own_python(),
        "skip": _SKIP_UNCONFIGURED if is_shared else _SKIP_IF_FRAMEWORK_CHECKS,
    }
    if not script.endswith("\n"):
        script += "\n"
    end = script.index("\n") + 1
    for block in _BLOCKS:
        text = block.filled(values)
        if found := block.find_unedited(script):
            script = script[: found.start()] + text.strip() + script[found.end() :]
            end = max(end, found.start() + len(text.strip()) + 1)
        elif block.trace in script:
            # What is added must come below it, since a function is called only once it is defined.
            closing = re.compile(r"(?m)^(?:\}|fi)\n").search(script, script.index(block.trace))
            end = max(end, closing.end() if closing else len(script))
        else:
            script = script[:end] + text + script[end:]
            end += len(text)
    if _check_line(workspace) in _checks(script):
        return script
    # One repository can hold several workspaces.
    for line in re.finditer(rf"(?m)^{_CHECK}.*\n", script):
        end = line.end()
    return script[:end] + _check_line(workspace) + "\n" + script[end:]


def without_check(script: str, workspace: str) -> str:
    """The functions go with the last line that calls them."""
    lines = script.splitlines(keepends=True)
    script = "".join(line for line in lines if line.rstrip("\n") != _check_line(workspace))
    stripped = _without(script, _SIGNATURE_BLOCK, *_FUNCTIONS)
    return script if re.search(r"\bmnemo_(?:check|run) ", stripped) else stripped


def without_earlier(script: str) -> str:
    return _without(script, _EARLIER_BLOCK)


def _without(script: str, *blocks: _Block) -> str:
    for block in blocks:
        if found := block.find_unedited(script):
            script = script[: found.start()].rstrip("\n") + script[found.end() :]
    return script


def checks(script: str, workspace: str) -> bool:
    return _check_line(workspace) in _checks(script)


def interpreter(script: str, workspace: str) -> str | None:
    """The Python with which this script checks the workspace, if it is mnemo's and does."""
    named = re.search(r"(?m)^ +(.+) -P -m mnemo check", script)
    return shlex.split(named[1])[-1] if named and checks(reachable(script), workspace) else None


def own_python() -> str:
    """This interpreter, as a word for git's shell."""
    return shlex.quote(PurePath(sys.executable).as_posix())


def _check_line(workspace: str) -> str:
    return f"{_CHECK}{shlex.quote('./' + workspace)} || exit $?"


def _checks(script: str) -> list[str]:
    return [line for line in script.splitlines() if line.startswith(_CHECK)]


def _invocation(earlier: str) -> str:
    """A hook may go by its own name, as husky's and overcommit's do, so it must see the old one."""
    words = earlier.partition("\n")[0].removeprefix("#!").replace("/", " ").split()
    by_name = re.search(r"(?im)basename|\$\{0##|argv\[0\]|PROGRAM_NAME", earlier)
    sources_by_name = re.search(r"(?m)^\s*(?:\.|source) .*\$\{?0", earlier)
    by_real_file = re.search("readlink|realpath", earlier)
    is_shell = words[-1:] in (["sh"], ["bash"])
    if is_shell and (by_name or sources_by_name) and not (by_real_file or "BASH_SOURCE" in earlier):
        return _UNDER_OLD_NAME.format(words[-1])
    # A link in another folder would hide what stands beside the hook.
    looks_beside = re.search("dirname|__dir__", earlier) and not by_real_file
    return _THROUGH_LINK if by_name and not looks_beside else _AS_IT_IS
