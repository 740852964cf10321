"""Passages that contradict what a note's front matter states."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from mnemo.extract.formats.markdown.blocks import PARAGRAPH, Block, read_blocks
from mnemo.extract.formats.obsidian.wikilinks import (
    WIKILINK_PATTERN,
    split_wikilink,
    without_comments,
)
from mnemo.extract.scanners.attributions import PERSON, Attribution, Person, attributions, noun_of
from mnemo.index.registry import each_file
from mnemo.index.scope import Role
from mnemo.index.vault import links
from mnemo.index.vault.cast import Cast, cast, plain
from mnemo.index.workspace import Workspace
from mnemo.model.findings import Aside, Place, Problem

_STRAIGHT_QUOTES = str.maketrans("’‘“”", "''\"\"")
# "Queen Anne" and "Mrs. Marsh" may be somebody else than Anne and Marsh.
_TITLED = r"(?:\b(?:Mrs?|Ms|Miss|Aunt|Uncle|Queen|King)\.?|[a-z,] [A-Z]\w+)\s\Z"


@each_file(Role.CURATED)
def fact_conflict(workspace: Workspace, path: str) -> Iterator[Problem]:
    known = cast(workspace)
    text = workspace.masked_text(path) if known.profiles else b""
    stems = {field: noun_of(field)[:3] for field in sorted(known.values)}
    for block in read_blocks(without_comments(text)):
        fields = [field for field, stem in stems.items() if stem in block.text.lower()]
        if block.kind == PARAGRAPH and fields:
            prose, people = _with_people(workspace, path, block, known)
            own = _person(known, path) if path in known.profiles else None
            found = (
                problem
                for field in fields
                for said in attributions(prose, field, people, own)
                for problem in _conflict(known, path, block, field, said)
            )
            yield from dict.fromkeys(found)


def _person(known: Cast, note: str) -> Person:
    return Person(note, known.profiles[note].pronoun)


def _with_people(
    workspace: Workspace, path: str, block: Block, known: Cast
) -> tuple[str, dict[int, Person]]:
    """The block's prose with each name and link of a person blotted out."""
    prose, people = list(block.prose.translate(_STRAIGHT_QUOTES)), {}

    def mark(start: int, end: int, person: Person) -> None:
        prose[start:end], people[start] = PERSON * (end - start), person

    linked = [(each.start, each.end, unquote(each.destination)) for each in block.links]
    for link in re.finditer(WIKILINK_PATTERN, block.prose):
        target, shown = split_wikilink(link[1])
        prose[link.start() : link.end()] = (shown or target)[: len(link[0])].center(len(link[0]))
        linked.append((*link.span(), target))
    for start, end, address in linked:
        match = links.resolve(workspace, path, address.partition("#")[0])
        if match and match.path in known.profiles:
            mark(start, end, _person(known, match.path))
    for name in known.any_name.finditer(text := "".join(prose)):
        notes = known.named[" ".join(name[0].split())]
        is_sure = len(notes) == 1 and not re.search(
            _TITLED, text[max(0, name.start() - 40) : name.start()]
        )
        mark(*name.span(), _person(known, min(notes)) if is_sure else Person(""))
    return "".join(prose), people


def _conflict(
    known: Cast, path: str, block: Block, field: str, said: Attribution
) -> Iterator[Problem]:
    profile, words = known.profiles[said.note], f" {plain(said.words)} "
    stated = dict(profile.facts).get(field, ())
    # "Gray-green" agrees with gray, and "green" with sea green.
    right = {word for value in stated for word in plain(value).split()}
    candidates = [words.strip()] if said.is_field else sorted(known.values[field] - {""})
    wrong = [value for value in candidates if f" {value} " in words]
    if stated and wrong and right.isdisjoint(words.split()):
        name, value = profile.names[0], max(wrong, key=len)
        yield Problem(
            "fact-conflict",
            Place(path, *block.span(said.start, said.start + len(said.words.rstrip(" ,-\n")))),
            f"{name} {field}: {value}",
            f"this gives {name} `{field}: {value}`, but the note says {' or '.join(stated)}",
            "correct the passage or the note; a list in the note allows several values",
            (Aside(Place(said.note), "the note"),),
        )
