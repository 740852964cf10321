"""The commands that serve agents and editors."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

import click

from mnemo.core.model.errors import MnemoError
from mnemo.setup.hooks.known_agents import AGENTS

commands = click.Group()
AGENT_NAMES = click.Choice(list(AGENTS))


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
    from mnemo.agents.hook import answer_hook

    answer_hook(agent, folder or "")
