"""mnemo as users get it: through pre-commit and prek, from a wheel, and from a git URL."""

import shutil
import sys

import pytest
import yaml

from harness import GUIDE, LOG, PROJECT, SELVEDGE, Repo


@pytest.fixture
def source(tmp_path):
    """This checkout's files as they are now, in a repository of their own."""
    for name in ("mnemo", "rules"):
        shutil.copytree(
            PROJECT / name, tmp_path / "source" / name, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(PROJECT / name, tmp_path / "source")
    return Repo(tmp_path / "source", "-b", "main").commit()


@pytest.mark.slow
@pytest.mark.parametrize("framework", ["pre-commit", "prek"])
def test_hook_framework(docs, source, tmp_path, monkeypatch, framework):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PREK_HOME", str(tmp_path / "home"))
    if framework == "pre-commit":
        hook = f"repo: {source.root.as_uri()}\n  rev: {source.git('rev-parse', 'HEAD')}\n  hooks: [{{id: mnemo}}]"
    else:
        # prek downloads its installer, so it gets the same hook with the mnemo that is on PATH.
        manifest = source.read(".pre-commit-hooks.yaml").replace(
            "language: python", "language: system"
        )
        hook = "repo: local\n  hooks:\n" + "".join(f"  {line}\n" for line in manifest.splitlines())
    docs.commit(
        {
            ".pre-commit-config.yaml": f"repos:\n- {hook}\n",
            "docs/a.csv": "x",
            "docs/b.md": "[a](a.csv). §42",
        }
    )

    def run(*command):
        result = docs.process(*command)
        return result.status, result.out + result.err

    def refusal(*command):
        status, said = run(*command)
        assert status != 0, said
        return said

    stages = ["-t", "pre-commit", "-t", "pre-merge-commit", "-t", "pre-push"]
    assert run(framework, "install", *stages)[0] == 0
    docs.git("rm", "docs/a.csv")
    assert "broken-link" in refusal("git", "commit", "-m", "Only a deletion")
    docs.git("reset", "--hard")

    # The inherited §42 blocks an audit, but no commit.
    assert "orphan-ref" in refusal(framework, "run", "--all-files")
    docs.git("commit", "--allow-empty", "-m", "Empty")
    docs.git("commit", "--amend", "--allow-empty", "-m", "Only the message")

    docs.git("clone", "--bare", ".", tmp_path / "remote")
    docs.git("remote", "add", "origin", tmp_path / "remote")
    docs.git("fetch", "origin")
    docs.switch("-c", "side").commit({"LOG.md": LOG.replace(SELVEDGE, "")}).commit(
        {"docs/guide.md": GUIDE + "\nMore.\n"}
    )
    for command in (
        (framework, "run", "--from-ref", "main", "--to-ref", "side"),
        ("git", "push", "origin", "side"),
    ):
        said = refusal(*command)
        assert "frozen-ledger" in said and "orphan-ref" not in said

    docs.git("init", "--bare", tmp_path / "empty")
    assert "frozen-ledger" in refusal("git", "push", tmp_path / "empty", "side")


@pytest.mark.slow
@pytest.mark.parametrize("route", ["wheel", "git URL"])
def test_installed_outside_the_checkout(docs, source, tmp_path, route):
    def run(*command):
        result = docs.process(*command)
        assert result.status == 0, result.out + result.err
        return result.out

    target = f"git+{source.root.as_uri()}"
    if route == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", source.root)
        (target,) = (tmp_path / "dist").glob("*.whl")
    run(sys.executable, "-m", "venv", tmp_path / "env")
    scripts = tmp_path / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    run(scripts / "pip", "install", "--no-compile", target)
    shutil.rmtree(source.root)
    assert "## Why" in run(scripts / "mnemo", "explain", "frozen-ledger")
    docs.edit("LOG.md", SELVEDGE, "").git("add", "-A")
    result = docs.process(scripts / "mnemo", "check")
    assert result.status == 1 and "frozen-ledger" in result.out


@pytest.mark.slow
@pytest.mark.parametrize("framework", ["pre-commit", "prek"])
def test_the_hook_that_repairs_keeps_unstaged_edits(repo, tmp_path, monkeypatch, framework):
    for home in ("PRE_COMMIT_HOME", "PREK_HOME"):
        monkeypatch.setenv(home, str(tmp_path / "home"))
    published = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text("utf-8"))
    hooks = [hook | {"language": "system"} for hook in published if hook["id"] == "mnemo-fix"]
    settings = yaml.safe_dump({"repos": [{"repo": "local", "hooks": hooks}]})
    readme = "See [it](a.md).\n" + "\nText.\n" * 5
    repo.commit({".pre-commit-config.yaml": settings, "README.md": readme, "a.md": "# A\n"})
    repo.process(framework, "install")
    repo.append("README.md", "A draft.\n").git("mv", "a.md", "b.md")
    assert repo.process("git", "commit", "-m", "Move").status == 1
    assert repo.read("README.md") == readme.replace("a.md", "b.md") + "A draft.\n"
