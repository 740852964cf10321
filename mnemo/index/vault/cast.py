"""The notes whose type has `facts`: what each is called, and what its front matter says."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from mnemo.index.layout import fold
from mnemo.index.workspace import Kind, Workspace
from mnemo.model import paths
from mnemo.model.text import nfc


class Profile(NamedTuple):
    names: tuple[str, ...]
    # Each field with its values, which may be none.
    facts: tuple[tuple[str, tuple[str, ...]], ...]
    pronoun: str


class Cast(NamedTuple):
    profiles: dict[str, Profile]
    # The notes of each name, as prose spells it, and a pattern for any of the names.
    named: dict[str, set[str]]
    any_name: re.Pattern[str]
    # By field, the values that prose is searched for.
    values: dict[str, set[str]]


# All are under the empty name.
PROFILES = Kind("profile", Profile)


def note_names(workspace: Workspace, path: str) -> tuple[str, ...]:
    front = workspace.front(path)
    found = (front.text("title"), front.text("name"), paths.stem(path), *front.values("aliases"))
    return tuple(dict.fromkeys(nfc(name.strip()) for name in found if name.strip()))


def plain(value: str) -> str:
    """A value as it is compared: without a link's brackets, in one case and spelling."""
    value = re.sub(r"\A\[\[(?:.*/)?([^|#]*).*\]\]\Z", r"\1", value.strip())
    return " ".join(re.findall(r"\w+", fold(value).replace("grey", "gray")))


def profile_of(workspace: Workspace, path: str) -> Iterator[Profile]:
    front = workspace.front(path)
    kinds = workspace.scope.vault.types_of(path, front)
    if fields := dict.fromkeys(field for kind in kinds for field in kind.facts):
        stated = " ".join(map(front.text, ("pronouns", "gender", "sex"))).lower()
        sex = re.match(r"\s*(?:(she|f|female|woman)|he|m|male|man)\b", stated)
        pronoun = "" if sex is None else "her" if sex[1] else "his"
        facts = tuple((field, tuple(filter(plain, front.values(field)))) for field in fields)
        yield Profile(note_names(workspace, path), facts, pronoun)


def cast(workspace: Workspace) -> Cast:
    return workspace.summary(PROFILES, "", _gather)


def _gather(workspace: Workspace, name: str) -> Cast:
    profiles = dict(workspace.each_holder(PROFILES, name))
    named, values = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for kind in workspace.scope.vault.settings.types:
        for field in kind.facts:
            values[field].update(map(plain, dict(kind.enums).get(field, ())))
    for path, profile in profiles.items():
        for each in profile.names:
            # A file called `will.md` is Will, and never "will".
            spelled = re.sub("[-_]", " ", each).title() if each.islower() else each
            named[spelled.replace("’", "'")].add(path)
            if " " in each:
                named[each].add(path)
        for field, found in profile.facts:
            values[field].update(map(plain, found))
    longest_first = sorted(named, key=lambda each: (-len(each), each))
    either = "|".join(re.escape(each).replace(r"\ ", r"\s+") for each in longest_first)
    return Cast(profiles, named, re.compile(rf"(?<![\w-])(?:{either or '(?!)'})(?![\w-])"), values)
