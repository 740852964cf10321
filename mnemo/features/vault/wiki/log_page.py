"""A wiki's log as a page: where its newest entry is, and where the next one goes."""

import re
from collections import Counter
from datetime import date, datetime, timedelta
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.text import Lines
from mnemo.features.ledger.names import frozen_entries
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.features.vault.wiki.log_forms import LogForm
from mnemo.features.vault.wiki.rows import header_of, is_table_row
from mnemo.prose.dates import possible_days
from mnemo.prose.entries import DATED
from mnemo.prose.entry_openings import opening_id

_FIRST_ENTRY = "## [2026-05-04] ingest | Title"
_MARKER = r"#+|[-*+] |\|"
_TIME = r"[0-9]{2}:[0-9]{2}"
_SAYS_NEWEST_FIRST = r"(?i)(?:newest|latest|recent)\b[^.\n]{0,30}(?:first|top)|reverse chrono"
_MONTH_FORMATS = ("%Y-%m", "%B %Y")
# What follows a closing rule is a footer if it has no more lines than this.
_MAX_FOOTER_LINES = 3


class _Entry(NamedTuple):
    day: date
    # Such as `09:30`, or "".
    time: str
    # Its lines, counted from 0. `end` is the line after its last.
    start: int
    end: int


class LogPage:
    def __init__(self, workspace: Workspace, path: str, note: NoteFile) -> None:
        """Read the log at `path`, whose text is `note`. Raise if its entries cannot be told."""
        if failure := workspace.failure(path):
            raise MnemoError(f"cannot read {note.name}: {failure.cause}")
        if any(miss.kind == "log" for miss in workspace.doc(path).unprotected):
            raise MnemoError(
                f"no entry of {note.name} starts with its date, so their form is not known",
                f"write one by hand, such as `{_FIRST_ENTRY}`",
            )
        self._note = note
        self._lines = note.lines
        self._now = datetime.now().astimezone()
        self._entries = self._read_entries(workspace, path)

    def _read_entries(self, workspace: Workspace, path: str) -> list[_Entry]:
        """Return the entries of the commonest form from the top down, less plans for later days."""
        positions = Lines(workspace.text(path))
        tomorrow = self._now.date() + timedelta(days=1)
        # By its first line, each entry's date as written and the line after its last.
        dated = {}
        for _, entry in frozen_entries(workspace, path, with_drafts=True):
            if entry.kind == DATED:
                start, _ = positions.position(entry.start)
                dated[start - 1] = entry.id, positions.position(entry.until - 1)[0]
        # To the ledger, a dated heading below another is only a part of that one.
        for section in self._note.sections():
            if opening := opening_id(section.title, prefix=""):
                dated.setdefault(section.heading, (opening.id, section.end))
        entries = []
        for start, (written, end) in sorted(dated.items()):
            if days := [day for day in possible_days(written) if day <= tomorrow]:
                time = re.search(_TIME, self._lines[start])
                entries.append(
                    _Entry(max(days), time[0] if time else "", start, self._before_gap(end))
                )
        markers = Counter(self._marker_of(entry) for entry in reversed(entries))
        return [
            entry for entry in entries if self._marker_of(entry) == markers.most_common(1)[0][0]
        ]

    def _marker_of(self, entry: _Entry) -> str:
        """Return the `##`, `-` or `|` that opens an entry, or "" for a plain line."""
        marker = re.match(_MARKER, self._lines[entry.start])
        return marker[0] if marker else ""

    def add(self, operation: str, text: str) -> bool:
        """Add an entry beside the newest, and in its form. Return False if it is there already."""
        if not self._entries:
            form = LogForm([_FIRST_ENTRY])
            first = form.stamp(self._now) + form.after_stamp(operation, text)
            self._note.insert(len(self._lines), [first])
            return True
        is_newest_first = self._is_newest_first()
        newest = self._entries[0 if is_newest_first else -1]
        header = ""
        if is_table_row(self._lines[newest.start]):
            header = self._lines[header_of(self._lines, newest.start)]
        form = LogForm(self._lines[newest.start : newest.end], header)
        words = form.after_stamp(operation, text)
        if self._has_today(words):
            return False
        if form.is_day_block and newest.day == self._now.date():
            self._note.insert(min(newest.end, self._before_footer()), [words])
            return True
        stamp = form.stamp(self._now)
        new = [stamp, "", words] if form.is_day_block else [stamp + words]
        if is_newest_first:
            self._add_at_top(new)
        else:
            self._add_at_end(new)
        return True

    def _is_newest_first(self) -> bool:
        first, last = self._entries[0], self._entries[-1]
        if (first.day, first.time) != (last.day, last.time):
            return (first.day, first.time) > (last.day, last.time)
        return bool(re.search(_SAYS_NEWEST_FIRST, "\n".join(self._lines[: first.start])))

    def _has_today(self, words: str) -> bool:
        for entry in self._entries:
            lines = self._lines[entry.start : entry.end]
            if entry.day == self._now.date() and any(line.endswith(words) for line in lines):
                return True
        return False

    def _add_at_top(self, new: list[str]) -> None:
        first = self._entries[0]
        if month := self._new_month(first):
            line, heading = month
            self._note.splice(line, line, [heading, "", *self._table_head(first), *new, ""])
        else:
            self._note.splice(first.start, first.start, [*new, *self._gap(self._entries[:2])])

    def _add_at_end(self, new: list[str]) -> None:
        last = self._entries[-1]
        end = self._before_footer()
        # The headings after an entry's own may be parts of it, but a list or a table ends.
        if not self._marker_of(last).startswith("#"):
            end = min(end, last.end)
        opening = self._gap(self._entries[-2:])
        if month := self._new_month(last):
            opening = ["", month[1], "", *self._table_head(last)]
        self._note.splice(end, end, [*opening, *new])

    def _new_month(self, newest: _Entry) -> tuple[int, str] | None:
        """If an entry stands under a past month's heading, return its line and this month's."""
        for section in self._note.sections():
            if section.heading < newest.start < section.end:
                for month_format in _MONTH_FORMATS:
                    title = self._now.strftime(month_format)
                    if section.title == newest.day.strftime(month_format) != title:
                        return section.heading, f"{'#' * section.level} {title}"
        return None

    def _table_head(self, entry: _Entry) -> list[str]:
        """Return the lines that start a table like the one that has `entry`, if it is a row."""
        if not is_table_row(self._lines[entry.start]):
            return []
        header = header_of(self._lines, entry.start)
        return self._lines[header : header + 2]

    def _before_footer(self) -> int:
        """Return the line after the last entry's text, above a closing comment or a footer."""
        start = self._entries[-1].start
        end = self._before_gap(len(self._lines))
        while end > start + 1 and re.fullmatch(r"<!--.*-->\s*", self._lines[end - 1]):
            end = self._before_gap(end - 1)
        filled = [number for number in range(start + 1, end) if self._lines[number].strip()]
        for number in filled[-1 - _MAX_FOOTER_LINES :]:
            if _is_gap(self._lines[number]) and not self._lines[number - 1].strip():
                return self._before_gap(number)
        return end

    def _before_gap(self, end: int) -> int:
        """Move back from the line `end` over blank lines and rules."""
        while end > 0 and _is_gap(self._lines[end - 1]):
            end -= 1
        return end

    def _gap(self, entries: list[_Entry]) -> list[str]:
        """Return the blank lines and rules that stand between two entries. With one, guess them."""
        second = entries[-1]
        if len(entries) > 1 and self._before_gap(second.start) <= entries[0].end:
            return self._lines[self._before_gap(second.start) : second.start]
        return [] if re.match(r"[-*+] |\|", self._lines[second.start]) else [""]


def _is_gap(line: str) -> bool:
    """Tell whether a line is blank, or is a rule."""
    return not line.strip(" -*_")
