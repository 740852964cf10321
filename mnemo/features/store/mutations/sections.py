"""Mutations of sections."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal

from mnemo.core.model import paths
from mnemo.core.model.errors import RefusedError
from mnemo.core.model.facts import ACTIVE, REMOVED, SUPERSEDED
from mnemo.features.sections.names import bare_id
from mnemo.features.store.loading import OPEN, PARENT, SECTIONS
from mnemo.features.store.mutations import markdown
from mnemo.features.store.mutations.context import Edit, bullets_of, one_line, within_limit
from mnemo.features.store.mutations.registry import (
    COMMAS,
    FILE,
    LINES,
    SWITCH,
    Body,
    Doc,
    Flag,
    OptionalDoc,
    Reason,
    SectionId,
    Subject,
    mutation,
)
from mnemo.features.store.records import checked_id, refuse_if_named_elsewhere
from mnemo.features.store.storefile import set_field
from mnemo.formats import doc_format
from mnemo.prose.references import is_citable_in_prose
from mnemo.prose.sections import section_slug, split_number

_MAX_INTENT = 200
_MAX_BULLET = 100
_MAX_HEADING_LEVEL = 6

Bullets = Annotated[
    Sequence[str], Flag("--bullets-file", "One a line, 100 characters at most.", LINES)
]


def _append_to_field(edit: Edit, section_id: str, field: str, item: object) -> Subject:
    """Add an item to the end of a list in a section's record. Return which section changed."""
    _, record = edit.record(section_id)
    items = record.get(field) or []
    return edit.set_field(section_id, field, [*items, item])


def _checked_bullets(bullets: Sequence[str]) -> list[str]:
    """Return the bullets without their markers. Refuse one that is too long."""
    numbered = enumerate(bullets_of(bullets), 1)
    return [within_limit(text, f"bullet {number}", _MAX_BULLET) for number, text in numbered]


@mutation(tool=True)
def add_section(
    edit: Edit,
    title: Annotated[str, Flag("--title", "The section's title.")],
    section_id: Annotated[str | None, Flag("--section", "The new id, for the store.")] = None,
    doc: OptionalDoc = None,
    parent: Annotated[str | None, Flag("--parent", "The section to put it under.")] = None,
    parent_section: Annotated[str | None, Flag("--parent-section", "The same as `parent`.")] = None,
    parent_doc: Annotated[
        str | None, Flag("--parent-doc", "For the store: a label for the doc that it belongs to.")
    ] = None,
    numbered_id: Annotated[str | None, Flag("--numbered-id", "In a doc: its number.")] = None,
    body: Body = "",
) -> Subject:
    """Add a section to the store, or to a Markdown doc."""
    title = one_line(title, "the title")
    if parent and parent_section:
        raise RefusedError("give `parent` or `parent_section`, not both")
    parent = parent or parent_section
    if doc is not None:
        if parent_doc is not None:
            raise RefusedError("`parent_doc` is for a section of the store, not of a `doc`")
        return _add_heading(edit, edit.doc(doc), title, parent, numbered_id or section_id, body)
    if section_id is None or numbered_id or body:
        raise RefusedError("give a section id for the store; the other arguments go with a doc")
    key = checked_id(edit.workspace, edit.store, section_id)
    record = {"title": title}
    if parent_doc is not None:
        record["parent_doc"] = one_line(parent_doc, "`parent_doc`")
    if parent:
        record[PARENT] = edit.key(parent)
    if edit.is_later_store:
        record["decision_status"] = ACTIVE
    edit.store[SECTIONS][key] = record
    return Subject("section", key)


def _add_heading(
    edit: Edit, path: str, title: str, parent: str | None, number: str | None, body: str
) -> Subject:
    """Add a section to a doc: as the last one under `parent`, or at level 2 at the doc's end."""
    text = edit.text(path)
    if parent:
        parent_section = edit.heading(path, parent)
        level = parent_section.level + 1
        _, end = markdown.body_span(text, parent_section, nested=True)
    else:
        level = 2
        end = len(text)
    if level > _MAX_HEADING_LEVEL:
        raise RefusedError("headings nest six deep")
    # The heading of a nested id such as `2/2.1` shows only its last step.
    number = paths.name(bare_id(number or ""))
    block = f"{'#' * level} {_numbered_title(number, title)}\n\n{markdown.tidy(body)}".rstrip()
    edit.splice(path, [markdown.appended(text, end, block)])
    return Subject("section", number or section_slug(title))


def _numbered_title(number: str, title: str) -> str:
    """Return a new heading's text: `3. Title`, `3.1 Title`, or with no number only the title."""
    if not number:
        return title
    # Parse a trial heading, to refuse a number that would not be read back as this one.
    number_as_read, *_ = split_number(f"{number}. x")
    if number_as_read != number:
        raise RefusedError(f"`{number}` is not a number")
    if "." in number:
        return f"{number} {title}"
    return f"{number}. {title}"


