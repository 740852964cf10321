"""Which commands `--help` lists where, and that the declared commands exist."""

import json
import os
import re

import pytest

from harness import CONFIG, MNEMO, STORE, TOML, Repo, store
from mnemo.cli import group
from mnemo.core.engine import gate

pytestmark = pytest.mark.usefixtures("home")

EVERYWHERE = {
    *("check", "validate-workspace", "audit-history"),
    *("init", "install-hooks", "doctor", "baseline"),
    *("fix", "mv", "amend"),
    *("query", "explain"),
}
FOR_THE_STORE = {
    *("add-section", "set-section-intent", "add-section-implementation"),
    *("set-section-decision-status", "append-changelog-entry", "generate-docs"),
}


def names_in(help_text):
    return set(re.findall(r"(?m)^  ([a-z][a-z0-9-]*)(?:  |$)", help_text))


def listed(repo, *arguments, **options):
    result = repo.ok(*(arguments or ["--help"]), **options)
    assert result.err == ""
    return names_in(result.out)


def every_file(repo):
    files = [path for path in repo.root.rglob("*") if path.is_file()]
    return {path: path.read_bytes() for path in files}


def test_each_provider_declares_exactly_the_commands_that_it_has():
    for provider in group._providers():
        declared = [command.name for command in provider.commands]
        try:
            defined = list(provider.load().commands)
        except NotImplementedError:
            defined = []
        assert sorted(declared) == sorted(defined), provider


def test_no_two_commands_share_a_name():
    names = [command.name for command in group.all_commands()]
    assert len(names) == len(set(names))


def test_a_plain_workspace_has_a_short_list(repo):
    assert listed(repo) == EVERYWHERE
    assert listed(repo.commit({TOML: CONFIG})) == EVERYWHERE
    assert len(EVERYWHERE) <= 12


def test_help_all_lists_everything(repo):
    assert listed(repo, "--help-all") == {command.name for command in group.all_commands()}


def test_a_folder_that_is_no_workspace_is_not_walked(home, monkeypatch):
    monkeypatch.delattr(gate, "plain_folder")
    assert listed(home) == EVERYWHERE


@pytest.mark.parametrize(
    ("files", "extra"),
    [
        ({TOML: "", STORE: store()}, FOR_THE_STORE),
        ({TOML: "", STORE: "{"}, FOR_THE_STORE),
        ({TOML: "[atomic]\n"}, FOR_THE_STORE),
        ({TOML: "[vault]\n"}, {"vault"}),
        ({TOML: "[vault]\n", ".obsidian/app.json": "{"}, {"vault"}),
        ({".mnemosyne/config.toml": "[vault]\n", STORE: store()}, {"vault", *FOR_THE_STORE}),
        ({TOML: "[vault"}, set()),
        ({TOML: "[vault]\nnonsense = 1\n"}, set()),
        ({TOML: b"\xff\0"}, set()),
    ],
)
def test_the_list_fits_the_workspace_in_git_and_outside(repo, tmp_path, files, extra):
    for workspace in (repo, Repo(tmp_path / "plain")):
        workspace.write(files | {"sub/a.md": "# A\n"})
        assert listed(workspace) == EVERYWHERE | extra
        assert listed(workspace, cwd="sub") == EVERYWHERE | extra


@pytest.mark.parametrize("arguments", [("-C", "notes", "--help"), ("--help", "-C", "notes")])
def test_the_named_folder_counts_before_or_after_the_flag(repo, arguments):
    repo.commit({f"notes/{TOML}": "[vault]\n"})
    assert "vault" not in listed(repo)
    assert "vault" in listed(repo, *arguments)


def test_a_vault_that_only_the_environment_names(repo, home):
    assert "vault" in listed(repo, env={"OBSIDIAN_VAULT_PATH": str(home.root)})


def test_a_vault_that_only_memory_masons_settings_name(repo, home):
    repo.write({".env": b"\xff", "memory-mason.json": "{"})
    assert "vault" not in listed(repo)
    repo.write({".env": f"MEMORY_MASON_VAULT_PATH={home.root}\n"})
    assert "vault" in listed(repo)
    repo.write({".env": "PORT=80\n", "memory-mason.json": None})
    assert "vault" not in listed(repo)
    home.write({".memory-mason/config.json": json.dumps({"vaultPath": str(home.root)})})
    assert "vault" in listed(repo)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no named pipes in folders")
def test_help_does_not_wait_for_a_settings_file_that_is_a_pipe(repo):
    os.mkfifo(repo.root / ".env")
    assert names_in(repo.process(*MNEMO, "--help", timeout=60).out) == EVERYWHERE


def test_help_needs_no_git(code):
    assert listed(code, env={"PATH": ""}) == EVERYWHERE


def test_help_writes_nothing(code):
    code.append(TOML, "[vault]\n").write({"mkdocs.yml": "site_name: Loom\n"})
    before = every_file(code)
    assert listed(code) == {*EVERYWHERE, *FOR_THE_STORE, "vault"}
    assert every_file(code) == before
    assert not (code.root / ".git/mnemo").exists()


@pytest.mark.parametrize("flag", ["--help", "--help-all"])
def test_help_fits_80_columns(code, flag):
    text = code.ok(flag, env={"COLUMNS": "80"}).out
    assert max(map(len, text.splitlines())) <= 80
    assert "\n  validate-workspace  Report" in text
    assert not re.search(r"(?m)\w\.\.\.$", text)
