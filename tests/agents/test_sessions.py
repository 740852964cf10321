"""A whole session is judged, each agent is answered in its own form, and none is trapped."""

import io
import json
import sys
from unittest import mock

import pytest

from harness import CONFIG, GUIDE, SELVEDGE, TOML, WORKSPACE, Repo

FAULT = "\nSee §42.\n"
CURSOR = {"conversation_id": "c", "status": "completed", "loop_count": 0, "cwd": None}
COPILOT_EDIT = {"tool_name": "Edit", "tool_result": {"result_type": "success"}}


def send(repo, name, *arguments, env=None, **fields):
    event = {
        "hook_event_name": name,
        "session_id": "s",
        "cwd": str(repo.root),
        "stop_hook_active": False,
    } | fields
    with mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(event).encode()))):
        answer = json.loads(repo.ok("agent-hook", *(arguments or ["claude"]), env=env).out)
    assert "could not check" not in answer.get("systemMessage", "")
    return answer


@pytest.fixture
def started(docs):
    assert send(docs, "SessionStart") == {}
    return docs


def test_a_commit_that_skipped_the_hook_is_raised_once(started):
    base = started.git("rev-parse", "HEAD")[:12]
    started.edit("SPEC.md", "## 3.", "## 4.").commit()
    assert f"mnemo fix --apply --base {base}" in send(started, "Stop")["reason"]
    assert "left 1 reject" in send(started, "Stop", stop_hook_active=True)["systemMessage"]
    assert send(started, "Stop") == {}


def test_so_is_one_that_was_made_under_another_name_and_pushed(started):
    started.append("docs/guide.md", FAULT)
    started.process("git", "commit", "-qam", "x", env={"GIT_COMMITTER_EMAIL": "bot@example.com"})
    started.git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert "§42" in send(started, "Stop")["reason"]


def test_so_is_the_first_commit_of_a_repository(repo):
    send(repo, "SessionStart")
    assert "§42" in send(repo.commit(WORKSPACE | {"docs/guide.md": FAULT}), "Stop")["reason"]


def test_a_session_that_is_resumed_keeps_its_base(started):
    send(started.append("docs/guide.md", FAULT).commit(), "SessionStart", source="compact")
    assert "§42" in send(started, "Stop")["reason"]


def test_what_is_frozen_since_a_commit_of_the_session_counts_too(started):
    started.append("LOG.md", "- Round 3 (dye):\n  - Use madder root.\n").commit()
    assert (
        "frozen-ledger"
        in send(started.edit("LOG.md", "  - Use madder root.\n", ""), "Stop")["reason"]
    )


def test_edits_from_before_the_session_are_not_the_agents(docs):
    send(docs.append("docs/guide.md", "\n§41\n").edit("LOG.md", SELVEDGE, ""), "SessionStart")
    assert send(docs, "Stop") == {}
    edit = {"tool_input": {"file_path": "LOG.md"}}
    assert send(docs.append("LOG.md", "- Round 3 (dye):\n"), "PostToolUse", **edit) == {}
    assert "Wool" in send(docs.edit("LOG.md", "Wool", "Silk"), "PostToolUse", **edit)["reason"]
    reason = send(docs.append("docs/guide.md", FAULT).commit(), "Stop")["reason"]
    assert "§42" in reason and "§41" not in reason


def test_switching_to_another_branch_blames_nobody(docs):
    docs.switch("-c", "old").commit({"docs/guide.md": GUIDE + "\n§41\n"}).switch("main")
    send(docs.append("LOG.md", "- Round 3 (dye):\n").commit(), "SessionStart")
    assert send(docs.switch("old"), "Stop") == {}
    reason = send(docs.append("docs/guide.md", FAULT).commit(), "Stop")["reason"]
    assert "§42" in reason and "§41" not in reason and "Round 3" not in reason


@pytest.mark.parametrize("how", ["--rebase", "--no-rebase"])
@pytest.mark.parametrize("committer", ["other@example.com", "test@example.com"])
def test_a_pull_brings_nothing_of_the_agents(docs, tmp_path, how, committer):
    clone = docs.clone(tmp_path / "clone")
    send(clone.commit({"docs/before.md": "§40\n"}), "SessionStart")
    docs.write({"docs/guide.md": GUIDE + "\n§41\n"}).edit("LOG.md", SELVEDGE, "")
    docs.process("git", "commit", "-qam", "x", env={"GIT_COMMITTER_EMAIL": committer})
    clone.commit({"docs/own.md": FAULT}).git("pull", "-q", how)
    (finding,) = send(clone, "Stop")["reason"].splitlines()[1:]
    assert "§42" in finding


