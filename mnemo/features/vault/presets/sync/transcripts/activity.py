"""What a session's transcript shows: the user's messages, and the work that followed each."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import Any, NamedTuple

from mnemo.core.model.secrets import redacted
from mnemo.core.model.wording import shorten

# One line of a transcript, or an object inside it.
Row = dict[str, Any]

_MAX_DESCRIPTION_LENGTH = 200
# `PGPASSWORD='two words'`, `password: hunter2` or `--password hunter2`.
_LABELLED_PASSWORD = (
    r"(?i)(?P<label>pass(?:wd|word|phrase)[\"']?[ \t]*[:=][ \t]*|--password )"
    r"(?:'[^'\n]*'|\"[^\"\n]*\"|\S+)"
)


class Kind(StrEnum):
    """The values are the words that the output shows."""

    USER = "user"
    EDIT = "edit"
    COMMAND = "command"
    AGENT = "agent"


class Event(NamedTuple):
    # How many messages the user had sent by then.
    turn: int
    kind: Kind
    text: str
    # For an edit, the id of the tool call that made it.
    call: str = ""


class Activity:
    """Collects a session's events in order, with their secrets masked."""

    def __init__(self) -> None:
        # What a manifest also needs, under its names: `session_id`, `cwd` and the two times.
        self.details: dict[str, str] = {}
        self._turn = 0
        self._events: list[Event] = []
        self._failed_calls: set[str] = set()

    def add_details(self, *, session_id: str = "", cwd: str = "", time: str = "") -> None:
        """Keep the first id, folder and time that the transcript gives, and the latest time."""
        for name, value in (("session_id", session_id), ("cwd", cwd), ("started_at", time)):
            if value and name not in self.details:
                self.details[name] = shorten(value, _MAX_DESCRIPTION_LENGTH)
        if time > self.details.get("ended_at", ""):
            self.details["ended_at"] = shorten(time)

    def add_message(self, typed: str) -> None:
        """Start a turn with what the user typed, unless that is blank."""
        if text := typed.strip():
            self._turn += 1
            self._events.append(Event(self._turn, Kind.USER, _masked(text)))

    def add_edit(self, path: str, call: str) -> None:
        if path:
            self._events.append(Event(self._turn, Kind.EDIT, redacted(path), call))

    def add_command(self, description: str, command: str) -> None:
        """Add a command by its description or, if it has none, by its first line."""
        first_line, _, _ = command.strip().partition("\n")
        self._add_described(Kind.COMMAND, description or first_line)

    def add_agent(self, description: str) -> None:
        """Add a task that was handed to another agent."""
        self._add_described(Kind.AGENT, description)

    def _add_described(self, kind: Kind, description: str) -> None:
        if text := shorten(_masked(description), _MAX_DESCRIPTION_LENGTH):
            self._events.append(Event(self._turn, kind, text))

    def mark_failed(self, call: str) -> None:
        """Note that a tool call failed or was refused, so that it edited nothing."""
        if call:
            self._failed_calls.add(call)

    def events(self) -> list[Event]:
        """Return the events without the failed edits, and without the repeats within a turn."""
        kept = []
        for event in self._events:
            if event.call not in self._failed_calls:
                kept.append(event._replace(call=""))
        return list(dict.fromkeys(kept))


def _masked(text: str) -> str:
    """Mask the secrets in a text, and whatever it calls a password.

    The `secret` rule lets a short or plain value pass, since it must not reject a placeholder.
    Here it costs nothing to hide one.
    """
    return re.sub(_LABELLED_PASSWORD, r"\g<label>********", redacted(text))


def text_at(row: Row, key: str) -> str:
    """Return a key's string, or "". No transcript's format is published, so no shape is assumed."""
    value = row.get(key)
    if not isinstance(value, str):
        return ""
    # An agent that cuts a text inside an emoji leaves half of it, which has no UTF-8.
    return value.encode(errors="replace").decode()


def object_at(row: Row, key: str) -> Row:
    """Return a key's object, or an empty one."""
    value = row.get(key)
    return value if isinstance(value, dict) else {}


def blocks_at(row: Row, key: str) -> Iterator[Row]:
    """Yield the blocks of a message's content. A plain string is one block of text."""
    content = row.get(key)
    if not isinstance(content, list):
        content = [content]
    for block in content:
        if isinstance(block, str):
            yield {"type": "text", "text": block}
        elif isinstance(block, dict):
            yield block
