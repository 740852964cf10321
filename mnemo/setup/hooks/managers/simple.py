"""The hook managers that have one command for each hook."""

import re
from typing import Any

from mnemo.core.edit.textfile import text_of
from mnemo.core.model.errors import MnemoError
from mnemo.rewriting.settings_file import Settings, edit_settings, read_settings, table
from mnemo.setup.hooks.command import check_command, check_or_exit
from mnemo.setup.hooks.managers.manager import Manager
from mnemo.setup.hooks.missing import with_install_guard, without_install_guard


class SimpleGitHooks(Manager):
    """simple-git-hooks, which has one command for each hook and copies it into the hook itself."""

    name = "simple-git-hooks"
    install_command = "npx simple-git-hooks"
    # Where package.json has the commands.
    package_keys: tuple[str, ...] = ("simple-git-hooks",)

    def runs_mnemo(self, hook: str) -> bool:
        """Tell whether the command that the settings give for this git hook runs `mnemo check`."""
        if self._is_javascript:
            commands = self._commands_in_javascript(hook)
            return any(map(self.reaches_check, commands))
        command_by_hook = self._command_table(read_settings(self.draft, self.path))
        if not isinstance(command_by_hook, dict):
            return False
        return self.reaches_check(str(command_by_hook.get(hook)))

    def add(self, hook: str) -> None:
        """Make `mnemo check` the git hook's command, or put it before the command that is there."""

        def change(settings: Settings) -> None:
            commands = self._command_table(settings)
            if earlier := commands.get(hook):
                commands[hook] = with_install_guard(f"{check_or_exit(self.workspace)}; {earlier}")
            else:
                commands[hook] = with_install_guard(check_command(self.workspace))

        if self._is_javascript:
            raise MnemoError(f"cannot edit {self.path}: it is a program")
        edit_settings(self.draft, self.path, change)

    def remove(self, hook: str) -> None:
        """Take the check that `add` wrote out of the hook's command.

        A settings file that is JavaScript, and not JSON, is left alone: mnemo cannot edit it, so
        `add` never wrote to it.
        """

        def change(settings: Settings) -> None:
            commands = self._command_table(settings)
            command = without_install_guard(commands.get(hook, ""))
            first = f"{check_or_exit(self.workspace)}; "
            if command == check_command(self.workspace):
                del commands[hook]
            elif command.startswith(first):
                commands[hook] = command.removeprefix(first)

        if not self._is_javascript:
            edit_settings(self.draft, self.path, change)

    @property
    def _is_javascript(self) -> bool:
        """Whether the settings are JavaScript, which mnemo can search but not edit."""
        return not self.path.endswith(".json")

    def _commands_in_javascript(self, hook: str) -> list[str]:
        """Return each command that JavaScript settings give as `"pre-commit": "command"`."""
        program = text_of(self.draft.read(self.path), self.path).decode()
        entries = re.findall(rf"""{hook}['"]\s*:\s*(['"`])(.*?)\1""", program)
        return [command for _quote, command in entries]

    def _command_table(self, settings: Settings) -> Any:
        """Return the table with each hook's command: a part of package.json, or a whole file."""
        if self.path == "package.json":
            return table(settings, *self.package_keys)
        return settings


class Husky4(SimpleGitHooks):
    """Husky 4, which keeps one command for each hook in package.json."""

    name = "husky 4"
    install_command = "npm rebuild husky"
    hook_signature = r"# Created by Husky v4"
    package_keys = ("husky", "hooks")
