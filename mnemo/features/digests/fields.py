"""What a digest's front matter says, even if it is written wrongly."""

import re

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import Field, FrontMatter, Mark

# What was meant as front matter: from the first line if that is a field, or else from a fence near
# the top, up to the next fence. An example in a code block is none.
_MEANT_AS_FRONT_MATTER = (
    rb"(?s)(?:(?=[\w-]+:)|(?:(?!```|~~~).){0,500}?(?<!<!)(?:-{3,}|\+{3})[^\n]*\n)"
    rb"(?P<fields>.*?)(?:\n[ \t]*(?:-{3,}|\+{3}|\.{3})[ \t]*(?:\n|\Z)|```|~~~|\Z)"
)
# `key: value` or `key = value`, less any quotes, brackets and comment.
_FIELD_LINE = (
    rb"""(?m)^[ \t]*["']?([\w-]+)["']?[ \t]*[:=][ \t\["']*+(.{0,999}?)[ \t\]"']*(?: #.*)?$"""
)


def digest_fields(workspace: Workspace, path: str) -> FrontMatter:
    """Return the fields of a note's front matter, with keys spelled as `session_id` is.

    If the front matter is malformed or misplaced, the result has an `error` and the fields that
    its lines show, so that breaking it hides nothing.
    """
    return workspace.once_per_file(_read_fields, path)


def says(front: FrontMatter, key: str, word: str) -> bool:
    """Return whether any field with this key has `word` as a value, in any letter case."""
    for field in front.fields:
        if field.key == key and word in (value.strip().lower() for value in field.values):
            return True
    return False


def _read_fields(workspace: Workspace, path: str) -> FrontMatter:
    front = workspace.front_matter(path)
    if not front.fields:
        front = _read_line_by_line(workspace.text(path), front.error)
    fields = [field._replace(key=field.key.lower().replace("-", "_")) for field in front.fields]
    return front._replace(fields=tuple(fields))


def _read_line_by_line(text: bytes, error: Mark | None) -> FrontMatter:
    """Return the fields of front matter that the YAML parser refused with `error`, or never saw."""
    header = re.match(_MEANT_AS_FRONT_MATTER, text)
    if header is None:
        return FrontMatter(error=error)
    fields = []
    for line in re.compile(_FIELD_LINE).finditer(text, *header.span("fields")):
        fields.append(Field(line[1].decode(), "scalar", (line[2].decode(),), *line.span(1)))
    if fields and error is None:
        error = Mark("the file must open with a line of just `---`", 0, 0)
    return FrontMatter(tuple(fields), error)
