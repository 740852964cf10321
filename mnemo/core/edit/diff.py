"""A draft as a unified diff."""

import difflib
import re
from collections.abc import Iterator

from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.censor import Censor, censor_for
from mnemo.core.model.secrets import redacted
from mnemo.core.model.text import text_or_empty

_NO_FILE = "/dev/null"


def diff_lines(draft: Draft) -> Iterator[str]:
    """Yield the lines of a unified diff of the draft's writes, with secrets hidden."""
    censor = censor_for(draft.workspace)
    for path, write in sorted(draft.writes.items()):
        original = draft.original(path)
        shown_path = draft.base.scope.show(path)
        old_name = new_name = _NO_FILE
        if original is not None:
            old_name = f"a/{draft.base.scope.show(draft.path_before_move(path))}"
        if write.content is not None:
            new_name = f"b/{shown_path}"

        old_lines = _redacted_lines(censor, shown_path, original)
        new_lines = _redacted_lines(censor, shown_path, write.content)
        for line in difflib.unified_diff(old_lines, new_lines, old_name, new_name):
            yield line.removesuffix("\n")
            if not line.endswith("\n"):
                yield "\\ No newline at end of file"


def _redacted_lines(censor: Censor, shown_path: str, content: bytes | None) -> list[str]:
    """Split a file into lines for a diff, with credentials and redacted terms masked.

    Each line keeps its line break. A file that does not exist, None, has no lines.
    """
    text = redacted(censor.from_text(shown_path, _decode(content or b"")))
    # Git ends a line at LF only, unlike `str.splitlines`.
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _decode(content: bytes) -> str:
    """Decode a file for a diff. UTF-8 keeps its CRs, so that the diff can be applied.

    Another encoding is converted, and a binary file gives "".
    """
    try:
        return content.decode()
    except UnicodeDecodeError:
        return text_or_empty(content).decode()
