"""Story bibles: facts, typed links, order, and renaming a character."""

import json

import pytest

from harness import TOML
from vaults import config, front

TYPES = """
[[vault.types]]
name = "character"
paths = ["people/**"]
facts = ["eyes", "hair"]
links = { faction = "faction" }
order = [["born", "wed", "died"]]

[[vault.types]]
name = "faction"
paths = ["factions/**"]
"""


def ione(**fields):
    own = dict(title="Ione", aliases=["the Ferrywoman"], eyes="green", hair="red", gender="female")
    return {"people/Ione.md": front(**own | fields) + "# Ione\n"}


@pytest.fixture
def story(repo):
    marek = front(eyes="blue", hair="black") + "# Marek\n"
    files = {"people/Marek.md": marek, "factions/Guild.md": front(aliases=["Smiths"])}
    return repo.commit(config(extra=TYPES) | ione() | files)


CONFLICTS = """
The lamp shone in Ione's blue eyes.
The lamp shone in Ione’s wide, pale-blue eyes.
[[Ione]]'s eyes were blue.
Ione's tired, blue eyes closed.
Ione's dark, blue eyes closed.
Ione's big tired blue eyes closed.
Ione's red hair, blue eyes and freckles were famous.
[[people/Ione|The pilot]]'s eyes were a deep blue.
[She](people/Ione.md) had blue eyes.
He knew the Ferrywoman's eyes were as blue as the sea.
Ione had red hair and blue eyes.
Ione was a tall woman with black hair.
Ione, whose eyes were blue, said nothing.
Blue-eyed Ione took the oar.
Ione was blue-eyed and proud.
He remembered the blue eyes of Ione.
He remembered the blue of Ione's eyes.
Ione's eyes, blue as ice, did not move.
Ione's eyes, mild and blue, followed him.
Ione turned, and her eyes were blue.
Ione narrowed her **blue** eyes.
"Come here, Marek," said Ione, her blue eyes shining.
Her black hair flying, Ione ran.
Ione came in [eyes:: violet].
"""
AGREEMENTS = """
Ione's green eyes met Marek's blue eyes.
Ione's blue-green eyes were tired.
Ione's eyes were on the blue sea.
Ione's eyes were two blue lakes.
Ione's eyes were not blue.
Ione did not have blue eyes.
Were Ione's eyes blue?
If only Ione's eyes were blue!
She wished that Ione had blue eyes.
Ione's sister had blue eyes.
Ione's red hair, green eyes and freckles were famous.
Ione's cat, blue eyes glowing, slept.
In ran Ione's brother, blue eyes bright.
Ione's daughter Mildred, blue eyes bright, ran in.
Ione's tutor, whose eyes were blue, ran in.
Ione's kitten opened blue eyes.
Ione's mother's blue eyes were closed.
Ione looked into her blue eyes.
Ione met her blue eyes.
The girl looked at Ione, her blue eyes wide.
Ione looked at Marek, and his eyes were blue.
Ione waited, but his blue eyes stayed shut.
Ione waved to Petra, her blue eyes wide.
Her eyes were blue.
Ione's black hair ribbon fell.
Ione stared at the wall with blue eyes.
Queen Ione's blue eyes were painted there.
`Ione's blue eyes`
%% Ione's blue eyes %%
"""


def test_each_plain_attribution_is_found(story):
    lines = CONFLICTS.strip().splitlines()
    found = story.write({"ch.md": "\n\n".join(lines) + "\n"}).check().passes().all
    warned = [lines[each["line"] // 2] for each in found if each["rule"] == "fact-conflict"]
    assert warned == lines


def test_what_agrees_or_is_unsure_stays_quiet(story):
    lines = AGREEMENTS.strip().splitlines()
    found = story.write({"ch.md": "\n\n".join(lines) + "\n"}).check().passes().all
    assert [lines[each["line"] // 2] for each in found if each["rule"] == "fact-conflict"] == []


def test_editing_a_fact_lists_the_passages_and_a_list_allows_both(story):
    story.commit({"ch2.md": "Ione's green eyes.\n", "people/Pia.md": front(eyes="green")})
    story.write(ione(eyes="blue")).check().warns("fact-conflict ch2.md:1")
    story.write(ione(eyes=["blue", "green"])).check().warns()


def test_a_note_speaks_of_itself(story):
    story.append("people/Ione.md", "\neyes:: blue\n\nHer hair is black.\n").check().warns(
        "fact-conflict people/Ione.md", "fact-conflict people/Ione.md"
    )


@pytest.mark.parametrize("value", ["Guild", "smiths", "[[Guild]]", ["Guild"], "", None])
def test_a_field_names_a_note_of_its_type(story, value):
    story.write(ione(faction=value)).check().passes()


@pytest.mark.parametrize("value", ["Marek", "[[Marek]]", "Nobody", ["Guild", "Nobody"]])
def test_a_field_names_something_else(story, value):
    story.write(ione(faction=value)).check().rejects("frontmatter people/Ione.md")


def test_a_named_faction_cannot_vanish_and_follows_a_move(story):
    story.commit(ione(faction="Guild"))
    story.ok("mv", "factions/Guild.md", "factions/League.md")
    assert 'faction: "League"' in story.read("people/Ione.md")
    story.commit().write({"factions/League.md": None}).check().rejects("frontmatter people/Ione.md")


@pytest.mark.parametrize(
    ("born", "died", "is_right"),
    [
        (900, 1010, True),
        (1010, 900, False),
        (-50, -80, False),
        ("1870-05-01", 1870, True),
        ("1870-05-01", "1870-04-30", False),
        ("the Long Winter", 3, True),
    ],
)
def test_order(story, born, died, is_right):
    assert (story.write(ione(born=born, died=died)).check().status == 0) == is_right


@pytest.mark.parametrize(
    ("row", "cause"),
    [('order = ["born", "died"]', "lists of two"), ('links = { home = "plaec" }', "no type")],
)
def test_a_mistyped_row_is_named(repo, row, cause):
    repo.write(config(extra=f'[[vault.types]]\nname = "place"\n{row}\n'))
    assert cause in repo.fails(2, "validate-workspace")


def test_dropping_a_fact_weakens_the_policy(story):
    story.edit(TOML, '["eyes", "hair"]', '["eyes"]').check().warns("policy-weakened")


def test_renaming_a_character(story):
    story.commit({"ch.md": "[[Ione]] rowed.\nThen Ione slept, and Ionesco read.\n"})
    said = story.ok("mv", "people/Ione.md", "people/Iris.md").err
    assert story.read("ch.md").startswith("[[Iris]] rowed.\nThen Ione")
    assert 'title: "Iris"' in story.read("people/Iris.md")
    assert story.read("people/Iris.md").endswith("# Iris\n")
    assert said == "left: ch.md:2:6: the text still says `Ione`\n"
    story.check().passes()


@pytest.mark.parametrize("name", ["Ione", "ione", "the ferrywoman", "[[Ione]]"])
def test_query_by_name(story, name):
    answer = json.loads(story.ok("query", name, "--json").out)
    assert answer == json.loads(story.ok("query", "people/Ione.md", "--json").out)
