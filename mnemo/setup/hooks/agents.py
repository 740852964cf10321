"""The coding agents that can run mnemo as they work, and adding it to their settings."""

import shlex
from typing import NamedTuple

from mnemo.edit.settings_file import Settings, edit_settings, prune, read_settings, table
from mnemo.edit.transaction import Draft
from mnemo.engine.sides import config_folder


class Agent(NamedTuple):
    settings: str
    # Its events for being about to stop, and for having used a tool.
    stop: str
    after_tool: str
    editing_tools: str


AGENTS = {
    "claude": Agent(".claude/settings.json", "Stop", "PostToolUse", "Edit|MultiEdit|Write"),
    "codex": Agent(".codex/hooks.json", "Stop", "PostToolUse", "apply_patch|Edit|Write"),
    "gemini": Agent(".gemini/settings.json", "AfterAgent", "AfterTool", "write_file|replace"),
}


def add(draft: Draft, name: str) -> None:
    agent, command = AGENTS[name], _command(draft, name)

    def change(settings: Settings) -> None:
        hooks = table(settings, "hooks")
        for event, matcher in ((agent.stop, ""), (agent.after_tool, agent.editing_tools)):
            groups = hooks.setdefault(event, [])
            if not _runs(groups, command):
                group = {"matcher": matcher} if matcher else {}
                groups.append(group | {"hooks": [_hook(command)]})

    edit_settings(draft, agent.settings, change)


def remove(draft: Draft, name: str) -> None:
    """A hook that the user has edited stays."""
    agent, command = AGENTS[name], _command(draft, name)

    def change(settings: Settings) -> None:
        for event in (agent.stop, agent.after_tool):
            groups = (settings.get("hooks") or {}).get(event, [])
            for group in list(groups):
                others = [each for each in group.get("hooks", ()) if each != _hook(command)]
                if not others and group.get("hooks"):
                    groups.remove(group)
                    prune(settings, "hooks", event)
                elif others:
                    group["hooks"] = others

    edit_settings(draft, agent.settings, change)
    if agent.settings in draft.writes and not read_settings(draft, agent.settings):
        draft.write(agent.settings, None)


def _command(draft: Draft, name: str) -> str:
    """To an agent, status 2 means "go on working", and a mnemo that is too old would give it."""
    folder = config_folder(draft.base.config.path)
    return shlex.join(filter(None, ("mnemo", "agent-hook", name, folder))) + " || exit 1"


def is_listed(draft: Draft, name: str) -> bool:
    agent = AGENTS[name]
    hooks = read_settings(draft, agent.settings).get("hooks") or {}
    events = (agent.stop, agent.after_tool)
    return any(_runs(hooks.get(event, []), _command(draft, name)) for event in events)


def _hook(command: str) -> Settings:
    return {"type": "command", "command": command}


def _runs(groups: list[Settings], command: str) -> bool:
    """Whatever the user has it do on a failure."""
    commands = (str(hook.get("command")) for group in groups for hook in group.get("hooks", ()))
    return any(each.partition(" ||")[0] == command.partition(" ||")[0] for each in commands)
