"""The commands that serve agents and editors."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

import click

from mnemo.core.model.errors import MnemoError
from mnemo.features import FEATURES
from mnemo.frontend.output import say
from mnemo.frontend.rendering.data import plain

commands = click.Group()
AGENT_NAMES = click.Choice(["claude", "codex", "gemini"])
# The hook events at the end of an agent's turn, and after it has used a tool. In each, the last
# name is Gemini's.
_STOP_EVENTS = ("Stop", "SubagentStop", "AfterAgent")
_TOOL_EVENTS = ("PostToolUse", "AfterTool")


@commands.command()
@click.option("--all-tools", is_flag=True, help="List every tool, even those of no use here.")
def mcp(all_tools: bool) -> None:
    """Serve the checks, repairs and mutations to an agent, over stdio."""
    with _importing_extra("mcp", package="mcp"):
        from mnemo.mcp.server import build_server

    build_server(os.getcwd(), all_tools=all_tools).run("stdio")


@commands.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)
def lsp() -> None:
    """Serve an editor as a language server, over stdio."""
    with _importing_extra("lsp", package="pygls"):
        from mnemo.lsp.server import serve

    serve()


@contextmanager
def _importing_extra(name: str, package: str) -> Iterator[None]:
    """Wrap the imports that need the pip extra `name`, and turn a failure into install advice.

    `package` is what the extra installs. It may be missing, or of an incompatible version.
    """
    advice = f"run `pip install '.[{name}]'` in a clone of mnemo"
    if find_spec(package) is None:
        raise MnemoError(f"this server needs the extra `{name}`", advice)
    try:
        yield
    except ImportError as error:
        raise MnemoError(f"the installed `{package}` does not fit: {error}", advice) from None


@commands.command()
@click.argument("agent", type=AGENT_NAMES)
@click.argument("folder", required=False)
def agent_hook(agent: str, folder: str | None) -> None:
    """Answer a coding agent's hook, whose event comes on standard input.

    FOLDER is the workspace, from the repository's top. `install-hooks --agent` sets this up.
    """
    try:
        answer = _answer(agent, json.loads(sys.stdin.buffer.read()), folder)
    except Exception as error:
        # The user must hear of it, and the agent must not be held up by it.
        cause = "; ".join(filter(None, (str(error), getattr(error, "hint", ""))))
        answer = {"systemMessage": f"mnemo could not check the edits: {cause}"}
    say(json.dumps(plain(answer)))


def _answer(agent: str, event: dict[str, Any], folder: str | None) -> dict[str, Any]:
    """Check a coding agent's edits when its hook fires, and give the JSON to answer with.

    An empty answer lets the agent go on. `folder` is the workspace, if the hook names one.
    """
    from mnemo.agents import answering
    from mnemo.core.engine.gate import Gate

    event_name = event["hook_event_name"]
    if event_name not in (*_STOP_EVENTS, *_TOOL_EVENTS):
        return {}
    agent_folder = event.get("cwd") or "."
    with Gate(FEATURES, _workspace_folder(agent_folder, folder)) as gate:
        if event_name in _STOP_EVENTS:
            # The agent sets this if a stop hook has already sent it back to work in this turn.
            is_retry = bool(event.get("stop_hook_active"))
            return answering.at_stop(gate, str(event.get("session_id")), is_retry=is_retry)
        path = _edited_file(event, agent_folder)
        # Only Claude is blocked here: the others would then hide the tool's result.
        return answering.after_edit(gate, event_name, path, may_block=agent == "claude")


def _workspace_folder(agent_folder: str, named: str | None) -> str:
    """Give the workspace to check: the one `named`, the repository's top, or the agent's folder.

    The agent's own comes last, since the agent may have changed to any folder by now.
    """
    from mnemo.core.engine.gate import has_config
    from mnemo.core.snapshot.git import Git

    top = Git(agent_folder).ask("rev-parse", "--show-toplevel") or agent_folder
    if named:
        return os.path.join(top, named)
    if has_config(top):
        return top
    return agent_folder


def _edited_file(event: dict[str, Any], agent_folder: str) -> str:
    """Give the file that the agent's tool worked on, or an empty string if the event names none."""
    tool_input = event.get("tool_input")
    if isinstance(tool_input, dict) and tool_input.get("file_path"):
        return os.path.join(agent_folder, tool_input["file_path"])
    return ""
