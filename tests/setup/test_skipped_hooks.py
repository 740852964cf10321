"""`doctor` agrees with the real hook managers on whether a commit is checked."""

import json
import os
from importlib import metadata
from unittest import mock

import pytest
import yaml

from harness import PROJECT, WORKSPACE
from mnemo.setup.hooks.missing import install_guard

PLAIN = "  commands:\n    mnemo:\n      run: mnemo check\n"
RELEASED = PROJECT / "tests/released/c94e0f7/manager-settings"
OURS = "repos:\n- repo: local\n  hooks:\n  - {id: m, name: m, entry: mnemo check, language: system%s}\n"
ALWAYS = ", always_run: true, pass_filenames: false"


@pytest.fixture
def tools(npm_tools, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(npm_tools), prepend=os.pathsep)
    for home in ("PRE_COMMIT_HOME", "PREK_HOME"):
        monkeypatch.setenv(home, str(tmp_path / "home"))


def commit_line(repo, **options):
    line = json.loads(repo.mnemo("doctor", "--json", **options).out)["checks"][0]
    return line["status"], line["message"]


def is_refused(repo):
    repo.git("add", "-A")
    result = repo.process("git", "commit", "-m", "x")
    repo.git("reset", "-q", "--hard", "HEAD" if result.status else "HEAD~")
    return "Rejected" in result.out + result.err


def refuses_every_fault(repo):
    """Try an edit of a doc, a deletion, and a doc that becomes a symlink."""
    results = [
        is_refused(repo.append("docs/guide.md", "\n§42\n")),
        is_refused(repo.write({"SPEC.md": None})),
    ]
    repo.write({"SPEC.md": None})
    (repo.root / "SPEC.md").symlink_to("LOG.md")
    return all([*results, is_refused(repo)])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"lefthook.yml": "pre-commit:\n" + PLAIN}, "symlink"),
        ({"lefthook.yml": "pre-commit:\n  exclude: ['docs/*']\n" + PLAIN}, "`exclude`"),
        ({"lefthook.yml": "pre-commit:\n  files: git ls-files '*.py'\n" + PLAIN}, "`files`"),
        ({"lefthook.yml": "pre-commit:\n  only: [merge]\n" + PLAIN}, "`only`"),
        ({"lefthook.yml": "pre-commit:\n  exclude_tags: [mnemo]\n" + PLAIN}, "`exclude_tags`"),
        (
            {
                "lefthook.yml": "pre-commit:\n  jobs:\n  - glob: '*.py'\n    group:\n      jobs:\n      - run: mnemo check\n"
            },
            "`glob`",
        ),
        (
            {
                "lefthook.yml": "pre-commit:\n" + PLAIN,
                "lefthook-local.yml": "pre-commit:\n  commands:\n    mnemo:\n      skip: true\n",
            },
            "`skip`",
        ),
        (
            {
                "lefthook.yml": "extends: [ci/*.yml]\n",
                "ci/a.yml": "pre-commit:\n  jobs:\n  - run: 'mnemo check # {all_files}'\n",
            },
            "",
        ),
        (
            {
                "lefthook.yml": "pre-commit:\n  scripts:\n    c.sh: {runner: sh}\n",
                ".lefthook/pre-commit/c.sh": "mnemo check\n",
            },
            "",
        ),
    ],
)
def test_lefthook(docs, tools, files, cause):
    docs.commit(files).process("lefthook", "install")
    status, message = commit_line(docs.commit())
    assert (status, cause in message) == ("warn" if cause else "ok", True)
    assert refuses_every_fault(docs) == (status == "ok")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "warning"),
    [
        ("exclude: ['docs/*', '*.md']", ""),
        ("files: git ls-files '*.py'", ""),
        ("exclude: ['*.yml']", "`exclude`"),
        ("skip: true", "`skip`"),
    ],
)
def test_the_job_that_mnemo_adds_is_skipped_only_with_a_warning(docs, tools, setting, warning):
    docs.commit(
        {"lefthook.yml": f"pre-commit:\n  {setting}\n  commands:\n    ours:\n      run: 'true'\n"}
    )
    said = docs.ok("install-hooks").out
    docs.commit().process("lefthook", "install")
    assert (f"may skip mnemo (lefthook.yml): {warning}" in said) == bool(warning)
    assert refuses_every_fault(docs) == (commit_line(docs)[0] == "ok") == (not warning)


@pytest.mark.slow
@pytest.mark.parametrize("keys", ["", ", pass_filenames: false", ALWAYS])
def test_pre_commit(docs, tools, keys):
    docs.commit({".pre-commit-config.yaml": OURS % keys}).process("pre-commit", "install")
    assert refuses_every_fault(docs) == (commit_line(docs)[0] == "ok") == (keys == ALWAYS)


@pytest.mark.slow
def test_a_nested_project_of_preks(repo, tools):
    files = WORKSPACE | {".pre-commit-config.yaml": OURS % ALWAYS}
    repo.commit(
        {f"sub/{path}": text for path, text in files.items()}
        | {".pre-commit-config.yaml": "repos: []\n"}
    )
    repo.process("prek", "install")
    assert is_refused(repo.write({"sub/SPEC.md": None})) and commit_line(repo, cwd="sub")[0] == "ok"
    assert "Added" not in repo.ok("install-hooks", cwd="sub").out


