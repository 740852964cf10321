"""The colours of eyes and hair that mnemo knows, and values that only the last commit had."""

import pytest

from vaults import config, front

TYPES = """
[[vault.types]]
name = "character"
paths = ["people/**"]
facts = ["eyes", "eye_colour", "hair", "sword"]
"""


def conflicts(repo, cases):
    """Give each (field, value, words) a character, and return the cases that are warned of."""
    profiles, lines = {}, []
    for number, (field, value, words) in enumerate(cases):
        profiles[f"people/P{number}.md"] = front(**{field: value})
        lines.append(f"P{number}'s {words} showed.\n\n")
    repo.commit(config(extra=TYPES) | profiles).write({"ch.md": "".join(lines)})
    found = repo.check().passes().all
    return [cases[each["line"] // 2] for each in found if each["rule"] == "fact-conflict"]


def test_a_colour_that_no_note_has_conflicts(repo):
    cases = [
        ("eyes", "blue", "green eyes"),
        ("eyes", "blue", "emerald, laughing eyes"),
        ("eye_colour", "sapphire", "grey eyes"),
        ("eyes", "dark brown", "dark violet eyes"),
        ("eyes", "dark", "azure eyes"),
        ("eyes", "red", "hazel eyes"),
        ("hair", "blonde", "raven hair"),
        ("hair", "fair", "long and auburn hair"),
    ]
    assert conflicts(repo, cases) == cases


def test_neighbouring_shades_and_vague_words_agree(repo):
    cases = [
        ("eyes", "green", "emerald eyes"),
        ("eyes", "emerald", "green eyes"),
        ("eyes", "grey", "gray eyes"),
        ("eyes", "hazel", "brown eyes"),
        ("eyes", "dark", "black eyes"),
        ("eyes", "blue", "dark eyes"),
        ("eyes", "blue", "red eyes"),
        ("hair", "blond", "blonde hair"),
        ("hair", "blond", "golden hair"),
        ("hair", "red", "white face and long hair"),
        ("hair", "curly", "chestnut hair"),
    ]
    assert conflicts(repo, cases) == []


@pytest.mark.parametrize(
    ("field", "old", "new"),
    [("eyes", "green", "blue"), ("eyes", "red", "blue"), ("sword", "bronze", "steel")],
)
def test_the_value_from_before_the_change_is_sought(repo, field, old, new):
    chapter = f"Ione's {old} {field} shone.\n\nTam's {old} {field} shone.\n"
    profiles = {"people/Ione.md": front(**{field: old}), "people/Tam.md": front()}
    repo.commit(config(extra=TYPES) | profiles | {"ch.md": chapter})
    repo.write({"people/Ione.md": front(**{field: new})}).check().warns("fact-conflict ch.md:1")
    repo.write({"people/Ione.md": front(**{field: [new, old]})}).check().warns()


def test_a_value_that_is_only_made_exact_conflicts_with_nothing(repo):
    files = {"people/Ione.md": front(eyes="dark"), "ch.md": "Ione's dark eyes shone.\n"}
    repo.commit(config(extra=TYPES) | files)
    repo.write({"people/Ione.md": front(eyes="brown")}).check().warns()
