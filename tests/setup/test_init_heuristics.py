"""The names and shapes by which `mnemo init` recognises a repository's conventions."""

import tomllib

import pytest

from harness import LOG, SPEC, TOML

RELEASE = "## 1.0.0\n\n- First cloth.\n"


def written(repo, files):
    """Run `init` on these files, and give the configuration that it writes."""
    repo.write(files).ok("init")
    return tomllib.loads(repo.read(TOML))


def empty(*paths):
    return dict.fromkeys(paths, "")


def test_folders_of_other_peoples_files(repo):
    names = ["fixture", "test_fixtures", "__snapshots__", "testdata", "node_modules", "vendor"]
    names += ["third-party", ".changelog", ".changeset", "changelog.d", "newsfragments"]
    files = empty(*(f"a/{name}/x.md" for name in [*names, "vendors"]))
    excluded = written(repo, files)["workspace"]["exclude"]
    assert excluded == [f"**/{name}/**" for name in sorted(names)]


def test_templates_of_new_projects(repo):
    files = empty("create-loom/template-js/README.md", "notes.example.md")
    excluded = written(repo, files)["workspace"]["exclude"]
    assert excluded == ["**/create-*/template*/**/*.md", "**/*.example.md"]


def test_docs_that_tests_read(repo):
    files = {}
    for folder in ("__tests__", "e2e", "test", "testing", "unit-tests", "docs/testing"):
        files |= empty(f"{folder}/run.py", f"{folder}/cases/a.md")
    for name in ("README", "CONTRIBUTING", "AGENTS", "CLAUDE"):
        files |= empty("explained/tests/run.py", f"explained/tests/cases/{name}.md")
    files |= empty("no-code/tests/cases/a.md")
    assert written(repo, files)["workspace"]["exclude"] == [
        "__tests__/*/**/*.md",
        "e2e/*/**/*.md",
        "test/*/**/*.md",
        "testing/*/**/*.md",
        "unit-tests/*/**/*.md",
    ]


def test_names_of_release_notes(repo):
    names = ["CHANGELOG", "CHANGES-v2.x.md", "HISTORY.markdown", "NEWS.txt", "change_log.mdx"]
    names += ["release-notes.md", "releases.md", "NEWS.old"]
    files = dict.fromkeys([*names, "NEWS.html", "good-news.md"], RELEASE)
    files |= {"new/CHANGELOG.md": "## [Unreleased]\n", "essay/HISTORY.md": "## Early looms\n"}
    assert written(repo, files)["ledger"]["releases"] == sorted([*names, "new/CHANGELOG.md"])


def test_titles_of_changelogs(repo):
    titles = ["Change history", "Change log", "Changelog", "Decision log", "Revision history"]
    files = {f"{n}.md": LOG.replace("Changelog", title) for n, title in enumerate(titles)}
    assert written(repo, files)["schema"] == {"changelog_titles": titles}


@pytest.mark.parametrize(
    "items",
    [["March 3: warp", "March 4: weft"], ["Step 1: warp"], ["Loom 1.1: warp", "Loom 2.1: weft"]],
    ids=["dates", "a lone id", "versions"],
)
def test_what_is_no_prefix_of_entries(repo, items):
    log = "# Mill\n\n## Changelog\n\n" + "".join(f"- {item}\n" for item in items)
    assert "schema" not in written(repo, {"LOG.md": log})


@pytest.mark.parametrize("name", ["SPEC.md", "ARCHITECTURE.md", "docs/design.md"])
def test_a_name_makes_a_spec(repo, name):
    assert written(repo, {name: SPEC})["workspace"]["default_doc"] == name


def test_numbered_docs_that_are_no_spec(repo):
    names = ["CODE_OF_CONDUCT", "LICENSE", "LICENCE", "CONTRIBUTING", "SECURITY", "GOVERNANCE"]
    names += ["TERMS", "PRIVACY", "adr/0001-wool"]
    files = {f"{name}.md": "## 1. Warp\n\n## 2. Weft\n" for name in names}
    files |= {"a/b/design.md": "## 7. Dye\n", "guide.md": "See §1 and §2.\n"}
    assert written(repo, files)["workspace"] == {}


def test_folders_of_decisions(repo):
    samples = ["examples", "sample", "templates", "demo", "tests"]
    files = empty(*(f"{name}/adr/000{n}-a.md" for n, name in enumerate(samples, 1)))
    files |= empty("decisions/loom/0011-a.md", "named/adr-12-a.md", "book/14-intro.md")
    files |= {"titled/0013-a.md": "# ADR 13: Wool\n"}
    files |= empty("a/adr/20240131-warp.md", "b/adr/20240131-weft.md")
    expected = ["a/adr/", "b/adr/", "decisions/loom/", "named/", "titled/"]
    assert written(repo, files)["decisions"]["paths"] == expected


def test_an_unknown_language_that_cites_decisions(repo):
    data = ["txt", "log", "csv", "tsv", "patch", "diff", "snap", "lock", "svg", "json", "jsonl"]
    data += ["map", "golden", "out", "htm", "html", "org"]
    files = {f"a.{suffix}": "# See ADR 1.\n" for suffix in [*data, "weave"]}
    files |= {"a.dye": "ADR 1 is not in a comment.\n", "adr/0001-a.md": ""}
    assert written(repo, files)["code_refs"]["paths"] == ["**/*.weave"]


def test_other_peoples_numbers_are_no_series(repo):
    prefixes = ["ADR", "AES", "CVE", "CWE", "GH", "GPT", "HTTP", "ISO", "PEP", "PR", "RFC", "SHA"]
    files = {}
    for prefix in [*prefixes, "UTF", "REQ"]:
        files[f"{prefix}.md"] = f"## {prefix}-1: Warp\n\n## {prefix}-2: Weft\n"
        files[f"{prefix}.py"] = f"# {prefix}-1, {prefix}-2\n"
    assert written(repo, files)["series"] == [{"prefix": "REQ", "paths": ["REQ.md"]}]


def test_each_doc_is_read_in_its_own_format(repo):
    files = {
        "needs.rst": "REQ-1: Warp\n~~~~~~~~~~~\n\nREQ-2: Weft\n~~~~~~~~~~~\n",
        "loom.py": "# REQ-1, REQ-2\n",
        "mill.rst": "Decision log\n~~~~~~~~~~~~\n\n- Step 1: spin\n- Step 2: dye\n",
        "NEWS.rst": "Unreleased\n~~~~~~~~~~\n",
    }
    config = written(repo, files)
    assert config["series"] == [{"prefix": "REQ", "paths": ["needs.rst"]}]
    assert config["schema"] == {"changelog_titles": ["Decision log"], "entry_id_prefix": "Step "}
    assert config["ledger"]["releases"] == ["NEWS.rst"]


def test_ids_that_restart_in_each_doc_are_no_series(repo):
    files = dict.fromkeys(("a.md", "b.md", "c.md"), "## REQ-1: Warp\n\n## REQ-2: Weft\n")
    assert "series" not in written(repo, files | {"a.py": "# REQ-1, REQ-2\n"})


def test_folders_of_digests(repo):
    files = dict.fromkeys(("a/_pending/x.md", "b/2026-05/x.md"), "---\nsession_id: 1\n---\n")
    files |= empty("blog/2026-05/x.md")
    assert written(repo, files)["digests"]["paths"] == ["a/", "b/"]


def test_a_mirror_on_github_keeps_its_anchors(repo):
    assert "links" not in written(repo, empty(".gitlab-ci.yml", ".github/CODEOWNERS"))
