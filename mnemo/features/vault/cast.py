"""The notes whose type has `facts`: what each is called, and what its front matter says."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mnemo.core.index.workspace import NameKind, Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.text import nfc
from mnemo.features.vault.layout import casefold_nfc
from mnemo.features.vault.scope import vault_of

# `[[people/Mara#Youth|her]]`, with `Mara` as the group.
_WIKILINK = r"\A\[\[(?:.*/)?([^|#]*).*\]\]\Z"
_MATCHES_NOTHING = "(?!)"
_FEMININE = r"\s*(?:she|f|female|woman)\b"
_MASCULINE = r"\s*(?:he|m|male|man)\b"


class Profile(NamedTuple):
    """What one note says of its character, place or thing."""

    names: tuple[str, ...]
    # Each field that prose must not contradict, such as `eye_color`, with its values if any.
    facts: tuple[tuple[str, tuple[str, ...]], ...]
    # "her", "his", or "" if that is not known.
    pronoun: str


class Cast(NamedTuple):
    """Every profile of a vault by its note's path, with what is needed to find them in prose."""

    profiles: dict[str, Profile]
    # The notes of each name, as prose spells it, and a pattern for any of the names.
    notes_by_name: dict[str, set[str]]
    any_name: re.Pattern[str]
    # By field, the values that prose is searched for.
    values: dict[str, set[str]]


# Every profile is indexed under the empty name, so that one look-up finds them all.
PROFILES = NameKind("profile", Profile)


def note_names(workspace: Workspace, path: str) -> tuple[str, ...]:
    """Return what a note is called: its title, name, file name and aliases, each once."""
    front = workspace.front_matter(path)
    names = (front.text("title"), front.text("name"), paths.stem(path), *front.values("aliases"))
    return tuple(dict.fromkeys(nfc(name.strip()) for name in names if name.strip()))


def comparable_value(value: str) -> str:
    """Normalise a trait's value for comparing: `[[Colours/Dark-Grey]]` gives `dark gray`."""
    value = re.sub(_WIKILINK, r"\1", value.strip())
    return " ".join(re.findall(r"\w+", casefold_nfc(value).replace("grey", "gray")))


def profile_of(workspace: Workspace, path: str) -> Iterator[Profile]:
    """Yield a note's names and traits, such as a character's `eye_color`, to check prose against.

    The traits are the fields that its note types list as `facts`. With none, nothing is yielded.
    """
    front = workspace.front_matter(path)
    facts = {}
    for note_type in vault_of(workspace.scope).types_of(path, front):
        for field in note_type.facts:
            facts[field] = tuple(filter(comparable_value, front.values(field)))
    if facts:
        yield Profile(note_names(workspace, path), tuple(facts.items()), _pronoun(front))


def _pronoun(front: FrontMatter) -> str:
    """Return "her" or "his" as a character's front matter implies, or "" if it implies neither."""
    stated = " ".join(map(front.text, ("pronouns", "gender", "sex"))).lower()
    if re.match(_FEMININE, stated):
        return "her"
    if re.match(_MASCULINE, stated):
        return "his"
    return ""


def cast(workspace: Workspace) -> Cast:
    """Return the names and traits of all the vault's characters, places and things.

    Prose is checked against them. The result is cached until one of them changes.
    """
    # Every profile is indexed under the empty name.
    return workspace.once_per_name(PROFILES, "", _build_cast)


def _build_cast(workspace: Workspace, name: str) -> Cast:
    """Collect what is needed to find prose that contradicts a character's note.

    A profile is a note's names and its `facts`: front matter such as `eye_color: blue`. The values
    to look for in prose are those that a note type allows for the field, or that any note states.
    `name` is the one index key that all profiles are under.
    """
    profiles = dict(workspace.iter_files_defining(PROFILES, name))
    notes_by_name: defaultdict[str, set[str]] = defaultdict(set)
    values: defaultdict[str, set[str]] = defaultdict(set)
    for note_type in vault_of(workspace.scope).settings.types:
        for field in note_type.facts:
            values[field].update(map(comparable_value, dict(note_type.enums).get(field, ())))
    for path, profile in profiles.items():
        for note_name in profile.names:
            for spelling in _spellings_in_prose(note_name):
                notes_by_name[spelling].add(path)
        for field, stated in profile.facts:
            values[field].update(map(comparable_value, stated))
    return Cast(profiles, notes_by_name, _pattern_for_any(notes_by_name), values)


def _spellings_in_prose(name: str) -> list[str]:
    """Return how prose may write a note's name: `mara-voss` is `Mara Voss`."""
    proper = name
    if name.islower():
        # A file called `will.md` is Will, and never "will".
        proper = re.sub("[-_]", " ", name).title()
    spellings = [proper.replace("’", "'")]
    # A name of several words is distinctive enough to match as it is written too.
    if " " in name:
        spellings.append(name)
    return spellings


def _pattern_for_any(names: Iterable[str]) -> re.Pattern[str]:
    """Compile a regex that finds the longest of `names` as whole words, even across lines."""
    longest_first = sorted(names, key=lambda name: (-len(name), name))
    choices = "|".join(re.escape(name).replace(r"\ ", r"\s+") for name in longest_first)
    if not choices:
        return re.compile(_MATCHES_NOTHING)
    return re.compile(rf"(?<![\w-])(?:{choices})(?![\w-])")
