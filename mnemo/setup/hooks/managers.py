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
        """`path` is the tool's settings file or script folder. `workspace` is what to check."""
        self.draft = draft
        self.path = path
        self.workspace = workspace
        # One repository can hold several workspaces, and each needs a job of its own.
        self.job_name = "mnemo"
        if workspace:
            self.job_name += "-" + re.sub(r"[^A-Za-z0-9]+", "-", workspace)

    @classmethod
    def wrote(cls, script: str) -> bool:
        """Tell whether this hook manager generated `script`, the text of a git hook."""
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
        self._write_script(hook, preamble[0] + self._check_line + script[preamble.end() :])

    def remove(self, hook: str) -> None:
        """Take the line that `add` wrote out of the hook's script."""
        lines = self._read_script(hook).splitlines(keepends=True)
        if self._check_line in lines:
            self._write_script(hook, "".join(line for line in lines if line != self._check_line))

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


class Lefthook(Manager):
    """Lefthook, whose settings have named commands, or a list of jobs, for each hook."""

    name = "lefthook"
    install_command = "lefthook install"
    hook_signature = r"call_lefthook run"

    def runs_mnemo(self, hook: str) -> bool:
        """Tell whether any of lefthook's commands or jobs for this git hook runs `mnemo check`."""
        settings = read_settings(self.draft, self.path)
        jobs = _nested_tables(settings.get(hook))
        return any(calls_check(str(job.get("run")), self.workspace) for job in jobs)

    def add(self, hook: str) -> None:
        """Add `mnemo check` to lefthook's commands for a git hook, under a name not yet in use."""

        def change(settings: Settings) -> None:
            commands = table(settings, hook, "commands")
            name = self.job_name
            while name in commands:
                name += "-check"
            commands[name] = self._check_job()

        edit_settings(self.draft, self.path, change)

    def remove(self, hook: str) -> None:
        """Remove the command that `add` wrote, and the tables that this leaves empty."""

        def change(settings: Settings) -> None:
            hook_settings = settings.get(hook) or {}
            commands = hook_settings.get("commands") or {}
            for name, job in list(commands.items()):
                if name.startswith(self.job_name) and job == self._check_job():
                    del commands[name]
                    prune(settings, hook, "commands")

        edit_settings(self.draft, self.path, change)

    def _check_job(self) -> Settings:
        """Return the entry of lefthook's settings that runs `mnemo check`."""
        return {"run": check_command(self.workspace)}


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
            return any(calls_check(command, self.workspace) for command in commands)
        command_by_hook = self._command_table(read_settings(self.draft, self.path))
        if not isinstance(command_by_hook, dict):
            return False
        return calls_check(str(command_by_hook.get(hook)), self.workspace)

    def add(self, hook: str) -> None:
        """Make `mnemo check` the git hook's command, or put it before the command that is there."""

        def change(settings: Settings) -> None:
            commands = self._command_table(settings)
            if earlier := commands.get(hook):
                commands[hook] = f"{check_or_exit(self.workspace)}; {earlier}"
            else:
                commands[hook] = check_command(self.workspace)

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
            if commands.get(hook) == check_command(self.workspace):
                del commands[hook]
            elif hook in commands:
                commands[hook] = commands[hook].removeprefix(f"{check_or_exit(self.workspace)}; ")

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


class PreCommit(Manager):
    """The pre-commit framework, or prek, whose settings list repositories and their hooks."""

    name = "pre-commit or prek"
    install_command = "pre-commit install -t pre-commit -t pre-merge-commit"
    hook_signature = r"generated by (?:pre-commit|prek)"

    def runs_mnemo(self, hook: str) -> bool:
        """Tell whether a hook in pre-commit's settings runs `mnemo check` for this git hook."""
        settings = read_settings(self.draft, self.path)
        for hook_config in _nested_tables(settings.get("repos")):
            command = self._command_of(hook_config)
            stages = self._stages_of(hook_config, settings)
            # Settings may say `pre-commit` or the older `commit`. `stages` has the short form.
            if calls_check(command, self.workspace) and hook.removeprefix("pre-") in stages:
                return True
        return False

    @staticmethod
    def _command_of(hook_config: Settings) -> str:
        """Return the command line that one hook in `.pre-commit-config.yaml` runs."""
        entry = hook_config.get("entry") or ""
        if not entry and hook_config.get("id") == "mnemo":
            # It inherits its `entry` from the hook that mnemo's own repository publishes.
            entry = "mnemo check"
        arguments = hook_config.get("args") or ()
        return " ".join(map(str, (entry, *arguments)))

    @staticmethod
    def _stages_of(hook_config: Settings, settings: Settings) -> set[str]:
        """Return the stages at which one hook in pre-commit's settings runs, such as "commit".

        The `pre-` of `pre-commit` is removed, since older settings leave it out.
        """
        stages = hook_config.get("stages")
        # One without an `entry` inherits the stages of mnemo's published hook, which are `HOOKS`.
        if not stages and "entry" in hook_config:
            stages = settings.get("default_stages")
        if not stages:
            stages = HOOKS
        return {str(stage).removeprefix("pre-") for stage in stages}

    def add(self, hook: str) -> None:
        """Append a `repo: local` item to pre-commit's settings, with a hook that runs the check."""

        def change(settings: Settings) -> None:
            if settings.get("repos"):
                settings["repos"].append(self._check_repo())
            else:
                settings["repos"] = [self._check_repo()]

        # That item lists both git hooks as its stages, so it is added only for the first.
        if hook == PRE_COMMIT:
            edit_settings(self.draft, self.path, change)

    def remove(self, hook: str) -> None:
        """Remove the local repository that `add` wrote, unless the user has edited it."""

        def change(settings: Settings) -> None:
            repos = settings.get("repos") or []
            if self._check_repo() in repos:
                repos.remove(self._check_repo())

        edit_settings(self.draft, self.path, change)

    def _check_repo(self) -> Settings:
        """Return the item of `repos` in pre-commit's settings that runs `mnemo check`."""
        hook_config = {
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
        return {"repo": "local", "hooks": [hook_config]}


def _nested_tables(value: object, depth: int = _MAX_NESTING) -> Iterator[Settings]:
    """Yield each dict in parsed settings, down to `depth` levels, since jobs may be nested."""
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
        # An ignored folder is not shared with other clones, so it does not count.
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
