"""The baseline: audits pass old faults, and nothing new."""

import json

import pytest

from harness import STORE, TOML, store

BASELINE = "mnemosyne.baseline"
DEBT = {
    TOML: "",
    "old/a.md": "# A\n\nSome words on warps.\n\n[x](gone.md) [y](../b.md#gone)\n",
    "b.md": "# B\n\nSome words on wefts.\n\n[z](lost.md)\n",
}


@pytest.fixture
def debt(repo):
    repo.commit(DEBT).ok("baseline")
    return repo.commit()


def test_the_file_is_sorted_and_has_no_line_numbers(debt):
    assert [json.loads(line)[:3] for line in debt.read(BASELINE).splitlines()[1:]] == [
        ["b.md", "broken-link", "lost.md"],
        ["old/a.md", "broken-anchor", "../b.md#gone"],
        ["old/a.md", "broken-link", "gone.md"],
    ]
    assert "up to date" in debt.edit("b.md", "# B\n", "# B\n\nMore.\n").ok("baseline").out


def test_every_audit_passes_and_says_what_is_held_back(debt):
    report = debt.audit().is_clean()
    assert report.summary["inherited"] == 3 and "holds back 3 old findings" in report.notices[0]
    debt.report("check", "--all").is_clean()
    debt.report("check", env={"PRE_COMMIT": "1"}).is_clean()
    assert len(debt.report("validate-workspace", "--no-baseline").all) == 3


def test_one_more_of_the_same_fault_fails_and_the_new_line_is_blamed(debt):
    debt.edit("b.md", "# B\n", "# B\n\n[again](lost.md)\n").audit().rejects("broken-link b.md:3")


def test_another_link_is_not_excused_by_the_row_of_a_file_that_is_gone(debt):
    debt.commit({"b.md": None, "old/a.md": "# A\n", "c.md": "Read [the plan](lost.md).\n"})
    debt.audit().rejects("broken-link c.md")


@pytest.mark.parametrize(
    "files",
    [
        {"b.md": "# Moved\n", "c.md": DEBT["b.md"]},
        {"b.md": "# B\n\n[z](./lost.md)\n"},
        {"b.md": "# B\n\nNow in [other words](lost.md).\n"},
    ],
    ids=["moved, leaving a stub", "respelt", "reworded"],
)
def test_honest_work_keeps_the_audit_green(debt, files):
    debt.commit(files).audit().is_clean()


def test_all_asks_no_less_than_the_plain_check(debt):
    debt.append("b.md", "\n[w](new.md)\n").ok("baseline")
    debt.git("add", "-A")
    debt.report("check", "--all").rejects("broken-link b.md:7")
    debt.commit().report("check", "--all", "--base", "HEAD~").rejects("broken-link b.md:7")


def test_it_excuses_no_fault_that_a_commit_brings(debt):
    debt.append("b.md", "\n[w](new.md)\n").ok("baseline")
    report = debt.check().rejects("broken-link b.md").warns(f"policy-weakened {BASELINE}")
    assert "1 more fault (1 broken-link) in b.md" in report.text


def test_it_may_come_with_the_first_configuration_but_not_later_unseen(repo):
    repo.commit({path: text for path, text in DEBT.items() if path != TOML})
    assert "mnemo baseline" in repo.ok("init").out
    repo.ok("baseline")
    repo.check().is_clean()
    repo.write({BASELINE: None}).commit().ok("baseline")
    repo.check().warns("policy-weakened")


@pytest.mark.parametrize(("old", "new"), [("old", "deep/er"), ("b.md", "docs/c.md")])
def test_a_move_makes_no_fault_new(debt, old, new):
    assert BASELINE not in debt.ok("mv", old, new, "--force").err
    debt.check().is_clean()
    debt.commit().audit().is_clean()
    debt.ok("baseline")
    debt.check().is_clean()


def test_repairing_part_of_a_herd_keeps_the_audit_green(repo):
    links = "".join(f"[{n}](api/p{n}.md)\n\n" for n in range(6))
    repo.commit({TOML: "", "a.md": f"# A\n\n{links}"}).audit().warns("dangling-herd")
    repo.ok("baseline")
    repo.commit({f"api/p{n}.md": "# P\n" for n in range(5)}).audit().is_clean()


def test_prune_only_shrinks(debt):
    debt.edit("b.md", "lost.md", "other.md").commit()
    assert "1 repaired fault" in debt.audit().notices[1]
    debt.ok("baseline", "--prune")
    assert 'b.md", "broken-link' not in debt.read(BASELINE)
    debt.audit().rejects("broken-link b.md")
    debt.write({"old/a.md": "# A\n"}).ok("baseline", "--prune")
    assert BASELINE not in debt.files()


def test_an_unreadable_file_is_not_passed_in_silence(repo):
    repo.commit({TOML: "", "a.md": b"# Caf\xe9\n"}).ok("baseline")
    assert "1 file cannot be checked" in repo.audit().passes().notices[0]
    assert "cannot be read" in repo.mnemo("doctor").out


@pytest.mark.parametrize(
    ("line", "cause"), [("<<<<<<< HEAD\n", "merge conflict"), ('["a.md"]\n', "line 5 is not")]
)
def test_a_damaged_file_is_named_and_can_be_written_anew(debt, line, cause):
    assert cause in debt.append(BASELINE, line).fails(2, "validate-workspace")
    debt.check().rejects(f"unreadable {BASELINE}")
    debt.ok("baseline")
    debt.check().passes()


def test_a_file_that_windows_saved_is_read_and_keeps_its_form(debt):
    debt.write({BASELINE: debt.read(BASELINE).replace("\n", "\r\n").encode("utf-16")})
    debt.commit().audit().is_clean()
    assert "up to date" in debt.ok("baseline").out


def test_it_quotes_nothing_from_the_store(repo):
    repo.commit({TOML: "", STORE: store({"reed": {"impact_scope": ["hushed"]}})}).ok("baseline")
    assert "orphan-ref" in repo.read(BASELINE) and "hushed" not in repo.read(BASELINE)
    repo.commit().audit().is_clean()


def test_each_workspace_has_its_own(repo):
    repo.commit({f"sub/{path}": text for path, text in DEBT.items()}).ok("baseline", cwd="sub/old")
    assert '["b.md"' in repo.read(f"sub/{BASELINE}")
    repo.commit().report("validate-workspace", cwd="sub").is_clean()


def test_one_more_mention_of_a_path_that_is_gone_is_new(repo):
    repo.commit({TOML: "[mentions]\n", "a.md": "See `src/fire.py`.\n", "src/fire.py": "A = 1\n"})
    repo.commit({"src/fire.py": None}).ok("baseline")
    repo.commit().audit().is_clean()
    repo.commit({"b.md": "See `src/fire.py`.\n"}).audit().warns("stale-path")
