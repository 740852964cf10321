"""`mnemo init`."""

import tomllib

import pytest

from harness import GUIDE, LOG, SPEC, STORE, TOML, store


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
    assert "2 inherited findings" in repo.commit({"a.md": "[a](b) [c](d)"}).ok("init").out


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


class TestFilesWhereTheSignMeansSomethingElse:
    STRAY = "Under §41 and §42 the mill must close at dusk.\n"

    @pytest.fixture
    def mill(self, repo):
        return repo.write({"SPEC.md": SPEC, "docs/guide.md": GUIDE + "See §1 and §2.\n" * 30})

    def test_a_doc_is_left_out_and_named(self, mill):
        assert "anything in LAW.md," in mill.commit({"LAW.md": self.STRAY}).ok("init").out
        mill.commit().append("LAW.md", "So does §43.\n").check().is_clean()
        mill.write({"NEW.md": "[a](gone.md). See §9.\n"}).check().rejects(
            "broken-link", "orphan-ref"
        )

    def test_a_folder_of_them_is_left_out_whole(self, mill):
        files = dict.fromkeys(("law/a.md", "law/b.md", "docs/law.md"), self.STRAY)
        assert configured(mill, files)["workspace"]["exclude"] == ["docs/law.md", "law/"]

    def test_one_id_that_another_doc_has(self, mill):
        files = {"DYES.md": "## 8. Woad\n", "a.md": "See §8.\n", "b.md": "See §9.\n"}
        assert configured(mill, files)["workspace"]["exclude"] == ["a.md"]

    @pytest.mark.parametrize(
        "files",
        [
            {"LOG.md": f"{STRAY}\n{LOG}"},
            {"adr/0001-close.md": STRAY},
            {"NEWS.md": f"{STRAY}\n## 1.0.0\n\n- First cloth.\n"},
            {"LAW.md": f"## 8. Hours\n\n{STRAY}", "a.md": "See §8.B.\n"},
            {"LAW.md": f"## 8. Hours\n\n{STRAY}", STORE: store({"a": {"impact_scope": ["8"]}})},
        ],
        ids=["ledger", "decision", "releases", "cited with a tail", "cited by the store"],
    )
    def test_a_doc_that_other_checks_need_stays(self, mill, files):
        assert configured(mill, files)["workspace"].keys() == {"docs", "default_doc"}

    def test_links_win_where_they_are_more(self, mill):
        assert configured(mill, {"LAW.md": self.STRAY + "[a](SPEC.md)\n" * 99})["workspace"] == {}

    def test_source_files_beside_a_store(self, repo):
        files = {"a/x.py": "# §41\n", "a/y.py": "# §42\n", "a/z.py": "# §1\n", "b/x.py": "# §9\n"}
        files |= {"c/x.py": "# §41, §42, ADR 1\n", "adr/0001-a.md": "", STORE: store({"1": {}})}
        assert configured(repo, files)["workspace"] == {"exclude": ["a/x.py", "a/y.py"]}

    def test_in_a_subfolder(self, repo):
        files = {"mill/a.py": "# §41, §42\n", f"mill/{STORE}": store({"1": {}})}
        repo.commit(files).ok("init", cwd="mill")
        assert tomllib.loads(repo.read(f"mill/{TOML}"))["workspace"] == {"exclude": ["a.py"]}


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
    assert "0 inherited findings.\n1 reject in uncommitted work will block" in said
    repo.check().rejects("broken-link")
