"""Hooks that are scripts in the working tree: husky's, and those of `core.hooksPath`."""

import re

from mnemo.core.edit.textfile import rewritten, text_of, with_final_newline
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.setup.hooks.command import check_or_exit
from mnemo.setup.hooks.managers.manager import Manager
from mnemo.setup.hooks.missing import INSTALL_GUARD, install_guard
from mnemo.setup.hooks.script import SHEBANG

# The comments that open a script, and the line with which husky 8 loads itself.
_PREAMBLE = r"(?:#.*\n|\. .*husky\.sh.*\n)*"
# A `#!` line that names none of sh, bash, dash, ksh and zsh.
_OTHER_INTERPRETER = r"#!(?!.*\b(?:ba|da|k|z)?sh\b)"


class TrackedScripts(Manager):
    """A folder of hooks in the working tree, which `core.hooksPath` names."""

    name = "the tracked hooks"

    def runs_mnemo(self, hook: str) -> bool:
        return self.reaches_check(self._read_script(hook))

    def add(self, hook: str) -> None:
        """Add the check at the top of the hook's shell script, which is made if it is absent.

        It goes first since a script may exit early, and its last command gives its status.
        """
        script = self._read_script(hook) or SHEBANG
        if re.match(_OTHER_INTERPRETER, script):
            raise MnemoError(f"cannot edit {paths.child(self.path, hook)}: it is no shell script")
        script = with_final_newline(script)
        preamble = re.match(_PREAMBLE, script)
        assert preamble is not None
        added = f"{install_guard()}\n{self._check_line}"
        self._write_script(hook, preamble[0] + added + script[preamble.end() :])

    def remove(self, hook: str) -> None:
        """Take the lines that `add` wrote out of the hook's script."""
        script = self._read_script(hook)
        own_lines = f"(?m)^(?:{INSTALL_GUARD})?{re.escape(self._check_line)}"
        if re.search(own_lines, script):
            self._write_script(hook, re.sub(own_lines, "", script))

    @property
    def _check_line(self) -> str:
        """The line that mnemo adds to a hook's script: `mnemo check || exit $?`."""
        return check_or_exit(self.workspace) + "\n"

    def _read_script(self, hook: str) -> str:
        """Return the text of a hook's script in the tracked folder, or "" if there is none."""
        path = paths.child(self.path, hook)
        return text_of(self.draft.read(path), path).decode()

    def _write_script(self, hook: str, script: str) -> None:
        """Write a hook's script, or delete it if only the `#!` line that mnemo wrote is left."""
        path = paths.child(self.path, hook)
        if script == SHEBANG:
            self.draft.write(path, None)
        else:
            self.draft.write(path, rewritten(self.draft.read(path), script, path))


class Husky(TrackedScripts):
    """Husky from version 5 on, which runs the tracked scripts of a folder such as `.husky`."""

    name = "husky"
    install_command = "npx husky"
    # Its hooks load a script `h` beside them, as `$(dirname "$0")/h` or `${0%/*}/h`.
    hook_signature = r'\$\(dirname "\$0"\)/h"|\$\{0%/\*\}/h"'
