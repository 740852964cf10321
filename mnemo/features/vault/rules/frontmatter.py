"""Front matter: well formed in any note, and complete in a typed one."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from mnemo.core.duplicates import duplicate_group
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import Field, FrontMatter
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.roles import Role
from mnemo.core.model.times import is_date
from mnemo.core.model.wording import did_you_mean, shorten
from mnemo.core.rules import each_file, each_name, field_place
from mnemo.features.digests.filing import is_filed_digest
from mnemo.features.vault import links
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.settings import NoteType
from mnemo.formats.obsidian.wikilinks import links_in_text, markdown_link

# `-44`, `2.5`, `1870-05` or `1870-05-01T12:00`. The groups are the number or year, month and day.
_NUMBER_OR_DATE = re.compile(r"(-?\d{1,15}(?:\.\d+)?)(?:-(\d\d?)(?:-(\d\d?)(?:[T ].*)?)?)?")
# What follows the key in `tags: #daily`.
_HASHTAG_VALUE = re.compile(rb": +#\w")


class _Fault(NamedTuple):
    """One way in which front matter falls short of its note's type."""

    subject: str
    # None if the field is absent.
    field: Field | None
    message: str
    hint: str


@each_file(Role.CURATED)
def front_matter(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report front matter that is malformed, or that breaks a rule of one of its note's types."""
    doc, front = workspace.doc(path), workspace.front_matter(path)
    if front.error:
        # The rules for session digests report a digest's malformed front matter themselves.
        if not is_filed_digest(workspace, path):
            place = Place(path, front.error.start, front.error.end)
            message = f"the front matter is malformed: {front.error.text}"
            hint = (
                "repair the YAML; put quotes around a value that holds `: ` or starts with a sign"
            )
            yield Problem("frontmatter", place, "YAML", message, hint)
        return
    # The file was not parsed as an Obsidian note, so it has no types to check.
    if not doc.note:
        return

    # Two types may find the same fault, which is reported once.
    faults_by_subject = {}
    for note_type in vault_of(workspace.scope).types_of(path, front):
        for fault in _faults(workspace, path, note_type):
            faults_by_subject[fault.subject] = fault
    for subject, field, message, hint in faults_by_subject.values():
        place = Place(path, field.start, field.end) if field else Place(path)
        yield Problem("frontmatter", place, subject, message, hint)


def _faults(workspace: Workspace, path: str, note_type: NoteType) -> Iterator[_Fault]:
    """Yield each way in which a note's front matter breaks the rules of one type."""
    front = workspace.front_matter(path)
    # Messages call the type what the note calls it.
    type_name = note_type.name
    if front.text("type") in note_type.other_names:
        type_name = front.text("type")
    if not front.fields and note_type.required:
        keys = ", ".join(f"`{key}`" for key in note_type.required)
        message = f"this {type_name} note has no front matter"
        yield _Fault("front matter", None, message, f"add {keys}")
        return
    yield from _missing_fields(front, note_type, type_name)
    yield from _disallowed_values(front, note_type)
    yield from _invalid_dates(front, note_type)
    yield from _invalid_lists(workspace, path, note_type)
    yield from _wrong_link_targets(workspace, path, note_type)
    yield from _values_out_of_order(front, note_type)


def _missing_fields(front: FrontMatter, note_type: NoteType, type_name: str) -> Iterator[_Fault]:
    """Yield a fault for each required field that is absent or blank. A list may be blank."""
    for key in note_type.required:
        field = front.field(key)
        if field is not None:
            is_blank = field.shape in ("null", "scalar") and not front.text(key)
            if not is_blank or key in note_type.lists:
                continue
        hint = "add it"
        if allowed := dict(note_type.enums).get(key):
            hint = f"set it to one of: {', '.join(allowed)}"
        yield _Fault(key, field, f"this {type_name} note has no `{key}`", hint)


def _disallowed_values(front: FrontMatter, note_type: NoteType) -> Iterator[_Fault]:
    """Yield a fault for each value that is not among those that the type allows for its field."""
    for key, allowed in note_type.enums:
        for value in front.values(key):
            if value and value not in allowed:
                hint = did_you_mean(value, allowed) or f"use one of: {', '.join(allowed)}"
                message = f"`{shorten(value)}` is not a `{key}` that this note may have"
                yield _Fault(f"{key}: {shorten(value)}", front.field(key), message, hint)


def _invalid_dates(front: FrontMatter, note_type: NoteType) -> Iterator[_Fault]:
    """Yield a fault for each of the type's date fields that holds something other than a date."""
    for key in note_type.dates:
        field = front.field(key)
        if field and any(field.values) and not is_date(front.text(key)):
            subject = f"{key}: {shorten(', '.join(field.values))}"
            yield _Fault(subject, field, f"`{subject}` is not a date", "write YYYY-MM-DD")


def _invalid_lists(workspace: Workspace, path: str, note_type: NoteType) -> Iterator[_Fault]:
    """Yield a fault for each of the type's list fields that holds something other than a list."""
    front = workspace.front_matter(path)
    for key in note_type.lists:
        field = front.field(key)
        if field is None or field.shape == "list":
            continue
        # To YAML, `tags: #daily` is empty and has a comment.
        if field.values or _HASHTAG_VALUE.match(workspace.text(path), field.end):
            hint = f"write `{key}: [one, two]`"
            yield _Fault(f"{key} list", field, f"`{key}` is not a list", hint)


def _wrong_link_targets(workspace: Workspace, path: str, note_type: NoteType) -> Iterator[_Fault]:
    """Yield a fault for each value that must name a note of a certain type, and does not."""
    front = workspace.front_matter(path)
    for key, wanted_type in note_type.links:
        for value in front.values(key):
            fault = _wrong_link_target(workspace, path, key, value.strip(), wanted_type)
            if fault:
                yield fault


def _wrong_link_target(
    workspace: Workspace, path: str, key: str, value: str, wanted_type: str
) -> _Fault | None:
    """Check that a front matter `value`, a link or a bare name, names a note of `wanted_type`.

    Return the fault if it does not, and otherwise None. `key` is the field, for the message.
    """
    if not value:
        return None
    name = value
    link = next(links_in_text(value), None) or markdown_link(value, 0, 0)
    if link:
        name, _ = links.split_target(link)
    notes = links.notes_called(workspace, path, name)
    if any(_has_type(workspace, note, wanted_type) for note in notes):
        return None
    if notes:
        cause = f"{workspace.show(notes[0])} is not one"
    elif link:
        # A link that leads nowhere is a `broken-link` already.
        return None
    else:
        cause = "no note has that name"
    subject = f"{key}: {shorten(name)}"
    message = f"`{subject}` must name a {wanted_type} note, but {cause}"
    hint = f"name a {wanted_type} note, or write one"
    return _Fault(subject, workspace.front_matter(path).field(key), message, hint)


def _has_type(workspace: Workspace, path: str, type_name: str) -> bool:
    note_types = vault_of(workspace.scope).types_of(path, workspace.front_matter(path))
    return any(note_type.name == type_name for note_type in note_types)


def _values_out_of_order(front: FrontMatter, note_type: NoteType) -> Iterator[_Fault]:
    """Yield a fault where fields that must ascend, such as `born` and `died`, do not."""
    for ordered_keys in note_type.order:
        filled_keys = [key for key in ordered_keys if front.text(key)]
        for first, second in pairwise(filled_keys):
            early, late = front.text(first), front.text(second)
            if _is_later(early, late):
                message = f"`{second}: {shorten(late)}` comes before `{first}: {shorten(early)}`"
                hint = "correct one of the two"
                yield _Fault(f"{first} {second}", front.field(second), message, hint)


def _is_later(first: str, second: str) -> bool:
    """Tell whether the first number or date comes after the second. Other text never does.

    Dates compare only as far as both go: 1870 is no later than 1870-05-01.
    """
    first_parts, second_parts = _numeric_parts(first), _numeric_parts(second)
    shared = min(len(first_parts), len(second_parts))
    return first_parts[:shared] > second_parts[:shared]


def _numeric_parts(value: str) -> list[float]:
    """Split a number or a date for comparison: `1870-05` gives [1870, 5], and other text []."""
    match = _NUMBER_OR_DATE.fullmatch(value)
    if match is None:
        return []
    return [float(part) for part in match.groups() if part]


@each_name(links.IDS, Role.CURATED)
def duplicate_note_id(workspace: Workspace, note_id: str) -> Iterator[Problem]:
    """Report the notes that have this `id`, if there is more than one."""
    notes_with_id = workspace.files_defining(links.IDS, note_id)
    places = [field_place(workspace, path, "id") for path, _ in notes_with_id]
    message = f"more than one note has `id: {shorten(note_id)}`"
    hint = "give this one its own id"
    yield from duplicate_group("duplicate-note-id", places, note_id, message, hint)
