"""The command that serves MCP."""

import os
from importlib.util import find_spec

import click

from mnemo.model.errors import MnemoError

commands = click.Group()


@commands.command()
def mcp() -> None:
    """Serve the checks and mutations to an agent, over stdio."""
    if find_spec("mcp") is None:
        raise MnemoError(
            "the MCP server needs the extra `mcp`", "run `pip install '.[mcp]'` in a clone of mnemo"
        )
    from mnemo.mcp.server import build_server

    build_server(os.getcwd()).run("stdio")
