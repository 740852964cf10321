"""What a repository gains after `init` is guarded, or is said once to be unguarded."""

import tomllib

import pytest

from harness import CONFIG, TOML

NOTES = "# Changelog\n\n## 1.1.0\n\n- Add a brake.\n\n## 1.0.0\n\n- First cloth.\n"
RECORD = "# Use wool\n\nStatus: Accepted\n\nIt gives.\n"
DIGEST = "---\nsession_id: a\nstatus: pending\n---\n\n# A session\n"


def adopt(repo, files):
    repo.commit(files).ok("init")
    return repo.commit()


def setting(repo, table, key):
    return tomllib.loads(repo.read(TOML))[table][key]


@pytest.mark.parametrize(
    ("paths", "patterns"),
    [
        (["CHANGELOG.md"], ["CHANGELOG.md"]),
        (["docs/about/news.md"], ["docs/about/news.md"]),
        (["CHANGELOG.md", "crates/a/CHANGELOG.md"], ["CHANGELOG.md", "crates/*/CHANGELOG.md"]),
        (["warp/NEWS", "weft/NEWS"], ["*/NEWS"]),
        (["sdk/a/x/CHANGES.md", "sdk/b/y/CHANGES.md"], ["sdk/*/*/CHANGES.md"]),
    ],
)
def test_release_notes_are_listed_by_pattern(repo, paths, patterns):
    adopt(repo, dict.fromkeys(paths, NOTES))
    assert setting(repo, "ledger", "releases") == patterns
    repo.edit(paths[-1], "- First cloth.\n", "").check().rejects("frozen-ledger")


def test_no_pattern_takes_in_mostly_other_pages(repo):
    essays = dict.fromkeys(["c/history.md", "d/history.md"], "# History\n\n" + "Long ago. " * 30)
    adopt(repo, {"a/history.md": NOTES, "b/history.md": NOTES, **essays})
    assert setting(repo, "ledger", "releases") == ["a/history.md", "b/history.md"]


def test_a_table_of_supported_versions_is_no_release_notes(repo):
    table = "| Version | Date | Support |\n|--|--|--|\n| 1.1.0 | 2024-02-01 | yes |\n"
    table += "| 1.0.0 | 2024-01-01 | no |\n"
    adopt(repo, {"releases.md": table, "CHANGELOG.md": table})
    assert setting(repo, "ledger", "releases") == ["CHANGELOG.md"]


def test_a_new_package_and_a_new_folder_need_no_edit(repo):
    files = {"packages/a/CHANGELOG.md": NOTES, "adr/0001-wool.md": RECORD, "src/a.py": "A = 1\n"}
    adopt(repo, files).write({"packages/b/CHANGELOG.md": NOTES}).check().is_clean()
    repo.commit().write({"packages/b/CHANGELOG.md": "# B\n", "worker/b.py": "# ADR-0009\n"})
    repo.write({"src/c.sql": "-- ADR-0009\n"})
    repo.check().rejects("citation-missing", "citation-missing", "frozen-ledger")


ARRIVALS = {
    "ledger.releases": ({"tools/CHANGES.md": NOTES}, {"tools/CHANGES.md": NOTES + "- More.\n"}),
    "decisions.paths": ({"web/adr/0002-silk.md": RECORD}, {"web/adr/0003-jute.md": RECORD}),
    "digests.paths": ({"sessions/_pending/a.md": DIGEST}, {"sessions/_pending/b.md": DIGEST}),
    "code_refs.paths": ({"worker/a.go": "// ADR-0001\n"}, {"worker/x/b.go": "// ADR-0001\n"}),
    "workspace.docs": ({"docs/a.rst": "A\n=\n"}, {"b.rst": "B\n=\n"}),
}


@pytest.fixture
def mill(repo):
    config = '[workspace]\ndocs = ["**/*.md"]  # Ours.\n[ledger]\nreleases = ["NEWS.md"]\n'
    config += '[decisions]\npaths = ["adr/"]\n[code_refs]\npaths = ["src/"]\n[mentions]\n'
    files = {"NEWS.md": NOTES, "adr/0001-wool.md": RECORD, "src/a.py": "A = 1\n"}
    return repo.commit({TOML: config, **files})


