"""Links that a change turns into plain text, or whose target goes where mnemo does not look."""

import os

import pytest

from harness import TOML

LINKED = {"docs/a.md": "Sley [the reed](reed.md).\n", "docs/reed.md": "# Reed\n"}


def test_a_label_loses_its_definition(repo):
    repo.commit({"a.md": "Read [the book] and `[sett]`.\n\n[the book]: a.md\n[sett]: a.md\n"})
    repo.edit("a.md", "[sett]: a.md\n", "").check().is_clean()
    repo.edit("a.md", "[the book]: a.md\n", "").check().passes().warns("undefined-label a.md:1")


@pytest.mark.parametrize(
    ("text", "warnings"),
    [("[Dyes](dye book.md)", 1), ("`[Dyes](dye book.md)`", 0), ("Yarn[0](not yet spun)", 0)],
)
def test_a_new_address_has_a_space(repo, text, warnings):
    repo.commit({"dye book.md": "# Dyes\n"}).write({"a.md": f"{text}\n"})
    repo.check().passes().warns(*["broken-link a.md:1"] * warnings)
    repo.commit().append("a.md", "\nMore.\n").check().is_clean()


def test_the_target_becomes_a_symlink_out_of_the_repository(repo):
    repo.commit(LINKED).write({"docs/reed.md": None})
    os.symlink("../../elsewhere.md", repo.root / "docs/reed.md")
    repo.check().passes().warns("broken-link docs/a.md")


def test_the_target_is_deleted_and_ignored(repo):
    repo.commit(LINKED | {"mkdocs.yml": "site_name: Loom\n", "docs/b.md": LINKED["docs/a.md"]})
    repo.write({"docs/reed.md": None, ".gitignore": "docs/reed.md\n"})
    assert "cannot check 2 links" in repo.check().passes().warns("policy-weakened docs/a.md").text


@pytest.mark.parametrize(("path", "warnings"), [("src/reed.py", 1), ("data/reed.csv", 0)])
def test_a_mentioned_file_is_deleted_and_ignored(repo, path, warnings):
    repo.commit({TOML: "[mentions]\n", "AGENTS.md": f"Edit `{path}`.\n", path: "DENTS = 12\n"})
    repo.write({path: None, ".gitignore": f"{path}\n"})
    repo.check().passes().warns(*["stale-path AGENTS.md"] * warnings)


@pytest.mark.parametrize(("path", "warnings"), [("srv/loom/docs/reed.md", 1), ("etc/hosts", 0)])
def test_a_new_link_leads_to_its_author_s_disk(repo, path, warnings):
    repo.commit(LINKED).edit("docs/a.md", "reed.md", f"file:///{path}")
    assert len(repo.check().passes().listed("warn")) == warnings


@pytest.mark.parametrize(("link", "count"), [("../dye/", 1), ("dye/", 0)])
def test_a_new_link_climbs_above_a_site_whose_links_count_from_the_file(repo, link, count):
    settings = '[project]\nsite_name = "Mill"\nsite_url = "https://example.com/"\n'
    repo.commit({"zensical.toml": settings, "docs/dye/index.md": "# Dye\n"})
    repo.write({"docs/a.md": f"[a]({link})\n"}).check().passes().warns(*["broken-link"] * count)


@pytest.mark.parametrize("settings", ["mkdocs.yml", "docs/_config.yml"])
def test_a_link_in_html_that_is_marked_as_markdown(repo, settings):
    page = '<figure markdown="1">\n  ![A reed](reed.png)\n</figure>\n\n<div>\n[a](b.md)\n</div>\n'
    repo.commit({settings: "site_name: Mill\n", "docs/a.md": page, "docs/reed.png": ""})
    repo.write({"docs/reed.png": None}).audit().rejects("broken-link docs/a.md:2")
