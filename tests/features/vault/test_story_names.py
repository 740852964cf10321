"""What a character is called, and names that are misspelt or retired."""

import pytest

from harness import TOML
from mnemo import api
from mnemo.core.index.workspace import Workspace
from vaults import config, front

TYPES = """
logs = ["log.md"]

[[vault.types]]
name = "character"
paths = ["people/**"]
facts = ["eyes"]
"""
CAST = {
    "people/Ione Marsh.md": front(eyes="green", aliases=["the Ferrywoman"]),
    "people/Captain Theo Reed.md": front(eyes="green"),
    "people/Mary Holt.md": front(eyes="green", aliases=["Meg"]),
    "people/Mary Bennet.md": front(eyes="green"),
    "people/Ysolde.md": front(eyes="green"),
    "people/Will.md": front(eyes="green"),
    "people/Jane.md": front(eyes="green"),
    "people/Walter Andrews.md": front(eyes="green"),
}


@pytest.fixture
def story(repo):
    return repo.commit(config(extra=TYPES) | CAST)


def warned(story, rule, lines):
    """Return those of the lines of a new chapter at which `rule` warns."""
    found = story.write({"new.md": "\n\n".join(lines) + "\n"}).check().passes().all
    return [lines[each["line"] // 2] for each in found if each["rule"] == rule]


def test_any_alias_and_a_first_name_that_only_one_has(story):
    known = ["The Ferrywoman", "Ione", "Theo", "Meg", "Mary Holt"]
    unknown = ["Mary", "Captain", "Aunt Ione", "He met Anna Ione"]
    lines = [f"{name}'s blue eyes shone." for name in known + unknown]
    assert warned(story, "fact-conflict", lines) == lines[: len(known)]


def test_a_first_name_that_is_anothers_surname_is_nobodys(story):
    story.commit({"people/Edgar Theo.md": front(eyes="blue")})
    assert warned(story, "fact-conflict", ["Theo's blue eyes shone."]) == []


def test_slips_are_found(story):
    lines = [
        "He called Iona twice.",
        "Isolde rowed.",
        "Ysodle's oar broke.",
        "Jnae's oar broke.",
        "Thoe Reed rowed.",
        "Theo Ried rowed.",
        "It was Mr. Hollt.",
        "He saw [[Ysolde|Ysold]].",
        "He paid the Ferywoman.",
    ]
    assert warned(story, "misspelt-name", lines) == lines


def test_other_capitalised_words_are_no_slips(story):
    story.commit({"old.md": "A waiter met Isolde.\n", "Marsa.md": "A port.\n"})
    lines = [
        "Then he left. Many stayed.",
        '"Marry me," he said.',
        "# What Mara Knew",
        "Waiter, the bill!",
        "It was Isolde again.",
        "They sailed to Marsa in June.",
        "He met the Bennets, and Andrew, and little Willy.",
        "He read of Iona Campbell, and then Iona wrote.",
        "He met Jane Ried.",
        "He met Mag and Bill.",
        "He wrote `Ysold` %% or Ysolda %%.",
        "The tide went out\nThen came the rain.",
    ]
    assert warned(story, "misspelt-name", lines) == []


def test_a_slip_is_reported_once_and_only_for_the_change_that_brings_it(story):
    story.write({"ch.md": "Isolde rowed.\n\nIsolde slept.\n"}).check().warns(
        "misspelt-name ch.md:1"
    )
    story.commit().append("ch.md", "\nIsolde woke.\n").check().warns()
    story.commit().move("ch.md", "one.md").check().warns()
    story.commit().write({"people/Isolda.md": front(eyes="blue")}).check().warns()


def test_an_accent_that_is_saved_apart_is_no_slip(story):
    story.commit({"people/Renée.md": front(eyes="blue")})
    assert warned(story, "misspelt-name", ["He met Rene\u0301e."]) == []


def test_a_chapter_reads_no_other_that_lacks_its_word(story, monkeypatch):
    story.commit({f"ch{number}.md": "Then Ione rowed.\n" for number in range(5)}).check()
    story.write({"new.md": "Then Isolde met Ione's blue eyes.\n"}).git("add", "-A")
    read = set()
    read_text = Workspace._read_text

    def recording(workspace, path):
        read.add(path)
        return read_text(workspace, path)

    monkeypatch.setattr(Workspace, "_read_text", recording)
    rules = {finding.rule for finding in api.check(story.root).findings}
    assert {"misspelt-name", "fact-conflict"} <= rules
    assert len([path for path in read if path.startswith("ch")]) <= 1


def test_a_renamed_profile_retires_its_names(story):
    story.commit({"a.md": "Rain.\n\nIone Marsh rowed, and Ione slept.\n", "b.md": "Go, Ione!\n"})
    story.move("people/Ione Marsh.md", "people/Iris Marsh.md")
    report = story.check().warns("retired-name a.md:3", "retired-name b.md:1")
    hints = {each["hint"] for each in report.all if each["rule"] == "retired-name"}
    assert all(hint.startswith("write `Iris Marsh`") for hint in hints)
    story.commit().append("b.md", "\nRain.\n").check().warns()


def test_a_deleted_profile_and_a_dropped_alias(story):
    story.commit({"ch.md": "Ysolde rowed.\n\nThe Ferrywoman slept.\n"})
    story.write({"people/Ysolde.md": None, "people/Ione Marsh.md": front(eyes="green")})
    story.check().warns("retired-name ch.md:1", "retired-name ch.md:3")


def test_what_is_no_use_of_a_retired_name(story):
    chapter = "Will you come? I will.\n\nHe met Jane Austen, Eliza Jane and `Jane`. %% Jane %%\n"
    story.commit({"ch.md": chapter, "log.md": "Added Jane.\n", "b.md": "Come, Will.\n"})
    story.write({"people/Will.md": None, "people/Jane.md": None})
    story.check().warns("retired-name b.md:1")


def test_a_link_to_a_deleted_profile_is_only_a_broken_link(story):
    story.commit({"ch.md": "He met [[Ysolde]].\n"}).write({"people/Ysolde.md": None})
    report = story.check().rejects("broken-link ch.md:1")
    assert report.listed("warn") == []


def test_a_name_that_somebody_still_has_is_not_retired(story):
    story.commit({"ch.md": "Ione met Ysolde, the Ferrywoman and Jane.\n"})
    story.move("people/Ysolde.md", "cut/Ysolde.md")
    story.write({"people/Jane.md": None, "people/Pia.md": front(aliases=["Jane"])})
    story.write({"people/Ione Marsh.md": CAST["people/Ione Marsh.md"] + "More.\n"})
    story.write({"people/Ione Holt.md": front()}).check().warns()


def test_a_name_that_another_note_has_is_not_retired(story):
    story.commit({"ch.md": "He boarded Ysolde.\n", "ships/Barge.md": front(aliases=["Ysolde"])})
    story.write({"people/Ysolde.md": None}).check().warns()


def test_neither_a_broken_profile_nor_a_setting_retires_a_name(story):
    story.commit({"ch.md": "The Ferrywoman slept.\n"})
    story.write({"people/Ione Marsh.md": "---\naliases: [the Ferrywoman\n---\n"})
    assert "retired-name" not in {each["rule"] for each in story.check().all}
    story.write(CAST).edit(TOML, 'facts = ["eyes"]', "").check().warns("policy-weakened")


def test_a_change_may_start_or_end_the_vault(repo):
    repo.commit({TOML: "[workspace]\n", "ch.md": "Ysolde met Isolde.\n"} | CAST)
    repo.write(config(extra=TYPES)).append("ch.md", "\nIsolde slept.\n")
    assert "misspelt-name" not in {each["rule"] for each in repo.check().passes().all}
    repo.commit().write({TOML: "[workspace]\n", "people/Ysolde.md": None})
    assert "retired-name" not in {each["rule"] for each in repo.check().passes().all}


def test_a_first_commit(repo):
    repo.write(config(extra=TYPES) | CAST | {"ch.md": "Isolde rowed.\n"})
    repo.check().warns("misspelt-name ch.md:1")


JOINED = ("Jean-Luc Picard", "Mary-Anne Holt", "D'Arcy Lane", "Sean O'Brien", "Brien Fox")


def introduce(story, *names):
    story.commit({f"people/{name}.md": front(eyes="green") for name in names})


def test_a_first_name_with_a_hyphen_or_an_apostrophe(story):
    introduce(story, *JOINED, "Anne Shirley")
    known = ["Jean-Luc", "Mary-Anne", "D'Arcy", "D’Arcy", "Anne", "Brien"]
    lines = [f"{name}'s blue eyes shone." for name in [*known, "Jean", "Luc", "O'Brien"]]
    assert warned(story, "fact-conflict", lines) == lines[: len(known)]


def test_slips_in_a_name_with_a_hyphen_or_an_apostrophe(story):
    introduce(story, *JOINED, "Shell")
    slips = ["Sean O’Brian rowed.", "Jean-Luk Picard rowed.", "A Picrad-like bow."]
    others = ["He met the O'Briens and Pat O'Brion.", "Mary-Anne'll row, and so, She'll row."]
    assert warned(story, "misspelt-name", slips + others) == slips


def test_a_characters_own_title_with_one_name(story):
    introduce(story, "Dr. Ada Finch", "Miss Lydia Bennet")
    known = ["Captain Reed", "Captain Theo", "Dr. Finch", "Dr Ada", "Miss Lydia"]
    unknown = ["Major Reed", "Captain Ione", "Miss Bennet", "Captain Theo Fox"]
    lines = [f"{name}'s blue eyes shone." for name in known + unknown]
    assert warned(story, "fact-conflict", lines) == lines[: len(known)]


def test_a_title_with_one_name_is_retired_only_with_that_name(story):
    story.commit({"ch.md": "Captain Reed rowed.\n"})
    story.write({"people/Captain Theo Reed.md": None}).check().warns("retired-name ch.md:1")
    story.write({"people/Captain Theo Reed.md": front(), "people/Ann Reed.md": front()})
    story.check().warns()


def test_a_name_whose_accents_are_saved_apart(story):
    introduce(story, "Zoë Müller", "Rene")
    known = ["Zoe\u0308", "Zoë Mu\u0308ller"]
    unknown = ["He met Chloe\u0308 Zoë", "Rene\u0301"]
    lines = [f"{name}'s blue eyes shone." for name in known + unknown]
    assert warned(story, "fact-conflict", lines) == lines[: len(known)]


def test_a_verb_that_opens_a_question_is_no_retired_name(story):
    story.commit({"a.md": "Will it rain?\n\nWill the boat come?\n", "b.md": "Will rowed?\n"})
    story.write({"people/Will.md": None}).check().warns("retired-name b.md:1")
