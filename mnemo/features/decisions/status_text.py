"""Giving a decision record another status. The old one goes whole, with its date and remarks."""

import re

from mnemo.core.model.facts import Status
from mnemo.core.model.text import line_end, line_start
from mnemo.core.snapshot.dates import today
from mnemo.formats.markdown.frontmatter import front_matter_span
from mnemo.formats.masking import body_start
from mnemo.prose.dates import DATE
from mnemo.rewriting import yamltext
from mnemo.rewriting.rewriter import Rewriter

# What may open a line: indentation, the `>` of a quote, and a list's marker such as `- ` or `1. `.
_LIST_MARKER = r"[ \t>]*(?:[-*+] |[0-9]+[.)] )?"
# What stays in front of a status. It matches any text, if only with nothing.
_BEFORE_STATUS = (
    # A ticked box,
    r"(?i)(?:.*(?:\[x\]|[☑☒])"
    # a label such as `**Status:**` or `State -`,
    r"|.*stat(?:us|e)[*_]*\s*(?:[:：=|]+|[-–—](?=\s))?[*_]*"
    # a table's cells, or a list's marker; and then any marks that open emphasis or code.
    rf"|.*\||{_LIST_MARKER})\s*[*_`]*"
)
# What ends a status on its line.
_AFTER_STATUS = (
    # Another cell or box, a line break or a comment,
    r"\s*(?:\||[☐⬜]|\[ \]|<br\b|<!--|\\$|$)"
    # or another label, as in `Accepted · Date:`. `Reason:` and its like are part of the status.
    r"|(?:\s+[·•—–-]|[,;.]|\s)\s+[*_]*(?!Super[sc]e|Reason|Note|Why)[A-Z][a-z]+(?: [a-z]+)?[*_]*:"
)
# What is before the status in `- [x] Accepted`.
_TICKED_BOX = rf"(?i){_LIST_MARKER}\[x\][\s*_]*"
# What is before the status in `- 2024-01-31: Accepted`.
_DATED_STEP = rf"(?P<marker>{_LIST_MARKER}){DATE}(?P<separator>[\s:—–-]+)"
# A table's header whose first or second column holds dates: `| Date | Status |`.
_HISTORY_HEADER = r"(?i)\|?(?:[^|]*\|)?\W*(?:date|when)\W*\|"
# A template's line such as `- **Superseded by:** N/A`. The last placeholder is an em dash.
_NO_SUCCESSOR = rb"(?im)^[-* ]*superseded by[*:]* +(n/?a|none|tbd|-|\xe2\x80\x94) *$"
# `supersedes ADR-3` or `Supersedes [ADR 3](0003.md)`. The group leaves out the first letter.
_SUPERSEDES = (
    r"(?i)\bs(upersedes\b(?:\[[^\]]*\]\([^)]*\)|[^.;()\[]|\.\S)*[0-9](?:[\w\]]|\([^)]*\))*)"
)
# A line with more words than this may have been wrapped in the middle of a sentence.
_MAX_WORDS_OF_SHORT_LINE = 4


def set_in_body(rewriter: Rewriter, path: str, status: Status, new_status: str) -> str:
    """Write `new_status` in a decision's body, in the form that the record already uses.

    A dated history gains a line, a checklist has its tick moved, and a plain status is replaced.
    Return the text that was replaced, or "" if none was.
    """
    text = rewriter.text(path)
    has_no_status = not status.end
    if has_no_status:
        _add_below_title(rewriter, path, f"Status: {new_status}")
        return ""
    if new_line := _next_history_line(text, status, new_status):
        end = line_end(text, status.end)
        rewriter.replace(path, end, end, f"\n{new_line}")
        return ""
    if re.fullmatch(_TICKED_BOX, _line_before(text, status)):
        _move_tick(rewriter, path, status, new_status)
        return ""
    return _replace_status(rewriter, path, status, new_status)


