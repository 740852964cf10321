"""What a change edits that a doc may name: a flag, a function, a script, a file or a number."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import UnreadableError
from mnemo.core.model.refs import COMMAND, PATH, SYMBOL
from mnemo.core.model.spans import Span, Spans
from mnemo.features.mentions.commandline.facts import Flag
from mnemo.features.mentions.commandline.files import changed_interfaces, interface_in
from mnemo.features.mentions.edits import edit_of
from mnemo.features.mentions.facts import FLAG, SUBCOMMAND
from mnemo.features.mentions.layout import is_test
from mnemo.features.mentions.losses import vanished_words
from mnemo.features.mentions.manifests import bodies
from mnemo.formats import doc_format
from mnemo.formats.source import languages, syntax
from mnemo.formats.source.symbols import enclosing_definition

# The kind of a subject that is a number with its unit, and is sought as plain text.
QUANTITY = "quantity"

_QUANTITY = rb"(?<![\w.,-])[0-9][0-9,.]*[0-9] [A-Za-z]{2,}\b"
_LITERAL = rb"""(?<![\w.])[0-9][0-9.]*[0-9]\b|(?<=["'])[\w./:-]{3,40}(?=["'])"""
_VARIABLE = rb"""(?:["']|env\.)([A-Z][A-Z0-9]*_[A-Z0-9_]+)"""
_NOT_KEPT_BY_HAND = r"(?i)lock\b|\.min\.|\.snap\Z|\.sum\Z|(?:\A|/)\.github/"
_MAX_LINES = 2000


class Weight(IntEnum):
    """How likely it is that a section which names a subject is now wrong."""

    # The inside of a function, or a file that is not code, is edited.
    INSIDE = 1
    # A definition's first line or its value is edited.
    DEFINITION = 3
    # It is gone, or it is what users type.
    INTERFACE = 4


class Subject(NamedTuple):
    # The kind of the mentions that may name it.
    kind: str
    name: str
    path: str
    weight: Weight
    # Such as "edited" or "removed".
    fate: str = "edited"
    # The numbers and strings that its edited lines no longer have.
    old_values: frozenset[bytes] = frozenset()


def subjects_of(change: Change) -> Iterator[Subject]:
    """Yield what the change edits or removes. What it only adds can be in no doc yet."""
    for path in change.paths:
        if not change.before.snapshot.is_file(path) or change.before.scope.is_excluded(path):
            continue
        if not change.after.find(path):
            yield from _of_removed_file(change, path)
        if doc_format(path) or is_test(path) or re.search(_NOT_KEPT_BY_HAND, path):
            continue
        old_bodies, new_bodies = (
            bodies(change.before, path),
            bodies(change.after, change.new_path(path)),
        )
        for name, body in old_bodies.items():
            if new_bodies.get(name) != body:
                yield Subject(COMMAND, name, path, Weight.DEFINITION)
        if not old_bodies and languages.language_of(path):
            yield from _of_source(change, path)


def _of_removed_file(change: Change, path: str) -> Iterator[Subject]:
    fate = "moved" if change.moved_to(path) else "removed"
    yield Subject(PATH, path, path, Weight.INTERFACE, fate)
    # A context, a template or a skill is called as its file or folder is.
    for name in (paths.stem(path), paths.name(paths.parent(path))):
        folder_remains = name != paths.stem(path) and change.after.find(paths.parent(path))
        if "-" in name and not folder_remains and name not in (change.moved_to(path) or ""):
            yield Subject(SYMBOL, name, path, Weight.DEFINITION, fate)


def _of_source(change: Change, path: str) -> Iterator[Subject]:
    edit, new_path = edit_of(change, path), change.new_path(path)
    old_text, new_text = change.before.text(path), change.after.text(new_path)
    for name in sorted(vanished_words(change, path)) if not change.after.find(path) else ():
        yield Subject(SYMBOL, name, path, Weight.INSIDE, "removed")
    for name in set(re.findall(_VARIABLE, edit.removed)):
        yield Subject(SYMBOL, name.decode(), path, Weight.DEFINITION)
    for quantity in set(re.findall(_QUANTITY, edit.removed)):
        if not re.search(rb"(?<![0-9])" + re.escape(quantity), new_text):
            yield Subject(QUANTITY, quantity.decode(), path, Weight.DEFINITION, "removed")
    is_data = not languages.is_code(path)
    if is_data and edit.removed:
        yield Subject(PATH, path, path, Weight.INSIDE)

    kept_values = set(re.findall(_LITERAL, edit.added))
    sides = ((change.before, path, edit.removed), (change.after, new_path, edit.added))
    for workspace, file, edited in sides:
        lines = _spans_of(workspace.text(file), edited)
        found = list(_definitions_at(workspace, file, lines))
        if path in changed_interfaces(change):
            found += _command_line_at(workspace, file, lines)
        for subject, line in found:
            # A key that a file of data repeats belongs to its records, and defines nothing.
            if is_data and old_text.count(subject.name.encode()) > 1:
                continue
            if subject.name.lstrip("-").replace("-", "_").encode() in old_text.replace(b"-", b"_"):
                old_values = frozenset(re.findall(_LITERAL, line)) - kept_values
                yield subject._replace(old_values=old_values)


def _spans_of(text: bytes, edited: bytes) -> list[Span]:
    """Give where the edited lines stand in a text, without their indents or any that are blank."""
    wanted = set(edited.split(b"\n"))
    lines = re.finditer(rb"(?m)^[ \t]*(\S.*)", text)
    return [line.span(1) for line in lines if line[0] in wanted][:_MAX_LINES]


def _definitions_at(
    workspace: Workspace, path: str, lines: list[Span]
) -> Iterator[tuple[Subject, bytes]]:
    """Yield the definition that each edited line of code is in, with the line."""
    text, language = workspace.text(path), languages.language_of(path)
    if not lines or not languages.can_read_definitions(language):
        return
    try:
        root = languages.parse(language, text)
    except UnreadableError:
        return
    for start, end in lines if root else ():
        assert root is not None
        node = syntax.node_at(root, start, start + 1)
        definition = None if "comment" in node.type else enclosing_definition(node)
        if definition:
            is_inside = definition.body_start <= start
            weight = Weight.INSIDE if is_inside else Weight.DEFINITION
            yield Subject(SYMBOL, definition.name, path, weight), text[start:end]


def _command_line_at(
    workspace: Workspace, path: str, lines: list[Span]
) -> Iterator[tuple[Subject, bytes]]:
    """Yield each flag whose definition has an edited line, and each command that has another."""
    text, definitions = workspace.text(path), interface_in(workspace, path).definitions()
    in_flags = Spans((each.start, each.end) for each in definitions if isinstance(each, Flag))
    for definition in definitions:
        for start, end in lines:
            if start >= definition.end or end <= definition.start:
                continue
            name = definition.names[0]
            if isinstance(definition, Flag):
                yield Subject(FLAG, name, path, Weight.INTERFACE), text[start:end]
            elif start not in in_flags:
                weight = Weight.DEFINITION if start <= definition.start else Weight.INSIDE
                yield Subject(SUBCOMMAND, name, path, weight), text[start:end]
