"""Filling a template's front matter, whose order and comments stay."""

import re
from collections.abc import Container, Mapping, Sequence

import yaml

from mnemo.core.model.errors import MnemoError
from mnemo.core.model.facts import Field
from mnemo.core.model.times import is_date
from mnemo.features.vault.presets.sync.names import one_line
from mnemo.features.vault.presets.sync.templates.placeholders import MARK, Marked
from mnemo.features.vault.settings import NoteType
from mnemo.features.vault.upkeep.naming import slug
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.rewriting import yamltext
from mnemo.rewriting.yamltext import Value

_TAGS = "tags"
# To YAML, `tags: #a #b` is a comment.
_HASHTAGS = re.compile(r"(?m)^tags:[ \t]+#(?=\S)(.*)")
# A line that is only a placeholder.
_STRAY_MARK = re.compile(rf"(?m)^{MARK.pattern}[ \t]*\n")
_COMMENT = re.compile(r"(?m)(?<!\S)#.*")


def filled_front_matter(header: str, marked: Marked, own_fields: Mapping[str, Value]) -> str:
    """Return a template's front matter with its placeholders filled, and with `own_fields` set.

    One of `own_fields` that has no value is left blank, since the template's default would pass
    for something that the session said. Tags are added to.
    """
    header = _HASHTAGS.sub(lambda tags: f"tags: {tags[1].replace('#', '')}", header)
    for stray in _STRAY_MARK.finditer(header):
        marked.record("left out", stray[0])
    note = NoteFile("it", _STRAY_MARK.sub("", header))
    if error := note.front_matter.error:
        raise MnemoError(f"its front matter is malformed: {error.text}")
    for field in note.front_matter.fields:
        if field.key == _TAGS:
            _fill_tags(note, field, marked)
        elif field.key in own_fields:
            _overwrite(note, field, marked, own_fields[field.key])
        elif field.shape != "map" and (items := _items_for(field, marked)):
            note.set(field.key, items)
    note.text = _with_values_filled(note.text, marked)
    for key, value in own_fields.items():
        if key == _TAGS and isinstance(value, list):
            note.extend(key, value, slug)
        elif value:
            note.set(key, value)
    if MARK.search(note.text):
        raise MnemoError("its front matter has a placeholder outside a value")
    return note.text.rstrip("\n")


def conform(note: NoteFile, note_type: NoteType, own_keys: Container[str], marked: Marked) -> None:
    """Blank the template's defaults that a type's rules reject, such as `revisit_after: TBD`."""
    allowed = dict(note_type.enums)
    for field in note.front_matter.fields:
        if field.key in own_keys or not any(field.values):
            continue
        is_bad_date = field.key in note_type.dates and not is_date(field.values[0])
        is_unknown = field.key in allowed and not set(field.values) <= set(allowed[field.key])
        if is_bad_date or is_unknown:
            marked.record("left out", _shown(field))
            _set(note, field, "")
        elif field.key in note_type.lists and field.shape == "scalar":
            note.set(field.key, list(field.values))


def _set(note: NoteFile, field: Field, value: Value) -> None:
    if value == "":
        note.set_source(field.key, "")
        note.text = re.sub(rf"(?m)^({re.escape(field.key)}:) +$", r"\1", note.text, count=1)
    else:
        note.set(field.key, value)


def _shown(field: Field) -> str:
    return f"{field.key}: {', '.join(field.values)}"


def _overwrite(note: NoteFile, field: Field, marked: Marked, value: Value) -> None:
    """Set a field that the sync decides, and record it if the template says something else."""
    written = "".join(field.values)
    marks = map(marked.placeholder, MARK.finditer(written))
    # `due: {{due}}` and `created: {{date}}` ask for just what the sync writes.
    is_asked_for = not MARK.sub("", written).strip("[]") and all(
        mark.name == slug(field.key) or (mark.filling and mark.filling.text == value)
        for mark in marks
    )
    if not is_asked_for and written != value:
        marked.record("replaced" if value else "left out", _shown(field))
    _set(note, field, value)


def _items_for(field: Field, marked: Marked) -> Sequence[str]:
    """Return the items for a field that is only a list's placeholder, such as `{{gaps}}`."""
    mark = MARK.fullmatch("".join(field.values))
    return marked.filling(mark).items if mark else ()


def _with_values_filled(header: str, marked: Marked) -> str:
    """Fill the placeholders in the values, at any depth, and in the comments."""
    if not MARK.search(header):
        return header
    try:
        header = yamltext.with_scalars(header, MARK, lambda value: _filled(value, marked))
    except yaml.YAMLError:
        raise MnemoError("its front matter has tabs or unusual escapes") from None
    return _COMMENT.sub(lambda comment: _filled(comment[0], marked), header)


def _fill_tags(note: NoteFile, field: Field, marked: Marked) -> None:
    """Make the tags a list, in which what fills a placeholder is a single word."""
    if field.shape == "list" and not MARK.search("".join(field.values)):
        return
    tags = []
    for written in re.findall(r"[^\s,#]+", " ".join(field.values)):
        tag = MARK.sub(lambda mark: _as_tag(marked.filling(mark).text), written)
        tags.append(tag.strip("/"))
    note.set(_TAGS, list(dict.fromkeys(filter(None, tags))))


def _as_tag(text: str) -> str:
    return "/".join(map(slug, text.split("/")))


def _filled(value: str, marked: Marked) -> str:
    """Return a value with its placeholders filled. Its other words stay."""
    link = re.fullmatch(rf"\[\[{MARK.pattern}\]\]", value)
    if link and (marked.filling(link).link or not marked.filling(link).text):
        return marked.filling(link).link
    return MARK.sub(lambda mark: one_line(marked.filling(mark).text), value)