@pytest.mark.parametrize("key", ARRIVALS)
def test_it_is_said_once_and_the_update_covers_it(mill, key):
    first, second = ARRIVALS[key]
    finding = mill.write(first).check().passes().only
    assert (finding["rule"], finding["subject"]) == ("unguarded", key)
    assert "init --update" in finding["hint"]
    mill.commit().write(second).check().is_clean()

    mill.git("reset", "-q", "--hard", "HEAD~")
    assert "init --update" in mill.write(first).mnemo("doctor").out
    mill.ok("init", "--update")
    assert "unguarded" not in mill.check().passes().text
    assert "# Ours." in mill.read(TOML)
    assert "covers all" in mill.ok("init", "--update").out


def test_a_changelog_that_gets_its_first_release(mill):
    mill.commit({"tools/CHANGELOG.md": "# Changelog\n"})
    mill.write({"tools/CHANGELOG.md": NOTES}).check().warns("unguarded")


def test_source_that_starts_to_cite(mill):
    mill.commit({"worker/a.py": "A = 1\n"})
    mill.write({"worker/a.py": 'A = "ADR-0009"\n'}).check().is_clean()
    mill.write({"worker/a.py": "A = 1  # ADR-0009\n"}).check().warns("unguarded")


@pytest.mark.parametrize(
    "files",
    [
        {"vendor/x/CHANGELOG.md": NOTES, "vendor/x/a.py": "# ADR-0009\n"},
        {"examples/shop/CHANGELOG.md": NOTES, "tests/shop/adr/0007-a.md": RECORD},
        {".tools/a.py": "# ADR-0009\n"},
        {"book/01-intro.md": RECORD},
        {"web/adr/0001-numbered-apart.md": RECORD},
    ],
)
def test_what_the_update_would_not_add(mill, files):
    mill.write(files).check().is_clean()


def test_an_emptied_list_and_an_excluded_path(docs):
    docs.commit({TOML: f'{CONFIG}exclude = ["adr/"]\n[ledger]\nreleases = []\n'})
    docs.write({"NEWS.md": NOTES, "adr/0001-wool.md": RECORD}).check().is_clean()


def test_a_move_out_and_an_archive_have_their_own_finding(mill):
    mill.move("NEWS.md", "docs/NEWS.md").check().warns("policy-weakened")
    mill.git("reset", "-q", "--hard")
    mill.edit("NEWS.md", "\n## 1.0.0\n\n- First cloth.\n", "")
    mill.write({"HISTORY.md": "# Old\n\n## 1.0.0\n\n- First cloth.\n"})
    mill.check().passes().warns("policy-weakened")


class TestClaims:
    def guarded(self, repo):
        return [line for line in repo.mnemo("doctor").out.splitlines() if line.startswith("ok")]

    def test_a_rule_that_is_off_or_only_warns(self, mill):
        assert any("shipped releases" in line for line in self.guarded(mill))
        mill.append(TOML, '[rules]\nfrozen-ledger = "off"\nbroken-link = "warn"\n')
        claims = "\n".join(self.guarded(mill))
        assert "shipped releases" not in claims
        assert "in 2 docs (with a warning only)" in claims

    def test_what_has_not_shipped_or_cannot_be_read(self, mill):
        mill.write({"NEWS.md": "## 1.0.0 (unreleased)\n\n- Cloth.\n", "a.md": b"\0\1\2\0\0"})
        claims = "\n".join(self.guarded(mill))
        assert "shipped releases" not in claims
        assert "in 2 docs" in claims


def test_a_doc_beside_those_that_are_listed_one_by_one(docs):
    docs.write({"PLAIN.md": "# Nothing to check\n"}).check().is_clean()
    docs.write({"CARE.md": "Wash it as §3 says.\n"}).check().warns("unguarded CARE.md")
    docs.commit().write({"DYE.md": "See §2.\n"}).check().is_clean()
    docs.ok("init", "--update")
    assert "*.md" in setting(docs, "workspace", "docs")
