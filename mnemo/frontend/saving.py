"""Writing a command's output where `--output` says."""

import os
import re
import tempfile

from mnemo.core.edit import disk
from mnemo.core.edit.journal import Journal, Write
from mnemo.core.edit.transaction import journal_of, locked
from mnemo.core.engine.gate import Gate
from mnemo.core.model.errors import MnemoError
from mnemo.core.snapshot.git import Git
from mnemo.formats import doc_format
from mnemo.frontend.output import say

STANDARD_OUTPUT = "-"
# How the page that `mnemo report` writes starts.
REPORT_PAGE = rb"(?s)\A<!doctype html>.{0,2000}: mnemo report</title>"
# How to tell each of mnemo's own formats, by its start or its end.
_OWN_FORMATS = (
    # An empty file.
    rb"\A\s*\Z",
    # A report or a graph as JSON.
    rb'\A\{\s*"version": 1,\s*"(?:findings|statistics|nodes)"',
    # GitLab's Code Quality.
    rb'\A\[\s*(?:\]\s*\Z|\{\s*"description": .*\s*"check_name")',
    # SARIF.
    rb'(?s)\A\{\s*"\$schema": "[^"]*sarif.*"name": "mnemo"',
    # A graph for Graphviz, and one for Mermaid.
    rb"\Adigraph mnemo \{",
    rb"\Aflowchart LR\s+(?:n0\[|\Z)",
    REPORT_PAGE,
    # The text and `github` formats, which end in a line such as `Passed: checked 4 docs.`
    rb"(?m)^(?:Passed|Rejected): (?:checked|[0-9]).*\.\s*\Z",
)
# Such as `/dev/stdout` or `/dev/fd/3`.
_OPEN_DESCRIPTOR = r"/dev/(?:std\w+|fd/[0-9]+)"


def save_report(gate: Gate, output: str, text: str) -> None:
    """Write a report where `--output` says: to a file, a stream, or `-` for standard output.

    It refuses to overwrite a doc or a tracked file, unless that holds an earlier report.
    """
    if output != STANDARD_OUTPUT and not _is_stream(output):
        _require_replaceable(output)
    save(gate, output, text)


def save(gate: Gate, output: str, text: str) -> None:
    """Write `text` to `output`: standard output for `-`, a stream, or a file to replace."""
    if output == STANDARD_OUTPUT:
        say(text, end="")
    elif _is_stream(output):
        append(output, text)
    else:
        _replace(gate, output, text)


def append(stream: str, text: str) -> None:
    """Add `text` to the end of the file or stream of this name."""
    try:
        with open(stream, "a", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise MnemoError(f"cannot write {stream}: {error.strerror}") from None


def _is_stream(output: str) -> bool:
    """Tell whether `output` is a pipe, a device or the like, which cannot be replaced."""
    # `/dev/stdout` looks like a plain file when the shell has redirected it to one.
    if re.fullmatch(_OPEN_DESCRIPTOR, output):
        return True
    return os.path.exists(output) and not os.path.isfile(output)


def _require_replaceable(output: str) -> None:
    """Raise if a report at `output` would overwrite a doc, a tracked file or a file in `.git`.

    Such a file may still be overwritten if it holds an earlier report of mnemo's.
    """
    hint = "name another file, or delete this one first"
    if os.path.islink(output) and _is_tracked(output):
        raise MnemoError(f"{output} is a symlink that git tracks, so it is not written", hint)
    real = os.path.realpath(output)
    if not _is_worth_keeping(real):
        return
    try:
        with open(real, "rb") as file:
            content = file.read()
    except OSError as error:
        raise MnemoError(f"cannot read {output}: {error.strerror}") from None
    if not any(re.search(pattern, content) for pattern in _OWN_FORMATS):
        raise MnemoError(f"{output} is no report of mnemo's, so it is not overwritten", hint)


def _is_worth_keeping(path: str) -> bool:
    """Tell whether a doc, a tracked file or one of git's own files is at this place on disk."""
    if not os.path.isfile(path):
        return False
    if ".git" in path.split(os.sep) or doc_format(path):
        return True
    return _is_tracked(path)


def _is_tracked(path: str) -> bool:
    """Tell whether any git repository tracks the file at this place on disk."""
    folder, name = os.path.split(os.path.abspath(path))
    return bool(Git(folder).ask("ls-files", "--", f":(literal){name}"))


def _replace(gate: Gate, output: str, text: str) -> None:
    """Replace the file at `output` through a journal, so that it is never left half written."""
    real = os.path.realpath(output)
    if disk.is_read_only(real):
        raise MnemoError(f"cannot write {output}: it is read-only")
    writes = {real: Write(text.encode())}
    if gate.repository and os.access(gate.repository.git_dir, os.W_OK):
        with locked(gate):
            journal_of(gate).run(writes)
    else:
        # The journal normally goes in `.git`, which may be absent or mounted read-only.
        with tempfile.TemporaryDirectory() as folder:
            Journal(folder, gate.top).run(writes)
