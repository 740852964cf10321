"""The store's MCP tools: one for each mutation, and those for its page."""

import inspect
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from mnemo.core.engine.gate import Gate
from mnemo.core.feature import Tool
from mnemo.core.model.errors import RefusedError
from mnemo.features.store import generate
from mnemo.features.store.mutations.registry import MUTATIONS, Mutation, Parameter
from mnemo.features.store.mutations.run import run_mutation
from mnemo.frontend.rendering.data import receipt_data
from mnemo.frontend.tools import Result, reads, writes

# These are of use before there is a store. To list the others there would only fill an agent's
# context.
_STARTING_TOOLS = (
    "add_section",
    "add_section_caveat",
    "add_section_example",
    "add_section_implementation",
    "append_changelog_entry",
    "append_changelog_entry_v2",
    "set_section_alternatives",
    "set_section_decision_status",
    "set_section_impact_scope",
    "set_section_inputs",
    "set_section_intent",
    "set_section_outputs",
    "set_section_rationale",
    "set_section_title",
)


def specialised(tool: Tool) -> Tool:
    """Have a tool listed only where there is a store."""
    return tool._replace(is_specialised=True)


@reads
def verify_generated(gate: Gate) -> Result:
    """Fail if the rendered page is not the store's rendering."""
    if staleness := generate.staleness(gate):
        raise RefusedError(staleness, hint="call generate_docs")
    return {"current": True}


@writes
def generate_docs(gate: Gate) -> Result:
    """Render the store as its Markdown page. Mutations do this themselves."""
    return {"output_path": generate.generate_docs(gate)}


def _as_tool(mutation: Mutation, name: str) -> Tool:
    """Make the tool `name` that runs a mutation, with its parameters as the signature."""

    def tool(gate: Gate, **arguments: Any) -> Result:
        """Run the mutation, and return its receipt as JSON data under the MCP tool's name."""
        receipt = run_mutation(gate, mutation, arguments)
        return receipt_data(receipt._replace(primitive=name))

    # The MCP server builds a tool's schema from its function's name, docstring and signature.
    gate_parameter = inspect.Parameter("gate", inspect.Parameter.POSITIONAL_ONLY)
    parameters = [gate_parameter, *map(_tool_parameter, mutation.parameters)]
    tool.__name__ = name
    tool.__doc__ = mutation.description
    vars(tool)["__signature__"] = inspect.Signature(parameters, return_annotation=Result)
    return writes(tool)._replace(
        only_adds=mutation.name.startswith(("add_", "append_")),
        is_specialised=name not in _STARTING_TOOLS,
    )


def _tool_parameter(parameter: Parameter) -> inspect.Parameter:
    """Convert a mutation's parameter to one of its MCP tool's signature.

    The option's help becomes its description, and a sequence becomes a list, as JSON has it.
    """
    value_type = list[str] if parameter.type == Sequence[str] else parameter.type
    default = [] if parameter.default == () else parameter.default
    description = Field(description=parameter.flag.help)
    annotation = Annotated[value_type, description]  # type: ignore[valid-type]
    return inspect.Parameter(
        parameter.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )


def mutation_tools() -> list[Tool]:
    """Give a tool for each name under which a mutation is offered over MCP."""
    return [_as_tool(mutation, name) for mutation in MUTATIONS.values() for name in mutation.tools]
