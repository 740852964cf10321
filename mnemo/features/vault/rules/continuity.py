"""Passages that contradict what a note's front matter states."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.roles import Role
from mnemo.core.rules import each_file
from mnemo.features.vault import links
from mnemo.features.vault.attributions import PERSON, Attribution, Person, attributions, noun_of
from mnemo.features.vault.cast import Cast, cast, comparable_value
from mnemo.formats.markdown.blocks import PARAGRAPH, Block, read_blocks
from mnemo.formats.obsidian.wikilinks import WIKILINK_PATTERN, split_wikilink, without_comments

_STRAIGHT_QUOTES = str.maketrans("’‘“”", "''\"\"")
# Text that ends in a title, or in a capitalised word inside a sentence. "Queen Anne", "Mrs. Marsh"
# and "met Mary Anne" may be somebody else than Anne and Marsh.
_ENDS_IN_TITLE = re.compile(r"(?:\b(?:Mrs?|Ms|Miss|Aunt|Uncle|Queen|King)\.?|[a-z,] [A-Z]\w+)\s\Z")
_TITLE_LOOKBEHIND = 40
# A paragraph can be about `eyes` only if it has `eye`, as "blue-eyed" does.
_STEM_LENGTH = 3
_UNKNOWN_PERSON = Person(note="")


@each_file(Role.CURATED)
def fact_conflict(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report each passage that gives a person a trait which that person's own note contradicts.

    An example is "Ione's blue eyes", where the note on Ione has `eye_color: green`.
    """
    known = cast(workspace)
    if not known.profiles:
        return
    # A cheap filter: only a paragraph that has "eye" can be about `eye_color`.
    stems = {field: noun_of(field)[:_STEM_LENGTH] for field in sorted(known.values)}
    for block in read_blocks(without_comments(workspace.masked_text(path))):
        if block.kind != PARAGRAPH:
            continue
        lowered = block.text.lower()
        if fields := [field for field, stem in stems.items() if stem in lowered]:
            yield from _paragraph_conflicts(workspace, path, block, known, fields)


def _paragraph_conflicts(
    workspace: Workspace, path: str, block: Block, known: Cast, fields: list[str]
) -> list[Problem]:
    """Return a problem for each trait in a paragraph that the person's own note contradicts.

    `fields` are the traits to look for, such as `eye_color`. `known` has every person's traits.
    """
    prose, people = _mask_people(workspace, path, block, known)
    # In a person's own note, a trait with no other owner is theirs.
    note_subject = None
    if path in known.profiles:
        note_subject = _person(known, path)
    problems = []
    for field in fields:
        for attribution in attributions(prose, field, people, note_subject):
            if problem := _conflict(known, path, block, field, attribution):
                problems.append(problem)
    return list(dict.fromkeys(problems))


def _person(known: Cast, note: str) -> Person:
    return Person(note, known.profiles[note].pronoun)


def _mask_people(
    workspace: Workspace, path: str, block: Block, known: Cast
) -> tuple[str, dict[int, Person]]:
    """Replace each name of, or link to, a known person in a paragraph by a run of `PERSON`.

    Return that text, which keeps its length, and the person for each run by its starting offset.
    The patterns for traits then need not know any names.
    """
    characters = list(block.prose.translate(_STRAIGHT_QUOTES))
    people = {}

    def mask(start: int, end: int, person: Person) -> None:
        characters[start:end] = PERSON * (end - start)
        people[start] = person

    link_spans = [(link.start, link.end, unquote(link.destination)) for link in block.links]
    for wikilink in re.finditer(WIKILINK_PATTERN, block.prose):
        start, end = wikilink.span()
        target, label = split_wikilink(wikilink[1])
        # A reader sees only the link's words, which are padded to its width.
        words, width = label or target, end - start
        characters[start:end] = words[:width].center(width)
        link_spans.append((start, end, target))

    for start, end, destination in link_spans:
        address, _, _fragment = destination.partition("#")
        match = links.resolve(workspace, path, address)
        if match and match.path in known.profiles:
            mask(start, end, _person(known, match.path))

    text = "".join(characters)
    for name in known.any_name.finditer(text):
        mask(name.start(), name.end(), _person_named(known, text, name))
    return "".join(characters), people


def _person_named(known: Cast, text: str, name: re.Match[str]) -> Person:
    """Return the person whom a matched name means, or `_UNKNOWN_PERSON` if that is in doubt.

    It is if several notes share the name, or after a title: "Queen Anne" may be another Anne.
    """
    notes = known.notes_by_name[" ".join(name[0].split())]
    before_name = text[max(0, name.start() - _TITLE_LOOKBEHIND) : name.start()]
    if len(notes) != 1 or _ENDS_IN_TITLE.search(before_name):
        return _UNKNOWN_PERSON
    [note] = notes
    return _person(known, note)


def _conflict(
    known: Cast, path: str, block: Block, field: str, attribution: Attribution
) -> Problem | None:
    """Return a problem if a passage gives a person another value than their note's `field` has."""
    profile = known.profiles[attribution.note]
    stated = dict(profile.facts).get(field, ())
    if not stated:
        return None
    described = comparable_value(attribution.words)
    # One shared word is agreement: "gray-green" agrees with gray, and "green" with sea green.
    for stated_value in stated:
        if set(comparable_value(stated_value).split()) & set(described.split()):
            return None

    # An inline field's text is the value. In prose only a known value counts, so that "tired
    # eyes" contradicts no colour.
    if attribution.is_field:
        value = described
    else:
        value = _longest_value_in(described, known.values[field])
        if not value:
            return None
    name = profile.names[0]
    end = attribution.start + len(attribution.words.rstrip(" ,-\n"))
    return Problem(
        "fact-conflict",
        Place(path, *block.span(attribution.start, end)),
        f"{name} {field}: {value}",
        f"this gives {name} `{field}: {value}`, but the note says {' or '.join(stated)}",
        "correct the passage or the note; a list in the note allows several values",
        (Aside(Place(attribution.note), "the note"),),
    )


def _longest_value_in(words: str, values: set[str]) -> str:
    """Return the longest of the values that `words` holds as whole words, or "" if it has none."""
    present = [value for value in sorted(values) if f" {value} " in f" {words} "]
    return max(present, key=len, default="")
