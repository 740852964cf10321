"""A draft as a unified diff."""

import difflib
import re
from collections.abc import Iterator

from mnemo.edit.transaction import Draft
from mnemo.engine.redactions import Redactions
from mnemo.model.secrets import redacted
from mnemo.model.text import text_or_empty


def diff_lines(draft: Draft) -> Iterator[str]:
    redactions = Redactions([draft.workspace])
    for path, write in sorted(draft.writes.items()):
        old, shown = draft.original(path), draft.base.scope.show(path)
        names = (
            "/dev/null" if old is None else f"a/{draft.base.scope.show(draft.origin(path))}",
            "/dev/null" if write.content is None else f"b/{shown}",
        )
        was, now = (
            _lines(redactions.from_text(shown, _text(data))) for data in (old, write.content)
        )
        for line in difflib.unified_diff(was, now, *names):
            yield line.removesuffix("\n")
            if not line.endswith("\n"):
                yield "\\ No newline at end of file"


def _text(data: bytes | None) -> str:
    """UTF-8 is shown with its own line ends, so that the diff applies."""
    try:
        return (data or b"").decode()
    except UnicodeDecodeError:
        return text_or_empty(data).decode()


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", redacted(text))
