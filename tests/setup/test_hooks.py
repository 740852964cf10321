"""Installing the hook beside each manager, and what `doctor` says of it."""

import json
import os

import pytest

from harness import TOML
from mnemo.setup.hooks.missing import install_guard

PRE_COMMIT = "# Ours.\nrepos:\n-   repo: local\n    hooks:\n    -   {id: ours, name: ours, entry: sh ours.sh, language: system, always_run: true}\n\n# CI.\nci:\n    skip: [ours]\n"
# Each manager's command, and settings of the user's own that run `ours.sh`.
MANAGERS = {
    "husky": (["husky"], {".husky/pre-commit": "sh ours.sh\n"}),
    "lefthook": (
        ["lefthook", "install"],
        {
            "lefthook.yml": "# Ours.\npre-commit:\n    parallel: true # Fast.\n    commands:\n        ours:\n            run: |\n                sh ours.sh\n"
        },
    ),
    "lefthook, jobs in TOML": (
        ["lefthook", "install"],
        {"lefthook.toml": '[[pre-commit.jobs]]\nrun = "sh ours.sh"\n'},
    ),
    "simple-git-hooks": (
        ["simple-git-hooks"],
        {
            "package.json": '{\n\t"simple-git-hooks": {\n\t\t"pre-commit": "sh ours.sh || true"\n\t}\n}\n'
        },
    ),
    "pre-commit": (["pre-commit", "install"], {".pre-commit-config.yaml": PRE_COMMIT}),
    "prek": (["prek", "install"], {".pre-commit-config.yaml": PRE_COMMIT}),
}


def commit(repo):
    repo.git("add", "-A")
    return repo.process("git", "commit", "--allow-empty", "-m", "x")


def doctor(repo, *arguments):
    result = repo.mnemo("doctor", "--json", *arguments)
    data = json.loads(result.out)
    assert data["passed"] == (result.status == 0)
    assert all(line["remedy"] for line in data["checks"] if line["status"] != "ok")
    return {
        status: "\n".join(line["message"] for line in data["checks"] if line["status"] == status)
        for status in ("ok", "warn", "fail")
    }


@pytest.mark.slow
@pytest.mark.parametrize("is_active", [True, False])
@pytest.mark.parametrize("name", MANAGERS)
def test_the_hook_outlives_its_manager_s_install(
    docs, npm_tools, tmp_path, monkeypatch, name, is_active
):
    monkeypatch.setenv("PATH", str(npm_tools), prepend=os.pathsep)
    for home in ("PRE_COMMIT_HOME", "PREK_HOME"):
        monkeypatch.setenv(home, str(tmp_path / "home"))
    command, files = MANAGERS[name]
    original = docs.commit(
        {"package.json": "{}\n", "ours.sh": "echo ran >> .git/ran\n"} | files
    ).files()

    def activate():
        result = docs.process(*command)
        assert result.status == 0, result

    if is_active:
        activate()
    docs.ok("install-hooks")
    once = docs.files()
    docs.ok("install-hooks")
    assert docs.files() == once and commit(docs).status == 0
    assert docs.process("git", "grep", "python").out == ""
    for _round in range(2):
        assert doctor(docs)["fail"] == ""
        refused = commit(docs.write({"SPEC.md": None}))
        assert refused.status != 0 and (refused.out + refused.err).count("Rejected:") == 1
        docs.git("reset", "--hard")
        activate()
    warned = commit(docs.append(TOML, '[rules]\nbroken-link = "off"\n'))
    assert warned.status == 0 and "policy-weakened" in warned.out + warned.err
    assert "ran" in docs.read(".git/ran")
    docs.ok("uninstall-hooks")
    activate()
    assert {path: docs.files()[path].strip() for path in files} == {
        path: original[path].strip() for path in files
    }
    assert "not checked" in doctor(docs)["fail"]
    assert commit(docs.write({"SPEC.md": None})).status == 0


