"""The text of mnemo's own hook. It is edited block by block, so a user's lines stay in place."""

import re
import shlex
import sys
from pathlib import PurePath
from typing import NamedTuple

from mnemo.setup.hooks.command import reachable

# The suffix of the hook that was there before, which mnemo's script runs first.
EARLIER = ".before-mnemo"
# pre-commit reads the first line itself, and on Windows finds no `/bin/sh`.
SHEBANG = "#!/usr/bin/env sh\n"
_SIGNATURE = "# Installed by `mnemo install-hooks`.\n"
_CHECK = "mnemo_check "
# The templates have blanks, such as `<name>`, which `with_check` fills in.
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
# The ways to run the earlier hook: plainly, sourced by a shell whose `$0` is the old name, or
# through a temporary symlink that has the old name.
_AS_IT_IS = '"$earlier" "$@"'
_UNDER_OLD_NAME = """{} -c 'earlier=$1; shift; . "$earlier"' "$0" "$earlier" "$@\""""
_THROUGH_LINK = (
    """(links=$(mktemp -d); trap 'rm -r "$links"' EXIT; named="$links/$(basename "$0" .legacy)"; """
    """ln -s "$(cd "$(dirname "$0")" && pwd)/${earlier##*/}" "$named" && "$named" "$@")"""
)
_BLANK = r"<(name|invocation|python|skip)>"
# The line that closes a shell function or an `if`.
_END_OF_BLOCK = r"(?m)^(?:\}|fi)\n"

# Signs in the text of an earlier hook, which may be shell, Python or Ruby.
_READS_OWN_NAME = r"(?im)basename|\$\{0##|argv\[0\]|PROGRAM_NAME"
# As in `. "$(dirname "$0")/husky.sh"`, where the sourced file reads the name.
_SOURCES_BY_OWN_PATH = r"(?m)^\s*(?:\.|source) .*\$\{?0"
_RESOLVES_OWN_PATH = "readlink|realpath"
_READS_OWN_FOLDER = "dirname|__dir__"


def _any_of(*texts: str) -> str:
    """Return a regex that matches any of these literal texts."""
    return "|".join(map(re.escape, texts))


# A regex for what any release may have put in each blank.
_FILLINGS = {
    "name": r"[\w.-]+",
    "invocation": _any_of(
        _AS_IT_IS, _THROUGH_LINK, _UNDER_OLD_NAME.format("sh"), _UNDER_OLD_NAME.format("bash")
    ),
    # One shell word, as `shlex.quote` writes it.
    "python": r"""(?:'[^'\n]*'|"'"|[^\s'"])+""",
    "skip": _any_of(_SKIP_UNCONFIGURED, _SKIP_IF_FRAMEWORK_CHECKS, ""),
}


class _Block(NamedTuple):
    """A run of lines that mnemo writes into its hook."""

    template: str
    # What shows that the block is there, even if the user has edited it.
    marker: str

    def filled(self, values: dict[str, str]) -> str:
        """Return the block's text, with each blank such as `<python>` replaced by its value."""
        return re.sub(_BLANK, lambda blank: values[blank[1]], self.template)

    def find_unedited(self, script: str) -> re.Match[str] | None:
        """Find this block of lines in a hook script, or None if it is absent or was edited.

        A placeholder such as `<python>` matches any value that mnemo may have put there.
        """
        escaped = re.escape(self.template.strip())
        pattern = re.sub(_BLANK, lambda blank: f"(?:{_FILLINGS[blank[1]]})", escaped)
        return re.search(rf"(?m)^{pattern}$", script)

    def end_of_edited(self, script: str) -> int:
        """Return the index after this block in a hook script, where the user has edited the block.

        That is after the first `}` or `fi` line below the block's marker, or the script's end.
        """
        start = script.index(self.marker)
        if closing_line := re.compile(_END_OF_BLOCK).search(script, start):
            return closing_line.end()
        return len(script)


_SIGNATURE_BLOCK = _Block(_SIGNATURE, _SIGNATURE.strip())
_EARLIER_BLOCK = _Block(_RUN_EARLIER, f'{EARLIER}"')
_FUNCTIONS = (_Block(_RUN, "mnemo_run()"), _Block(_CHECK_FOLDER, "mnemo_check()"))
_BLOCKS = (_SIGNATURE_BLOCK, _EARLIER_BLOCK, *_FUNCTIONS)


def is_own(script: str) -> bool:
    """Tell whether a hook script holds any of the blocks that `mnemo install-hooks` writes.

    What uninstalling left of one counts too: renamed and run as the user's earlier hook, it would
    call itself.
    """
    return any(block.marker in script for block in _BLOCKS)


