"""The tools that are not mutations. Each takes the open workspace first."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import Field

from mnemo.engine import partial
from mnemo.engine.gate import Gate
from mnemo.engine.ranges import range_question, since_fork
from mnemo.model import catalog
from mnemo.model.errors import RefusedError
from mnemo.report.data import as_data, receipt_data
from mnemo.report.graph import graph_data
from mnemo.store import generate
from mnemo.store.mutations.run import run_rename
from mnemo.views import query
from mnemo.views.graph import build_graph

Result = dict[str, Any]
Tool = Callable[..., Result]
# Each tool, and whether it only reads.
TOOLS: list[tuple[Tool, bool]] = []

Doc = Annotated[str | None, Field(description="A doc's path, relative to the workspace.")]


def reads(tool: Tool) -> Tool:
    TOOLS.append((tool, True))
    return tool


def writes(tool: Tool) -> Tool:
    TOOLS.append((tool, False))
    return tool


@reads
def check(
    gate: Gate, base: Annotated[str | None, Field(description="A branch or commit.")] = None
) -> Result:
    """Judge the staged change as the commit hook will, or what HEAD did since it left `base`."""
    question = gate.staged() if base is None else range_question(gate, since_fork(gate.git, base))
    report = gate.report(question)
    return {"passed": report.passed, **as_data(report)}


@reads
def validate_workspace(gate: Gate) -> Result:
    """Report every finding in the working tree, staged or not."""
    report = gate.report(gate.uncommitted())
    return {"passed": report.passed, **as_data(report)}


@reads
def explain(
    _gate: Gate, rule: Annotated[str, Field(description="Such as `frozen-ledger`.")]
) -> Result:
    """Say what a rule catches, why, and how to satisfy it."""
    found = catalog.require(rule)
    return {"rule": found.id, "severity": found.severity, "page": found.page}


@reads
def list_sections(gate: Gate) -> Result:
    """List the id of every section in the docs and the store."""
    return {"sections": gate.read(query.list_sections)}


@reads
def query_section(
    gate: Gate,
    section_id: Annotated[
        str, Field(description="A section id; also an entry, a decision or a file.")
    ],
    include_related: Annotated[
        bool, Field(description="Add what it cites and what cites it.")
    ] = False,
    include_changelog: Annotated[bool, Field(description="Add the entries that name it.")] = False,
) -> Result:
    """Show one section."""
    return gate.read(
        lambda ws: query.query(ws, section_id, related=include_related, changelog=include_changelog)
    )


@reads
def graph(
    gate: Gate,
    topic: Annotated[str | None, Field(description="Only what is in this folder.")] = None,
    diff: Annotated[str | None, Field(description="A revision to compare with.")] = None,
) -> Result:
    """Show what links to what, with orphans, signals and the next action."""
    return graph_data(build_graph(gate, topic, diff))


@reads
def verify_generated(gate: Gate) -> Result:
    """Fail if the rendered page is not the store's rendering."""
    if stale := generate.staleness(gate):
        raise RefusedError(stale, hint="call generate_docs")
    return {"current": True}


@reads
def style_check(
    gate: Gate, doc: Doc = None, severity: Literal["t3", "t4", "all"] | None = None
) -> Result:
    """Report the findings about style: t3 is terminology and warnings, t4 is notes."""
    return as_data(partial.style_check(gate, doc, severity or "all"))


@writes
def generate_docs(gate: Gate) -> Result:
    """Render the store as its Markdown page. Mutations do this themselves."""
    return {"output_path": generate.generate_docs(gate)}


@writes
def rename_section(
    gate: Gate,
    old: Annotated[str, Field(description="The section's id now.")],
    new: Annotated[
        str, Field(description="Its new id, or for a heading with no number its new title.")
    ],
    doc: Doc = None,
) -> Result:
    """Give a section another id, and rewrite every reference to it in docs, store and comments."""
    receipt, rewritten, left = run_rename(gate, old, new, doc)
    return receipt_data(receipt) | {"rewritten": rewritten, "left": left}