def test_settings_that_cannot_be_edited_are_named(docs):
    docs.commit({".simple-git-hooks.cjs": "module.exports = {}\n"})
    assert "add `mnemo check`" in docs.ok("install-hooks").out
    assert "may replace the hook" in doctor(docs)["warn"]


def test_a_tracked_hook_keeps_its_status_and_gets_no_local_path(docs):
    script = "#!/bin/sh\n# Ours.\ntest ! -e stop\n"
    docs.commit({".githooks/pre-commit": script}).git("config", "core.hooksPath", ".githooks")
    docs.ok("install-hooks")
    assert docs.read(".githooks/pre-commit") == script.replace(
        "test", f"{install_guard()}\nmnemo check || exit $?\ntest"
    )
    assert (commit(docs).status, commit(docs.write({"stop": ""})).status) == (0, 1)
    docs.ok("uninstall-hooks")
    assert os.listdir(docs.root / ".githooks") == ["pre-commit"]


def test_a_shared_hooks_folder_is_written_only_when_asked(docs, tmp_path, monkeypatch):
    (tmp_path / "gitconfig").write_text(f"[core]\nhooksPath = {(tmp_path / 'hooks').as_posix()}\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    assert "--global" in docs.fails(2, "install-hooks") and not (tmp_path / "hooks").exists()
    docs.ok("install-hooks", "--global")
    assert commit(docs.append("SPEC.md", "\n[x](no.md)\n")).status == 1
    assert commit(docs.write({TOML: None})).status == 0


def test_uninstalling_puts_the_earlier_hook_back(docs):
    docs.write({".git/hooks/pre-commit": "#!/bin/sh\nexit 0\n"}).ok("install-hooks")
    docs.ok("uninstall-hooks")
    assert docs.read(".git/hooks/pre-commit") == "#!/bin/sh\nexit 0\n"
    assert not (docs.root / ".git/hooks/pre-merge-commit").exists()


@pytest.mark.parametrize(
    ("script", "mode", "cause"),
    [
        ("#!/bin/sh\nmnemo check\n", 0o755, ""),
        ("#!/bin/sh\nsh tools/lint.sh\n", 0o755, ""),
        ("#!/bin/sh\nmnemo check\n", 0o644, "not executable"),
        ("#!/bin/sh\r\nmnemo check\r\n", 0o755, "CRLF"),
        ("#!/bin/sh\n# mnemo check\n", 0o755, "does not run mnemo"),
        ("#!/bin/sh\nexit 0\nmnemo check\n", 0o755, "does not run mnemo"),
        ("#!/bin/sh\nmnemo check --workspace other\n", 0o755, "does not run mnemo"),
    ],
)
def test_doctor_reads_the_hook(docs, script, mode, cause):
    docs.commit({"tools/lint.sh": "uv run mnemo check\n"}).write({".git/hooks/pre-commit": script})
    (docs.root / ".git/hooks/pre-commit").chmod(mode)
    failed = doctor(docs)["fail"]
    assert cause in failed and bool(cause) == bool(failed)


@pytest.mark.parametrize(
    ("table", "files", "status", "words"),
    [
        ('[code_refs]\npaths = ["**/*.zig"]', {}, "fail", "matches no source file"),
        ('[decisions]\npaths = ["adr"]', {}, "fail", "matches nothing"),
        (
            '[decisions]\npaths = ["adr"]\nfreeze = true',
            {"adr/1-a.md": "# A\n"},
            "fail",
            "freezes nothing",
        ),
        ('[decisions]\npaths = ["adr"]', {"adr/1-a.md": "# A\n"}, "warn", "no status"),
        (
            '[ledger]\nreleases = ["N.md"]',
            {"N.md": "# N\n\n## Spring\n\n- Gas\n"},
            "fail",
            "no release",
        ),
        ("", {"a.pod": "=head1 A\n"}, "warn", "1 POD file"),
        ("", {}, "warn", "could also use [mentions]"),
        ("", {}, "ok", "changelog entries in 1 doc"),
    ],
)
def test_doctor_names_what_is_not_guarded(docs, table, files, status, words):
    docs.append(TOML, table + "\n").commit(files).ok("install-hooks")
    found = doctor(docs)
    assert words in found[status] and bool(found["fail"]) == (status == "fail")


HOOK, OWN_LINE = ".git/hooks/pre-commit", "echo mine >> .git/ran\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    "above", ["# Installed", "mnemo_run() {", "mnemo_check ./", "    if [ -x /"]
)
def test_a_line_added_anywhere_in_the_hook_is_kept(docs, above):
    docs.ok("install-hooks")
    edited = docs.edit(HOOK, above, OWN_LINE + above).read(HOOK)
    docs.ok("install-hooks")
    assert docs.read(HOOK) == edited
    docs.ok("uninstall-hooks")
    assert OWN_LINE in docs.read(HOOK) and commit(docs.write({"SPEC.md": None})).status == 0
    docs.git("reset", "--hard", "HEAD~")
    docs.write({".git/ran": ""}).ok("install-hooks")
    assert commit(docs).status == 0 and docs.read(".git/ran") == "mine\n"
    assert commit(docs.write({"SPEC.md": None})).status == 1


