"""Passages that contradict what a note's front matter states."""

import re
from collections.abc import Iterator, Mapping, Set

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.roles import Role
from mnemo.core.rules import each_file, on_change
from mnemo.features.vault.story.attributions import (
    PERSON,
    Attribution,
    Person,
    attributions,
    noun_of,
)
from mnemo.features.vault.story.cast import Cast, cast, comparable_value, name_of
from mnemo.features.vault.story.colours import palette_of
from mnemo.features.vault.story.paragraphs import Paragraph, prose_blocks
from mnemo.features.vault.story.words import name_before
from mnemo.formats.markdown.blocks import PARAGRAPH, Block

# A paragraph can be about `eyes` only if it has `eye`, as "blue-eyed" does.
_STEM_LENGTH = 3
_UNKNOWN_PERSON = Person(note="")
_BETWEEN_PHRASES = r",|\band\b"


@each_file(Role.CURATED)
def fact_conflict(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report each passage that gives a person a trait which that person's own note contradicts.

    An example is "Ione's blue eyes", where the note on Ione has `eye_color: green`.
    """
    known = cast(workspace)
    if not known.profiles:
        return
    for block, field, attribution in _traits_given(workspace, path, known, known.values.keys()):
        if value := _wrong_value(known, field, attribution):
            yield _conflict(known, path, block, field, attribution, value)


@on_change
def former_value(change: Change) -> Iterator[Problem]:
    """Report each passage that keeps a value which the change took out of a person's note.

    If no other note has that value, `fact_conflict` no longer seeks it.
    """
    dropped = _dropped_values(change)
    if not dropped:
        return
    known = cast(change.after)
    fields = {field for _, field in dropped}
    for path in change.after.files_with(Role.CURATED):
        for block, field, attribution in _traits_given(change.after, path, known, fields):
            former = dropped.get((attribution.note, field))
            if not former or _wrong_value(known, field, attribution):
                continue
            value = _longest_value_in(attribution.words, former)
            if value and _may_differ(known, field, attribution):
                yield _conflict(known, path, block, field, attribution, value)


def _dropped_values(change: Change) -> Mapping[tuple[str, str], set[str]]:
    """Return the values that profiles lost and that are no longer sought, by note and field."""
    dropped = {}
    before, after = cast(change.before), cast(change.after)
    for old_path in change.touched.intersection(before.profiles):
        path = change.new_path(old_path)
        if path not in after.profiles:
            continue
        old_facts = dict(before.profiles[old_path].facts)
        for field, stated in after.profiles[path].facts:
            old_values = set(map(comparable_value, old_facts.get(field, ())))
            lost = old_values - set(map(comparable_value, stated))
            if unsought := lost - _sought(after, field, stated):
                dropped[path, field] = unsought
    return dropped


def _traits_given(
    workspace: Workspace, path: str, known: Cast, fields: Set[str]
) -> Iterator[tuple[Block, str, Attribution]]:
    """Yield each place where a note gives one of the cast a trait, with its paragraph and field."""
    # In a person's own note, a trait with no other owner is theirs.
    note_subject = None
    if path in known.profiles:
        note_subject = _person(known, path)
    stems = {field: noun_of(field)[:_STEM_LENGTH] for field in sorted(fields)}
    for block in prose_blocks(workspace, path):
        lowered = block.text.lower()
        mentioned = [field for field, stem in stems.items() if stem in lowered]
        if block.kind != PARAGRAPH or not mentioned:
            continue
        prose, people = _mask_people(workspace, path, Paragraph(block), known)
        for field in mentioned:
            for attribution in dict.fromkeys(attributions(prose, field, people, note_subject)):
                yield block, field, attribution


def _person(known: Cast, note: str) -> Person:
    return Person(note, known.profiles[note].pronoun)


def _mask_people(
    workspace: Workspace, path: str, paragraph: Paragraph, known: Cast
) -> tuple[str, dict[int, Person]]:
    """Replace each name of, or link to, a known person in a paragraph by a run of `PERSON`.

    Return that text, which keeps its length, and the person for each run by its starting offset.
    The patterns for traits then need not know any names.
    """
    characters = list(paragraph.text)
    people = {}

    def mask(start: int, end: int, person: Person) -> None:
        characters[start:end] = PERSON * (end - start)
        people[start] = person

    for start, end, note in paragraph.linked_notes(workspace, path):
        if note in known.profiles:
            mask(start, end, _person(known, note))

    text = "".join(characters)
    for name in known.any_name.finditer(text):
        mask(name.start(), name.end(), _person_named(known, text, name))
    return "".join(characters), people


def _person_named(known: Cast, text: str, name: re.Match[str]) -> Person:
    """Return the person whom a matched name means, or `_UNKNOWN_PERSON` if that is in doubt.

    It is if several notes share the name, or after a title or another name: "Queen Anne" and "met
    Mary Anne" may be another Anne.
    """
    notes = known.notes_by_name[name_of(name)]
    if len(notes) != 1 or name_before(text, name.start()):
        return _UNKNOWN_PERSON
    [note] = notes
    return _person(known, note)


def _stated(known: Cast, field: str, attribution: Attribution) -> tuple[str, ...]:
    """Return the values that the note of the person in a passage has for `field`."""
    return dict(known.profiles[attribution.note].facts).get(field, ())


def _may_differ(known: Cast, field: str, attribution: Attribution) -> bool:
    """Tell whether a person's note has values for `field`, and a passage agrees with none."""
    described = comparable_value(attribution.words)
    stated = _stated(known, field, attribution)
    for value in stated:
        if palette_of(field).agree(comparable_value(value), described):
            return False
    return bool(stated)


def _wrong_value(known: Cast, field: str, attribution: Attribution) -> str:
    """Return the value by which a passage contradicts a person's note, or "" if there is none."""
    if not _may_differ(known, field, attribution):
        return ""
    # An inline field's text is the value. In prose only a known value counts, so that "tired
    # eyes" contradicts no colour.
    if attribution.is_field:
        return comparable_value(attribution.words)
    sought = _sought(known, field, _stated(known, field, attribution))
    return _longest_value_in(attribution.words, sought)


def _sought(known: Cast, field: str, stated: tuple[str, ...]) -> set[str]:
    """Return the values to look for in prose about somebody whose note has the `stated` ones."""
    palette = palette_of(field)
    # Only a colour rules out the others: `hair: curly` allows any.
    if palette.colours_in(comparable_value(" ".join(stated))):
        return known.values[field] | (palette.neighbours.keys() - palette.vague)
    return known.values[field]


def _longest_value_in(words: str, values: set[str]) -> str:
    """Return the longest of the values that a trait's `words` give, or "" if they give none.

    Before a comma or "and", a value must come last: "her white face and long hair" is not white.
    """
    *earlier, last = map(comparable_value, re.split(_BETWEEN_PHRASES, words))
    present = []
    for value in sorted(values):
        ends_a_phrase = any(f" {phrase}".endswith(f" {value}") for phrase in earlier)
        if ends_a_phrase or f" {value} " in f" {last} ":
            present.append(value)
    return max(present, key=len, default="")


def _conflict(
    known: Cast, path: str, block: Block, field: str, attribution: Attribution, value: str
) -> Problem:
    """Return the problem of a passage that gives a person `value`, which their note lacks."""
    name = known.profiles[attribution.note].names[0]
    stated = " or ".join(_stated(known, field, attribution))
    end = attribution.start + len(attribution.words.rstrip(" ,-\n"))
    return Problem(
        "fact-conflict",
        Place(path, *block.span(attribution.start, end)),
        f"{name} {field}: {value}",
        f"this gives {name} `{field}: {value}`, but the note says {stated}",
        "correct the passage or the note; a list in the note allows several values",
        (Aside(Place(attribution.note), "the note"),),
    )
