"""The baseline: a file that lists old faults, so that an audit fails only for newer ones.

It lists problems before they are weighed against their peers. Repairing one link therefore cannot
turn the others into findings that the file does not know.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from mnemo.core.index.cache import digest
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import ConfigError, UnreadableError
from mnemo.core.model.findings import Problem
from mnemo.core.model.secrets import redacted
from mnemo.core.model.text import nfc, normalise

Key = TypeVar("Key")

_HEADING = "# Old faults that audits pass, as [file, rule, subject]. `mnemo baseline` writes it.\n"


class Row(NamedTuple):
    """One fault. It has no line number, so that it survives edits. Equal faults repeat."""

    # Relative to the workspace.
    path: str
    rule: str
    subject: str


def rows_of(workspace: Workspace, problem: Problem) -> list[Row]:
    """Return a row for each place that a problem stands for. None quotes a credential."""
    subject = redacted(problem.subject)
    if problem.place.path in workspace.scope.private_files:
        # The store may redact these words later, and the baseline would go on showing them.
        subject = digest(subject.encode(errors="replace"))
    files = map(workspace.show, (problem.place.path, *problem.also_in))
    return [Row(_storable(file), problem.rule, _storable(subject)) for file in files]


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
            raise ConfigError(f'line {number} is not ["FILE", "RULE", "SUBJECT"]', hint, path=path)
        rows.append(row)
    return rows


def _parse_row(line: str) -> Row | None:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        return None
    match fields:
        case [str(path), str(rule), str(subject)]:
            return Row(path, rule, subject)
        case _:
            return None


class Comparison(NamedTuple):
    # For each row that was compared, whether the baseline has it.
    is_known: list[bool]
    # How many rows of the baseline stand for none of them.
    unused: int


def compare(rows: Sequence[Row], baseline: Iterable[Row], workspace: Workspace) -> Comparison:
    """Tell which of `rows` the baseline has. Each of its rows covers one, the earliest first.

    A move makes no fault new. So a row whose file is gone from `workspace` covers the same fault in
    another file, and a row about an anchor covers it wherever the anchor's page has gone.
    """
    unused = Counter(baseline)
    is_known = [_take(unused, row) for row in rows]

    in_gone_files: Counter[tuple[str, ...]] = Counter()
    anchors: Counter[tuple[str, ...]] = Counter()
    for row in unused.elements():
        path = paths.join(workspace.inputs.root, row.path)
        if path is None or not workspace.snapshot.node(path):
            in_gone_files[row.rule, _last_name(row.subject)] += 1
        elif "#" in row.subject:
            anchors[row.path, row.rule, _last_name(row.subject)] += 1
    left_over = unused.total()
    for index, row in enumerate(rows):
        if is_known[index] or not left_over:
            continue
        name = _last_name(row.subject)
        if _take(in_gone_files, (row.rule, name)) or _take(anchors, (row.path, row.rule, name)):
            is_known[index] = True
            left_over -= 1
    return Comparison(is_known, left_over)


def _take(counts: Counter[Key], key: Key) -> bool:
    """Use up one of the counted `key`, and tell whether there was one."""
    if not counts[key]:
        return False
    counts[key] -= 1
    return True


def _last_name(subject: str) -> str:
    """Return what a move leaves of an address: `b.md` for `../a/b.md`, and `#c` for `b.md#c`."""
    return re.split(r"/|(?=#)", subject.rstrip("/"))[-1]
