"""Which hook events `agent-hook` answers."""

import io
import json
import sys

import pytest


@pytest.mark.parametrize(
    ("event", "is_answered"),
    [
        ("Stop", True),
        ("SubagentStop", True),
        ("AfterAgent", True),
        ("PostToolUse", True),
        ("AfterTool", True),
        ("SessionStart", False),
    ],
)
def test_only_the_events_after_work_are_answered(docs, monkeypatch, event, is_answered):
    docs.edit("LOG.md", "Twelve ends", "Ten ends")
    given = json.dumps({"hook_event_name": event, "tool_input": {"file_path": "LOG.md"}})
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given.encode())))
    assert ("frozen-ledger" in docs.ok("agent-hook", "claude").out) == is_answered