def test_an_earlier_hook_and_an_added_line_both_outlive_reinstalling(docs):
    docs.write({"lint.sh": "#!/bin/sh\necho earlier >> .git/ran\n"})
    (docs.root / "lint.sh").chmod(0o755)
    os.symlink("../../lint.sh", docs.root / HOOK)
    docs.ok("install-hooks")
    docs.append(HOOK, OWN_LINE).ok("uninstall-hooks")
    docs.ok("install-hooks")
    assert commit(docs).status == 0 and docs.read(".git/ran") == "earlier\nmine\n"
    assert os.readlink(docs.root / f"{HOOK}.before-mnemo") == "../../lint.sh"


@pytest.mark.parametrize("job", ["{run: mnemo graph}", "{run: mnemo check, glob: '*.md'}"])
def test_a_job_of_the_user_s_own_is_kept(docs, job):
    settings = f"pre-commit:\n  commands:\n    mnemo: {job}\n"
    docs.commit({"lefthook.yml": settings}).ok("install-hooks")
    assert docs.read("lefthook.yml").startswith(settings)
    docs.ok("uninstall-hooks")
    assert docs.read("lefthook.yml") == settings


def test_a_line_that_only_ends_as_mnemo_s_does_is_kept(docs):
    script = '#!/bin/sh\ntest -n "$CI" || mnemo check || exit $?\nmake\n'
    docs.commit({".githooks/pre-commit": script}).git("config", "core.hooksPath", ".githooks")
    assert "still runs mnemo" in docs.ok("uninstall-hooks").out
    assert docs.read(".githooks/pre-commit") == script


def test_an_agent_s_hook_that_the_user_edited_is_kept(docs):
    docs.ok("install-hooks", "--agent", "claude")
    edited = docs.edit(".claude/settings.json", "exit 1", "notify me").files()
    assert "still runs mnemo" in docs.ok("uninstall-hooks", "--agent", "claude").out
    assert docs.files() == edited


@pytest.mark.parametrize(
    "script",
    [
        '#!/bin/sh\ntest "$(basename "$0")" != pre-commit\n',
        '#!/bin/sh\ntest -e "$(dirname "$(readlink -f "$0")")/SPEC.md" && test "${0##*/}" != pre-commit || ! echo ran\n',
        "#!/usr/bin/env python\nimport os, sys\nsys.exit(os.path.basename(sys.argv[0]) == 'pre-commit')\n",
    ],
    ids=["shell", "shell that finds its real file", "python"],
)
def test_an_earlier_hook_that_goes_by_its_name_still_does_its_work(docs, script):
    docs.commit({"hooks": script})
    (docs.root / "hooks").chmod(0o755)
    os.symlink("../../hooks", docs.root / HOOK)
    assert commit(docs).status == 1
    docs.ok("install-hooks")
    refused = commit(docs)
    assert refused.status == 1 and refused.err in ("", "ran\n")
    docs.ok("uninstall-hooks")
    assert os.readlink(docs.root / HOOK) == "../../hooks"
