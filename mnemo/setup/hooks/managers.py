"""The tools that own a repository's hooks, and adding mnemo to each one's own settings."""

import os
import re
from collections.abc import Iterator
from itertools import product
from typing import Any

from mnemo.core.edit.textfile import rewritten, text_of, with_final_newline
from mnemo.core.edit.transaction import Draft
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.rewriting.settings_file import Settings, edit_settings, prune, read_settings, table
from mnemo.setup.hooks.command import HOOKS, PRE_COMMIT, calls_check, check_command, check_or_exit
from mnemo.setup.hooks.script import SHEBANG

# The comments that open a script, and the line with which husky 8 loads itself.
_PREAMBLE = r"(?:#.*\n|\. .*husky\.sh.*\n)*"
# A `#!` line that names none of sh, bash, dash, ksh and zsh.
_OTHER_INTERPRETER = r"#!(?!.*\b(?:ba|da|k|z)?sh\b)"
# In package.json, `"prepare": "husky"` or `"postinstall": "husky install .config/hooks"`.
_HUSKY_SETUP = r'"(?:prepare|postinstall)":\s*"[^"]*\bhusky(?: install)?(?P<folder> [\w.][\w./-]*)?'
# Through an alias, YAML can nest without end.
_MAX_NESTING = 8


class Manager:
    """A tool that owns a repository's hooks. `path` is its settings file or script folder."""

    name = ""
    # What makes it write its hooks into a clone.
    install_command = ""
    # A regex for what such a hook holds, if the hook reads the settings each time it runs.
    hook_signature: str | None = None

    def __init__(self, draft: Draft, path: str, workspace: str) -> None:
        self.draft = draft
        self.path = path
        self.workspace = workspace
        self.job_name = "mnemo"
        if workspace:
            self.job_name += "-" + re.sub(r"[^A-Za-z0-9]+", "-", workspace)

    @classmethod
    def wrote(cls, script: str) -> bool:
        """Tell whether a hook's script is this tool's own, which runs what the settings say."""
        return cls.hook_signature is not None and bool(re.search(cls.hook_signature, script))

    def runs_mnemo(self, hook: str) -> bool:
        """Tell whether the tool's settings check the workspace in this hook."""
        raise NotImplementedError

    def add(self, hook: str) -> None:
        """Make the tool's settings check the workspace in this hook."""
        raise NotImplementedError

    def remove(self, hook: str) -> None:
        """Take out what `add` wrote. What the user has written or edited stays."""
        raise NotImplementedError


class TrackedScripts(Manager):
    """A folder of hooks in the working tree, which `core.hooksPath` names."""

    name = "the tracked hooks"

    def runs_mnemo(self, hook: str) -> bool:
        return calls_check(self._read_script(hook), self.workspace)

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
        self._write_script(hook, preamble[0] + self._own_line + script[preamble.end() :])

    def remove(self, hook: str) -> None:
        """Take the line that `add` wrote out of the hook's script."""
        lines = self._read_script(hook).splitlines(keepends=True)
        if self._own_line in lines:
            self._write_script(hook, "".join(line for line in lines if line != self._own_line))

    @property
    def _own_line(self) -> str:
        return check_or_exit(self.workspace) + "\n"

    def _read_script(self, hook: str) -> str:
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


class Lefthook(Manager):
    """Lefthook, whose settings have named commands, or a list of jobs, for each hook."""

    name = "lefthook"
    install_command = "lefthook install"
    hook_signature = r"call_lefthook run"

    def runs_mnemo(self, hook: str) -> bool:
        settings = read_settings(self.draft, self.path)
        jobs = _nested_tables(settings.get(hook))
        return any(calls_check(str(job.get("run")), self.workspace) for job in jobs)

    def add(self, hook: str) -> None:
        """Add a command that runs the check, under a name that the hook does not use yet."""

        def change(settings: Settings) -> None:
            commands = table(settings, hook, "commands")
            name = self.job_name
            while name in commands:
                name += "-check"
            commands[name] = self._own_job()

        edit_settings(self.draft, self.path, change)

    def remove(self, hook: str) -> None:
        """Remove the command that `add` wrote, and the tables that this leaves empty."""

        def change(settings: Settings) -> None:
            hook_settings = settings.get(hook) or {}
            commands = hook_settings.get("commands") or {}
            for name, job in list(commands.items()):
                if name.startswith(self.job_name) and job == self._own_job():
                    del commands[name]
                    prune(settings, hook, "commands")

        edit_settings(self.draft, self.path, change)

    def _own_job(self) -> Settings:
        return {"run": check_command(self.workspace)}


