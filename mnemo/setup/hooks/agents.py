"""Adding mnemo to a coding agent's settings, and taking it out."""

import re

from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.sides import config_folder
from mnemo.rewriting.settings_file import Settings, edit_settings, prune, read_settings, table
from mnemo.setup.hooks.known_agents import AGENTS, Agent, hook_command
from mnemo.setup.hooks.missing import with_install_guard, without_install_guard

_FILE_VERSION = {"version": 1}
# A mnemo too old for `agent-hook` exits with 2, which an agent takes as "go on working".
_FALLBACK = " || exit 1"


def add(draft: Draft, name: str) -> None:
    """Make the named agent run mnemo as a session starts, after an edit, and before it stops."""
    agent = AGENTS[name]
    command = _command(draft, name)

    def change(settings: Settings) -> None:
        if agent.is_flat:
            settings.update(_FILE_VERSION | settings)
        for event in agent.events:
            entries = table(settings, "hooks").setdefault(event, [])
            hooks = _hooks_that_run(entries, command)
            if not hooks:
                entries.append(_new_entry(agent, event, command))
            for hook in hooks:
                if hook["command"] == command + _FALLBACK and not agent.has_posix_shell:
                    hook["command"] = command

    edit_settings(draft, agent.settings, change, has_comments=agent.allows_comments)


def _new_entry(agent: Agent, event: str, command: str) -> Settings:
    """Return the item that makes an agent run `command` at one of its events."""
    if agent.has_posix_shell:
        command += _FALLBACK
        if event == agent.start:
            command = with_install_guard(command)
    hook = agent.hook_keys | {"command": command}
    matcher = {"matcher": agent.editing_tools} if event == agent.after_tool else {}
    if agent.is_flat:
        return hook | matcher
    return matcher | {"hooks": [hook]}


def remove(draft: Draft, name: str) -> None:
    """Take mnemo out of the named agent's settings, and delete the file if nothing else is in it.

    A hook that the user has edited stays.
    """
    agent = AGENTS[name]
    command = _command(draft, name)

    def change(settings: Settings) -> None:
        for event in agent.events:
            entries = _entries(settings, event)
            for entry in list(entries):
                hooks = entry.get("hooks", [entry])
                others = [hook for hook in hooks if not _is_unedited(agent, hook, command)]
                if hooks and not others:
                    entries.remove(entry)
                    prune(settings, "hooks", event)
                elif others != hooks:
                    entry["hooks"] = others

    edit_settings(draft, agent.settings, change, has_comments=agent.allows_comments)
    if agent.settings in draft.writes and _holds_nothing(draft, agent):
        draft.write(agent.settings, None)


def _is_unedited(agent: Agent, hook: Settings, command: str) -> bool:
    """Tell whether a hook is just as some release of mnemo wrote it."""
    written = without_install_guard(str(hook.get("command"))).removesuffix(_FALLBACK)
    own_keys = agent.hook_keys | {"matcher": agent.editing_tools, "command": hook.get("command")}
    return written == command and all(own_keys.get(key) == value for key, value in hook.items())


def _holds_nothing(draft: Draft, agent: Agent) -> bool:
    """Tell whether an agent's settings file has neither a setting nor a comment left."""
    has_comment = b"/" in (draft.read(agent.settings) or b"")
    return not has_comment and _read(draft, agent) in ({}, _FILE_VERSION)


def events_with_mnemo(draft: Draft, name: str) -> list[str]:
    """List the events, of the three that mnemo needs, at which the named agent runs it."""
    agent = AGENTS[name]
    settings = _read(draft, agent)
    command = _command(draft, name)
    return [event for event in agent.events if _hooks_that_run(_entries(settings, event), command)]


def remark_on(draft: Draft, name: str) -> str:
    """Say what else it takes for the named agent to run its hooks, here and in other clones."""
    agent = AGENTS[name]
    sentences = [agent.caveat]
    repository = draft.gate.repository
    if repository and repository.git.ask("check-ignore", f"./{agent.settings}"):
        sentences.append("Git ignores that file; to share it, use `git add --force`.")
    return " ".join(sentences).strip()


def switch_that_is_off(draft: Draft, name: str) -> str:
    """Return the setting by which the named agent's file turns all its hooks off, or ""."""
    settings = _read(draft, AGENTS[name])
    if settings.get("disableAllHooks"):
        return "disableAllHooks"
    if (settings.get("hooksConfig") or {}).get("enabled") is False:
        return "hooksConfig.enabled"
    return ""


def needs_posix_shell(draft: Draft, name: str) -> bool:
    """Tell whether an agent that may use PowerShell has a hook of mnemo's that cannot run there."""
    agent = AGENTS[name]
    hooks = _hooks_that_run(_entries(_read(draft, agent), agent.stop), _command(draft, name))
    return not agent.has_posix_shell and any(_FALLBACK in hook["command"] for hook in hooks)


def _read(draft: Draft, agent: Agent) -> Settings:
    return read_settings(draft, agent.settings, has_comments=agent.allows_comments)


def _command(draft: Draft, name: str) -> str:
    return hook_command(name, config_folder(draft.base.config.path) or "")


def _entries(settings: Settings, event: str) -> list[Settings]:
    """Return an event's items. Each is a hook, or a group: `{"matcher": ..., "hooks": [...]}`."""
    by_event = settings.get("hooks")
    if isinstance(by_event, dict) and isinstance(by_event.get(event), list):
        entries: list[Settings] = by_event[event]
        return entries
    return []


def _hooks_that_run(entries: list[Settings], command: str) -> list[Settings]:
    """Return the hooks among these items that run `command`.

    The user may have put words before it, such as `uv run`, or a fallback after it.
    """
    runs_it = rf"(?:^|[\s/]){re.escape(command)}\s*(?:$|[|;&>])"
    hooks = []
    for entry in entries:
        for hook in entry.get("hooks", [entry]):
            if re.search(runs_it, str(hook.get("command"))):
                hooks.append(hook)
    return hooks
