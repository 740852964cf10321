"""The server: tools that call the library in process, and the concept pages."""

import functools
import inspect
from collections.abc import Callable, Sequence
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
from mnemo.frontend.rendering.data import as_data, dumps, plain
from mnemo.frontend.tools import Result, tools_in
from mnemo.mcp import tools
from mnemo.mcp.checkouts import workspace_for
from mnemo.mcp.paging import page_of

_INSTRUCTIONS = (
    "mnemo guards this repository's docs, ledgers and code citations. Read "
    "mnemosyne://concepts/overview first. Change the store only through these tools, never reword "
    "a changelog entry, and call check with `worktree` when you have edited files. Before you move "
    "or remove a file or a function, call query; afterwards, fix repairs what it can. "
    "If you work in a git worktree, pass its path as `folder` in every call."
)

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
    offers = context.client_capabilities
    if folder is None and offers and offers.roots is not None:
        return ListRoots()
    return ListRootsResult(roots=[])


# The SDK fills this in, and does not show it to the agent.
_ROOTS = inspect.Parameter(
    "roots",
    inspect.Parameter.KEYWORD_ONLY,
    annotation=Annotated[ListRootsResult, Resolve(_ask_for_roots)],
)


class _Server(MCPServer[Any]):
    """Every tool can be called, but a feature's are listed only where it has a use for them."""

    def __init__(self, folder: str, all_tools: bool) -> None:
        super().__init__(
            "mnemo", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING"
        )
        self._folder = folder
        self._lists_all = all_tools
        self._owners: dict[str, Feature] = {}

    def offer(self, tool: Tool, owner: Feature | None = None) -> None:
        hints = ToolAnnotations(read_only_hint=tool.is_read_only, open_world_hint=False)
        self.add_tool(
            _bound(tool.function, self._folder, tool.is_read_only),
            description=inspect.getdoc(tool.function),
            annotations=hints,
        )
        if owner:
            self._owners[tool.function.__name__] = owner

    async def list_tools(self) -> list[ListedTool]:
        every_tool = await super().list_tools()
        if self._lists_all:
            return every_tool
        scope = current_scope(self._folder)
        unused = {name for name, owner in self._owners.items() if not owner.offers_tools(scope)}
        return [tool for tool in every_tool if tool.name not in unused]

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        # The SDK drops unknown arguments, so a misspelt `base` would pass on the wrong change.
        for tool in await super().list_tools():
            known = tool.input_schema.get("properties", {})
            if tool.name == name and (unknown := sorted(arguments.keys() - known.keys())):
                hint = f"it takes {', '.join(known) or 'no arguments'}"
                raise _failure(f"{name} takes no `{unknown[0]}`", hint)
        return await super().call_tool(name, arguments, context)


def _failure(error: str, hint: str = "", findings: Sequence[object] = ()) -> ToolError:
    return ToolError(dumps(page_of({"error": error, "hint": hint, "findings": findings}, None)))


def build_server(folder: str, *, all_tools: bool = False) -> MCPServer[Any]:
    server = _Server(folder, all_tools)
    for tool in tools_in(tools):
        server.offer(tool)
    for feature in FEATURES:
        for tool in feature.tools():
            server.offer(tool, feature)
    for page in sorted(files("mnemo.mcp").joinpath("concepts").iterdir(), key=str):
        _add_concept(server, page.name.removesuffix(".md"), page.read_text("utf-8"))
    return server


def _add_concept(server: MCPServer[Any], name: str, text: str) -> None:
    title = text.partition("\n")[0].removeprefix("# ")

    @server.resource(
        f"mnemosyne://concepts/{name}", name=name, description=title, mime_type="text/markdown"
    )
    def concept() -> str:
        return text


def _bound(function: Callable[..., Result], home: str, read_only: bool) -> Callable[..., Any]:
    """The tool with a fresh view of the workspace for each call, and refusals as tool errors."""

    signature = inspect.signature(function)
    has_pages = read_only or "apply" in signature.parameters

    @functools.wraps(function)
    def call(roots: ListRootsResult, folder: str | None, page: int = 1, **arguments: Any) -> Any:
        try:
            workspace = workspace_for(home, folder, [str(root.uri) for root in roots.roots])
            with opened(workspace) as gate:
                answer = function(gate, **arguments)
            result: Any = plain(answer if workspace == home else answer | {"folder": workspace})
            return page_of(result, page if has_pages and not arguments.get("apply") else None)
        except MnemoError as error:
            report = error.report if isinstance(error, RefusedError) else None
            findings = as_data(report)["findings"] if report else []
            raise _failure(str(error), error.hint, findings) from None
        except Exception as error:
            # The SDK would tell the client only that the tool failed.
            raise _failure(f"internal error: {type(error).__name__}: {error}") from error

    parameters = [*list(signature.parameters.values())[1:], _FOLDER, _ROOTS]
    if has_pages:
        parameters.append(_PAGE)
    call.__annotations__ = {each.name: each.annotation for each in parameters}
    vars(call)["__signature__"] = signature.replace(parameters=parameters)
    return call
