"""The coding agents that can run mnemo as they work, and adding it to their settings."""

import shlex
from typing import NamedTuple

from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.sides import config_folder
from mnemo.rewriting.settings_file import Settings, edit_settings, prune, read_settings, table


class Agent(NamedTuple):
    """Where a coding agent keeps its hooks, and what it calls things there."""

    # The path of its settings file.
    settings: str
    # Its events for being about to stop, and for having used a tool.
    stop: str
    after_tool: str
    # A regex for the names of the tools with which it changes files.
    editing_tools: str


AGENTS = {
    "claude": Agent(".claude/settings.json", "Stop", "PostToolUse", "Edit|MultiEdit|Write"),
    "codex": Agent(".codex/hooks.json", "Stop", "PostToolUse", "apply_patch|Edit|Write"),
    "gemini": Agent(".gemini/settings.json", "AfterAgent", "AfterTool", "write_file|replace"),
}


def add(draft: Draft, name: str) -> None:
    """Make the named agent run mnemo after it edits a file, and before it stops."""
    agent = AGENTS[name]
    command = _command(draft, name)
    group_by_event: Settings = {
        agent.stop: {"hooks": [_hook(command)]},
        agent.after_tool: {"matcher": agent.editing_tools, "hooks": [_hook(command)]},
    }

    def change(settings: Settings) -> None:
        """Add mnemo's hook to each of the agent's events that does not run it yet."""
        hooks = table(settings, "hooks")
        for event, group in group_by_event.items():
            groups = hooks.setdefault(event, [])
            if not _any_runs(groups, command):
                groups.append(group)

    edit_settings(draft, agent.settings, change)


def remove(draft: Draft, name: str) -> None:
    """Take mnemo out of the named agent's settings, and delete the file if nothing else is in it.

    A hook that the user has edited stays.
    """
    agent = AGENTS[name]
    own_hook = _hook(_command(draft, name))

    def change(settings: Settings) -> None:
        for event in (agent.stop, agent.after_tool):
            _remove_hook(settings, event, own_hook)

    edit_settings(draft, agent.settings, change)
    if agent.settings in draft.writes and not read_settings(draft, agent.settings):
        draft.write(agent.settings, None)


def _remove_hook(settings: Settings, event: str, own_hook: Settings) -> None:
    """Remove `own_hook` from a coding agent's settings for an event, and whatever that empties.

    The settings look like `{"hooks": {event: [{"matcher": ..., "hooks": [hook]}]}}`.
    """
    groups = _groups(settings, event)
    for group in list(groups):
        hooks = group.get("hooks", ())
        other_hooks = [hook for hook in hooks if hook != own_hook]
        if other_hooks:
            group["hooks"] = other_hooks
        elif hooks:
            groups.remove(group)
            prune(settings, "hooks", event)


def is_listed(draft: Draft, name: str) -> bool:
    """Tell whether the named agent's settings run mnemo on either of its events."""
    agent = AGENTS[name]
    settings = read_settings(draft, agent.settings)
    command = _command(draft, name)
    events = (agent.stop, agent.after_tool)
    return any(_any_runs(_groups(settings, event), command) for event in events)


def _groups(settings: Settings, event: str) -> list[Settings]:
    """Return an agent's entries for an event, each like `{"matcher": ..., "hooks": [...]}`."""
    groups_by_event = settings.get("hooks") or {}
    groups: list[Settings] = groups_by_event.get(event, [])
    return groups


def _command(draft: Draft, name: str) -> str:
    """Return the shell command with which the named agent runs mnemo on this workspace."""
    words = ["mnemo", "agent-hook", name]
    if folder := config_folder(draft.base.config.path):
        words.append(folder)
    # A mnemo too old for this command exits with 2, which an agent takes as "go on working".
    return shlex.join(words) + " || exit 1"


def _hook(command: str) -> Settings:
    return {"type": "command", "command": command}


def _any_runs(groups: list[Settings], command: str) -> bool:
    """Tell whether a hook in these entries of an agent's settings runs `command`.

    A trailing `|| ...`, which the user may have changed, is ignored.
    """
    for group in groups:
        for hook in group.get("hooks", ()):
            if _without_fallback(str(hook.get("command"))) == _without_fallback(command):
                return True
    return False


def _without_fallback(command: str) -> str:
    """Return `a` for the shell command `a || b`."""
    first_command, _, _ = command.partition(" ||")
    return first_command
