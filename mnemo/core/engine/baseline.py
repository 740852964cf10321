"""The baseline: a file that lists old faults, so that an audit fails only for newer ones.

It lists problems before they are weighed against their peers. Repairing one link therefore cannot
turn the others into findings that the file does not know.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from mnemo.core.index.cache import digest
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.errors import ConfigError, UnreadableError
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.secrets import redacted
from mnemo.core.model.text import nfc, normalise

_HEADING = "# Old faults that audits pass: file, rule, subject and a hash of the line's words.\n"
# What a move may respell in a line: a link's destination, or any other word with a dot or a slash.
_ADDRESS = rb"\]\([^)]*\)|[\w#%-]*+[./][\w./#%-]*"
# How much of a long line counts, on each side of the fault.
_CONTEXT_BYTES = 200
_HASH_DIGITS = 8


class Row(NamedTuple):
    """One fault. It has no line number, so that it survives edits. Equal faults repeat."""

    # Relative to the workspace.
    path: str
    rule: str
    subject: str
    # A hash of the words around it, by which it is known again in another file.
    words: str


def rows_of(workspace: Workspace, problem: Problem) -> list[Row]:
    """Return a row for each place that a problem stands for. None quotes a credential."""
    subject = redacted(problem.subject)
    if problem.place.path in workspace.scope.private_files:
        # The store may redact these words later, and the baseline would go on showing them.
        subject = digest(subject.encode(errors="replace"))
    rows = []
    for place in (problem.place, *problem.also_at):
        file = _storable(workspace.show(place.path))
        rows.append(Row(file, problem.rule, _storable(subject), _words_at(workspace, place)))
    return rows


def _words_at(workspace: Workspace, place: Place) -> str:
    """Hash the words of a place's line, less its addresses."""
    if place.pointer:
        return ""
    text = workspace.once_per_file(Workspace.text, place.path)
    before = text[max(0, place.start - _CONTEXT_BYTES) : place.start].rpartition(b"\n")[2]
    after = text[place.start : place.start + _CONTEXT_BYTES].partition(b"\n")[0]
    words = re.findall(rb"[\w\x80-\xff]+", re.sub(_ADDRESS, b" ", before + after))
    return digest(b" ".join(words))[:_HASH_DIGITS]


def _storable(text: str) -> str:
    """Return `text` as it is read back from a UTF-8 file."""
    return nfc(text).encode(errors="backslashreplace").decode()


def as_text(rows: Iterable[Row]) -> str:
    """Return the file that holds these rows: sorted, and one to a line, so that it merges well."""
    return _HEADING + "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in sorted(rows))


def rows_in(workspace: Workspace) -> list[Row]:
    """Read the workspace's baseline, which may be absent. Raise `ConfigError` if it is invalid."""
    path = workspace.inputs.baseline_path
    file = workspace.snapshot.resolve(path)
    if file is None or not workspace.snapshot.is_file(file.path):
        return []
    hint = "restore the file, or write it anew with `mnemo baseline`"
    try:
        text = normalise(workspace.snapshot.read(file.path), strict=True)
    except (OSError, UnreadableError) as error:
        raise ConfigError(str(error), hint, path=path) from None
    if text is None:
        raise ConfigError("not a text file", hint, path=path)
    rows = []
    for number, line in enumerate(text.decode().split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        row = _parse_row(line)
        if row is None and line.startswith("<<<<<<< "):
            raise ConfigError(f"line {number} starts a merge conflict", hint, path=path)
        if row is None:
            raise ConfigError(f"line {number} is not a list of four strings", hint, path=path)
        rows.append(row)
    return rows


def _parse_row(line: str) -> Row | None:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        return None
    match fields:
        case [str(path), str(rule), str(subject), str(words)]:
            return Row(path, rule, subject, words)
        case _:
            return None


class Comparison(NamedTuple):
    # For each row that was compared, whether the baseline has it.
    is_known: list[bool]
    # How many rows of the baseline stand for none of them.
    unused: int


def compare(rows: Sequence[Row], baseline: Iterable[Row]) -> Comparison:
    """Tell which of `rows` the baseline has. Each of its rows covers one, the earliest first.

    Neither an edit of its line nor a move makes a fault new. So the rows that are left over are
    matched again by their file and subject alone, and then by their words in any file.
    """
    is_known = [False] * len(rows)
    unused = list(baseline)
    for key in (_as_written, _in_the_same_file, _in_the_same_words):
        by_key = defaultdict(list)
        for row in unused:
            by_key[key(row)].append(row)
        for index, row in enumerate(rows):
            if not is_known[index] and by_key.get(key(row)):
                by_key[key(row)].pop()
                is_known[index] = True
        unused = list(chain.from_iterable(by_key.values()))
    return Comparison(is_known, len(unused))


def _as_written(row: Row) -> tuple[str, ...]:
    return row


def _in_the_same_file(row: Row) -> tuple[str, ...]:
    return row.path, row.rule, row.subject


def _in_the_same_words(row: Row) -> tuple[str, ...]:
    # A move leaves `b.md` of `../a/b.md`, and `#c` of `b.md#c`.
    last_name = re.split(r"/|(?=#)", row.subject.rstrip("/"))[-1]
    return row.rule, last_name, row.words