def with_check(script: str, workspace: str, name: str, earlier: str, *, is_shared: bool) -> str:
    """Return mnemo's git hook script brought up to date, with a line that checks `workspace`.

    `name` is the hook's file name, and `earlier` is the text of the user's hook that it runs first.
    `is_shared` means that all the user's repositories run this script.
    """
    # The script does nothing in a repository without mnemo, or where pre-commit runs the check.
    skip = _SKIP_UNCONFIGURED if is_shared else _SKIP_IF_FRAMEWORK_CHECKS
    values = {
        "name": name,
        "invocation": _invocation(earlier),
        "python": own_python(),
        "skip": skip,
    }
    script, insert_at = _with_blocks(script, values)
    if checks(script, workspace):
        return script
    # One repository can hold several workspaces, and the new line goes below those of the others.
    for line in re.finditer(rf"(?m)^{_CHECK}.*\n", script):
        insert_at = line.end()
    return script[:insert_at] + _check_line(workspace) + "\n" + script[insert_at:]


def _with_blocks(script: str, values: dict[str, str]) -> tuple[str, int]:
    """Add mnemo's blocks of shell code to a hook script, or renew those that are unedited.

    `values` fill in placeholders such as `<python>`. Return the new script, and the index below
    its last block, where calls can go.
    """
    if not script.endswith("\n"):
        script += "\n"
    # What is added goes below the blocks so far, since a function can be called only once defined.
    insert_at = script.index("\n") + 1
    for block in _BLOCKS:
        text = block.filled(values)
        if unedited := block.find_unedited(script):
            through_block = script[: unedited.start()] + text.strip()
            script = through_block + script[unedited.end() :]
            insert_at = max(insert_at, len(through_block) + len("\n"))
        elif block.marker in script:
            insert_at = max(insert_at, block.end_of_edited(script))
        else:
            script = script[:insert_at] + text + script[insert_at:]
            insert_at += len(text)
    return script, insert_at


def without_check(script: str, workspace: str) -> str:
    """Return mnemo's hook script without the line that checks the workspace.

    Its "Installed by" comment and shell functions go too, unless another line still calls them.
    """
    check_line = _check_line(workspace)
    lines = script.splitlines(keepends=True)
    script = "".join(line for line in lines if line.rstrip("\n") != check_line)
    without_functions = _without_blocks(script, _SIGNATURE_BLOCK, *_FUNCTIONS)
    if re.search(r"\bmnemo_(?:check|run) ", without_functions):
        return script
    return without_functions


def without_earlier(script: str) -> str:
    """Return mnemo's hook script without the lines that run the hook which it replaced."""
    return _without_blocks(script, _EARLIER_BLOCK)


def _without_blocks(script: str, *blocks: _Block) -> str:
    """Remove these blocks of mnemo's from a hook script, with the blank lines above them.

    One that the user has edited stays.
    """
    for block in blocks:
        if unedited := block.find_unedited(script):
            script = script[: unedited.start()].rstrip("\n") + script[unedited.end() :]
    return script


def checks(script: str, workspace: str) -> bool:
    """Tell whether a script has the very line that mnemo writes to check the workspace."""
    return _check_line(workspace) in script.splitlines()


def checks_any_workspace(script: str) -> bool:
    """Tell whether any line of a script calls the function `mnemo_check`."""
    return f"\n{_CHECK}" in script


def interpreter(script: str, workspace: str) -> str | None:
    """Return the path of the Python that mnemo's hook script runs.

    Return None if the script is not mnemo's, or never reaches the line that checks `workspace`.
    """
    call = re.search(r"(?m)^ +(.+) -P -m mnemo check", script)
    if call is None or not checks(reachable(script), workspace):
        return None
    # The user may have put words of their own, such as `env A=b`, in front of it.
    return shlex.split(call[1])[-1]


def own_python() -> str:
    """Return the path of this interpreter, as a word for git's shell."""
    return shlex.quote(PurePath(sys.executable).as_posix())


def _check_line(workspace: str) -> str:
    """Return the hook script's line for a workspace, such as `mnemo_check ./docs || exit $?`."""
    return f"{_CHECK}{shlex.quote('./' + workspace)} || exit $?"


def _invocation(earlier: str) -> str:
    """Return the shell command that runs the user's earlier hook, whose text is `earlier`.

    mnemo renames that hook, but some, like husky's, act on their own file name. Those get the old
    name as `$0`, by being sourced or by being run through a temporary symlink.
    """
    reads_name = re.search(_READS_OWN_NAME, earlier)
    resolves_path = re.search(_RESOLVES_OWN_PATH, earlier)
    shell = _shell_of(earlier)
    # Sourcing gives the hook the old name as `$0`, which is no use if it looks for its real file.
    can_be_sourced = shell and not resolves_path and "BASH_SOURCE" not in earlier
    if can_be_sourced and (reads_name or re.search(_SOURCES_BY_OWN_PATH, earlier)):
        return _UNDER_OLD_NAME.format(shell)
    # The symlink is in another folder, so the hook would not find the files next to it.
    looks_beside = re.search(_READS_OWN_FOLDER, earlier) and not resolves_path
    if reads_name and not looks_beside:
        return _THROUGH_LINK
    return _AS_IT_IS


def _shell_of(script: str) -> str | None:
    """Return `sh` or `bash` if a script's `#!` line ends with one of them, and else None."""
    first_line, _, _ = script.partition("\n")
    words = first_line.removeprefix("#!").replace("/", " ").split()
    if words and words[-1] in ("sh", "bash"):
        return words[-1]
    return None
