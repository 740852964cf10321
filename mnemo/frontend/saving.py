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
# How each of mnemo's own formats starts or, for the text and `github` formats, ends.
_EARLIER_OUTPUT = (
    rb"\A\s*\Z"
    rb'|\A\{\s*"version": 1,\s*"(?:findings|nodes)"'
    rb'|(?s:\A\{\s*"\$schema": "[^"]*sarif.*"name": "mnemo")'
    rb"|\Adigraph mnemo \{|\Aflowchart LR\s+(?:n0\[|\Z)"
    rb"|(?s:\A<!doctype html>.{0,2000}: mnemo report</title>)"
    rb"|(?m:^(?:Passed|Rejected): (?:checked|[0-9]).*\.\s*\Z)"
)


def save_report(gate: Gate, output: str, text: str) -> None:
    """It takes the place of an earlier report, but never of a doc or of a file that git tracks."""
    if output != STANDARD_OUTPUT and not _is_stream(output):
        _require_replaceable(output)
    save(gate, output, text)


def save(gate: Gate, output: str, text: str) -> None:
    if output == STANDARD_OUTPUT:
        say(text, end="")
    elif _is_stream(output):
        append(output, text)
    else:
        _replace(gate, output, text)


def append(stream: str, text: str) -> None:
    try:
        with open(stream, "a", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise MnemoError(f"cannot write {stream}: {error.strerror}") from None


def _is_stream(output: str) -> bool:
    """Such as a pipe, or `/dev/stdout`, which may be a file that the shell has open."""
    if re.fullmatch(r"/dev/(?:std\w+|fd/[0-9]+)", output):
        return True
    return os.path.exists(output) and not os.path.isfile(output)


def _require_replaceable(output: str) -> None:
    hint = "name another file, or delete this one first"
    if os.path.islink(output) and _is_tracked(output):
        raise MnemoError(f"{output} is a symlink that git tracks, so it is not written", hint)
    real = os.path.realpath(output)
    is_gits = ".git" in real.split(os.sep)
    if not os.path.isfile(real) or not (is_gits or doc_format(real) or _is_tracked(real)):
        return
    try:
        with open(real, "rb") as file:
            is_earlier_output = re.search(_EARLIER_OUTPUT, file.read())
    except OSError as error:
        raise MnemoError(f"cannot read {output}: {error.strerror}") from None
    if not is_earlier_output:
        raise MnemoError(f"{output} is no report of mnemo's, so it is not overwritten", hint)


def _is_tracked(path: str) -> bool:
    folder, name = os.path.split(os.path.abspath(path))
    return bool(Git(folder).ask("ls-files", "--", f":(literal){name}"))


def _replace(gate: Gate, output: str, text: str) -> None:
    real = os.path.realpath(output)
    if disk.is_read_only(real):
        raise MnemoError(f"cannot write {output}: it is read-only")
    writes = {real: Write(text.encode())}
    if gate.repository and os.access(gate.repository.git_dir, os.W_OK):
        with locked(gate):
            journal_of(gate).run(writes)
    else:
        # A checkout that is mounted read-only can still be reported on.
        with tempfile.TemporaryDirectory() as folder:
            Journal(folder, gate.top).run(writes)
