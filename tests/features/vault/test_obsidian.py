"""Everyday Obsidian: its own settings, properties, queries and raw sources."""

import json

import pytest

from harness import TOML
from vaults import config, front

PERIODIC = {"weekly": {"enabled": True}, "monthly": {"enabled": False}}
SETTINGS = {
    ".obsidian/daily-notes.json": json.dumps({"folder": "Log/", "format": "YYYY/MMMM Do, YYYY"}),
    ".obsidian/plugins/periodic-notes/data.json": json.dumps(PERIODIC),
    ".obsidian/templates.json": json.dumps({"folder": "Forms"}),
}


@pytest.mark.parametrize("link", ["May 4th, 2031", "Log/2031/May 4th, 2031#Tasks", "2031-W07"])
def test_a_periodic_note_may_be_unwritten(repo, link):
    repo.commit(config() | SETTINGS).write({"Home.md": f"[[{link}]]\n"}).check().is_clean()


@pytest.mark.parametrize("link", ["2031-05-04", "2031-05", "2031-W77", "Other/2031-W07"])
def test_other_dates_must_exist(repo, link):
    repo.commit(config() | SETTINGS).write({"Home.md": f"[[{link}]]\n"})
    repo.check().rejects("broken-link")


def test_deleting_a_linked_day_is_still_refused(repo):
    repo.commit(config() | SETTINGS | {"Home.md": "[[2031-W07]]\n", "2031-W07.md": "Week.\n"})
    repo.write({"2031-W07.md": None}).check().rejects("broken-link Home.md")


@pytest.mark.parametrize("text", ["", "{", "[1]", '{"format": 3, "folder": null}'])
def test_damaged_settings_leave_the_defaults(repo, text):
    repo.commit(config() | dict.fromkeys(SETTINGS, text))
    repo.write({"Home.md": "[[Gone]]\n"}).check().rejects("broken-link")


def test_settings_that_are_not_json_are_named(repo):
    repo.commit(config()).write({".obsidian/daily-notes.json": '{"format": "DD",}'})
    assert "daily-notes.json: this is not valid JSON" in repo.check().text


def test_the_vaults_own_template_folder(repo):
    repo.commit(config() | SETTINGS).write({"Forms/Day.md": "---\na: [\n---\n[[Who]]\n"})
    repo.check().is_clean()


def test_a_markdown_link_in_a_property(repo):
    repo.commit(
        config() | {"Home.md": front(up="[The kiln](Old%20kiln.md)"), "Old kiln.md": "K.\n"}
    )
    repo.move("Old kiln.md", "New kiln.md").check().rejects("broken-link Home.md:2")
    repo.ok("fix", "--apply")
    assert repo.read("Home.md") == front(up="[The kiln](New%20kiln.md)")


def test_queries_follow_a_rename(repo):
    query = '```dataview\nLIST FROM "People" OR [[Ione]]\nWHERE mood = "People"\n```\n'
    base = 'filters:\n  and:\n    - file.inFolder("People")\n    - file.hasLink("Ione")\n'
    repo.commit(config() | {"Home.md": query, "All.base": base, "People/Ione.md": "Rows.\n"})
    repo.move("People/Ione.md", "People/Iris.md").check().passes()
    repo.ok("fix", "--apply")
    repo.commit().ok("mv", "People", "Cast")
    assert repo.read("Home.md") == query.replace('"People" OR [[Ione]]', '"Cast" OR [[Iris]]')
    assert repo.read("All.base") == base.replace("People", "Cast").replace("Ione", "Iris")
    repo.commit().write({"Cast/Iris.md": None})
    assert "Home.md:2" in repo.ok("fix").err


@pytest.mark.parametrize(
    "line",
    [
        r'icon: "\ud83d\ude00"',
        "text: |\n \tindented",
        "name: a\u2028b",
        "tags: [:smile:]",
        "list:\n-\titem",
        "? [a, b]\n: c",
        "gap: b\t\n\t\nnext: d",
    ],
)
def test_yaml_1_2(repo, line):
    repo.commit(config(extra='[[vault.types]]\nname = "t"\nrequired = ["last"]\n'))
    repo.write({"Home.md": f"---\ntype: t\n{line}\nlast: [x]\n---\n"}).check().is_clean()
    repo.edit("Home.md", "last", "lost").check().rejects("frontmatter")


def test_a_copied_id_warns_on_the_copy(repo):
    repo.commit(config() | {"b.md": front(id="k")}).write({"a.md": front(id="k") + "Copy.\n"})
    repo.check().passes().warns("duplicate-note-id a.md:2")


@pytest.fixture
def wiki(repo):
    files = {"wiki/a.md": "[[b]]\n", "wiki/b.md": "[[a]]\n", "raw/talk.md": "[[odd\n"}
    log = "# Log\n\n## [2020-04-02] ingest | Talk\n\nAdded [[a]].\n"
    repo.commit(files | {".obsidian/app.json": "{}", "raw/scan.png": b"\x89PNG\0a", "log.md": log})
    repo.ok("init")
    return repo.commit()


def test_init_guards_a_wikis_sources_and_log(wiki):
    wiki.write({"raw/new.md": "More.\n"}).move("raw/talk.md", "raw/2020/talk.md").check().passes()
    wiki.edit("log.md", "Added", "Dropped").write({"raw/scan.png": b"\x89PNG\0b"})
    wiki.check().rejects("frozen-ledger log.md", "raw-changed raw/scan.png")


@pytest.mark.parametrize("text", [None, "Tidied.\n"])
def test_a_source_changes_only_with_an_amendment(wiki, text):
    wiki.write({"raw/talk.md": text}).check().rejects("raw-changed raw/talk.md")
    wiki.ok("amend", "raw", "--reason", "It named a client")
    wiki.check().passes()


def test_a_change_cannot_unfreeze_its_own_sources(wiki):
    wiki.edit(TOML, "freeze_raw = true", "").write({"raw/talk.md": "Tidied.\n"})
    wiki.check().rejects("raw-changed").warns("policy-weakened")
