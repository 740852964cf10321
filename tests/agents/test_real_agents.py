"""The real agents, against a scripted model. `ci/real-agents.sh` installs them and runs this."""

import json
import os
import sys
from pathlib import Path

import pytest

from harness import SELVEDGE

AGENTS = ["claude", "codex", "gemini", "copilot"]
BREAK_A_LINK = "echo '[a](gone.md)' >> docs/guide.md"
SENT_BACK = "Repair what you caused"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif("REAL_AGENTS" not in os.environ, reason="run ci/real-agents.sh"),
]


def run_agent(repo, home, agent, steps, hooks=()):
    """Give what the model was sent in each request after its last step."""
    for name in hooks or [agent]:
        repo.ok("install-hooks", "--agent", name)
    script = Path(__file__).with_name("scripted_model.py")
    command = ["unshare", "--net", "--map-root-user", sys.executable, script, agent, home.root]
    path = os.environ["REAL_AGENTS"] + os.pathsep + os.environ["PATH"]
    result = repo.commit().process(*command, json.dumps(steps), env={"PATH": path})
    assert result.status == 0, result.err
    run = json.loads(result.out)
    assert run["status"] == 0, run["output"]
    return run["after_steps"]


def assert_sent_back_once(requests):
    wanted_to_stop, after_being_sent_back = requests
    assert SENT_BACK not in wanted_to_stop
    assert SENT_BACK in after_being_sent_back and "docs/gone.md" in after_being_sent_back


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize(
    "command",
    [BREAK_A_LINK, f"{BREAK_A_LINK} && git commit -qam x --no-verify"],
    ids=["edit", "commit"],
)
def test_a_broken_link_sends_it_back_once(docs, home, agent, command):
    assert_sent_back_once(run_agent(docs, home, agent, [{"run": command}]))


@pytest.mark.parametrize("agent", AGENTS)
def test_sound_work_is_let_go(docs, home, agent):
    assert len(run_agent(docs, home, agent, [{"run": "echo More. >> docs/guide.md"}])) == 1


@pytest.mark.parametrize("agent", AGENTS)
def test_it_hears_of_frozen_text_straight_after_the_edit(docs, home, agent):
    steps = [{"edit": ["LOG.md", SELVEDGE.rstrip("\n"), "  - It is hemmed."]}]
    assert "changed text that is frozen" in run_agent(docs, home, agent, steps)[0]


@pytest.mark.parametrize("hooks", [["claude"], ["claude", "copilot"]], ids="+".join)
def test_copilot_also_runs_claudes_hooks(docs, home, hooks):
    requests = run_agent(docs, home, "copilot", [{"run": BREAK_A_LINK}], hooks)
    assert_sent_back_once(requests)
    assert requests[1].count(SENT_BACK) == 1
