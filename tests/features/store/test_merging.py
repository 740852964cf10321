"""Two branches that wrote to one ledger or store."""

import json

import pytest

from harness import TOML

STORE = "docs/.atomic/workspace.atomic.json"


@pytest.fixture
def forked(repo):
    repo.commit({TOML: '[code_refs]\npaths = ["src/"]\n', "src/a.py": "", "src/b.py": ""})
    repo.ok("append-changelog-entry", "--entry-id", "Round 1", "--decision", "Start")
    repo.ok("install-hooks")
    repo.commit().git("branch", "side")
    return repo


def both_append(repo, *numbers):
    for branch, file in (("main", "src/a.py"), ("side", "src/b.py")):
        repo.switch(branch)
        for number in numbers:
            repo.ok("append-changelog-entry", "--entry-id", f"Round {number}", "--decision", branch)
        repo.append(file, f"# Round {numbers[0]}, on {branch}\n").commit()


def decisions(repo):
    entries = json.loads(repo.read(STORE))["changelog_entries"]
    return [entry["decision_summary"] for entry in entries.values()]


def test_renumbering_before_the_merge(forked):
    both_append(forked, 2)
    assert "is taken" in forked.fails(1, "renumber-entry", "2", "1")
    assert "frozen" in forked.fails(1, "renumber-entry", "1", "9")
    forked.ok("renumber-entry", "Round 2", "Round 3")
    forked.check().passes()
    forked.commit().git("merge", "--no-edit", "main")
    assert decisions(forked) == ["Start", "main", "side"]
    forked.audit().passes()


@pytest.mark.slow
@pytest.mark.parametrize("command", ["side merge main", "main merge side", "side rebase main"])
def test_renumbering_in_a_conflict(forked, command):
    both_append(forked, 2, 3)
    branch, *arguments = command.split()
    assert forked.switch(branch).process("git", *arguments).status == 1
    assert "Round 3" in forked.fails(1, "renumber-entry", "2", "4")
    forked.ok("renumber-entry", "2", "4", "3", "5")
    assert decisions(forked) == ["Start", "main", "main", "side", "side"]
    assert forked.read("src/a.py") + forked.read("src/b.py") == (
        "# Round 2, on main\n# Round 4, on side\n"
    )
    forked.check().passes()


def test_renumbering_in_a_doc(repo):
    log = "# Log\n\n## Changelog\n\n- Round 1: start\n"
    repo.commit({TOML: "", "LOG.md": log}).switch("-c", "side")
    repo.commit({"LOG.md": log + "- Round 2: side\n"}).switch("main")
    repo.commit({"LOG.md": log + "- Round 2: main\n"}).process("git", "merge", "side")
    repo.write({"LOG.md": log + "- Round 2: main\n- Round 2: side\n"}).ok(
        "renumber-entry", "2", "3"
    )
    assert repo.read("LOG.md") == log + "- Round 2: main\n- Round 3: side\n"
    repo.check().passes()


def test_a_section_merges_by_field_and_its_lists_as_sets(forked):
    def edit(branch, *commands):
        forked.switch(branch)
        for name, *flags in commands:
            forked.ok(name, "--section", "a", *flags)
        forked.commit()

    edit("main", ("add-section", "--title", "A"), ("add-section-caveat", "--bullet", "Old"))
    forked.git("branch", "-f", "side")
    edit("side", ("set-section-title", "--title", "B"), ("add-section-caveat", "--bullet", "Side"))
    edit(
        "main", ("set-section-intent", "--intent", "I"), ("add-section-caveat", "--bullet", "Main")
    )
    forked.git("merge", "--no-edit", "--no-verify", "side")
    section = json.loads(forked.read(STORE))["sections"]["a"]
    assert section == {"title": "B", "intent": "I", "caveats_bullets": ["Old", "Main", "Side"]}
    forked.ok("verify-generated")
    edit("side", ("set-section-intent", "--intent", "Other"))
    assert forked.switch("main").process("git", "merge", "side").status == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ours", "theirs", "merged"),
    [
        ("Tight\nEven", "Loose\nEven", None),
        ("Tight\nEven", "Even", None),
        ("Even\nTight", "Loose\nEven", None),
        ("Tight\nEven", "Tight\nEven\nDry", ["Tight", "Even", "Dry"]),
        ("Tight\nEven", "Taut\nLevel", ["Tight", "Level"]),
        ("Taut\nEven\nDry", "Taut\nEven\nWarm", ["Taut", "Even", "Dry", "Warm"]),
    ],
)
def test_two_rewordings_of_one_bullet_conflict(forked, tmp_path, ours, theirs, merged):
    def set_bullets(text):
        (tmp_path / "why").write_text(text)
        forked.ok("set-section-rationale", "--section", "warp", "--bullets-file", tmp_path / "why")
        forked.commit()

    forked.ok("add-section", "--section", "warp", "--title", "Warp")
    set_bullets("Taut\nEven")
    forked.switch("-c", "other")
    set_bullets(theirs)
    forked.switch("main")
    set_bullets(ours)
    status = forked.process("git", "merge", "--no-edit", "other").status
    assert status == (1 if merged is None else 0)
    if merged:
        assert json.loads(forked.read(STORE))["sections"]["warp"]["rationale_bullets"] == merged
