"""The notes whose type has `facts`: what each is called, and what its front matter says."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import product, takewhile
from typing import NamedTuple

from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.features.vault.layout import casefold_nfc
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.settings import Vault
from mnemo.features.vault.story.colours import palette_of
from mnemo.features.vault.story.words import ACCENTS, WHOLE_WORD, WORD, is_abbreviation, is_title

# `[[people/Mara#Youth|her]]`, with `Mara` as the group.
_WIKILINK = r"\A\[\[(?:.*/)?([^|#]*).*\]\]\Z"
_MATCHES_NOTHING = "(?!)"
_ARTICLES = ("the ", "The ")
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
    # Those of the names that are only a part of a longer one: Tam, and Captain Reed.
    short_names: set[str]
    # The notes whose names have each word, such as `Reed`, `Jean-Luc` or `Luc`.
    notes_by_word: dict[str, set[str]]
    # By field, the vault's own values that prose is searched for.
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


def profile_definitions(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Yield the index entry with a note's names and traits, such as a character's `eye_color`.

    The traits are the fields that its note types list as `facts`. With none, nothing is yielded.
    """
    if Role.CURATED not in workspace.roles(path):
        return
    front = workspace.front_matter(path)
    facts = {}
    for note_type in vault_of(workspace.scope).types_of(path, front):
        for field in note_type.facts:
            facts[field] = tuple(filter(comparable_value, front.values(field)))
    if facts:
        yield (
            PROFILES,
            "",
            Profile(note_names(workspace, path), tuple(facts.items()), _pronoun(front)),
        )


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
    return workspace.once_per_name(PROFILES, "", _build_cast)


def _build_cast(workspace: Workspace, name: str) -> Cast:
    """Collect the profiles, which are all indexed under `name`, with their names and values."""
    profiles = dict(workspace.iter_files_defining(PROFILES, name))
    notes_by_name: dict[str, set[str]] = {}
    for path, profile in profiles.items():
        for spelling in spellings_in_prose(profile.names):
            notes_by_name.setdefault(spelling, set()).add(path)
    notes_by_word = _notes_by_word(notes_by_name, WORD, WHOLE_WORD)
    short_names = _short_names(notes_by_name)
    notes_by_name |= short_names
    any_name = pattern_for_any(notes_by_name)
    values = _values_to_seek(workspace, profiles.values())
    return Cast(profiles, notes_by_name, any_name, set(short_names), notes_by_word, values)


def _values_to_seek(workspace: Workspace, profiles: Iterable[Profile]) -> dict[str, set[str]]:
    """Return, by field, the values that a note type allows for it or that any profile states."""
    values: defaultdict[str, set[str]] = defaultdict(set)
    for profile in profiles:
        for field, stated in profile.facts:
            # That one character has dark eyes does not make "dark" a colour of everybody's.
            values[field].update(set(map(comparable_value, stated)) - palette_of(field).vague)
    for note_type in workspace.inputs.of(Vault).types:
        for field in note_type.facts:
            values[field].update(map(comparable_value, dict(note_type.enums).get(field, ())))
    return values


def spellings_in_prose(names: Iterable[str]) -> set[str]:
    """Return how prose may write a note's names: `mara-voss` is `Mara Voss`."""
    spellings = set()
    for written in names:
        name = " ".join(written.replace("’", "'").split())
        if name.islower():
            # A file called `will.md` is Will, and never "will".
            spellings.add(" ".join(re.sub("[-_]", " ", name).title().split()))
        # A name of several words is distinctive enough to match as it is written too.
        if " " in name or not name.islower():
            spellings.add(name)
        if name.startswith(_ARTICLES):
            _, rest = name.split(" ", 1)
            spellings.update(article + rest for article in _ARTICLES)
    return spellings - {""}


def _notes_by_word(
    notes_by_name: Mapping[str, set[str]], *word_patterns: re.Pattern[str]
) -> dict[str, set[str]]:
    """Return the notes whose names have each capitalised word, other than a title."""
    notes_by_word: dict[str, set[str]] = {}
    for name, notes in notes_by_name.items():
        for pattern in word_patterns:
            for word in pattern.findall(name):
                if word[0].isupper() and not is_title(word):
                    notes_by_word.setdefault(word, set()).update(notes)
    return notes_by_word


def _short_names(notes_by_name: Mapping[str, set[str]]) -> dict[str, set[str]]:
    """Return the notes of the names that prose may make from the listed ones.

    "Captain Tam Reed" gives Tam, Captain Tam and Captain Reed, unless another note has a claim to
    the word. "Mrs. Reed" and "the Salt Guild" give none.
    """
    owners = {**_notes_by_word(notes_by_name, WHOLE_WORD), **notes_by_name}
    short_names = {}
    titles_by_note = defaultdict(set)
    words_by_note = defaultdict(set)
    for name, notes in notes_by_name.items():
        title, words = split_title(name)
        if name.startswith(_ARTICLES) or not words:
            continue
        if title:
            for note in notes:
                titles_by_note[note].update(_with_and_without_stop(title))
        for word in (words[0], words[-1]):
            if len(word) > 1 and len(notes) == 1 and owners.get(word) == notes:
                words_by_note[min(notes)].add(word)
                if len(words) > 1 and word == words[0]:
                    short_names[word] = notes
    for note, titles in titles_by_note.items():
        for title, word in product(titles, words_by_note[note]):
            short_names[f"{title} {word}"] = {note}
    return {name: notes for name, notes in short_names.items() if name not in notes_by_name}


def split_title(name: str) -> tuple[str, list[str]]:
    """Return a name's title, if any, and its other words."""
    words = name.split()
    titles = list(takewhile(is_title, words))
    return " ".join(titles), words[len(titles) :]


def _with_and_without_stop(title: str) -> set[str]:
    """Return "Dr" and "Dr." for either. A title that is no abbreviation stays as it is."""
    bare = title.removesuffix(".")
    return {bare, f"{bare}."} if is_abbreviation(bare) else {title}


def name_of(match: re.Match[str]) -> str:
    """Return the name that a match of `pattern_for_any` is, spelt as the cast has it."""
    return nfc(" ".join(match[0].split()))


def pattern_for_any(names: Iterable[str]) -> re.Pattern[str]:
    """Compile a regex that finds the longest of `names` as whole words, even across lines."""
    longest_first = sorted(names, key=lambda name: (-len(name), name))
    choices = "|".join("".join(map(_character_pattern, name)) for name in longest_first)
    if not choices:
        return re.compile(_MATCHES_NOTHING)
    return re.compile(rf"(?<![\w{ACCENTS}-])(?<!\w')(?:{choices})(?![\w{ACCENTS}-])")


def _character_pattern(character: str) -> str:
    """Return a regex for one character of a name, whose accent may be saved apart from it."""
    if character == " ":
        return r"\s+"
    decomposed = unicodedata.normalize("NFD", character)
    if decomposed != character:
        return f"(?:{re.escape(character)}|{re.escape(decomposed)})"
    return re.escape(character)
