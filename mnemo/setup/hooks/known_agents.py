"""The coding agents that can run mnemo as they work."""

import shlex
from typing import Any, NamedTuple

# A first check of a large repository, with no cache yet, outlasts some agents' own limits.
_TIMEOUT_SECONDS = 180
_START_AT_TOP = "Start it in the repository's top folder; in a subfolder it ignores these settings."


class Agent(NamedTuple):
    """Where a coding agent keeps its hooks, and what it calls things there."""

    title: str
    # The path of its settings file.
    settings: str
    # Its events for a session's start, for being about to stop, and for having used a tool.
    start: str
    stop: str
    after_tool: str
    # A regex for the names of the tools with which it changes files.
    editing_tools: str
    # The keys of one hook, besides `command`.
    hook_keys: dict[str, Any]
    # The file has a `version`, and lists an event's hooks directly, and not in groups.
    is_flat: bool = False
    # Its hooks may use the syntax of a POSIX shell. Others get PowerShell on Windows.
    has_posix_shell: bool = False
    allows_comments: bool = False
    # What the user must still do, or the hooks are skipped.
    caveat: str = ""

    @property
    def events(self) -> tuple[str, str, str]:
        return self.start, self.stop, self.after_tool


AGENTS = {
    "claude": Agent(
        "Claude Code",
        ".claude/settings.json",
        *("SessionStart", "Stop", "PostToolUse"),
        editing_tools="Edit|MultiEdit|Write",
        hook_keys={"type": "command"},
        has_posix_shell=True,
        caveat=_START_AT_TOP,
    ),
    "codex": Agent(
        "Codex",
        ".codex/hooks.json",
        *("SessionStart", "Stop", "PostToolUse"),
        editing_tools="apply_patch|Edit|Write",
        hook_keys={"type": "command"},
        has_posix_shell=True,
        caveat="Trust the hooks with `/hooks`; until then Codex skips them without a word.",
    ),
    "copilot": Agent(
        "GitHub Copilot",
        ".github/hooks/mnemo.json",
        *("SessionStart", "Stop", "PostToolUse"),
        editing_tools="Edit|Write|edit|create|apply_patch",
        hook_keys={"type": "command", "timeoutSec": _TIMEOUT_SECONDS},
        is_flat=True,
        caveat="Trust this folder when Copilot asks; until then it skips the hooks.",
    ),
    "cursor": Agent(
        "Cursor",
        ".cursor/hooks.json",
        *("sessionStart", "stop", "postToolUse"),
        editing_tools="Write|Delete",
        hook_keys={"timeout": _TIMEOUT_SECONDS},
        is_flat=True,
    ),
    "gemini": Agent(
        "Gemini CLI",
        ".gemini/settings.json",
        *("SessionStart", "AfterAgent", "AfterTool"),
        editing_tools="write_file|replace",
        hook_keys={"type": "command", "timeout": _TIMEOUT_SECONDS * 1000},
        allows_comments=True,
        caveat=_START_AT_TOP,
    ),
}


def hook_command(name: str, workspace: str) -> str:
    """Return the command with which the named agent runs mnemo on a workspace; "" is the top."""
    words = ["mnemo", "agent-hook", name]
    if workspace:
        words.append(workspace)
    return shlex.join(words)
