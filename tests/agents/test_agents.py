"""`check --worktree`, and the agents' hooks, by the events that their documentation gives."""

import json

import pytest

from harness import GUIDE, LOG, MNEMO, SELVEDGE, TOML, WORKSPACE

STOP = {"claude": "Stop", "codex": "Stop", "gemini": "AfterAgent"}


def answer(repo, agent, name, *arguments, cwd=".", **fields):
    event = {"hook_event_name": name, "session_id": "s", "cwd": str(repo.root / cwd)} | fields
    result = repo.process(*MNEMO, "agent-hook", agent, *arguments, input=json.dumps(event))
    assert result.status == 0, result
    return json.loads(result.out)


def test_the_worktree_is_blamed_only_for_its_edits(docs):
    docs.commit({"docs/guide.md": GUIDE + "\n§41\n"}).write({"docs/new.md": "§42\n"})
    assert "--worktree" in docs.report("check").passes().notices[0]
    docs.report("check", "--worktree").rejects("orphan-ref docs/new.md")
    docs.report("check", "--worktree", "--base", "HEAD~").rejects(
        "orphan-ref docs/guide.md", "orphan-ref docs/new.md"
    )
    assert docs.commit().report("check").notices == ["nothing is staged"]


@pytest.mark.slow
@pytest.mark.parametrize("agent", STOP)
def test_the_agent_is_sent_back_once(docs, agent):
    assert answer(docs, agent, STOP[agent]) == {}
    first = answer(docs.edit("SPEC.md", "## 3.", "## 4."), agent, STOP[agent], cwd="docs")
    assert first["decision"] == "block" and "mnemo fix --apply" in first["reason"]
    assert list(answer(docs, agent, STOP[agent], stop_hook_active=True)) == ["systemMessage"]


def test_a_warning_is_told_once_a_session_and_a_weakening_to_the_user(docs):
    docs.append("docs/guide.md", "\n[a][b]\n").append(TOML, '[rules]\nbroken-link = "off"\n')
    first = answer(docs, "claude", "Stop")
    assert "undefined-label" in first["reason"] and "policy-weakened" in first["systemMessage"]
    assert answer(docs, "claude", "Stop") == {}
    assert answer(docs, "claude", "Stop", session_id="next") == first


def test_many_findings_take_a_few_lines(docs):
    reason = answer(docs.write({"docs/a.md": "§42\n\n" * 500}), "claude", "Stop")["reason"]
    assert len(reason) < 3000 and "492 more" in reason


def test_frozen_text_is_reported_straight_after_the_edit(docs):
    docs.edit("LOG.md", SELVEDGE, "").append("docs/guide.md", "\n§42\n")
    edit = {"file_path": str(docs.root / "LOG.md")}
    reason = answer(docs, "claude", "PostToolUse", tool_input=edit)["reason"]
    assert "selvedge" in reason and "§42" not in reason and "mnemo amend" not in reason
    assert answer(docs, "claude", "PostToolUse", tool_input={"file_path": "docs/guide.md"}) == {}
    for agent, name, given in (
        ("gemini", "AfterTool", edit),
        ("codex", "PostToolUse", {"command": "*** Begin Patch"}),
    ):
        assert answer(docs, agent, name, tool_input=given) == {
            "hookSpecificOutput": {"hookEventName": name, "additionalContext": reason}
        }


def test_a_failure_reaches_the_user_and_never_traps_the_agent(docs):
    assert "invalid TOML" in answer(docs.write({TOML: "["}), "claude", "Stop")["systemMessage"]
    assert list(answer(docs, "claude", "Stop", cwd="gone")) == ["systemMessage"]
    assert "could not check" in docs.process(*MNEMO, "agent-hook", "claude", input="{").out
    assert docs.mnemo("agent-hook", "nobody").status == 1


@pytest.mark.parametrize(
    ("agent", "path"),
    [
        ("claude", ".claude/settings.json"),
        ("codex", ".codex/hooks.json"),
        ("gemini", ".gemini/settings.json"),
    ],
)
def test_settings_are_joined_and_their_command_works(repo, agent, path):
    own = (
        json.dumps(
            {
                "model": "é",
                "hooks": {STOP[agent]: [{"hooks": [{"type": "command", "command": "say"}]}]},
            },
            indent=4,
            ensure_ascii=False,
        )
        + "\n"
    )
    repo.commit({f"my loom/{name}": text for name, text in WORKSPACE.items()} | {path: own})
    for _round in range(2):
        repo.ok("install-hooks", "--agent", agent, cwd="my loom")
    _, added = json.loads(repo.read(path))["hooks"][STOP[agent]]
    event = json.dumps({"hook_event_name": STOP[agent], "cwd": str(repo.root)})
    repo.write({"my loom/LOG.md": LOG.replace(SELVEDGE, "")})
    assert (
        "frozen-ledger" in repo.process("sh", "-c", added["hooks"][0]["command"], input=event).out
    )
    repo.ok("uninstall-hooks", "--agent", agent, cwd="my loom")
    assert repo.read(path) == own


def test_settings_that_cannot_be_read_are_left_alone(docs):
    docs.write({".claude/settings.json": "{ // mine\n}"})
    assert "cannot read" in docs.fails(2, "install-hooks", "--agent", "claude")
