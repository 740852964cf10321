"""Reading Codex's transcript, which it calls a rollout."""

import json
import re

from mnemo.features.vault.presets.sync.transcripts.activity import (
    Activity,
    Row,
    blocks_at,
    object_at,
    text_at,
)

# Codex sends its own context as the user's, in blocks that are one element or the project's rules.
_ADDED_BLOCK = re.compile(
    r"(?s)<(\w+_\w+|skill)[ >].*</\1>|</?image\b[^>]*>|# AGENTS\.md instructions.*"
)
_PATCHED_PATH = re.compile(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)")


class CodexReader:
    """Adds the rows of a Codex transcript to an `Activity`."""

    def __init__(self, activity: Activity) -> None:
        self._activity = activity
        self._patch_calls: set[str] = set()

    def read(self, row: Row) -> bool:
        """Add what a row shows, and tell whether it is one of Codex's."""
        payload = object_at(row, "payload")
        kind = text_at(row, "type")
        if not payload or kind not in ("session_meta", "response_item"):
            return False
        self._activity.add_details(time=text_at(row, "timestamp"))
        call = text_at(payload, "call_id")
        if kind == "session_meta":
            cwd = text_at(payload, "cwd")
            self._activity.add_details(session_id=text_at(payload, "id"), cwd=cwd)
        elif text_at(payload, "role") == "user":
            self._add_typed(payload)
        elif "output" not in payload:
            self._add_tool_call(payload, call)
        elif call in self._patch_calls and "Success" not in str(payload["output"]):
            self._activity.mark_failed(call)
        return True

    def _add_typed(self, message: Row) -> None:
        texts = [text_at(block, "text").strip() for block in blocks_at(message, "content")]
        typed = [text for text in texts if text and not _ADDED_BLOCK.fullmatch(text)]
        self._activity.add_message("\n".join(typed))

    def _add_tool_call(self, payload: Row, call: str) -> None:
        """Add the paths of a patch, given to its own tool or to a shell, or else a command."""
        arguments = _arguments_of(payload)
        command = text_at(arguments, "cmd") or _command_in(arguments)
        patch = text_at(payload, "input") or text_at(arguments, "input") or command
        if paths := _PATCHED_PATH.findall(patch):
            self._patch_calls.add(call)
            for path in paths:
                self._activity.add_edit(path.strip(), call)
        else:
            self._activity.add_command("", command)


def _arguments_of(payload: Row) -> Row:
    """Return a tool call's arguments, which are JSON inside a string."""
    try:
        arguments = json.loads(text_at(payload, "arguments"))
    except (ValueError, RecursionError):
        return {}
    return arguments if isinstance(arguments, dict) else {}


def _command_in(arguments: Row) -> str:
    """Return the `command` argument as one text. `["bash", "-lc", "make"]` gives `make`."""
    words = [text_at(block, "text") for block in blocks_at(arguments, "command")]
    if words[1:2] in (["-c"], ["-lc"]):
        words = words[2:]
    return " ".join(words)