def test_the_user_hears_of_an_amendment_even_if_it_answers_our_block(started):
    assert send(started.edit("LOG.md", SELVEDGE, ""), "Stop")["decision"] == "block"
    started.ok("amend", "Round 1", "--reason", "Tidy")
    answer = send(started.commit(), "Stop", stop_hook_active=True)
    assert list(answer) == ["systemMessage"] and "Round 1" in answer["systemMessage"]
    assert send(started, "Stop") == {}


@pytest.mark.parametrize(
    ("flags", "blocks"),
    [
        ([False, True, True, False], [True, False, False, True]),
        ([True, True, True], [True, False, False]),
        ([False] * 4, [True, True, True, False]),
        ([None] * 3, [True, False, True]),
    ],
    ids=["honest", "another hook blocked first", "always a new turn", "no word"],
)
def test_our_own_guard_ends_every_loop(docs, flags, blocks):
    docs.append("docs/guide.md", FAULT)
    assert ["decision" in send(docs, "Stop", stop_hook_active=flag) for flag in flags] == blocks


def test_with_no_place_for_a_record_the_agent_is_not_trapped(docs):
    docs.append("docs/guide.md", FAULT).write({".git/mnemo/sessions": "in the way"})
    assert "decision" in send(docs, "Stop")
    assert list(send(docs, "Stop", stop_hook_active=True)) == ["systemMessage"]


@pytest.mark.parametrize(
    ("fields", "is_sent_back"),
    [
        ({"permission_mode": "plan"}, False),
        ({"background_tasks": [{"type": "subagent", "status": "running"}]}, False),
        ({"background_tasks": [{"type": "shell", "status": "running"}]}, True),
        ({"conversation_id": "c", "status": "aborted"}, False),
    ],
)
def test_only_finished_work_is_judged(docs, fields, is_sent_back):
    assert bool(send(docs.append("docs/guide.md", FAULT), "Stop", **fields)) == is_sent_back


def test_other_events_get_no_answer(docs):
    assert send(docs.append("docs/guide.md", FAULT), "PreToolUse") == {}


@pytest.mark.parametrize("named", ["cursor", "claude"])
def test_cursor_is_known_by_its_shape(docs, tmp_path, named):
    fields = CURSOR | {"workspace_roots": [str(tmp_path), str(docs.root)]}
    docs.edit("LOG.md", SELVEDGE, "")
    edit = {"tool_input": {"file_path": str(docs.root / "LOG.md")}}
    assert list(send(docs, "postToolUse", named, **fields, **edit)) == ["additional_context"]
    assert list(send(docs, "stop", named, **fields)) == ["followup_message"]
    assert "followup_message" not in send(docs, "stop", named, **fields | {"loop_count": 1})


def test_copilot_is_known_by_its_shape_in_both_spellings(docs):
    docs.edit("LOG.md", SELVEDGE, "")
    assert list(send(docs, "PostToolUse", **COPILOT_EDIT, tool_input={"path": "LOG.md"})) == [
        "additionalContext"
    ]
    assert list(send(docs, None, sessionId="s", toolName="edit", toolArgs={"path": "LOG.md"})) == [
        "additionalContext"
    ]
    assert send(docs, None, sessionId="s", stopReason="end_turn")["decision"] == "block"


def test_an_agent_that_runs_both_hooks_hears_once(docs):
    docs.ok("install-hooks", "--agent", "copilot")
    docs.append("docs/guide.md", FAULT)
    assert send(docs, "Stop", "claude", stop_reason="end_turn") == {}
    assert "decision" in send(docs, "Stop", "copilot", stop_reason="end_turn")
    assert "decision" in send(docs, "Stop", "claude", session_id="other")


def test_only_the_files_of_a_patch_are_blamed(docs):
    docs.edit("LOG.md", SELVEDGE, "")
    patch = "*** Begin Patch\n*** Update File: SPEC.md\n@@\n-a\n+b\n{}*** End Patch\n"
    for more, is_told in (("", False), ("*** Update File: LOG.md\n", True)):
        given = {"command": patch.format(more)}
        assert (
            bool(send(docs, "PostToolUse", "codex", tool_name="apply_patch", tool_input=given))
            == is_told
        )


