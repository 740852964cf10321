"""What every hook manager can be asked."""

import re
from collections.abc import Iterator

from mnemo.core.edit.transaction import Draft
from mnemo.rewriting.settings_file import Settings
from mnemo.setup.hooks.command import calls_check, scripts_called_by
from mnemo.setup.hooks.files import HookFiles

# Through an alias, YAML can nest without end.
MAX_NESTING = 8


class Manager:
    """A tool that owns a repository's hooks. `path` is its settings file or script folder."""

    name = ""
    # What `install-hooks` is to say after adding mnemo.
    remark = ""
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

    def reaches_check(self, script: str) -> bool:
        """Tell whether some shell code checks the workspace, itself or through a script."""
        texts = (script, *scripts_called_by(script, HookFiles(self.draft).text_in_tree))
        return any(calls_check(text, self.workspace) for text in texts)

    def runs_mnemo(self, hook: str) -> bool:
        """Tell whether the tool's settings check the workspace in this hook."""
        raise NotImplementedError

    def why_skipped(self, hook: str) -> str:
        """Say what may make the tool skip the check that it lists for this hook, or return ""."""
        return ""

    def is_opaque(self) -> bool:
        """Tell whether some of the tool's settings come from where mnemo cannot read them."""
        return False

    def renew(self, hook: str) -> None:
        """Bring what an earlier release's `add` wrote up to date, unless the user has edited it."""

    def add(self, hook: str) -> None:
        """Make the tool's settings check the workspace in this hook."""
        raise NotImplementedError

    def remove(self, hook: str) -> None:
        """Take out what `add` wrote. What the user has written or edited stays."""
        raise NotImplementedError


def nested_tables(value: object, depth: int = MAX_NESTING) -> Iterator[Settings]:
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
            yield from nested_tables(child, depth - 1)
