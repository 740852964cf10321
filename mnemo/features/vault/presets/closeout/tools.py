"""The tools for reading a vault before work, and for changing its notes afterwards."""

from typing import Annotated

from pydantic import Field

from mnemo.core.engine.gate import Gate
from mnemo.features.vault.presets.closeout import evaluation, patches, proposing, receipt_writing
from mnemo.features.vault.upkeep import search
from mnemo.frontend.rendering.data import outcome_data
from mnemo.frontend.tools import Apply, Result, reads, writes

_Limit = Annotated[int, Field(ge=1)]
_Into = Annotated[
    str | None, Field(description="The vault's folder for it. By default, beside the others.")
]


@reads
def vault_read(gate: Gate, query: str, limit: _Limit = search.DEFAULT_LIMIT) -> Result:
    """Rank the notes for a query, with reasons. A historical hit is context, not current truth."""
    return outcome_data(search.search_vault(gate, query, limit))


# A tool of its own, so that `vault_read` stays one that a client may run without asking.
@writes
def vault_read_receipt(
    gate: Gate,
    query: str,
    limit: _Limit = search.DEFAULT_LIMIT,
    into: _Into = None,
    apply: Apply = False,
) -> Result:
    """Rank the notes as `vault_read` does, and record them in a receipt to close after the work."""
    return outcome_data(receipt_writing.read_with_receipt(gate, query, limit, into, apply=apply))


@writes
def vault_receipt_close(
    gate: Gate,
    file: Annotated[str, Field(description="The receipt's path.")],
    with_note: Annotated[str | None, Field(description="The note that the work led to.")] = None,
    no_durable_memory: Annotated[
        str | None, Field(description="Or else, why nothing was worth keeping.")
    ] = None,
    apply: Apply = False,
) -> Result:
    """Close a read receipt with the note that the work led to, or the reason why there is none."""
    return outcome_data(
        receipt_writing.close_receipt(gate, file, with_note, no_durable_memory, apply=apply)
    )


@writes
def vault_patch_new(
    gate: Gate,
    target: Annotated[str, Field(description="The path or name of the note to change.")],
    section: Annotated[str | None, Field(description="Append `text` to this section.")] = None,
    field: Annotated[str | None, Field(description="Or set this field to `text`.")] = None,
    link: Annotated[str | None, Field(description="Or link this note under Links.")] = None,
    text: Annotated[
        str | None, Field(description="The Markdown, the field's value, or a remark on the link.")
    ] = None,
    source: Annotated[str | None, Field(description="Where the change comes from.")] = None,
    into: _Into = None,
    apply: Apply = False,
) -> Result:
    """Write a patch proposal with its target's hash. `vault_patch` then makes the change."""
    request = proposing.Request(target, section, field, link, text, source, into)
    return outcome_data(proposing.propose_patch(gate, request, apply=apply))


@writes
def vault_patch(
    gate: Gate,
    file: Annotated[str, Field(description="The proposal's path.")],
    apply: Apply = False,
) -> Result:
    """Validate a patch proposal and, with `apply`, make its change and mark it applied."""
    return outcome_data(patches.apply_patch(gate, file, apply=apply))


@reads
def vault_eval(gate: Gate, cases: evaluation.Cases) -> Result:
    """Test that queries find the expected notes, and give no forbidden one as current truth."""
    return outcome_data(evaluation.evaluate(gate, cases))
