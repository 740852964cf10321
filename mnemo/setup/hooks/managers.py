"""The tools that own a repository's hooks, and adding mnemo to each one's own settings."""

import os
import re
from collections.abc import Iterator
from typing import Any

from mnemo.edit.settings_file import Settings, edit_settings, prune, read_settings, table
from mnemo.edit.textfile import rewritten, text_of
from mnemo.edit.transaction import Draft
from mnemo.model import paths
from mnemo.model.errors import MnemoError
from mnemo.setup.hooks.command import HOOKS, calls_check, check_command, guard
from mnemo.setup.hooks.script import SHEBANG

# The comments that open a script, and the line with which husky 8 loads itself.
_PREAMBLE = r"(?:#.*\n|\. .*husky\.sh.*\n)*"


class Manager:
    name = ""
    # What makes it write its hooks into a clone.
    activation = ""
    # What such a hook holds, if it reads the settings each time it runs.
    stub = r"(?!)"

    def __init__(self, draft: Draft, path: str, workspace: str) -> None:
        self.draft, self.path, self.workspace = draft, path, workspace
        self.job = f"mnemo-{re.sub(r'[^A-Za-z0-9]+', '-', workspace)}" if workspace else "mnemo"

    def has(self, hook: str) -> bool:
        raise NotImplementedError

    def add(self, hook: str) -> None:
        raise NotImplementedError

    def remove(self, hook: str) -> None:
        raise NotImplementedError


class TrackedScripts(Manager):
    """A folder of hooks in the working tree, which `core.hooksPath` names."""

    name = "the tracked hooks"

    def has(self, hook: str) -> bool:
        return calls_check(self._script(hook), self.workspace)

    def add(self, hook: str) -> None:
        """At the top, since a script may exit early, and its last command gives its status."""
        script = self._script(hook) or SHEBANG
        if re.match(r"#!(?!.*\b(?:ba|da|k|z)?sh\b)", script):
            raise MnemoError(f"cannot edit {paths.child(self.path, hook)}: it is no shell script")
        script += "\n" * (not script.endswith("\n"))
        self._write(hook, re.sub(_PREAMBLE, lambda m: m[0] + self._line, script, count=1))

    def remove(self, hook: str) -> None:
        lines = self._script(hook).splitlines(keepends=True)
        if self._line in lines:
            self._write(hook, "".join(line for line in lines if line != self._line))

    @property
    def _line(self) -> str:
        return guard(self.workspace) + "\n"

    def _script(self, hook: str) -> str:
        path = paths.child(self.path, hook)
        return text_of(self.draft.read(path), path).decode()

    def _write(self, hook: str, script: str) -> None:
        path = paths.child(self.path, hook)
        data = None if script == SHEBANG else rewritten(self.draft.read(path), script, path)
        self.draft.write(path, data)


class Husky(TrackedScripts):
    name, activation = "husky", "npx husky"
    stub = r'\$\(dirname "\$0"\)/h"|\$\{0%/\*\}/h"'


class Lefthook(Manager):
    name, activation, stub = "lefthook", "lefthook install", r"call_lefthook run"

    def has(self, hook: str) -> bool:
        return any(
            calls_check(str(job.get("run")), self.workspace)
            for job in _tables(read_settings(self.draft, self.path).get(hook))
        )

    def add(self, hook: str) -> None:
        def change(settings: Settings) -> None:
            commands, name = table(settings, hook, "commands"), self.job
            while name in commands:
                name += "-check"
            commands[name] = self._own_job()

        edit_settings(self.draft, self.path, change)

    def remove(self, hook: str) -> None:
        def change(settings: Settings) -> None:
            commands = (settings.get(hook) or {}).get("commands") or {}
            for name, job in list(commands.items()):
                if name.startswith(self.job) and job == self._own_job():
                    del commands[name]
                    prune(settings, hook, "commands")

        edit_settings(self.draft, self.path, change)

    def _own_job(self) -> Settings:
        return {"run": check_command(self.workspace)}


