"""`mnemo query NAME --passages`."""

import asyncio
import json

import pytest
from mcp import Client

from harness import TOML
from mnemo.mcp.server import build_server
from vaults import config, front

TYPES = '[[vault.types]]\nname = "character"\npaths = ["people/**"]\nfacts = ["eyes"]\n'
PROFILE = front(eyes="grey", aliases=["the Pilot"]) + "Will is thirty."
BOOK = {
    "people/Will Reed.md": PROFILE + "\n",
    "people/Ione Reed.md": front(eyes="green") + "Sister of [[Will Reed|the elder]].\n",
    "Chapter 10.md": "# Ten\n\nThe Pilot died. %% or not %%\n",
    "Chapter 2.md": "Rain fell.\n\nWill laughed,\nand rowed.\n\n- Ione called Will.\n",
    "Chapter 3.md": "Will you come? I will.\n\nHe met Will Scarlet.\n\n```\nWill Reed\n```\n",
}


@pytest.fixture
def story(repo):
    return repo.commit(config(extra=TYPES) | BOOK)


@pytest.mark.parametrize("name", ["Will", "will reed", "the pilot", "people/Will Reed.md"])
def test_the_profile_and_each_paragraph_in_reading_order(story, name):
    answer = json.loads(story.ok("query", name, "--passages", "--json").out)
    assert (answer["profile"]["file"], answer["profile"]["text"]) == (
        "people/Will Reed.md",
        PROFILE,
    )
    assert [tuple(passage.values()) for passage in answer["passages"]] == [
        ("Chapter 2.md", 3, "Will laughed,\nand rowed."),
        ("Chapter 2.md", 6, "Ione called Will."),
        ("Chapter 10.md", 3, "The Pilot died."),
        ("people/Ione Reed.md", 4, "Sister of [[Will Reed|the elder]]."),
    ]


def test_as_text_from_a_file_as_windows_saves_it(story):
    story.write({"Chapter 2.md": "Rain.\r\n\r\nIone’s oar broke.".encode("utf-16")})
    printed = story.ok("query", "Ione", "--passages").out
    assert printed.startswith("people/Ione Reed.md\n---\neyes:")
    assert printed.endswith("\n\nChapter 2.md:3\nIone’s oar broke.\n")


@pytest.mark.usefixtures("home")
def test_an_agent_gets_the_same(story):
    async def ask():
        async with Client(build_server(str(story.root))) as client:
            return await client.call_tool("query", {"name": "Will", "passages": True})

    printed = story.ok("query", "Will", "--passages", "--json").out
    assert json.loads(asyncio.run(ask()).content[0].text) == json.loads(printed)


def test_a_name_that_is_unknown_or_shared(story):
    assert "did you mean `Ione`?" in story.fails(2, "query", "Iona", "--passages")
    assert "several notes" in story.fails(2, "query", "Reed", "--passages")


def test_an_unreadable_chapter_is_not_passed_over(story):
    story.write({"Chapter 4.md": b"Will \xff\xfe rowed."})
    assert "Chapter 4.md" in story.fails(2, "query", "Will", "--passages")


def test_it_needs_a_vault(repo):
    repo.commit({TOML: "[workspace]\n", "Will.md": "# Will\n"})
    assert "[vault]" in repo.fails(2, "query", "Will.md", "--passages")


@pytest.mark.parametrize(
    ("profile", "name", "naming", "other"),
    [
        ("Mary-Anne Holt", "Mary-Anne", "Mary-Anne rowed.", "Mary rowed."),
        ("D'Arcy Lane", "D’Arcy", "D’Arcy rowed.", "Arcy rowed."),
        ("Sean Fox", "Sean", "Sean rowed.", "Sean O'Malley rowed."),
        ("Zoë Müller", "Zoë", "Zoe\u0308 rowed.", "Zoe rowed."),
        ("Captain Tom Fox", "Captain Fox", "Captain Fox rowed.", "Major Fox rowed."),
        ("Mark Fox", "Mark", "He left a mark on Mark.", "Mark my words."),
    ],
)
def test_what_names_somebody(story, profile, name, naming, other):
    story.write({f"people/{profile}.md": front(), "new.md": f"{naming}\n\n{other}\n"})
    answer = json.loads(story.ok("query", name, "--passages", "--json").out)
    assert [passage["text"] for passage in answer["passages"]] == [naming]