class SimpleGitHooks(Manager):
    """simple-git-hooks, which has one command for each hook and copies it into the hook itself."""

    name = "simple-git-hooks"
    install_command = "npx simple-git-hooks"
    # Where package.json has the commands.
    package_keys: tuple[str, ...] = ("simple-git-hooks",)

    def runs_mnemo(self, hook: str) -> bool:
        if self._is_program:
            commands = self._commands_in_program(hook)
            return any(calls_check(command, self.workspace) for command in commands)
        command_by_hook = self._command_table(read_settings(self.draft, self.path))
        if not isinstance(command_by_hook, dict):
            return False
        return calls_check(str(command_by_hook.get(hook)), self.workspace)

    def add(self, hook: str) -> None:
        """Make the check the hook's command, or put it in front of the command that is there."""

        def change(settings: Settings) -> None:
            commands = self._command_table(settings)
            if earlier := commands.get(hook):
                commands[hook] = f"{check_or_exit(self.workspace)}; {earlier}"
            else:
                commands[hook] = check_command(self.workspace)

        if self._is_program:
            raise MnemoError(f"cannot edit {self.path}: it is a program")
        edit_settings(self.draft, self.path, change)

    def remove(self, hook: str) -> None:
        """Take the check that `add` wrote out of the hook's command."""

        def change(settings: Settings) -> None:
            commands = self._command_table(settings)
            if commands.get(hook) == check_command(self.workspace):
                del commands[hook]
            elif hook in commands:
                commands[hook] = commands[hook].removeprefix(f"{check_or_exit(self.workspace)}; ")

        if not self._is_program:
            edit_settings(self.draft, self.path, change)

    @property
    def _is_program(self) -> bool:
        """Whether the settings are JavaScript, which mnemo can search but not edit."""
        return not self.path.endswith(".json")

    def _commands_in_program(self, hook: str) -> list[str]:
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


class PreCommit(Manager):
    """The pre-commit framework, or prek, whose settings list repositories with rows of hooks."""

    name = "pre-commit or prek"
    install_command = "pre-commit install -t pre-commit -t pre-merge-commit"
    hook_signature = r"generated by (?:pre-commit|prek)"

    def runs_mnemo(self, hook: str) -> bool:
        settings = read_settings(self.draft, self.path)
        for row in _nested_tables(settings.get("repos")):
            command = self._command_of(row)
            stages = self._stages_of(row, settings)
            if calls_check(command, self.workspace) and hook.removeprefix("pre-") in stages:
                return True
        return False

    @staticmethod
    def _command_of(row: Settings) -> str:
        """Return the command that a row of the settings runs, with its arguments."""
        entry = row.get("entry") or ""
        if not entry and row.get("id") == "mnemo":
            # The row takes its entry from the hook that mnemo's repository publishes.
            entry = "mnemo check"
        arguments = row.get("args") or ()
        return " ".join(map(str, (entry, *arguments)))

    @staticmethod
    def _stages_of(row: Settings, settings: Settings) -> set[str]:
        """Return the git hooks in which a row runs, less `pre-`, which older settings leave out."""
        stages = row.get("stages")
        # A row without an entry has the stages of the published hook, and not the default ones.
        if not stages and "entry" in row:
            stages = settings.get("default_stages")
        if not stages:
            stages = HOOKS
        return {str(stage).removeprefix("pre-") for stage in stages}

    def add(self, hook: str) -> None:
        """Append a local repository to the settings, with one row that runs the check."""

        def change(settings: Settings) -> None:
            if settings.get("repos"):
                settings["repos"].append(self._own_repo())
            else:
                settings["repos"] = [self._own_repo()]

        # One row serves both hooks.
        if hook == PRE_COMMIT:
            edit_settings(self.draft, self.path, change)

    def remove(self, hook: str) -> None:
        """Remove the local repository that `add` wrote, unless the user has edited it."""

        def change(settings: Settings) -> None:
            repos = settings.get("repos") or []
            if self._own_repo() in repos:
                repos.remove(self._own_repo())

        edit_settings(self.draft, self.path, change)

    def _own_repo(self) -> Settings:
        """Return the item of `repos` that runs the check."""
        row = {
            "id": self.job_name,
            "name": self.job_name,
            "entry": check_command(self.workspace),
            "language": "system",
            # Deleted files are never passed, so it must run without any.
            "always_run": True,
            "pass_filenames": False,
            # Otherwise the output of a hook that passes is hidden.
            "verbose": True,
            "stages": list(HOOKS),
        }
        return {"repo": "local", "hooks": [row]}