class SimpleGitHooks(Manager):
    """It copies each command into the hook itself."""

    name, activation = "simple-git-hooks", "npx simple-git-hooks"
    # Where package.json has the commands.
    keys: tuple[str, ...] = ("simple-git-hooks",)

    def has(self, hook: str) -> bool:
        if not self.path.endswith(".json"):
            script = text_of(self.draft.read(self.path), self.path).decode()
            commands = re.findall(rf"""{hook}['"]\s*:\s*(['"`])(.*?)\1""", script)
            return any(calls_check(command, self.workspace) for _, command in commands)
        commands = self._commands(read_settings(self.draft, self.path))
        return isinstance(commands, dict) and calls_check(str(commands.get(hook)), self.workspace)

    def add(self, hook: str) -> None:
        def change(settings: Settings) -> None:
            commands = self._commands(settings)
            earlier = commands.get(hook)
            own = check_command(self.workspace)
            commands[hook] = f"{guard(self.workspace)}; {earlier}" if earlier else own

        if not self.path.endswith(".json"):
            raise MnemoError(f"cannot edit {self.path}: it is a program")
        edit_settings(self.draft, self.path, change)

    def remove(self, hook: str) -> None:
        def change(settings: Settings) -> None:
            commands = self._commands(settings)
            if commands.get(hook) == check_command(self.workspace):
                del commands[hook]
            elif hook in commands:
                commands[hook] = commands[hook].removeprefix(f"{guard(self.workspace)}; ")

        if self.path.endswith(".json"):
            edit_settings(self.draft, self.path, change)

    def _commands(self, settings: Settings) -> Any:
        return table(settings, *self.keys) if self.path == "package.json" else settings


class Husky4(SimpleGitHooks):
    name, activation, stub = "husky 4", "npm rebuild husky", r"# Created by Husky v4"
    keys = ("husky", "hooks")


class PreCommit(Manager):
    name, stub = "pre-commit or prek", r"generated by (?:pre-commit|prek)"
    activation = "pre-commit install -t pre-commit -t pre-merge-commit"

    def has(self, hook: str) -> bool:
        settings = read_settings(self.draft, self.path)
        for row in _tables(settings.get("repos")):
            entry = row.get("entry") or "mnemo check" * (row.get("id") == "mnemo")
            command = " ".join(map(str, (entry, *(row.get("args") or ()))))
            default = settings.get("default_stages") if "entry" in row else None
            stages = {
                str(each).removeprefix("pre-") for each in row.get("stages") or default or HOOKS
            }
            if calls_check(command, self.workspace) and hook.removeprefix("pre-") in stages:
                return True
        return False

    def add(self, hook: str) -> None:
        def change(settings: Settings) -> None:
            if settings.get("repos"):
                settings["repos"].append(self._repo())
            else:
                settings["repos"] = [self._repo()]

        # One row serves both hooks.
        if hook == HOOKS[0]:
            edit_settings(self.draft, self.path, change)

    def remove(self, hook: str) -> None:
        def change(settings: Settings) -> None:
            if self._repo() in (settings.get("repos") or ()):
                settings["repos"].remove(self._repo())

        edit_settings(self.draft, self.path, change)

    def _repo(self) -> Settings:
        row = {"id": self.job, "name": self.job, "entry": check_command(self.workspace)}
        # Deleted files are never passed, and the output of a hook that passes is hidden.
        flags = {"always_run": True, "pass_filenames": False, "verbose": True}
        return {
            "repo": "local",
            "hooks": [{**row, "language": "system", **flags, "stages": list(HOOKS)}],
        }


def _tables(value: object, depth: int = 8) -> Iterator[Settings]:
    """Each table at any depth, since jobs may stand in groups."""
    if isinstance(value, dict):
        yield value
    if depth and isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _tables(each, depth - 1)


_FILES: dict[type[Manager], list[str]] = {
    Lefthook: [
        f"{stem}.{suffix}"
        for suffix in ("yml", "yaml", "toml", "json", "jsonc")
        for stem in ("lefthook", ".lefthook", ".config/lefthook")
    ],
    SimpleGitHooks: [
        f"{dot}simple-git-hooks.{suffix}"
        for suffix in ("cjs", "js", "mjs", "json")
        for dot in (".", "")
    ],
    PreCommit: ["prek.toml", ".pre-commit-config.yaml", ".pre-commit-config.yml"],
}


def find_managers(draft: Draft, folder: str | None, workspace: str) -> Iterator[Manager]:
    """`folder` is where git looks for hooks, if that is in the working tree."""

    def exists(path: str) -> bool:
        return os.path.exists(os.path.join(draft.gate.top, path))

    package = draft.workspace.text("package.json").decode()
    script = re.search(
        r'"(?:prepare|postinstall)":\s*"[^"]*\bhusky(?: install)?( [\w.][\w./-]*)?', package
    )
    if folder is not None and paths.name(folder) == "_":
        yield Husky(draft, paths.parent(folder), workspace)
    elif folder is not None and not draft.gate.git.git.ask(
        "check-ignore", f"./{folder}/{HOOKS[0]}"
    ):
        yield TrackedScripts(draft, folder, workspace)
    elif script or exists(".husky"):
        named = paths.join("", script[1].strip()) if script and script[1] else None
        yield Husky(draft, named or ".husky", workspace)
    for manager, files in _FILES.items():
        if path := next(filter(exists, files), None):
            yield manager(draft, path, workspace)
    for manager in (SimpleGitHooks, Husky4):
        if re.search(rf'"{manager.keys[0]}":\s*\{{', package):
            yield manager(draft, "package.json", workspace)
