"""Mutations of ledgers. There is only one: entries are appended, and never changed."""

from collections.abc import Sequence
from typing import Annotated

from mnemo.core.model.errors import RefusedError
from mnemo.core.model.text import nfc
from mnemo.features.ledger.names import ENTRY_IDS
from mnemo.features.ledger.settings import Ledgers
from mnemo.features.store.loading import ENTRIES, Json, version_of
from mnemo.features.store.mutations import markdown
from mnemo.features.store.mutations.context import Edit, bullets_of, one_line
from mnemo.features.store.mutations.registry import (
    COMMAS,
    LINES,
    Body,
    Flag,
    OptionalDoc,
    Subject,
    mutation,
)
from mnemo.features.store.mutations.sections import section_ids
from mnemo.features.store.publishable import COPIES_VERSION, with_copies
from mnemo.prose.references import entry_id as cited_as
from mnemo.prose.references import entry_pattern, sub_entry_suffix


@mutation("append-changelog-entry-v2", tool=True, tool_alias="append_changelog_entry_v2")
def append_changelog_entry(
    edit: Edit,
    entry_id: Annotated[str, Flag("--entry-id", "Such as `Round 18`.")],
    decision_summary: Annotated[str, Flag("--decision", "What was decided.")] = "",
    changes_bullets: Annotated[Sequence[str], Flag("--changes-file", "What changed.", LINES)] = (),
    verification_bullets: Annotated[
        Sequence[str], Flag("--verification-file", "How it was checked.", LINES)
    ] = (),
    impact_refs: Annotated[
        Sequence[str], Flag("--impact", "The sections that it affects.", COMMAS)
    ] = (),
    carry_forward_bullets: Annotated[
        Sequence[str], Flag("--carry-file", "What is left.", LINES)
    ] = (),
    doc: OptionalDoc = None,
    title: Annotated[str, Flag("--title", "In a doc: the entry's headline.")] = "",
    body: Body = "",
) -> Subject:
    """Record a decision in the changelog. It is frozen from then on."""
    entry_id = one_line(entry_id, "the entry id")
    _refuse_taken_id(edit, entry_id)
    record = {
        "decision_summary": decision_summary.strip(),
        "changes_bullets": bullets_of(changes_bullets),
        "verification_bullets": bullets_of(verification_bullets),
        "impact_refs": section_ids(impact_refs),
        "carry_forward_bullets": bullets_of(carry_forward_bullets),
    }
    record = {field: value for field, value in record.items() if value}
    if doc is not None:
        if record:
            raise RefusedError("an entry in a doc takes a title and a body, not the store's fields")
        _append_to_doc(edit, edit.doc(doc), entry_id, title, body)
    elif "decision_summary" not in record or title or body:
        raise RefusedError(
            "an entry in the store needs its decision; a title and body go with a doc"
        )
    else:
        _append_to_store(edit, entry_id, record)
    return Subject("changelog_entry", entry_id)


def _refuse_taken_id(edit: Edit, entry_id: str) -> None:
    """Raise if the store or any doc has an entry with this id."""
    workspace = edit.workspace
    prefix = workspace.inputs.of(Ledgers).entry_prefix
    name = cited_as(entry_id, prefix)
    suffix = sub_entry_suffix(entry_id, prefix)
    # `Round 7a-b` and `Round 7a-c` are both indexed as `Round 7a`, so compare the suffixes too.
    # In a doc the index does not keep them, and `duplicate-id` reports a repeat there.
    for path, keys in workspace.files_defining(ENTRY_IDS, name):
        if any(sub_entry_suffix(key, prefix) == suffix for key in keys):
            raise RefusedError(
                f"`{name}{suffix}` is already in {workspace.show(path)}, and is frozen",
                hint="use the next number",
            )


def _append_to_store(edit: Edit, entry_id: str, record: Json) -> None:
    """Add an entry to the store. Refuse an id that nothing could cite."""
    prefix = edit.workspace.inputs.of(Ledgers).entry_prefix
    if prefix.strip() and not entry_pattern(prefix).match(nfc(entry_id)):
        raise RefusedError(
            f"nothing could cite the entry id `{entry_id}`: an id is `{prefix}` and a number",
            hint="correct it, or set `schema.entry_id_prefix` to what your ids start with",
        )
    # From this version on, each field has a `publishable_` copy that can be redacted later.
    if version_of(edit.store) >= COPIES_VERSION:
        record = with_copies(record)
    edit.store.setdefault(ENTRIES, {})[entry_id] = record


def _append_to_doc(edit: Edit, path: str, entry_id: str, title: str, body: str) -> None:
    """Add an entry to a doc's changelog. Refuse one that the doc would not keep frozen."""
    options = edit.workspace.scope.doc_options(path).ledger
    # An entry is frozen only under a changelog's heading, and with an id such as `Round 7`.
    if not (options.prefix and options.titles and entry_pattern(options.prefix).match(entry_id)):
        raise RefusedError(
            f"`{entry_id}` would not be frozen: an id is `{options.prefix}` and a number"
        )
    if not body.strip():
        raise RefusedError("the entry's body is empty")
    headline = entry_id
    if title:
        headline += f" ({one_line(title, 'the title')})"
    headline += ":"
    edit.splice(path, [markdown.with_entry(edit.text(path), options, headline, body)])