def _replace_status(rewriter: Rewriter, path: str, status: Status, new_status: str) -> str:
    """Replace a status, with its date and remarks, by `new_status`. Return the old text.

    A label such as `**Status:**` stays, and so does a clause such as `supersedes ADR-3`.
    """
    text = rewriter.text(path)
    label = re.match(_BEFORE_STATUS, _line_before(text, status))
    assert label is not None
    start = line_start(text, status.start) + len(label[0].encode())
    old = _status_text(text, start, _end_of_status_lines(text, status))
    new = new_status + _closing_marks(label[0], old) + links_to_keep(old)
    rewriter.replace(path, start, start + len(old.encode()), new)
    return re.sub(r"\*\*|__", "", old)


def _line_before(text: bytes, status: Status) -> str:
    """Return what stands before a status on its line."""
    return text[line_start(text, status.start) : status.start].decode()


def _status_text(text: bytes, start: int, limit: int) -> str:
    """Return the text of the status at `start`, up to the next cell or label, or up to `limit`."""
    return re.split(_AFTER_STATUS, text[start:limit].decode(), maxsplit=1)[0]


def _end_of_status_lines(text: bytes, status: Status) -> int:
    """Return the offset at which the last line of a decision's status ends, for replacing it.

    A status may be wrapped over several lines. But `status.end` may be the end of its paragraph,
    and so take in a separate sentence, which must stay: `Status: Accepted` with `We use gas.` on
    the next line ends after `Accepted`.
    """
    end = line_end(text, status.start)
    while end < status.end:
        next_end = line_end(text, end + 1)
        line, next_line = text[line_start(text, end) : next_end].decode().split("\n")
        if not _continues_status(line, next_line):
            break
        end = next_end
    return end


def _continues_status(line: str, next_line: str) -> bool:
    """Tell whether `next_line` continues the status on `line`, and is no sentence of its own.

    A capital letter starts a new sentence, unless `line` is long enough to have been wrapped.
    """
    starts_with_capital = next_line.strip(" \t>")[:1].isupper()
    if not starts_with_capital:
        return True
    return len(line.strip(" \t>").split()) > _MAX_WORDS_OF_SHORT_LINE


def _closing_marks(label: str, old: str) -> str:
    """Return the marks that close the emphasis or code that `label` opens and `old` closed.

    In `Status: **Accepted**`, the label is `Status: **`, and `**` must follow the new status too.
    """
    marks = ""
    for mark in ("`", "**", "__"):
        if old.count(mark) % 2 == 1:
            marks += mark
    if old.replace("**", "").count("*") % 2 == 1:
        marks += "*"
    # Single underscores cannot be counted, since names have them too.
    if re.search(r"(?:\A|\s)_\Z", label):
        marks += "_"
    return marks


def links_to_keep(old: str) -> str:
    """Return the clauses of an old status that name earlier records, to append to the new one.

    They are no part of the status: `Accepted, supersedes ADR-3` gives `. Supersedes ADR-3`.
    """
    return "".join(f". S{clause}" for clause in re.findall(_SUPERSEDES, old))


def add_in_body(rewriter: Rewriter, path: str, status: Status, clause: str) -> None:
    """Add a clause such as `Supersedes ADR-3` after the status in a record's body."""
    text = rewriter.text(path)
    before = _line_before(text, status)
    end_of_line = line_end(text, status.end)
    if not before.strip("*_"):
        # The status has a line to itself, so the clause gets a paragraph.
        rewriter.replace(path, end_of_line, end_of_line, f"\n\n{clause}")
        return

    status_text = _status_text(text, status.start, end_of_line)
    # In a dated history, each line must remain one sentence.
    if re.search(DATE, before) or _next_history_line(text, status, clause):
        addition = f", {clause[0].lower()}{clause[1:]}"
    elif status_text.endswith("."):
        addition = f" {clause}"
    else:
        addition = f". {clause}"
    end = status.start + len(status_text.encode())
    rewriter.replace(path, end, end, addition)


def fill_in_successor(rewriter: Rewriter, path: str, named: str) -> None:
    """Put the successor in a template's `Superseded by: N/A`, which would contradict the status."""
    text = rewriter.text(path)
    if placeholder := re.compile(_NO_SUCCESSOR).search(text, body_start(text)):
        rewriter.replace(path, placeholder.start(1), placeholder.end(1), named)


