"""`fix --apply --stage`."""

import pytest

from harness import TOML

README = "# Loom\n\nSee [it](docs/style.md).\n"
REPAIRED = README.replace("style", "voice")


@pytest.fixture
def moved(repo):
    files = {TOML: "[mentions]\n", "README.md": README, "docs/style.md": "# Style\n\nOn looms.\n"}
    repo.commit(files).git("mv", "docs/style.md", "docs/voice.md")
    return repo


def test_an_unstaged_edit_on_the_same_line_stays_unstaged(moved):
    moved.edit("README.md", "See ", "Do see ").write({"draft.md": "[it](docs/style.md)\n"})
    result = moved.ok("fix", "--apply", "--stage")
    assert moved.git("show", ":README.md") == REPAIRED.strip()
    assert moved.read("README.md") == REPAIRED.replace("See ", "Do see ")
    assert "?? draft.md" in moved.git("status", "--short") and "draft.md" in result.err
    moved.report("check").is_clean()


def test_the_repair_of_an_unstaged_move_is_not_staged(moved):
    moved.git("reset", "-q")
    assert "not staged" in moved.ok("fix", "--apply", "--stage").err
    assert moved.read("README.md") == REPAIRED and not moved.git("diff", "--cached")


def test_a_repair_that_is_on_disk_already_is_staged(moved):
    moved.ok("fix", "--apply")
    assert "staged 1 reference" in moved.ok("fix", "--apply", "--stage").out
    assert not moved.git("diff")


def test_modes_and_line_ends_stay_as_git_has_them(repo):
    repo.git("config", "core.autocrlf", "true")
    script = "#!/bin/sh\r\n# See docs/style.md.\r\n"
    repo.write({TOML: "[mentions]\n", "run it.sh": script, "docs/style.md": "# Style\r\n"})
    (repo.root / "run it.sh").chmod(0o755)
    repo.commit().git("mv", "docs/style.md", "docs/voice.md")
    repo.ok("fix", "--apply", "--stage")
    assert repo.read("run it.sh") == script.replace("style", "voice")
    assert repo.git("ls-files", "--stage", "--eol", "run it.sh").split()[0:4:3] == [
        "100755",
        "i/lf",
    ]
    assert not repo.git("diff")


@pytest.mark.parametrize("what", [[], ["--all"], ["docs"]])
def test_a_hook_can_repair_the_commit_that_it_checks(moved, what):
    moved.write({".git/hooks/pre-commit": "#!/bin/sh\nmnemo fix --apply --stage && mnemo check\n"})
    (moved.root / ".git/hooks/pre-commit").chmod(0o755)
    moved.git("commit", "-qm", "Move", *what)
    assert moved.git("show", "HEAD:README.md") == REPAIRED.strip() and not moved.git(
        "status", "--short"
    )


def test_it_needs_apply(moved):
    assert "--stage needs --apply" in moved.process("mnemo", "fix", "--stage").err
