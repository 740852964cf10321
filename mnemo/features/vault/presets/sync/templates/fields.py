"""Filling a template's front matter, whose order and comments stay."""

import re
from collections.abc import Container, Mapping

from mnemo.core.model.errors import MnemoError
from mnemo.core.model.facts import Field
from mnemo.core.model.times import is_date
from mnemo.features.vault.presets.sync.templates.placeholders import MARK, Marked
from mnemo.features.vault.settings import NoteType
from mnemo.features.vault.upkeep.naming import slug
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.rewriting import yamltext
from mnemo.rewriting.yamltext import Value

_TAGS = "tags"
# To YAML, `tags: #a #b` is a comment.
_HASHTAGS = re.compile(r"(?m)^tags:[ \t]+#(?=\S)(.*)")
# A line that is only a placeholder, or a comment that has one.
_STRAY_MARK = re.compile(rf"(?m)^{MARK.pattern}[ \t]*\n|(?:^|[ \t]+)# .*{MARK.pattern}.*")
_NUMBER = re.compile(r"(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_UNFILLED_DATE = "YYYY-MM-DD"


def filled_front_matter(header: str, marked: Marked, own_fields: Mapping[str, Value]) -> str:
    """Return a template's front matter with its placeholders filled, and with `own_fields` set.

    A field that cannot be filled is left blank. So is one of `own_fields` that has no value, since
    the template's default would pass for something that the session said. Tags are added to.
    """
    header = _HASHTAGS.sub(lambda tags: f"tags: {tags[1].replace('#', '')}", header)
    note = NoteFile("it", _STRAY_MARK.sub("", header))
    if error := note.front_matter.error:
        raise MnemoError(f"its front matter is malformed: {error.text}")
    for field in note.front_matter.fields:
        if field.key == _TAGS:
            _fill_tags(note, field, marked)
        elif field.key in own_fields:
            _set(note, field, own_fields[field.key])
        else:
            _fill_field(note, field, marked)
    for key, value in own_fields.items():
        if key == _TAGS and isinstance(value, list):
            note.extend(key, value, slug)
        elif value:
            note.set(key, value)
    if MARK.search(note.text):
        raise MnemoError("its front matter has a placeholder outside a value")
    return note.text.rstrip("\n")


def conform(note: NoteFile, note_type: NoteType, own_keys: Container[str]) -> None:
    """Blank the template's defaults that a type's rules reject, such as `revisit_after: TBD`."""
    allowed = dict(note_type.enums)
    for field in note.front_matter.fields:
        if field.key in own_keys or not any(field.values):
            continue
        is_bad_date = field.key in note_type.dates and not is_date(field.values[0])
        is_unknown = field.key in allowed and not set(field.values) <= set(allowed[field.key])
        if is_bad_date or is_unknown:
            _set(note, field, "")
        elif field.key in note_type.lists and field.shape == "scalar":
            note.set(field.key, list(field.values))


def _set(note: NoteFile, field: Field, value: Value) -> None:
    if value == "":
        note.set_source(field.key, "")
        note.text = re.sub(rf"(?m)^({re.escape(field.key)}:) +$", r"\1", note.text, count=1)
    else:
        note.set(field.key, value)


def _fill_field(note: NoteFile, field: Field, marked: Marked) -> None:
    """Fill a field that has a placeholder. A list loses only the items that cannot be filled."""
    source = yamltext.field_source(note.text.removesuffix("---\n"), field.key)
    if not MARK.search(source) and not any(map(_is_instruction, field.values)):
        return
    values = [_filled(value, marked) for value in field.values]
    only_mark = MARK.fullmatch("".join(field.values))
    if only_mark and (items := marked.filling(only_mark).items):
        note.set(field.key, items)
    elif field.shape == "list":
        note.set(field.key, [value for value in values if value])
    elif field.shape != "scalar":
        _set(note, field, "")
    elif MARK.fullmatch(source) and _NUMBER.fullmatch(values[0]):
        note.set_source(field.key, values[0])
    else:
        _set(note, field, values[0])


def _fill_tags(note: NoteFile, field: Field, marked: Marked) -> None:
    """Make the tags a list, of single words."""
    tags = []
    for written in re.findall(r"[^\s,#]+", " ".join(field.values)):
        if tag := _filled(written, marked):
            tags.append("/".join(map(slug, tag.split("/"))) if MARK.search(written) else tag)
    if field.shape != "list" or tags != list(field.values):
        note.set(_TAGS, list(dict.fromkeys(tags)))


def _is_instruction(value: str) -> bool:
    """Tell whether a value only shows what to write, as `low | high` does."""
    is_choice = " | " in value and "[[" not in value
    return is_choice or value.startswith(_UNFILLED_DATE)


def _filled(value: str, marked: Marked) -> str:
    """Return a value with its placeholders filled, or "" if any of them cannot be."""
    fillings = [marked.filling(mark) for mark in MARK.finditer(value)]
    if _is_instruction(value) or not all(filling.text for filling in fillings):
        return ""
    if fillings and MARK.sub("", value) == "[[]]" and fillings[0].link:
        return fillings[0].link
    return MARK.sub(lambda mark: marked.filling(mark).text, value)
