"""The server: tools that call the library in process, and guides for the agent to read."""

import functools
import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from typing import Annotated, Any

from mcp.server.mcpserver import Context, ListRoots, MCPServer, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ListRootsResult, ToolAnnotations
from mcp.types import Tool as ListedTool
from pydantic import Field

from mnemo.api import current_scope, opened
from mnemo.core.feature import Feature, Tool
from mnemo.core.model.errors import MnemoError, RefusedError
from mnemo.core.model.version import __version__
from mnemo.features import FEATURES
from mnemo.frontend.for_agents import with_hints_for_agent
from mnemo.frontend.rendering.data import as_data, dumps, plain
from mnemo.frontend.tools import tools_defined_in
from mnemo.mcp import tools
from mnemo.mcp.checkouts import workspace_for
from mnemo.mcp.paging import page_of

# They are sent once, so they name only the tools that are listed in every workspace.
_INSTRUCTIONS = (
    "mnemo guards this repository's docs, ledgers and code citations. Read "
    "mnemosyne://concepts/overview first. Call check with `worktree` when you have edited files, "
    "and never reword a changelog entry. Before you move or remove a file or a function, call "
    "query; afterwards, fix repairs what it can. If the workspace has a store, change it only "
    "through these tools. If you work in a git worktree, pass its path as `folder` in every call."
)

# The parameters that the server adds to a tool's own.
_PAGE = inspect.Parameter(
    "page",
    inspect.Parameter.KEYWORD_ONLY,
    default=1,
    annotation=Annotated[int, Field(ge=0, description="Of a long answer; 0 gives it whole.")],
)
_FOLDER = inspect.Parameter(
    "folder",
    inspect.Parameter.KEYWORD_ONLY,
    default=None,
    annotation=Annotated[str | None, Field(description="The git worktree that you work in.")],
)


def _ask_for_roots(context: Context[Any, Any], folder: str | None) -> ListRootsResult | ListRoots:
    """Ask the client which folders it has open, if it can tell and the call names no `folder`."""
    capabilities = context.client_capabilities
    if folder is None and capabilities and capabilities.roots is not None:
        return ListRoots()
    return ListRootsResult(roots=[])


# The SDK fills this in, and does not show it to the agent.
_ROOTS = inspect.Parameter(
    "roots",
    inspect.Parameter.KEYWORD_ONLY,
    annotation=Annotated[ListRootsResult, Resolve(_ask_for_roots)],
)


class _Server(MCPServer[Any]):
    """A server that lists a feature's tools only where they are of use. All can be called."""

    def __init__(self, folder: str, all_tools: bool) -> None:
        super().__init__(
            "mnemo", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING"
        )
        self._folder = folder
        self._lists_all = all_tools
        # By a tool's name, the feature that it belongs to, if any.
        self._feature_by_tool: dict[str, Feature] = {}
        self._specialised: set[str] = set()

    def register_tool(self, tool: Tool, feature: Feature | None = None) -> None:
        """Register a tool. It is listed only where `feature` is in use, or everywhere if None."""
        hints = ToolAnnotations(read_only_hint=tool.is_read_only, open_world_hint=False)
        if not tool.is_read_only:
            hints.destructive_hint = not tool.only_adds
        self.add_tool(
            _handler_for(tool, self._folder),
            description=inspect.getdoc(tool.function),
            annotations=hints,
        )
        if feature:
            self._feature_by_tool[tool.function.__name__] = feature
        if tool.is_specialised:
            self._specialised.add(tool.function.__name__)

    async def list_tools(self) -> list[ListedTool]:
        """List the tools, less those of features that this workspace does not use.

        A server that was started with `--all-tools` lists them all.
        """
        every_tool = await super().list_tools()
        if self._lists_all:
            return every_tool
        scope = current_scope(self._folder)
        unused_features = set()
        for feature in FEATURES:
            if not feature.offers_tools(scope) and not feature.is_in_use_from(self._folder):
                unused_features.add(feature)
        hidden = set()
        for name, feature in self._feature_by_tool.items():
            is_premature = name in self._specialised and not feature.is_in_use(scope)
            if feature in unused_features or is_premature:
                hidden.add(name)
        return [tool for tool in every_tool if tool.name not in hidden]

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """Call a tool, even one that is hidden from the list. Refuse unknown arguments."""
        for tool in await super().list_tools():
            if tool.name == name:
                _refuse_unknown_arguments(tool, arguments)
        return await super().call_tool(name, arguments, context)


