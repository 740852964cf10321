"""The table of features: each is loaded only where it is needed, and the vault can be taken out."""

import ast
import re
import shutil
import sys

import pytest

from harness import CODE, CONFIG, PROJECT, STORE, TOML, WORKSPACE, store

LIST_MODULES = (
    "import sys; from mnemo.cli import run; status = run(sys.argv[1:]); "
    "print(*sys.modules); sys.exit(status)"
)
ALWAYS = {"links", "sections", "ledger", "policy"}


def features_loaded(repo, *arguments):
    result = repo.process(sys.executable, "-c", LIST_MODULES, *arguments)
    assert result.status in (0, 1), result.err
    return set(re.findall(r"mnemo\.features\.(\w+)", result.out))


@pytest.mark.parametrize("command", ["check", "validate-workspace"])
def test_a_plain_check_loads_only_the_features_that_are_always_on(docs, command):
    docs.append("docs/guide.md", "\nSee §9 and [this](gone.md).\n").git("add", "-A")
    assert features_loaded(docs, command) == ALWAYS


@pytest.mark.parametrize(
    ("files", "more"),
    [
        ({TOML: CONFIG + CODE + "[mentions]\n", "src/a.py": "# §1\n"}, {"citations", "mentions"}),
        ({TOML: CONFIG + '[decisions]\npaths = ["adr"]\n', "adr/1-a.md": "# A\n"}, {"decisions"}),
        ({TOML: CONFIG + "[style]\n"}, {"style"}),
        ({STORE: store()}, {"store"}),
        ({TOML: CONFIG + "[vault]\n"}, {"vault", "digests"}),
    ],
)
def test_a_table_or_a_store_loads_its_feature(docs, files, more):
    docs.commit(files).append("docs/guide.md", "\nSee §9.\n").git("add", "-A")
    assert features_loaded(docs, "check") == ALWAYS | more


@pytest.fixture
def without_vault(tmp_path):
    """A copy of mnemo with the vault's folder and its row removed. Gives the variables to run it."""
    copy = tmp_path / "copy"
    shutil.copytree(PROJECT / "rules", copy / "rules")
    shutil.copytree(PROJECT / "mnemo", copy / "mnemo", ignore=shutil.ignore_patterns("vault"))
    table = copy / "mnemo/features/__init__.py"
    text, count = re.subn(r" *FeatureEntry\(_vault, .*\n", "", table.read_text())
    assert count == 1
    table.write_text(text)
    return {"PYTHONPATH": str(copy)}


@pytest.mark.slow
def test_mnemo_works_without_the_vault(repo, without_vault):
    def mnemo(*arguments):
        return repo.process(sys.executable, "-P", "-m", "mnemo", *arguments, env=without_vault)

    repo.commit({path: text for path, text in WORKSPACE.items() if path != TOML})
    assert mnemo("init").status == 0
    repo.commit()
    commands = [
        ["install-hooks"],
        ["doctor"],
        ["validate-workspace"],
        ["audit-history"],
        ["query", "SPEC.md"],
        ["graph"],
        ["report", "--output", "-"],
        ["mv", "docs/guide.md", "docs/start.md"],
        ["add-section", "--section", "reed", "--title", "Reed"],
        ["--help-all"],
    ]
    for command in commands:
        result = mnemo(*command)
        assert result.status == 0, (command, result.err)
    assert "No such command" in mnemo("vault").err
    servers = "import mnemo.lsp.server, mnemo.mcp.server as mcp; mcp.build_server('.')"
    assert repo.process(sys.executable, "-P", "-c", servers, env=without_vault).status == 0

    repo.append("SPEC.md", "\n[a](gone.md)\n").git("add", "-A")
    assert "broken-link" in mnemo("check").out
    repo.append(TOML, "\n[vault]\n")
    assert "unknown key `vault`" in mnemo("validate-workspace").err


def test_no_import_hides_in_a_string():
    """Neither mypy nor the contracts on imports would see it."""
    hidden = []
    for path in (PROJECT / "mnemo").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            name = getattr(node, "id", None) or getattr(node, "attr", None)
            if name in ("import_module", "__import__"):
                hidden.append(f"{path}:{node.lineno}")
    assert hidden == []
