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
    assert configured(repo, {}) == {"workspace": {}, "mentions": {}}


def test_it_never_overwrites(docs):
    assert "already exists" in docs.fails(2, "init")


def test_it_counts_what_is_inherited(repo):
    assert "blocking no commit: 2 rejects." in repo.commit({"a.md": "[a](b) [c](d)"}).ok("init").out


def test_a_numbered_spec_and_a_ledger(repo):
    log = LOG.replace("Changelog", "Change log").replace("Round", "Step")
    found = configured(repo, {"SPEC.md": SPEC, "docs/guide.md": GUIDE, "LOG.md": log})
    assert found["workspace"] == {"docs": ["."], "default_doc": "SPEC.md"}
    assert found["schema"] == {"changelog_titles": ["Change log"], "entry_id_prefix": "Step "}


def test_signs_that_mean_something_else_stay_unchecked(repo):
    assert (
        configured(repo, {"SPEC.md": SPEC, "LAW.md": "§230, §512 and §107 apply."})["workspace"]
        == {}
    )


def test_a_doc_in_which_the_sign_means_something_else_keeps_its_links_checked(repo):
    stray = "".join(f"Under §4{digit} the mill must close at dusk.\n" for digit in range(5))
    files = {"SPEC.md": SPEC, "docs/guide.md": GUIDE + "See §1 and §2.\n" * 30, "LAW.md": stray}
    assert configured(repo, files)["workspace"].keys() == {"docs", "default_doc"}
    repo.commit().audit().passes().warns("dangling-herd LAW.md:1")
    repo.append("LAW.md", "So does §47. See [the act](act.md).\n")
    repo.write({"NEW.md": "See §9.\n"}).check().rejects("broken-link LAW.md", "orphan-ref NEW.md")


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        ([], ["**/*.js"]),
        (["a.js", "site/a.js", "site/b.txt", "site/c.txt"], ["**/*.js"]),
        (["src/a.js", "src/Makefile", "tools/a.py"], ["**/*.js", "**/*.py", "src/"]),
        (["a.js", ".yarn/bundle.js"], ["*.js", "[!.]*/**/*.js"]),
    ],
)
def test_many_source_folders_become_one_glob(repo, others, expected):
    files = dict.fromkeys([*(f"part{n}/main.js" for n in range(35)), *others], "")
    assert configured(repo, files | {"adr/0001-a.md": ""})["code_refs"] == {"paths": expected}
    repo.commit().write({"part7/main.js": "// ADR 2\n"}).check().rejects("citation-missing")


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
    assert found["code_refs"] == {"paths": ["**/*.go", "**/*.js", "**/*.py", "src/"]}
    assert (found["workspace"], found["ledger"]) == (
        {"exclude": ["**/fixtures/**"]},
        {"releases": ["CHANGES.md"]},
    )


def test_slug_style(repo):
    assert configured(repo, {".gitlab-ci.yml": ""})["links"] == {"slugs": "gitlab"}


def test_it_does_not_shadow_a_configuration_above(docs):
    assert "already covers" in docs.fails(2, "init", cwd="docs")


def test_faults_that_are_not_committed_are_said_to_block(repo):
    said = repo.write({"a.md": "[b](b.md)"}).ok("init").out
    assert "in what is committed.\n1 reject in uncommitted work will block" in said
    repo.check().rejects("broken-link")


def test_each_pattern_matches_something_where_a_hidden_folder_has_code(repo):
    folders = [*"abcdefghijkl", ".github/tools"]
    repo.commit({f"{folder}/m.py": "A = 1\n" for folder in folders}).ok("init")
    repo.commit().ok("install-hooks")
    assert "12 source files" in repo.ok("doctor").out
