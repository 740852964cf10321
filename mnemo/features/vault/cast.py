"""The notes whose type has `facts`: what each is called, and what its front matter says."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mnemo.core.index.workspace import NameKind, Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.text import nfc
from mnemo.features.vault.layout import fold
from mnemo.features.vault.scope import vault_of

# `[[people/Mara#Youth|her]]`, with `Mara` as the group.
_WIKILINK = r"\A\[\[(?:.*/)?([^|#]*).*\]\]\Z"
_MATCHES_NOTHING = "(?!)"
_FEMININE = r"\s*(?:she|f|female|woman)\b"
_MASCULINE = r"\s*(?:he|m|male|man)\b"


class Profile(NamedTuple):
    """What one note says of its character, place or thing."""

    names: tuple[str, ...]
    # Each field with its values, which may be none.
    facts: tuple[tuple[str, tuple[str, ...]], ...]
    pronoun: str


class Cast(NamedTuple):
    """Every profile of a vault by its note's path, with what is needed to find them in prose."""

    profiles: dict[str, Profile]
    # The notes of each name, as prose spells it, and a pattern for any of the names.
    named: dict[str, set[str]]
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


def plain(value: str) -> str:
    """Return a value as it is compared: `[[Colours/Dark-Grey]]` gives `dark gray`."""
    value = re.sub(_WIKILINK, r"\1", value.strip())
    return " ".join(re.findall(r"\w+", fold(value).replace("grey", "gray")))


def profile_of(workspace: Workspace, path: str) -> Iterator[Profile]:
    """Yield the note's profile, or nothing if none of its types has `facts`."""
    front = workspace.front_matter(path)
    facts = {}
    for kind in vault_of(workspace.scope).types_of(path, front):
        for field in kind.facts:
            facts[field] = tuple(filter(plain, front.values(field)))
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
    """Return the vault's cast, which is gathered again only when a profile changes."""
    return workspace.once_per_name(PROFILES, "", _gather)


def _gather(workspace: Workspace, name: str) -> Cast:
    """Build the cast from the indexed profiles, and the values that the note types allow."""
    profiles = dict(workspace.iter_files_defining(PROFILES, name))
    named: defaultdict[str, set[str]] = defaultdict(set)
    values: defaultdict[str, set[str]] = defaultdict(set)
    for kind in vault_of(workspace.scope).settings.types:
        for field in kind.facts:
            values[field].update(map(plain, dict(kind.enums).get(field, ())))
    for path, profile in profiles.items():
        for note_name in profile.names:
            for spelling in _spellings_in_prose(note_name):
                named[spelling].add(path)
        for field, stated in profile.facts:
            values[field].update(map(plain, stated))
    return Cast(profiles, named, _pattern_for_any(named), values)


def _spellings_in_prose(name: str) -> list[str]:
    """Return how prose may write a note's name: `mara-voss` is `Mara Voss`."""
    proper = name
    if name.islower():
        # A file called `will.md` is Will, and never "will".
        proper = re.sub("[-_]", " ", name).title()
    spellings = [proper.replace("’", "'")]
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
