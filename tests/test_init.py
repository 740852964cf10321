"""`mnemo init`."""

import tomllib

import pytest

from harness import GUIDE, LOG, SPEC, TOML


def configured(repo, files):
    said = repo.commit(files).ok("init").out
    assert "mnemo install-hooks" in said
    repo.check().passes()
    return tomllib.loads(repo.read(TOML))


def test_an_empty_repository(repo):
    assert configured(repo, {}) == {"workspace": {}}


def test_it_never_overwrites(docs):
    assert "already exists" in docs.fails(2, "init")


def test_it_counts_what_is_inherited(repo):
    assert "2 inherited findings" in repo.commit({"a.md": "[a](b) [c](d)"}).ok("init").out


def test_a_numbered_spec_and_a_ledger(repo):
    log = LOG.replace("Changelog", "Change log").replace("Round", "Step")
    found = configured(repo, {"SPEC.md": SPEC, "docs/guide.md": GUIDE, "LOG.md": log})
    assert found["workspace"] == {"docs": ["**/*.md"], "default_doc": "SPEC.md"}
    assert found["schema"] == {"changelog_titles": ["Change log"], "entry_id_prefix": "Step "}


def test_signs_that_mean_something_else_stay_unchecked(repo):
    assert (
        configured(repo, {"SPEC.md": SPEC, "LAW.md": "§230, §512 and §107 apply."})["workspace"]
        == {}
    )


def test_decisions_sources_and_fixtures(repo):
    files = [
        "docs/adr/0001-a.md",
        "docs/adr/0002-b.md",
        "other/adr/0001-c.md",
        "t/fixtures/adr/0007-d.md",
        "book/01-intro.md",
    ]
    files += ["src/a.py", "main.go", "site/a.js", "site/b.txt", "site/c.txt", "data/a.json"]
    found = configured(repo, dict.fromkeys(files, "x\n") | {"CHANGES.md": "## 1.0\n- a\n"})
    assert found["decisions"] == {"paths": ["docs/adr/"]}
    assert found["code_refs"] == {"paths": ["*.go", "site/**/*.js", "src/"]}
    assert (found["workspace"], found["ledger"]) == (
        {"exclude": ["**/fixtures/**"]},
        {"releases": ["CHANGES.md"]},
    )


@pytest.mark.parametrize(
    ("files", "links"),
    [
        ({"mkdocs.yml": "docs_dir: pages\n"}, {"slugs": "mkdocs", "paths": ["pages/"]}),
        ({"web/docusaurus.config.ts": ""}, {"slugs": "docusaurus", "paths": ["web/"]}),
        ({".gitlab-ci.yml": ""}, {"slugs": "gitlab"}),
    ],
)
def test_slug_style(repo, files, links):
    assert configured(repo, files)["links"] == links


def test_it_does_not_shadow_a_configuration_above(docs):
    assert "already covers" in docs.fails(2, "init", cwd="docs")
