"""The store's MCP tools: one for each mutation, and those for its page."""

import inspect
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from mnemo.core.engine.gate import Gate
from mnemo.core.feature import Tool
from mnemo.core.model.errors import RefusedError
from mnemo.features.store import generate
from mnemo.features.store.mutations.registry import MUTATIONS, Mutation
from mnemo.features.store.mutations.run import run_mutation
from mnemo.frontend.rendering.data import receipt_data
from mnemo.frontend.tools import Result, reads, writes


@reads
def verify_generated(gate: Gate) -> Result:
    """Fail if the rendered page is not the store's rendering."""
    if stale := generate.staleness(gate):
        raise RefusedError(stale, hint="call generate_docs")
    return {"current": True}


@writes
def generate_docs(gate: Gate) -> Result:
    """Render the store as its Markdown page. Mutations do this themselves."""
    return {"output_path": generate.generate_docs(gate)}


def _as_tool(mutation: Mutation) -> Tool:
    def tool(gate: Any, **arguments: Any) -> dict[str, Any]:
        return receipt_data(
            run_mutation(gate, mutation, arguments)._replace(primitive=mutation.tool)
        )

    parameters = [inspect.Parameter("gate", inspect.Parameter.POSITIONAL_ONLY)]
    for each in mutation.parameters:
        kind = list[str] if each.type == Sequence[str] else each.type
        hint = Annotated[kind, Field(description=each.flag.help)]  # type: ignore[valid-type]
        default = [] if each.default == () else each.default
        parameters.append(
            inspect.Parameter(
                each.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=hint
            )
        )
    tool.__name__, tool.__doc__ = mutation.tool, mutation.description
    vars(tool)["__signature__"] = inspect.Signature(parameters, return_annotation=dict[str, Any])
    return writes(tool)


def mutation_tools() -> list[Tool]:
    return [_as_tool(mutation) for mutation in MUTATIONS.values() if mutation.tool]