def _refuse_unknown_arguments(tool: ListedTool, arguments: dict[str, Any]) -> None:
    """Raise if a call has an argument that its tool does not take.

    The SDK would drop it, so a check with a misspelt `base` would pass on the wrong change.
    """
    known = tool.input_schema.get("properties", {})
    if unknown := arguments.keys() - known.keys():
        hint = f"it takes {', '.join(known) or 'no arguments'}"
        raise _tool_error(f"{tool.name} takes no `{min(unknown)}`", hint)


def _tool_error(error: str, hint: str = "", findings: Sequence[object] = ()) -> ToolError:
    """Make the error for a failed tool call: JSON with its reason, hint and findings.

    It is cut to one page, since the agent cannot ask for more of it.
    """
    return ToolError(
        dumps(page_of({"error": error, "hint": hint, "findings": findings}, number=None))
    )


def build_server(folder: str, *, all_tools: bool = False) -> MCPServer[Any]:
    """Make the MCP server for the workspace in `folder`, with its tools and its Markdown guides.

    Every tool can be called, but by default only those of the features that the workspace uses
    are listed to the agent. `all_tools` lists them all.
    """
    server = _Server(folder, all_tools)
    # The general tools, such as `check`, and then each feature's own.
    for tool in tools_defined_in(tools):
        server.register_tool(tool)
    for feature in FEATURES:
        for tool in feature.tools():
            server.register_tool(tool, feature)
    for page in sorted(files("mnemo.mcp").joinpath("concepts").iterdir(), key=str):
        _add_guide_resource(server, page.name.removesuffix(".md"), page.read_text("utf-8"))
    return server


def _add_guide_resource(server: MCPServer[Any], name: str, text: str) -> None:
    """Serve a Markdown guide for agents as an MCP resource, described by its first heading."""
    first_line, _, _ = text.partition("\n")
    title = first_line.removeprefix("# ")

    @server.resource(
        f"mnemosyne://concepts/{name}", name=name, description=title, mime_type="text/markdown"
    )
    def concept() -> str:
        return text


def _handler_for(tool: Tool, home: str) -> Callable[..., Any]:
    """Make the function that the MCP SDK calls for a tool. `home` is the server's own workspace.

    It opens the workspace afresh for each call, and gives a long answer in pages.
    """
    signature = inspect.signature(tool.function)
    # Asking for another page repeats the call, so only a call that writes nothing has pages.
    has_pages = tool.is_read_only or "apply" in signature.parameters

    @functools.wraps(tool.function)
    def call(roots: ListRootsResult, folder: str | None, page: int = 1, **arguments: Any) -> Any:
        """Run the tool in the git worktree that `folder` or `roots` name, and return one page."""
        with _failures_as_tool_errors():
            workspace = workspace_for(home, folder, [str(root.uri) for root in roots.roots])
            with opened(workspace) as gate:
                answer = tool.function(gate, **arguments)
            # Tell the agent that the answer is about another worktree than the server's.
            if workspace != home:
                answer = answer | {"folder": workspace}
            result: Any = plain(with_hints_for_agent(answer))
            # A call with `apply` has written, so it cannot be repeated for a later page.
            if has_pages and not arguments.get("apply"):
                return page_of(result, page)
            return page_of(result, number=None)

    # The SDK builds the tool's schema from the signature, which must not show the gate.
    _gate, *own_parameters = signature.parameters.values()
    parameters = [*own_parameters, _FOLDER, _ROOTS]
    if has_pages:
        parameters.append(_PAGE)
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    vars(call)["__signature__"] = signature.replace(parameters=parameters)
    return call


@contextmanager
def _failures_as_tool_errors() -> Iterator[None]:
    """Turn any failure in the block into a tool error that tells the agent its cause."""
    try:
        yield
    except MnemoError as error:
        findings = []
        if isinstance(error, RefusedError) and error.report:
            findings = with_hints_for_agent(as_data(error.report)["findings"])
        raise _tool_error(str(error), error.hint, findings) from None
    except Exception as error:
        # The SDK would tell the client only that the tool failed.
        raise _tool_error(f"internal error: {type(error).__name__}: {error}") from error
