"""Reading a hook's event, and wording the answer, in each coding agent's own form."""

import os
import re
from enum import Enum, auto
from typing import Any, NamedTuple

Json = dict[str, Any]


class Moment(Enum):
    START = auto()
    AFTER_EDIT = auto()
    STOP = auto()


# By the event's name, in lower case.
_MOMENTS = {
    "sessionstart": Moment.START,
    "posttooluse": Moment.AFTER_EDIT,
    "aftertool": Moment.AFTER_EDIT,
    "stop": Moment.STOP,
    "subagentstop": Moment.STOP,
    "afteragent": Moment.STOP,
}
# Copilot's events in camel case have no name. Each has a field that the others lack.
_NAME_BY_FIELD = {"toolName": "PostToolUse", "stopReason": "Stop", "source": "SessionStart"}
_COPILOT_FIELDS = ("sessionId", "tool_result", "stop_reason")
_PATH_FIELDS = ("file_path", "filePath", "path")
_FILE_IN_PATCH = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$"
# The background tasks that edit files and then end. A shell's, such as a server, may never end.
_WORKING_TASKS = ("subagent", "workflow")


class Event(NamedTuple):
    # A key of `AGENTS`.
    agent: str
    name: str
    # None for an event that mnemo has nothing to say to.
    moment: Moment | None
    session: str
    # The folders that the agent may be working in, the likeliest first.
    folders: list[str]
    # The files that the tool edited, where the event names them.
    files: list[str]
    # Whether some hook has sent the agent back in this turn. None if the agent does not say.
    is_continued: bool | None


class Reply(NamedTuple):
    for_agent: str = ""
    for_user: str = ""


def read_event(sent: Json, named_agent: str) -> Event:
    """Make sense of the JSON that an agent sent. `named_agent` is the one that the hook is for."""
    name = sent.get("hook_event_name") or _name_by_fields(sent)
    moment = _MOMENTS.get(name.lower())
    if moment == Moment.STOP and not _has_finished(sent):
        moment = None
    folders = [folder for folder in (sent.get("cwd"), *_workspace_roots(sent)) if folder] or ["."]
    session = sent.get("conversation_id") or sent.get("session_id") or sent.get("sessionId")
    agent = _sender(sent, name, named_agent)
    # Cursor's own count runs on through a conversation, so it says nothing of this turn.
    is_continued = None if agent == "cursor" else sent.get("stop_hook_active")
    files = [os.path.join(folders[0], file) for file in _edited_files(sent)]
    return Event(agent, name, moment, str(session), folders, files, is_continued)


def _name_by_fields(sent: Json) -> str:
    for field, name in _NAME_BY_FIELD.items():
        if field in sent:
            return name
    raise ValueError("the event has no `hook_event_name`")


def _sender(sent: Json, name: str, named_agent: str) -> str:
    """Tell which agent sent an event, by its shape. Cursor and Copilot run Claude's hooks too."""
    if "conversation_id" in sent or "workspace_roots" in sent:
        return "cursor"
    if name in ("AfterAgent", "AfterTool"):
        return "gemini"
    if sent.get("tool_name") == "apply_patch" and "tool_result" not in sent:
        return "codex"
    if "permission_mode" not in sent and any(field in sent for field in _COPILOT_FIELDS):
        return "copilot"
    return named_agent


def _has_finished(sent: Json) -> bool:
    """Tell whether a stop is the end of some work, after which the agent could repair it."""
    if sent.get("permission_mode") == "plan" or sent.get("status") in ("aborted", "error"):
        return False
    for task in sent.get("background_tasks") or ():
        is_under_way = task.get("status") in (None, "running", "pending")
        if is_under_way and task.get("type") in _WORKING_TASKS:
            return False
    return True


def _workspace_roots(sent: Json) -> list[str]:
    """List the folders that Cursor has open. On Windows it writes `C:/src` as `/C:/src`."""
    roots = sent.get("workspace_roots") or ()
    return [re.sub(r"^/(?=[A-Za-z]:)", "", root) for root in roots]


def _edited_files(sent: Json) -> list[str]:
    """List the files that a tool's input names: in a field of their own, or inside a patch."""
    given = sent.get("tool_input") or sent.get("toolArgs")
    texts = [given]
    if isinstance(given, dict):
        for field in _PATH_FIELDS:
            if given.get(field):
                return [given[field]]
        texts = list(given.values())
    files = []
    for text in texts:
        if isinstance(text, str):
            files += re.findall(_FILE_IN_PATCH, text)
    return files


def as_answer(event: Event, reply: Reply) -> Json:
    """Return the JSON that gives a reply to this agent. An empty one lets it go on."""
    answer: Json = {}
    if reply.for_user:
        answer["systemMessage"] = reply.for_user
    text = reply.for_agent
    if not text:
        return answer
    if event.agent == "cursor":
        field = "followup_message" if event.moment == Moment.STOP else "additional_context"
        return answer | {field: text}
    # After an edit only Claude is blocked. The others would take the saved edit for a failed one.
    if event.moment == Moment.STOP or event.agent == "claude":
        return answer | {"decision": "block", "reason": text}
    if event.agent == "copilot":
        return answer | {"additionalContext": text}
    return answer | {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": text}}