@mutation(tool=True)
def set_section_title(
    edit: Edit, section_id: SectionId, title: Annotated[str, Flag("--title", "The new title.")]
) -> Subject:
    """Give a section of the store another title. Its id stays."""
    return edit.set_field(section_id, "title", one_line(title, "the title"))


@mutation(tool=True)
def set_section_parent_doc(
    edit: Edit, section_id: SectionId, text: Annotated[str, Flag("--parent-doc", "Any label.")]
) -> Subject:
    """Say which doc a section of the store belongs to."""
    return edit.set_field(section_id, "parent_doc", one_line(text, "the parent doc"))


@mutation(tool=True)
def set_section_parent_section(
    edit: Edit,
    section_id: SectionId,
    parent_section: Annotated[str | None, Flag("--parent", "The section to put it under.")] = None,
    clear: Annotated[bool, Flag("--no-parent", "Put it under none.", SWITCH)] = False,
) -> Subject:
    """Put a section of the store under another, or under none."""
    if bool(parent_section) == clear:
        raise RefusedError("give either `parent_section` (--parent) or `clear` (--no-parent)")
    key = edit.key(section_id)
    parent = edit.key(parent_section) if parent_section else ""
    if key in _with_ancestors(edit, parent):
        raise RefusedError(f"under §{parent}, §{key} would be its own ancestor")
    return edit.set_field(key, PARENT, parent)


def _with_ancestors(edit: Edit, key: str) -> set[str]:
    """Return a section's key, and those of the sections above it by `parent_section`."""
    found = set()
    while key and key not in found:
        found.add(key)
        key = bare_id(edit.store[SECTIONS].get(key, {}).get(PARENT) or "")
    return found


@mutation(tool=True)
def set_section_intent(
    edit: Edit,
    section_id: SectionId,
    text: Annotated[str, Flag("--intent", "200 characters at most.")],
) -> Subject:
    """Say in a sentence what a section is for."""
    return edit.set_field(section_id, "intent", within_limit(text, "the intent", _MAX_INTENT))


@mutation(tool=True)
def set_section_rationale(edit: Edit, section_id: SectionId, bullets: Bullets) -> Subject:
    """Replace the reasons for a section."""
    return edit.set_field(section_id, "rationale_bullets", _checked_bullets(bullets))


@mutation(tool=True)
def set_section_inputs(edit: Edit, section_id: SectionId, bullets: Bullets) -> Subject:
    """Replace a section's inputs."""
    return edit.set_field(section_id, "inputs_bullets", _checked_bullets(bullets))


@mutation(tool=True)
def set_section_outputs(edit: Edit, section_id: SectionId, bullets: Bullets) -> Subject:
    """Replace a section's outputs."""
    return edit.set_field(section_id, "outputs_bullets", _checked_bullets(bullets))


@mutation(tool=True)
def add_section_caveat(
    edit: Edit,
    section_id: SectionId,
    bullet: Annotated[str, Flag("--bullet", "100 characters at most.")],
) -> Subject:
    """Add a caveat to a section."""
    return _append_to_field(
        edit, section_id, "caveats_bullets", within_limit(bullet, "the caveat", _MAX_BULLET)
    )


@mutation(tool=True)
def set_section_alternatives(
    edit: Edit,
    section_id: SectionId,
    bullets: Annotated[
        Sequence[str], Flag("--alternatives-file", "Each `option -- reason`.", LINES)
    ],
) -> Subject:
    """Replace the alternatives that a section rejected."""
    rejected = []
    for line in bullets_of(bullets):
        parts = re.split(r"\s+(?:--|—)\s+", line, maxsplit=1)
        if len(parts) != 2:
            raise RefusedError(f"`{line}` gives no reason", hint="write `option -- reason`")
        alternative, reason = parts
        rejected.append({"alternative": alternative, "reason": reason})
    return edit.set_field(section_id, "alternatives_rejected", rejected)


@mutation(tool=True)
def set_section_impact_scope(
    edit: Edit,
    section_id: SectionId,
    refs: Annotated[Sequence[str], Flag("--refs", "Section ids.", COMMAS)],
) -> Subject:
    """Replace the list of sections that a section affects."""
    return edit.set_field(section_id, "impact_scope", section_ids(refs))


def section_ids(written: Sequence[str]) -> list[str]:
    """Return the ids that a user listed, in order, without `§`, blanks or repeats."""
    distinct = dict.fromkeys(map(bare_id, written))
    return [section_id for section_id in distinct if section_id]


@mutation(tool=True)
def add_section_example(
    edit: Edit,
    section_id: SectionId,
    language: Annotated[str, Flag("--language", "As a code fence would name it.")],
    code: Annotated[str, Flag("--code-file", "The example's code.", FILE)],
) -> Subject:
    """Add a code example to a section."""
    if not code.strip():
        raise RefusedError("the example is empty")
    return _append_to_field(
        edit, section_id, "examples", {"language": language.strip(), "code": code}
    )


