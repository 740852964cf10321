"""The MCP tools that redact a term, and that give the override row for a reworded entry."""

from typing import Annotated

from pydantic import Field

from mnemo.core.engine.gate import Gate
from mnemo.features.store.reading.searching import compiled
from mnemo.features.store.reading.tools import IgnoresCase, IsRegex, Pattern
from mnemo.features.store.redacting.replacing import Redaction, redact
from mnemo.features.store.redacting.rows import Grounds, draft_row
from mnemo.features.store.tools import specialised
from mnemo.frontend.tools import Result, reads, writes

Reason = Annotated[str, Field(description="Why, for the override row.")]
AppliedIn = Annotated[str | None, Field(description="The entry or commit that it comes with.")]
Kind = Annotated[str | None, Field(description="The row's kind, if not `redaction`.")]


@specialised
@writes
def redact_term(
    gate: Gate,
    pattern: Pattern,
    replacement: Annotated[str, Field(description="What readers see instead.")],
    reason: Reason,
    applied_in: AppliedIn = None,
    kind: Kind = None,
    regex: IsRegex = False,
    case_insensitive: IgnoresCase = False,
    scope: Annotated[str | None, Field(description="Only this field of each entry.")] = None,
    dry_run: Annotated[
        bool, Field(description="Give the replacements, and write nothing.")
    ] = False,
) -> Result:
    """Replace a term in what readers see of the store's entries, and write the override rows."""
    sought = compiled(pattern, regex=regex, case_insensitive=case_insensitive)
    grounds = Grounds(reason, applied_in, kind)
    redaction = Redaction(sought, replacement, regex, scope or "all", grounds)
    return redact(gate, redaction, dry_run=dry_run)


@specialised
@reads
def emit_publishable_override_ledger_draft(
    gate: Gate,
    entry_id: Annotated[str, Field(description="Such as `Round 18`.")],
    reason: Reason,
    applied_in: AppliedIn = None,
    kind: Kind = None,
) -> Result:
    """Give the override row that a reworded entry needs in the configuration."""
    grounds = Grounds(reason, applied_in, kind)
    return gate.read(lambda workspace: draft_row(workspace, entry_id, grounds))
