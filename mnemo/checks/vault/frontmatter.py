"""Front matter: well formed in any note, and complete in a typed one."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mnemo.checks.duplicates import duplicate_group
from mnemo.config.schema import NoteType
from mnemo.extract.facts import Field, FrontMatter
from mnemo.extract.formats.obsidian.wikilinks import links_in_text, markdown_link
from mnemo.index.digests import is_filed_digest
from mnemo.index.registry import each_file, each_name, field_place
from mnemo.index.scope import Role
from mnemo.index.vault import links
from mnemo.index.workspace import Workspace
from mnemo.model.findings import Place, Problem
from mnemo.model.times import is_date
from mnemo.model.wording import did_you_mean, shorten

# The subject, the field at fault if there is one, the message and the hint.
Fault = tuple[str, Field | None, str, str]


@each_file(Role.CURATED)
def front_matter(workspace: Workspace, path: str) -> Iterator[Problem]:
    doc, front = workspace.doc(path), workspace.front(path)
    if front.error:
        if not is_filed_digest(workspace, path):
            place = Place(path, front.error.start, front.error.end)
            message = f"the front matter is malformed: {front.error.text}"
            hint = (
                "repair the YAML; put quotes around a value that holds `: ` or starts with a sign"
            )
            yield Problem("frontmatter", place, "YAML", message, hint)
        return
    faults: dict[str, Fault] = {}
    if doc.note:
        for kind in workspace.scope.vault.types_of(path, front):
            name = front.text("type") if front.text("type") in kind.other_names else kind.name
            found: list[Fault]
            if not front.fields and kind.required:
                wanted = ", ".join(f"`{key}`" for key in kind.required)
                found = [
                    ("front matter", None, f"this {name} note has no front matter", f"add {wanted}")
                ]
            else:
                found = [*_missing(kind, name, front), *_invalid(workspace, path, kind)]
                found += (*_mislinked(workspace, path, kind), *_out_of_order(kind, front))
            faults |= {fault[0]: fault for fault in found}
    for subject, field, message, hint in faults.values():
        place = Place(path, field.start, field.end) if field else Place(path)
        yield Problem("frontmatter", place, subject, message, hint)


def _missing(kind: NoteType, name: str, front: FrontMatter) -> Iterator[Fault]:
    for key in kind.required:
        field = front.field(key)
        is_blank = field and field.shape in ("null", "scalar") and not front.text(key)
        if field is None or (is_blank and key not in kind.lists):
            allowed = dict(kind.enums).get(key)
            hint = f"set it to one of: {', '.join(allowed)}" if allowed else "add it"
            yield key, field, f"this {name} note has no `{key}`", hint


def _invalid(workspace: Workspace, path: str, kind: NoteType) -> Iterator[Fault]:
    front = workspace.front(path)
    for key, allowed in kind.enums:
        for value in (each for each in front.values(key) if each and each not in allowed):
            hint = did_you_mean(value, allowed) or f"use one of: {', '.join(allowed)}"
            message = f"`{shorten(value)}` is not a `{key}` that this note may have"
            yield f"{key}: {shorten(value)}", front.field(key), message, hint
    for key in kind.dates:
        field = front.field(key)
        if field and any(field.values) and not is_date(front.text(key)):
            shown = shorten(", ".join(field.values))
            yield f"{key}: {shown}", field, f"`{key}: {shown}` is not a date", "write YYYY-MM-DD"
    for key in kind.lists:
        field = front.field(key)
        if (
            field
            and field.shape != "list"
            and (field.values or _is_hashtag(workspace, path, field))
        ):
            yield f"{key} list", field, f"`{key}` is not a list", f"write `{key}: [one, two]`"


def _mislinked(workspace: Workspace, path: str, kind: NoteType) -> Iterator[Fault]:
    front, layout = workspace.front(path), workspace.scope.vault
    for key, wanted in kind.links:
        for value in filter(None, map(str.strip, front.values(key))):
            link = next(links_in_text(value), None) or markdown_link(value, 0, 0)
            name = links.split_target(link)[0] if link else value
            notes = links.notes_called(workspace, path, name)
            types = (
                each for note in notes for each in layout.types_of(note, workspace.front(note))
            )
            # A link that leads nowhere is a `broken-link` already.
            if (notes or not link) and wanted not in (each.name for each in types):
                what = (
                    f"{workspace.show(notes[0])} is not one" if notes else "no note has that name"
                )
                message = f"`{key}: {shorten(name)}` must name a {wanted} note, but {what}"
                hint = f"name a {wanted} note, or write one"
                yield f"{key}: {shorten(name)}", front.field(key), message, hint


def _out_of_order(kind: NoteType, front: FrontMatter) -> Iterator[Fault]:
    for chain in kind.order:
        for first, second in pairwise(filter(front.text, chain)):
            early, late = front.text(first), front.text(second)
            if _is_later(early, late):
                message = f"`{second}: {shorten(late)}` comes before `{first}: {shorten(early)}`"
                yield f"{first} {second}", front.field(second), message, "correct one of the two"


def _is_later(one: str, other: str) -> bool:
    """Numbers and dates compare, as far as both go: 1870 is no later than 1870-05-01."""
    steps = []
    for value in (one, other):
        match = re.fullmatch(r"(-?\d{1,15}(?:\.\d+)?)(?:-(\d\d?)(?:-(\d\d?)(?:[T ].*)?)?)?", value)
        steps.append([float(part) for part in match.groups() if part] if match else [])
    shared = min(map(len, steps))
    return steps[0][:shared] > steps[1][:shared]


@each_name(links.IDS, Role.CURATED)
def duplicate_note_id(workspace: Workspace, own_id: str) -> Iterator[Problem]:
    places = [
        field_place(workspace, path, "id") for path, _ in workspace.holders(links.IDS, own_id)
    ]
    message, hint = f"more than one note has `id: {shorten(own_id)}`", "give this one its own id"
    yield from duplicate_group("duplicate-note-id", places, own_id, message, hint)


def _is_hashtag(workspace: Workspace, path: str, field: Field) -> bool:
    """To YAML, `tags: #daily` is empty and has a comment."""
    return bool(re.compile(rb": +#\w").match(workspace.text(path), field.end))
