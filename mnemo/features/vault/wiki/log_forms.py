"""The forms of a wiki log's entries, each read from an entry and filled in for a new one."""

import re
from datetime import UTC, date, datetime
from typing import NamedTuple

from mnemo.features.vault.wiki.rows import cells_of, is_table_row
from mnemo.prose.dates import DATE, WEEKDAY, possible_days

_DATE_FORMATS = (
    "{0:%Y-%m-%d}",
    "{0:%Y/%m/%d}",
    "{0:%Y.%m.%d}",
    "{0:%d.%m.%Y}",
    "{0:%Y%m%d}",
    "{0:%B} {0.day}, {0.year}",
    "{0:%b} {0.day}, {0.year}",
    "{0.day} {0:%B} {0.year}",
    "{0.year}年{0.month}月{0.day}日",
)
# `## [2026-05-04 14:30]`, up to the end of its brackets or emphasis.
_STAMP = (
    rf"(?P<opening>(?:[0-9]+[.)] )?\W*)(?:Date: )?{WEEKDAY}?(?P<date>{DATE})"
    r"(?:(?P<before_time>[ T])[0-9]{1,2}:[0-9]{2}"
    r"(?P<seconds>:[0-9]{2})?(?P<zone>Z|[+-][0-9:]{4,5}| [A-Z]{2,3}[TC]\b)?)?"
    r"(?P<closing>[\])*`]*)"
)
# ` ingest | `, ` | ingest | `, `- **ingest (3):** ` or ` [ingest] `.
_OPERATION = (
    r"(?P<before>\W*?\s[*`\[]*)[\w+/-]+(?: \([0-9]+\))?"
    r"(?P<after>[*`\]]*(?: ?[|:：·—–]| -)\** |[*`\]]+ )"
)
_OPERATION_TITLES = ("op", "operation", "action", "type", "event")
_INNER_LINE = r"(?:#+|[-*+]) "


class OperationForm(NamedTuple):
    """What stands before an entry's operation, and between that and its text."""

    before: str
    after: str = ": "

    @classmethod
    def of(cls, rest: str) -> "OperationForm":
        """Read the form from what follows an entry's date, or from a line of a day's block."""
        if operation := re.match(_OPERATION, rest):
            return cls(operation["before"], operation["after"])
        separator = re.match(r"\s*[^\w\s*`\[(]*\s*", rest)
        return cls(separator[0] if separator else " ")

    def write(self, operation: str, text: str) -> str:
        return f"{self.before}{operation}{self.after}{text}"


class LogForm:
    """The form of a log's entry, given as its lines."""

    def __init__(self, lines: list[str], header: str = "") -> None:
        """Read the form. `header` is the first row of the table, if the entry is a row."""
        self._header = header
        self._first = lines[0]
        self._stamp = re.match(_STAMP, self._first)
        self._rest = self._first[self._stamp.end() :] if self._stamp else ""
        self._inner_lines = [line for line in lines[1:] if re.match(_INNER_LINE, line)]

    @property
    def is_day_block(self) -> bool:
        """Whether it is a heading with only a date, above a line for each thing that was done."""
        return self._first.startswith("#") and not re.search(r"\w", self._rest)

    def stamp(self, now: datetime) -> str:
        """Return the start of a new entry, such as `## [2026-05-04]`."""
        stamp = self._stamp
        if stamp is None:
            return f"## [{now:%Y-%m-%d}]"
        time = ""
        if stamp["before_time"]:
            precision = "seconds" if stamp["seconds"] else "minutes"
            zone = stamp["zone"] or ""
            if zone in ("Z", " UTC"):
                now = now.astimezone(UTC)
            elif zone:
                zone = f" {now.tzname()}" if zone.startswith(" ") else now.isoformat()[-6:]
            time = stamp["before_time"] + now.time().isoformat(precision) + zone
        return stamp["opening"] + _day_like(stamp["date"], now.date()) + time + stamp["closing"]

    def after_stamp(self, operation: str, text: str) -> str:
        """Return the rest of a new entry's line or, in a day's block, a whole line."""
        if self.is_day_block:
            # Where each operation has a subheading, the bullets are its details.
            subheadings = [line for line in self._inner_lines if line.startswith("#")]
            candidates = subheadings or self._inner_lines
            with_operation = [line for line in candidates if re.match(_OPERATION, line)]
            model = (with_operation or self._inner_lines or ["- "])[-1]
            return OperationForm.of(model).write(operation, text)
        if is_table_row(self._first):
            return _rest_of_row(self._header, self._first, operation, text)
        written = OperationForm.of(self._rest).write(operation, text)
        # Emphasis that opens before the date may run to the end of the line.
        is_bold = self._stamp and self._stamp["opening"].count("**") > self._stamp["closing"].count(
            "**"
        )
        return written + "**" if is_bold and "**" not in written else written


def _rest_of_row(header: str, model: str, operation: str, text: str) -> str:
    """Return a table row's cells after the date's.

    The operation goes in the column that is named for it, and the text in the one that is longest
    in the row `model`.
    """
    titles = [title.strip().lower() for title in cells_of(header)[1:]]
    lengths = dict(enumerate(len(cell.strip()) for cell in cells_of(model)[1:]))
    cells = [""] * max(len(titles), 1)
    free = list(range(len(cells)))
    named = [at for at, title in enumerate(titles) if title in _OPERATION_TITLES]
    if named and len(cells) > 1:
        cells[named[0]] = operation
        free.remove(named[0])
    else:
        text = f"{operation}: {text}"
    cells[max(free, key=lambda at: lengths.get(at, 0))] = text
    return " | " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def _day_like(written: str, day: date) -> str:
    """Spell `day` as the date `written` is spelled, or as `2026-05-04` if that is not known."""
    for date_format in _DATE_FORMATS:
        if any(date_format.format(earlier) == written for earlier in possible_days(written)):
            return date_format.format(day)
    return day.isoformat()
