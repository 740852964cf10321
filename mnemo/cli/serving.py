"""The command that serves MCP."""

import os
from importlib.util import find_spec

import click

from mnemo.model.errors import MnemoError

commands = click.Group()


@commands.command()
def mcp() -> None:
    """Serve the checks and mutations to an agent, over stdio."""
    advice = "run `pip install '.[mcp]'` in a clone of mnemo"
    if find_spec("mcp") is None:
        raise MnemoError("the MCP server needs the extra `mcp`", advice)
    try:
        from mnemo.mcp.server import build_server
    except ImportError as error:
        raise MnemoError(f"the installed `mcp` package does not fit: {error}", advice) from None

    build_server(os.getcwd()).run("stdio")
