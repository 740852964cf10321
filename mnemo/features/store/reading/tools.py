"""The MCP tools that list, read and search records, with Rust Mnemosyne's names and arguments."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from mnemo.core.engine.gate import Gate
from mnemo.features.store.reading import inventory, ledger
from mnemo.features.store.reading.searching import SearchScope, compiled, search
from mnemo.features.store.tools import specialised
from mnemo.frontend.tools import Result, reads

Pattern = Annotated[str, Field(description="The text to find.")]
IsRegex = Annotated[bool, Field(description="`pattern` is a regular expression.")]
IgnoresCase = Annotated[bool, Field(description="Ignore letter case.")]


@reads
def list_changelog(
    gate: Gate,
    limit: Annotated[int | None, Field(ge=0, description="Only the newest so many.")] = None,
) -> Result:
    """List the ledger's entries, the oldest first. `total` counts them all."""
    return gate.read(lambda workspace: ledger.list_changelog(workspace, limit))


@reads
def query_changelog_entry(
    gate: Gate, entry_id: Annotated[str, Field(description="Such as `Round 18`.")]
) -> Result:
    """Show one entry of the ledger. Call it before citing one: an error means that you must not."""
    return gate.read(lambda workspace: ledger.changelog_entry(workspace, entry_id))


@reads
def query_term(
    gate: Gate,
    pattern: Pattern,
    regex: IsRegex = False,
    case_insensitive: IgnoresCase = False,
    scope: Annotated[SearchScope | None, Field(description="Which records to search.")] = None,
    fields: Annotated[Sequence[str], Field(description="Only these fields.")] = (),
) -> Result:
    """Search the ledger's entries, and the store's sections and inventory."""
    sought = compiled(pattern, regex=regex, case_insensitive=case_insensitive)
    return {"hits": gate.read(lambda workspace: search(workspace, sought, scope or "all", fields))}


@specialised
@reads
def list_inventory(gate: Gate) -> Result:
    """List the ids in the store's inventory, each with its status."""
    return {"entries": gate.read(inventory.list_inventory)}


@specialised
@reads
def query_inventory(
    gate: Gate, inventory_id: Annotated[str, Field(description="Such as `ARP_07`.")]
) -> Result:
    """Show one id of the inventory. Code may not cite one that is missing or deprecated."""
    return gate.read(lambda workspace: inventory.inventory_entry(workspace, inventory_id))
