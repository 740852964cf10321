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


@commands.command()
@click.option("--all-tools", is_flag=True, help="List the store's and the vault's tools anywhere.")
def mcp(all_tools: bool) -> None:
    """Serve the checks, repairs and mutations to an agent, over stdio."""
    with _extra("mcp", "mcp"):
        from mnemo.mcp.server import build_server

    build_server(os.getcwd(), all_tools=all_tools).run("stdio")


@commands.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)
def lsp() -> None:
    """Serve an editor as a language server, over stdio."""
    with _extra("lsp", "pygls"):
        from mnemo.lsp.server import serve

    serve()


@contextmanager
def _extra(name: str, package: str) -> Iterator[None]:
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
    from mnemo.agents import answering
    from mnemo.core.engine.gate import Gate, has_config
    from mnemo.core.snapshot.git import Git

    name, start = event["hook_event_name"], event.get("cwd") or "."
    is_stop = name in ("Stop", "SubagentStop", "AfterAgent")
    if not is_stop and name not in ("PostToolUse", "AfterTool"):
        return {}
    # The agent may have changed to any folder by now.
    top = Git(start).ask("rev-parse", "--show-toplevel") or start
    with Gate(
        FEATURES, os.path.join(top, folder or "") if folder or has_config(top) else start
    ) as gate:
        if is_stop:
            is_retry = bool(event.get("stop_hook_active"))
            return answering.at_stop(gate, str(event.get("session_id")), is_retry=is_retry)
        given = event.get("tool_input")
        file = given.get("file_path") if isinstance(given, dict) else None
        # To the others, blocking after a tool means hiding its result.
        path = os.path.join(start, file) if file else ""
        return answering.after_edit(gate, name, path, may_block=agent == "claude")