def test_an_edit_is_excused_by_another_file_and_one_outside_is_passed_over(docs, tmp_path):
    log = docs.read("LOG.md")
    docs.write({"docs/archive.md": log, "LOG.md": "# Log\n"})
    for file in ("LOG.md", str(tmp_path / "plan.md")):
        assert send(docs, "PostToolUse", tool_input={"file_path": file}) == {}


@pytest.mark.parametrize("has_own_config", [False, True])
def test_an_agent_in_a_submodule_is_judged_by_its_project(docs, has_own_config):
    inner = Repo(docs.root / "vendor/lib", "--initial-branch=main")
    inner.commit({TOML: ""} if has_own_config else {})
    docs.commit().edit("LOG.md", SELVEDGE, "")
    for project, is_sent_back in ((docs, True), (inner, not has_own_config)):
        answer = send(
            docs, "Stop", cwd=str(inner.root), env={"CLAUDE_PROJECT_DIR": str(project.root)}
        )
        assert bool(answer) == is_sent_back


def test_a_session_goes_on_in_the_worktree_that_it_enters(started):
    started.git("worktree", "add", "-q", ".claude/worktrees/w")
    tree = Repo(started.root / ".claude/worktrees/w").append("docs/guide.md", FAULT).commit()
    assert "§42" in send(tree, "Stop", env={"CLAUDE_PROJECT_DIR": str(started.root)})["reason"]


def test_the_users_message_is_logged_too(docs):
    docs.write({TOML: CONFIG + '[rules]\nbroken-link = "off"\n'})
    event = {"hook_event_name": "stop", "workspace_roots": [str(docs.root)], **CURSOR}
    assert (
        "please review"
        in docs.process("mnemo", "agent-hook", "cursor", input=json.dumps(event)).err
    )


def test_with_no_configuration_a_session_outlasts_a_change_of_folder(repo):
    send(repo.commit({"docs/a.md": "# A\n"}), "SessionStart")
    repo.commit({"docs/a.md": "[b](b.md)\n"})
    assert "b.md" in send(repo, "Stop", cwd=str(repo.root / "docs"))["reason"]


@pytest.mark.parametrize("is_shared", [True, False])
def test_amending_a_commit_that_others_have_seen_unfreezes_nothing(docs, is_shared):
    docs.append("LOG.md", "- Round 3 (dye):\n  - Use madder root.\n").commit()
    if is_shared:
        docs.git("tag", "v3")
    send(docs, "SessionStart")
    docs.edit("LOG.md", "  - Use madder root.\n", "").git("commit", "-qa", "--amend", "--no-edit")
    reason = send(docs, "Stop").get("reason", "")
    assert ("reject[frozen-ledger]" in reason) == is_shared and "merge" not in reason


def test_an_old_fault_stays_old_when_its_commit_is_undone(docs):
    send(docs.append("docs/guide.md", FAULT).commit(), "SessionStart")
    docs.git("reset", "--soft", "HEAD~")
    assert send(docs, "Stop") == {}


def test_an_uncommitted_fault_stays_old_when_its_file_moves(docs):
    send(docs.append("docs/guide.md", FAULT), "SessionStart")
    assert send(docs.move("docs/guide.md", "docs/manual.md"), "Stop") == {}


def test_a_commit_that_a_subagent_made_in_another_worktree_is_the_sessions(started, tmp_path):
    started.git("worktree", "add", "-q", "-b", "task", tmp_path / "task")
    Repo(tmp_path / "task").append("docs/guide.md", FAULT).commit()
    started.git("merge", "-q", "task")
    assert "§42" in send(started, "Stop")["reason"]


def test_the_agent_hears_of_a_path_that_its_rebase_made_stale(repo):
    repo.commit({TOML: "[mentions]\n", "docs/style.md": "# Style\n"}).switch("-c", "side")
    repo.commit({"NOTES.md": "Follow `docs/style.md`.\n"}).switch("main")
    send(repo.move("docs/style.md", "docs/voice.md").commit().switch("side"), "SessionStart")
    repo.git("rebase", "-q", "main")
    assert "docs/voice.md" in send(repo, "Stop")["reason"]
