"""mnemo in each agent's settings, and what `doctor` says of them."""

import json

import pytest

from harness import PROJECT
from mnemo.setup.hooks.known_agents import AGENTS

GEMINI = ".gemini/settings.json"


def agent_lines(repo):
    checks = json.loads(repo.mnemo("doctor", "--json").out)["checks"]
    return [f"{line['status']} {line['message']}" for line in checks if line["topic"] == "agent"]


@pytest.mark.parametrize("name", AGENTS)
def test_installing_and_uninstalling(docs, name):
    before = docs.files()
    assert agent_lines(docs) == []
    assert AGENTS[name].caveat in docs.ok("install-hooks", "--agent", name).out
    assert "already" in docs.ok("install-hooks", "--agent", name).out
    (line,) = agent_lines(docs)
    assert line.startswith("ok") and len(json.loads(docs.read(AGENTS[name].settings))["hooks"]) == 3
    docs.ok("uninstall-hooks", "--agent", name)
    assert docs.files() == before


@pytest.mark.parametrize("name", ["claude", "codex", "gemini"])
def test_the_hooks_of_an_earlier_release_are_completed_and_removed(docs, name):
    released = (PROJECT / f"tests/released/c94e0f7/agent-hooks/{name}.json").read_text("utf-8")
    agent = AGENTS[name]
    assert (
        "does not run mnemo at SessionStart"
        in agent_lines(docs.write({agent.settings: released}))[0]
    )
    docs.ok("install-hooks", "--agent", name)
    assert agent_lines(docs)[0].startswith("ok")
    # Codex would ask for new trust in a hook that changed. Gemini's must run in PowerShell.
    stop = json.loads(docs.read(agent.settings))["hooks"][agent.stop]
    assert (stop == json.loads(released)["hooks"][agent.stop]) == (name != "gemini")
    assert "||" not in docs.read(agent.settings) or name != "gemini"
    for text in (docs.read(agent.settings), released):
        docs.write({agent.settings: text}).ok("uninstall-hooks", "--agent", name)
        assert agent.settings not in docs.files()


def test_comments_stay(docs):
    own = '{\n  // Ours.\n  "ui": {"theme": "a//b"} /* dark */\n}\n'
    docs.write({GEMINI: own}).ok("install-hooks", "--agent", "gemini")
    assert agent_lines(docs)[0].startswith("ok")
    docs.ok("uninstall-hooks", "--agent", "gemini")
    assert docs.read(GEMINI) == own


def test_doctor_names_what_keeps_an_agent_unchecked(docs):
    path = AGENTS["claude"].settings
    assert "does not run mnemo" in agent_lines(docs.write({path: "{}"}))[0]
    assert "cannot read" in agent_lines(docs.write({path: "{"}))[0]
    docs.write({path: '{"disableAllHooks": true}'}).ok("install-hooks", "--agent", "claude")
    assert "`disableAllHooks`" in agent_lines(docs)[0]


@pytest.mark.parametrize(
    "hooks", ["[]", '{"Stop": "x"}', '{"Stop": ["x"]}', '{"Stop": [{"hooks": 1}]}']
)
def test_settings_of_another_shape_are_left_alone(docs, hooks):
    docs.write({AGENTS["claude"].settings: f'{{"hooks": {hooks}}}'})
    assert "unknown shape" in docs.fails(2, "install-hooks", "--agent", "claude")
    assert agent_lines(docs)[0].startswith("warn")


def test_a_teammate_without_mnemo_is_told_as_the_session_starts(docs):
    docs.ok("install-hooks", "--agent", "claude")
    (group,) = json.loads(docs.read(AGENTS["claude"].settings))["hooks"]["SessionStart"]
    result = docs.process("/bin/sh", "-c", group["hooks"][0]["command"], env={"PATH": "/nowhere"})
    assert result.status == 1 and "pipx install" in result.err


def test_settings_that_git_ignores_are_pointed_out(docs):
    assert (
        "git add --force"
        in docs.commit({".gitignore": ".claude/\n"}).ok("install-hooks", "--agent", "claude").out
    )
