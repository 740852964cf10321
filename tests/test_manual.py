"""The manual's complete configuration, and its ways out of a refused commit, work as written."""

import re

import pytest

from harness import PROJECT, TOML

DRAFT = "docs/drafts/a.md"
LINK = "See [the API](api.html).\n"


def block(page, language):
    text = (PROJECT / "docs" / page).read_text("utf-8")
    return re.search(rf"(?s)```{language}\n(.*?)```", text)[1]


def test_the_complete_configuration(repo):
    files = {
        "docs/adr/0001-wool.md": "# 1. Wool\n\nStatus: Accepted\n",
        "docs/postmortems/a.md": "# A\n",
        DRAFT: "[a](gone.md) [b](#gone)\n",
        "packages/a/src/a.py": "# See ADR-0002.\n",
    }
    for path in ("CHANGELOG.md", "packages/a/CHANGELOG.md"):
        files[path] = "## 1.0.0 - 2026-05-04\n\n- First.\n"
    repo.commit(files | {TOML: block("configuration.md", "toml")})
    repo.audit().rejects("citation-missing").warns("broken-link")


@pytest.mark.parametrize(
    "way_out",
    [
        {TOML: '[[sites]]\nkind = "generic"\npages = "docs/"\n'},
        {DRAFT: block("refused.md", "markdown")},
        {TOML: block("refused.md", "toml")},
        {TOML: '[workspace]\nexclude = ["docs/drafts/"]\n'},
    ],
)
def test_each_way_out(repo, way_out):
    repo.commit({TOML: "", DRAFT: "# A\n"}).write({DRAFT: LINK}).check().rejects("broken-link")
    repo.write(way_out).check().passes()


def test_a_path_that_is_meant_to_be_gone(repo):
    files = {
        TOML: "[mentions]\n",
        "README.md": "It is in `src/fire.py`.\n",
        "src/fire.py": "HEAT = 1\n",
    }
    repo.commit(files).write({"src/fire.py": None}).check().rejects("stale-path")
    repo.write({"README.md": "It was formerly `src/fire.py`.\n"}).check().is_clean()


def test_a_waiver_in_restructuredtext(repo):
    text = "A\n=\n\n.. mnemo: ignore broken-link\n\nSee `a <x.rst>`_.\n\nSee `b <y.rst>`_.\n"
    repo.commit({TOML: "", "a.rst": text}).audit().rejects("broken-link a.rst:8")