@mutation("set-section-decision-status-atomic", tool=True)
def set_section_decision_status(
    edit: Edit,
    section_id: SectionId,
    status: Annotated[
        Literal["active", "superseded", "removed", "open"], Flag("--status", "The new status.")
    ],
    superseding: Annotated[
        str | None, Flag("--superseding", "The section that replaces it.")
    ] = None,
    resolving: Annotated[
        str | None, Flag("--resolving", "For an open one: the section that is to settle it.")
    ] = None,
    doc: OptionalDoc = None,
) -> Subject:
    """Mark a section active, superseded or removed, and list the code that cites it."""
    successor = bare_id(superseding or "")
    needs_successor = status == SUPERSEDED
    if needs_successor != bool(successor):
        raise RefusedError("a superseded section, and no other, names the one superseding it")
    if resolving and status != OPEN:
        raise RefusedError("`resolving` goes only with the status `open`")
    if status == OPEN:
        if doc is not None:
            raise RefusedError("the status `open` is for a section of the store, not of a `doc`")
        edit.require_later_store("the status `open`")
    # For a `retired` subject, the caller lists the source code that cites it in the receipt.
    retired = status in (SUPERSEDED, REMOVED)
    # With `doc`, the status is written into that Markdown file, and otherwise into the store.
    if doc is not None:
        path = edit.doc(doc)
        section = edit.heading(path, section_id)
        words = f"{status} by §{successor}" if successor else status
        edit.splice(path, [markdown.with_status(edit.text(path), section, words)])
        return Subject("section", section.id, retired)
    key = edit.key(section_id)
    set_field(edit.store, key, "superseded_by", successor)
    set_field(edit.store, key, "resolved_by", edit.key(resolving) if resolving else "")
    # A record with no status is active, though a later store says so.
    stored_status = status if retired or edit.is_later_store else ""
    set_field(edit.store, key, "decision_status", stored_status)
    return Subject("section", key, retired)


@mutation()
def remove_section(edit: Edit, section_id: SectionId, reason: Reason) -> Subject:
    """Delete a section's record. To keep it as history, mark it removed instead."""
    one_line(reason, "the reason")
    key = edit.key(section_id)
    refuse_if_named_elsewhere(edit.store, {key})
    if edit.store[SECTIONS].pop(key, None) is None:
        raise RefusedError(f"the store has no record of §{key}")
    # `retired` makes the caller list the source code that still cites the section, for review.
    return Subject("section", key, retired=True)


@mutation()
def set_section_body(edit: Edit, doc: Doc, section_id: SectionId, body: Body) -> Subject:
    """Replace the text under a Markdown heading, up to the next heading."""
    path = edit.doc(doc)
    section = edit.heading(path, section_id)
    text = edit.text(path)
    start, end = markdown.body_span(text, section)
    edit.splice(path, [markdown.block_between(text, start, end, markdown.tidy(body))])
    return Subject("section", section.id)


@mutation()
def add_cross_ref(
    edit: Edit,
    doc: Doc,
    origin: Annotated[str, Flag("--from", "The citing section.")],
    to: Annotated[str, Flag("--to", "`§ID`, `other.md`, `other.md#§ID` or `other.md#anchor`.")],
    kind: Annotated[
        Literal["decision", "impl", "cross_doc"], Flag("--kind", "How it relates.")
    ] = "decision",
) -> Subject:
    """End a Markdown section with a reference to another."""
    path = edit.doc(doc)
    to = one_line(to, "the target")
    section = edit.heading(path, origin)
    text = edit.text(path)
    verb = "Implements" if kind == "impl" else "See"
    sentence = f"{verb} {_reference_to(edit, path, to)}."
    _, end = markdown.body_span(text, section)
    edit.splice(path, [markdown.appended(text, end, sentence)])
    return Subject("cross_ref", f"{section.id} -> {to}")


def _reference_to(edit: Edit, path: str, target: str) -> str:
    """Return the Markdown by which the doc at `path` refers to `target`.

    `b.md#a` gives a link, `§2` a citation, and `b.md#§2` a link and then a citation.
    """
    name, hash_sign, fragment = target.partition("#")
    if doc_format(name):
        address = paths.relative(edit.doc_or_page(name), paths.parent(path)).replace(" ", "%20")
        if fragment.startswith("§"):
            return f"[{name}]({address}) {fragment}"
        return f"[{target}]({address}{hash_sign}{fragment})"
    section_id = bare_id(target)
    edit.require_section(section_id)
    if not is_citable_in_prose(section_id):
        edit.notify(
            f"no rule checks §{section_id} in prose, since the id has no `-`, `/` or number"
        )
    return f"§{section_id}"