def test_a_hook_in_gits_own_settings(docs):
    docs.git("config", "hook.docs.command", "mnemo check")
    docs.git("config", "hook.docs.event", "pre-commit")
    # Only a recent git runs it.
    assert (commit_line(docs)[0] == "ok") == is_refused(docs.write({"SPEC.md": None}))


@pytest.mark.slow
def test_husky_may_reach_mnemo_through_a_script_of_the_package(docs, tools):
    docs.commit(
        {
            "package.json": '{"scripts": {"docs:check": "mnemo check"}}',
            ".husky/pre-commit": "npm run -s docs:check\n",
        }
    )
    docs.process("husky")
    assert commit_line(docs)[0] == "ok" and refuses_every_fault(docs)


@pytest.mark.parametrize("name", ["lefthook.yml", ".pre-commit-config.yaml"])
def test_the_job_of_an_earlier_release_is_kept_up_and_removed(docs, name):
    released = (RELEASED / name.removeprefix(".")).read_text("utf-8")
    docs.write({name: released}).ok("install-hooks")
    assert docs.read(name).count("mnemo check") == released.count("mnemo check")
    assert ("{files}" in docs.read(name)) == (name == "lefthook.yml")
    docs.write({name: released}).ok("uninstall-hooks")
    assert "mnemo" not in docs.read(name)


def test_pre_commit_ci_is_told_to_skip_the_hook(docs):
    docs.write({".pre-commit-config.yaml": "ci:\n  autofix_prs: false\nrepos: []\n"})
    assert "pre-commit.ci" in docs.ok("install-hooks").out
    assert yaml.safe_load(docs.read(".pre-commit-config.yaml"))["ci"]["skip"] == ["mnemo"]
    docs.ok("uninstall-hooks")
    assert docs.read(".pre-commit-config.yaml") == "ci:\n  autofix_prs: false\nrepos: []\n"


@pytest.mark.parametrize(
    ("path", "text", "find_command"),
    [
        (".husky/pre-commit", "true\n", str),
        (
            "lefthook.jsonc",
            "{\n  // Ours.\n}\n",
            lambda text: json.loads(text.replace("// Ours.", ""))["pre-commit"]["commands"][
                "mnemo"
            ]["run"],
        ),
        (
            "package.json",
            '{"simple-git-hooks": {}}',
            lambda text: json.loads(text)["simple-git-hooks"]["pre-commit"],
        ),
        (
            ".pre-commit-config.yaml",
            "repos: []\n",
            lambda text: "/bin/" + yaml.safe_load(text)["repos"][0]["hooks"][0]["entry"],
        ),
    ],
)
def test_a_teammate_without_mnemo_is_told_where_to_get_it(docs, path, text, find_command):
    origin = {"url": "https://me:secret@example.com/team/mnemo.git", "vcs_info": {"vcs": "git"}}
    installed = mock.Mock(**{"read_text.return_value": json.dumps(origin)})
    with mock.patch.object(metadata, "distribution", return_value=installed):
        docs.write({path: text}).ok("install-hooks")
    result = docs.process("/bin/sh", "-c", find_command(docs.read(path)), env={"PATH": "/nowhere"})
    assert (
        result.status == 1 and "pipx install git+https://example.com/team/mnemo.git\n" in result.err
    )
    # Another clone, whose mnemo came from elsewhere, knows it for mnemo's own.
    docs.ok("uninstall-hooks")
    assert docs.read(path) == text


@pytest.mark.parametrize(
    ("remote", "advice"),
    [
        ("git@example.com:team/mnemo.git", "git+ssh://git@example.com/team/mnemo.git"),
        ("https://token@example.com/mnemo", "git+https://example.com/mnemo"),
        ("/home/me/mnemo", "clone its repository"),
        ("https://example.com/$(true)", "clone its repository"),
    ],
)
def test_a_clone_that_mnemo_was_installed_from_gives_its_address(repo, remote, advice):
    repo.git("remote", "add", "origin", remote)
    origin = {"url": repo.root.as_uri(), "dir_info": {}}
    installed = mock.Mock(**{"read_text.return_value": json.dumps(origin)})
    with mock.patch.object(metadata, "distribution", return_value=installed):
        assert advice in install_guard()


@pytest.mark.parametrize(
    "script",
    [
        "mnemo check || true",
        "mnemo check 2>&1 | cat",
        "echo Now run mnemo check",
        "mnemo check --base main",
        "echo Checking; mnemo check 2>&1 || exit 1",
        "set -o pipefail\nmnemo check | cat",
    ],
)
def test_a_hook_is_ok_only_if_it_can_refuse(docs, script):
    docs.write({".git/hooks/pre-commit": f"#!/usr/bin/env bash\n{script}\n"})
    (docs.root / ".git/hooks/pre-commit").chmod(0o755)
    is_ok = commit_line(docs)[0] == "ok"
    docs.git("rm", "-q", "SPEC.md")
    assert is_ok == (docs.process("git", "commit", "-m", "x").status != 0)


@pytest.mark.parametrize("skip", ["", "[mnemo]"])
def test_a_list_for_pre_commit_ci_that_is_empty_or_ready(docs, skip):
    docs.write({".pre-commit-config.yaml": f"ci:\n  skip: {skip}\nrepos: []\n"}).ok("install-hooks")
    settings = yaml.safe_load(docs.read(".pre-commit-config.yaml"))
    assert settings["ci"]["skip"] == ["mnemo"] and settings["repos"]