def _nested_tables(value: object, depth: int = _MAX_NESTING) -> Iterator[Settings]:
    """Yield each table in a setting's value, at any depth, since jobs may stand in groups."""
    if isinstance(value, dict):
        yield value
        children = list(value.values())
    elif isinstance(value, list):
        children = value
    else:
        return
    if depth > 0:
        for child in children:
            yield from _nested_tables(child, depth - 1)


def _file_names(stems: tuple[str, ...], suffixes: tuple[str, ...]) -> list[str]:
    """Return each stem with each suffix, all those with the first suffix first."""
    return [stem + suffix for suffix, stem in product(suffixes, stems)]


# The names that each tool's settings file may have. The first that exists counts.
_SETTINGS_FILES: dict[type[Manager], list[str]] = {
    Lefthook: _file_names(
        ("lefthook", ".lefthook", ".config/lefthook"),
        (".yml", ".yaml", ".toml", ".json", ".jsonc"),
    ),
    SimpleGitHooks: _file_names(
        (".simple-git-hooks", "simple-git-hooks"),
        (".cjs", ".js", ".mjs", ".json"),
    ),
    PreCommit: ["prek.toml", ".pre-commit-config.yaml", ".pre-commit-config.yml"],
}


def find_managers(draft: Draft, folder: str | None, workspace: str) -> Iterator[Manager]:
    """Yield each tool that the repository has set up to manage its hooks.

    `folder` is where git looks for hooks, if that is in the working tree.
    """
    package_json = draft.workspace.text("package.json").decode()
    if scripts := _find_script_folder(draft, folder, workspace, package_json):
        yield scripts
    for manager_class, names in _SETTINGS_FILES.items():
        for name in names:
            if _exists(draft, name):
                yield manager_class(draft, name, workspace)
                break
    for package_manager_class in (SimpleGitHooks, Husky4):
        top_key = package_manager_class.package_keys[0]
        if re.search(rf'"{top_key}":\s*\{{', package_json):
            yield package_manager_class(draft, "package.json", workspace)


def _find_script_folder(
    draft: Draft, folder: str | None, workspace: str, package_json: str
) -> TrackedScripts | None:
    """Return the manager for a folder of hook scripts in the working tree, if there is one.

    `folder` is where git looks for hooks, if that is in the working tree.
    """
    if folder is not None:
        if paths.name(folder) == "_":
            # Husky points git at `.husky/_`, whose hooks run the scripts one folder up.
            return Husky(draft, paths.parent(folder), workspace)
        is_ignored = draft.gate.repo.git.ask("check-ignore", f"./{folder}/{PRE_COMMIT}")
        if not is_ignored:
            return TrackedScripts(draft, folder, workspace)

    # The repository may use husky although this clone has not set it up yet.
    setup = re.search(_HUSKY_SETUP, package_json)
    if setup is None and not _exists(draft, ".husky"):
        return None
    named_folder = None
    if setup and setup["folder"]:
        named_folder = paths.join("", setup["folder"].strip())
    return Husky(draft, named_folder or ".husky", workspace)


def _exists(draft: Draft, path: str) -> bool:
    return os.path.exists(os.path.join(draft.gate.top, path))
