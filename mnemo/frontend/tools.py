"""Declaring an MCP tool. Its docstring and its annotations are what the agent is shown."""

from collections.abc import Callable
from types import ModuleType
from typing import Annotated, Any

from pydantic import Field

from mnemo.core.edit.transaction import Draft
from mnemo.core.feature import Tool
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError

Result = dict[str, Any]

DocPath = Annotated[str | None, Field(description="A doc's path, relative to the workspace.")]
WorkspacePath = Annotated[str, Field(description="Relative to the workspace.")]
Apply = Annotated[bool, Field(description="Write the changes. Without it, only the plan is given.")]


def reads(function: Callable[..., Result]) -> Tool:
    """Declare a function as a tool that changes no file."""
    return Tool(function, is_read_only=True)


def writes(function: Callable[..., Result]) -> Tool:
    """Declare a function as a tool that may change files."""
    return Tool(function, is_read_only=False)


def tools_defined_in(module: ModuleType) -> list[Tool]:
    """List the tools that a module declares, in order."""
    return [value for value in vars(module).values() if isinstance(value, Tool)]


def path_inside(draft: Draft, written: str) -> str:
    """Turn an agent's path, relative to the workspace, into one relative to the repository.

    Raise if it is absolute, leaves the workspace, or enters a `.git` folder.
    """
    root = draft.base.scope.inputs.root
    path = paths.join(root, draft.gate.relative(written))
    if path is not None and not written.startswith("/"):
        is_in_git_folder = ".git" in path.lower().split("/")
        if paths.is_within(path, root) and not is_in_git_folder:
            return path
    raise MnemoError(f"{written} is outside the workspace")