def _move_tick(rewriter: Rewriter, path: str, status: Status, new_status: str) -> None:
    """In a checklist of statuses, untick the old one and tick `new_status`, adding it if new."""
    text = rewriter.text(path)
    start = line_start(text, status.start)
    end = line_end(text, status.start)
    box = text.index(b"[", start)
    rewriter.replace(path, box, box + len("[x]"), "[ ]")

    list_start = text.rfind(b"\n\n", 0, start) + 1
    list_end = (text + b"\n\n").index(b"\n\n", end)
    first_word = new_status.split()[0].encode()
    unticked_choice = re.compile(rb"(?i)\[ \] +%s\b.*" % re.escape(first_word))
    if choice := unticked_choice.search(text, list_start, list_end):
        rewriter.replace(path, choice.start(), choice.end(), f"[x] {new_status}")
    else:
        marker = text[start:box].decode()
        rewriter.replace(path, end, end, f"\n{marker}[x] {new_status}")


def _add_below_title(rewriter: Rewriter, path: str, line: str) -> None:
    """Add a paragraph below a doc's first heading, or at the top of a body that has none."""
    text = rewriter.text(path)
    if headings := rewriter.workspace.headings(path):
        end = line_end(text, headings[0].end - 1)
        rewriter.replace(path, end, end, f"\n\n{line}")
    else:
        start = body_start(text)
        rewriter.replace(path, start, start, f"{line}\n\n")


def _next_history_line(text: bytes, status: Status, new_status: str) -> str:
    """Return a line that adds `new_status`, dated today, to a history of statuses.

    The history is a list such as `- 2024-01-31: Accepted`, or a table, and the line copies its
    layout. Return "" if `status` is not part of a history.
    """
    start = line_start(text, status.start)
    line = text[start : line_end(text, status.start)].decode()
    before = _line_before(text, status)
    if dated := re.fullmatch(_DATED_STEP, before):
        return f"{dated['marker']}{today()}{dated['separator']}{new_status}"

    _, _, paragraph_above = text[:start].rpartition(b"\n\n")
    lines_above = paragraph_above.decode().removesuffix("\n").split("\n")
    if "|" in line and re.match(_HISTORY_HEADER, lines_above[0]):
        cells = [_cell_below(cell) for cell in line.split("|")]
        status_column = before.count("|")
        cells[status_column] = f" {new_status} "
        return "|".join(cells)

    # A list whose dates come later in the line, as in `- Accepted on 2024-01-31`.
    opens_its_line = re.fullmatch(rf"{_LIST_MARKER}[*_]*", before)
    if opens_its_line and re.search(DATE, line) and re.search(DATE, lines_above[-1]):
        return f"{before.rstrip('*_')}{today()}: {new_status}"
    return ""


def _cell_below(cell: str) -> str:
    """Return a new table row's cell below this one: today's date below a date, and else a blank."""
    if not cell:
        # It is what lies outside the row's first or last bar.
        return ""
    if re.search(DATE, cell):
        return f" {today()} "
    return " "


class Fields:
    """A record's front matter, which is edited field by field and then saved."""

    def __init__(self, rewriter: Rewriter, path: str) -> None:
        header = front_matter_span(rewriter.text(path))
        assert header is not None
        self._rewriter = rewriter
        self._path = path
        self._header = header
        self._text = rewriter.text(path)[header.start : header.end].decode()

    def key_like(self, pattern: str) -> str:
        """Return the first key that the regex matches whole, or "" if there is none."""
        if match := re.search(rf"(?m)^({pattern})[ \t]*:", self._text):
            return match[1]
        return ""

    def source(self, key: str) -> str:
        """Return a field's value as it is written, or "" if the field is absent."""
        return yamltext.field_source(self._text, key)

    def set(self, key: str, value: yamltext.Value) -> None:
        self._text = yamltext.with_field_value(self._text, key, value)

    def add(self, key: str, item: str) -> None:
        """Add an item to a field. A single value that is there becomes a list's first item."""
        self._text = yamltext.with_field_item(self._text, key, item)

    def save(self) -> None:
        """Hand the edited front matter to the rewriter, to replace the old."""
        self._rewriter.replace(self._path, self._header.start, self._header.end, self._text)
