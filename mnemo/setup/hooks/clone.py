"""Where a clone keeps its hooks, who owns them, and whether they reach mnemo."""

import os
import re
import shutil
from functools import cache

from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.sides import config_folder
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.rewriting.settings_file import expecting_known_shape
from mnemo.setup.hooks import local
from mnemo.setup.hooks.command import PRE_COMMIT, calls_check, scripts_called_by
from mnemo.setup.hooks.files import HookFiles
from mnemo.setup.hooks.managers import find_managers
from mnemo.setup.hooks.managers.manager import Manager
from mnemo.setup.hooks.managers.pre_commit import PreCommit
from mnemo.setup.hooks.managers.scripts import TrackedScripts
from mnemo.setup.hooks.script import interpreter, is_own

NOT_ON_PATH = "`mnemo` is not on PATH"


class Clone:
    """The hooks of one clone, as they will be once a draft is applied."""

    def __init__(self, draft: Draft) -> None:
        """Find the folder where git looks for hooks, and any tools like husky that manage it."""
        gate = draft.gate
        git = gate.repo.git
        self._git = git
        self.configured_hook = cache(self._configured_hook)
        self.files = HookFiles(draft)
        # The folder of the configuration, which is "" at the repository's top.
        self.workspace = config_folder(draft.base.config.path) or ""
        hooks_path = git.run("rev-parse", "--git-path", "hooks").removesuffix("\n")
        self.folder = os.path.realpath(os.path.join(gate.top, hooks_path))

        git_dir = os.path.realpath(gate.repo.common_dir)
        is_in_git_dir = _path_within(self.folder, git_dir) is not None
        folder_in_tree = None
        if not is_in_git_dir:
            folder_in_tree = _path_within(self.folder, gate.top)
        is_outside = not is_in_git_dir and folder_in_tree is None
        config_scope = git.ask("config", "--show-scope", "--get", "core.hooksPath") or ""
        # Every repository of this user runs the hooks in the folder.
        self.is_shared = is_outside and config_scope.startswith(("global", "system"))
        self.managers = list(find_managers(draft, folder_in_tree, self.workspace))
        # Git runs scripts of the working tree directly. The test is for the exact type, since
        # husky, a subclass, puts untracked hooks of its own in between.
        self.is_tracked = any(type(manager) is TrackedScripts for manager in self.managers)

    def path(self, hook: str) -> str:
        """Return the absolute path of the file that git runs for a hook."""
        return os.path.join(self.folder, hook)

    def own_path(self, hook: str) -> str:
        """Return where mnemo's script for a git hook goes: normally the hook's own file.

        If the pre-commit framework wrote that file, it is `<hook>.legacy`, which that one runs.
        """
        path = self.path(hook)
        if PreCommit.wrote(self.files.text(path)):
            return path + local.LEGACY
        return path

    @property
    def manager(self) -> Manager | None:
        """The tool that manages the hooks, if any. Of several, the one whose hook is in place."""
        script = self.files.text(self.path(PRE_COMMIT))
        for manager in self.managers:
            if manager.wrote(script):
                return manager
        if self.managers:
            return self.managers[0]
        return None

    def obstacle(self, hook: str) -> str:
        """Return why git would not run mnemo for this hook, or "" if it would."""
        if self.configured_hook(hook):
            return ""
        path = self.path(hook)
        shown_path = paths.from_folder(path)
        if not self.files.exists(path):
            return f"there is no {shown_path}"
        if not self.files.is_executable(path):
            return f"{shown_path} is not executable"
        script = self.files.text(path)
        first_line, _, _ = script.partition("\n")
        if first_line.endswith("\r"):
            return f"{shown_path} has CRLF line ends"
        return self._obstacle_in_script(hook, script)

    def _obstacle_in_script(self, hook: str, script: str) -> str:
        """Return why a hook that git can run would not reach mnemo, or "" if it would.

        It may do so through mnemo's own script, a manager's settings, or a line of the user's.
        """
        is_on_path = shutil.which("mnemo") is not None
        own_script = self.files.text(self.own_path(hook))
        # mnemo's own script runs a fixed Python, and falls back to `mnemo` on PATH.
        if python := interpreter(own_script, self.workspace):
            if is_on_path or os.path.exists(python):
                return ""
            return f"{python} is gone"

        if manager := self._runner(hook):
            # The pre-commit framework may install mnemo by itself.
            if is_on_path or isinstance(manager, PreCommit):
                return ""
            return NOT_ON_PATH

        for text in (script, *scripts_called_by(script, self.files.text_in_tree)):
            if not is_own(text) and calls_check(text, self.workspace):
                relies_on_path = re.search(r"(?m)(?:^|;)\s*mnemo ", text)
                if relies_on_path and not is_on_path:
                    return NOT_ON_PATH
                return ""

        message = f"{paths.from_folder(self.path(hook))} does not run mnemo"
        if self.workspace:
            message += f" for {self.workspace}"
        message += ", or not so that it can refuse"
        return message

    def _runner(self, hook: str) -> Manager | None:
        """Return the manager that wrote this git hook and whose settings run mnemo, if any."""
        script = self.files.text(self.path(hook))
        for manager in self.managers:
            if not manager.wrote(script):
                continue
            if is_listed(manager, hook):
                return manager
            if isinstance(manager, PreCommit) and "generated by prek" in script:
                for project in manager.nested_projects():
                    if is_listed(project, hook):
                        return project
        return None

    def why_skipped(self, hook: str) -> str:
        """Say why a hook that reaches mnemo may yet skip it for some commits, or return ""."""
        manager = self._runner(hook)
        if manager is None or self.configured_hook(hook):
            return ""
        return skip_warning(manager, hook)

    def is_checked_apart_from(self, manager: Manager, hook: str) -> bool:
        """Tell whether settings other than this manager's own run mnemo, and will go on to."""
        return bool(self.configured_hook(hook)) or self._runner(hook) not in (None, manager)

    def _configured_hook(self, hook: str) -> str:
        """Return the name of a `hook.NAME` in git's settings that runs mnemo, or else ""."""
        # A git that has no such hooks lacks this command too.
        for name in (self._git.ask("hook", "list", hook) or "").splitlines():
            command = self._git.ask("config", "--get", f"hook.{name}.command")
            if command and calls_check(command, self.workspace):
                return name
        return ""


def is_listed(manager: Manager, hook: str) -> bool:
    """Tell whether a hook manager, such as husky, is set to run mnemo. False if unreadable."""
    try:
        with expecting_known_shape(f"read {manager.path}"):
            return manager.runs_mnemo(hook)
    except MnemoError:
        return False


def skip_warning(manager: Manager, hook: str) -> str:
    """Say why a hook manager that lists mnemo may skip it, or return "" if it never does."""
    if reason := manager.why_skipped(hook):
        return f"{manager.name} may skip mnemo ({manager.path}): {reason}"
    return ""


def _path_within(location: str, folder: str) -> str | None:
    """Return a location's path from `folder`, with forward slashes, or None if it is outside."""
    relative = paths.from_folder(location, folder).replace(os.sep, "/")
    return paths.join("", relative)
