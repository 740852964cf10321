"""Reading a transcript a line at a time, and reporting what it shows."""

import io
import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Outcome
from mnemo.core.model.wording import join_with_and, plural, shorten
from mnemo.features.vault.presets.sync.transcripts.activity import Activity, Event, Kind, Row
from mnemo.features.vault.presets.sync.transcripts.claude import ClaudeReader
from mnemo.features.vault.presets.sync.transcripts.codex import CodexReader

_KNOWN_FORMS = "mnemo reads the JSON Lines that Claude Code and Codex keep of a session"
# As many as `json.detect_encoding` looks at.
_ENCODING_BYTES = 4


def filter_transcript(file: str) -> Outcome:
    """Return the user's messages, edited paths and commands of a transcript; `-` is standard input.

    Raise, with the cause, if it shows none of them.
    """
    activity = Activity()
    readers = (ClaudeReader(activity), CodexReader(activity))
    rows = _Rows()
    is_recognised = False
    with _open_text(file) as lines:
        for row in rows.parse(lines):
            if any(reader.read(row) for reader in readers):
                is_recognised = True
    if not is_recognised:
        raise MnemoError(
            f"{file} is not a transcript of a known form: {rows.describe()}", _KNOWN_FORMS
        )
    events = activity.events()
    if not events:
        message = f"{file} holds no message from the user, no edit and no command"
        raise MnemoError(message, "name the transcript of the session that did the work")

    report = [f"file: {file}"]
    report += [f"{name}: {value}" for name, value in activity.details.items()]
    report += map(_event_text, events)
    listed = [{"turn": event.turn, "kind": event.kind, "text": event.text} for event in events]
    data = {"file": file, **activity.details, "events": listed}
    return Outcome(_tally(events), tuple(report), data, remarks=tuple(rows.remarks()))


@contextmanager
def _open_text(file: str) -> Iterator[Iterable[str]]:
    """Open a file of UTF-8 or UTF-16 to be read by lines. It may end inside a character."""
    try:
        with open(sys.stdin.fileno() if file == "-" else file, "rb", closefd=file != "-") as binary:
            encoding = json.detect_encoding(binary.peek(_ENCODING_BYTES)[:_ENCODING_BYTES])
            yield io.TextIOWrapper(binary, encoding, errors="replace")
    except OSError as error:
        raise MnemoError(f"cannot read {file}: {error.strerror}") from None


class _Rows:
    """Parses JSON Lines, and keeps count of the lines that it has to pass over."""

    def __init__(self) -> None:
        self._first_row: Row | None = None
        self._damaged_count = 0
        self._first_damaged = 0
        self._is_cut_off = False

    def parse(self, lines: Iterable[str]) -> Iterator[Row]:
        for number, line in enumerate(lines, 1):
            if line.isspace():
                continue
            row = _parse_row(line)
            if row is not None:
                self._first_row = self._first_row or row
                yield row
            elif self._first_row is not None and not line.endswith("\n"):
                self._is_cut_off = True
            else:
                self._damaged_count += 1
                self._first_damaged = self._first_damaged or number

    def describe(self) -> str:
        """Say what the file holds, for one in which no row is of a known form."""
        if self._first_damaged:
            return f"line {self._first_damaged} is not a JSON object"
        if self._first_row is None:
            return "it is empty"
        keys = shorten(", ".join(self._first_row)) or "none"
        return f"no row is a message (the first has the keys: {keys})"

    def remarks(self) -> Iterator[str]:
        if self._damaged_count:
            yield (
                f"Passed over {plural(self._damaged_count, 'line')} with no JSON object, "
                f"from line {self._first_damaged}."
            )
        if self._is_cut_off:
            yield "Passed over the last line, which is cut off. The session may still be running."


def _parse_row(line: str) -> Row | None:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return row if isinstance(row, dict) else None


def _event_text(event: Event) -> str:
    """Return an event for people. Further lines are indented, so none passes for an event."""
    text = event.text.replace("\r\n", "\n").replace("\n", "\n    ")
    if event.kind == Kind.USER:
        return f"\n{event.turn}. user: {text}"
    return f"  {event.kind}: {text}"


def _tally(events: list[Event]) -> str:
    counts = Counter(event.kind for event in events)
    paths = {event.text for event in events if event.kind == Kind.EDIT}
    parts = [
        plural(counts[Kind.USER], "message"),
        plural(len(paths), "edited path"),
        plural(counts[Kind.COMMAND], "command"),
    ]
    return f"\n{join_with_and(parts)}."
