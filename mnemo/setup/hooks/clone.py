"""Where a clone keeps its hooks, who owns them, and whether they reach mnemo."""

import os
import re
import shutil

from mnemo.edit.transaction import Draft
from mnemo.engine.sides import config_folder
from mnemo.model import paths
from mnemo.model.errors import MnemoError
from mnemo.setup.hooks import local
from mnemo.setup.hooks.command import HOOKS, calls_check, reachable
from mnemo.setup.hooks.files import HookFiles
from mnemo.setup.hooks.managers import Manager, PreCommit, TrackedScripts, find_managers
from mnemo.setup.hooks.script import interpreter, is_own

NOT_ON_PATH = "`mnemo` is not on PATH"


class Clone:
    def __init__(self, draft: Draft) -> None:
        gate, git = draft.gate, draft.gate.git.git
        self.top, self.files = gate.top, HookFiles(draft)
        self.workspace = config_folder(draft.base.config.path) or ""
        written = git.run("rev-parse", "--git-path", "hooks").removesuffix("\n")
        self.folder = os.path.realpath(os.path.join(gate.top, written))
        inside = _within(self.folder, gate.top)
        is_private = _within(self.folder, os.path.realpath(gate.git.common_dir)) is not None
        scope = git.ask("config", "--show-scope", "--get", "core.hooksPath") or ""
        # Every repository of this user runs the hooks in it.
        self.is_shared = (
            inside is None and not is_private and scope.startswith(("global", "system"))
        )
        self.managers = list(find_managers(draft, None if is_private else inside, self.workspace))
        self.is_tracked = any(type(each) is TrackedScripts for each in self.managers)

    def path(self, hook: str) -> str:
        return os.path.join(self.folder, hook)

    def own_path(self, hook: str) -> str:
        """Where mnemo's own script goes."""
        is_taken = re.search(PreCommit.stub, self.files.text(self.path(hook)))
        return self.path(hook) + local.LEGACY * bool(is_taken)

    @property
    def manager(self) -> Manager | None:
        """Of several, the one whose hook is in place."""
        script = self.files.text(self.path(HOOKS[0]))
        owners = (each for each in self.managers if re.search(each.stub, script))
        return next(owners, next(iter(self.managers), None))

    def obstacle(self, hook: str) -> str:
        """Why git would not run mnemo, or empty if it would."""
        path, shown = self.path(hook), paths.from_folder(self.path(hook))
        if not self.files.exists(path):
            return f"there is no {shown}"
        if not self.files.is_executable(path):
            return f"{shown} is not executable"
        script = self.files.text(path)
        if script.partition("\n")[0].endswith("\r"):
            return f"{shown} has CRLF line ends"
        has_command = shutil.which("mnemo") is not None
        if python := interpreter(self.files.text(self.own_path(hook)), self.workspace):
            return "" if has_command or os.path.exists(python) else f"{python} is gone"
        for manager in self.managers:
            if re.search(manager.stub, script) and is_listed(manager, hook):
                # The framework may install mnemo by itself.
                return "" if has_command or isinstance(manager, PreCommit) else NOT_ON_PATH
        for text in (script, *self._called_by(script)):
            if not is_own(text) and calls_check(text, self.workspace):
                is_bare = re.search(r"(?m)^\s*mnemo ", text)
                return NOT_ON_PATH if is_bare and not has_command else ""
        return f"{shown} does not run mnemo" + f" for {self.workspace}" * bool(self.workspace)

    def _called_by(self, script: str) -> list[str]:
        """The repository's own scripts that a hook names."""
        words = re.findall(r"[\w.-]+(?:/[\w.-]+)+", re.sub(r"#.*", "", reachable(script)))
        return [self.files.text(os.path.join(self.top, word)) for word in words if ".." not in word]


def is_listed(manager: Manager, hook: str) -> bool:
    try:
        return manager.has(hook)
    except MnemoError:
        return False


def _within(location: str, folder: str) -> str | None:
    relative = paths.from_folder(location, folder).replace(os.sep, "/")
    return paths.join("", relative)
