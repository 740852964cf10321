"""A path that moved while a branch was open."""

import pytest

from harness import TOML

STYLE = "# Style\n\nWrite short sentences about looms.\n\n## Tone\n\nBe plain, and be kind.\n"
START = {
    TOML: "[mentions]\n",
    "README.md": "# Loom\n",
    "AGENTS.md": "# Agents\n",
    "docs/style.md": STYLE,
}
REPORTED = ("stale-path AGENTS.md",)


def on_day(repo, monkeypatch, day):
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_DATE", f"2026-05-{day:02}T12:00:00Z")
    return repo


@pytest.fixture
def raced(repo, monkeypatch):
    on_day(repo, monkeypatch, 1).commit(START).switch("-c", "side")
    repo.append("AGENTS.md", "\nFollow `docs/style.md`.\n").append(
        "README.md", "\nSee [it](docs/style.md#tone).\n"
    )
    on_day(repo, monkeypatch, 2).commit().switch("main").move("docs/style.md", "docs/voice.md")
    on_day(repo, monkeypatch, 3).append("docs/voice.md", "\nMore.\n").commit().switch("side")
    return on_day(repo, monkeypatch, 4)


def assert_reported_and_repaired(repo, base="main"):
    report = repo.report("check", "--base", base).rejects("broken-link README.md").warns(*REPORTED)
    assert all(f"mnemo fix --apply --base {base}" in finding["hint"] for finding in report.all)
    repo.ok("fix", "--base", base, "--apply")
    assert "`docs/voice.md`" in repo.read("AGENTS.md") and "docs/voice.md#tone" in repo.read(
        "README.md"
    )
    repo.commit().report("check", "--base", base).is_clean()


@pytest.mark.parametrize("command", [["rebase", "-q"], ["merge", "-q", "--no-verify", "--no-edit"]])
def test_after_the_branch_has_caught_up(raced, command):
    raced.git(*command, "main")
    assert_reported_and_repaired(raced)


def test_a_clone_that_never_saw_the_rebase_goes_by_dates(raced, tmp_path):
    raced.git("rebase", "-q", "main")
    assert_reported_and_repaired(raced.clone(tmp_path / "clone"), "origin/main")


def test_the_clone_that_rebased_needs_no_dates(repo, monkeypatch):
    on_day(repo, monkeypatch, 1).commit(START).move("docs/style.md", "docs/voice.md")
    on_day(repo, monkeypatch, 2).commit().switch("-c", "side", "HEAD~")
    repo.append("AGENTS.md", "\nFollow `docs/style.md`.\n").append(
        "README.md", "\nSee [it](docs/style.md#tone).\n"
    )
    on_day(repo, monkeypatch, 3).commit().git("rebase", "-q", "main")
    assert_reported_and_repaired(repo)


def test_a_branch_that_began_after_the_move_may_name_the_old_path(raced):
    raced.switch("-c", "later", "main").append(
        "README.md", "\nCopy it to `docs/style.md`.\n"
    ).commit()
    raced.report("check", "--base", "main").is_clean()
    assert "Nothing to repair" in raced.ok("fix", "--base", "main", "--apply").err


def test_what_the_base_left_stale_is_not_the_branchs(raced):
    raced.switch("main").write({"NOTES.md": "Read `docs/style.md`.\n"}).commit().switch("side")
    raced.git("rebase", "-q", "main")
    raced.append("NOTES.md", "\nMore.\n").commit()
    assert "NOTES.md" not in raced.report("check", "--base", "main").text
    raced.ok("fix", "--base", "main", "--apply")
    assert "docs/style.md" in raced.read("NOTES.md")


def test_a_reference_that_was_brought_up_to_date_stays(docs, monkeypatch):
    on_day(docs, monkeypatch, 1).switch("-c", "side").append(
        "docs/guide.md", "\nWeave as §2 says.\n"
    ).commit()
    spec = docs.switch("main").read("SPEC.md").replace("## 3.", "## 4.").replace("2.", "3.")
    docs.write({"SPEC.md": spec.replace("## 3. Weft", "## 2. Reed\n\nSley it.\n\n## 3. Weft")})
    docs.ok("fix", "--apply")
    docs.commit().switch("side").git("rebase", "-q", "-Xtheirs", "main")
    docs.write({"docs/guide.md": "# Guide\n\nFinish as §4 says.\n\nWeave as §3 says.\n"}).commit()
    assert "Nothing to repair" in docs.ok("fix", "--base", "main", "--apply").err
